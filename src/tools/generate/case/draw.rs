//! Draws one case, steering towards answers that differ and cases that are hard to get right.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::anneal::Annealer;
use super::candidate::{AnsweredCase, Candidate};
use super::maker::CaseMaker;
use crate::diagnostic::{Code, Result};
use crate::tools::generate::block::DatumId;
use crate::tools::generate::draft::{Datum, Draft};
use crate::tools::generate::generator::Generator;
use crate::tools::generate::guide::Guide;
use crate::tools::generate::random::one_of;
use crate::tools::generate::style::{IntRole, SizeClass};

const DRAFTS: usize = 60;
const REPAIRS: usize = 400;
/// Drafts that may be too much for the spec before it is taken that all are.
const TOO_HARD: usize = 10;
/// A level with fewer things is tried this often before a smaller one.
const THINNINGS: u32 = 4;
/// Valid drafts to look through for the kind of answer that is aimed at.
const CANDIDATES: usize = 24;
/// The effort after which a valid case is good enough as it is.
const CHOOSING_EFFORT: u64 = 300_000;
const REFINING_EFFORT: u64 = 20_000;
/// Few levels of a game can be won by chance, so a level gets this many times the drafts and the effort.
const LEVEL_PATIENCE: usize = 10;
/// The effort after which a condition is taken to be out of reach.
const REQUIRE_EFFORT: u64 = 1_000_000;
const WHERE_EFFORT: u64 = 4_000_000;
/// The same under `--size max`, where each step costs more and tiles have further to go.
const LARGEST_EFFORT: u64 = 16_000_000;
/// The effort after which the spec is taken to fail on every input.
const ERROR_EFFORT: u64 = 400_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    Anything,
    Route,
    /// Another answer than the first draft's, which flattens out whichever answer is commonest.
    Other,
}

/// Each as often as it is to be aimed at.
const AIMS: [Aim; 7] = [Aim::Anything, Aim::Route, Aim::Route, Aim::Route, Aim::Route, Aim::Other, Aim::Other];

impl Aim {
    fn is_met(self, case: &AnsweredCase, first: Option<&AnsweredCase>) -> bool {
        match self {
            Self::Anything => true,
            Self::Route => case.has_route,
            Self::Other => first.is_some_and(|first| case.lines != first.lines),
        }
    }
}

/// A case, and the value in it of the amount that is being varied.
struct WithAmount {
    amount: i64,
    case: AnsweredCase,
}

impl CaseMaker<'_> {
    pub fn draw(&mut self, size: SizeClass) -> Result<AnsweredCase> {
        let started = self.effort();
        let is_level = self.makes_level();
        let Some(mut answered) = self.choose_among_fresh(is_level)? else { return self.search_for_valid(size) };
        if !self.style.largest {
            if answered.has_route && is_level && self.random.random_ratio(2, 3) {
                answered = self.lengthen(answered, self.effort() + REFINING_EFFORT)?;
            } else if answered.has_route && !is_level && self.random.random_ratio(2, 5) {
                answered = self.lengthen(answered, started + REFINING_EFFORT)?;
            }
            if self.random.random_ratio(3, 4) {
                answered = self.tighten(answered, started + 2 * REFINING_EFFORT)?;
            }
        }
        Ok(answered)
    }

    /// Whether the case is of no use unless it takes some moves to win.
    fn makes_level(&mut self) -> bool {
        let Guide { likeness, sketch } = self.guide();
        self.generator.outline.program.goal.is_some()
            && (sketch.is_some() || likeness.makes_level(&self.style, &mut self.random))
    }

    /// As `judge`, but it is the goal that says whether there is a route, whatever the spec prints.
    fn judge_level(&mut self, candidate: &Candidate) -> Result<AnsweredCase> {
        let answered = self.judge(candidate)?;
        Ok(AnsweredCase { has_route: candidate.route_length()?.is_some_and(|moves| moves > 0), ..answered })
    }

    fn choose_among_fresh(&mut self, is_level: bool) -> Result<Option<AnsweredCase>> {
        let (aim, patience) =
            if is_level { (Aim::Route, LEVEL_PATIENCE) } else { (one_of(&AIMS, &mut self.random), 1) };
        let most_effort = self.effort() + CHOOSING_EFFORT * patience as u64;
        let mut first: Option<AnsweredCase> = None;
        let mut valid = 0;
        let mut too_hard = 0;
        for attempt in 1..=DRAFTS * patience {
            if attempt > DRAFTS && first.is_none() {
                break;
            }
            let candidate = self.candidate(&Draft::default(), REPAIRS);
            let Some(candidate) = self.tolerate(candidate)? else {
                let may_be_too_large = self.style.side > 256 && attempt % 2 == 0;
                self.style = if may_be_too_large { self.style.eased(4096, i64::MAX) } else { self.style.widened() };
                continue;
            };
            let judged = if is_level { self.judge_level(&candidate) } else { self.judge(&candidate) };
            if judged.as_ref().is_err_and(|problem| problem.code.is_exhaustion()) {
                too_hard += 1;
                if !self.style.largest || too_hard > 1 {
                    self.ease(&candidate.draft);
                }
            } else if judged.is_err() && attempt % 4 == 0 {
                self.style = self.style.widened();
            }
            if let Some(answered) = self.tolerate(judged)? {
                valid += 1;
                let answered = if aim == Aim::Route { self.loosen(answered)? } else { answered };
                if aim.is_met(&answered, first.as_ref()) {
                    return Ok(Some(answered));
                }
                first.get_or_insert(answered);
            }
            if too_hard >= TOO_HARD && first.is_none() {
                return Err(self.give_up());
            }
            let has_enough = valid >= CANDIDATES * patience || (valid > 1 && self.effort() > most_effort);
            if has_enough || too_hard >= TOO_HARD || (first.is_none() && self.is_late()) {
                break;
            }
        }
        Ok(first)
    }

    fn ease(&mut self, draft: &Draft) {
        if self.guide().likeness.has_traits() && self.style.thinnings < THINNINGS {
            self.style.thinnings += 1;
            return;
        }
        let items = &self.generator.outline.items;
        let sides = draft.grids().flat_map(|(_, grid)| grid.size().map(|side| side as i64));
        let sizes = draft.ints().filter(|(id, _)| items[id.item].role.is_size()).map(|(_, size)| size);
        let longest_side = sides.chain(sizes).max().unwrap_or(1 << 12);
        let largest_int = draft.ints().map(|(_, int)| int.saturating_abs()).max().unwrap_or(0);
        self.style = self.style.eased(longest_side, largest_int);
    }

    /// For when the first drafts were all turned down.
    fn search_for_valid(&mut self, size: SizeClass) -> Result<AnsweredCase> {
        if let Some(answered) = self.draw_past_errors(size)? {
            return Ok(answered);
        }
        let failure = self.give_up();
        if !self.has_unmet_condition() || failure.code.is_exhaustion() {
            return Err(failure);
        }
        match self.meet_conditions(size)? {
            Some(answered) => Ok(answered),
            // The annealer stays where the spec has no error, so its own count would hide one that every case has.
            None if failure.code != Code::NoInput && !self.has_answer => Err(failure),
            None => Err(self.give_up()),
        }
    }

    fn has_unmet_condition(&self) -> bool {
        self.generator.conditions.iter().any(|condition| self.was_unmet(condition.span))
    }

    /// An error of the spec gives a search nothing to steer by, so this draws afresh until there is something else.
    fn draw_past_errors(&mut self, size: SizeClass) -> Result<Option<AnsweredCase>> {
        let code = self.give_up().code;
        if code == Code::NoInput || code.is_exhaustion() {
            return Ok(None);
        }
        let most_effort = self.effort() + ERROR_EFFORT;
        while self.may_go_on(most_effort) && !self.has_unmet_condition() {
            self.draw_style(size);
            let judged = self.candidate(&Draft::default(), REPAIRS).and_then(|candidate| self.judge(&candidate));
            let is_too_hard = judged.as_ref().is_err_and(|problem| problem.code.is_exhaustion());
            let answered = self.tolerate(judged)?;
            if answered.is_some() || is_too_hard {
                return Ok(answered);
            }
        }
        Ok(None)
    }

    /// For conditions that drafts do not meet by chance.
    fn meet_conditions(&mut self, size: SizeClass) -> Result<Option<AnsweredCase>> {
        let Generator { wanted, size: asked, .. } = self.generator;
        // A `require` is most easily met by shrinking the board, which would leave every input tiny.
        if *asked == SizeClass::Mixed && wanted.is_none() && self.deadline.is_none() {
            self.draw_style(size);
            if let Some(answered) = self.anneal(Annealer::new(None).keeping_sizes(), REQUIRE_EFFORT)? {
                return Ok(Some(answered));
            }
        }
        let effort = if wanted.is_some() { WHERE_EFFORT } else { REQUIRE_EFFORT };
        self.anneal(Annealer::new(None), if size == SizeClass::Max { LARGEST_EFFORT } else { effort })
    }

    fn anneal(&mut self, mut annealer: Annealer<'_>, effort: u64) -> Result<Option<AnsweredCase>> {
        let most_effort = self.effort() + effort;
        while self.may_go_on(most_effort) {
            annealer.step(self)?;
            if let Some((answered, _)) = annealer.best {
                return Ok(Some(answered));
            }
        }
        Ok(None)
    }

    /// Keeps the changes that make the best route no shorter, since most random boards are solved in a move or two.
    fn lengthen(&mut self, mut answered: AnsweredCase, most_effort: u64) -> Result<AnsweredCase> {
        let outline = &self.generator.outline;
        let mut longest = 0;
        let mut draft = answered.draft.clone();
        for _ in 0..one_of(&[12, 12, 40, 40, 120, 120, 500], &mut self.random) {
            if self.effort() > most_effort || outline.program.goal.is_none() {
                break;
            }
            let changed = self.with_route_of(&draft, longest);
            if let Some((length, changed)) = self.tolerate(changed)?.flatten()
                && changed.has_route
            {
                longest = length;
                answered = changed;
            }
            draft = answered.draft.clone();
            draft.mutate(outline, self.guide(), false, &mut self.random);
        }
        Ok(answered)
    }

    /// The length of the draft's best route, and its case, if that route has at least `least` moves.
    fn with_route_of(&mut self, draft: &Draft, least: usize) -> Result<Option<(usize, AnsweredCase)>> {
        let candidate = self.candidate(draft, 2)?;
        match candidate.route_length()? {
            Some(length) if length >= least => Ok(Some((length, self.judge(&candidate)?))),
            _ => Ok(None),
        }
    }

    /// Tries a case with no route on a larger amount, so that the cases with a route are not only the easy ones.
    fn loosen(&mut self, answered: AnsweredCase) -> Result<AnsweredCase> {
        let Some((id, drawn)) = self.some_amount(&answered) else { return Ok(answered) };
        if answered.has_route || self.style.largest {
            return Ok(answered);
        }
        match self.with_amount(&answered, id, drawn.saturating_add(self.style.side.saturating_mul(2)))? {
            Some(looser) if looser.case.has_route => Ok(looser.case),
            _ => Ok(answered),
        }
    }

    /// Lowers an amount to where the answer changes: the budget that is just enough, or just too little.
    fn tighten(&mut self, answered: AnsweredCase, most_effort: u64) -> Result<AnsweredCase> {
        let Some((id, drawn)) = self.some_amount(&answered) else { return Ok(answered) };
        if self.effort() >= most_effort {
            return Ok(answered);
        }
        let Some(mut low) = self.with_amount(&answered, id, 0)?.filter(|low| low.case.lines != answered.lines) else {
            return Ok(answered);
        };
        let mut high = WithAmount { amount: drawn, case: answered };
        while high.amount - low.amount > 1 && self.effort() < most_effort {
            let middle = self.with_amount(&high.case, id, low.amount.midpoint(high.amount))?;
            match middle.filter(|middle| low.amount < middle.amount && middle.amount < high.amount) {
                Some(middle) if middle.case.lines == high.case.lines => high = middle,
                Some(middle) => low = middle,
                None => break,
            }
        }
        Ok(if high.amount - low.amount == 1 && self.random.random_ratio(1, 3) { low.case } else { high.case })
    }

    fn some_amount(&mut self, answered: &AnsweredCase) -> Option<(DatumId, i64)> {
        let is_free_amount = |id: DatumId| {
            let item = &self.generator.outline.items[id.item];
            item.role == IntRole::Amount && item.fix.is_none()
        };
        let amounts: Vec<_> = answered.draft.ints().filter(|(id, int)| *int >= 0 && is_free_amount(*id)).collect();
        amounts.choose(&mut self.random).copied()
    }

    /// The case with the amount that is allowed nearest to `wanted`, if it is valid.
    fn with_amount(&mut self, answered: &AnsweredCase, id: DatumId, wanted: i64) -> Result<Option<WithAmount>> {
        let mut draft = answered.draft.clone();
        draft.set(id, Datum::Int(wanted));
        let judged = self.candidate(&draft, 0).and_then(|candidate| self.judge(&candidate));
        let Some(case) = self.tolerate(judged)? else { return Ok(None) };
        let amount = case.draft.get(id).int().filter(|amount| *amount >= 0);
        Ok(amount.map(|amount| WithAmount { amount, case }))
    }
}
