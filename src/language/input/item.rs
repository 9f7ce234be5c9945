//! Reads the items of one case.

use std::sync::Arc;

use super::BY_POSITION;
use super::cursor::InputCursor;
use super::sketch::SketchedCase;
use crate::diagnostic::{Code, FileId, Problem, Result, Span, closest, count, line_start, shorten};
use crate::language::board::{self, Fragment, Point, TileRules, is_separator};
use crate::language::check::input_block::find_item;
use crate::language::check::program::{Board, BoardSource, InputBlock, InputItem, InputKind};
use crate::language::check::{Expr, ExprKind, Op, Type};
use crate::language::eval::{Evaluator, Instance, Map, Value, refusal};
use crate::language::syntax::ast::Name;
use crate::platform::with_stack;

pub(super) struct CaseReader<'r, 'a> {
    pub cursor: &'r mut InputCursor<'a>,
    pub instance: Instance,
    pub unchecked: bool,
    /// Checked at the end, since the board may come after them.
    cells: Vec<CellRead>,
    /// Where each input was last read.
    pub places: Vec<Option<Span>>,
    pub rounds: usize,
    /// Empty unless the input is a sketch.
    pub sketch: SketchedCase,
    /// For that: the board or grid that was read last, and the rounds of the `repeat` that ended last.
    pub last_grid: Option<board::Board>,
    pub last_rounds: usize,
}

struct CellRead {
    cell: Point,
    tiles: Option<Value>,
    place: Span,
    item: Span,
}

impl<'r, 'a> CaseReader<'r, 'a> {
    pub fn new(cursor: &'r mut InputCursor<'a>, instance: Instance, unchecked: bool) -> Self {
        Self {
            cursor,
            places: vec![None; instance.inputs.len()],
            instance,
            unchecked,
            cells: Vec::new(),
            rounds: 0,
            sketch: SketchedCase::default(),
            last_grid: None,
            last_rounds: 0,
        }
    }

    pub fn case_count(mut self, allowed: Option<&Expr>, item: Span) -> Result<usize> {
        let (cases, place) = self.int("the number of cases", allowed).map_err(|problem| read_by(problem, item))?;
        if cases < 0 {
            return Err(read_by(Problem::at(Code::Input, place, "the number of cases is negative"), item));
        }
        Ok(usize::try_from(cases).unwrap_or(usize::MAX))
    }

    pub fn case(mut self, block: &InputBlock) -> Result<(Instance, SketchedCase)> {
        self.lines(&block.lines)?;
        // A free value may decide the board.
        for read in self.cells.iter().filter(|_| !self.sketch.has_free_input()) {
            self.check_cell(read).map_err(|problem| read_by(problem, read.item))?;
        }
        Ok((self.instance, self.sketch))
    }

    /// Keeps the first warning of each kind.
    pub fn doubt(&mut self, doubt: Option<Problem>) {
        if let Some(doubt) = doubt
            && self.instance.doubts.iter().all(|earlier| earlier.help != doubt.help)
        {
            self.instance.doubts.push(doubt);
        }
    }

    pub fn lines(&mut self, lines: &[Vec<InputItem>]) -> Result<()> {
        for item in lines.iter().flatten() {
            let read = match self.cursor.free_mark {
                None => self.plain_item(item),
                Some(mark) => self.sketched_item(item, mark),
            };
            read.map_err(|problem| read_by(problem, item.span))?;
        }
        Ok(())
    }

    pub fn value(&self, expr: &Expr) -> Result<Value> {
        Ok(Evaluator::new(&self.instance).value(expr)?)
    }

    pub fn plain_item(&mut self, item: &InputItem) -> Result<()> {
        let program = self.instance.program.clone();
        let name = |input: &usize| program.inputs[*input].0.text.as_str();
        match &item.kind {
            InputKind::Int { input, allowed } => {
                let (int, place) = self.int(name(input), allowed.as_ref())?;
                self.store(*input, Value::Int(int), place);
            }
            InputKind::Word { input, allowed } => {
                let (word, place) = self.listed_word(name(input), allowed)?;
                self.store(*input, word, place);
            }
            InputKind::Text { input, length, characters } => {
                let (text, place) = self.text(name(input), length.as_ref(), characters.as_ref())?;
                self.store(*input, text, place);
            }
            InputKind::Line { input } => {
                let line = self.cursor.filled_line().ok_or_else(|| self.ends_before(&quoted_name(name(input))))?;
                // What stands before it is no label, so `store` must not look for one.
                self.instance.inputs[*input] = Some(Value::text(line.text));
                self.places[*input] = Some(line.span);
            }
            InputKind::Cell { input, tiles } => {
                let (cell, place) = self.cell(name(input), tiles.as_ref(), item.span)?;
                self.store(*input, Value::Cell(cell), place);
            }
            InputKind::Grid { input, fenced, size, tiles } => {
                let (board, place) = self.grid(*fenced, size.as_deref(), tiles)?;
                if let Some(input) = input {
                    let grid = Map::Grid { frame: board.frame, tiles: board.tiles, numbers: board.numbers };
                    self.store(*input, Value::Map(Arc::new(grid)), place);
                } else {
                    self.instance.set_board(board);
                }
            }
            InputKind::Repeat { extent, lines, collected } => {
                with_stack(|| self.repeat(extent, lines, collected, item.span))?
            }
            InputKind::Require { condition, reason } => self.require(condition, reason.as_ref())?,
        }
        Ok(())
    }

    fn store(&mut self, input: usize, value: Value, place: Span) {
        if self.cursor.is_stripped() {
            self.doubt(self.mislabelled(input, place));
        }
        self.instance.inputs[input] = Some(value);
        self.places[input] = Some(place);
    }

    fn cell(&mut self, name: &str, tiles: Option<&Expr>, item: Span) -> Result<(Point, Span)> {
        let (row, start) = self.int(name, None)?;
        let (col, end) = self.int(name, None)?;
        let tiles = tiles.map(|tiles| self.value(tiles)).transpose()?;
        let cell = Point::new(row, col);
        let place = start.to(end);
        self.cells.push(CellRead { cell, tiles, place, item });
        Ok((cell, place))
    }

    fn word(&mut self, name: &str, wanted: impl Fn(char) -> bool) -> Result<Fragment<'a>> {
        self.cursor.word(wanted).ok_or_else(|| self.ends_before(&quoted_name(name)))
    }

    pub fn ends_before(&self, what: &str) -> Problem {
        let end = self.cursor.end_span();
        if self.cursor.is_within_line {
            let problem = Problem::at(Code::Input, end, format!("the line ends before {what}")).saying("it ends here");
            return problem.help("each round of a `repeat line` must be whole on its line");
        }
        let problem = Problem::at(Code::Input, end, format!("the input ends before {what}")).saying("it ends here");
        let remedy = if cfg!(browser) { "fill in the input pane" } else { "give a file after the spec, or pipe it in" };
        problem.maybe_help((end.start == 0).then(|| format!("the input is empty: {remedy}")))
    }

    fn int(&mut self, name: &str, allowed: Option<&Expr>) -> Result<(i64, Span)> {
        if let Some((int, place)) = self.cursor.next_plain_int() {
            return self.checked_int(name, int, allowed, place);
        }
        let word = self.word(name, |_| false)?;
        let int = word.int()?;
        if word.text.ends_with(".000") && (1..1000).contains(&int.unsigned_abs()) {
            let problem = Problem::at(Code::SuspectInput, word.span, format!("`{}` is read as {int}", word.text));
            self.doubt(Some(problem.help("if the point separates thousands, leave it out")));
        }
        self.checked_int(name, int, allowed, word.span)
    }

    fn checked_int(&self, name: &str, int: i64, allowed: Option<&Expr>, place: Span) -> Result<(i64, Span)> {
        if let Some(allowed) = allowed.filter(|allowed| !self.is_plainly_in(int, allowed)) {
            self.check_range(|| quoted_name(name), int, &self.value(allowed)?, place)?;
        }
        Ok((int, place))
    }

    /// Whether `allowed` is a plain int or range that has `int`. An input may hold millions, and evaluating takes longer.
    fn is_plainly_in(&self, int: i64, allowed: &Expr) -> bool {
        let plain = |expr: &Expr| match expr.kind {
            ExprKind::Int(int) => Some(int),
            ExprKind::Input(input) if let Some(Value::Int(int)) = self.instance.inputs[input] => Some(int),
            _ => None,
        };
        match &allowed.kind {
            ExprKind::Apply(Op::Range, ends) => {
                plain(&ends[0]).zip(plain(&ends[1])).is_some_and(|(low, high)| (low..=high).contains(&int))
            }
            _ => plain(allowed) == Some(int),
        }
    }

    /// A warning if the value at `place` stands under the key of another item, or is a tile of a board under a key.
    fn mislabelled(&self, input: usize, place: Span) -> Option<Problem> {
        let inputs = &self.instance.program.inputs;
        let (Name { text: name, .. }, ty) = &inputs[input];
        let (label, is_key) = self.cursor.label_of(place);
        let is_of_other = is_key && inputs.iter().any(|(other, _)| other.text == label);
        let is_tile = is_key && *ty == Type::Int && self.rounds == 0 && self.cursor.begins_table(place);
        (label != name && (is_of_other || is_tile))
            .then(|| Problem::at(Code::SuspectInput, place, format!("`{label}` is read as `{name}`")).help(BY_POSITION))
    }

    /// `allowed` is an int, or a collection of ints.
    pub fn check_range(&self, what: impl Fn() -> String, int: i64, allowed: &Value, place: Span) -> Result<()> {
        if self.unchecked || *allowed == Value::Int(int) || allowed.contains(&Value::Int(int)) {
            return Ok(());
        }
        let limit = if matches!(allowed, Value::Int(_)) { "not" } else { "outside" };
        let problem = Problem::at(Code::Input, place, format!("{} is {int}, {limit} {}", what(), allowed.quoted()));
        let swapped = if self.would_fit_swapped(int, allowed) { "are width and height swapped? If not, " } else { "" };
        Err(problem.help(format!("{swapped}correct the input, widen the limit, or run with `--unchecked`")))
    }

    /// Whether `int`, which is out of range, looks like one side of a board's size given in place of the other.
    fn would_fit_swapped(&self, int: i64, allowed: &Value) -> bool {
        let read = self.cursor.between(0, self.cursor.position()).text;
        let mut line = self.cursor.clone();
        line.seek(line_start(read, read.len()));
        let Some(sizes) = line.line() else { return false };
        let ints: Vec<i64> = sizes.words().map_while(|word| word.int().ok()).collect();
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
        let listed = characters.map(|characters| self.characters(characters)).transpose()?;
        let characters = listed.as_deref();
        let word = self.word(name, |c| characters.is_some_and(|own| own.contains(&c)))?;
        // In a free text, an odd space or quote would silently become a part of the word.
        let is_stray = |c: char| match characters {
            Some(own) => !own.contains(&c) && self.cursor.free_mark != Some(c),
            None => ['\u{a0}', '\u{202f}', '\u{3000}', '\u{200b}', '\u{feff}', '“', '”', '‘'].contains(&c),
        };
        if let Some(stray) = word.text.matches(is_stray).next().map(|stray| word.slice(stray)) {
            let own = String::from_iter(characters.unwrap_or_default());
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
        if characters.is_none() && !self.cursor.was_quoted(word) {
            self.doubt(self.code_as_word(name, word));
        }
        let found = word.text.chars().count() as i64;
        if let Some(length) = length.filter(|length| !self.is_plainly_in(found, length)) {
            self.check_range(|| format!("the length of `{name}`"), found, &self.value(length)?, word.span)?;
        }
        Ok((text_value(word.text), word.span))
    }

    /// Those of its printed form.
    fn characters(&self, listed: &Expr) -> Result<Arc<[char]>> {
        match &listed.kind {
            ExprKind::Text(characters) => Ok(characters.clone()),
            _ => Ok(self.value(listed)?.to_string().chars().collect()),
        }
    }

    /// A warning if a bare word stands among quoted ones as a label or an abridgement would.
    fn code_as_word(&self, name: &str, word: Fragment<'_>) -> Option<Problem> {
        let next = self.cursor.rest().trim_start_matches([' ', ',']);
        let is_code = (word.text.ends_with(':') || word.text == "...") && next.starts_with(['"', '\'', '[']);
        // Before a `line`, such a word is more likely the key of a `key: value`.
        let block = self.instance.program.input.as_ref()?;
        (is_code && find_item(&block.lines, InputKind::ends_with_line).is_none()).then(|| {
            Problem::at(Code::SuspectInput, word.span, format!("`{}` is read as `{name}`", shorten(word.text, 30)))
                .help("if it is a label, write it as `name =`; if it is a value, put it in quotes")
        })
    }

    fn require(&mut self, condition: &Expr, reason: Option<&Expr>) -> Result<()> {
        if Evaluator::new(&self.instance).condition(condition)? {
            return Ok(());
        }
        let mut read = condition.reads().inputs;
        read.sort_unstable();
        let mut problem = refusal(reason.and_then(|reason| self.value(reason).ok()), "the input fails a `require`");
        for (input, place) in read.into_iter().filter_map(|input| Some((input, self.places[input]?))) {
            problem = problem.label(place, format!("`{}`", self.instance.program.inputs[input].0.text));
        }
        if problem.labels.is_empty() {
            let taken = self.cursor.between(0, self.cursor.position()).text.trim_end_matches(is_separator);
            problem = problem
                .label(Span::new(FileId::INPUT, line_start(taken, taken.len()), taken.len()), "read as far as here");
        }
        Err(problem.label(condition.span, "this is false"))
    }

    fn check_cell(&self, read: &CellRead) -> Result<()> {
        let board = self.instance.board()?;
        let evaluator = Evaluator::new(&self.instance);
        let cell = Value::Cell(read.cell);
        let index = evaluator.places(board, &cell).map_err(|problem| problem.or_at(read.place))?[0];
        let free = self.cursor.free_mark.map(|mark| TileRules::tile_of_mark(mark, board.numbers));
        match &read.tiles {
            _ if free == Some(board.tiles.get(index)) => Ok(()),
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

fn text_value(text: &str) -> Value {
    // With its length known, it is allocated only once.
    if text.is_ascii() { Value::Text(text.bytes().map(char::from).collect()) } else { Value::text(text) }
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
