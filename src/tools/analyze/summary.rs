//! The figures by which the levels of a collection are compared, and their table.

use num_bigint::BigUint;

use crate::diagnostic::Result;
use crate::engine::Model;
use crate::tools::render::{Ink, Line};

/// A longer title is cut, so that a row fits on a line.
const WIDEST_TITLE: usize = 40;
const CASE: &str = "Case";
const TITLE: &str = "Title";
/// Each is as wide as its column.
const FIGURES: [&str; 4] = ["Least cost", "Optimal routes", "    States", "Dead states"];
const BEST_PLAY: &str = "Best play";
const GUTTER: &str = "  ";

pub(crate) struct Summary {
    pub shortest: Option<i64>,
    /// `None` if there are infinitely many.
    pub optimal_routes: Option<BigUint>,
    pub states: usize,
    pub dead_states: usize,
    /// If there is an opponent and a goal, what best play costs, unless the opponent wins.
    pub best_play: Option<Option<i64>>,
}

impl Summary {
    pub fn new(model: Model<'_>) -> Result<Self> {
        let solved = model.explore(None, model.meter())?.solve()?;
        let nodes = || solved.explored.nodes();
        let is_game = model.has_opponent() && model.program().goal.is_some();
        Ok(Self {
            shortest: solved.first_route()?.map(|route| route.cost),
            optimal_routes: solved.count_optimal_routes(),
            states: nodes().len(),
            dead_states: nodes().filter(|node| solved.to_goal(*node).is_none()).count(),
            best_play: is_game.then(|| model.shortest()).transpose()?,
        })
    }

    pub fn optimal_routes_text(&self) -> String {
        self.optimal_routes.as_ref().map_or("infinite".to_owned(), BigUint::to_string)
    }
}

/// Its columns are set before any level is searched, so that each row can be shown at once.
pub(crate) struct SummaryTable {
    case_width: usize,
    title_width: usize,
}

impl SummaryTable {
    pub fn new<'t>(last_case: usize, titles: impl Iterator<Item = &'t str>) -> Self {
        let widths = titles.map(|title| title_cell(title).width());
        Self {
            case_width: last_case.to_string().len().max(CASE.len()),
            title_width: widths.fold(TITLE.len(), usize::max),
        }
    }

    pub fn heading(&self, is_game: bool) -> Line {
        let mut heading = self.start(CASE, Line::new(TITLE, Ink::Strong), Ink::Strong);
        for name in FIGURES.into_iter().chain(is_game.then_some(BEST_PLAY)) {
            heading.push(format!("{GUTTER}{name}"), Ink::Strong);
        }
        heading
    }

    /// The number and the title of a level, followed by `rest`.
    pub fn row(&self, case: usize, title: Option<&str>, rest: Line) -> Line {
        let start = self.start(&case.to_string(), title_cell(title.unwrap_or("-")), Ink::Faint);
        start.with(GUTTER, Ink::Plain).then(rest)
    }

    pub fn figures(summary: &Summary) -> Line {
        let figures = [
            summary.shortest.map_or("none".to_owned(), |cost| cost.to_string()),
            summary.optimal_routes_text(),
            summary.states.to_string(),
            summary.dead_states.to_string(),
        ];
        let best_play = summary.best_play.map(|cost| cost.map_or("loses".to_owned(), |cost| cost.to_string()));
        let columns = figures.into_iter().zip(FIGURES).chain(best_play.zip(Some(BEST_PLAY)));
        Line::plain(Vec::from_iter(columns.map(|(figure, name)| figure_cell(&figure, name.len()))).join(GUTTER))
    }

    fn start(&self, case: &str, title: Line, ink: Ink) -> Line {
        Line::new(format!("{case:>0$}{GUTTER}", self.case_width), ink).then(title.padded(self.title_width))
    }
}

fn title_cell(title: &str) -> Line {
    let whole = Line::plain(title);
    if whole.width() <= WIDEST_TITLE {
        return whole;
    }
    // Some characters take no room, but a title of nothing else need not be searched to its end.
    let starts = title.char_indices().take(4 * WIDEST_TITLE).map(|(end, _)| Line::plain(title[..end].trim_end()));
    starts.take_while(|start| start.width() < WIDEST_TITLE).last().unwrap_or_default().with("…", Ink::Plain)
}

/// Too many digits for the column become the first three and an exponent.
fn figure_cell(figure: &str, width: usize) -> String {
    if figure.len() <= width {
        return format!("{figure:>width$}");
    }
    format!("{:>width$}", format!("{}.{}e{}", &figure[..1], &figure[1..3], figure.len() - 1))
}
