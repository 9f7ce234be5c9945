//! What the game has to say to the player.

use super::controls::Arrows;
use super::game::{Author, Game, Outlook};
use crate::diagnostic::{count, shorten};
use crate::tools::render::Ink;

const REPLIES_SHOWN: usize = 3;

impl Game<'_> {
    /// A sentence or two, or nothing.
    pub fn notice(&self) -> (String, Ink) {
        let (text, ink) = self.status();
        (format!("{}{text}", self.replies_made()).trim_end().to_owned(), ink)
    }

    /// What the opponent has just done, as a sentence and a space.
    fn replies_made(&self) -> String {
        let turns = self.last_replies();
        if turns.is_empty() || self.complaint.is_some() {
            return String::new();
        }
        let shown = &turns[turns.len().saturating_sub(REPLIES_SHOWN)..];
        let labels: Vec<String> = shown.iter().map(|turn| shorten(&turn.label, 30)).collect();
        let earlier = if shown.len() < turns.len() { "… " } else { "" };
        let has_guessed = turns.iter().any(|turn| turn.author == Author::Guesser);
        let verb = if has_guessed { "could not search, and guessed" } else { "played" };
        format!("The opponent {verb} {earlier}{}. ", labels.join(" "))
    }

    fn status(&self) -> (String, Ink) {
        let has_goal = self.scene.model.program().goal.is_some();
        let is_stuck = self.choices.available.is_empty();
        match (self.outlook(), &self.complaint) {
            _ if self.is_won() => {
                let moves = count(self.turns.len() - 1, "move");
                (format!("Solved in {moves}, at a cost of {}!{}", self.now().cost, self.rating()), Ink::Good)
            }
            (_, Some(complaint)) => (complaint.clone(), Ink::Plain),
            _ if self.solved => ("This puzzle is solved at its start.".into(), Ink::Good),
            _ if self.is_stalled => ("It can go on like this for ever: undo or restart.".into(), Ink::Bad),
            _ if self.awaits_opponent() => ("The opponent is thinking…".into(), Ink::Faint),
            _ if is_stuck && self.scene.model.has_opponent() => {
                ("No move is left, so the opponent wins: undo or restart.".into(), Ink::Bad)
            }
            _ if self.is_picking() => (self.prompt().into(), Ink::Plain),
            _ if self.wants_hint && !has_goal => ("No hint: the spec has no goal.".into(), Ink::Plain),
            _ if is_stuck && self.turns.len() > 1 => ("No move is left: undo or restart.".into(), Ink::Bad),
            (Some(Outlook::Lost), _) if has_goal && (self.warns || self.wants_hint) => (self.loss().into(), Ink::Bad),
            (Some(Outlook::Winnable { next, moves }), _) if self.wants_hint => {
                let label = shorten(&self.choices.available[*next].label, 60);
                let is_pointed_at = self.list_has_focus && self.listed().get(self.cursor) == Some(next);
                // A page may have no keyboard, and lights up the move's button.
                let how = if is_pointed_at && !cfg!(browser) { " Enter plays it." } else { "" };
                (format!("Hint: {label}, with {} to go.{how}", count(*moves, "move")), Ink::Hue(0))
            }
            (Some(Outlook::Unknown(why)), _) if self.wants_hint => (format!("No hint: {why}."), Ink::Plain),
            (None, _) if self.wants_hint => ("Searching for a hint…".into(), Ink::Faint),
            _ => (String::new(), Ink::Plain),
        }
    }

    /// How a win compares with the best route, if that is known and has the fewest moves.
    fn rating(&self) -> String {
        let model = self.scene.model;
        let Some(Outlook::Winnable { moves, .. }) = self.outlook_at_start() else { return String::new() };
        if model.program().effects.sets_cost || model.has_opponent() {
            String::new()
        } else if *moves == self.turns.len() - 1 {
            " No route is shorter.".to_owned()
        } else {
            format!(" It can be done in {moves}.")
        }
    }

    fn loss(&self) -> &'static str {
        let is_at_start = self.turns.len() == self.last_replies().len() + 1;
        match (self.scene.model.has_opponent(), is_at_start) {
            (true, true) => "Against best play, this cannot be won from its start.",
            (true, false) => "Against best play, this cannot be won: undo or restart.",
            (false, true) => "This puzzle cannot be won from its start.",
            (false, false) => "This can no longer be won: undo or restart.",
        }
    }

    fn prompt(&self) -> &'static str {
        match self.arrows() {
            Arrows::Steer => "Which way?",
            Arrows::MoveCursor => "Where to?",
            Arrows::BrowseList => "Which move? Pick one from the list.",
        }
    }
}
