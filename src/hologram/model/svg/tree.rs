//! The text of an SVG file, through `usvg`.

use std::sync::Arc;

use usvg::fontdb::{Database, Family, Query, Source};
use usvg::{FontdbResolver, Tree, roxmltree};

use crate::hologram::model::error::ModelError;

/// The largest number in a path.
const LARGEST: f64 = 1e15;

pub(in crate::hologram::model) fn parse(
    text: &str,
    fonts: &FontdbResolver,
) -> Result<Tree, ModelError> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let xml = roxmltree::Document::parse_with_options(text, options)
        .map_err(ModelError::malformed("SVG"))?;
    check_sizes(&xml)?;
    // As in a browser's <img>, embedded pictures are drawn, and other files are never opened.
    let image_href =
        usvg::ImageHrefResolver { resolve_string: Box::new(|_, _, _| None), ..Default::default() };
    let resolvers = usvg::Resolvers { image_href, font: fonts };
    // A browser's default, where `usvg` has 12.
    let options = usvg::Options { font_size: 16.0, ..Default::default() };
    Tree::from_xmltree(&xml, &options, &resolvers).map_err(ModelError::malformed("SVG"))
}

/// The computer's fonts, and the bundled one for what they lack. They are looked for only when a
/// drawing has text.
pub(super) fn system_fonts() -> FontdbResolver {
    FontdbResolver::new(|| {
        let mut fonts = Database::new();
        for font in [notosans::REGULAR_TTF, notosans::BOLD_TTF] {
            fonts.load_font_source(Source::Binary(Arc::new(font)));
        }
        fonts.load_system_fonts();
        // The serif family is every text's last resort.
        if fonts.query(&Query { families: &[Family::Serif], ..Query::default() }).is_none() {
            fonts.set_serif_family("Noto Sans");
        }
        fonts
    })
}

/// `usvg` splits an arc into more curves the larger it is, without end.
fn check_sizes(xml: &roxmltree::Document) -> Result<(), ModelError> {
    let sizes = xml
        .descendants()
        .flat_map(|node| ["d", "r", "rx", "ry"].map(|name| node.attribute(name)))
        .flatten();
    let lists =
        sizes.flat_map(|value| value.split(|it: char| it.is_alphabetic() && !"eE".contains(it)));
    let mut numbers = lists.flat_map(svgtypes::NumberListParser::from).flatten();
    match numbers.find(|number| number.abs() > LARGEST) {
        Some(number) => Err(ModelError::malformed("SVG")(format!(
            "the coordinate {number:e} is beyond ±{LARGEST:e}"
        ))),
        None => Ok(()),
    }
}
