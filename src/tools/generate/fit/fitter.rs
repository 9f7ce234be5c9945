//! The case so far, and what every kind of item needs to add to it.

use std::collections::VecDeque;

use super::distance::MISSING;
use super::distinct_rounds::Watch;
use super::violation::{Suspect, Violation};
use crate::diagnostic::{Result, Span};
use crate::language::board::IntervalSet;
use crate::language::check::Expr;
use crate::language::check::program::InputKind;
use crate::language::eval::{Evaluator, Instance};
use crate::language::value::Value;
use crate::tools::generate::block::{DatumId, Fix, Hints, Outline};
use crate::tools::generate::draft::{Datum, Draft};
use crate::tools::generate::guide::Guide;
use crate::tools::generate::random::Random;
use crate::tools::generate::sets::Choose;
use crate::tools::generate::sketch::Given;
use crate::tools::generate::style::{IntRole, Style};

/// What a size or a length with no limits is drawn from.
pub(super) const USUAL_SIZES: (i64, i64) = (1, 20);
/// The most values and tiles in a case.
pub(super) const MOST_BULK: usize = 1 << 24;
/// Nothing bulkier is made for a case that is already known to need repair.
const CHEAP_BULK: usize = 1 << 12;

/// A draft that fits every limit, and the `require`s and clauses that it still breaks.
pub(crate) struct Fitted {
    pub draft: Draft,
    pub instance: Instance,
    pub violations: Vec<Violation>,
    /// Whether every item has its value. If not, there is a violation.
    pub complete: bool,
    /// Whether it has the traits of the examples. No repair is tried for those.
    pub is_like_examples: bool,
}

impl Fitted {
    /// Less is nearer to valid.
    pub fn distance(&self) -> (bool, f64) {
        (!self.complete, self.violations.iter().map(|violation| violation.distance).sum())
    }
}

pub(crate) struct Fitter<'a> {
    pub(super) outline: &'a Outline<'a>,
    pub(super) hints: &'a Hints,
    pub(super) guide: Guide<'a>,
    pub(super) style: Style,
    pub(super) random: &'a mut Random,
    pub(super) fitted: Fitted,
    /// Cells that are checked at the end, since the board may come after them, and the tiles that each must show.
    pub(super) unchecked_cells: Vec<(DatumId, Option<IntervalSet>)>,
    /// For each item, the values that it is to take next, if they were dealt.
    pub(super) dealt: Vec<VecDeque<Datum>>,
    /// For each of `Outline::distinct`.
    pub(super) watches: Vec<Option<Watch>>,
    pub(super) bulk: usize,
    sides_drawn: usize,
}

impl<'a> Fitter<'a> {
    /// `instance` has read nothing yet.
    pub fn new(
        outline: &'a Outline<'a>,
        hints: &'a Hints,
        guide: Guide<'a>,
        style: Style,
        random: &'a mut Random,
        instance: Instance,
    ) -> Self {
        let draft = Draft { columns: vec![Vec::new(); outline.items.len()] };
        let fitted = Fitted { draft, instance, violations: Vec::new(), complete: true, is_like_examples: true };
        let dealt = vec![VecDeque::new(); outline.items.len()];
        let watches = outline.distinct.iter().map(|_| None).collect();
        Self {
            outline,
            hints,
            guide,
            style,
            random,
            fitted,
            unchecked_cells: Vec::new(),
            dealt,
            watches,
            bulk: 0,
            sides_drawn: 0,
        }
    }

    pub(super) fn value(&self, expr: &Expr) -> Result<Value> {
        Ok(Evaluator::new(&self.fitted.instance).value(expr)?)
    }

    /// What the sketch, or else `--fix`, allows a value to be.
    pub(super) fn fix_of(&self, id: DatumId) -> Option<&'a Fix> {
        match self.guide.given(id) {
            Given::Value(fix) => Some(fix),
            _ => self.outline.items[id.item].fix.as_ref(),
        }
    }

    /// A size that the sketch gives. If `limit` does not allow it, that is violated.
    pub(super) fn given_size(&mut self, limit: Option<&Expr>, size: usize) -> Result<i64> {
        let only = IntervalSet::only(size as i64);
        self.choose(limit, only.clone(), Some(&only), IntRole::Length, Some(size as i64))
    }

    /// The ints or tiles that `limit` allows, if there is one.
    pub(super) fn allowed_by(&self, limit: Option<&Expr>) -> Result<Option<IntervalSet>> {
        let Some(limit) = limit else { return Ok(None) };
        Ok(Some(IntervalSet::of(&self.value(limit)?)))
    }

    /// The value that `expr` simply is.
    pub(super) fn link(&self, expr: Option<&Expr>) -> Option<DatumId> {
        self.outline.item_named_by(expr?).map(|item| self.fitted.draft.latest(item))
    }

    /// The int nearest to `preferred` that `limit` and `fix` allow, or a fresh one. With neither, it is one of `usual`.
    pub(super) fn choose(
        &mut self,
        limit: Option<&Expr>,
        usual: IntervalSet,
        fix: Option<&IntervalSet>,
        role: IntRole,
        preferred: Option<i64>,
    ) -> Result<i64> {
        let limit = limit.filter(|_| fix.is_none() || !self.outline.unchecked);
        let mut allowed = self.within_limit(limit, usual, fix)?;
        if role == IntRole::Side {
            allowed = allowed.intersection(&IntervalSet::range(1, i64::MAX)).or_else(&allowed);
        }
        if let Some(kept) = preferred.and_then(|preferred| allowed.nearest(preferred)) {
            return Ok(kept);
        }
        // The whole of a range that was asked for is wanted, however small the case.
        if fix.is_some() && !self.style.largest {
            return Ok(allowed.pick(self.random));
        }
        let mut style = self.style;
        if role == IntRole::Coordinate && limit.is_some_and(|limit| self.outline.constant(limit).is_none()) {
            // Its limit already follows the size of the board.
            style.side = i64::MAX;
        } else if role == IntRole::Side && allowed.len() > 1 {
            self.sides_drawn += 1;
            style = style.of_side(self.sides_drawn);
        }
        Ok(style.int(&allowed, role, self.random))
    }

    /// The length of a text, or the rounds of a `repeat`.
    pub(super) fn choose_length(&mut self, limit: Option<&Expr>, preferred: Option<usize>) -> Result<i64> {
        let usual = IntervalSet::range(USUAL_SIZES.0, USUAL_SIZES.1);
        self.choose(limit, usual, None, IntRole::Length, preferred.map(|length| length as i64))
    }

    /// What both `limit` and `fix` allow. If that is nothing, the limit is violated and gives way.
    fn within_limit(
        &mut self,
        limit: Option<&Expr>,
        usual: IntervalSet,
        fix: Option<&IntervalSet>,
    ) -> Result<IntervalSet> {
        let unlimited = fix.cloned().unwrap_or(usual);
        let Some(limit) = limit else { return Ok(unlimited) };
        let own = IntervalSet::of(&self.value(limit)?);
        let allowed = fix.map_or_else(|| own.clone(), |fix| own.intersection(fix));
        if !allowed.is_empty() {
            return Ok(allowed);
        }
        let wanted = unlimited.nearest(0).unwrap_or(0);
        let distance = own.nearest(wanted).map_or(1, |near| near.abs_diff(wanted));
        let message = if fix.is_some() && self.guide.sketch.is_some() {
            "this limit keeps excluding what the sketch or `--fix` asks for"
        } else if fix.is_some() {
            "this limit keeps excluding what `--fix` asks for"
        } else {
            "this limit keeps allowing no value"
        };
        self.violate(limit.span, message, distance as f64, self.suspects(limit));
        Ok(unlimited)
    }

    /// Whether to go on and make `bulk` more values.
    pub(super) fn has_room(&mut self, item: usize, bulk: usize, suspects: impl FnOnce(&Self) -> Vec<Suspect>) -> bool {
        self.bulk = self.bulk.saturating_add(bulk);
        if self.bulk > MOST_BULK && self.fitted.violations.is_empty() {
            let span = self.outline.items[item].source.span;
            self.violate(span, "this keeps being too large to make", (self.bulk as f64).min(MISSING), suspects(self));
        }
        self.fitted.complete &= (bulk <= CHEAP_BULK && self.bulk <= MOST_BULK) || self.fitted.violations.is_empty();
        self.fitted.complete
    }

    pub(super) fn has_room_for_length(&mut self, item: usize, length: usize, limit: Option<&Expr>) -> bool {
        self.has_room(item, length, |fitter| limit.map(|limit| fitter.suspects(limit)).unwrap_or_default())
    }

    pub(super) fn violate(
        &mut self,
        span: Span,
        message: &'static str,
        distance: f64,
        suspects: Vec<Suspect>,
    ) -> &mut Violation {
        self.fitted.violations.push_mut(Violation { span, message, distance, repairs: Vec::new(), suspects })
    }

    /// The values that `expr` depends on.
    pub(super) fn suspects(&self, expr: &Expr) -> Vec<Suspect> {
        let reads = self.outline.reads(expr);
        let mut suspects: Vec<Suspect> = reads.inputs.iter().map(|input| self.suspect(*input)).collect();
        if (reads.tiles || reads.drawing)
            && let Some(board) = self.outline.board_id()
        {
            // There are many more tiles than sizes.
            suspects.extend([Suspect::Value(board); 8]);
        }
        if reads.board() {
            suspects.extend(self.size_suspects());
        }
        suspects
    }

    fn suspect(&self, input: usize) -> Suspect {
        let source = self.outline.sources[input];
        if source.is_list {
            Suspect::Column(source.item)
        } else {
            Suspect::Value(self.fitted.draft.latest(source.item))
        }
    }

    /// What decides the size of the board. For one that is computed, that may be all that it is made of.
    pub(super) fn size_suspects(&self) -> Vec<Suspect> {
        let mut suspects = Vec::new();
        if let Some(sides) = self.outline.board_sides() {
            let items = sides.into_iter().flat_map(|side| self.outline.items_read_by(side));
            suspects.extend(items.map(|item| Suspect::Value(self.fitted.draft.latest(item))));
        }
        if let Some(board) = self.outline.board_id() {
            suspects.push(Suspect::Sides(board));
        }
        if let Some(board) = self.outline.computed_board() {
            let parts = self.outline.items_read_by(board);
            let is_open = |item: &usize| {
                matches!(&self.outline.items[*item].source.kind, InputKind::Repeat { extent, .. } if extent.count().is_none())
                    && parts.iter().any(|part| self.outline.is_within(*part, *item))
            };
            let sizes =
                (0..self.outline.items.len()).filter(is_open).chain(self.outline.computed_sizes.iter().copied());
            suspects.extend(sizes.map(|item| Suspect::Value(self.fitted.draft.latest(item))));
            suspects.extend(self.outline.reads(board).inputs.iter().map(|input| self.suspect(*input)));
        }
        suspects
    }
}
