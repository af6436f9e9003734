//! Text as a drawing. `usvg` shapes it, so kerning, ligatures and right-to-left scripts are right.

use std::fmt::Write;
use std::sync::Arc;

use kurbo::{Affine, BezPath};
use usvg::fontdb::{self, Database};
use usvg::{FontdbResolver, Node, Tree};

use super::builder::{Builder, within};
use super::data::Kind;
use super::error::ModelError;
use super::svg;
use crate::hologram::{files, limits};

/// The font's size, in the drawing's pixels.
const EM: f64 = 100.0;
/// From one baseline to the next, and the height of capitals in a font with no H, in ems.
const LEADING: f64 = 1.25;
const USUAL_CAPITALS: f64 = 0.7;

/// One font, with no other to fall back on.
pub(in crate::hologram) struct Typeface(FontdbResolver);

impl Typeface {
    pub fn bundled() -> Self {
        Self::new(notosans::REGULAR_TTF).expect("the bundled font is sound")
    }

    pub(super) fn new(data: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, ModelError> {
        let mut fonts = Database::new();
        fonts.load_font_source(fontdb::Source::Binary(Arc::new(data)));
        let family = fonts.faces().find_map(|face| face.families.first().cloned());
        let unreadable = || ModelError::malformed("TrueType or OpenType")("it holds no font");
        // Text that names no family that is there is set in the serif one.
        fonts.set_serif_family(family.ok_or_else(unreadable)?.0);
        Ok(Self(FontdbResolver::new(move || fonts)))
    }

    pub(super) fn add(&self, text: &str, builder: &mut Builder) -> Result<(), ModelError> {
        svg::add_artwork(&self.set(text)?, None, builder)?;
        builder.model.kind = Kind::Text(self.capitals() * svg::MM_PER_PIXEL);
        Ok(())
    }

    /// The outlines of centred lines, with y up, capitals 1 high and the first baseline at zero.
    pub fn outlines(&self, text: &str) -> Result<BezPath, ModelError> {
        let mut outlines = BezPath::new();
        svg::visit_paths(self.set(text)?.root(), Affine::IDENTITY, &mut |path, transform| {
            outlines.extend(transform * svg::to_kurbo(path.data()));
        });
        Ok(Affine::FLIP_Y.then_scale(self.capitals().recip()) * outlines)
    }

    /// In pixels.
    fn capitals(&self) -> f64 {
        let height = self.set("H").ok().and_then(|tree| tree.root().abs_stroke_bounding_box());
        height.map_or(USUAL_CAPITALS * EM, |bounds| bounds.height().into())
    }

    fn set(&self, text: &str) -> Result<Tree, ModelError> {
        within(text.chars().count(), limits::TEXT_CHARACTERS, "characters")?;
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1" font-size="{EM}" text-anchor="middle">"#
        );
        for (line, row) in files::decode(text.as_bytes()).lines().zip(0..) {
            _ = write!(svg, r#"<text xml:space="preserve" y="{}">"#, f64::from(row) * LEADING * EM);
            for character in line.trim().chars() {
                let character = if character.is_control() { ' ' } else { character };
                // By its number, no character can be markup.
                _ = write!(svg, "&#{};", u32::from(character));
            }
            svg += "</text>";
        }
        let tree = svg::parse(&(svg + "</svg>"), &self.0)?;
        let texts = tree.root().children().iter().filter_map(|node| match node {
            Node::Text(text) => Some(text.layouted()),
            _ => None,
        });
        let mut glyphs = texts.flatten().flat_map(|span| &span.positioned_glyphs);
        match glyphs.find(|glyph| glyph.id.0 == 0) {
            Some(missing) => Err(ModelError::MissingGlyph(missing.text.clone())),
            None => Ok(tree),
        }
    }
}
