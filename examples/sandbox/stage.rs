//! The middle of the window: drawing over the scene, and dragging things in it. It is written once
//! for every dimension, as the library is.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, PointerButton, Pos2, Stroke};
use bevy_overlap::geometry::{Placed, Vector};
use bevy_overlap::prelude::*;

use crate::common::{View, theme};
use crate::mirror::Mirror;
use crate::scene::Scene;
use crate::{Desk, Study};

/// How near, in points, the pointer must be to take hold of a handle or an outline.
const REACH: f32 = 9.0;
pub const PAIR_COLORS: [Color32; 2] = [theme::BLUE, theme::ORANGE];

/// What a drag has hold of.
#[derive(Clone, Copy, PartialEq)]
pub enum Grip {
    Body,
    Corner(usize),
    Turn,
    CastEnd(usize),
}

pub fn body_color(index: usize, pair: [usize; 2], is_overlapping: bool) -> Color32 {
    let others = if is_overlapping { theme::RED } else { theme::MUTED };
    pair.iter().position(|&chosen| chosen == index).map_or(others, |role| PAIR_COLORS[role])
}

pub struct Stage<'a, V: Dimension> {
    pub painter: egui::Painter,
    pub view: &'a mut View,
    pub mirror: &'a Mirror,
    pub spatial: &'a SpatialQuery<'a, 'a, V>,
}

impl<V: Dimension> Stage<'_, V> {
    pub fn show(
        mut self,
        (response, study): (&egui::Response, &mut egui::Ui),
        scene: &mut Scene,
        desk: &mut Desk,
    ) {
        if V::DIM == 2 {
            self.draw_grid();
            self.draw_flat_bodies(desk);
        }
        study.horizontal(|ui| {
            ui.selectable_value(&mut desk.study, Study::Why, "Why")
                .on_hover_text("Why the chosen pair overlaps, or does not");
            ui.selectable_value(&mut desk.study, Study::Dichotomy, "Dichotomy")
                .on_hover_text("How the farthest point is found");
            ui.selectable_value(&mut desk.study, Study::Casts, "Casts")
                .on_hover_text("Rays and moving shapes");
        });
        study.separator();
        egui::ScrollArea::vertical().auto_shrink(false).show(study, |ui| match desk.study {
            Study::Why => desk.axis.show(ui, &self, scene, desk.pair),
            Study::Dichotomy => desk.dichotomy.show(ui, &self, scene, desk.pair[0]),
            Study::Casts => desk.cast.show(ui, &self, scene.slice),
        });
        let handles = self.handles(scene, desk);
        handles.iter().for_each(|&(_, at)| {
            _ = self.painter.circle(
                self.view.to_screen(at),
                4.5,
                theme::BACKDROP,
                (1.5, theme::TEXT),
            )
        });
        self.follow_pointer(response, &handles, scene, desk);

        let help =
            if V::DIM == 2 { "Drag the background to pan" } else { "Drag the background to orbit" };
        let help = format!(
            "Drag a shape to move it  ·  Right-click one to compare with it  ·  {help}  ·  Scroll to zoom"
        );
        self.painter.text(
            response.rect.center_bottom() - egui::vec2(0.0, 8.0),
            egui::Align2::CENTER_BOTTOM,
            help,
            egui::FontId::proportional(11.5),
            theme::MUTED,
        );
    }

    pub fn placed(&self, index: usize) -> Option<Placed<'_, V>> {
        self.spatial.get(self.mirror.0.get(index)?.entity)
    }

    pub fn at(&self, point: impl Vector) -> Pos2 {
        self.view.to_screen(point.resize())
    }

    pub fn line(&self, ends: [V; 2], width: f32, color: Color32) {
        self.painter.line_segment(ends.map(|end| self.at(end)), (width, color));
    }

    pub fn dashes(&self, ends: [V; 2], color: Color32) {
        let ends = ends.map(|end| self.painter.clip_rect().expand(2e3).clamp(self.at(end)));
        self.painter.extend(egui::Shape::dashed_line(&ends, Stroke::new(1.0, color), 4.0, 4.0));
    }

    pub fn arrow(&self, [from, to]: [V; 2], color: Color32) {
        let (tip, back) = (self.at(to), (self.at(from) - self.at(to)).normalized() * 9.0);
        self.line([from, to], 2.0, color);
        self.painter.add(egui::Shape::convex_polygon(
            vec![tip, tip + back - back.rot90() / 2.0, tip + back + back.rot90() / 2.0],
            color,
            Stroke::NONE,
        ));
    }

    pub fn dot(&self, point: V, color: Color32) {
        self.painter.circle(self.at(point), 4.0, color, (1.0, theme::BACKDROP));
    }

    fn draw_grid(&self) {
        let step = 10_f32.powf((self.view.height / 4.0).log10().floor());
        let (middle, far) = ((self.view.focus / step).round() * step, 60.0 * step);
        for offset in (-60..=60).map(|line| line as f32 * step) {
            for [along, across] in [[Vec3::X, Vec3::Y], [Vec3::Y, Vec3::X]] {
                self.line(
                    [far, -far].map(|end| (middle + across * offset + along * end).resize()),
                    1.0,
                    theme::PANEL,
                );
            }
        }
    }

    fn draw_flat_bodies(&self, desk: &Desk) {
        for (index, twin) in self.mirror.0.iter().enumerate() {
            let Some(placed) = self.placed(index) else { continue };
            let color = body_color(index, desk.pair, twin.is_overlapping);
            let fill = color.gamma_multiply(if twin.is_overlapping { 0.34 } else { 0.14 });
            let (mut outlines, mut edges) = (placed.outlines(), placed.wireframe());
            if let Some(normal) = placed.half_space_normal().map(Vector::resize::<Vec2>) {
                let (origin, far) =
                    (placed.pose.translation().resize::<Vec2>(), 20.0 * self.view.height);
                let corners = [vec2(0.0, -far), vec2(0.0, far), vec2(-far, far), vec2(-far, -far)];
                let corners = corners.map(|corner| (origin + normal.rotate(corner)).resize());
                (outlines, edges) = (vec![corners.into()], vec![[corners[0], corners[1]]]);
            }
            // One mesh with no feathering, so that the seams between pieces do not show.
            let mut mesh = egui::Mesh::default();
            for outline in outlines {
                let first = mesh.vertices.len() as u32;
                outline.iter().for_each(|&corner| mesh.colored_vertex(self.at(corner), fill));
                (first + 2..first + outline.len() as u32)
                    .for_each(|corner| mesh.add_triangle(first, corner - 1, corner));
            }
            self.painter.add(mesh);
            edges.into_iter().for_each(|edge| self.line(edge, 1.8, color));
        }
    }

    fn handles(&self, scene: &Scene, desk: &Desk) -> Vec<(Grip, Vec3)> {
        let mut handles = Vec::new();
        if desk.study == Study::Casts {
            handles.extend([0, 1].map(|end| (Grip::CastEnd(end), desk.cast.ends[end])));
        }
        if let Some(body) = scene.bodies.get(desk.pair[0]).filter(|_| V::DIM == 2) {
            let corners = body.points.iter().map(|point| body.transform() * point.extend(0.0));
            handles.extend(corners.enumerate().map(|(index, at)| (Grip::Corner(index), at)));
            let tip =
                body.position.xyz() + body.transform().right() * 36.0 * self.view.units_per_point();
            self.line([body.position.resize(), tip.resize()], 1.0, theme::MUTED);
            handles.push((Grip::Turn, tip));
        }
        handles
    }

    fn ray_through(&self, pointer: Pos2) -> Ray3d {
        let (camera, ahead) = (
            self.view.camera(),
            self.view.camera().translation + self.view.camera().forward() * 1.0,
        );
        let offset = pointer - self.view.to_screen(ahead);
        Ray3d::new(
            camera.translation,
            camera.rotation
                * Dir3::new(vec3(offset.x, -offset.y, -self.view.focal_length()))
                    .unwrap_or(Dir3::NEG_Z),
        )
    }

    /// Where the pointer is on the plane through `anchor` that faces the camera.
    fn under(&self, pointer: Pos2, anchor: Vec3) -> Vec3 {
        let plane = InfinitePlane3d { normal: self.view.camera().back() };
        self.ray_through(pointer).plane_intersection_point(anchor, plane).unwrap_or(anchor)
    }

    fn body_under(&self, pointer: Pos2, slice: f32) -> Option<usize> {
        let (ray, all) = (self.ray_through(pointer), &default());
        let entity = if V::DIM == 2 {
            let nearest = self.spatial.project_point(self.under(pointer, Vec3::ZERO).resize(), all);
            nearest.filter(|it| it.distance < REACH * self.view.units_per_point())?.entity
        } else {
            self.spatial
                .cast_ray(
                    ray.origin.extend(slice).resize(),
                    Unit::new(ray.direction.resize::<V>())?,
                    f32::MAX,
                    all,
                )?
                .entity
        };
        self.mirror.index_of(entity)
    }

    fn follow_pointer(
        &mut self,
        response: &egui::Response,
        handles: &[(Grip, Vec3)],
        scene: &mut Scene,
        desk: &mut Desk,
    ) {
        let (pressed_at, pointer) =
            response.ctx.input(|input| (input.pointer.press_origin(), input.pointer.latest_pos()));
        let pointer = pointer.unwrap_or_default();
        let mut from = pointer - response.drag_delta();
        if response.drag_started_by(PointerButton::Primary)
            || response.clicked()
            || response.secondary_clicked()
        {
            from = pressed_at.unwrap_or(pointer);
            desk.grip = handles
                .iter()
                .find(|&&(_, at)| self.view.to_screen(at).distance(from) < REACH)
                .map(|&(grip, _)| grip);
            if let Some(index) = self.body_under(from, scene.slice).filter(|_| desk.grip.is_none())
            {
                let role = usize::from(response.secondary_clicked());
                if desk.pair[1 - role] == index {
                    desk.pair.reverse();
                }
                (desk.pair[role], desk.grip) = (index, Some(Grip::Body));
            }
        }
        desk.grip = desk.grip.filter(|_| response.dragged_by(PointerButton::Primary));
        let moved = |anchor: Vec3| self.under(pointer, anchor) - self.under(from, anchor);
        match (desk.grip, scene.bodies.get_mut(desk.pair[0])) {
            (Some(Grip::CastEnd(end)), _) => desk.cast.ends[end] += moved(desk.cast.ends[end]),
            (Some(Grip::Body), Some(body)) => {
                body.position += moved(body.position.xyz()).extend(0.0)
            }
            (Some(Grip::Turn), Some(body)) => {
                body.rotation.z = (self.under(pointer, Vec3::ZERO).xy() - body.position.xy())
                    .to_angle()
                    .to_degrees()
            }
            (Some(Grip::Corner(index)), Some(body)) if index < body.points.len() => {
                body.points[index] = body
                    .transform()
                    .compute_affine()
                    .inverse()
                    .transform_point3(self.under(pointer, Vec3::ZERO))
                    .xy();
            }
            _ => self.view.steer(response, V::DIM == 2),
        }
    }
}
