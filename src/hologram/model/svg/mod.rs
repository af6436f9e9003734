//! An SVG drawing, as a viewer shows it.
//!
//! `render` paints it with `resvg`, which settles what covers, clips and masks what, and gives its
//! tone. `edges` then takes the exact outlines from the paths, and keeps those that the painting
//! shows.

mod edges;
mod paths;
mod render;
mod tree;

use std::sync::Arc;

use kurbo::{Affine, BezPath};
pub(super) use paths::{to_kurbo, visit_paths};
use render::Painting;
pub(super) use tree::parse;
use usvg::{Node, Rect, Tree};

use super::builder::Builder;
use super::data::{Kind, Sheet, bounds};
use super::error::ModelError;
use crate::hologram::curve::from_kurbo;
use crate::hologram::files;
use crate::hologram::settings::MM_PER_INCH;

pub(super) const MM_PER_PIXEL: f64 = MM_PER_INCH / 96.0;

/// Painted cells overhang the outlines by no more than this many.
const OVERHANG: f64 = 2.0;

pub(super) fn read(bytes: &[u8], builder: &mut Builder) -> Result<(), ModelError> {
    let tree = parse(&files::decode(bytes), &tree::system_fonts())?;
    add_artwork(&tree, tree.size().to_rect(0.0, 0.0), builder)
}

/// Every path of a file but those in the group `except`, in millimetres with y up.
pub(in crate::hologram) fn svg_paths(text: &str, except: &str) -> Result<Vec<BezPath>, ModelError> {
    let tree = parse(text, &usvg::FontdbResolver::default())?;
    let left_out = match tree.node_by_id(except) {
        Some(Node::Group(group)) => group.children(),
        _ => &[],
    };
    let mut paths = Vec::new();
    visit_paths(tree.root(), to_millimetres(&tree), &mut |path, transform| {
        let is_this = |node: &Node| matches!(node, Node::Path(own) if std::ptr::eq(&**own, path));
        if !left_out.iter().any(is_this) {
            paths.push(transform * to_kurbo(path.data()));
        }
    });
    Ok(paths)
}

fn to_millimetres(tree: &Tree) -> Affine {
    Affine::FLIP_Y
        .then_translate((0.0, tree.size().height().into()).into())
        .then_scale(MM_PER_PIXEL)
}

/// Adds the outlines that are seen within `page`, and what they enclose.
pub(super) fn add_artwork(
    tree: &Tree,
    page: Option<Rect>,
    builder: &mut Builder,
) -> Result<(), ModelError> {
    let painting = Painting::new(tree, page).ok_or(ModelError::Empty)?;
    let to_model = to_millimetres(tree) * painting.to_cells.inverse();
    let in_model = |point| from_kurbo(to_model * point).extend(0.0);
    for edge in edges::seen(tree, page, &painting) {
        builder.polyline(&edge.into_iter().map(in_model).collect::<Vec<_>>())?;
    }

    let cell = to_model.determinant().sqrt();
    let [min, max] = bounds(builder.model.positions.iter().copied());
    builder.cover(&painting.inked(), |corner| {
        let corner = in_model((f64::from(corner.x), f64::from(corner.y)).into());
        // The outlines are exact, so they set the drawing's size.
        let inside = corner.max(min).min(max);
        if inside.distance(corner) <= OVERHANG * cell { inside } else { corner }
    })?;
    let corner = in_model(kurbo::Point::ZERO).truncate();
    builder.model.sheet = Some(Arc::new(Sheet { tone: painting.tone(), corner, cell }));
    builder.model.kind = Kind::Drawing;
    Ok(())
}
