//! What a level looks like, as the spec's examples show it. In order: `examples`, `traits`, `learn`, `amounts`, `walls`,
//! `painter`, `repeats`, `sizes`.
//!
//! Sizes and the numbers of things are only aimed at. Traits hold for every draft: each edit is followed by
//! mending them, and a draft that cannot be mended is turned down.

mod amounts;
mod examples;
mod learn;
mod painter;
mod repeats;
mod sizes;
mod traits;
mod walls;

use rand::RngExt;

use super::block::{Hints, Outline, top_level_requires};
use super::draft::Draft;
use super::grid::{DraftGrid, Palette, Stencil};
use super::random::Random;
use super::sets::Choose;
use super::sketch::CaseSketch;
use super::style::Style;
use crate::diagnostic::Span;
use crate::language::board::IntervalSet;
use examples::{Example, Legend, floors};
use learn::{Learner, usual_figures};
use painter::Painter;
use repeats::RepeatBatch;
use sizes::SideLimits;
use traits::Traits;

/// Mending the traits and meeting the clauses may undo each other. They get this many turns to agree.
const TURNS: usize = 4;

/// The default knows nothing, and takes no random numbers.
#[derive(Clone, Default)]
pub(crate) struct Likeness {
    examples: Vec<Example>,
    side_limits: SideLimits,
    legend: Option<Legend>,
    /// The tiles that are all the same to the spec, of which a board shows only one.
    floors: IntervalSet,
    /// The sets in which the spec names tiles.
    classes: Vec<IntervalSet>,
    /// Whether a search keeps to about as many of each thing as the examples have.
    limits_amounts: bool,
    traits: Traits,
    repeat_batches: Vec<RepeatBatch>,
}

impl Likeness {
    /// Each asks for less than the one before it, and the last for no trait.
    pub fn ladder(outline: &Outline<'_>, hints: &Hints) -> Vec<Self> {
        let whole = Self::learn(outline, hints);
        let mut ladder = Vec::new();
        if !whole.traits.figures.is_empty() && whole.traits.has_layout() {
            let traits = Traits { figures: whole.traits.figures.clone(), ..Traits::default() };
            ladder.push(Self { traits, ..whole.clone() });
        }
        if whole.has_traits() {
            ladder.push(Self { legend: whole.legend, floors: whole.floors.clone(), ..Self::default() });
        }
        ladder.insert(0, whole);
        ladder
    }

    fn learn(outline: &Outline<'_>, hints: &Hints) -> Self {
        let mut examples = Example::all(outline, hints);
        let repeat_batches = RepeatBatch::learn(&examples, outline);
        if outline.board.is_none() && repeat_batches.is_empty() {
            examples.clear();
        }
        let legend = Legend::of(&examples, outline, hints);
        let traits = match legend {
            Some(legend) => Learner::new(&examples, hints, legend, outline.program.number_board).traits(),
            None if examples.is_empty() && outline.board.is_some() => {
                Traits { figures: usual_figures(hints), ..Traits::default() }
            }
            None => Traits::default(),
        };
        let side_limits = if examples.is_empty() { SideLimits::Far } else { SideLimits::of(&examples, outline) };
        // What is asked about tiles may well be about their number.
        let mut asked =
            top_level_requires(outline.program).chain(&outline.program.extras).map(|expr| outline.reads(expr));
        let limits_amounts = !asked.any(|reads| reads.tiles || reads.drawing);
        let (floors, classes) = (floors(outline, hints), hints.classes.clone());
        Self { examples, side_limits, legend, floors, classes, limits_amounts, traits, repeat_batches }
    }

    pub fn has_traits(&self) -> bool {
        self.traits.has_layout() || !self.traits.figures.is_empty() || !self.repeat_batches.is_empty()
    }

    /// Whether a case in this style is a game's level, which is of no use unless it can be won.
    pub fn makes_level(&self, style: &Style, random: &mut Random) -> bool {
        let is_small = self.side_limits != SideLimits::Far;
        if self.has_traits() {
            is_small || style.example.is_some()
        } else {
            is_small && self.legend.is_some() && random.random_ratio(3, 4)
        }
    }

    /// Keeps a board to one floor, which is a sketch's own, and keeps the tiles of figures from being strewn.
    pub fn adapt(&self, palette: &mut Palette, stencil: Option<&Stencil>) {
        if let Some(legend) = self.legend.filter(|legend| palette.allowed.contains(legend.ground)) {
            palette.ground = legend.ground;
        }
        if self.legend.is_some() || stencil.is_some() {
            let floors = self.floors.intersection(&palette.allowed);
            // Where a sketch has both, spaces are what is outside its walls.
            let drawn = stencil
                .iter()
                .flat_map(|stencil| stencil.tiles.iter().flatten())
                .filter(|tile| floors.contains(**tile));
            if let Some(own) = drawn.max().filter(|_| floors.contains(palette.ground)) {
                palette.ground = *own;
            }
            let others = floors.difference(&IntervalSet::only(palette.ground));
            palette.allowed = palette.allowed.difference(&others);
            palette.free = palette.free.difference(&others).or_else(&palette.allowed);
        }
        let figures = self.traits.figure_tiles();
        palette.free = palette.free.difference(&figures).or_else(&palette.free);
        palette.shaped = palette.shaped.union(&figures);
    }

    /// Whether a fresh board in this style is painted after an example.
    pub fn paints(&self, palette: &Palette, style: &Style) -> bool {
        let is_wanted = self.has_traits() || (style.example.is_some() && !palette.numbers);
        self.legend.is_some() && is_wanted && palette.singles.is_empty()
    }

    /// `grid` is all ground, but for the cells that a sketch has fixed.
    pub fn paint(&self, grid: &mut DraftGrid, style: &Style, random: &mut Random) {
        let position = style.example.or_else(|| self.some_example(random));
        if let Some((position, legend)) = position.zip(self.legend) {
            let Self { examples, traits, .. } = self;
            Painter { examples, model: &examples[position], legend, traits, thinnings: style.thinnings, grid, random }
                .paint();
        }
    }

    /// As `DraftGrid::settle`. Also says whether the board has the traits.
    pub fn settle(
        &self,
        grid: &mut DraftGrid,
        stencil: Option<&Stencil>,
        random: &mut Random,
    ) -> (Vec<(Span, u64)>, bool) {
        if !self.has_traits() {
            return (grid.settle(random), true);
        }
        let mut misses = Vec::new();
        for _ in 0..TURNS {
            grid.overlay(stencil);
            let is_mended = self.traits.mend(grid, random);
            let mended = grid.tiles.clone();
            misses = grid.settle(random);
            if grid.tiles == mended {
                return (misses, is_mended);
            }
        }
        (misses, false)
    }

    /// Mends what a `repeat` reads. Says whether that changed anything, or `None` if it cannot be done.
    pub fn mend_repeats(
        &self,
        draft: &mut Draft,
        sketch: Option<&CaseSketch>,
        is_fresh: bool,
        random: &mut Random,
    ) -> Option<bool> {
        let mut is_changed = false;
        for batch in &self.repeat_batches {
            is_changed |= batch.mend(draft, sketch, is_fresh, random)?;
        }
        Some(is_changed)
    }

    /// Now and then moves, adds or removes a whole figure. Says whether it did.
    pub fn mutate_figure(&self, grid: &mut DraftGrid, random: &mut Random) -> bool {
        let figures = &self.traits.figures;
        if figures.is_empty() {
            return false;
        }
        grid.pinned.clear();
        let cell = grid.some_free_cell(random);
        if let Some(figure) = figures.iter().find(|figure| figure.tiles.contains(grid.tiles[cell])) {
            figure.mutate(grid, cell, random);
            return true;
        }
        let figure = &figures[random.random_range(0..figures.len())];
        figure.most > 1 && random.random() && figure.add_at(grid, cell, random)
    }
}
