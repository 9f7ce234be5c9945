//! One self-contained SVG file. Its animation is SMIL, which needs no script and so also plays inside an `<img>`.
//! A viewer that plays nothing shows the start state and the whole route.

mod board;
mod markup;
mod route;
mod timeline;

use markup::{CELL, HUES, escaped};
use timeline::Timeline;
use unicode_width::UnicodeWidthStr;

use super::solution::{caption, table};
use super::window::Window;
use super::{Journey, Line, Look, Scene, Shading, Trail, bulleted, move_list};
use crate::diagnostic::{count, shorten};

const MARGIN: f64 = 20.0;
const LINE_HEIGHT: f64 = 22.0;
/// Of the monospaced font, at its size of 14.
const CHARACTER_WIDTH: f64 = 8.45;
/// A board is scaled down to this many pixels a side.
const LARGEST_BOARD: f64 = 900.0;
/// Of a larger board, only the part around the route is drawn.
const CELLS_A_SIDE: usize = 200;
const COLUMNS_DRAWN_TWICE: usize = 20;
const STATES_LISTED: usize = 40;
const MOVES_LISTED: usize = 40;

/// A page that grows downward.
#[derive(Default)]
struct Page {
    body: String,
    width: f64,
    height: f64,
}

pub(crate) fn solution_svg(scene: &Scene<'_>, journey: &Journey) -> String {
    let title = format!("Solved in {}, at a cost of {}", count(journey.legs.len(), "move"), journey.cost);
    let (mut page, timeline) = (Page::titled(&title), Timeline::new(journey.states.len() - 1));
    let Some(frame) = scene.frame() else {
        let rows = table(scene, journey, STATES_LISTED);
        let bar = |state: usize| {
            let top = page.height + state.min(rows.len() - 1) as f64 * LINE_HEIGHT;
            vec![format!(r##"<rect x="-{MARGIN}" y="{top}" width="100%" height="{LINE_HEIGHT}" fill="#d0ebff"/>"##)]
        };
        page.body += &timeline.show(bar);
        page.lines(&rows, "line");
        return page.finish(&title);
    };
    let focus = Trail::new(scene, &journey.legs).focus;
    let reach = |part: fn(usize, usize) -> usize| match focus[..] {
        [_, first, last] => CELLS_A_SIDE.max(part(last, frame.cols) - part(first, frame.cols) + 5),
        _ => CELLS_A_SIDE,
    };
    let window = Window::around(frame, &focus, reach(|cell, cols| cell / cols), reach(|cell, cols| cell % cols));
    let mut canvas = board::Canvas::new(scene, window.clone());
    canvas.tiles(&journey.states[0], None);
    canvas.changes(&journey.states, &timeline);
    canvas.route(journey, &timeline);
    let mut canvases = vec![canvas];
    // Lines do not show where many pieces end up, or what becomes of tiles.
    if scene.is_busy() && !journey.legs.is_empty() && window.cols.len() <= COLUMNS_DRAWN_TWICE {
        let mut end = board::Canvas::new(scene, window);
        end.still(&journey.end, None);
        canvases.push(end);
    }
    let mut notes = page.boards(&canvases);
    let status = |state: usize| {
        let parts = [caption(scene, journey, state).text()].into_iter().chain(scene.readings(&journey.states[state]));
        shorten(&parts.collect::<Vec<String>>().join("   "), 100)
    };
    let statuses: Vec<String> = (0..journey.states.len()).map(status).collect();
    let lines: Vec<String> = statuses.iter().map(|status| page.text(status, "line")).collect();
    page.body += &timeline.show(|state| vec![lines[state].clone()]);
    page.height += LINE_HEIGHT;
    let room = Look { width: ((page.width / CHARACTER_WIDTH) as usize).max(40), ..Look::PLAIN };
    let labels = Vec::from_iter(journey.legs.iter().map(|leg| shorten(&leg.label, 60)));
    page.lines(&move_list(&labels, MOVES_LISTED, room), "note");
    let animated = journey.states.len() - 1;
    if animated < journey.legs.len() {
        notes.push(format!("cut to fit: the first {animated} moves are animated"));
    }
    for note in notes {
        page.line(&note, "note");
    }
    page.finish(&title)
}

/// The start state with some cells shaded, and the reasons why there is no solution.
pub(crate) fn unsolved_svg(scene: &Scene<'_>, shading: Shading<'_>, focus: &[usize], reasons: &[String]) -> String {
    let title = "No solution";
    let mut page = Page::titled(title);
    if let Some(frame) = scene.frame() {
        let mut canvas = board::Canvas::new(scene, Window::around(frame, focus, CELLS_A_SIDE, CELLS_A_SIDE));
        canvas.still(&scene.first_start(), Some(shading));
        for note in page.boards(&[canvas]) {
            page.line(&note, "note");
        }
    }
    for reason in reasons {
        page.lines(&bulleted(reason, 64), "line");
    }
    page.finish(title)
}

impl Page {
    fn titled(title: &str) -> Self {
        let mut page = Self::default();
        page.line(title, "line title");
        page.height += 8.0;
        page
    }

    /// Makes the page wide enough for `text`, and gives its markup for the next line.
    fn text(&mut self, text: &str, class: &str) -> String {
        self.width = self.width.max(text.width() as f64 * CHARACTER_WIDTH);
        format!(r#"<text class="{class}" y="{}" xml:space="preserve">{}</text>"#, self.height + 16.0, escaped(text))
    }

    fn line(&mut self, text: &str, class: &str) {
        let markup = self.text(text, class);
        self.body += &(markup + "\n");
        self.height += LINE_HEIGHT;
    }

    fn lines(&mut self, lines: &[Line], class: &str) {
        for line in lines {
            self.line(&line.text(), class);
        }
    }

    /// Draws boards of one size side by side, and gives back what the first says it left out.
    fn boards(&mut self, canvases: &[board::Canvas<'_>]) -> Vec<String> {
        let window = &canvases[0].window;
        // Fences stand on the edge, and reach a little beyond it.
        let [width, height] = [&window.cols, &window.rows].map(|range| range.len() as f64 * CELL + 6.0);
        let scale = (LARGEST_BOARD / height.max(width * canvases.len() as f64)).min(1.2);
        let (shown_width, shown_height, y) = ((width * scale).ceil(), (height * scale).ceil(), self.height);
        for (place, canvas) in canvases.iter().enumerate() {
            let x = place as f64 * (shown_width + 2.0 * MARGIN);
            if place > 0 {
                self.body += &markup::label("→", (x - MARGIN, y + (shown_height / 2.0).round()), 22.0, "tile");
            }
            let placing = format!("translate({x} {y}) scale({scale:.5}) translate(3 3)");
            self.body += &format!("<g transform=\"{placing}\">\n{}</g>\n", canvas.markup);
            self.width = self.width.max(x + shown_width);
        }
        self.height += shown_height + 8.0;
        canvases[0].notes.clone()
    }

    fn finish(self, title: &str) -> String {
        let (width, height) = ((self.width + 2.0 * MARGIN).ceil(), self.height + 1.6 * MARGIN);
        let hues: String =
            HUES.iter().enumerate().map(|(hue, colour)| format!(".hue{hue} {{ color: {colour} }}\n")).collect();
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">
<title>{title}</title>
<style>
{}{hues}</style>
<rect width="100%" height="100%" rx="10" fill="#fff"/>
<g transform="translate({MARGIN} {})">
{}</g>
</svg>
"##,
            markup::STYLE,
            0.8 * MARGIN,
            self.body
        )
    }
}
