//! The plugin's events, as they come.

use std::collections::VecDeque;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32};
use bevy_overlap::prelude::*;

use crate::common::theme;
use crate::mirror::Mirror;

const MOST_LINES: usize = 200;

#[derive(Resource, Default)]
pub struct Log {
    lines: VecDeque<(f32, &'static str, Color32, String)>,
    /// An end can come a frame after its entity has gone, so the last frame's names are kept.
    names: EntityHashMap<String>,
}

pub fn listen(
    (time, mirror): (Res<Time>, Res<Mirror>),
    (mut starts, mut ends): (MessageReader<CollisionStart>, MessageReader<CollisionEnd>),
    mut log: ResMut<Log>,
) {
    let Log { lines, names } = &mut *log;
    names.extend(mirror.0.iter().map(|twin| (twin.entity, twin.label.clone())));
    let ends = ends.read().map(|end| ("CollisionEnd", theme::GREEN, end.entity, end.other));
    for (event, color, a, b) in ends
        .chain(starts.read().map(|start| ("CollisionStart", theme::RED, start.entity, start.other)))
    {
        if let (Some(a), Some(b)) = (names.get(&a), names.get(&b)) {
            info!("{event}: {a} and {b}");
            lines.push_front((time.elapsed_secs(), event, color, format!("{a} and {b}")));
        }
    }
    lines.truncate(MOST_LINES);
    names.retain(|&entity, _| mirror.index_of(entity).is_some());
}

impl Log {
    pub fn show(&mut self, ui: &mut egui::Ui) {
        theme::heading(ui, "Events, newest first");
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            egui::Grid::new("events").spacing([14.0, 0.0]).show(ui, |ui| {
                for (seconds, event, color, pair) in &self.lines {
                    ui.colored_label(theme::MUTED, format!("{seconds:.2} s"));
                    ui.colored_label(*color, *event);
                    ui.label(pair);
                    ui.end_row();
                }
            });
        });
    }
}
