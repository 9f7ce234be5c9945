//! Draws a game on the screen.

use ratatui::Frame;
use ratatui::backend::FromCrossterm;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Span, Text};

use crate::cli::colour::style;
use crate::diagnostic::{FileId, count, shorten};
use crate::tools::play::{Author, Game, Outlook};
use crate::tools::render::{Ink, Line, Look, Picture, flow, wrapped};

const LIST_WIDTH: usize = 30;
const NOTICE_HEIGHT: u16 = 2;
const REPLIES_SHOWN: usize = 3;

pub(super) fn draw(frame: &mut Frame<'_>, game: &Game<'_>, colour: bool) {
    let area = frame.area().inner(Margin::new(1, 0));
    let width = usize::from(area.width);
    let (legend, keys) = (flow(game.scene.legend(), "   ", width), flow(keys(game), "  ", width));
    let heights = [2, 0, legend.len() as u16 + 1, NOTICE_HEIGHT, keys.len() as u16];
    let heights = heights.map(|height| if height == 0 { Constraint::Fill(1) } else { Constraint::Length(height) });
    let [top, middle, below, notice_area, bottom] = Layout::vertical(heights).areas(area);

    let (state, chosen) = (&game.now().state, game.piece.filter(|_| game.pieces().len() > 1));
    let readings = flow(game.scene.readings(state).iter().flat_map(|text| wrapped(text, width / 2)), "  ", width / 2);
    let room = width.saturating_sub(LIST_WIDTH.min(width / 3));
    let look = Look { paint: None, width: room, height: usize::from(middle.height).saturating_sub(readings.len() + 1) };
    let board = [Picture { chosen, ..Picture::new(&game.scene, state) }.board(look), readings].concat();
    let taken = (board.iter().map(Line::width).max().unwrap_or(0) + 4).max(20).min(room);
    let [left, right] = Layout::horizontal([Constraint::Length(taken as u16), Constraint::Fill(1)]).areas(middle);

    let (text, ink) = notice(game);
    let notice = wrapped(&(replies(game) + &text), width).iter().map(|line| Line::new(line.text(), ink)).collect();
    let parts: [(Vec<Line>, Rect); 6] = [
        (vec![title(game)], top),
        (board, left),
        (moves(game, usize::from(right.height)), right),
        (legend, below),
        (notice, notice_area),
        (keys, bottom),
    ];
    for (lines, area) in parts {
        let span = |(text, ink): &(String, Ink)| {
            Span::styled(text.clone(), if colour { Style::from_crossterm(style(*ink)) } else { Style::new() })
        };
        let lines = lines.iter().map(|line| ratatui::text::Line::from_iter(line.spans().iter().map(span)));
        frame.render_widget(Text::from_iter(lines), area);
    }
}

fn title(game: &Game<'_>) -> Line {
    let spec = game.scene.model.program().sources.get(FileId::MAIN);
    let name = spec.and_then(|spec| spec.name.rsplit(['/', '\\']).next()).unwrap_or_default();
    let facts = [
        (game.cases > 1).then(|| format!("case {} of {}", game.scene.model.instance().case, game.cases)),
        (game.starts() > 1).then(|| format!("start {} of {}", game.start + 1, game.starts())),
        Some(format!("{}, cost {}", count(game.turns.len() - 1, "move"), game.now().cost)),
    ];
    facts
        .into_iter()
        .flatten()
        .fold(Line::new(name, Ink::Strong), |line, fact| line.with(format!("   {fact}"), Ink::Plain))
}

/// As much of the list as fits, around the cursor.
fn moves(game: &Game<'_>, height: usize) -> Vec<Line> {
    let (listed, rows) = (game.listed(), height.saturating_sub(1).max(1));
    let first = (game.cursor + 1).saturating_sub(rows);
    let row = |(place, choice): (usize, &usize)| {
        let (pointer, ink) = if place == game.cursor { (">", Ink::Strong) } else { (" ", Ink::Plain) };
        let digit = if place < 9 { (place + 1).to_string() } else { " ".to_owned() };
        let label = shorten(&game.choices.available[*choice].label, 60);
        Line::new(pointer, ink).with(format!(" {digit} "), Ink::Faint).with(label, ink)
    };
    let more = (first + rows < listed.len())
        .then(|| Line::new(format!("    {} more", listed.len() - first - rows), Ink::Faint));
    let refused =
        game.choices.refused.iter().map(|(label, reason)| {
            Line::new(format!("  ✗ {}: {}", shorten(label, 60), shorten(reason, 200)), Ink::Faint)
        });
    listed.iter().enumerate().skip(first).take(rows).map(row).chain(more).chain(refused).collect()
}

/// What the opponent has just done, as a sentence and a space.
fn replies(game: &Game<'_>) -> String {
    let turns = game.last_replies();
    if turns.is_empty() || game.complaint.is_some() {
        return String::new();
    }
    let shown = &turns[turns.len().saturating_sub(REPLIES_SHOWN)..];
    let labels: Vec<String> = shown.iter().map(|turn| shorten(&turn.label, 30)).collect();
    let earlier = if shown.len() < turns.len() { "… " } else { "" };
    let has_guessed = turns.iter().any(|turn| turn.author == Author::Guesser);
    let verb = if has_guessed { "could not search, and guessed" } else { "played" };
    format!("The opponent {verb} {earlier}{}. ", labels.join(" "))
}

fn notice(game: &Game<'_>) -> (String, Ink) {
    let has_goal = game.scene.model.program().goal.is_some();
    let has_opponent = game.scene.model.has_opponent();
    match (game.outlook(), &game.complaint) {
        _ if game.solved => {
            (format!("Solved in {}, at a cost of {}!", count(game.turns.len() - 1, "move"), game.now().cost), Ink::Good)
        }
        (_, Some(complaint)) => (complaint.clone(), Ink::Plain),
        _ if game.is_stalled => ("It can go on like this for ever: undo or restart.".into(), Ink::Bad),
        _ if game.awaits_opponent() => ("The opponent is thinking…".into(), Ink::Faint),
        _ if has_opponent && game.choices.available.is_empty() => {
            ("No move is left, so the opponent wins: undo or restart.".into(), Ink::Bad)
        }
        _ if game.wants_hint && !has_goal => ("No hint: the spec has no goal.".into(), Ink::Plain),
        _ if !has_goal => (String::new(), Ink::Plain),
        (Some(Outlook::Lost), _) if has_opponent && game.turns.len() == game.last_replies().len() + 1 => {
            ("Against best play, this cannot be won from its start.".into(), Ink::Bad)
        }
        (Some(Outlook::Lost), _) if has_opponent => {
            ("Against best play, this cannot be won: undo or restart.".into(), Ink::Bad)
        }
        (Some(Outlook::Lost), _) if game.turns.len() == 1 => {
            ("This puzzle cannot be won from its start.".into(), Ink::Bad)
        }
        (Some(Outlook::Lost), _) => ("This can no longer be won: undo or restart.".into(), Ink::Bad),
        _ if !game.wants_hint => (String::new(), Ink::Plain),
        (Some(Outlook::Winnable { next, moves }), _) => {
            let label = shorten(&game.choices.available[*next].label, 60);
            (format!("Hint: {label}, with {} to go. Enter plays it.", count(*moves, "move")), Ink::Hue(0))
        }
        (Some(Outlook::Unknown(why)), _) => (format!("No hint: {why}."), Ink::Plain),
        (None, _) => ("Searching for a hint…".into(), Ink::Faint),
    }
}

fn keys(game: &Game<'_>) -> Vec<Line> {
    let steers = game.choices.have_sides();
    let keys = [
        (steers, "←↑↓→", "move"),
        (game.pieces().len() > 1, "Tab", "piece"),
        (true, if steers { "j/k" } else { "↑↓" }, "pick"),
        (true, "Enter", "play"),
        (true, "u", "undo"),
        (true, "r", "restart"),
        (true, "h", "hint"),
        (game.starts() > 1, "s", "start"),
        (game.cases > 1, "n/p", "case"),
        (true, "q", "quit"),
    ];
    let offered = keys.into_iter().filter(|key| key.0);
    offered.map(|(_, key, action)| Line::new(key, Ink::Strong).with(format!(" {action}"), Ink::Faint)).collect()
}
