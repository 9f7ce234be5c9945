//! Comparisons of a count or a sum with a number, as in `len([t for t in tiles if …]) == 0`. Finishing the total would take a
//! run for each subset of its terms, so a run stops once the terms that are left cannot change the answer.

use super::Run;
use super::expression::lifted;
use super::loops::Candidate;
use super::symbol::{Flow, Symbol};
use crate::language::check::{Clause, Expr, ExprKind, Gathering, Op, Slot};
use crate::language::eval::Value;

/// More terms than this are left to the plain loop.
const MOST_TERMS: usize = 1 << 13;

/// The least and the greatest of some ints.
type Extent = (i128, i128);

/// A comprehension with one `for`, which is counted or summed.
#[derive(Clone, Copy)]
struct Total<'e> {
    slot: Slot,
    values: &'e Expr,
    filters: &'e [Clause],
    /// `None` if each counts 1.
    term: Option<&'e Expr>,
    /// Of one term, which may be filtered out.
    extent: Extent,
}

impl<'e> Total<'e> {
    fn of(expr: &'e Expr) -> Option<Self> {
        let ExprKind::Apply(op @ (Op::Len | Op::Sum), list) = &expr.kind else { return None };
        let ExprKind::Gather(Gathering::List, clauses, element) = &list[0].kind else { return None };
        let (Clause::For(slot, values), filters) = clauses.split_first()? else { return None };
        let term = (*op == Op::Sum).then_some(&**element);
        let extent = or_nothing(term.map_or(Some((1, 1)), extent)?);
        let has_one_loop = filters.iter().all(|clause| matches!(clause, Clause::If(_)));
        has_one_loop.then_some(Self { slot: *slot, values, filters, term, extent })
    }
}

/// As far as its form tells.
fn extent(term: &Expr) -> Option<Extent> {
    match &term.kind {
        ExprKind::Int(value) => Some(((*value).into(), (*value).into())),
        ExprKind::Apply(Op::Abs | Op::Manhattan | Op::Len, _) => Some((0, i64::MAX.into())),
        ExprKind::If(_, yes, no) => plain_extent(yes).zip(plain_extent(no)).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1))),
        _ => None,
    }
}

/// It keeps `extent` from going deep.
fn plain_extent(term: &Expr) -> Option<Extent> {
    if let ExprKind::If(..) = term.kind { None } else { extent(term) }
}

fn or_nothing((least, most): Extent) -> Extent {
    (least.min(0), most.max(0))
}

impl Run<'_> {
    /// `None` if the operands are not of this form.
    pub(super) fn compare_total(&mut self, op: Op, operands: &[Expr]) -> Flow<Option<bool>> {
        let (Op::Equal | Op::Less | Op::LessEqual | Op::Greater | Op::GreaterEqual, [first, second]) = (op, operands)
        else {
            return Ok(None);
        };
        // A term that is skipped might have been missing.
        if self.catching > 0 {
            return Ok(None);
        }
        let (total, other, sign) = match (Total::of(first), Total::of(second)) {
            (Some(total), None) => (total, second, 1),
            (None, Some(total)) => (total, first, -1),
            _ => return Ok(None),
        };
        let Symbol::Known(Value::Int(number)) = self.value(other)? else { return Ok(None) };
        let Some(terms) = self.terms(total)? else { return Ok(None) };
        let holds = |sum: i128| match (op, sign * (sum - i128::from(number))) {
            (Op::Less, excess) => excess < 0,
            (Op::LessEqual, excess) => excess <= 0,
            (Op::Greater, excess) => excess > 0,
            (Op::GreaterEqual, excess) => excess >= 0,
            (_, excess) => excess == 0,
        };
        let (mut least, mut most) = terms.iter().fold((0, 0), |all, (_, own)| (all.0 + own.0, all.1 + own.1));
        for (candidate, own) in terms {
            let may_be_equal = op == Op::Equal && (least..=most).contains(&number.into());
            if least == most || (holds(least) == holds(most) && !may_be_equal) {
                break;
            }
            let term = if self.take(total.slot, &candidate)? { self.term(total)? } else { 0 };
            (least, most) = (least - own.0 + term, most - own.1 + term);
        }
        Ok(Some(holds(least)))
    }

    /// Those that may count, each with its extent.
    fn terms(&mut self, total: Total<'_>) -> Flow<Option<Vec<(Candidate, Extent)>>> {
        let values = self.value(total.values)?;
        if values.may_repeat() || values.known().is_some_and(|known| known.len() > MOST_TERMS) {
            return Ok(None);
        }
        let (mut candidates, mut terms) = (self.candidates(&values)?, Vec::new());
        while let Some(candidate) = candidates.next() {
            self.check_steps()?;
            let known = self.on_trial(total.slot, &candidate, |run| run.term(total));
            if known != Some(0) && self.verdict(candidate.test) != Some(false) {
                terms.push((candidate, known.map_or(total.extent, |term| or_nothing((term, term)))));
            }
        }
        Ok(Some(terms))
    }

    fn term(&mut self, total: Total<'_>) -> Flow<i128> {
        for Clause::If(filter) | Clause::For(_, filter) in total.filters {
            let passes = self.value(filter)?;
            if self.force(&passes)? == Value::Bool(false) {
                return Ok(0);
            }
        }
        let Some(term) = total.term else { return Ok(1) };
        let term = self.value(term)?;
        Ok(lifted(self.force(&term)?.int())?.into())
    }
}
