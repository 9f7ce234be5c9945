//! The cells of a board in SVG: their colours, what they say, and the fences between them.

use indexmap::IndexMap;

use super::geometry::Geometry;
use super::markup::{CELL, Pixel, coloured_label, is_emoji, is_symbol, label, path, tinted, triangle};
use super::sprites::figure_outline;
use crate::language::board::Side;
use crate::tools::render::palette::{Tint, WHITE, legible_on};
use crate::tools::render::scene::Terrain;
use crate::tools::render::snapshot::{Snapshot, Square};

/// With more cells than these, tiles lose their text, and then are left out.
pub(super) const CELLS_LETTERED: usize = 10_000;
pub(super) const CELLS_PAINTED: usize = 300_000;

impl Geometry {
    pub fn is_lettered(&self) -> bool {
        self.window.len() <= CELLS_LETTERED
    }

    /// One path for each kind of cell. `kind` gives its attributes.
    pub fn fills(&self, cells: impl Iterator<Item = usize>, kind: impl Fn(usize) -> Option<String>) -> String {
        let cells: Vec<(usize, String)> = cells.filter_map(|cell| Some((cell, kind(cell)?))).collect();
        let mut outlines: IndexMap<&str, String> = IndexMap::new();
        let is_run = |a: &(usize, String), b: &(usize, String)| {
            let (first, second) = (self.centre(a.0), self.centre(b.0));
            !self.is_lettered() && a.1 == b.1 && (first.0 + CELL, first.1) == second
        };
        for run in cells.chunk_by(is_run) {
            let (first, last) = (run[0].0, run[run.len() - 1].0);
            let outline = if self.is_lettered() { self.outline(first) } else { self.run_outline(first, last) };
            *outlines.entry(&run[0].1).or_default() += &outline;
        }
        outlines.iter().map(|(attributes, outline)| path(attributes, outline)).collect()
    }

    /// Whatever the square shows on top of its colour.
    pub fn contents(&self, snapshot: &Snapshot<'_>, cell: usize) -> String {
        let (square, at) = (snapshot.square(cell), self.centre(cell));
        let mut markup = String::new();
        if let Some((_, hue)) = square.member {
            markup += &tinted(Tint::Hue(hue).rgb(), &path(r#"class="member""#, &self.outline(cell)));
        }
        if !self.is_lettered() {
            return markup;
        }
        let ring =
            |class: &str, radius: f64| format!(r#"<circle class="{class}" cx="{}" cy="{}" r="{radius}"/>"#, at.0, at.1);
        // A tile that says something keeps the middle of its cell.
        let text = shown_text(snapshot, &square);
        match square.terrain {
            Terrain::Collected => {
                markup +=
                    &(ring("collected", 13.0) + &format!(r#"<g opacity=".3">{}</g>"#, label(&text, at, 15.0, "tile")))
            }
            Terrain::Goal if text.is_empty() => markup += &(ring("target", 11.0) + &ring("target", 5.0)),
            _ if text.is_empty() => {}
            _ => markup += &tile_text(&square, &text, at),
        }
        if let Some((glyph, hue)) = &square.member {
            let (at, colour) = (if text.is_empty() { at } else { (at.0 + 11.0, at.1 - 11.0) }, Tint::Hue(*hue).rgb());
            markup += &match figure_outline(glyph, at, if text.is_empty() { 9.0 } else { 5.0 }) {
                Some(outline) => tinted(colour, &path(r#"class="solid""#, &outline)),
                None => coloured_label(glyph, at, colour),
            };
        }
        if let Some(heading) = square.facing {
            let (reach, half_width) = if text.is_empty() { ((-7.0, 10.0), 9.0) } else { ((12.0, 19.0), 6.0) };
            let colour =
                square.fill.map_or(r#"class="note""#.to_owned(), |fill| format!(r#"fill="{}""#, legible_on(fill)));
            markup += &path(&colour, &triangle(at, self.toward(heading), reach, half_width));
        }
        markup
    }

    pub fn fences(&self, snapshot: &Snapshot<'_>) -> String {
        let (fences, mut outline) = (&snapshot.ground.board.fences, String::new());
        if fences.is_empty() || self.layout.hexagon_parity.is_some() {
            return outline;
        }
        for cell in self.cells() {
            let (x, y) = self.centre(cell);
            let (x, y) = (x - CELL / 2.0, y - CELL / 2.0);
            for side in Side::ALL.into_iter().filter(|side| fences.get(cell, *side)) {
                let (x, y, way) = match side {
                    Side::Down => (x, y + CELL, 'h'),
                    Side::Left => (x, y, 'v'),
                    Side::Right => (x + CELL, y, 'v'),
                    Side::Up => (x, y, 'h'),
                };
                outline += &format!("M{x} {y}{way}{CELL}");
            }
        }
        path(r#"class="fence""#, &outline)
    }
}

/// The attributes that colour it, unless it is not drawn at all.
pub(super) fn fill(square: &Square) -> Option<String> {
    let class = match (square.fill, square.terrain) {
        (Some(colour), _) => return Some(format!(r#"fill="{colour}""#)),
        (None, Terrain::Void) => return None,
        (None, Terrain::Wall) => "wall",
        (None, Terrain::Goal) => "goal",
        (None, Terrain::Floor | Terrain::Feature | Terrain::Collected) => "floor",
    };
    Some(format!(r#"class="{class}""#))
}

/// A colour is enough for the usual floor and wall, unless they are pictures, or the floor is a letter or a number.
fn shown_text(snapshot: &Snapshot<'_>, square: &Square) -> String {
    let usual =
        || snapshot.ground.usual_text(square.terrain).filter(|_| square.member.is_none() && square.paint.is_none());
    match square.terrain {
        Terrain::Floor => {
            usual().filter(|text| !square.is_cleared && (is_emoji(text) || text.contains(char::is_alphanumeric)))
        }
        Terrain::Wall if square.text.is_empty() => usual().filter(|text| !square.is_cleared && is_emoji(text)),
        _ => Some(square.text.trim().to_owned()),
    }
    .unwrap_or_default()
}

fn tile_text(square: &Square, text: &str, at: Pixel) -> String {
    let slope = |rise: f64| path(r#"class="fence""#, &format!("M{} {}l28 {}", at.0 - 14.0, at.1 + rise / 2.0, -rise));
    match (square.fill, square.terrain) {
        // As letters these are thin and steep, and they mostly stand for something that lies across the cell.
        _ if text == "/" => slope(28.0),
        _ if text == "\\" => slope(-28.0),
        (Some(fill), _) => coloured_label(text, at, legible_on(fill)),
        (None, Terrain::Wall) => coloured_label(text, at, WHITE),
        _ if is_symbol(text) => label(text, at, 26.0, "symbol"),
        _ => label(text, at, 18.0, "tile"),
    }
}
