//! The figures that stay in view, with progress and errors.

use bevy_egui::egui::{self, RichText};

use crate::common::theme;
use crate::project::Project;

pub fn show(ui: &mut egui::Ui, project: &Project) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(30.0, 1.0);
        let Some(report) = project.built.as_ref().map(|built| built.hologram.report()) else {
            return;
        };
        let minutes = report.minutes.round() as u64;
        let time = if minutes < 60 {
            format!("{minutes} min")
        } else {
            format!("{} h {} min", minutes / 60, minutes % 60)
        };
        for (name, value, help) in [
            (
                "Light kept",
                format!("{:.1}%", 100.0 * report.light_kept),
                "The share of visible points and angles that still glint",
            ),
            ("Grooves", report.grooves.to_string(), "Separate cuts, each of which costs a plunge"),
            ("Machining time", time, "At the set feeds, without acceleration"),
            ("Points", report.points.to_string(), "Sampled points that are seen from some angle"),
            (
                "Cut length",
                format!("{:.1} m", report.cut_mm / 1e3),
                "The length of all the grooves",
            ),
            (
                "The tip shows",
                format!("±{:.0}°", report.tip_view_range),
                "Beyond this, the groove's wall has no slope that can glint",
            ),
            (
                "Arc tolerance",
                format!("{} mm", report.arc_tolerance_mm),
                "Set the controller's (GRBL's $12) to this or less",
            ),
        ] {
            let figure =
                ui.vertical(|ui| {
                    theme::hint(ui, name);
                    ui.label(RichText::new(value).size(20.0).color(
                        if project.current().is_some() { theme::TEXT } else { theme::MUTED },
                    ));
                });
            figure.response.on_hover_text(help);
        }
    });
    let mut say = |color, text: &String| {
        _ = ui.add(egui::Label::new(RichText::new(text).color(color)).truncate())
    };
    match (project.progress(), &project.build_error, &project.notice) {
        (Some((stage, done)), ..) => {
            _ = ui.add(
                egui::ProgressBar::new(done).desired_width(260.0).desired_height(16.0).text(stage),
            )
        }
        (_, Some(error), _) | (_, _, Some(Err(error))) => say(theme::RED, error),
        (_, _, Some(Ok(notice))) => say(theme::GREEN, notice),
        _ if let Some(warning) =
            project.current().and_then(|built| built.hologram.report().warnings.first()) =>
        {
            say(theme::ORANGE, warning)
        }
        _ if project.current().is_some_and(|built| built.hologram.report().flattened) => {
            theme::hint(
                ui,
                "The model is flattened, as in a relief. Set its depth to override that. All views are simulated.",
            );
        }
        _ => theme::hint(ui, "All views are simulated."),
    }
}
