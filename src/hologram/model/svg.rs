//! The paths of an SVG file, through `usvg`.

use lyon_tessellation::path::Path;
use lyon_tessellation::{FillRule, math};
use usvg::tiny_skia_path::{PathSegment, Point};

use super::ModelError;

/// The largest number in a path.
const LARGEST: f64 = 1e15;

/// Every visible path, in millimetres with y up, and its fill rule if it is filled.
pub(in crate::hologram) fn svg_paths(
    bytes: &[u8],
) -> Result<Vec<(Path, Option<FillRule>)>, ModelError> {
    const MM_PER_PIXEL: f32 = 25.4 / 96.0;
    let text = String::from_utf8_lossy(bytes);
    let options = usvg::roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let xml = usvg::roxmltree::Document::parse_with_options(&text, options)
        .map_err(ModelError::malformed("SVG"))?;
    check(&xml)?;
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

/// Refuses what `usvg` would silently drop, or never finish.
fn check(xml: &usvg::roxmltree::Document) -> Result<(), ModelError> {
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
    Ok(())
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
