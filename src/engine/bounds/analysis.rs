//! Grounds the moves and then the goal, a little at a time, and changes which parts are shown until that succeeds.

use super::abstraction::Abstraction;
use super::disguises::disguises;
use super::ground::{Code, Grounding, Revision};
use super::operator::Content;
use super::operator::Operator;
use super::parity::Parity;
use super::parts::{MOST_PLACES, Part, Parts, Row, View};
use super::reach::{Census, Reach};
use super::twins::Twins;
use super::{Obstacle, Setting};
use crate::diagnostic::{Result, Span};
use crate::engine::puzzle::Layout;
use crate::language::check::Type;
use crate::language::eval::Value;

/// While its end is not in sight, grounding gets one step for so many states that the search has generated.
const STATES_PER_STEP: u64 = 32;
/// Once it is, it gets one for each, and so runs ahead by up to this many.
const MOST_STEPS_AHEAD: u64 = 1 << 22;
/// The steps between two looks at whether to go on.
const STRIDE: u64 = 1 << 12;
const MOST_STEPS: u64 = 1 << 26;

pub(super) struct Analysis {
    view: View,
    parts: Parts,
    censuses: Vec<Census>,
    moves: Grounding,
    goal: Grounding,
    /// These three are known once the moves are.
    reach: Reach,
    twins: Option<Twins>,
    contents: Vec<Option<Value>>,
    /// On views that were given up.
    wasted_steps: u64,
}

pub(super) enum Progress {
    Unfinished(Box<Analysis>),
    /// Until the search has done more work.
    Postponed(Box<Analysis>),
    Finished(Parts, Abstraction),
    Prevented(Obstacle, Span),
}

impl Analysis {
    /// At first it shows only the board, what the goal reads, and each `var` that is a cell or a direction.
    pub fn begin(setting: Setting<'_>, layout: &Layout) -> Result<Progress> {
        let (read, vars) = (setting.goal.expr.reads().vars, &setting.goal.puzzle.instance.program.vars);
        let is_shown = |var: &usize| read.contains(var) || matches!(vars[*var].ty, Type::Cell | Type::Direction);
        let mut shown = Vec::from_iter((0..vars.len()).filter(is_shown).map(Part::Var));
        shown.push(Part::Board);
        Self::with_view(setting, layout, View { shown, ..View::default() }, 0)
    }

    fn with_view(setting: Setting<'_>, layout: &Layout, view: View, wasted_steps: u64) -> Result<Progress> {
        let (puzzle, starts) =
            (setting.goal.puzzle, Vec::from_iter(setting.starts.chunks(layout.words).take(MOST_PLACES + 1)));
        let parts = if starts.len() > MOST_PLACES { None } else { Parts::new(puzzle, layout, &view, setting.starts)? };
        let Some(parts) = parts else { return Ok(Progress::Prevented(Obstacle::TooLarge, setting.goal.expr.span)) };
        let censuses = Vec::from_iter((0..parts.kinds.len()).map(|kind| Census::of(&parts, kind, &starts)));
        if let Some(kind) = censuses.iter().position(|census| census.overlaps) {
            let group = puzzle.schema.pieces[puzzle.schema.classes()[kind].start].group;
            return Ok(Progress::Prevented(Obstacle::Overlap, puzzle.instance.program.groups[group].name.span));
        }
        let (moves, goal, reach, twins, contents) = Default::default();
        Ok(Progress::Unfinished(
            Self { view, parts, censuses, moves, goal, reach, twins, contents, wasted_steps }.into(),
        ))
    }

    /// Goes on for as long as `work` pays, or until the view is revised or the moves are done.
    pub fn advance(mut self: Box<Self>, setting: Setting<'_>, layout: &Layout, work: u64) -> Result<Progress> {
        let spent_elsewhere = self.wasted_steps + if self.moves.is_finished() { self.moves.steps } else { 0 };
        let (code, grounding) = if self.moves.is_finished() {
            (Code::Goal(&self.contents), &mut self.goal)
        } else {
            (Code::Moves, &mut self.moves)
        };
        while !grounding.is_finished() {
            let spent = spent_elsewhere + grounding.steps;
            if spent > MOST_STEPS {
                let span = grounding.last_span.unwrap_or(setting.goal.expr.span);
                return Ok(Progress::Prevented(Obstacle::ManyWays, span));
            }
            let ahead = work.min(work / STATES_PER_STEP + MOST_STEPS_AHEAD);
            if spent > work / STATES_PER_STEP && !grounding.is_near_end(ahead.saturating_sub(spent_elsewhere)) {
                return Ok(Progress::Postponed(self));
            }
            let until = grounding.steps + STRIDE;
            if let Some((revision, span)) = grounding.resume(code, setting.goal, layout, &self.parts, until)? {
                return self.revised(setting, layout, revision, span);
            }
        }
        if !self.goal.is_finished() {
            self.study_moves(&Vec::from_iter(setting.starts.chunks(layout.words)));
            return Ok(Progress::Unfinished(self));
        }
        if let Some(twins) = &self.twins {
            self.goal.rewrite(|operator| twins.informed(operator));
        }
        self.goal.rewrite(|operator| self.reach.narrowed(operator));
        self.drop_goals_by_parity(&Vec::from_iter(setting.starts.chunks(layout.words)));
        let abstraction = Abstraction::new(&self.parts, &self.censuses, &self.reach, &self.moves, &self.goal);
        if !abstraction.as_ref().is_some_and(Abstraction::is_additive)
            && let Some(var) = self.list_of_places()
        {
            return self.revised(setting, layout, Revision::ByEntry(var), setting.goal.expr.span);
        }
        Ok(match abstraction {
            Some(abstraction) => Progress::Finished(self.parts, abstraction),
            None => self.excuse(setting),
        })
    }

    /// A list that moves write only known values to. It is likely to say where things are, rather than what is there.
    fn list_of_places(&self) -> Option<usize> {
        let copies = |row: &Row| {
            let mut writes = self.moves.operators.keys().flat_map(|operator| operator.writes_to(row));
            writes.any(|(_, content)| matches!(content, Content::From(_)))
        };
        self.parts.rows.iter().find_map(|row| match row.part {
            Part::Var(var) if !self.view.by_entry.contains(&var) && !copies(row) => Some(var),
            _ => None,
        })
    }

    /// Finds what holds in every state that can be reached, and tells the operators.
    fn study_moves(&mut self, starts: &[&[u64]]) {
        self.twins = Twins::find(&self.parts, &self.moves, starts);
        if let Some(twins) = &self.twins {
            self.moves.rewrite(|operator| twins.informed(operator));
        }
        self.reach = Reach::new(&self.parts, &self.censuses, self.moves.operators.keys().collect());
        self.moves.rewrite(|operator| self.reach.narrowed(operator));
        self.contents = self.steady_contents();
        let operators = Vec::from_iter(self.moves.operators.keys());
        for row in 0..self.parts.rows.len() {
            for codes in disguises(&self.parts.rows[row], &self.censuses, &operators) {
                self.parts.add_values(row, codes);
                self.censuses.push(Census::of(&self.parts, self.parts.kinds.len() - 1, starts));
            }
        }
    }

    fn drop_goals_by_parity(&mut self, starts: &[&[u64]]) {
        let operators = Vec::from_iter(self.moves.operators.keys());
        for row in (0..self.parts.rows.len()).filter(|row| self.contents[*row].is_some()) {
            if let Some(parity) = Parity::find(&self.parts, row, &operators, starts) {
                self.goal.operators.retain(|goal, _| !parity.rules_out(&self.parts, goal));
            }
        }
    }

    /// The operators of the moves, once they are all known.
    pub fn grounded_moves(&self) -> Option<(&Parts, impl Iterator<Item = &Operator>)> {
        self.moves.is_finished().then(|| (&self.parts, self.moves.operators.keys()))
    }

    /// The code that is being grounded.
    pub fn span(&self) -> Option<Span> {
        self.goal.last_span.or(self.moves.last_span)
    }

    fn excuse(&self, setting: Setting<'_>) -> Progress {
        let reads = setting.goal.expr.reads();
        let is_read = |part: &Part| if let Part::Var(var) = part { reads.vars.contains(var) } else { reads.tiles };
        match self.view.barred.iter().find(|(part, _)| is_read(part)) {
            Some((_, span)) => Progress::Prevented(Obstacle::Opaque, *span),
            None if let Some(doubt) = self.goal.doubt => Progress::Prevented(Obstacle::Opaque, doubt),
            None => Progress::Prevented(Obstacle::VagueGoal, setting.goal.expr.span),
        }
    }

    /// Each part is shown once at most, and hidden again once at most, so revisions come to an end.
    fn revised(self, setting: Setting<'_>, layout: &Layout, revision: Revision, span: Span) -> Result<Progress> {
        let mut view = self.view;
        let is_untried = |part: &Part| !view.shown.contains(part) && view.barred.iter().all(|barred| barred.0 != *part);
        match revision {
            Revision::Parts { wanted: Some(part), .. } if is_untried(&part) => view.shown.push(part),
            Revision::Parts { written: Some(part), .. } => {
                view.shown.retain(|shown| *shown != part);
                view.barred.push((part, span));
            }
            Revision::Parts { .. } => return Ok(Progress::Prevented(Obstacle::Opaque, span)),
            Revision::ByEntry(var) => view.by_entry.push(var),
            Revision::PiecesRoam => view.pieces_roam = true,
            Revision::GiveUp(obstacle) => return Ok(Progress::Prevented(obstacle, span)),
        }
        Self::with_view(setting, layout, view, self.wasted_steps + self.moves.steps + self.goal.steps + STRIDE)
    }

    /// For each row that every start fills with the same values, and that moves only permute, those values ascending.
    fn steady_contents(&self) -> Vec<Option<Value>> {
        let is_steady = |kind: usize| {
            let census = &self.censuses[kind];
            let mut operators = self.moves.operators.keys();
            census.fewest == census.most && operators.all(|operator| !operator.action(&self.parts, kind).creates)
        };
        let contents = |row: &Row| {
            let kinds = row.first_kind..row.first_kind + row.values.len();
            let values =
                kinds.clone().zip(&row.values).flat_map(|(kind, value)| vec![value.clone(); self.censuses[kind].most]);
            kinds.into_iter().all(is_steady).then(|| Value::list(values.collect()))
        };
        self.parts.rows.iter().map(contents).collect()
    }
}
