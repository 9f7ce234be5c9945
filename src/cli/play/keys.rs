//! What each key does.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::diagnostic::Result;
use crate::language::board::Side;
use crate::tools::play::{Action, Game};

/// Why the player leaves a game.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Leave {
    NextCase,
    PreviousCase,
    Quit,
}

pub(super) fn press(game: &mut Game<'_>, key: KeyEvent) -> Result<Option<Leave>> {
    game.complaint = None;
    let steers = game.choices.have_sides();
    let action = match key.code {
        KeyCode::Char('c' | 'd') if key.modifiers.contains(KeyModifiers::CONTROL) => return Ok(Some(Leave::Quit)),
        KeyCode::Char('q') | KeyCode::Esc => return Ok(Some(Leave::Quit)),
        KeyCode::Char('n') if game.cases > 1 => return Ok(Some(Leave::NextCase)),
        KeyCode::Char('p') if game.cases > 1 => return Ok(Some(Leave::PreviousCase)),
        KeyCode::Down if steers => Action::Steer(Side::Down),
        KeyCode::Left if steers => Action::Steer(Side::Left),
        KeyCode::Right if steers => Action::Steer(Side::Right),
        KeyCode::Up if steers => Action::Steer(Side::Up),
        KeyCode::Down | KeyCode::Char('j') => Action::NextMove,
        KeyCode::Up | KeyCode::Char('k') => Action::PreviousMove,
        KeyCode::Tab | KeyCode::Right => Action::NextPiece,
        KeyCode::BackTab | KeyCode::Left => Action::PreviousPiece,
        KeyCode::Enter | KeyCode::Char(' ') => Action::Make(game.cursor),
        KeyCode::Char(digit @ '1'..='9') => Action::Make(digit as usize - '1' as usize),
        KeyCode::Char('u' | 'z') | KeyCode::Backspace => Action::Undo,
        KeyCode::Char('r') => Action::Restart,
        KeyCode::Char('s') => Action::NextStart,
        KeyCode::Char('h' | '?') => Action::Hint,
        _ => return Ok(None),
    };
    game.act(action)?;
    Ok(None)
}
