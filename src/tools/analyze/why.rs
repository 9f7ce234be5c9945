//! Why a puzzle has no solution. Every reason is a fact about the states that the search met.

use super::budgets::remedies;
use super::inquiry::Inquiry;
use super::panel::{KeyEntry, Panel};
use super::survey::Survey;
use crate::diagnostic::{Result, count, shorten};
use crate::engine::{Case, Model, Prospect, Strategy};
use crate::language::check::Expr;
use crate::tools::render::{Ink, Line, Look, Picture, Scene, bulleted, flow, wrapped};

pub(crate) const NO_SOLUTION: &str = "No solution.";
pub(crate) const OPPONENT_WINS: &str = "No solution: the opponent wins.";
/// Of the play by which an opponent wins.
const MOVES_SHOWN: usize = 40;

#[derive(Default)]
pub(crate) struct Unsolved {
    /// The most useful first.
    pub reasons: Vec<String>,
    /// Whether there is an opponent, and a start to play it from.
    pub opponent_wins: bool,
    pub panels: Vec<Panel>,
    /// Of the marks of all the panels.
    pub key: Vec<KeyEntry>,
}

impl Unsolved {
    /// Call it only once a search has found no route to `goal`.
    pub fn explain(case: &Case, scene: &Scene<'_>, goal: &Expr) -> Self {
        let opponent_wins = scene.model.has_opponent() && scene.model.starts().len() > 0;
        let mut unsolved = Self { opponent_wins, ..Self::default() };
        // The answer stands even if looking for its reasons runs into a limit.
        if let Err(problem) = unsolved.investigate(case, scene, goal) {
            let known = if opponent_wins {
                "no way of playing is sure to reach the goal"
            } else {
                "no state that can be reached meets the goal"
            };
            unsolved.reasons.push(format!("{known}; while looking for why, {}", problem.message));
        }
        let mut said = indexmap::IndexSet::new();
        unsolved.reasons.retain(|reason| said.insert(reason.clone()));
        unsolved
    }

    fn investigate(&mut self, case: &Case, scene: &Scene<'_>, goal: &Expr) -> Result<()> {
        if scene.model.starts().len() == 0 {
            self.reasons.push(format!("there is no start state: {}", scene.model.why_no_start()));
            return Ok(());
        }
        if self.opponent_wins {
            let strategy = scene.model.strategy(None, scene.model.meter())?;
            if strategy.has_route() {
                self.reasons.push(how_the_opponent_wins(scene.model, &strategy)?);
                self.reasons.push("the goal could be reached if the opponent helped".to_owned());
                self.reasons.extend(remedies(case, scene.model, strategy.states() as u64));
                return Ok(());
            }
            self.reasons.push("the goal could not be reached even if the opponent helped".to_owned());
        }
        let survey = Survey::new(scene, goal)?;
        if survey.cut_short.is_none() {
            self.reasons.extend(remedies(case, scene.model, survey.states));
        }
        Inquiry::hold(scene, &survey, goal, self)?;
        survey.cut_short.map_or(Ok(()), Err)
    }

    /// Of the start's board.
    pub fn shade(&self, cell: usize) -> Option<(char, Ink)> {
        self.panels.iter().find(|panel| panel.is_map)?.shade(cell)
    }

    pub fn focus(&self) -> Vec<usize> {
        self.panels.iter().filter(|panel| panel.is_map).flat_map(|panel| panel.focus.clone()).collect()
    }

    pub fn lines(&self, scene: &Scene<'_>, look: Look) -> Vec<Line> {
        let (mut body, look) = (Vec::new(), look.indented());
        for reason in &self.reasons {
            body.extend(bulleted(reason, look.indented().width));
        }
        for panel in &self.panels {
            body.push(Line::default());
            if self.panels.len() > 1 || !panel.is_map {
                let title = wrapped(&format!("{}:", panel.title), look.width);
                body.extend(title.iter().map(|line| Line::new(line.text(), Ink::Strong)));
            }
            let shading = |cell: usize| panel.shade(cell);
            let picture =
                Picture { shading: Some(&shading), focus: panel.focus.clone(), ..Picture::new(scene, &panel.state) };
            body.extend(if panel.is_map { picture.board(look) } else { picture.with_readings(look) });
        }
        let mut legend = scene.legend();
        for (mark, ink, meaning) in &self.key {
            legend.push(Line::new(mark.to_string(), *ink).with(format!(" {meaning}"), Ink::Plain));
        }
        if !self.panels.is_empty() && !legend.is_empty() {
            body.push(Line::default());
            body.extend(flow(legend, "   ", look.width));
        }
        [Line::new(if self.opponent_wins { OPPONENT_WINS } else { NO_SOLUTION }, Ink::Bad), Line::default()]
            .into_iter()
            .chain(body.into_iter().map(Line::indented))
            .collect()
    }
}

/// From the start at which we hold out longest.
fn how_the_opponent_wins(model: Model<'_>, strategy: &Strategy) -> Result<String> {
    let mut longest = None;
    for start in model.starts() {
        let Some(Prospect::Trapped(moves)) = strategy.prospect(&start) else {
            return Ok("the opponent can keep play from the goal, and at best it goes on for ever".to_owned());
        };
        if longest.as_ref().is_none_or(|(most, _)| moves > *most) {
            longest = Some((moves, start));
        }
    }
    let Some((moves @ 1.., mut state)) = longest else { return Ok("no move is available at the start".to_owned()) };
    let mut labels = Vec::new();
    while let Some(position) = strategy.best_move(&state).filter(|_| labels.len() < MOVES_SHOWN) {
        let successor = model.successors(&state)?.swap_remove(position);
        labels.push(shorten(&successor.label, 60));
        state = model.pack(&successor.state);
    }
    let more = if moves > labels.len() { " …" } else { "" };
    let (moves, labels) = (count(moves, "move"), labels.join(" "));
    Ok(format!("the opponent can force a state with no move, in {moves} of best play: {labels}{more}"))
}
