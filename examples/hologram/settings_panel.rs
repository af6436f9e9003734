//! A widget for every setting, made from the library's own list of them.

use bevy_egui::egui::{self, DragValue};
use bevy_overlap::hologram::{Field, Settings};

use crate::common::theme;

pub fn show(ui: &mut egui::Ui, settings: &mut Settings) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (index, fields) in Settings::FIELDS.chunk_by(|a, b| a.group == b.group).enumerate() {
            let title = egui::RichText::new(fields[0].group).color(theme::BLUE);
            egui::CollapsingHeader::new(title).default_open(index == 0).show_unindented(ui, |ui| {
                egui::Grid::new(index).min_col_width(92.0).spacing([6.0, 4.0]).show(ui, |ui| {
                    for field in fields {
                        let name =
                            field.name[..1].to_uppercase() + &field.name[1..].replace('_', " ");
                        ui.label(name).on_hover_text(field.help);
                        let before = settings.get(field.name).unwrap_or_default();
                        let after = ui.horizontal(|ui| edit(ui, field, &before, settings)).inner;
                        if let Some(text) = after.filter(|after| *after != before) {
                            // What does not parse, such as an empty list, is simply not taken.
                            _ = settings.set(field.name, &text);
                        }
                        ui.end_row();
                    }
                });
            });
        }
    });
}

/// Returns the setting's new text, if it was touched.
fn edit(ui: &mut egui::Ui, field: &Field, text: &str, settings: &Settings) -> Option<String> {
    ui.spacing_mut().item_spacing.x = 4.0;
    match field.unit {
        "G-code" => {
            let mut code = text.to_owned();
            let editor = egui::TextEdit::multiline(&mut code)
                .code_editor()
                .desired_rows(2)
                .desired_width(160.0);
            ui.add(editor).on_hover_text(field.help).changed().then_some(code)
        }
        "FILE" if text == "none" => {
            theme::hint(ui, "Machine > Load a height map");
            None
        }
        "FILE" => {
            ui.button("Stop following it").on_hover_text(text).clicked().then(|| "none".into())
        }
        "true|false" => ui
            .checkbox(&mut (text == "true"), "")
            .on_hover_text(field.help)
            .clicked()
            .then(|| (text != "true").to_string()),
        choices if choices.contains('|') => choose(ui, field, text),
        _ if Settings::default().get(field.name)? != "none" => numbers(ui, field, text),
        _ => {
            let is_set = text != "none";
            if ui
                .checkbox(&mut { is_set }, if is_set { "" } else { "unset" })
                .on_hover_text(field.help)
                .clicked()
            {
                return Some(if is_set { "none".into() } else { first_guess(field, settings) });
            }
            is_set.then(|| numbers(ui, field, text))?
        }
    }
}

/// What an optional setting starts from when it is switched on.
fn first_guess(field: &Field, settings: &Settings) -> String {
    let [width, height] = settings.plate.size;
    let side = width.min(height);
    let numbers = match field.name {
        "turn" | "tilt" => vec![0.0],
        "size" => vec![side / 2.0],
        "at" => vec![width / 2.0, height / 2.0],
        "seen_from" => vec![-settings.plate.view_range, 0.0],
        "hole" => vec![width / 2.0, 0.92 * height, 3.0],
        "spacing" => vec![1.5],
        "stripe" => vec![2.0],
        "lamp_distance" | "eye_distance" => vec![side * 8.0],
        "groove_width" | "clearance" => vec![0.1],
        "steps_per_mm" => vec![250.0],
        "acceleration" => vec![50.0],
        "z_rapid_feed" => vec![500.0],
        "time_budget" => vec![60.0],
        _ => vec![side / 10.0],
    };
    join(&numbers)
}

fn join(numbers: &[f64]) -> String {
    numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(",")
}

fn choose(ui: &mut egui::Ui, field: &Field, text: &str) -> Option<String> {
    let (several, mut chosen) = (field.unit.ends_with(",..."), text.split(',').collect::<Vec<_>>());
    let menu = egui::ComboBox::from_id_salt(field.name)
        .width(120.0)
        .truncate()
        .selected_text(text)
        .show_ui(ui, |ui| {
            for choice in field.unit.trim_end_matches(",...").split('|') {
                let was_on = chosen.contains(&choice);
                if ui.selectable_label(was_on, choice).clicked() {
                    chosen.retain(|other| {
                        several && choice != "auto" && ![choice, "auto"].contains(other)
                    });
                    chosen.extend((!was_on).then_some(choice));
                }
            }
        });
    menu.response.on_hover_text(field.help);
    Some(chosen.join(","))
}

fn numbers(ui: &mut egui::Ui, field: &Field, text: &str) -> Option<String> {
    let mut values: Vec<f64> = text.split(',').filter_map(|number| number.parse().ok()).collect();
    let suffix = match field.unit {
        "degrees" | "X,Y,Z" | "FROM,TO" => "°".into(),
        "factor" => "×".into(),
        "WxH" => " mm".into(),
        "X,Y" | "X,Y,DIAMETER" | "STEPS" | "MM/S2" => String::new(),
        unit => format!(" {unit}"),
    };
    let mut changed = false;
    for value in &mut values {
        let speed = (value.abs() / 150.0).max((field.range.end() / 1e3).min(0.2));
        let drag = DragValue::new(value)
            .range(field.range.clone())
            .speed(speed)
            .max_decimals(if field.range.end() > &10.0 { 1 } else { 3 })
            .clamp_existing_to_range(false)
            .suffix(&suffix)
            .update_while_editing(false);
        changed |= ui.add(drag).on_hover_text(field.help).changed();
    }
    changed.then(|| join(&values))
}
