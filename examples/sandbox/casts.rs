//! Rays and shape casts through the scene, with a filter on layers.

use bevy::prelude::*;
use bevy_egui::egui;
use bevy_overlap::geometry::Vector;
use bevy_overlap::prelude::*;

use crate::common::theme;
use crate::editor::layer_toggles;
use crate::stage::Stage;

#[derive(Clone, Copy, PartialEq)]
enum Probe {
    Ray,
    AllHits,
    Ball,
    Box,
}

pub struct Cast {
    pub ends: [Vec3; 2],
    probe: Probe,
    size: f32,
    mask: u32,
}

impl Default for Cast {
    fn default() -> Self {
        Self {
            ends: [vec3(-4.6, -1.5, 0.0), vec3(4.6, 1.2, 0.0)],
            probe: Probe::AllHits,
            size: 0.5,
            mask: 0b1111,
        }
    }
}

impl Cast {
    pub fn show<V: Dimension>(&mut self, ui: &mut egui::Ui, stage: &Stage<V>, slice: f32) {
        ui.horizontal(|ui| {
            for (probe, name) in [
                (Probe::Ray, "First hit"),
                (Probe::AllHits, "All hits"),
                (Probe::Ball, "Ball"),
                (Probe::Box, "Box"),
            ] {
                ui.selectable_value(&mut self.probe, probe, name);
            }
        });
        let collider = match self.probe {
            Probe::Ball => Some(Collider::<V>::hypersphere(self.size)),
            Probe::Box => Some(Collider::aabb(V::splat(self.size))),
            _ => None,
        };
        ui.add_enabled(
            collider.is_some(),
            egui::Slider::new(&mut self.size, 0.1..=1.5).text("half size"),
        );
        ui.horizontal(|ui| {
            ui.label("Sees layers");
            layer_toggles(ui, &mut self.mask);
        });
        theme::hint(ui, "Drag the two handles to aim.");

        let [from, to] = self.ends.map(|end| end.extend(slice).resize::<V>());
        let Some(way) = Unit::new(to - from) else { return };
        let (length, filter) = ((to - from).length(), &SpatialQueryFilter::from_mask(self.mask));
        let hits = match &collider {
            Some(collider) => {
                Vec::from_iter(stage.spatial.cast_shape(collider, from, way, length, filter))
            }
            None if self.probe == Probe::AllHits => {
                stage.spatial.ray_hits(from, way, length, filter)
            }
            None => Vec::from_iter(stage.spatial.cast_ray(from, way, length, filter)),
        };
        let stop = hits.first().map_or(to, |hit| from + *way * hit.distance);
        stage.dashes([stop, to], theme::GREEN.gamma_multiply(0.6));
        stage.line([from, stop], 2.0, theme::GREEN);
        if let Some(Ok(shape)) = collider.as_ref().map(Collider::shape) {
            for outline in [from, stop].into_iter().flat_map(|at| shape.at(&at.into()).outlines()) {
                stage.painter.add(egui::Shape::closed_line(
                    outline.into_iter().map(|point| stage.at(point)).collect(),
                    (1.5, theme::GREEN),
                ));
            }
        }
        theme::heading(ui, if hits.is_empty() { "No hit" } else { "Hits" });
        for hit in hits {
            stage.arrow([hit.point, hit.point + hit.normal * 0.7], theme::TEXT);
            stage.dot(hit.point, theme::GREEN);
            let name =
                stage.mirror.index_of(hit.entity).map_or("", |index| &stage.mirror.0[index].label);
            ui.label(format!("{name}, after {:.2} units", hit.distance));
        }
    }
}
