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
    let action = match key.code {
        KeyCode::Char('c' | 'd') if key.modifiers.contains(KeyModifiers::CONTROL) => return Ok(Some(Leave::Quit)),
        KeyCode::Esc if game.is_picking() => Action::Cancel,
        KeyCode::Char('q') | KeyCode::Esc => return Ok(Some(Leave::Quit)),
        KeyCode::Char('n') if game.cases > 1 => return Ok(Some(Leave::NextCase)),
        KeyCode::Char('p') if game.cases > 1 => return Ok(Some(Leave::PreviousCase)),
        KeyCode::Down => Action::Arrow(Side::Down),
        KeyCode::Left => Action::Arrow(Side::Left),
        KeyCode::Right => Action::Arrow(Side::Right),
        KeyCode::Up => Action::Arrow(Side::Up),
        KeyCode::Home => Action::Veer(Side::Up, Side::Left),
        KeyCode::PageUp => Action::Veer(Side::Up, Side::Right),
        KeyCode::End => Action::Veer(Side::Down, Side::Left),
        KeyCode::PageDown => Action::Veer(Side::Down, Side::Right),
        KeyCode::Char('c') => Action::ToggleCursor,
        KeyCode::Char('w') => Action::ToggleWarning,
        KeyCode::Char('j') => Action::NextMove,
        KeyCode::Char('k') => Action::PreviousMove,
        KeyCode::Tab => Action::NextPiece,
        KeyCode::BackTab => Action::PreviousPiece,
        KeyCode::Enter | KeyCode::Char(' ') => Action::Confirm,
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
