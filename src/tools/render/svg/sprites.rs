//! Pieces and bands in SVG.

use super::geometry::Geometry;
use super::markup::{Pixel, coloured_label, is_emoji, offset, path, tinted, triangle};
use crate::language::board::Point;
use crate::tools::render::palette::{brightness, legible_on};
use crate::tools::render::snapshot::{Band, Glyph, Sprite};

/// A piece that is brighter than this gets a rim, or it would be lost on the floor.
const PALE: u32 = 215;

impl Geometry {
    /// Around the origin.
    pub fn sprite(&self, sprite: &Sprite<'_>) -> String {
        let colour = sprite.tint.rgb();
        let is_bare = sprite.paint.is_none()
            && (sprite.glyph == Glyph::Hidden || (sprite.shape.len() == 1 && is_emoji(sprite.text())));
        let radius = (10.0 * self.boldness().min(50.0)).round();
        let figure = match sprite.glyph {
            _ if sprite.shape.len() > 1 => None,
            Glyph::Figure(glyph) => figure_outline(glyph, (0.0, 0.0), radius),
            Glyph::Letter(_) | Glyph::Mark(_) | Glyph::Hidden => None,
        };
        let is_captioned = figure.is_none() && !(sprite.shape.len() > 1 && matches!(sprite.glyph, Glyph::Figure(_)));
        let mut markup = String::new();
        if !is_bare {
            let outline = figure.unwrap_or_else(|| self.blocks(sprite.shape));
            if brightness(colour) > PALE {
                markup += &path(r#"class="rim""#, &outline);
            }
            markup += &path(r#"class="body""#, &outline);
        }
        if is_captioned && sprite.glyph != Glyph::Hidden {
            markup += &coloured_label(sprite.text(), (0.0, 0.0), legible_on(colour));
        }
        if let Some(toward) = sprite.facing.map(|heading| self.toward(heading)) {
            markup += &match (is_captioned, is_bare) {
                (true, true) if sprite.glyph == Glyph::Hidden => {
                    path(r#"class="solid""#, &triangle((0.0, 0.0), toward, (-10.0, 14.0), 12.0))
                }
                (true, _) => path(r#"class="solid""#, &triangle((0.0, 0.0), toward, (15.0, 24.0), 7.0)),
                (false, _) => path(
                    &format!(r#"class="facing" fill="{}""#, legible_on(colour)),
                    &triangle((0.0, 0.0), toward, (-4.0, 9.0), 6.0),
                ),
            };
        }
        tinted(colour, &markup)
    }

    /// A block on each cell, joined to its neighbours.
    fn blocks(&self, shape: &[Point]) -> String {
        const HALF: f64 = 13.0;
        let has =
            |cell: &Point, row: i64, col: i64| shape.binary_search(&Point::new(cell.row + row, cell.col + col)).is_ok();
        let block = |cell: &Point, rows: bool, cols: bool| {
            let ((x, y), more) = (self.stride(cell.row as f64, cell.col as f64), self.stride(rows.into(), cols.into()));
            let (width, height) = (2.0 * HALF + more.0, 2.0 * HALF + more.1);
            format!("M{} {}h{width}v{height}h-{width}z", x - HALF, y - HALF)
        };
        let blocks = shape.iter().map(|cell| match (has(cell, 1, 0), has(cell, 0, 1)) {
            (true, true) if has(cell, 1, 1) => block(cell, true, true),
            (false, beside) => block(cell, false, beside),
            (true, beside) => block(cell, true, false) + &block(cell, false, beside),
        });
        blocks.collect()
    }

    /// A thick line with a head. A `slim` one lets the tiles that it crosses show, and ends in an arrow.
    pub fn band(&self, band: &Band, slim: bool) -> String {
        let (mut line, mut jumps, mut pen) = (String::new(), String::new(), None);
        let head = self.centre(band.cells[0]);
        let mut toward = None;
        for pair in band.cells.windows(2).filter(|pair| pair[0] != pair[1]) {
            let Some(parts) = self.step_parts(pair[0], pair[1]) else {
                let (from, to) = (self.centre(pair[0]), self.centre(pair[1]));
                jumps += &format!("M{} {}L{} {}", from.0, from.1, to.0, to.1);
                line += &format!("M{} {}h0", to.0, to.1);
                pen = Some(to);
                continue;
            };
            for (from, to) in parts {
                toward.get_or_insert((from.0 - to.0, from.1 - to.1));
                if pen.replace(to) != Some(from) {
                    line += &format!("M{} {}", from.0, from.1);
                }
                line += &format!("L{} {}", to.0, to.1);
            }
        }
        let colour = band.tint.rgb();
        let mut markup = path(&format!(r#"class="band" stroke-width="{}""#, if slim { 7 } else { 22 }), &line);
        markup += &path(r#"class="jump" stroke-width="4""#, &jumps);
        if let Some(toward) = toward.filter(|_| slim) {
            return tinted(
                colour,
                &(markup + &path(r#"class="solid head""#, &triangle(head, toward, (2.0, 19.0), 10.0))),
            );
        }
        markup += &path(r#"class="solid head""#, &circle(head, if slim { 8.0 } else { 16.0 }));
        if !slim {
            let eyes = [-6.0, 6.0].map(|aside| circle(offset(head, toward.unwrap_or((0.0, -1.0)), 5.0, aside), 3.0));
            markup += &path(&format!(r#"fill="{}""#, legible_on(colour)), &eyes.concat());
        }
        tinted(colour, &markup)
    }
}

fn circle((x, y): Pixel, radius: f64) -> String {
    format!("M{} {y}a{radius} {radius} 0 1 0 {} 0a{radius} {radius} 0 1 0 -{1} 0z", x - radius, 2.0 * radius)
}

/// For the figures that have a plain form.
pub(super) fn figure_outline(glyph: &str, (x, y): Pixel, radius: f64) -> Option<String> {
    let (side, reach) = ((1.9 * radius).round(), (1.2 * radius).round());
    Some(match glyph {
        "●" => circle((x, y), radius),
        "■" => format!("M{} {}h{side}v{side}h-{side}z", x - side / 2.0, y - side / 2.0),
        "▲" => triangle((x, y), (0.0, -1.0), (-0.85 * radius, 1.05 * radius), 1.1 * radius),
        "◆" => format!("M{x} {}l{reach} {reach}l-{reach} {reach}l-{reach} -{reach}z", y - reach),
        _ => return None,
    })
}
