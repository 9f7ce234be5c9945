//! Finds out, by searching again, whether more of a budget would solve a puzzle.

use crate::diagnostic::listing;
use crate::engine::{Case, Model};
use crate::language::check::Access;

/// What is added to a budget, until something works.
const RAISES: [i64; 8] = [1, 2, 3, 4, 16, 256, 1 << 16, 1 << 32];
/// Each search may store this many times the states of the puzzle as it is, and at least the second number.
const STATES_FACTOR: u64 = 8;
const STATES_AT_LEAST: u64 = 100_000;

struct Experiment<'a> {
    case: &'a Case,
    model: Model<'a>,
    most_states: u64,
}

/// A budget, and the amount that every start has.
type Holding = (usize, i64);

/// Each sentence reports a search that found a route.
pub(super) fn remedies(case: &Case, model: Model<'_>, states: u64) -> Vec<String> {
    let experiment = Experiment { case, model, most_states: (states * STATES_FACTOR).max(STATES_AT_LEAST) };
    // What a start has of these is not what the spec declares, which is what could be raised.
    let Access { writes: at_start, .. } = Access::of(&model.program().start);
    let holding = |budget: usize| {
        if at_start.spent.contains(&budget) || at_start.refilled.contains(&budget) {
            return None;
        }
        let mut amounts = model.starts().map(|start| model.unpack(&start).budgets[budget]);
        let first = amounts.next()?;
        amounts.all(|amount| amount == first).then_some((budget, first))
    };
    let holdings: Vec<Holding> = (0..model.schema().caps.len()).filter_map(holding).collect();
    let alone: Vec<String> = holdings.chunks(1).filter_map(|one| experiment.remedy(one)).collect();
    if alone.is_empty() && holdings.len() > 1 { experiment.remedy(&holdings).into_iter().collect() } else { alone }
}

impl Experiment<'_> {
    fn remedy(&self, holdings: &[Holding]) -> Option<String> {
        let raise = self.least_raise(holdings)?;
        let budgets = &self.model.program().budgets;
        let needed = |(budget, amount): &Holding| {
            let (declared, amount) = (&budgets[*budget], amount + raise);
            let over_cap = declared.cap.is_some() && amount > self.model.schema().caps[*budget];
            format!(
                "`{}` = {amount}{}",
                declared.name.text,
                if over_cap { format!(" of {amount}") } else { String::new() }
            )
        };
        let needed: Vec<String> = holdings.iter().map(needed).collect();
        let held: Vec<String> = holdings.iter().map(|holding| holding.1.to_string()).collect();
        Some(format!("solvable with {}, you have {}", listing(&needed, "and"), listing(&held, "and")))
    }

    /// The least that there is, if more is never worse. Otherwise, one that works.
    fn least_raise(&self, holdings: &[Holding]) -> Option<i64> {
        let more_only_helps = holdings.iter().all(|(budget, _)| self.model.more_only_helps(*budget));
        if more_only_helps && self.solvable(holdings, RAISES[RAISES.len() - 1]) == Some(false) {
            return None;
        }
        let (mut fails, mut raises) = (0, RAISES.into_iter());
        let mut works = loop {
            let raise = raises.next()?;
            if self.solvable(holdings, raise)? {
                break raise;
            }
            fails = raise;
        };
        while works - fails > 1 {
            let middle = i64::midpoint(fails, works);
            if self.solvable(holdings, middle) == Some(true) { works = middle } else { fails = middle }
        }
        Some(works)
    }

    /// `None` if the search met an error or a limit.
    fn solvable(&self, holdings: &[Holding], raise: i64) -> Option<bool> {
        let granted = holdings.iter().map(|(budget, amount)| Some((*budget, amount.checked_add(raise)?)));
        let richer = self.case.granting(granted.collect::<Option<_>>()?, self.most_states);
        // A search for the cheapest route stops at the goal, however much of a budget is left to waste.
        Some(richer.model().and_then(Model::shortest).ok()?.is_some())
    }
}
