//! What each key does.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::diagnostic::Result;
use crate::language::board::Side;
use crate::tools::play::{Action, Arrows, Game};
use crate::tools::render::{Ink, Line};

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
        KeyCode::Enter if game.cases > 1 && game.is_won() => return Ok(Some(Leave::NextCase)),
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

/// The keys that do something now.
pub(super) fn offered(game: &Game<'_>) -> Vec<Line> {
    let (arrows, is_picking) = (game.arrows(), game.is_picking());
    let has_cursor = arrows == Arrows::MoveCursor;
    let has_rivals = game.pieces().len() > 1 && !(has_cursor && is_picking);
    let moving = [
        (arrows == Arrows::Steer, "←↑↓→", "move"),
        (has_cursor, "←↑↓→", "cursor"),
        (arrows == Arrows::BrowseList, "↑↓", "choose"),
        (game.can_veer(), "Home/PgUp/End/PgDn", "↖↗↙↘"),
        (has_rivals, "Tab", "piece"),
        (has_cursor && !has_rivals, "Tab", "next"),
        (arrows != Arrows::BrowseList, "j/k", "list"),
        (true, "Enter", if has_cursor && !game.list_has_focus { "pick" } else { "play" }),
        (is_picking, "Esc", "put down"),
        (!is_picking && game.can_toggle_cursor() && !has_cursor, "c", "cursor"),
        (!is_picking && has_cursor && game.choices.have_sides(), "c", "steer"),
    ];
    let others = [
        (true, "u", "undo"),
        (true, "r", "restart"),
        (!game.solved, "h", "hint"),
        (!game.solved, "w", if game.warns { "hide warning" } else { "warn" }),
        (game.starts() > 1, "s", "start"),
        (game.cases > 1, "n/p", "case"),
        (true, "q", "quit"),
    ];
    let keys = moving.into_iter().filter(|_| !game.is_won()).chain(others).filter(|key| key.0);
    keys.map(|(_, key, action)| Line::new(key, Ink::Strong).with(format!(" {action}"), Ink::Faint)).collect()
}
