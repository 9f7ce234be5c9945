//! Deals different values to the ints, words and cells of a `repeat`, before its first round.

use std::collections::{HashSet, VecDeque};

use super::fitter::Fitter;
use super::scalars::USUAL_INTS;
use crate::language::board::{Frame, IntervalSet};
use crate::language::check::Expr;
use crate::language::check::program::InputKind;
use crate::language::value::Value;
use crate::tools::generate::block::{DatumId, Fix};
use crate::tools::generate::deal::Dealer;
use crate::tools::generate::draft::{Datum, Draft};

/// The values that an item may take, as ints.
struct Deck {
    codes: IntervalSet,
    reach: i64,
    faces: Faces,
}

/// What the ints of a deck stand for.
enum Faces {
    Ints,
    /// Positions among the words allowed.
    Words,
    /// The cells of this frame, in reading order.
    Cells(Frame),
}

impl Faces {
    fn code(&self, datum: &Datum) -> Option<i64> {
        match (self, datum) {
            (Self::Ints, Datum::Int(int)) => Some(*int),
            (Self::Words, Datum::Word(position, _)) => Some(*position as i64),
            (Self::Cells(frame), Datum::Cell(cell)) => frame.index(*cell).map(|index| index as i64),
            _ => None,
        }
    }

    fn datum(&self, code: i64) -> Datum {
        match self {
            Self::Ints => Datum::Int(code),
            Self::Words => Datum::Word(code as usize, String::new()),
            Self::Cells(frame) => Datum::Cell(frame.point(code as usize)),
        }
    }
}

impl Fitter<'_> {
    /// Deals the next `count` values of `item`, and says for how many there was none left. It deals nothing if what
    /// they may be is not known yet, as for a limit that reads the round's other values.
    pub(super) fn deal(
        &mut self,
        item: usize,
        count: usize,
        among: Option<&Value>,
        taken: &mut HashSet<i64>,
        draft: &Draft,
    ) -> usize {
        let first = self.fitted.draft.columns[item].len();
        // An earlier rule has dealt them, and this one may only narrow them.
        let earlier = std::mem::take(&mut self.dealt[item]);
        let id = |nth: usize| DatumId { item, nth: first + nth };
        let given: Vec<Option<Datum>> = (0..count).map(|nth| self.guide.given(id(nth)).datum()).collect();
        let preferred: Vec<&Datum> = (0..count)
            .map(|nth| given[nth].as_ref().or(earlier.get(nth)).unwrap_or_else(|| draft.get(id(nth))))
            .collect();
        let deck = match &self.outline.items[item].source.kind {
            InputKind::Int { allowed, .. } => self.ints(item, allowed.as_ref(), among, &preferred),
            InputKind::Word { allowed, .. } => self.words(allowed, among),
            InputKind::Cell { tiles, .. } => self.cells(tiles.as_ref(), among, draft),
            _ => None,
        };
        let Some(Deck { codes, reach, faces }) = deck else { return 0 };
        let reserved: HashSet<i64> = given.iter().flatten().filter_map(|datum| faces.code(datum)).collect();
        let place =
            |nth: usize| faces.code(preferred[nth]).filter(|code| given[nth].is_some() || !reserved.contains(code));
        let places = (0..count).map(place).collect();
        let dealt = Dealer { allowed: &codes, reach, taken }.deal(places, self.random);
        let data = dealt.iter().map(|code| code.map_or(Datum::Blank, |code| faces.datum(code)));
        self.dealt[item] = VecDeque::from_iter(data);
        dealt.iter().filter(|code| code.is_none()).count()
    }

    fn ints(&self, item: usize, limit: Option<&Expr>, among: Option<&Value>, preferred: &[&Datum]) -> Option<Deck> {
        let fix = if let Some(Fix::Ints(ints)) = &self.outline.items[item].fix { Some(ints.clone()) } else { None };
        let limit = self.allowed_by(limit.filter(|_| fix.is_none() || !self.outline.unchecked)).ok()?;
        let reach = self.style.reach.max(self.style.side);
        let limits = [limit, fix, among.map(IntervalSet::of)].into_iter().flatten();
        if let Some(codes) = limits.reduce(|all, more| all.intersection(&more)) {
            return Some(Deck { codes, reach, faces: Faces::Ints });
        }
        let kept: IntervalSet = preferred.iter().filter_map(|datum| datum.int()).collect();
        let codes = IntervalSet::range(USUAL_INTS.0, i64::MAX).union(&kept);
        Some(Deck { codes, reach: reach.min(USUAL_INTS.1), faces: Faces::Ints })
    }

    fn words(&self, allowed: &Expr, among: Option<&Value>) -> Option<Deck> {
        let words = self.value(allowed).ok()?;
        let wanted = words.items().zip(0..).filter(|(word, _)| among.is_none_or(|among| among.contains(word)));
        Some(Deck { codes: wanted.map(|(_, position)| position).collect(), reach: i64::MAX, faces: Faces::Words })
    }

    /// A board that comes later is taken to stay as `draft` has it.
    fn cells(&self, tiles: Option<&Expr>, among: Option<&Value>, draft: &Draft) -> Option<Deck> {
        let tiles = self.allowed_by(tiles).ok()?.unwrap_or_else(IntervalSet::everything);
        let (frame, shown): (Frame, Vec<i64>) = match self.fitted.instance.board() {
            Ok(board) => (board.frame, (0..board.frame.cells()).map(|cell| board.tiles.get(cell)).collect()),
            Err(_) => {
                let grid = draft.get(self.outline.board_id()?).grid()?;
                (self.fitted.instance.frame(grid.frame.rows, grid.frame.cols), grid.tiles.clone())
            }
        };
        let suits = |cell: &usize| {
            tiles.contains(shown[*cell]) && among.is_none_or(|among| among.contains(&Value::Cell(frame.point(*cell))))
        };
        let codes = (0..frame.cells()).filter(suits).map(|cell| cell as i64).collect();
        Some(Deck { codes, reach: i64::MAX, faces: Faces::Cells(frame) })
    }
}
