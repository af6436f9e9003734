//! Colours and spacing.

use bevy::color::Color;
use bevy_egui::egui::{self, Color32, RichText, TextStyle};

pub const BACKDROP: Color32 = Color32::from_rgb(16, 19, 25);
pub const PANEL: Color32 = Color32::from_rgb(25, 29, 37);
pub const LINE: Color32 = Color32::from_rgb(48, 55, 68);
pub const MUTED: Color32 = Color32::from_rgb(138, 148, 165);
pub const TEXT: Color32 = Color32::from_rgb(222, 227, 235);
pub const BLUE: Color32 = Color32::from_rgb(104, 170, 240);
pub const ORANGE: Color32 = Color32::from_rgb(245, 165, 90);
pub const GREEN: Color32 = Color32::from_rgb(115, 210, 155);
pub const RED: Color32 = Color32::from_rgb(240, 112, 112);

pub fn in_bevy(color: Color32) -> Color {
    Color::srgb_u8(color.r(), color.g(), color.b())
}

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.animation_time = 0.0;
        style.spacing.item_spacing = egui::vec2(8.0, 6.0);
        style.spacing.button_padding = egui::vec2(8.0, 3.0);
        style.spacing.slider_width = 110.0;
        style.text_styles.insert(TextStyle::Small, egui::FontId::proportional(11.5));
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (PANEL, PANEL, BACKDROP);
        (visuals.selection.bg_fill, visuals.selection.stroke.color) =
            (Color32::from_rgb(44, 78, 118), TEXT);
        (
            visuals.widgets.noninteractive.fg_stroke.color,
            visuals.widgets.inactive.fg_stroke.color,
        ) = (TEXT, TEXT);
        (visuals.widgets.inactive.bg_fill, visuals.widgets.inactive.weak_bg_fill) = (LINE, LINE);
        (visuals.widgets.noninteractive.bg_stroke.color, visuals.slider_trailing_fill) =
            (LINE, true);
    });
}

pub fn panel() -> egui::Frame {
    egui::Frame::new().fill(PANEL).inner_margin(egui::Margin::symmetric(12, 8))
}

pub fn heading(ui: &mut egui::Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text.to_uppercase()).small().color(MUTED).extra_letter_spacing(1.0));
}

pub fn hint(ui: &mut egui::Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).small().color(MUTED));
}
