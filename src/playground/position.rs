//! A game as the page shows it.

use serde_json::{Value, json};

use super::path::Path;
use super::view::{LONGEST_LABEL, ink_name, view};
use crate::diagnostic::shorten;
use crate::tools::play::{Arrows, Game};
use crate::tools::render::Picture;

const MOVES_LISTED: usize = 300;
const LONGEST_GOAL: usize = 200;
/// The cells of a larger board are too small to hit, and a shape for each would make every move slow.
const MOST_PICKABLE: usize = 4_096;

pub(super) fn position(game: &Game<'_>) -> Value {
    let (model, listed, (notice, ink)) = (game.scene.model, game.listed(), game.notice());
    let has_pieces = game.pieces().len() > 1;
    let is_pointing = game.list_has_focus || game.arrows() == Arrows::BrowseList;
    let picture = Picture {
        chosen: game.piece.filter(|_| has_pieces),
        cursor: game.board_cursor(),
        pickable: game.scene.frame().is_some_and(|frame| frame.cells() <= MOST_PICKABLE),
        ..Picture::new(&game.scene, &game.now().state)
    };
    // The list is long enough to hold the move that the cursor is on.
    let shown = listed.iter().take(MOVES_LISTED.max(game.cursor + 1));
    let labels = shown.map(|choice| shorten(&game.choices.available[*choice].label, LONGEST_LABEL));
    json!({
        "view": view(&picture),
        "notice": [notice, ink_name(ink)],
        "movesMade": game.turns.len() - 1,
        "cost": game.now().cost.to_string(),
        "isSolved": game.solved,
        "canUndo": game.is_picking() || game.turns.len() > game.last_replies().len() + 1,
        "hasGoal": model.program().goal.is_some(),
        "hasOpponent": model.has_opponent(),
        "warns": game.warns,
        "starts": game.starts(),
        "listed": Vec::from_iter(labels),
        "available": listed.len(),
        "pointedAt": is_pointing.then_some(game.cursor),
        "refused": Vec::from_iter(&game.choices.refused),
        "arrows": match game.arrows() {
            Arrows::Steer => "steer",
            Arrows::MoveCursor => "cursor",
            Arrows::BrowseList => "list",
        },
        "hasPieces": has_pieces,
        "canVeer": game.can_veer(),
        "canToggleCursor": game.can_toggle_cursor(),
        "targets": Vec::from_iter(game.targets().iter().map(|target| target.cell)),
        "picked": game.picked(),
        "hinted": if game.list_has_focus { game.pointed_at() } else { Vec::new() },
        "played": path(game),
        "needsAdvice": game.needs_advice(),
        "goal": model.program().goal.as_ref().map(|goal| shorten(model.program().sources.text(goal.span), LONGEST_GOAL)),
        "givens": game.scene.givens(),
    })
}

fn path(game: &Game<'_>) -> Path {
    Path { start: game.start, moves: game.turns[1..].iter().map(|turn| turn.choice as u32).collect() }
}
