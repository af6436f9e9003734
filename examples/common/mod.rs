//! What the sandbox and the studio share: a window, a theme, a camera and file dialogs.

mod canvas;
mod dialog;
mod display;
pub mod theme;
mod view;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::window::WindowResizeConstraints;
use bevy_egui::{EguiPlugin, egui};
pub use canvas::Canvas;
pub use dialog::Dialog;
pub use view::View;

/// An app with a window, egui, and a lit camera that follows the [`View`].
pub fn app(title: &str) -> App {
    display::require();
    let resize_constraints =
        WindowResizeConstraints { min_width: 960.0, min_height: 540.0, ..default() };
    let window = Window {
        title: title.into(),
        resolution: (1280, 720).into(),
        resize_constraints,
        ..default()
    };
    let mut app = App::new();
    app.add_plugins((
        DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }),
        EguiPlugin::default(),
    ))
    .insert_resource(ClearColor(theme::in_bevy(theme::BACKDROP)))
    .insert_resource(GlobalAmbientLight { brightness: 350.0, ..default() })
    .init_resource::<View>()
    .init_resource::<Canvas>()
    .add_systems(Update, canvas::upload)
    .add_systems(PostUpdate, view::move_camera.before(TransformSystems::Propagate));
    let lamp = (
        DirectionalLight { illuminance: 2_500.0, ..default() },
        Transform::default().looking_to(vec3(0.5, -0.7, -0.6), Vec3::Y),
    );
    app.add_systems(Startup, move |mut commands: Commands| {
        _ = commands.spawn((Camera3d::default(), Tonemapping::None, children![lamp]))
    });
    app
}

/// The whole window, for panels to be cut from.
pub fn root_ui(context: &egui::Context) -> egui::Ui {
    if context.cumulative_pass_nr() == 0 {
        theme::apply(context);
    }
    let builder = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(context.viewport_rect());
    egui::Ui::new(context.clone(), "root".into(), builder)
}
