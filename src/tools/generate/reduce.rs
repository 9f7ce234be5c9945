//! The ways to make an input smaller.

use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::draft::{Datum, Draft, Slot};
use super::grid::Grid;
use super::maker::Maker;
use super::style::{Role, Size, Style};
use super::{Generator, Sample};
use crate::diagnostic::Result;
use crate::language::eval::Point;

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
pub(crate) struct Reduction(usize, Vec<Edit>);

#[derive(Clone)]
enum Edit {
    KeepCases(Range<usize>),
    DropCases(Range<usize>),
    Cut(Slot, usize, Range<usize>),
    DropRounds(Slot, Range<usize>),
    Set(Slot, Datum),
    /// Moves the tiles of these cells all the way to plain, or a number half of it.
    Flatten(Slot, Range<usize>, bool),
    Unfence(Slot, Range<usize>, Range<usize>),
}

/// Smaller is simpler: cases, then area, then tiles that are not plain, then how large the numbers are.
pub(super) type Weight = (usize, u64, usize, u128);

/// A large thing is taken apart in at most this many pieces; it will be small before finer ones matter.
const MOST_PIECES: usize = 256;
const MOST_PAIRS: usize = 400;

impl Generator<'_> {
    pub fn reductions(&self, sample: &Sample, pass: Pass) -> Vec<Reduction> {
        let cases = sample.cases.len();
        if let Pass::Cases = pass {
            let kept = (0..cases.min(MOST_PIECES)).map(|case| Edit::KeepCases(case..case + 1));
            let edits = kept.filter(|_| cases > 1).chain(pieces(cases, cases - cases.min(1)).map(Edit::DropCases));
            return edits.map(|edit| Reduction(0, vec![edit])).collect();
        }
        let of_case = |(case, draft): (usize, &Draft)| {
            self.edits(draft, pass).into_iter().map(move |edits| Reduction(case, edits))
        };
        sample.cases.iter().map(|case| &case.draft).enumerate().flat_map(of_case).collect()
    }

    fn edits(&self, draft: &Draft, pass: Pass) -> Vec<Vec<Edit>> {
        let singly = |edits: Vec<Edit>| edits.into_iter().map(|edit| vec![edit]).collect();
        match pass {
            Pass::Cases => Vec::new(),
            Pass::Lines => singly(draft.data().flat_map(|(slot, datum)| cuts(slot, datum)).collect()),
            Pass::Numbers => singly(draft.data().flat_map(|(slot, datum)| self.lowerings(slot, datum)).collect()),
            Pass::Tiles => singly(draft.grids().flat_map(|(slot, grid)| flattenings(slot, grid)).collect()),
            Pass::Pairs => {
                let is_thin = |edit: &Edit| matches!(edit, Edit::Cut(_, _, lines) | Edit::DropRounds(_, lines) if lines.len() == 1);
                let thin: Vec<Edit> =
                    draft.data().flat_map(|(slot, datum)| cuts(slot, datum)).filter(is_thin).collect();
                let nudges = |by: i64| {
                    draft.data().filter_map(move |(slot, datum)| match datum {
                        Datum::Int(int) if *int >= by => Some(Edit::Set(slot, Datum::Int(int - by))),
                        _ => None,
                    })
                };
                let small: Vec<Edit> = nudges(1).chain(thin).chain(nudges(2)).take(MOST_PIECES).collect();
                let pairs =
                    (0..small.len()).flat_map(|first| (first + 1..small.len()).map(move |second| [first, second]));
                let pairs = pairs
                    .map(|pair| pair.map(|edit| small[edit].clone()).to_vec())
                    .filter(|pair| !clash(&pair[0], &pair[1]));
                pairs.take(MOST_PAIRS).collect()
            }
        }
    }

    fn lowerings(&self, slot: Slot, datum: &Datum) -> Vec<Edit> {
        let origin = self.plan.program.origin;
        // From all the way to 0 down to a step of 1.
        let towards_zero = |int: i64| {
            std::iter::successors(Some(int), |step| Some(step / 2))
                .take_while(|step| *step != 0)
                .map(move |step| int - step)
        };
        let data: Vec<Datum> = match datum {
            Datum::Int(int) => towards_zero(*int).chain((*int > 3).then(|| int - 2)).map(Datum::Int).collect(),
            Datum::Word(position @ 1.., _) => {
                (0..*position).map(|earlier| Datum::Word(earlier, String::new())).collect()
            }
            Datum::Cell(cell) => {
                let rows = towards_zero(cell.row - origin).map(|row| Point::new(row + origin, cell.col));
                rows.chain(towards_zero(cell.col - origin).map(|col| Point::new(cell.row, col + origin)))
                    .map(Datum::Cell)
                    .collect()
            }
            _ => Vec::new(),
        };
        data.into_iter().map(|datum| Edit::Set(slot, datum)).collect()
    }

    /// `None` unless it gives a valid input that is simpler.
    pub fn reduce(&self, sample: &Sample, Reduction(case, edits): &Reduction) -> Result<Option<Sample>> {
        let mut drafts: Vec<Draft> = sample.cases.iter().map(|case| case.draft.clone()).collect();
        for edit in edits {
            match edit {
                Edit::KeepCases(cases) => drafts = drafts[cases.clone()].to_vec(),
                Edit::DropCases(cases) => drop(drafts.drain(cases.clone())),
                _ => self.edit(&mut drafts[*case], edit),
            }
        }
        self.simpler(sample, drafts, self.reducer(0))
    }

    /// The `number`th of the simpler inputs that are a cut and a few random changes away.
    pub fn stray(&self, sample: &Sample, number: u64) -> Result<Option<Sample>> {
        let mut maker = self.reducer(number + 1);
        let mut drafts: Vec<Draft> = sample.cases.iter().map(|case| case.draft.clone()).collect();
        let draft = &mut drafts[number as usize % sample.cases.len()];
        for _ in 0..1 + u32::from(maker.random.random_ratio(1, 3)) {
            let cuts: Vec<Edit> = draft.data().flat_map(|(slot, datum)| cuts(slot, datum)).collect();
            cuts.choose(&mut maker.random).into_iter().for_each(|cut| self.edit(draft, cut));
        }
        for _ in 0..maker.random.random_range(1..=3) {
            draft.mutate(&self.plan, false, &mut maker.random);
        }
        self.simpler(sample, drafts, maker)
    }

    fn reducer(&self, number: u64) -> Maker<'_, '_> {
        let mut random = self.random([u64::MAX, number, 0]);
        let style = Style { largest: self.size == Size::Max, ..Style::draw(Size::Tiny, &mut random) };
        Maker::new(self, random, style, None)
    }

    fn simpler(&self, sample: &Sample, drafts: Vec<Draft>, mut maker: Maker<'_, '_>) -> Result<Option<Sample>> {
        if !self.case_counts().contains(drafts.len() as i64) {
            return Ok(None);
        }
        let fitted = drafts.iter().zip(1..).map(|(draft, case)| {
            maker.case = case;
            maker.fit(draft, 2)
        });
        let reduced = fitted.collect::<Result<Vec<_>>>().and_then(|trials| {
            if self.weight(trials.iter().map(|trial| &trial.draft)) >= sample.weight {
                return Ok(None);
            }
            self.sample(trials.iter().map(|trial| maker.judge(trial)).collect::<Result<_>>()?).map(Some)
        });
        Ok(maker.tolerate(reduced)?.flatten())
    }

    fn edit(&self, draft: &mut Draft, edit: &Edit) {
        match edit {
            Edit::KeepCases(_) | Edit::DropCases(_) => {}
            Edit::Cut(slot, axis, lines) => draft.cut(&self.plan, *slot, *axis, lines),
            Edit::DropRounds(slot, rounds) => draft.drop_rounds(&self.plan, *slot, rounds),
            Edit::Set(slot, datum) => draft.set(*slot, datum.clone()),
            Edit::Flatten(slot, cells, halve) => draft.grid_mut(*slot).into_iter().for_each(|grid| {
                let palette = &grid.palette;
                for tile in grid.tiles[cells.clone()].iter_mut().filter(|tile| !palette.is_counted_exactly(**tile)) {
                    *tile = if *halve {
                        palette.allowed.nearest(palette.ground.midpoint(*tile)).unwrap_or(*tile)
                    } else {
                        palette.ground
                    };
                }
            }),
            Edit::Unfence(slot, cells, axes) => draft.grid_mut(*slot).into_iter().for_each(|grid| {
                grid.fences[cells.clone()].iter_mut().for_each(|fences| fences[axes.clone()].fill(false));
            }),
        }
    }

    pub(super) fn weight<'d>(&self, drafts: impl Iterator<Item = &'d Draft>) -> Weight {
        let (mut cases, mut area, mut marks, mut magnitude) = (0, 0u64, 0, 0);
        for draft in drafts {
            cases += 1;
            area += draft.bulk() as u64;
            for (slot, datum) in draft.data() {
                match datum {
                    Datum::Int(int) => {
                        magnitude += u128::from(int.unsigned_abs());
                        // A blank board has sides and no tiles.
                        let is_side = self.plan.items[slot.item].role == Role::Side;
                        area = area.saturating_add(if is_side { int.unsigned_abs() } else { 0 });
                    }
                    Datum::Word(position, _) => magnitude += *position as u128,
                    Datum::Cell(cell) => magnitude += u128::from(cell.row.unsigned_abs() + cell.col.unsigned_abs()),
                    Datum::Grid(grid) => {
                        let weights = grid.tiles.iter().map(|tile| u128::from(grid.palette.weight(*tile)));
                        marks += weights.clone().filter(|weight| *weight > 0).count();
                        marks += grid.fences.iter().flatten().filter(|fence| **fence).count();
                        magnitude += weights.sum::<u128>();
                    }
                    Datum::Blank | Datum::Rounds(..) => {}
                }
            }
        }
        (cases, area, marks, magnitude)
    }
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

fn cuts(slot: Slot, datum: &Datum) -> Vec<Edit> {
    match datum {
        Datum::Grid(grid) => {
            let along = |axis: usize| {
                pieces(grid.sides[axis], grid.sides[axis] - 1).map(move |lines| Edit::Cut(slot, axis, lines))
            };
            let mut edits: Vec<Edit> = along(0).chain(along(1)).collect();
            edits
                .sort_by_key(|edit| std::cmp::Reverse(if let Edit::Cut(_, _, lines) = edit { lines.len() } else { 0 }));
            edits
        }
        Datum::Rounds(rounds, _) => pieces(*rounds, *rounds).map(|rounds| Edit::DropRounds(slot, rounds)).collect(),
        _ => Vec::new(),
    }
}

fn flattenings(slot: Slot, grid: &Grid) -> Vec<Edit> {
    let (cells, palette) = (grid.tiles.len(), &grid.palette);
    let mut edits: Vec<Edit> = pieces(cells, cells).map(|cells| Edit::Flatten(slot, cells, false)).collect();
    edits.extend(pieces(cells, cells).filter(|_| palette.numbers).map(|cells| Edit::Flatten(slot, cells, true)));
    for cells in pieces(grid.fences.len(), grid.fences.len()) {
        let axes = if cells.len() == 1 { vec![0..1, 1..2] } else { vec![0..2; 1] };
        edits.extend(axes.into_iter().map(|axes| Edit::Unfence(slot, cells.clone(), axes)));
    }
    edits
}

/// Parts of `0..whole` of at most `longest`: the whole, its halves, their halves, and so on.
fn pieces(whole: usize, longest: usize) -> impl Iterator<Item = Range<usize>> {
    let lengths = std::iter::successors(Some(whole), |length| (*length > 1).then(|| length.div_ceil(2)));
    let lengths = lengths.filter(move |length| (1..=longest).contains(length) && whole / length <= MOST_PIECES);
    lengths.flat_map(move |length| (0..whole).step_by(length).map(move |start| start..whole.min(start + length)))
}
