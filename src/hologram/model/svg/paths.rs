//! From `usvg`'s paths and transforms to `kurbo`'s.

use kurbo::{Affine, BezPath, PathEl, Point};
use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{ClipPath, Group, Mask, Node, Transform};

/// Visits each path that is painted in `group`, or that clips or masks it, with its transform.
pub(in crate::hologram::model) fn visit_paths(
    group: &Group,
    parent: Affine,
    visit: &mut dyn FnMut(&usvg::Path, Affine),
) {
    if group.opacity().get() == 0.0 {
        return;
    }
    let transform = parent * to_affine(group.transform());
    for clip in std::iter::successors(group.clip_path(), |clip: &&ClipPath| clip.clip_path()) {
        visit_paths(clip.root(), transform * to_affine(clip.transform()), visit);
    }
    for mask in std::iter::successors(group.mask(), |mask: &&Mask| mask.mask()) {
        visit_paths(mask.root(), transform, visit);
    }
    for node in group.children() {
        match node {
            Node::Group(group) => visit_paths(group, transform, visit),
            Node::Text(text) => visit_paths(text.flattened(), transform, visit),
            Node::Path(path) if path.is_visible() => visit(path, transform),
            Node::Path(_) | Node::Image(_) => {}
        }
    }
}

pub(in crate::hologram::model) fn to_kurbo(path: &tiny_skia_path::Path) -> BezPath {
    let at = |point: tiny_skia_path::Point| Point::new(point.x.into(), point.y.into());
    let element = |segment| match segment {
        PathSegment::MoveTo(to) => PathEl::MoveTo(at(to)),
        PathSegment::LineTo(to) => PathEl::LineTo(at(to)),
        PathSegment::QuadTo(via, to) => PathEl::QuadTo(at(via), at(to)),
        PathSegment::CubicTo(a, b, to) => PathEl::CurveTo(at(a), at(b), at(to)),
        PathSegment::Close => PathEl::ClosePath,
    };
    path.segments().map(element).collect()
}

pub(super) fn to_affine(Transform { sx, ky, kx, sy, tx, ty }: Transform) -> Affine {
    Affine::new([sx, ky, kx, sy, tx, ty].map(f64::from))
}
