//! Draws one case, steering towards answers that differ and cases that are hard to get right.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::draft::{Datum, Draft, Slot};
use super::maker::Maker;
use super::search::Walk;
use super::style::{Role, one_of};
use super::trial::Answered;
use crate::diagnostic::{Code, Result};

const DRAFTS: usize = 60;
const REPAIRS: usize = 400;
/// Drafts that may be too much for the spec before it is taken that all are.
const TOO_HARD: usize = 10;
/// Valid drafts to look through for the kind of answer that is aimed at.
const CANDIDATES: usize = 24;
/// The effort after which a valid case is good enough as it is.
const CHOOSING_EFFORT: u64 = 300_000;
const REFINING_EFFORT: u64 = 20_000;
/// The effort after which a condition is taken to be out of reach.
const REQUIRE_EFFORT: u64 = 1_000_000;
const WHERE_EFFORT: u64 = 4_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    Anything,
    Route,
    /// Another answer than the first draft's, which flattens out whichever answer is commonest.
    Other,
}

impl Maker<'_, '_> {
    pub fn draw(&mut self) -> Result<Answered> {
        let started = self.effort();
        let Some(mut answered) = self.choose_among_fresh()? else { return self.search_for_valid() };
        if !self.style.largest {
            if answered.has_route && self.random.random_ratio(2, 5) {
                answered = self.lengthen(answered, started + REFINING_EFFORT)?;
            }
            if self.random.random_ratio(3, 4) {
                answered = self.tighten(answered, started + 2 * REFINING_EFFORT)?;
            }
        }
        Ok(answered)
    }

    fn choose_among_fresh(&mut self) -> Result<Option<Answered>> {
        let aim = one_of(
            &[Aim::Anything, Aim::Route, Aim::Route, Aim::Route, Aim::Route, Aim::Other, Aim::Other],
            &mut self.random,
        );
        let (mut first, mut valid, mut too_hard) = (None::<Answered>, 0, 0);
        let most_effort = self.effort() + CHOOSING_EFFORT;
        for attempt in 1..=DRAFTS {
            let trial = self.fit(&Draft::default(), REPAIRS);
            let Some(trial) = self.tolerate(trial)? else {
                self.style = if self.style.side > 256 && attempt % 2 == 0 {
                    self.style.eased(4096, i64::MAX)
                } else {
                    self.style.widened()
                };
                continue;
            };
            let judged = self.judge(&trial);
            if judged.as_ref().is_err_and(|problem| problem.code.is_exhaustion()) {
                too_hard += 1;
                if !self.style.largest || too_hard > 1 {
                    self.ease(&trial.draft);
                }
            } else if judged.is_err() && attempt % 4 == 0 {
                self.style = self.style.widened();
            }
            if let Some(answered) = self.tolerate(judged)? {
                valid += 1;
                let answered = if aim == Aim::Route { self.loosen(answered)? } else { answered };
                match (aim, &first) {
                    (Aim::Anything, _) => return Ok(Some(answered)),
                    (Aim::Route, _) if answered.has_route => return Ok(Some(answered)),
                    (Aim::Other, Some(first)) if answered.lines != first.lines => return Ok(Some(answered)),
                    _ => first = first.or(Some(answered)),
                }
            }
            if first.is_some() && (valid >= CANDIDATES || (valid > 1 && self.effort() > most_effort)) {
                break;
            }
            if too_hard >= TOO_HARD {
                return first.map(Some).ok_or_else(|| self.give_up());
            }
            if first.is_none() && self.is_late() {
                break;
            }
        }
        Ok(first)
    }

    fn ease(&mut self, draft: &Draft) {
        let ints = || {
            draft.data().filter_map(|(slot, datum)| if let Datum::Int(int) = datum { Some((slot, *int)) } else { None })
        };
        let is_size = |slot: Slot| matches!(self.generator.plan.items[slot.item].role, Role::Side | Role::Length);
        let sides = draft.grids().flat_map(|(_, grid)| grid.sides.map(|side| side as i64));
        let side = sides.chain(ints().filter(|int| is_size(int.0)).map(|int| int.1)).max().unwrap_or(1 << 12);
        self.style = self.style.eased(side, ints().map(|int| int.1.saturating_abs()).max().unwrap_or(0));
    }

    /// For conditions that drafts do not meet by chance.
    fn search_for_valid(&mut self) -> Result<Answered> {
        let failure = self.give_up();
        if failure.code != Code::NoInput
            || !self.generator.conditions.iter().any(|condition| self.was_unmet(condition.span))
        {
            return Err(failure);
        }
        let most_effort = self.effort() + if self.generator.wanted.is_some() { WHERE_EFFORT } else { REQUIRE_EFFORT };
        let mut walk = Walk::new(None);
        while self.may_go_on(most_effort) {
            walk.step(self)?;
            if let Some((answered, _)) = walk.best {
                return Ok(answered);
            }
        }
        Err(self.give_up())
    }

    /// Keeps the changes that make the best route no shorter, since most random boards are solved in a move or two.
    fn lengthen(&mut self, mut answered: Answered, most_effort: u64) -> Result<Answered> {
        let plan = &self.generator.plan;
        let (mut longest, mut wish) = (0, answered.draft.clone());
        for _ in 0..one_of(&[12, 12, 40, 40, 120, 120, 500], &mut self.random) {
            if self.effort() > most_effort || plan.program.goal.is_none() {
                break;
            }
            let changed = self.fit(&wish, 2).and_then(|trial| match trial.route_length()? {
                Some(length) if length >= longest => Ok(Some((length, self.judge(&trial)?))),
                _ => Ok(None),
            });
            if let Some(better) = self.tolerate(changed)?.flatten().filter(|better| better.1.has_route) {
                (longest, answered) = better;
            }
            wish = answered.draft.clone();
            wish.mutate(plan, false, &mut self.random);
        }
        Ok(answered)
    }

    /// Tries a case with no route on a larger amount, so that the cases with a route are not only the easy ones.
    fn loosen(&mut self, answered: Answered) -> Result<Answered> {
        let Some((slot, drawn)) = self.some_amount(&answered).filter(|_| !answered.has_route && !self.style.largest)
        else {
            return Ok(answered);
        };
        let looser = self.with_amount(&answered, slot, drawn.saturating_add(self.style.side.saturating_mul(2)))?;
        Ok(looser.map(|looser| looser.1).filter(|looser| looser.has_route).unwrap_or(answered))
    }

    /// Lowers an amount to where the answer changes: the budget that is just enough, or just too little.
    fn tighten(&mut self, answered: Answered, most_effort: u64) -> Result<Answered> {
        let Some((slot, drawn)) = self.some_amount(&answered).filter(|_| self.effort() < most_effort) else {
            return Ok(answered);
        };
        let Some(mut low) = self.with_amount(&answered, slot, 0)?.filter(|low| low.1.lines != answered.lines) else {
            return Ok(answered);
        };
        let mut high = (drawn, answered);
        while high.0 - low.0 > 1 && self.effort() < most_effort {
            let middle = self.with_amount(&high.1, slot, low.0.midpoint(high.0))?;
            match middle.filter(|middle| low.0 < middle.0 && middle.0 < high.0) {
                Some(middle) if middle.1.lines == high.1.lines => high = middle,
                Some(middle) => low = middle,
                None => break,
            }
        }
        Ok(if high.0 - low.0 == 1 && self.random.random_ratio(1, 3) { low.1 } else { high.1 })
    }

    fn some_amount(&mut self, answered: &Answered) -> Option<(Slot, i64)> {
        let items = &self.generator.plan.items;
        let amount = |(slot, datum): (Slot, &Datum)| match datum {
            Datum::Int(int @ 0..) if items[slot.item].role == Role::Amount && items[slot.item].fix.is_none() => {
                Some((slot, *int))
            }
            _ => None,
        };
        answered.draft.data().filter_map(amount).collect::<Vec<_>>().choose(&mut self.random).copied()
    }

    /// The case with the amount that is allowed nearest to `int`, and that amount, if it is valid.
    fn with_amount(&mut self, answered: &Answered, slot: Slot, int: i64) -> Result<Option<(i64, Answered)>> {
        let mut wish = answered.draft.clone();
        wish.set(slot, Datum::Int(int));
        let judged = self.fit(&wish, 0).and_then(|trial| self.judge(&trial));
        Ok(self.tolerate(judged)?.and_then(|other| match *other.draft.get(slot) {
            Datum::Int(int @ 0..) => Some((int, other)),
            _ => None,
        }))
    }
}
