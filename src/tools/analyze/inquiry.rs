//! Picks the reasons that a survey supports, in the order that a person would give them, and draws them.

use super::gates::{Gate, Site, gates};
use super::ground::{Miss, Region, absence};
use super::panel::{NEAREST, NEVER, Panel, REACHED, STOPPED, STRANDED, WRONG};
use super::plain::NOT_ALLOWED;
use super::stranded::Stranded;
use super::survey::Survey;
use super::words::cell_with_tile;
use super::{Stop, Unsolved, place, quote};
use crate::diagnostic::{Result, count, listing, shorten};
use crate::language::check::Expr;
use crate::language::eval::{Attempt, Blocked, State};
use crate::tools::render::Scene;

const GATES_NAMED: usize = 3;
const NEVER_RIGHT: &str = "never as the goal asks";

pub(super) struct Inquiry<'a> {
    scene: &'a Scene<'a>,
    survey: &'a Survey<'a>,
    found: &'a mut Unsolved,
    /// The first start, with what is never reached.
    map: Panel,
    /// The footprints that the marks of the map are about.
    shown: Option<usize>,
    /// The moves whose refusal has been told.
    told: Vec<usize>,
}

impl<'a> Inquiry<'a> {
    /// What it has found before an error stays in `found`.
    pub fn hold(scene: &'a Scene<'a>, survey: &'a Survey<'a>, goal: &'a Expr, found: &'a mut Unsolved) -> Result<()> {
        let mut map = Panel::new("From the start".to_owned(), survey.first.clone());
        map.is_map = true;
        let mut inquiry = Self { scene, survey, found, map, shown: None, told: Vec::new() };
        let outcome = inquiry.add_reasons(goal);
        if !inquiry.map.is_blank() {
            inquiry.found.panels.insert(0, inquiry.map);
        }
        outcome
    }

    fn add_reasons(&mut self, goal: &'a Expr) -> Result<()> {
        let (scene, survey) = (self.scene, self.survey);
        let stranded = Stranded::find(scene, survey);
        let is_stranded = stranded.as_ref().is_ok_and(|stranded| !stranded.reasons.is_empty());
        if survey.cut_short.is_some() {
            self.add_stranded(stranded.unwrap_or_default());
            self.add_best(&[]);
            return Ok(());
        }
        if let Ok(board) = scene.model.instance().board() {
            self.say(scene.destinations.iter().filter_map(|place| absence(scene, survey, board, place)));
        }
        self.add_stranded(stranded?);
        let (gates, interruption) = match gates(scene, survey, goal) {
            Ok(gates) => (gates, Ok(())),
            Err(problem) => (Vec::new(), Err(problem)),
        };
        self.add_sited_gates(&gates);
        if !is_stranded {
            self.add_misses();
        }
        let lacking = if survey.is_thorough() { self.add_lacks() } else { Vec::new() };
        let has_best = self.add_best(&lacking);
        if let Some(gate) = gates.first().filter(|gate| gate.site.is_none()) {
            self.add_refused_move(gate);
        }
        if survey.is_thorough() {
            self.add_unavailable_moves();
        }
        if self.found.reasons.is_empty() {
            self.add_number_of_states(goal);
        }
        if self.shown.is_some() || !(has_best || is_stranded) {
            self.add_region();
        }
        interruption
    }

    fn say(&mut self, reasons: impl IntoIterator<Item = String>) {
        self.found.reasons.extend(reasons);
    }

    fn add_stranded(&mut self, Stranded { reasons, pieces, targets }: Stranded) {
        self.say(reasons);
        self.map.mark(&pieces, STRANDED, "reaches no goal cell", &mut self.found.key);
        self.map.mark(&targets, NEVER, NEVER_RIGHT, &mut self.found.key);
    }

    fn add_sited_gates(&mut self, gates: &[Gate]) {
        let mut causes = Vec::new();
        for gate in gates {
            let Some(Site { cell, mover }) = gate.site else { continue };
            let (cause, site) = (self.cause(&self.stop(gate)), cell_with_tile(self.scene, cell));
            // The map shows the others that are stopped in the same way.
            if causes.contains(&cause) || causes.len() < GATES_NAMED {
                self.map.mark(&[cell], STOPPED, "stopped here", &mut self.found.key);
            }
            if causes.contains(&cause) || causes.len() == GATES_NAMED {
                continue;
            }
            let what = match mover {
                Some(mover) => format!("`{}` is kept from {site}", self.survey.footprints[mover].mover.name),
                None => format!("`{}` may not change {site}", shorten(&gate.label, 60)),
            };
            let beyond = if self.opens_the_way(gate) { ", past which the goal can be reached" } else { "" };
            self.say([format!("{what}{beyond}: {cause}")]);
            self.shown = self.shown.or(mover);
            self.told.push(gate.refusal.move_index);
            causes.push(cause);
        }
    }

    fn add_refused_move(&mut self, gate: &Gate) {
        // A move that is never available has a reason of its own.
        if self.survey.is_thorough() && self.survey.blocks[gate.refusal.move_index].is_some() {
            return;
        }
        let when =
            if gate.depth == 0 { "at the start".to_owned() } else { format!("after {}", count(gate.depth, "move")) };
        let (label, stop) = (shorten(&gate.label, 60), self.stop(gate));
        let beyond = match self.opens_the_way(gate) {
            true => " would lead to a solution, but",
            false if stop.reason.is_some() => "",
            false => return,
        };
        self.say([format!("{when}, `{label}`{beyond} is refused: {}", self.cause(&stop))]);
        if self.found.panels.iter().all(|panel| panel.state != gate.state) {
            self.found.panels.push(Panel::new(format!("Where `{label}` is refused"), gate.state.clone()));
        }
    }

    fn opens_the_way(&self, gate: &Gate) -> bool {
        gate.is_all_that_stops && !self.scene.model.has_opponent()
    }

    fn stop(&self, Gate { state, refusal, .. }: &Gate) -> Stop {
        let is_meant = |attempt: &Attempt<'_>| {
            attempt.move_index == refusal.move_index && attempt.arguments.starts_with(&refusal.arguments)
        };
        Stop::new(self.scene.model, state, refusal.blocked, is_meant)
    }

    fn cause(&self, stop: &Stop) -> String {
        let (program, span, words) = (self.scene.model.program(), stop.blocked.span, stop.in_plain_words());
        match stop.reason {
            Some(_) => format!("{words}{}", place(program, span)),
            None if words == NOT_ALLOWED => format!("it fails {}", quote(program, span)),
            None => format!("{words}; see {}", quote(program, span)),
        }
    }

    fn add_misses(&mut self) {
        for place in &self.scene.destinations {
            let footprints = &self.survey.footprints;
            let Some(mover) = footprints.iter().position(|own| Some(own.mover.subject) == place.subject) else {
                continue;
            };
            let Some(Miss { reasons, nearest }) = Miss::of(self.scene, &footprints[mover], place) else { continue };
            self.say(reasons);
            let is_shown = *self.shown.get_or_insert(mover) == mover;
            if let Some([near, goal]) = nearest.filter(|_| is_shown) {
                self.map.mark(&[near], NEAREST, "the nearest miss", &mut self.found.key);
                self.map.focus.push(goal);
            }
        }
    }

    /// Gives the cells that they name.
    fn add_lacks(&mut self) -> Vec<usize> {
        let mut cells = Vec::new();
        for lack in self.survey.progress.lacks(self.scene) {
            if lack.cells.is_empty() || !lack.cells.iter().all(|cell| self.map.is_marked(*cell)) {
                self.say([lack.reason]);
                cells.extend(lack.cells);
            }
        }
        cells
    }

    /// Whether there is one. The cells that are `lacking` are marked on it, or else on the map.
    fn add_best(&mut self, lacking: &[usize]) -> bool {
        let Some(best) = self.survey.progress.best(self.scene) else {
            self.map.mark(lacking, NEVER, NEVER_RIGHT, &mut self.found.key);
            return false;
        };
        let among = if self.survey.is_thorough() { "" } else { " found" };
        let is_start = best.state == self.survey.first;
        self.say([format!(
            "the best state{among}{} {}",
            if is_start { ", which is the start," } else { "" },
            best.verdict
        )]);
        if is_start && !self.map.is_blank() {
            self.map.title = format!("The start, which is the best state{among}, with {}", best.score);
            self.map.mark(lacking, NEVER, NEVER_RIGHT, &mut self.found.key);
            return true;
        }
        let mut panel = Panel::new(format!("The best state{among}, with {}", best.score), best.state);
        panel.mark(lacking, NEVER, NEVER_RIGHT, &mut self.found.key);
        panel.mark(&best.wrong, WRONG, "not as the goal asks", &mut self.found.key);
        self.found.panels.push(panel);
        true
    }

    fn add_unavailable_moves(&mut self) {
        let (model, program) = (self.scene.model, self.scene.model.program());
        for (index, (definition, blocks)) in program.moves.iter().zip(&self.survey.blocks).enumerate() {
            let Some(blocks) = blocks.as_ref().filter(|_| !self.told.contains(&index)) else { continue };
            let describe = |(blocked, state): (&Blocked, &State)| {
                Stop::new(model, state, *blocked, |attempt| attempt.move_index == index).describe(program)
            };
            let blocks: Vec<String> = blocks.iter().map(describe).collect();
            let cause = if blocks.is_empty() {
                "a parameter has no values".to_owned()
            } else {
                format!("it is stopped by {}", listing(&blocks, "or by"))
            };
            self.say([format!("the move `{}` is never available: {cause}", definition.name.text)]);
        }
        if program.moves.is_empty() {
            self.say(["the spec has no moves".to_owned()]);
        }
    }

    fn add_number_of_states(&mut self, goal: &Expr) {
        let program = self.scene.model.program();
        // Where budgets are pruned, not every state is met.
        let states = if program.budgets.is_empty() {
            format!("the {} that can be reached", count(self.survey.states as usize, "state"))
        } else {
            "every state that can be reached".to_owned()
        };
        self.say([format!("{} is false in {states}", quote(program, goal.span))]);
    }

    /// That of the mover that the marks are about, or else of the first that ever moves.
    fn add_region(&mut self) {
        let footprints = self.survey.footprints.iter().enumerate();
        let mut footprints = footprints.filter(|(mover, _)| self.shown.is_none_or(|shown| shown == *mover));
        let found = footprints.find_map(|(_, own)| Some((&own.mover.name, Region::of(self.scene, self.survey, own)?)));
        let Some((name, Region { cells, size, out_of })) = found else { return self.add_standstill() };
        self.say([format!("`{name}` can rest on {} of {out_of}", count(size, "cell"))]);
        self.found.key.insert(0, (REACHED.0, REACHED.1, format!("where {name} can rest")));
        self.map.region = cells;
    }

    /// A move that is never available says more.
    fn add_standstill(&mut self) {
        if let Some(lead) = self.scene.lead()
            && lead.tokens.clone().all(|piece| self.survey.fixed.contains(&piece))
            && self.survey.blocks.iter().all(Option::is_none)
        {
            self.say([format!("`{}` can never leave the start", lead.name)]);
        }
    }
}
