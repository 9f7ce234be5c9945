//! Runs the `draw` blocks of a spec on a state.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Evaluator, Outcome, Value};
use crate::diagnostic::{Code, Problem, Result, Span, shorten};
use crate::language::board::Point;
use crate::language::check::{DrawRule, Expr, ExprKind};
use crate::language::value::Rgb;

/// In characters. One emoji may take ten.
const LONGEST_MARK: usize = 24;

/// What the `draw` blocks lay over the usual picture of one state.
#[derive(Default)]
pub(crate) struct Overlay {
    pub cells: HashMap<usize, Styling>,
    pub pieces: HashMap<usize, Styling>,
    /// Of the vars that were named as PLACES. Those hold cells, and are drawn like pieces.
    pub vars: HashMap<usize, Styling>,
    /// Each with its head first.
    pub links: Vec<(Vec<usize>, Rgb)>,
    pub hexagons: bool,
    pub floor_height: Option<usize>,
    /// The first error. A call that has one draws nothing, and any other statement ends its block.
    pub failure: Option<Problem>,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Styling {
    pub paint: Option<Paint>,
    pub mark: Option<Arc<str>>,
    pub facing: Option<Point>,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Paint {
    pub colour: Rgb,
    /// As the spec wrote it.
    pub name: Arc<str>,
}

impl Styling {
    pub fn cover_with(&mut self, later: &Self) {
        self.paint = later.paint.clone().or(self.paint.take());
        self.mark = later.mark.clone().or(self.mark.take());
        self.facing = later.facing.or(self.facing);
    }
}

impl Evaluator<'_> {
    pub fn run_draw_blocks(mut self) -> Overlay {
        let instance = self.instance;
        for block in &instance.program.draw {
            if let Err(fault) = self.block(block) {
                self.overlay().failure.get_or_insert(fault.into());
            }
        }
        std::mem::take(self.overlay())
    }

    fn overlay(&mut self) -> &mut Overlay {
        self.overlay.get_or_insert_default()
    }

    /// Fails only at a limit, which the calls after this one would meet too.
    pub(super) fn draw_or_note(&mut self, rule: DrawRule, arguments: &[Expr], span: Span) -> Result<()> {
        let Err(fault) = self.draw(rule, arguments, span) else { return Ok(()) };
        let problem = Problem::from(fault.or_at(span));
        if problem.code.is_exhaustion() {
            return Err(problem);
        }
        self.overlay().failure.get_or_insert(problem);
        Ok(())
    }

    fn draw(&mut self, rule: DrawRule, arguments: &[Expr], span: Span) -> Outcome<()> {
        let mut styling = Styling::default();
        match rule {
            DrawRule::Paint => styling.paint = Some(self.paint(&arguments[1])?),
            DrawRule::Mark => {
                styling.mark = Some(shorten(&self.value(&arguments[1])?.to_string(), LONGEST_MARK).into())
            }
            DrawRule::Point => styling.facing = Some(self.value(&arguments[1])?.direction()?),
            DrawRule::Link => return self.link(&arguments[0], &arguments[1]),
            DrawRule::Floors => return self.floors(&arguments[0]),
            DrawRule::Hexagons => {
                self.overlay().hexagons = true;
                return Ok(());
            }
        }
        self.style(&arguments[0], &styling, span)
    }

    fn paint(&mut self, colour: &Expr) -> Outcome<Paint> {
        let name = self.value(colour)?.to_string();
        Ok(Paint { colour: Rgb::parse(&name, colour.span)?, name: name.into() })
    }

    fn style(&mut self, places: &Expr, styling: &Styling, span: Span) -> Outcome<()> {
        let value = self.value(places)?;
        if let Value::Piece(_) | Value::Group(_) = value {
            for piece in self.members(&value) {
                self.overlay().pieces.entry(piece).or_default().cover_with(styling);
            }
            return Ok(());
        }
        if let ExprKind::Var(var) = places.kind {
            self.overlay().vars.entry(var).or_default().cover_with(styling);
            if let Value::Cell(_) = value {
                return Ok(());
            }
        }
        for cell in self.drawn_cells(&value, span)? {
            self.overlay().cells.entry(cell).or_default().cover_with(styling);
        }
        Ok(())
    }

    fn link(&mut self, cells: &Expr, colour: &Expr) -> Outcome<()> {
        let (path, colour) = (self.value(cells)?, self.paint(colour)?.colour);
        let path = self.drawn_cells(&path, cells.span)?;
        if !path.is_empty() {
            self.overlay().links.push((path, colour));
        }
        Ok(())
    }

    fn floors(&mut self, height: &Expr) -> Outcome<()> {
        let rows = self.int(height)?;
        if rows < 1 {
            let problem = Problem::at(Code::Negative, height.span, "a floor needs at least one row");
            return Err(problem.saying(format!("this is {rows}")).help("give the number of rows of each floor").into());
        }
        self.overlay().floor_height = Some(usize::try_from(rows).unwrap_or(usize::MAX));
        Ok(())
    }

    /// Leaves out those off the board, so that a spec need not test for its edge.
    fn drawn_cells(&mut self, places: &Value, span: Span) -> Outcome<Vec<usize>> {
        let board = self.instance.board()?;
        let index = |cell: Value| board.frame.index(cell.point().ok()?);
        let cells: Vec<usize> = match (places, places.item(0)) {
            (Value::Cell(_), _) => index(places.clone()).into_iter().collect(),
            (_, Some(Value::Cell(_))) => places.items().filter_map(index).collect(),
            _ => self.places(board, places)?,
        };
        self.instance.meter.reserve(cells.len() * size_of::<(usize, Styling)>())?;
        self.count_rounds(cells.len() as u64, span)?;
        Ok(cells)
    }
}
