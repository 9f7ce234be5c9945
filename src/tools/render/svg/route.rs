//! The way of each piece as a line. Where a way comes back to a cell it changes lanes, and passes over its earlier self.

use foldhash::HashSet;

use super::geometry::Geometry;
use super::markup::{Pixel, label, offset, path, tinted, triangle};
use crate::tools::render::journey::Hop;
use crate::tools::render::palette::Tint;
use crate::tools::render::scene::Terrain;
use crate::tools::render::snapshot::Snapshot;
use crate::tools::render::{Scene, Trail};

/// A way with more corners is drawn through some of them only.
const MOST_CORNERS: usize = 20_000;
/// A way with more stretches has no arrowheads.
const MOST_ARROWS: usize = 300;
/// Lanes repeat after this many.
const LANES: usize = 5;
/// A way that comes to its cells more often than this, on average, would only hide them.
const MOST_VISITS: usize = 3;
/// Later parts of a way stay in the last lane.
const MOST_PASSES: usize = 200;

type Stretch = (Pixel, Pixel);

/// A part of a way that visits no cell twice.
#[derive(Default)]
struct Pass {
    /// Each as long as can be, and whether it is a jump.
    stretches: Vec<(Stretch, bool)>,
}

#[derive(Default)]
struct Way {
    passes: Vec<Pass>,
    /// By the last pass.
    visited: HashSet<u32>,
    hops: usize,
    /// Of all passes.
    cells: HashSet<u32>,
}

impl Way {
    fn hop(&mut self, geometry: &Geometry, from: u32, to: u32) {
        if self.passes.is_empty() || (self.visited.contains(&to) && self.passes.len() < MOST_PASSES) {
            self.passes.push(Pass::default());
            self.visited.clear();
        }
        if geometry.boldness() == 1.0 {
            self.visited.extend([from, to]);
            self.cells.insert(to);
            self.hops += 1;
        }
        let Some(Pass { stretches }) = self.passes.last_mut() else { return };
        let (from, to) = (from as usize, to as usize);
        let Some(parts) = geometry.step_parts(from, to) else {
            return stretches.push(((geometry.centre(from), geometry.centre(to)), true));
        };
        for (from, to) in parts {
            let first = stretches
                .pop_if(|(last, jumps)| !*jumps && last.1 == from && direction(*last) == direction((from, to)));
            stretches.push(((first.map_or(from, |last| last.0.0), to), false));
        }
    }

    fn is_tangled(&self) -> bool {
        self.passes.len() > LANES && self.hops > MOST_VISITS * self.cells.len()
    }

    fn len(&self) -> usize {
        self.passes.iter().map(|pass| pass.stretches.len()).sum()
    }

    fn markup(&self, boldness: f64) -> String {
        let lanes = self.passes.len().min(LANES);
        let (width, spacing) = if lanes > 2 {
            (3.0, 6.0)
        } else if lanes == 2 {
            (4.0, 12.0)
        } else {
            ((5.0 * boldness).round(), 0.0)
        };
        let stride = self.len().div_ceil(MOST_CORNERS).max(1);
        let (mut markup, mut handover) = (String::new(), None);
        for (number, pass) in self.passes.iter().enumerate() {
            // To and fro, so that each lane is next to the one before.
            let lane = (number % (2 * LANES - 2)).min(2 * LANES - 2 - number % (2 * LANES - 2));
            let shift = (lane as f64 - (lanes - 1) as f64 / 2.0) * spacing;
            let in_lane = |(x, y): Pixel| (x + shift, y + shift);
            let (mut lines, mut pens, mut heads) = ([String::new(), String::new()], [None, None], String::new());
            for run in pass.stretches.chunks(stride) {
                let (from, to, kind) = (in_lane(run[0].0.0), in_lane(run[run.len() - 1].0.1), usize::from(run[0].1));
                match handover.take() {
                    Some((x, y)) => lines[kind] += &format!("M{x} {y}L{} {}", from.0, from.1),
                    None if pens[kind] != Some(from) => lines[kind] += &format!("M{} {}", from.0, from.1),
                    None => {}
                }
                let chord = (to.0 - from.0, to.1 - from.1);
                let mut head = triangle(to, chord, (-25.0, -14.0), width + 1.0);
                // A straight jump along a row or column would seem to visit the cells between.
                if run[0].1 && (chord.0 == 0.0 || chord.1 == 0.0) {
                    let (middle, bulge) =
                        ((from.0.midpoint(to.0), from.1.midpoint(to.1)), (chord.0.hypot(chord.1) / 6.0).min(20.0));
                    let control = offset(middle, chord, 0.0, -2.0 * bulge);
                    lines[kind] += &format!("Q{} {} {} {}", control.0, control.1, to.0, to.1);
                    head = triangle(offset(middle, chord, 0.0, -bulge), chord, (-5.0, 6.0), width + 1.0);
                } else {
                    lines[kind] += &format!("L{} {}", to.0, to.1);
                }
                pens[kind] = Some(to);
                if self.len() <= MOST_ARROWS && boldness == 1.0 {
                    heads += &head;
                }
            }
            let next_start = self.passes.get(number + 1).map(|next| next.stretches[0].0.0);
            handover = pass.stretches.last().map(|last| last.0.1).filter(|end| Some(*end) == next_start).map(in_lane);
            if number > 0 {
                markup += &path(&format!(r#"class="bridge" stroke-width="{}""#, width + 3.0), &lines[0]);
            }
            markup += &path(&format!(r#"class="way" stroke-width="{width}""#), &lines[0]);
            markup += &path(&format!(r#"class="jump" stroke-width="{}""#, width - 1.0), &lines[1]);
            markup += &path(r#"class="solid""#, &heads);
        }
        markup
    }
}

fn direction((from, to): Stretch) -> Pixel {
    let longer = (to.0 - from.0).abs().max((to.1 - from.1).abs());
    ((to.0 - from.0) / longer, (to.1 - from.1) / longer)
}

impl Geometry {
    /// With a note, if it leaves something out.
    pub fn ways<'h>(&self, scene: &Scene<'_>, hops: impl Iterator<Item = &'h Hop>) -> (String, Option<String>) {
        let mut ways: Vec<Way> = scene.tokens.iter().map(|_| Way::default()).collect();
        for hop in hops {
            if let Some((from, to)) = hop.from.zip(hop.to) {
                ways[hop.token].hop(self, from, to);
            }
        }
        let drawn = scene.tokens.iter().zip(&ways).filter(|(_, way)| !way.passes.is_empty() && !way.is_tangled());
        let markup = drawn.map(|(token, way)| tinted(Tint::Hue(token.hue).rgb(), &way.markup(self.boldness())) + "\n");
        let note = if ways.iter().any(Way::is_tangled) {
            Some("a way is too tangled for a line: --steps draws every move")
        } else {
            ways.iter()
                .any(|way| way.len() > MOST_CORNERS)
                .then_some("cut to fit: the line of the route skips some corners")
        };
        (markup.collect(), note.map(str::to_owned))
    }

    /// The numbers of the moves, where they end.
    pub fn stops(&self, snapshot: &Snapshot<'_>, trail: &Trail) -> String {
        let has_shapes = snapshot.scene.tokens.iter().any(|token| token.shape.len() > 1);
        let mut stops = Vec::from_iter(trail.stops.iter().filter(|_| self.boldness() == 1.0 && !has_shapes));
        stops.sort_unstable();
        let stop = |(cell, (number, hue)): (&usize, &(usize, usize))| {
            let (x, y) = self.centre(*cell);
            // A tile that says something keeps the middle of its cell.
            let is_free = snapshot.square(*cell).terrain == Terrain::Floor;
            let (x, y, radius) = if is_free { (x, y, 9.0) } else { (x + 12.0, y - 12.0, 7.0) };
            let number = label(&number.to_string(), (x, y), radius + 2.0, "number");
            tinted(Tint::Hue(*hue).rgb(), &format!(r#"<circle class="stop" cx="{x}" cy="{y}" r="{radius}"/>{number}"#))
                + "\n"
        };
        stops.into_iter().map(stop).collect()
    }
}
