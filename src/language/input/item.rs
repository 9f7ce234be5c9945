//! Reads the items of one case.

use std::sync::Arc;

use super::cursor::Cursor;
use crate::diagnostic::{Code, FileId, Problem, Result, Span, closest, count, shorten};
use crate::language::board::{Fragment, Point, is_separator};
use crate::language::check::program::{Board, BoardSource, InputBlock, InputItem, InputKind};
use crate::language::check::{Expr, Op};
use crate::language::eval::{Evaluator, Instance, Map, Value};
use crate::limits;
use crate::platform::with_stack;

pub(super) struct Reader<'r, 'a> {
    pub cursor: &'r mut Cursor<'a>,
    pub instance: Instance,
    pub unchecked: bool,
    /// Checked at the end, since the board may come after them.
    cells: Vec<CellRead>,
    /// Where each input was last read.
    places: Vec<Option<Span>>,
    rounds: usize,
}

struct CellRead {
    cell: Point,
    tiles: Option<Value>,
    place: Span,
    item: Span,
}

impl<'r, 'a> Reader<'r, 'a> {
    pub fn new(cursor: &'r mut Cursor<'a>, instance: Instance, unchecked: bool) -> Self {
        Self { cursor, places: vec![None; instance.inputs.len()], instance, unchecked, cells: Vec::new(), rounds: 0 }
    }

    pub fn case_count(mut self, allowed: Option<&Expr>, item: Span) -> Result<usize> {
        let (cases, place) = self.int("the number of cases", allowed).map_err(|problem| read_by(problem, item))?;
        usize::try_from(cases)
            .map_err(|_| read_by(Problem::at(Code::Input, place, "the number of cases is negative"), item))
    }

    pub fn case(mut self, block: &InputBlock) -> Result<Instance> {
        self.lines(&block.lines)?;
        self.cells.iter().try_for_each(|read| self.check_cell(read).map_err(|problem| read_by(problem, read.item)))?;
        Ok(self.instance)
    }

    fn lines(&mut self, lines: &[Vec<InputItem>]) -> Result<()> {
        lines.iter().flatten().try_for_each(|item| self.item(item).map_err(|problem| read_by(problem, item.span)))
    }

    pub fn value(&self, expr: &Expr) -> Result<Value> {
        Ok(Evaluator::new(&self.instance).value(expr)?)
    }

    fn item(&mut self, item: &InputItem) -> Result<()> {
        let program = self.instance.program.clone();
        let name = |input: &usize| program.inputs[*input].0.text.as_str();
        let (input, (value, place)) = match &item.kind {
            InputKind::Int { input, allowed } => {
                (input, self.int(name(input), allowed.as_ref()).map(|(int, place)| (Value::Int(int), place))?)
            }
            InputKind::Word { input, allowed } => (input, self.listed_word(name(input), allowed)?),
            InputKind::Text { input, length, characters } => {
                (input, self.text(name(input), length.as_ref(), characters.as_ref())?)
            }
            InputKind::Cell { input, tiles } => {
                let ((row, start), (col, end)) = (self.int(name(input), None)?, self.int(name(input), None)?);
                let (cell, tiles) = (Point::new(row, col), tiles.as_ref().map(|tiles| self.value(tiles)).transpose()?);
                self.cells.push(CellRead { cell, tiles, place: start.to(end), item: item.span });
                (input, (Value::Cell(cell), start.to(end)))
            }
            InputKind::Grid { input, fenced, size, tiles } => {
                let (board, place) = self.grid(*fenced, size.as_deref(), tiles)?;
                let Some(input) = input else {
                    self.instance.set_board(board);
                    return Ok(());
                };
                (
                    input,
                    (
                        Value::Map(Arc::new(Map::Grid {
                            frame: board.frame,
                            tiles: board.tiles,
                            numbers: board.numbers,
                        })),
                        place,
                    ),
                )
            }
            InputKind::Repeat { count, lines, collected } => {
                return with_stack(|| self.repeat(count.as_ref(), lines, collected));
            }
            InputKind::Require(condition) => return self.require(condition),
        };
        (self.instance.inputs[*input], self.places[*input]) = (Some(value), Some(place));
        Ok(())
    }

    fn word(&mut self, name: &str, wanted: impl Fn(char) -> bool) -> Result<Fragment<'a>> {
        self.cursor.word(wanted).ok_or_else(|| self.ends_before(&quoted_name(name)))
    }

    pub fn ends_before(&self, what: &str) -> Problem {
        let end = self.cursor.end_span();
        let problem = Problem::at(Code::Input, end, format!("the input ends before {what}")).saying("it ends here");
        problem.maybe_help((end.start == 0).then_some("the input is empty: give a file after the spec, or pipe it in"))
    }

    fn int(&mut self, name: &str, allowed: Option<&Expr>) -> Result<(i64, Span)> {
        let word = self.word(name, |_| false)?;
        let int = word.int()?;
        match allowed {
            Some(allowed) => {
                self.check_range(&quoted_name(name), int, &self.value(allowed)?, word.span).map(|()| (int, word.span))
            }
            None => Ok((int, word.span)),
        }
    }

    /// `allowed` is an int, or a collection of ints.
    pub fn check_range(&self, what: &str, int: i64, allowed: &Value, place: Span) -> Result<()> {
        if self.unchecked || *allowed == Value::Int(int) || allowed.contains(&Value::Int(int)) {
            return Ok(());
        }
        let limit = if matches!(allowed, Value::Int(_)) { "not" } else { "outside" };
        let problem = Problem::at(Code::Input, place, format!("{what} is {int}, {limit} {}", allowed.quoted()));
        let swapped = if self.would_fit_swapped(int, allowed) { "are width and height swapped? If not, " } else { "" };
        Err(problem.help(format!("{swapped}correct the input, widen the limit, or run with `--unchecked`")))
    }

    /// Whether `int`, which is out of range, looks like one side of a board's size given in place of the other.
    fn would_fit_swapped(&self, int: i64, allowed: &Value) -> bool {
        let read = self.cursor.between(0, self.cursor.position()).text;
        let mut line = self.cursor.clone();
        line.seek(read.rfind('\n').map_or(0, |end| end + 1));
        let ints: Vec<i64> =
            line.line().iter().flat_map(|line| line.words()).map_while(|word| word.int().ok()).collect();
        let is_read = matches!(self.instance.program.board, Some(Board { source: BoardSource::Input, .. }));
        let width = line.line().map_or(0, |row| match row.words().count() {
            1 => row.text.trim().chars().count(),
            words => words,
        });
        match ints[..] {
            // The first int is the width of the next line, where the spec expects the height.
            [first, second, ..] if is_read && first != second && first == width as i64 => {
                allowed.contains(&Value::Int(if int == first { second } else { first }))
            }
            _ => false,
        }
    }

    fn listed_word(&mut self, name: &str, allowed: &Expr) -> Result<(Value, Span)> {
        let allowed = self.value(allowed)?;
        let words: Vec<String> = allowed.items().map(|word| word.to_string()).collect();
        let word = self.word(name, |c| words.iter().any(|word| word.contains(c)))?;
        if words.iter().any(|own| own == word.text) {
            return Ok((Value::text(word.text), word.span));
        }
        let help = match words.iter().find(|own| own.to_lowercase() == word.text.to_lowercase()) {
            Some(own) => Some(format!("upper and lower case differ: did you mean `{own}`?")),
            None => closest(word.text, words.iter().map(String::as_str)).map(|own| format!("did you mean `{own}`?")),
        };
        let message = format!("`{name}` is `{}`, not one of {}", shorten(word.text, 30), allowed.quoted());
        Err(word.odd_character().unwrap_or_else(|| Problem::at(Code::Input, word.span, message).maybe_help(help)))
    }

    fn text(&mut self, name: &str, length: Option<&Expr>, characters: Option<&Expr>) -> Result<(Value, Span)> {
        let characters =
            characters.map(|characters| self.value(characters)).transpose()?.map(|characters| characters.to_string());
        let word = self.word(name, |c| characters.as_ref().is_some_and(|own| own.contains(c)))?;
        // In a free text, an odd space or quote would silently become a part of the word.
        let is_stray = |c: &str| {
            characters.as_ref().map_or_else(
                || c.contains(['\u{a0}', '\u{202f}', '\u{3000}', '\u{200b}', '\u{feff}', '“', '”', '‘']),
                |own| !own.contains(c),
            )
        };
        if let Some(stray) = word.characters().find(|c| is_stray(c.text)) {
            let own = characters.unwrap_or_default();
            let case = if own.to_lowercase().contains(&stray.text.to_lowercase()) {
                "upper and lower case differ; "
            } else {
                ""
            };
            let problem = Problem::at(Code::Input, stray.span, format!("`{name}` may not hold `{}`", stray.text));
            return Err(stray
                .odd_character()
                .unwrap_or_else(|| problem.help(format!("{case}its characters are \"{own}\""))));
        }
        if let Some(length) = length {
            self.check_range(
                &format!("the length of `{name}`"),
                word.text.chars().count() as i64,
                &self.value(length)?,
                word.span,
            )?;
        }
        Ok((Value::text(word.text), word.span))
    }

    fn repeat(&mut self, rounds: Option<&Expr>, lines: &[Vec<InputItem>], collected: &[(usize, usize)]) -> Result<()> {
        let mut lists = vec![Vec::new(); collected.len()];
        let mut round = |reader: &mut Self| -> Result<bool> {
            let start = reader.cursor.position();
            reader.rounds += 1;
            if reader.rounds > limits::COLLECTION {
                return Err(Problem::new(
                    Code::TooLarge,
                    format!("this is over the collection size limit of {} rounds", limits::COLLECTION),
                ));
            }
            if reader.rounds.is_multiple_of(1 << 12) {
                reader.instance.meter.poll(None)?;
            }
            reader.lines(lines)?;
            for (list, (inner, _)) in lists.iter_mut().zip(collected) {
                reader.instance.meter.grow(list, 1)?;
                list.extend(reader.instance.inputs[*inner].take());
            }
            Ok(reader.cursor.position() > start)
        };
        if let Some(rounds) = rounds {
            let total = Evaluator::new(&self.instance).int(rounds)?;
            if total < 0 {
                return Err(Problem::at(Code::Negative, rounds.span, format!("cannot repeat {total} times")));
            }
            (0..total).try_for_each(|_| round(self).map(drop))?;
        } else if let Some((inside, after)) = self.cursor.at_list().and_then(|mut list| Some((list.take_list()?, list)))
        {
            *self.cursor = inside;
            while !self.cursor.is_finished() && round(self)? {}
            *self.cursor = after;
        } else {
            while self.cursor.take_blank_line() {}
            while !self.cursor.take_blank_line() && !self.cursor.is_finished() && round(self)? {}
        }
        for (list, (_, outer)) in lists.into_iter().zip(collected) {
            self.instance.inputs[*outer] = Some(Value::list(list));
        }
        Ok(())
    }

    fn require(&mut self, condition: &Expr) -> Result<()> {
        if Evaluator::new(&self.instance).condition(condition)? {
            return Ok(());
        }
        let mut read = condition.reads().inputs;
        read.sort_unstable();
        let mut problem = Problem::new(Code::Refused, "the input fails a `require`");
        for (input, place) in read.into_iter().filter_map(|input| Some((input, self.places[input]?))) {
            problem = problem.label(place, format!("`{}`", self.instance.program.inputs[input].0.text));
        }
        if problem.labels.is_empty() {
            let taken = self.cursor.between(0, self.cursor.position()).text.trim_end_matches(is_separator);
            problem = problem.label(
                Span::new(FileId::INPUT, taken.rfind('\n').map_or(0, |end| end + 1), taken.len()),
                "read as far as here",
            );
        }
        Err(problem.label(condition.span, "this is false"))
    }

    fn check_cell(&self, read: &CellRead) -> Result<()> {
        let (cell, evaluator, board) = (Value::Cell(read.cell), Evaluator::new(&self.instance), self.instance.board()?);
        let index = evaluator.places(board, &cell).map_err(|problem| problem.or_at(read.place))?[0];
        match &read.tiles {
            Some(tiles) if !evaluator.apply(Op::On, &[cell.clone(), tiles.clone()])?.bool()? => {
                let shown = board.tile_value(board.tiles.get(index)).quoted();
                let problem = Problem::at(
                    Code::Input,
                    read.place,
                    format!("{} shows {shown}, not {}", cell.quoted(), tiles.quoted()),
                );
                Err(problem.help(format!(
                    "a cell is its row and then its column, from {}; the board has {}",
                    board.frame.origin,
                    count(board.frame.rows, "row")
                )))
            }
            _ => Ok(()),
        }
    }
}

fn quoted_name(name: &str) -> String {
    if name.contains(' ') { name.to_owned() } else { format!("`{name}`") }
}

/// Points at the item too, unless the problem already points into the spec.
fn read_by(problem: Problem, item: Span) -> Problem {
    if problem.labels.iter().all(|label| label.0.file == FileId::INPUT) {
        problem.label(item, "read by this")
    } else {
        problem
    }
}
