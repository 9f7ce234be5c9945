//! Why a puzzle has no solution. Every reason is a fact about the states that the search met.

use super::budgets::remedies;
use super::inquiry::Inquiry;
use super::panel::{KeyEntry, Panel};
use super::survey::Survey;
use crate::diagnostic::{Result, count, shorten};
use crate::engine::{Case, Model, Prospect, Strategy};
use crate::language::check::Expr;
use crate::tools::render::{Ink, Line, Look, Picture, Scene, bulleted, flow, unsolved_svg, wrapped};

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

    fn verdict(&self) -> &'static str {
        if self.opponent_wins { OPPONENT_WINS } else { NO_SOLUTION }
    }

    /// A map that stands alone needs none.
    pub fn heading<'p>(&self, panel: &'p Panel) -> Option<&'p str> {
        (self.panels.len() > 1 || !panel.is_map).then_some(&panel.title)
    }

    /// What the marks of the panels mean.
    pub fn key_lines(&self, scene: &Scene<'_>) -> Vec<Line> {
        self.key.iter().map(|(mark, ink, meaning)| scene.key((*mark, *ink), meaning)).collect()
    }

    pub fn lines(&self, scene: &Scene<'_>, look: Look) -> Vec<Line> {
        let (mut body, look) = (Vec::new(), look.indented());
        for reason in &self.reasons {
            body.extend(bulleted(reason, look.indented().width));
        }
        let mut drawings = Vec::new();
        for panel in &self.panels {
            drawings.push(Line::default());
            if let Some(heading) = self.heading(panel) {
                let heading = wrapped(&format!("{heading}:"), look.width);
                drawings.extend(heading.iter().map(|line| Line::new(line.text(), Ink::Strong)));
            }
            let shading = |cell: usize| panel.shade(cell);
            let picture = panel.picture(scene, &shading);
            drawings.extend(if panel.is_map { picture.board(look) } else { picture.with_readings(look) });
        }
        let legend = [scene.legend_of(&drawings, look.paint.is_some()), self.key_lines(scene)].concat();
        body.extend(drawings);
        if !self.panels.is_empty() && !legend.is_empty() {
            body.push(Line::default());
            body.extend(flow(legend, "   ", look.width));
        }
        [Line::new(self.verdict(), Ink::Bad), Line::default()]
            .into_iter()
            .chain(body.into_iter().map(Line::indented))
            .collect()
    }

    /// With the start, if there is no other panel.
    pub fn svg(&self, scene: &Scene<'_>) -> String {
        let shadings = Vec::from_iter(self.panels.iter().map(|panel| |cell: usize| panel.shade(cell)));
        let (start, mut pictures) = (scene.first_start(), Vec::new());
        for (panel, shading) in self.panels.iter().zip(&shadings) {
            pictures.push((self.heading(panel).unwrap_or_default(), panel.picture(scene, shading)));
        }
        if pictures.is_empty() {
            pictures.push(("", Picture::new(scene, &start)));
        }
        let key = [scene.legend(), self.key_lines(scene)].concat();
        unsolved_svg(self.verdict().trim_end_matches('.'), &pictures, key, &self.reasons)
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
