//! DXF drawings, through the `dxf` crate: what model space shows, without dimensions or hatching.

mod curves;
mod text;

use std::collections::{HashMap, HashSet};
use std::f64::consts::TAU;

use curves::{point, vector};
use dxf::entities::{Entity, EntityType, Insert, Polyline};
use dxf::{Block, Drawing};
use glam::{DAffine3, DMat3, DVec3};
use text::Label;

use super::builder::{Builder, Topology, within};
use super::data::{Kind, bounds};
use super::error::ModelError;
use super::lettering::Typeface;
use crate::hologram::limits;

/// Blocks nested deeper than this must be inside themselves.
const DEEPEST: usize = 32;

struct Reader<'a> {
    builder: &'a mut Builder,
    /// By their names in capitals, since DXF ignores case.
    blocks: HashMap<String, &'a Block>,
    hidden_layers: HashSet<String>,
    typeface: Typeface,
    copies: usize,
}

pub(super) fn read(mut bytes: &[u8], builder: &mut Builder) -> Result<(), ModelError> {
    let drawing = Drawing::load(&mut bytes).map_err(ModelError::malformed("DXF"))?;
    let hidden = drawing.layers().filter(|it| !it.is_layer_on || it.color.is_turned_off());
    let mut reader = Reader {
        builder,
        blocks: drawing.blocks().map(|block| (block.name.to_uppercase(), block)).collect(),
        hidden_layers: hidden.map(|layer| layer.name.to_uppercase()).collect(),
        typeface: Typeface::bundled(),
        copies: 0,
    };
    for entity in drawing.entities().filter(|entity| !entity.common.is_in_paper_space) {
        reader.add(entity, DAffine3::IDENTITY, 0)?;
    }
    let [min, max] = bounds(builder.model.positions.iter().copied());
    if max.z - min.z <= 1e-6 * (max - min).max_element() {
        builder.model.kind = Kind::Drawing;
    } else {
        builder.model.z_up = true;
    }
    Ok(())
}

/// The axes that a flat entity is drawn in, by DXF's "arbitrary axis algorithm". A mirrored arc or
/// polyline differs from a plain one only in this.
fn object_axes(normal: &dxf::Vector) -> DAffine3 {
    let z = vector(normal).normalize_or(DVec3::Z);
    let is_near_z = z.truncate().abs().max_element() < 1.0 / 64.0;
    let x = if is_near_z { DVec3::Y } else { DVec3::Z }.cross(z).normalize();
    DAffine3::from_mat3(DMat3::from_cols(x, z.cross(x), z))
}

impl Reader<'_> {
    fn add(&mut self, entity: &Entity, place: DAffine3, depth: usize) -> Result<(), ModelError> {
        if !entity.common.is_visible
            || self.hidden_layers.contains(&entity.common.layer.to_uppercase())
        {
            return Ok(());
        }
        let arc = |center, radius, from, to| {
            curves::ellipse(point(center), [DVec3::X * radius, DVec3::Y * radius], from, to)
        };
        match &entity.specific {
            EntityType::Line(line) => self.draw(&[point(&line.p1), point(&line.p2)], place),
            EntityType::Circle(it) => {
                self.draw(&arc(&it.center, it.radius, 0.0, TAU), place * object_axes(&it.normal))
            }
            EntityType::Arc(it) => {
                let [from, to] = [it.start_angle, it.end_angle].map(f64::to_radians);
                self.draw(&arc(&it.center, it.radius, from, to), place * object_axes(&it.normal))
            }
            EntityType::Ellipse(it) => {
                let major = vector(&it.major_axis);
                let minor =
                    vector(&it.normal).normalize_or(DVec3::Z).cross(major) * it.minor_axis_ratio;
                let from = it.start_parameter;
                let to = it.end_parameter;
                self.draw(&curves::ellipse(point(&it.center), [major, minor], from, to), place)
            }
            EntityType::LwPolyline(it) => {
                let height = entity.common.elevation;
                let corners =
                    it.vertices.iter().map(|it| (DVec3::new(it.x, it.y, height), it.bulge));
                let points = curves::bulged(&corners.collect::<Vec<_>>(), it.is_closed());
                self.draw(&points, place * object_axes(&it.extrusion_direction))
            }
            EntityType::Polyline(polyline) => self.add_polyline(polyline, place),
            EntityType::Spline(spline) => self.draw(&curves::spline(spline), place),
            EntityType::Solid(it) => {
                // Its last two corners are given crosswise.
                let first = &it.first_corner;
                let corners =
                    [first, &it.second_corner, &it.fourth_corner, &it.third_corner, first];
                self.draw(&corners.map(point), place * object_axes(&it.extrusion_direction))
            }
            EntityType::Face3D(it) => {
                let corners =
                    [&it.first_corner, &it.second_corner, &it.third_corner, &it.fourth_corner];
                let indices = [0, 1, 2, 0, 2, 3];
                let count = if it.third_corner == it.fourth_corner { 3 } else { 6 };
                let positions = corners.into_iter().map(|it| place.transform_point3(point(it)));
                self.builder.mesh(positions, Topology::Triangles, &indices[..count])
            }
            EntityType::Text(text) => self.write(&text.into(), place * object_axes(&text.normal)),
            EntityType::MText(text) => self.write(&text.into(), place),
            EntityType::Insert(insert) => self.insert(insert, place, depth),
            EntityType::Solid3D(_) | EntityType::Body(_) => Err(ModelError::Unsupported(
                "solids that only a CAD program can read: export it as STL or 3MF".into(),
            )),
            _ => Ok(()),
        }
    }

    fn draw(&mut self, points: &[DVec3], place: DAffine3) -> Result<(), ModelError> {
        self.builder
            .polyline(&points.iter().map(|&it| place.transform_point3(it)).collect::<Vec<_>>())
    }

    fn write(&mut self, label: &Label, place: DAffine3) -> Result<(), ModelError> {
        label.polylines(&self.typeface)?.iter().try_for_each(|points| self.draw(points, place))
    }

    fn add_polyline(&mut self, polyline: &Polyline, place: DAffine3) -> Result<(), ModelError> {
        if polyline.is_polyface_mesh() {
            return self.add_polyface(polyline, place);
        }
        let vertices = polyline.vertices().filter(|it| !it.is_spline_frame_control_point());
        let corners: Vec<_> = vertices.map(|it| (point(&it.location), it.bulge)).collect();
        let own = if polyline.is_3d_polyline() {
            DAffine3::IDENTITY
        } else {
            object_axes(&polyline.normal)
                * DAffine3::from_translation(DVec3::Z * polyline.location.z)
        };
        self.draw(&curves::bulged(&corners, polyline.is_closed()), place * own)
    }

    /// Its list holds the vertices and then the faces, which count them from 1.
    fn add_polyface(&mut self, mesh: &Polyline, place: DAffine3) -> Result<(), ModelError> {
        let first = self.builder.vertex_count();
        for entry in mesh.vertices() {
            let numbers = [
                entry.polyface_mesh_vertex_index1,
                entry.polyface_mesh_vertex_index2,
                entry.polyface_mesh_vertex_index3,
                entry.polyface_mesh_vertex_index4,
            ];
            let corners = numbers.iter().filter_map(|number| number.unsigned_abs().checked_sub(1));
            let corners: Vec<u32> = corners.map(|corner| first + corner).collect();
            if corners.is_empty() {
                self.builder.vertex(place.transform_point3(point(&entry.location)))?;
            }
            self.builder.face(&corners)?;
        }
        Ok(())
    }

    fn insert(&mut self, insert: &Insert, place: DAffine3, depth: usize) -> Result<(), ModelError> {
        let wrong =
            |fault| ModelError::malformed("DXF")(format!("block {:?} {fault}", insert.name));
        let block =
            *self.blocks.get(&insert.name.to_uppercase()).ok_or_else(|| wrong("is missing"))?;
        if depth > DEEPEST {
            return Err(wrong("is inside itself"));
        }
        let corner = place
            * object_axes(&insert.extrusion_direction)
            * DAffine3::from_translation(point(&insert.location))
            * DAffine3::from_rotation_z(insert.rotation.to_radians());
        let scale = DVec3::new(insert.x_scale_factor, insert.y_scale_factor, insert.z_scale_factor);
        let own =
            DAffine3::from_scale(scale) * DAffine3::from_translation(-point(&block.base_point));
        let rows = insert.row_count.max(1);
        let columns = insert.column_count.max(1);
        self.copies += rows as usize * columns as usize;
        within(self.copies, limits::TRIANGLES, "inserted blocks")?;
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)))
        {
            let offset = DVec3::new(
                f64::from(column) * insert.column_spacing,
                f64::from(row) * insert.row_spacing,
                0.0,
            );
            let place = corner * DAffine3::from_translation(offset) * own;
            block.entities.iter().try_for_each(|entity| self.add(entity, place, depth + 1))?;
        }
        Ok(())
    }
}
