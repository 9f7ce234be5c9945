//! The designer's report, as text.

use foldhash::HashSet;

use super::Census;
use super::census::Bar;
use super::findings::{Exhibit, exhibits, figures};
use crate::language::eval::State;
use crate::tools::render::{Ink, Journey, Line, Look, Picture, Scene, flow, move_list, route_drawings, wrapped};

const MOVES_LISTED: usize = 200;
const NAME_WIDTH: usize = 16;
const CELLS_LISTED: usize = 40;
const BAR_WIDTH: usize = 40;

pub(crate) const OPPONENT_HELPS: &str =
    "All but the best play assumes that the opponent helps: its moves count as ours.";

pub(crate) fn report(scene: &Scene<'_>, census: &Census, look: Look) -> Vec<Line> {
    let mut lines = Vec::new();
    for (mut name, items) in figures(scene, census) {
        for line in flow(items.into_iter().map(Line::plain), " ", look.width.saturating_sub(NAME_WIDTH)) {
            lines.push(Line::new(std::mem::take(&mut name), Ink::Strong).padded(NAME_WIDTH).then(line));
        }
    }
    let look = Look { height: look.height.min(35), ..look.indented() };
    if census.best_play.is_some() {
        lines.push(Line::default());
        lines.extend(wrapped(OPPONENT_HELPS, look.width));
    }
    for (title, exhibit) in exhibits(scene, census) {
        let body = match exhibit {
            Exhibit::Route(journey) => route(scene, journey, look),
            Exhibit::Cells(start, cells) => cells_of(scene, start, cells, look),
            Exhibit::State(state) => Picture::new(scene, state).with_readings(look),
            Exhibit::Histogram(bars) => histogram(bars, look),
        };
        lines.extend([Line::default(), Line::new(format!("{title}:"), Ink::Strong)]);
        lines.extend(body.into_iter().map(Line::indented));
    }
    lines
}

/// The moves, and the state that they lead to.
fn route(scene: &Scene<'_>, journey: &Journey, look: Look) -> Vec<Line> {
    let (drawings, _) = route_drawings(scene, journey, false, look);
    let readings = flow(scene.readings(&journey.end).into_iter().map(Line::plain), "  ", look.width);
    [move_list(&journey.labels(), MOVES_LISTED, look), drawings, readings].concat()
}

fn cells_of(scene: &Scene<'_>, start: &State, cells: &[usize], look: Look) -> Vec<Line> {
    let names = cells.iter().take(CELLS_LISTED).map(|cell| Line::plain(scene.cell_name(*cell)));
    let rest = (cells.len() > CELLS_LISTED).then(|| Line::plain("…"));
    let cells: HashSet<usize> = cells.iter().copied().collect();
    let shading = |cell: usize| cells.contains(&cell).then_some(('!', Ink::Bad));
    let picture = Picture { shading: Some(&shading), ..Picture::new(scene, start) };
    [flow(names.chain(rest), " ", look.width), picture.board(look)].concat()
}

fn histogram(bars: &[Bar], look: Look) -> Vec<Line> {
    let names = bars.iter().map(|bar| bar.name().len()).max().unwrap_or(0);
    let tallest = bars.iter().map(|bar| bar.states).max().unwrap_or(1);
    let room = look.width.saturating_sub(names + 12).clamp(1, BAR_WIDTH).min(tallest);
    let line = |bar: &Bar| {
        let blocks = "█".repeat((bar.states * room).div_ceil(tallest));
        Line::plain(format!("{:>names$} ", bar.name()))
            .with(blocks, Ink::Hue(0))
            .with(format!(" {}", bar.states), Ink::Plain)
    };
    bars.iter().map(line).collect()
}
