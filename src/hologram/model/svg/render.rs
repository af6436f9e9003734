//! Paints a drawing, and tells its artwork from its background.

use glam::{IVec2, UVec2, Vec3};
use kurbo::{Affine, PathEl, Shape};
use resvg::tiny_skia::{Color, Pixmap};
use usvg::{Group, Node, Rect, Transform, Tree};

use super::paths::{to_affine, to_kurbo};
use crate::hologram::grid::{Grid, places};
use crate::hologram::quantile::Distribution;

/// The painting has about this many cells, and no more than this along a side.
const CELLS: f32 = 2.5e6;
const LONGEST_SIDE: f32 = 8000.0;
/// Cells of bare page round the artwork, so that its outermost edges have two sides.
const BORDER: u32 = 4;
/// Colours that differ by no more than this in every channel, of 255, look the same.
pub(super) const SAME_COLOR: u8 = 10;
/// A shape that covers this share of the page, behind all else, is the background.
const BACKDROP: f64 = 0.9;
/// The tone of the darkest of several colours. The lightest has 1.
const DARKEST: f32 = 0.3;
/// Colours closer than this in lightness all get the full tone.
const LEAST_CONTRAST: f32 = 0.04;

type Rgb = [u8; 3];

pub(super) struct Painting {
    /// From the drawing's pixels to the cells, whose y is up.
    pub to_cells: Affine,
    /// The artwork's colours, and `None` where the background shows.
    colors: Grid<Option<Rgb>>,
    /// The colour that is seen there.
    background: Grid<Rgb>,
}

impl Painting {
    /// It is `None` if the page is blank.
    pub fn new(tree: &Tree, page: Option<Rect>) -> Option<Self> {
        let content = tree.root().abs_layer_bounding_box()?.to_rect();
        let area = page.map_or(Some(content), |page| page.intersect(&content))?;
        let scale = (CELLS / area.width() / area.height())
            .sqrt()
            .min(LONGEST_SIDE / area.width().max(area.height()));
        if !scale.is_normal() {
            return None;
        }
        let size = (glam::vec2(area.width(), area.height()) * scale).ceil().as_uvec2();
        let to_pixels = Transform::from_translate(-area.x(), -area.y()).post_scale(scale, scale);
        let to_cells = (Affine::FLIP_Y * to_affine(to_pixels))
            .then_translate((f64::from(BORDER), f64::from(size.y + BORDER)).into());

        let backdrops = page.map_or(Vec::new(), |page| backdrops(tree.root(), page));
        // White artwork with no background is made for a dark page.
        [Color::WHITE, Color::BLACK].into_iter().find_map(|paper| {
            let mut background = Pixmap::new(size.x.max(1), size.y.max(1))?;
            background.fill(paper);
            let mut whole = background.clone();
            resvg::render(tree, to_pixels, &mut whole.as_mut());
            for &(node, parent) in &backdrops {
                // `render_node` leaves out the parent's transform, and moves the node to the origin.
                let own = node.abs_layer_bounding_box()?;
                let transform = to_pixels.pre_concat(parent).pre_translate(own.x(), own.y());
                resvg::render_node(node, transform, &mut background.as_mut());
            }
            let (colors, background) = separate(&whole, &background);
            let is_blank = colors.cells.iter().all(Option::is_none);
            // Lines too fine to paint are still lines.
            (!is_blank || paper == Color::BLACK).then_some(Self { to_cells, colors, background })
        })
    }

    pub fn size(&self) -> UVec2 {
        self.colors.size
    }

    /// The most that the colours at two points differ in any channel.
    pub fn contrast(&self, a: kurbo::Point, b: kurbo::Point) -> u8 {
        let [a, b] = [a, b].map(|it| UVec2::new(it.x as u32, it.y as u32).min(self.size() - 1));
        let color = |place| self.colors[place].unwrap_or(self.background[place]);
        // The background's own edges are not the artwork's.
        if self.colors[a].or(self.colors[b]).is_some() { difference(color(a), color(b)) } else { 0 }
    }

    pub fn inked(&self) -> Grid<bool> {
        self.colors.map(|color| color.is_some())
    }

    /// Lighter colours glint more. Artwork of one colour has the full tone, whatever that is.
    pub fn tone(&self) -> Grid<f32> {
        const LUMA: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);
        /// One cell in this many, each way, is enough to find the range.
        const STRIDE: u32 = 4;
        let lightness = |color: Rgb| Vec3::from(color.map(f32::from)).dot(LUMA) / 255.0;
        // Cells on an edge are blends, and must not count as colours of their own.
        let inner = places(UVec2::ZERO, self.size() / STRIDE).filter_map(|place| {
            let place = (place * STRIDE).as_ivec2();
            let own = self.colors.get(place)??;
            let is_like = |step| {
                self.colors
                    .get(place + step)
                    .flatten()
                    .is_some_and(|it| difference(it, own) <= SAME_COLOR)
            };
            [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
                .into_iter()
                .all(is_like)
                .then(|| f64::from(lightness(own)))
        });
        let range = Distribution::of(inner);
        let [dark, light] = [0.005, 0.995].map(|share| range.quantile(share) as f32);
        self.colors.map(|color| match color {
            None => 0.0,
            Some(_) if light - dark < LEAST_CONTRAST => 1.0,
            Some(color) => {
                let share = ((lightness(color) - dark) / (light - dark)).clamp(0.0, 1.0);
                DARKEST + (1.0 - DARKEST) * share
            }
        })
    }
}

fn difference(a: Rgb, b: Rgb) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

/// The artwork's colours and the background's, with y up and the border added.
fn separate(whole: &Pixmap, background: &Pixmap) -> (Grid<Option<Rgb>>, Grid<Rgb>) {
    let inner = UVec2::new(whole.width(), whole.height());
    let size = inner + 2 * BORDER;
    let read = |pixmap: &Pixmap, place: UVec2| {
        let place = place.saturating_sub(UVec2::splat(BORDER)).min(inner - 1);
        let pixel = pixmap.pixels()[((inner.y - 1 - place.y) * inner.x + place.x) as usize];
        [pixel.red(), pixel.green(), pixel.blue()]
    };
    let background = Grid::from_fn(size, |place| read(background, place));
    let colors = Grid::from_fn(size, |place| {
        let is_inside = place.min_element() >= BORDER && place.cmplt(inner + BORDER).all();
        Some(read(whole, place))
            .filter(|&color| is_inside && difference(color, background[place]) > SAME_COLOR)
    });
    (colors, background)
}

/// The first shapes painted, if they fill the page and something follows them. With each comes its
/// parent's transform.
fn backdrops(root: &Group, page: Rect) -> Vec<(&Node, Transform)> {
    let mut leaves = Vec::new();
    collect_leaves(root, &mut leaves);
    leaves.pop();
    let page = kurbo::Rect::new(0.0, 0.0, page.width().into(), page.height().into());
    leaves.into_iter().take_while(|(node, _)| fills(node, page)).collect()
}

fn fills(node: &Node, page: kurbo::Rect) -> bool {
    match node {
        Node::Group(group) => matches!(group.children(), [only] if fills(only, page)),
        Node::Path(path) => {
            let outline = to_affine(path.abs_transform()) * to_kurbo(path.data());
            let pieces = outline.iter().filter(|it| matches!(it, PathEl::MoveTo(_))).count();
            let bounds = outline.bounding_box();
            let covered = bounds.intersect(page).area() * outline.area().abs() / bounds.area();
            path.fill().is_some() && pieces == 1 && covered >= BACKDROP * page.area()
        }
        Node::Image(_) | Node::Text(_) => false,
    }
}

fn collect_leaves<'a>(group: &'a Group, leaves: &mut Vec<(&'a Node, Transform)>) {
    for node in group.children() {
        match node {
            // A group round one shape may fade or clip it, so the two are painted together.
            Node::Group(inner) if !matches!(inner.children(), [Node::Path(_)]) => {
                collect_leaves(inner, leaves)
            }
            _ => leaves.push((node, group.abs_transform())),
        }
    }
}
