//! Self-contained SVG files. An animation is SMIL, which needs no script and so also plays inside an `<img>`.
//! A viewer that plays nothing shows the start state and the whole route.

mod board;
mod geometry;
mod markup;
mod motion;
mod page;
mod route;
mod sprites;
mod squares;
mod timeline;

use board::Canvas;
use page::{LINE_HEIGHT, MARGIN, Page, Panel};
use timeline::Timeline;

use super::solution::{CELLS_DRAWN, caption, cut_note, table};
use super::{Ink, Journey, Line, Picture, Scene, Trail, bulleted, flow, move_list};
use crate::diagnostic::{count, shorten};
use crate::language::eval::State;

/// The most that a board is enlarged, alone and in a filmstrip.
const SCALE: f64 = 1.2;
const FILMSTRIP_SCALE: f64 = 0.7;
const COLUMNS_DRAWN_TWICE: usize = 20;
const STATES_LISTED: usize = 40;
const MOVES_LISTED: usize = 40;
const MOST_FRAMES: usize = 300;

/// One state and nothing else, to go inside a web page.
#[cfg(feature = "playground")]
pub(crate) fn state_svg(picture: &Picture<'_>) -> String {
    let (mut page, canvas) = (Page::default(), Canvas::still(picture));
    let lines = if canvas.is_some() { Vec::new() } else { readings(picture.scene, picture.state, 0) };
    page.panels(&[Panel { heading: None, canvas, lines }], SCALE);
    page.finish_inline()
}

/// The puzzle as a player first sees it.
pub(crate) fn puzzle_svg(scene: &Scene<'_>, start: &State, title: &str) -> String {
    let mut page = Page::titled(title);
    page.panels(
        &[Panel { heading: None, canvas: Canvas::still(&Picture::new(scene, start)), lines: Vec::new() }],
        SCALE,
    );
    page.lines(&flow(scene.givens().into_iter().map(Line::plain), "  ", page.room().width), "line");
    page.lines(&readings(scene, start, page.room().width), "line");
    page.lines(&flow(scene.legend(), "   ", page.room().width), "line");
    page.finish()
}

/// The route as one animation.
pub(crate) fn solution_svg(scene: &Scene<'_>, journey: &Journey) -> String {
    let mut page = Page::titled(&summary(journey));
    let Some(canvas) = Canvas::animated(scene, journey).filter(|_| scene.is_on_board()) else {
        let rows = table(scene, journey, STATES_LISTED);
        let bar = |state: usize| {
            let top = page.height + state.min(rows.len() - 1) as f64 * LINE_HEIGHT;
            vec![format!(r##"<rect x="-{MARGIN}" y="{top}" width="100%" height="{LINE_HEIGHT}" fill="#d0ebff"/>"##)]
        };
        page.body += &Timeline::new(journey.states.len() - 1).show(bar);
        page.lines(&rows, "line");
        return page.finish();
    };
    let (animated, is_narrow) = (canvas.moves, canvas.geometry.window.cols.len() <= COLUMNS_DRAWN_TWICE);
    let mut panels = vec![Panel { heading: None, canvas: Some(canvas), lines: Vec::new() }];
    // Lines do not show where many pieces end up, or what becomes of tiles.
    if scene.is_busy() && !journey.legs.is_empty() && is_narrow {
        panels[0].heading = Some(Line::plain("from the start"));
        let canvas = Canvas::still(&Picture::new(scene, &journey.end));
        panels.push(Panel { heading: Some(Line::plain("end")), canvas, lines: Vec::new() });
    }
    page.panels(&panels, SCALE);
    let mut statuses = Vec::new();
    for (number, state) in journey.states[..=animated].iter().enumerate() {
        let parts: Vec<String> =
            [caption(scene, journey, number).text()].into_iter().chain(scene.readings(state)).collect();
        statuses.push(page.text(&Line::plain(shorten(&parts.join("   "), 100)), "line", (0.0, page.height)));
    }
    page.body += &Timeline::new(animated).show(|state| vec![statuses[state].clone()]);
    page.height += LINE_HEIGHT;
    page.lines(&flow(scene.legend(), "   ", page.room().width), "line");
    let labels = Vec::from_iter(journey.legs.iter().map(|leg| shorten(&leg.label, 60)));
    page.lines(&move_list(&labels, MOVES_LISTED, page.room()), "note");
    if animated < journey.legs.len() {
        page.lines(&[Line::plain(format!("cut to fit: the first {animated} moves are animated"))], "note");
    }
    page.finish()
}

/// The route as a still picture of each state.
pub(crate) fn filmstrip_svg(scene: &Scene<'_>, journey: &Journey) -> String {
    let mut page = Page::titled(&summary(journey));
    let Some(frame) = scene.frame().filter(|_| scene.is_on_board()) else {
        page.lines(&table(scene, journey, usize::MAX), "line");
        return page.finish();
    };
    let panel = |number: usize, state: &State| {
        let trail = Trail::new(scene, &journey.legs[number.saturating_sub(1)..number]);
        let canvas = Canvas::still(&Picture { trail: Some(&trail), ..Picture::new(scene, state) });
        let heading = Line::plain(shorten(&caption(scene, journey, number).text(), 40));
        Panel { heading: Some(heading), canvas, lines: readings(scene, state, 24) }
    };
    let shown = journey.states.len().min(MOST_FRAMES).min(CELLS_DRAWN / frame.cells() + 1);
    let mut panels: Vec<Panel> =
        (0..).zip(&journey.states[..shown]).map(|(number, state)| panel(number, state)).collect();
    if shown <= journey.legs.len() {
        panels.push(panel(journey.legs.len(), &journey.end));
    }
    page.panels(&panels, FILMSTRIP_SCALE);
    page.lines(cut_note(journey, shown).filter(|_| shown < journey.legs.len()).as_slice(), "note");
    page.lines(&flow(scene.legend(), "   ", page.room().width), "line");
    page.finish()
}

/// Some pictures with their headings, what their marks mean, and the reasons why there is no solution.
pub(crate) fn unsolved_svg(
    title: &str,
    pictures: &[(&str, Picture<'_>)],
    key: Vec<Line>,
    reasons: &[String],
) -> String {
    let mut page = Page::titled(title);
    let panel = |(heading, picture): &(&str, Picture<'_>)| Panel {
        heading: (!heading.is_empty()).then(|| Line::new(heading, Ink::Faint)),
        canvas: Canvas::still(picture),
        lines: readings(picture.scene, picture.state, 30),
    };
    page.panels(&pictures.iter().map(panel).collect::<Vec<Panel>>(), SCALE);
    page.lines(&flow(key, "   ", page.room().width.max(64)), "note");
    for reason in reasons {
        page.lines(&bulleted(reason, page.room().width.max(66) - 2), "line");
    }
    page.finish()
}

fn summary(journey: &Journey) -> String {
    format!("Solved in {}, at a cost of {}", count(journey.legs.len(), "move"), journey.cost)
}

fn readings(scene: &Scene<'_>, state: &State, width: usize) -> Vec<Line> {
    flow(scene.readings(state).into_iter().map(|reading| Line::plain(shorten(&reading, 100))), "  ", width)
}
