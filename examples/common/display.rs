//! A plain exit where no window can open.

/// Exits with one line if there is no display.
pub fn require() {
    let uses_x11 = cfg!(all(unix, not(target_vendor = "apple"), not(target_os = "android")));
    if uses_x11 && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        eprintln!(
            "This example needs a display, and DISPLAY is not set. These need none: `cargo test`, and \
             `cargo run --release --features cli -- build assets/models/owl.obj -o plate.svg`."
        );
        std::process::exit(1);
    }
}
