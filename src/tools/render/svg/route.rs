//! The way of each piece as a line. It bridges over itself where it crosses, and changes lanes where it runs along itself.

use foldhash::HashSet;

use super::geometry::Geometry;
use super::markup::{CELL, Pixel, label, offset, path, tinted, triangle};
use crate::tools::render::journey::Hop;
use crate::tools::render::palette::Tint;
use crate::tools::render::scene::Terrain;
use crate::tools::render::snapshot::Snapshot;
use crate::tools::render::trail::{Meeting, Visited, lines_through};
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

/// As long as can be.
#[derive(Clone, Copy)]
struct Stretch {
    from: Pixel,
    to: Pixel,
    is_jump: bool,
}

/// A part of a way that visits no cell twice. It lies on top of those before it.
struct Pass {
    stretches: Vec<Stretch>,
    /// How often the way has changed lanes before it.
    changes: usize,
}

#[derive(Default)]
struct Way {
    passes: Vec<Pass>,
    /// In the last lane.
    visited: Visited,
    hops: usize,
    cells: HashSet<u32>,
}

impl Way {
    /// `line` is as `lines_through` gives it.
    fn hop(&mut self, geometry: &Geometry, hop: &Hop, line: Option<u64>) {
        let Some((from, to)) = hop.from.zip(hop.to) else { return };
        let meeting = if self.passes.len() < MOST_PASSES { self.visited.meeting(hop, line) } else { Meeting::Nothing };
        if meeting == Meeting::Tangle {
            self.visited = Visited::default();
        }
        let changes = self.lane_changes();
        match (meeting, self.passes.last_mut()) {
            (Meeting::Tangle, _) => self.passes.push(Pass { stretches: Vec::new(), changes: changes + 1 }),
            (_, None) => self.passes.push(Pass { stretches: Vec::new(), changes }),
            // The bridge begins at the last corner, so that it has no seam.
            (Meeting::Crossing, Some(last)) if last.stretches.len() > 1 => {
                let stretches = Vec::from_iter(last.stretches.pop());
                self.passes.push(Pass { stretches, changes });
            }
            (Meeting::Crossing | Meeting::Nothing, Some(_)) => {}
        }
        if geometry.boldness() == 1.0 {
            self.visited.add(hop, line);
            self.cells.insert(to);
            self.hops += 1;
        }
        let Some(Pass { stretches, .. }) = self.passes.last_mut() else { return };
        let (from, to) = (from as usize, to as usize);
        let Some(parts) = geometry.step_parts(from, to) else {
            return stretches.push(Stretch { from: geometry.centre(from), to: geometry.centre(to), is_jump: true });
        };
        for (from, to) in parts {
            let part = Stretch { from, to, is_jump: false };
            let first =
                stretches.pop_if(|last| !last.is_jump && last.to == from && last.direction() == part.direction());
            stretches.push(Stretch { from: first.map_or(from, |last| last.from), ..part });
        }
    }

    fn lane_changes(&self) -> usize {
        self.passes.last().map_or(0, |pass| pass.changes)
    }

    fn is_tangled(&self) -> bool {
        self.lane_changes() >= LANES && self.hops > MOST_VISITS * self.cells.len()
    }

    fn len(&self) -> usize {
        self.passes.iter().map(|pass| pass.stretches.len()).sum()
    }

    /// Moves each pass into its lane, and joins it to the one before.
    fn spread(&mut self) {
        let lanes = LANES.min(self.lane_changes() + 1);
        let spacing = if lanes > 2 { 6.0 } else { 10.0 };
        for number in 0..self.passes.len() {
            let (earlier, [pass, ..]) = self.passes.split_at_mut(number) else { continue };
            let shift = |pass: &Pass| {
                // To and fro, so that each lane is next to the one before.
                let turn = pass.changes % (2 * LANES - 2);
                (turn.min(2 * LANES - 2 - turn) as f64 - (lanes - 1) as f64 / 2.0) * spacing
            };
            let (own, start) = (shift(pass), pass.stretches[0].from);
            for stretch in &mut pass.stretches {
                stretch.from = (stretch.from.0 + own, stretch.from.1 + own);
                stretch.to = (stretch.to.0 + own, stretch.to.1 + own);
            }
            if let Some(before) = earlier.last_mut().filter(|before| before.changes != pass.changes) {
                let end = (start.0 + shift(before), start.1 + shift(before));
                if let Some(last) = before.stretches.last_mut().filter(|last| last.to == end) {
                    last.lead_into(&mut pass.stretches);
                }
            }
        }
    }

    fn markup(&self, boldness: f64) -> String {
        let width = match self.lane_changes() {
            0 => (5.0 * boldness).round(),
            1 => 4.0,
            _ => 3.0,
        };
        let (stride, has_heads) =
            (self.len().div_ceil(MOST_CORNERS).max(1), self.len() <= MOST_ARROWS && boldness == 1.0);
        let (mut markup, mut heads) = (String::new(), String::new());
        for (number, pass) in self.passes.iter().enumerate() {
            let (mut lines, mut pens) = ([String::new(), String::new()], [None, None]);
            for run in pass.stretches.chunks(stride) {
                let (stretch, kind) = (Stretch { to: run[run.len() - 1].to, ..run[0] }, usize::from(run[0].is_jump));
                if pens[kind].replace(stretch.to) != Some(stretch.from) {
                    lines[kind] += &format!("M{} {}", stretch.from.0, stretch.from.1);
                }
                let (line, head) = stretch.outlines(width + 1.0);
                lines[kind] += &line;
                heads.extend(head.filter(|_| has_heads));
            }
            if number > 0 {
                markup += &path(&format!(r#"class="bridge" stroke-width="{}""#, width + 3.0), &lines[0]);
            }
            markup += &path(&format!(r#"class="way" stroke-width="{width}""#), &lines[0]);
            markup += &path(&format!(r#"class="jump" stroke-width="{}""#, width - 1.0), &lines[1]);
        }
        markup + &path(r#"class="solid""#, &heads)
    }
}

impl Stretch {
    fn chord(self) -> Pixel {
        (self.to.0 - self.from.0, self.to.1 - self.from.1)
    }

    fn direction(self) -> Pixel {
        let (dx, dy) = self.chord();
        let longer = dx.abs().max(dy.abs());
        (dx / longer, dy / longer)
    }

    /// Joins this to stretches in another lane: by a plain corner if they turn, or else by a step aside.
    fn lead_into(&mut self, next: &mut Vec<Self>) {
        let (start, (dx, dy), (next_dx, next_dy)) = (next[0].from, self.chord(), next[0].chord());
        if dy == 0.0 {
            self.to.0 = start.0;
        } else if dx == 0.0 {
            self.to.1 = start.1;
        }
        if (dy == 0.0 && next_dx == 0.0) || (dx == 0.0 && next_dy == 0.0) {
            next[0].from = self.to;
        } else {
            next.insert(0, Self { from: self.to, to: start, is_jump: false });
        }
    }

    /// Its line from where the pen is, and its arrowhead if it is long enough for one.
    fn outlines(self, head_width: f64) -> (String, Option<String>) {
        let (Self { from, to, is_jump }, chord) = (self, self.chord());
        let length = chord.0.hypot(chord.1);
        // A straight jump along a row or column would seem to visit the cells between.
        if !is_jump || (chord.0 != 0.0 && chord.1 != 0.0) {
            return (
                format!("L{} {}", to.0, to.1),
                (length >= CELL / 2.0).then(|| triangle(to, chord, (-25.0, -14.0), head_width)),
            );
        }
        let (middle, bulge) = ((from.0.midpoint(to.0), from.1.midpoint(to.1)), (length / 6.0).min(CELL / 2.0));
        let control = offset(middle, chord, 0.0, -2.0 * bulge);
        let head = triangle(offset(middle, chord, 0.0, -bulge), chord, (-5.0, 6.0), head_width);
        (format!("Q{} {} {} {}", control.0, control.1, to.0, to.1), Some(head))
    }
}

impl Geometry {
    /// With a note, if it leaves something out.
    pub fn ways(&self, scene: &Scene<'_>, hops: &[Hop]) -> (String, Option<String>) {
        let mut ways: Vec<Way> = scene.tokens.iter().map(|_| Way::default()).collect();
        for (hop, line) in hops.iter().zip(lines_through(hops)) {
            ways[hop.token].hop(self, hop, line);
        }
        let mut markup = String::new();
        for (token, way) in scene.tokens.iter().zip(&mut ways).filter(|(_, way)| way.len() > 0 && !way.is_tangled()) {
            way.spread();
            markup += &(tinted(Tint::Hue(token.hue).rgb(), &way.markup(self.boldness())) + "\n");
        }
        let note = if ways.iter().any(Way::is_tangled) {
            Some("a way is too tangled for a line: --steps draws every move")
        } else {
            ways.iter()
                .any(|way| way.len() > MOST_CORNERS)
                .then_some("cut to fit: the line of the route skips some corners")
        };
        (markup, note.map(str::to_owned))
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
