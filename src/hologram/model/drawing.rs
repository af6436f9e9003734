//! SVG drawings, through `usvg`: outlines to draw, and their fill to hide what is behind.

use glam::{DVec3, Vec2};
use lyon_tessellation::path::iterator::PathIterator;
use lyon_tessellation::path::{Path, PathEvent};
use lyon_tessellation::{
    BuffersBuilder, FillOptions, FillRule, FillTessellator, FillVertex, VertexBuffers, math,
};
use usvg::tiny_skia_path::{PathSegment, Point};

use super::builder::Builder;
use super::{Model, ModelError};
use crate::geometry::Aabb;

/// The largest number in a path.
const LARGEST: f64 = 1e15;
/// How far a chord may stray from a curve, as a share of the drawing's size.
const FLATNESS: f32 = 5e-5;
/// Paths are flattened at this size, whatever the file's units.
const WORKING_SIZE: f32 = 1000.0;
/// An outline that turns by more than this, in radians, has an edge there when extruded.
const CORNER: f64 = 0.5;
/// No side of the triangle is an edge to draw.
const ALL_DIAGONALS: u8 = 0b111;

/// Every visible path, in millimetres with y up, and its fill rule if it is filled.
pub(in crate::hologram) fn svg_paths(
    bytes: &[u8],
) -> Result<Vec<(Path, Option<FillRule>)>, ModelError> {
    const MM_PER_PIXEL: f32 = 25.4 / 96.0;
    let text = String::from_utf8_lossy(bytes);
    let options = usvg::roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let xml = usvg::roxmltree::Document::parse_with_options(&text, options)
        .map_err(ModelError::malformed("SVG"))?;
    let has_letters = |node: usvg::roxmltree::Node| {
        node.descendants()
            .any(|it| it.is_text() && it.text().is_some_and(|it| !it.trim().is_empty()))
    };
    let is_hidden = |node: usvg::roxmltree::Node| {
        node.attribute("display") == Some("none")
            || node
                .attribute("style")
                .is_some_and(|style| style.replace(' ', "").contains("display:none"))
    };
    let mut texts =
        xml.descendants().filter(|node| node.has_tag_name("text") || node.has_tag_name("flowRoot"));
    if texts.any(|node| has_letters(node) && !node.ancestors().any(is_hidden)) {
        return Err(ModelError::Unsupported("live text: convert the text to paths".into()));
    }
    // An arc is split into more curves the larger it is, without end.
    let sizes = xml
        .descendants()
        .flat_map(|node| ["d", "r", "rx", "ry"].map(|name| node.attribute(name)))
        .flatten();
    let lists =
        sizes.flat_map(|value| value.split(|it: char| it.is_alphabetic() && !"eE".contains(it)));
    if let Some(number) = lists
        .flat_map(svgtypes::NumberListParser::from)
        .flatten()
        .find(|number| number.abs() > LARGEST)
    {
        return Err(ModelError::malformed("SVG")(format!(
            "the coordinate {number:e} is beyond ±{LARGEST:e}"
        )));
    }
    // Pictures are never opened.
    let image_href = usvg::ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    #[allow(
        clippy::needless_update,
        reason = "usvg has more fields where an app turns its text on"
    )]
    let resolvers = usvg::Resolvers { image_href, ..Default::default() };
    let tree = usvg::Tree::from_xmltree(&xml, &usvg::Options::default(), &resolvers)
        .map_err(ModelError::malformed("SVG"))?;
    let to_plate = usvg::Transform::from_row(
        MM_PER_PIXEL,
        0.0,
        0.0,
        -MM_PER_PIXEL,
        0.0,
        tree.size().height() * MM_PER_PIXEL,
    );

    let is_on_page = |path: &usvg::Path| {
        let page = tree.size();
        let meets = |own: usvg::Rect| {
            own.right() >= 0.0
                && own.bottom() >= 0.0
                && own.left() <= page.width()
                && own.top() <= page.height()
        };
        path.is_visible() && path.abs_bounding_box().is_some_and(meets)
    };
    let is_stroked =
        |path: &usvg::Path| path.stroke().is_some_and(|stroke| stroke.opacity().get() > 0.0);
    let (mut paths, mut pending) = (Vec::new(), vec![tree.root()]);
    while let Some(group) = pending.pop() {
        for node in group.children() {
            match node {
                usvg::Node::Group(group) if group.opacity().get() > 0.0 => pending.push(group),
                usvg::Node::Path(path)
                    if is_on_page(path) && (fill_of(path).is_some() || is_stroked(path)) =>
                {
                    let rule = |fill: &usvg::Fill| {
                        if fill.rule() == usvg::FillRule::EvenOdd {
                            FillRule::EvenOdd
                        } else {
                            FillRule::NonZero
                        }
                    };
                    let placed =
                        path.data().clone().transform(to_plate.pre_concat(path.abs_transform()));
                    paths.extend(placed.map(|data| (convert(&data), fill_of(path).map(rule))));
                }
                _ => {}
            }
        }
    }
    Ok(paths)
}

fn fill_of(path: &usvg::Path) -> Option<&usvg::Fill> {
    path.fill().filter(|fill| fill.opacity().get() > 0.0)
}

fn convert(path: &usvg::tiny_skia_path::Path) -> Path {
    let (mut builder, at) =
        (Path::builder().with_svg(), |point: Point| math::point(point.x, point.y));
    for segment in path.segments() {
        match segment {
            PathSegment::MoveTo(to) => _ = builder.move_to(at(to)),
            PathSegment::LineTo(to) => _ = builder.line_to(at(to)),
            PathSegment::QuadTo(via, to) => _ = builder.quadratic_bezier_to(at(via), at(to)),
            PathSegment::CubicTo(a, b, to) => _ = builder.cubic_bezier_to(at(a), at(b), at(to)),
            PathSegment::Close => builder.close(),
        }
    }
    builder.build()
}

pub(super) fn read(bytes: &[u8], builder: &mut Builder) -> Result<(), ModelError> {
    let paths = svg_paths(bytes)?;
    let controls = |event| match event {
        PathEvent::Cubic { ctrl1, ctrl2, to, .. } => [ctrl1, ctrl2, to],
        PathEvent::Quadratic { ctrl, to, .. } => [ctrl, ctrl, to],
        other => [other.to(); 3],
    };
    let bounds: Aabb<Vec2> = paths
        .iter()
        .flat_map(|(path, _)| path.iter().flat_map(controls))
        .map(|point| Vec2::from(point.to_array()))
        .collect();
    let scale = WORKING_SIZE / bounds.size().max_element();
    if !(scale.is_normal() && bounds.center().is_finite()) {
        return Err(ModelError::Empty);
    }
    let to_working =
        math::Transform::translation(-bounds.min.x, -bounds.min.y).then_scale(scale, scale);
    let in_model = |point: math::Point| {
        (Vec2::from(point.to_array()) / scale + bounds.min).as_dvec2().extend(0.0)
    };

    for (path, fill) in paths {
        let (path, mut first) = (path.transformed(&to_working), 0);
        for event in path.iter().flattened(FLATNESS * WORKING_SIZE) {
            let last = builder.vertex_count().wrapping_sub(1);
            match event {
                PathEvent::Begin { at } => first = builder.vertex(in_model(at))?,
                PathEvent::Line { from, to } if from != to => {
                    let next = builder.vertex(in_model(to))?;
                    builder.face(&[last, next])?;
                }
                PathEvent::End { last: end, first: start, close }
                    if (close || fill.is_some()) && end != start =>
                {
                    builder.face(&[last, first])?
                }
                _ => {}
            }
        }
        if let Some(rule) = fill {
            let (mut mesh, first) = (VertexBuffers::<DVec3, u32>::new(), builder.vertex_count());
            let options = FillOptions::tolerance(FLATNESS * WORKING_SIZE).with_fill_rule(rule);
            let mut output =
                BuffersBuilder::new(&mut mesh, |vertex: FillVertex| in_model(vertex.position()));
            FillTessellator::new()
                .tessellate_path(&path, &options, &mut output)
                .map_err(ModelError::malformed("SVG"))?;
            mesh.vertices
                .into_iter()
                .try_for_each(|position| builder.vertex(position).map(drop))?;
            mesh.indices
                .as_chunks::<3>()
                .0
                .iter()
                .for_each(|corners| builder.triangle(corners.map(|i| first + i), ALL_DIAGONALS));
        }
    }
    Ok(())
}

impl Model {
    /// A drawing with a back, walls, and an edge from front to back at each corner.
    pub(in crate::hologram) fn extruded(&self, thickness: f64) -> Self {
        let (mut solid, back) = (self.clone(), self.positions.len() as u32);

        solid
            .positions
            .extend(self.positions.iter().map(|&position| position - DVec3::Z * thickness));
        solid.triangles.extend(self.triangles.iter().map(|corners| corners.map(|i| i + back)));
        let heading = |[a, b]: [u32; 2]| self.positions[b as usize] - self.positions[a as usize];
        for outline in self.lines.chunk_by(|a, b| a[1] == b[0]) {
            for (index, &[a, b]) in outline.iter().enumerate() {
                solid.lines.push([a + back, b + back]);
                solid.triangles.extend([[a, b, b + back], [a, b + back, a + back]]);
                let before = outline[(index + outline.len() - 1) % outline.len()];
                let joined = self.positions[before[1] as usize] == self.positions[a as usize];
                if !joined || heading(before).angle_between(heading([a, b])) > CORNER {
                    solid.lines.push([a, a + back]);
                }
                if !joined {
                    solid.lines.push([before[1], before[1] + back]);
                }
            }
        }
        solid.diagonals.resize(solid.triangles.len(), ALL_DIAGONALS);
        solid
    }
}
