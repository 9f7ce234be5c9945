//! Learns the things of several cells: `shaped` pieces, tiles that always touch, and tiles that never stand alone.

use itertools::Itertools;

use super::{COINCIDENCE, Learner, SUGGESTED};
use crate::language::board::{Frame, IntervalSet, Point};
use crate::tools::generate::block::{Hints, StartTiles};
use crate::tools::generate::likeness::examples::Example;
use crate::tools::generate::likeness::traits::{Figure, Form, Pattern, parts, pattern_of, walk};

/// A larger patch, or a tile with more shapes, is terrain.
const MOST_CELLS: usize = 24;
const MOST_SHAPES: usize = 4;
/// A figure of these would mean something else if it were turned.
const POINTING: &str = "[](){}<>^v=-|/\\";

/// Where no example shows them, pieces that are `shaped named` are bars.
pub(crate) fn usual_figures(hints: &Hints) -> Vec<Figure> {
    hints.start_tiles.iter().filter(|start| start.shaped && start.named).flat_map(|start| bars(start, hints)).collect()
}

fn bars(start: &StartTiles, hints: &Hints) -> Vec<Figure> {
    let bar = |length: i64| (0..length).map(|col| (Point::new(0, col), 0)).collect();
    let form = Form::Patch { shapes: with_transposes([2, 2, 3].map(bar).into()), is_named: true };
    let leads = start.tiles.intersection(&hints.singled_out);
    let others = Figure { tiles: start.tiles.difference(&leads), form: form.clone(), least: 0, most: usize::MAX };
    let lead = |tile: i64| Figure { tiles: IntervalSet::only(tile), form: form.clone(), least: 1, most: 1 };
    leads.iter().map(lead).chain([others]).collect()
}

fn with_transposes(mut shapes: Vec<Pattern>) -> Vec<Pattern> {
    for position in 0..shapes.len() {
        let cells: Vec<Point> = shapes[position].iter().map(|(at, _)| Point::new(at.col, at.row)).sorted().collect();
        shapes.push(cells.iter().map(|at| (Point::new(at.row - cells[0].row, at.col - cells[0].col), 0)).collect());
    }
    shapes
}

fn is_straight(frame: Frame, part: &[usize]) -> bool {
    let points = || part.iter().map(|cell| frame.point(*cell));
    points().map(|at| at.row).all_equal() || points().map(|at| at.col).all_equal()
}

impl<'a> Learner<'a> {
    fn parts_of(&self, tiles: &IntervalSet, mix: bool) -> Vec<(&'a Example, Vec<usize>)> {
        let own = |example: &'a Example| {
            parts(example.frame, &example.tiles, tiles, mix).into_iter().map(move |part| (example, part))
        };
        self.examples.iter().flat_map(own).collect()
    }

    fn shapes_of(&self, tiles: &IntervalSet) -> Vec<Pattern> {
        self.parts_of(tiles, false).iter().map(|(example, part)| pattern_of(example.frame, part, |_| 0)).collect()
    }

    fn is_one_patch(&self, tile: i64) -> bool {
        self.examples
            .iter()
            .all(|example| parts(example.frame, &example.tiles, &IntervalSet::only(tile), false).len() < 2)
    }

    fn figure(&mut self, tiles: IntervalSet, form: Form) -> Figure {
        self.explain(&tiles);
        let mut figure = Figure { tiles, form, least: 0, most: usize::MAX };
        let counts =
            Vec::from_iter(self.examples.iter().map(|example| figure.parts(example.frame, &example.tiles).len()));
        figure.least = usize::from(!counts.contains(&0));
        if counts.iter().all(|count| *count == 1) && (figure.mixes_tiles() || figure.tiles.len() == 1) {
            figure.most = 1;
        }
        figure
    }

    /// One that the spec singles out keeps the very shapes that it has in the examples.
    pub(super) fn shaped_pieces(&mut self) -> Vec<Figure> {
        let mut figures = Vec::new();
        for start in self.hints.start_tiles.iter().filter(|start| start.shaped) {
            if !start.tiles.meets(&self.things) {
                figures.extend(if start.named { bars(start, self.hints) } else { Vec::new() });
            } else if start.single {
                let form = Form::Patch { shapes: self.shapes_of(&start.tiles), is_named: false };
                figures.push(Figure { most: 1, ..self.figure(start.tiles.clone(), form) });
            } else {
                let is_named =
                    start.named || start.tiles.intersection(&self.things).iter().all(|tile| self.is_one_patch(tile));
                figures.extend(self.family(&start.tiles, is_named));
            }
        }
        figures
    }

    /// Patches of any of `tiles`, which share their shapes.
    fn family(&mut self, tiles: &IntervalSet, is_named: bool) -> Vec<Figure> {
        let shapes = with_transposes(self.shapes_of(tiles));
        let leads = tiles.intersection(&self.hints.singled_out).intersection(&self.things);
        let leads = if tiles.len() > 1 { leads } else { IntervalSet::default() };
        let mut figures = Vec::new();
        for lead in leads.iter().map(IntervalSet::only) {
            let form = Form::Patch { shapes: self.shapes_of(&lead), is_named };
            figures.push(self.figure(lead, form));
        }
        figures.push(self.figure(tiles.difference(&leads), Form::Patch { shapes, is_named }));
        figures
    }

    pub(super) fn patches(&mut self) -> Vec<Figure> {
        let mut figures = Vec::new();
        for alphabet in self.alphabets() {
            let tiles: IntervalSet = alphabet
                .iter()
                .filter(|tile| self.is_one_patch(*tile) && self.chance_of_patches(*tile).is_some())
                .collect();
            let chance: f64 = tiles.iter().filter_map(|tile| self.chance_of_patches(tile)).product();
            if tiles.len() > 1 && chance <= COINCIDENCE {
                figures.extend(self.family(&self.class_of(&tiles).unwrap_or(tiles), true));
            }
        }
        for tile in self.things.clone().iter() {
            let tiles = IntervalSet::only(tile);
            let most = if self.hints.counted.contains(tile) { SUGGESTED } else { COINCIDENCE };
            let is_regular = with_transposes(self.shapes_of(&tiles)).iter().unique().count() <= MOST_SHAPES;
            if is_regular && self.chance_of_patches(tile).is_some_and(|chance| chance <= most) {
                figures.extend(self.family(&tiles, false));
            }
        }
        figures
    }

    /// About how likely its cells were to cling together as they do. `None` if one stands alone.
    fn chance_of_patches(&self, tile: i64) -> Option<f64> {
        let mut chance = 1.0;
        for (example, part) in self.parts_of(&IntervalSet::only(tile), false) {
            if !(2..=MOST_CELLS).contains(&part.len()) {
                return None;
            }
            let beside = (4 * (example.count_of(tile) - 1)).min(2 * example.count_of(tile) + 2);
            for _ in 1..part.len() {
                chance *= (beside as f64 / example.room(self.legend) as f64).min(1.0);
            }
        }
        Some(chance)
    }

    pub(super) fn linked_tiles(&mut self) -> Vec<Figure> {
        let things: Vec<i64> = self.things.iter().collect();
        let mut classes: Vec<IntervalSet> = Vec::new();
        for (position, &b) in things.iter().enumerate() {
            for &a in things[..position].iter().filter(|a| self.are_linked(**a, b)) {
                let pair: IntervalSet = [a, b].into_iter().collect();
                let joined = classes
                    .extract_if(.., |class| class.meets(&pair))
                    .fold(pair.clone(), |all, class| all.union(&class));
                classes.push(joined);
            }
        }
        classes.into_iter().filter_map(|tiles| self.form_of(&tiles).map(|form| self.figure(tiles, form))).collect()
    }

    /// Whether each patch of one touches the other. Of digits in a row, the later may be missing: a snake is as long as it is.
    fn are_linked(&self, a: i64, b: i64) -> bool {
        let is_next = b == a + 1;
        let are_digits = is_next && a >= '0' as i64 && b <= '9' as i64;
        let mut chance = 1.0;
        for example in self.examples.iter().filter(|example| !are_digits || example.count_of(b) > 0) {
            let Example { frame, tiles, .. } = example;
            let [of_a, of_b] = [a, b].map(|tile| parts(*frame, tiles, &IntervalSet::only(tile), false));
            let touches = |part: &[usize], other: i64| {
                part.iter().any(|cell| frame.neighbours(*cell).any(|next| tiles[next] == other))
            };
            if !of_a.iter().all(|part| touches(part, b)) || !of_b.iter().all(|part| touches(part, a)) {
                return false;
            }
            let beside_a = 2 * (example.count_of(a) + of_a.len());
            for part in &of_b {
                chance *= ((beside_a * part.len().isqrt()) as f64 / example.room(self.legend) as f64).min(1.0);
            }
            if are_digits && example.count_of(a) + example.count_of(b) == 2 && self.hints.mentioned.contains(a) {
                chance = 0.0;
            }
        }
        chance
            <= if is_next || self.is_head_and_body(a, b) || self.is_head_and_body(b, a) {
                SUGGESTED
            } else {
                COINCIDENCE
            }
    }

    fn is_head_and_body(&self, head: i64, body: i64) -> bool {
        let is_single = self.examples.iter().all(|example| example.count_of(head) == 1);
        is_single && self.is_one_patch(body) && self.chance_of_patches(body).is_some()
    }

    fn form_of(&self, tiles: &IntervalSet) -> Option<Form> {
        let parts = self.parts_of(tiles, true);
        if parts.iter().any(|(_, part)| part.len() > MOST_CELLS) {
            return None;
        }
        let is_pointing = POINTING.chars().any(|tile| tiles.contains(tile as i64));
        let may_bend = !is_pointing || parts.iter().any(|(example, part)| !is_straight(example.frame, part));
        let sequences: Option<Vec<Vec<i64>>> = parts.iter().map(|(example, part)| sequence_of(example, part)).collect();
        let pattern =
            |(example, part): &(&Example, Vec<usize>)| pattern_of(example.frame, part, |cell| example.tiles[cell]);
        Some(match sequences.filter(|_| may_bend) {
            Some(sequences) => Form::Chain(sequences),
            None => Form::Rigid(parts.iter().map(pattern).collect()),
        })
    }
}

/// The tiles of `part` along it, if it is a path: one that counts up, or that never touches itself.
fn sequence_of(Example { frame, tiles, .. }: &Example, part: &[usize]) -> Option<Vec<i64>> {
    let least = *part.iter().min_by_key(|cell| tiles[**cell])?;
    let counting = walk(*frame, part, least, |step, cell| tiles[cell] == tiles[least] + step as i64);
    let path = counting.or_else(|| part.iter().find_map(|end| walk(*frame, part, *end, |_, _| true)))?;
    Some(path.into_iter().map(|cell| tiles[cell]).collect())
}
