//! The ways to make an input smaller.

use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::block::{DatumId, Outline};
use super::case::CaseMaker;
use super::draft::{Datum, Draft};
use super::generator::Generator;
use super::grid::{DraftGrid, OWN_SIDES, Palette};
use super::random::stream;
use super::sample::{Complexity, Sample};
use super::style::{SizeClass, Style};
use crate::diagnostic::Result;
use crate::language::board::{Point, Side};

/// The kinds of reduction, with the most telling first.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pass {
    Cases,
    Lines,
    Numbers,
    Tiles,
    /// Two changes at once, where either alone may hide the failure.
    Pairs,
}

/// One way to make an input smaller.
pub(crate) enum Reduction {
    KeepCase(usize),
    DropCases(Range<usize>),
    EditCase(usize, Vec<Edit>),
}

#[derive(Clone)]
pub(crate) enum Edit {
    /// Takes out rows (axis 0) or columns.
    Cut(DatumId, usize, Range<usize>),
    DropRounds(DatumId, Range<usize>),
    Set(DatumId, Datum),
    /// Makes the tiles of these cells plain.
    Flatten(DatumId, Range<usize>),
    /// Moves the numbers in these cells half way to plain.
    Halve(DatumId, Range<usize>),
    /// Takes away the fences on these sides of these cells.
    Unfence(DatumId, Range<usize>, &'static [Side]),
}

/// A large thing is taken apart in at most this many parts; it will be small before finer ones matter.
const MOST_PARTS: usize = 256;
const MOST_PAIRS: usize = 400;

impl Generator<'_> {
    pub fn reductions(&self, sample: &Sample, pass: Pass) -> Vec<Reduction> {
        let origin = self.outline.program.origin;
        match pass {
            Pass::Cases => fewer_cases(sample.cases.len()),
            Pass::Lines => single_edits(sample, cuts),
            Pass::Numbers => single_edits(sample, |id, datum| lowerings(id, datum, origin)),
            Pass::Tiles => {
                single_edits(sample, |id, datum| datum.grid().map_or(Vec::new(), |grid| flattenings(id, grid)))
            }
            Pass::Pairs => sample.drafts().enumerate().flat_map(|(case, draft)| pairs(case, draft)).collect(),
        }
    }

    /// `None` unless it gives a valid input that is simpler.
    pub fn reduce(&self, sample: &Sample, reduction: &Reduction) -> Result<Option<Sample>> {
        let mut drafts: Vec<Draft> = sample.drafts().cloned().collect();
        match reduction {
            Reduction::KeepCase(case) => drafts = vec![drafts.swap_remove(*case)],
            Reduction::DropCases(cases) => {
                drafts.drain(cases.clone());
            }
            Reduction::EditCase(case, edits) => {
                for edit in edits {
                    edit.apply(&self.outline, &mut drafts[*case]);
                }
            }
        }
        let mut maker = self.reducer(0);
        let reduced = self.simpler(sample, &drafts, &mut maker);
        Ok(maker.tolerate(reduced)?.flatten())
    }

    /// The `number`th of the simpler inputs that are a cut and a few random changes away.
    pub fn reduce_at_random(&self, sample: &Sample, number: u64) -> Result<Option<Sample>> {
        let mut maker = self.reducer(number + 1);
        let mut drafts: Vec<Draft> = sample.drafts().cloned().collect();
        let draft = &mut drafts[number as usize % sample.cases.len()];
        let cut_count = if maker.random.random_ratio(1, 3) { 2 } else { 1 };
        for _ in 0..cut_count {
            let cuts: Vec<Edit> = draft.data().flat_map(|(id, datum)| cuts(id, datum)).collect();
            if let Some(cut) = cuts.choose(&mut maker.random) {
                cut.apply(&self.outline, draft);
            }
        }
        for _ in 0..maker.random.random_range(1..=3) {
            draft.mutate(&self.outline, maker.guide(), false, &mut maker.random);
        }
        let reduced = self.simpler(sample, &drafts, &mut maker);
        Ok(maker.tolerate(reduced)?.flatten())
    }

    fn reducer(&self, number: u64) -> CaseMaker<'_> {
        let mut random = stream(self.seed, [u64::MAX, number, 0]);
        let style = Style { largest: self.size == SizeClass::Max, ..Style::draw(SizeClass::Tiny, &mut random) };
        CaseMaker::new(self, &self.likenesses[0], random, style, None)
    }

    /// The input that `drafts` give, if it is simpler than `sample`.
    fn simpler(&self, sample: &Sample, drafts: &[Draft], maker: &mut CaseMaker<'_>) -> Result<Option<Sample>> {
        if !self.case_counts().contains(drafts.len() as i64) {
            return Ok(None);
        }
        let mut candidates = Vec::new();
        for (draft, case) in drafts.iter().zip(1..) {
            maker.case = case;
            candidates.push(maker.candidate(draft, 2)?);
        }
        if Complexity::of(&self.outline, candidates.iter().map(|candidate| &candidate.draft)) >= sample.complexity {
            return Ok(None);
        }
        let cases = candidates.iter().map(|candidate| maker.judge(candidate)).collect::<Result<_>>()?;
        Ok(Some(Sample::new(self, cases)?))
    }
}

impl Edit {
    fn apply(&self, outline: &Outline<'_>, draft: &mut Draft) {
        match self {
            Self::Cut(id, axis, lines) => draft.cut(outline, *id, *axis, lines),
            Self::DropRounds(id, rounds) => draft.drop_rounds(outline, *id, rounds),
            Self::Set(id, datum) => draft.set(*id, datum.clone()),
            Self::Flatten(id, cells) => retile(draft, *id, cells, |palette, _| palette.ground),
            Self::Halve(id, cells) => retile(draft, *id, cells, |palette, tile| {
                palette.allowed.nearest(palette.ground.midpoint(tile)).unwrap_or(tile)
            }),
            Self::Unfence(id, cells, sides) => {
                let Some(grid) = draft.grid_mut(*id) else { return };
                for cell in cells.clone() {
                    for side in *sides {
                        grid.set_fence(cell, *side, false);
                    }
                }
            }
        }
    }

    fn takes_one_line(&self) -> bool {
        matches!(self, Self::Cut(_, _, lines) | Self::DropRounds(_, lines) if lines.len() == 1)
    }
}

/// Leaves the tiles that are counted exactly, which would only come back elsewhere.
fn retile(draft: &mut Draft, id: DatumId, cells: &Range<usize>, new_tile: impl Fn(&Palette, i64) -> i64) {
    let Some(grid) = draft.grid_mut(id) else { return };
    for tile in &mut grid.tiles[cells.clone()] {
        if !grid.palette.is_counted_exactly(*tile) {
            *tile = new_tile(&grid.palette, *tile);
        }
    }
}

fn fewer_cases(cases: usize) -> Vec<Reduction> {
    if cases <= 1 {
        return Vec::new();
    }
    let kept = (0..cases.min(MOST_PARTS)).map(Reduction::KeepCase);
    kept.chain(parts(cases, cases - 1).map(Reduction::DropCases)).collect()
}

fn single_edits(sample: &Sample, edits_of: impl Fn(DatumId, &Datum) -> Vec<Edit>) -> Vec<Reduction> {
    let mut reductions = Vec::new();
    for (case, draft) in sample.drafts().enumerate() {
        for (id, datum) in draft.data() {
            reductions.extend(edits_of(id, datum).into_iter().map(|edit| Reduction::EditCase(case, vec![edit])));
        }
    }
    reductions
}

fn pairs(case: usize, draft: &Draft) -> Vec<Reduction> {
    let thin_cuts = draft.data().flat_map(|(id, datum)| cuts(id, datum)).filter(Edit::takes_one_line);
    let decrements = |by: i64| {
        draft.ints().filter(move |(_, int)| *int >= by).map(move |(id, int)| Edit::Set(id, Datum::Int(int - by)))
    };
    let small: Vec<Edit> = decrements(1).chain(thin_cuts).chain(decrements(2)).take(MOST_PARTS).collect();
    let mut pairs = Vec::new();
    for (position, first) in small.iter().enumerate() {
        for second in small[position + 1..].iter().filter(|second| !clash(first, second)) {
            pairs.push(Reduction::EditCase(case, vec![first.clone(), second.clone()]));
            if pairs.len() == MOST_PAIRS {
                return pairs;
            }
        }
    }
    pairs
}

fn lowerings(id: DatumId, datum: &Datum, origin: i64) -> Vec<Edit> {
    let mut lower = Vec::new();
    match datum {
        Datum::Int(int) => {
            lower.extend(towards_zero(*int).map(Datum::Int));
            if *int > 3 {
                lower.push(Datum::Int(int - 2));
            }
        }
        Datum::Word(position, _) => lower.extend((0..*position).map(|earlier| Datum::Word(earlier, String::new()))),
        Datum::Cell(cell) => {
            lower.extend(towards_zero(cell.row - origin).map(|row| Datum::Cell(Point::new(row + origin, cell.col))));
            lower.extend(towards_zero(cell.col - origin).map(|col| Datum::Cell(Point::new(cell.row, col + origin))));
        }
        Datum::Blank | Datum::Grid(_) | Datum::Rounds(..) => {}
    }
    lower.into_iter().map(|datum| Edit::Set(id, datum)).collect()
}

/// From all the way to 0 down to a step of 1.
fn towards_zero(int: i64) -> impl Iterator<Item = i64> {
    let steps = std::iter::successors(Some(int), |step| Some(step / 2));
    steps.take_while(|step| *step != 0).map(move |step| int - step)
}

/// Whether the second edit would act on what the first has already moved.
fn clash(first: &Edit, second: &Edit) -> bool {
    match (first, second) {
        (Edit::Set(a, _), Edit::Set(b, _)) => a == b,
        (Edit::Cut(_, a, _), Edit::Cut(_, b, _)) => a == b,
        (Edit::DropRounds(..), _) => true,
        _ => false,
    }
}

fn cuts(id: DatumId, datum: &Datum) -> Vec<Edit> {
    match datum {
        Datum::Grid(grid) => {
            let mut cuts = Vec::new();
            for (axis, side) in grid.size().into_iter().enumerate() {
                cuts.extend(parts(side, side - 1).map(|lines| (axis, lines)));
            }
            cuts.sort_by_key(|(_, lines)| std::cmp::Reverse(lines.len()));
            cuts.into_iter().map(|(axis, lines)| Edit::Cut(id, axis, lines)).collect()
        }
        Datum::Rounds(rounds, _) => parts(*rounds, *rounds).map(|rounds| Edit::DropRounds(id, rounds)).collect(),
        _ => Vec::new(),
    }
}

fn flattenings(id: DatumId, grid: &DraftGrid) -> Vec<Edit> {
    let cells = grid.tiles.len();
    let mut edits: Vec<Edit> = parts(cells, cells).map(|cells| Edit::Flatten(id, cells)).collect();
    if grid.palette.numbers {
        edits.extend(parts(cells, cells).map(|cells| Edit::Halve(id, cells)));
    }
    if !grid.fences.is_empty() {
        for cells in parts(cells, cells) {
            // Those of a single cell go one at a time.
            let together = if cells.len() == 1 { 1 } else { OWN_SIDES.len() };
            edits.extend(OWN_SIDES.chunks(together).map(|sides| Edit::Unfence(id, cells.clone(), sides)));
        }
    }
    edits
}

/// Parts of `0..whole` of at most `longest`: the whole, its halves, their halves, and so on.
fn parts(whole: usize, longest: usize) -> impl Iterator<Item = Range<usize>> {
    let lengths = std::iter::successors(Some(whole), |length| (*length > 1).then(|| length.div_ceil(2)));
    let lengths = lengths.filter(move |length| (1..=longest).contains(length) && whole / length <= MOST_PARTS);
    lengths.flat_map(move |length| (0..whole).step_by(length).map(move |start| start..whole.min(start + length)))
}
