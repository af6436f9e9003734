//! Why a setting cannot be used.

/// Why a setting cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingsError {
    /// No setting has this name.
    #[error("there is no setting called `{0}`")]
    UnknownKey(String),
    /// A value is of the wrong kind, out of range, or at odds with another.
    #[error("`{key}` is {value:?}, but must be {expected}")]
    BadValue {
        /// The setting's name.
        key: &'static str,
        /// What it was.
        value: String,
        /// What it may be.
        expected: String,
    },
    /// The G-code is to be in inches, and a number with no unit makes sense only in inches.
    #[error(
        "`{key}` is {value}, which could be {value} {metric} or {value} {imperial}: `units` only \
         says how the G-code is written, so write {value}{imperial} or {value}{metric}"
    )]
    Ambiguous {
        /// The setting's name.
        key: &'static str,
        /// The number.
        value: f64,
        /// The unit that it would be taken in.
        metric: &'static str,
        /// The unit that was probably meant.
        imperial: &'static str,
    },
    /// A settings file is not TOML, or not laid out as one.
    #[error("{0}")]
    Syntax(String),
    /// A settings file is of a version that this release does not know.
    #[error("the file's `version` is {0}, but this release reads only versions 1 and 2")]
    Version(String),
}
