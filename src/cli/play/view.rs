//! Draws a game on the screen.

use ratatui::Frame;
use ratatui::backend::FromCrossterm;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Span, Text};

use super::keys::offered;
use super::marks::mark_cells;
use super::mouse::Hotspots;
use crate::cli::colour::style;
use crate::diagnostic::{FileId, count, shorten};
use crate::tools::play::{Arrows, Game};
use crate::tools::render::{Ink, Line, Look, Picture, flow, wrapped};

const LIST_WIDTH: usize = 26;
/// The list may be this tall beside a board that is not.
const LIST_HEIGHT: usize = 10;
const GUTTER: usize = 4;
const TITLE_HEIGHT: usize = 2;
const NOTICE_HEIGHT: usize = 2;
const KEYS_HEIGHT: usize = 2;

/// No part moves when another says more or less, so that the board stays still under the mouse.
pub(super) fn draw(frame: &mut Frame<'_>, game: &Game<'_>, colour: bool) -> Hotspots {
    let area = frame.area().inner(Margin::new(1, 0));
    let (width, height) = (usize::from(area.width), usize::from(area.height));
    let mut page = Page { frame, area, colour };
    let state = &game.now().state;

    let room = width - (LIST_WIDTH + GUTTER).min(width / 3);
    let readings = game.scene.readings(state);
    let has_readings = !readings.is_empty();
    let readings = flow(readings.iter().flat_map(|text| wrapped(text, width / 2)), "  ", width / 2);
    let legend_height = flow(game.scene.legend(), "   ", width).len().max(1);
    let keys = flow(offered(game), "  ", width);
    let keys_height = keys.len().max(KEYS_HEIGHT);
    let middle = height.saturating_sub(TITLE_HEIGHT + legend_height + NOTICE_HEIGHT + keys_height + 1);
    let chosen = game.piece.filter(|_| !game.is_won() && game.pieces().len() > 1);
    let cursor = game.board_cursor().filter(|_| !game.is_won());
    let picture = Picture { chosen, cursor, ..Picture::new(&game.scene, state) };
    let board = picture.placed(Look { paint: None, width: room, height: middle.saturating_sub(readings.len() + 1) });
    let board_width = board.lines.iter().map(Line::width).max().unwrap_or(0);
    let list_left = (board_width + GUTTER).max(if has_readings { width / 2 + 2 } else { 20 }).min(room + GUTTER);
    let board_height = board.lines.len() + usize::from(has_readings && board_width > 0);
    let middle = (board_height + readings.len()).max(LIST_HEIGHT).min(middle);

    page.write(0, 0, &[title(game, width)]);
    let board_area = page.write(TITLE_HEIGHT, 0, &board.lines);
    page.write(TITLE_HEIGHT + board_height, 0, &readings[..readings.len().min(middle.saturating_sub(board_height))]);
    let mut moves = Vec::new();
    for (row, (place, line)) in list(game, width.saturating_sub(list_left), middle).into_iter().enumerate() {
        let area = page.write(TITLE_HEIGHT + row, list_left, &[line]);
        moves.extend(place.map(|place| (area, place)));
    }
    let legend = flow(game.scene.legend_of(&board.lines, colour), "   ", width);
    let legend_top = TITLE_HEIGHT + middle + 1;
    let keys_top = height.saturating_sub(keys_height);
    let notice_top = (legend_top + legend_height + 1).min(keys_top.saturating_sub(NOTICE_HEIGHT));
    page.write(legend_top, 0, &legend[..legend.len().min(notice_top.saturating_sub(legend_top))]);
    page.write(notice_top, 0, &notice(game, width));
    page.write(height.saturating_sub(keys.len()), 0, &keys);

    let hotspots = Hotspots { board, board_area, moves };
    mark_cells(frame.buffer_mut(), game, &hotspots, colour);
    hotspots
}

struct Page<'a, 'b> {
    frame: &'a mut Frame<'b>,
    area: Rect,
    colour: bool,
}

impl Page<'_, '_> {
    /// Gives the part of the screen that the lines take.
    fn write(&mut self, top: usize, left: usize, lines: &[Line]) -> Rect {
        let within = |size: usize, most: u16| size.min(most.into()) as u16;
        let (top, left) = (within(top, self.area.height), within(left, self.area.width));
        let width = within(lines.iter().map(Line::width).max().unwrap_or(0), self.area.width - left);
        let area = Rect::new(self.area.x + left, self.area.y + top, width, within(lines.len(), self.area.height - top));
        let span = |(text, ink): &(String, Ink)| Span::styled(text.clone(), styled(*ink, self.colour));
        let lines = lines.iter().map(|line| ratatui::text::Line::from_iter(line.spans().iter().map(span)));
        self.frame.render_widget(Text::from_iter(lines), area);
        area
    }
}

/// Without colour, a cursor is still reversed: that is no colour, and it is much easier to find.
fn styled(ink: Ink, colour: bool) -> Style {
    if colour || ink == Ink::Cursor { Style::from_crossterm(style(ink)) } else { Style::new() }
}

fn title(game: &Game<'_>, width: usize) -> Line {
    let (instance, spec) = (game.scene.model.instance(), game.scene.model.program().sources.get(FileId::MAIN));
    let file = spec.and_then(|spec| spec.name.rsplit(['/', '\\']).next()).unwrap_or_default();
    let facts = [
        (game.cases > 1).then(|| format!("case {} of {}", instance.case, game.cases)),
        (game.starts() > 1).then(|| format!("start {} of {}", game.start + 1, game.starts())),
        Some(format!("{}, cost {}", count(game.turns.len() - 1, "move"), game.now().cost)),
    ];
    let facts: String = facts.into_iter().flatten().map(|fact| format!("   {fact}")).collect();
    let mut name = instance.title.as_deref().unwrap_or(file).to_owned();
    let mut length = width;
    while length > 1 && Line::plain(&name).width() + facts.len() > width {
        length -= 1;
        name = shorten(&name, length);
    }
    Line::new(name, Ink::Strong).with(facts, Ink::Plain)
}

/// As much of the list as fits, around its cursor. A line that is a move has its position.
fn list(game: &Game<'_>, width: usize, height: usize) -> Vec<(Option<usize>, Line)> {
    let listed = game.listed();
    let rows = if listed.len() > height { height.saturating_sub(1).max(1) } else { height };
    let first = (game.cursor + 1).saturating_sub(rows.max(1));
    let is_played_by_enter = game.list_has_focus || game.arrows() != Arrows::MoveCursor;
    let is_in_use = game.list_has_focus || game.arrows() == Arrows::BrowseList;
    let mut lines = Vec::new();
    for (place, choice) in listed.iter().enumerate().skip(first).take(rows) {
        let is_pointed_at = is_played_by_enter && place == game.cursor;
        let ink = match (is_in_use, is_pointed_at) {
            (true, true) => Ink::Strong,
            (true, false) => Ink::Plain,
            (false, _) => Ink::Faint,
        };
        let digit = if place < 9 { (place + 1).to_string() } else { " ".to_owned() };
        let line = Line::new(if is_pointed_at { ">" } else { " " }, ink).with(format!(" {digit} "), Ink::Faint);
        lines.push((Some(place), line.with(shorten(&game.choices.available[*choice].label, 60), ink)));
    }
    if first + rows < listed.len() {
        lines.push((None, Line::new(format!("    {} more", listed.len() - first - rows), Ink::Faint)));
    }
    for (label, reason) in game.choices.refused.iter().filter(|_| !game.is_picking()) {
        let text = format!("{}: {}", shorten(label, 60), shorten(reason, 200));
        for (row, line) in wrapped(&text, width.saturating_sub(4)).iter().enumerate() {
            lines.push((
                None,
                Line::new(if row == 0 { "  ✗ " } else { "    " }, Ink::Faint).with(line.text(), Ink::Faint),
            ));
        }
    }
    lines.truncate(height);
    lines
}

fn notice(game: &Game<'_>, width: usize) -> Vec<Line> {
    let (mut text, ink) = game.notice();
    if game.is_won() {
        text = format!("★ {text} ★");
    }
    let mut lines: Vec<Line> = wrapped(&text, width).iter().map(|line| Line::new(line.text(), ink)).collect();
    if game.is_won() {
        let next = if game.cases > 1 { "Enter takes the next case, " } else { "" };
        lines.push(Line::plain(format!("{next}r plays again, and q quits.")));
    }
    lines.truncate(NOTICE_HEIGHT);
    lines
}
