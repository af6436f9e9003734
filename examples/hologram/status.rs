//! The figures that stay in view, with progress and errors.

use bevy_egui::egui::{self, RichText};
use bevy_overlap::hologram::Report;

use crate::common::theme;
use crate::project::Project;

pub fn show(ui: &mut egui::Ui, project: &Project) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(26.0, 1.0);
        let Some(report) = project.built.as_ref().map(|built| built.hologram.report()) else {
            return;
        };
        for (name, value, help) in figures(report) {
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
        _ if let Some(advice) =
            project.current().and_then(|built| built.hologram.report().time_advice.as_ref()) =>
        {
            theme::hint(ui, format!("All views are simulated. For less time: {advice}."))
        }
        _ => theme::hint(ui, "All views are simulated."),
    }
}

/// Each with its name and what it means.
fn figures(report: &Report) -> [(&'static str, String, &'static str); 7] {
    let [least, most] = report.minutes_range;
    let time = match report.settings.machine.acceleration {
        Some(_) => format!("{:.0} min", report.minutes),
        None => format!("{least:.0}–{most:.0} min"),
    };
    [
        (
            "Likeness",
            report.likeness.map_or("–".into(), |likeness| format!("{likeness:.2}")),
            "How well the glints match the shaded subject from straight ahead, at best 1",
        ),
        (
            "Light kept",
            format!("{:.1}%", 100.0 * report.light_kept),
            "The share of visible points and angles that still glint",
        ),
        ("Glints", report.glints.to_string(), "Seen from straight ahead"),
        ("Plunges", report.plunges.to_string(), "One for each separate cut"),
        (
            "Machining time",
            time,
            "From the controller's planner. It is a range until the acceleration is set",
        ),
        (
            "Glint error",
            format!("{:.2} mm", report.glint_error_mm),
            "How far the machine leaves glints from their places. Set its steps to improve that",
        ),
        (
            "The tip shows",
            format!("±{:.0}°", report.tip_view_range),
            "Beyond this, the groove's wall has no slope that can glint",
        ),
    ]
}
