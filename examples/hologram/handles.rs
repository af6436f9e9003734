//! Selecting subjects on the plate, and dragging them.

use bevy::math::DVec2;
use bevy_egui::egui::{self, PointerButton, Pos2, Rect};
use bevy_overlap::hologram::SubjectReport;

use crate::common::theme;
use crate::project::{Built, Project};

/// The picture of the plate, where it is on the screen.
pub struct Face {
    pub response: egui::Response,
    pub painter: egui::Painter,
    pub rect: Rect,
    /// The corners of what it shows, in millimetres.
    pub frame: [DVec2; 2],
}

impl Face {
    fn points_per_mm(&self) -> f64 {
        f64::from(self.rect.width()) / (self.frame[1].x - self.frame[0].x)
    }

    fn on_screen(&self, point: DVec2) -> Pos2 {
        let offset = ((point - self.frame[0]) * self.points_per_mm()).as_vec2();
        self.rect.left_bottom() + egui::vec2(offset.x, -offset.y)
    }

    /// The box round a subject whose middle is at `at`.
    fn outline(&self, subject: &SubjectReport, at: DVec2) -> Rect {
        let half = DVec2::from_slice(&subject.model_size) / 2.0;
        Rect::from_two_pos(self.on_screen(at - half), self.on_screen(at + half)).expand(5.0)
    }
}

#[derive(Default)]
pub struct Handles {
    /// The subject that is being dragged, as it was when it was picked up.
    held: Option<SubjectReport>,
    /// Whether the selected subject has been clicked, so that a drag on it moves it and not the eye.
    armed: bool,
}

impl Handles {
    /// Returns whether a subject is being dragged.
    pub fn show(&mut self, face: &Face, built: &Built, project: &mut Project) -> bool {
        let subjects = &built.hologram.report().subjects;
        if subjects.len() != project.job.subjects.len() {
            return false;
        }
        let outline = |index: usize| face.outline(&subjects[index], subjects[index].at.into());
        let response = &face.response;
        if response.clicked() {
            let under =
                |&index: &usize| response.hover_pos().is_some_and(|it| outline(index).contains(it));
            // The smallest, so that a caption can be picked off its model.
            let by_area = |a: &usize, b: &usize| outline(*a).area().total_cmp(&outline(*b).area());
            let picked = (0..subjects.len()).filter(under).min_by(by_area);
            self.armed = picked.is_some();
            project.selected = picked.unwrap_or(project.selected);
        }
        let is_shown = self.armed || subjects.len() > 1;
        let pressed_at = response.ctx.input(|input| input.pointer.press_origin());
        if !response.dragged_by(PointerButton::Primary) {
            self.held = None;
        } else if response.drag_started() && is_shown {
            let is_on_it = pressed_at.is_some_and(|it| outline(project.selected).contains(it));
            self.held = is_on_it.then(|| subjects[project.selected].clone());
        }

        let mut shown = outline(project.selected);
        if let Some((held, (from, to))) =
            self.held.as_ref().zip(pressed_at.zip(response.interact_pointer_pos()))
        {
            let travel =
                DVec2::new((to.x - from.x).into(), (from.y - to.y).into()) / face.points_per_mm();
            let at = project.move_selected(held, DVec2::from(held.at) + travel);
            shown = face.outline(held, at);
        }
        if is_shown {
            face.painter.rect_stroke(shown, 3.0, (1.0, theme::BLUE), egui::StrokeKind::Outside);
        }
        self.held.is_some()
    }
}
