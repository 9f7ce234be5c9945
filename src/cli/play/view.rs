//! Draws a game on the screen.

use ratatui::Frame;
use ratatui::backend::FromCrossterm;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Span, Text};

use crate::cli::colour::style;
use crate::diagnostic::{FileId, count, shorten};
use crate::tools::play::{Arrows, Game};
use crate::tools::render::{Ink, Line, Look, Picture, flow, wrapped};

const LIST_WIDTH: usize = 30;
const NOTICE_HEIGHT: u16 = 2;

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

    let (text, ink) = game.notice();
    let notice = wrapped(&text, width).iter().map(|line| Line::new(line.text(), ink)).collect();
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

fn keys(game: &Game<'_>) -> Vec<Line> {
    let steers = game.arrows() != Arrows::BrowseList;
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
