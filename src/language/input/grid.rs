//! Reads a board or a grid that is written as lines.

use super::BY_POSITION;
use super::cursor::is_blank;
use super::item::CaseReader;
use super::listed::read_listed;
use super::stray_rows::suspect_rows;
use crate::diagnostic::{Code, Problem, Result, Span, count};
use crate::language::board::{Board, Fragment, Frame, RowFormat, Rows, TileRules, read_fenced};
use crate::language::check::{Expr, ExprKind, program};
use crate::language::eval::Value;

/// Rows, then columns.
type Dimensions = (usize, usize);

impl<'a> CaseReader<'_, 'a> {
    /// The board, and where it is in the input.
    pub fn grid(
        &mut self,
        fenced: bool,
        sides: Option<&(Expr, Expr)>,
        clauses: &program::TileRules,
    ) -> Result<(Board, Span)> {
        let mut rules = self.instance.tile_rules(clauses)?;
        if self.cursor.free_mark.is_some() {
            self.loosen(&mut rules, clauses);
        }
        let widened = self.unchecked && rules.numbers && !rules.only_digits();
        let listed_tiles = if widened { rules.allowed.take() } else { None };
        let limits = match sides {
            Some((rows, cols)) => Some((self.value(rows)?, self.value(cols)?)),
            None => None,
        };
        let size = match (&limits, sides) {
            (Some((Value::Int(rows), Value::Int(cols))), Some(sides)) => {
                Some(Frame::check_size(*rows, *cols, sides.0.span.to(sides.1.span))?)
            }
            _ => None,
        };
        let (mut board, whole) = if fenced { self.fenced(&rules)? } else { self.plain(&rules, size)? };
        if let (Some(sides), Some(size)) = (sides, size) {
            self.doubt(self.swapped_labels(sides, size, whole));
        }
        if let Some(listed) = listed_tiles {
            board.allowed = board.allowed.union(&listed);
        }
        if let Some((rows, cols)) = limits {
            self.check_range(|| "the number of rows".to_owned(), board.frame.rows as i64, &rows, whole)?;
            self.check_range(|| "the number of columns".to_owned(), board.frame.cols as i64, &cols, whole)?;
        }
        self.last_grid = self.cursor.free_mark.map(|_| board.clone());
        Ok((board, whole))
    }

    /// A warning if the height was labelled as the width, and a board on one line cannot show which is meant.
    fn swapped_labels(&self, (rows, _): &(Expr, Expr), (height, width): Dimensions, whole: Span) -> Option<Problem> {
        let ExprKind::Input(input) = rows.kind else { return None };
        let place = self.places[input].filter(|_| height != width)?;
        let label = self.cursor.label_of(place).0;
        let is_width = ["w", "width", "cols", "columns"].iter().any(|name| name.eq_ignore_ascii_case(label));
        let tiles = self.cursor.between(whole.start as usize, whole.end as usize).text;
        (is_width && !tiles.contains('\n') && tiles.matches(['[', '{']).count() < 2 && !tiles.contains(['"', '\'']))
            .then(|| {
                Problem::at(Code::SuspectInput, place, format!("`{label}` is read as the number of rows"))
                    .help(BY_POSITION)
            })
    }

    /// A warning if the only row of a board of no given size was declared with rows and columns.
    fn flat_table(&self, rows: &[Fragment<'_>]) -> Option<Problem> {
        let [row] = rows else { return None };
        let pasted = self.cursor.pasted_line(row.span).filter(|_| self.cursor.is_stripped())?;
        ["][", "nrow", "ncol"].iter().any(|mark| pasted.contains(mark)).then(|| {
            Problem::at(Code::SuspectInput, row.span, "this is read as one row, whatever size it is declared with")
                .help("give each row brackets of its own, or give the size, as in `board 2 by 3`")
        })
    }

    fn span_from(&self, start: usize) -> Span {
        let taken = self.cursor.between(start, self.cursor.position());
        taken.slice(taken.text.trim()).span
    }

    /// Where a space is a tile, `width` of them are a row, and not a blank line.
    fn skip_to_first_row(&mut self, width: Option<usize>) -> Result<usize> {
        self.cursor.finish_line();
        let is_row = |text: &str| Some(text.len()) == width && !text.contains('\t');
        while self.cursor.is_at_blank() && self.cursor.line_if(|text| !is_row(text)).is_some() {}
        if !self.cursor.is_at_line_start() {
            self.cursor.skip(|c| matches!(c, ' ' | '\t' | ','));
        }
        if self.cursor.rest().is_empty() { Err(self.ends_before("the board")) } else { Ok(self.cursor.position()) }
    }

    fn fenced(&mut self, rules: &TileRules) -> Result<(Board, Span)> {
        let start = self.skip_to_first_row(None)?;
        let mut lines: Vec<Fragment<'a>> = Vec::new();
        // A line of cells with no fence and no tile holds only spaces.
        while let Some(line) = self.cursor.line_if(|text| {
            !is_blank(text)
                || (lines.len() % 2 == 1
                    && text.len() + 1 >= lines[0].text.trim_end().chars().count()
                    && !text.is_empty())
        }) {
            lines.push(line);
        }
        lines.pop_if(|line| is_blank(line.text));
        let whole = self.span_from(start);
        self.cursor.take_blank_line();
        let (board, doubt) = read_fenced(&lines, whole, rules, self.instance.coordinates(), &self.instance.meter)?;
        self.doubt(doubt);
        Ok((board, whole))
    }

    fn plain(&mut self, rules: &TileRules, size: Option<Dimensions>) -> Result<(Board, Span)> {
        let mut rows = Rows::new(rules, self.instance.coordinates());
        let listed = read_listed(self.cursor, &mut rows)?;
        let is_listed = listed.is_some();
        let (whole, nested) = match listed {
            Some(listed) => listed,
            None => (self.lined_rows(&mut rows, size)?, None),
        };
        self.doubt(nested);
        check_height(&rows, size, whole)?;
        // Where a character board lists its tiles, a stray line shows by its own.
        let is_checked = rules.allowed.is_some() && !rules.numbers;
        let lines = if is_listed || size.is_some() { Vec::new() } else { rows.lines() };
        match rows.finish(size.map(|size| size.1), whole, &self.instance.meter) {
            Ok(board) => {
                self.doubt((!is_checked).then(|| suspect_rows(&lines, rules)).flatten());
                self.doubt(self.flat_table(&lines));
                Ok((board, whole))
            }
            Err(problem) => Err(with_cause(problem, suspect_rows(&lines, rules))),
        }
    }

    fn lined_rows<'b>(&mut self, rows: &mut Rows<'b>, size: Option<Dimensions>) -> Result<Span>
    where
        'a: 'b,
    {
        let rules = rows.rules;
        let start = self.skip_to_first_row(size.filter(|_| rules.names(' ')).map(|size| size.1))?;
        match size {
            None => self.open_rows(rows)?,
            Some(size) if rules.numbers && rules.pad.is_none() => self.sized_numbers(rows, size)?,
            Some(size) => self.sized_rows(rows, size)?,
        }
        Ok(self.span_from(start))
    }

    /// Takes a board that is one word on a line that goes on for long, without reading that line to its end.
    fn word_of_rows(&mut self, (height, width): Dimensions) -> Option<Fragment<'a>> {
        let rest = self.cursor.remainder();
        let text = rest.text.trim_start_matches([' ', '\t']);
        let end = text.bytes().position(|byte| byte.is_ascii_whitespace())?;
        let word = rest.slice(&text[..end]);
        let beyond = text[end..].chars().take_while(|c| *c != '\n').filter(|c| !matches!(c, ' ' | '\t'));
        let is_long = beyond.take(width + 4).count() == width + 4;
        (is_long && word.tile_count() == height * width).then(|| {
            self.cursor.seek(word.span.end as usize);
            word
        })
    }

    /// Refuses a row in which tiles were taken for the brackets of a tuple.
    fn check_verbatim(&self, line: Fragment<'_>, rules: &TileRules) -> Result<()> {
        if rules.numbers || !self.cursor.has_new_brackets(line) {
            return Ok(());
        }
        Err(Problem::at(Code::Input, line.span, "this is neither a row of tiles nor a list of rows")
            .help("write a row on each line, or one list of quoted rows"))
    }

    fn open_rows<'b>(&mut self, rows: &mut Rows<'b>) -> Result<()>
    where
        'a: 'b,
    {
        if rows.rules.numbers {
            self.cursor.skip_name();
        }
        while let Some(line) = self.cursor.line().filter(|line| !is_blank(line.text)) {
            rows.make_room(line, &self.instance.meter)?;
            self.check_verbatim(line, rows.rules)?;
            if rows.rules.numbers { rows.push_numbers(line)? } else { rows.push_characters(trimmed(line, rows.rules))? }
        }
        Ok(())
    }

    fn sized_rows<'b>(&mut self, rows: &mut Rows<'b>, (height, width): Dimensions) -> Result<()>
    where
        'a: 'b,
    {
        let rules = rows.rules;
        if let Some(word) = (!rules.numbers).then(|| self.word_of_rows((height, width))).flatten() {
            for row in split_rows(word, width) {
                rows.push_characters(row)?;
            }
        }
        while rows.len() < height {
            let Some(whole_line) = self.cursor.line() else {
                return Err(self.ends_before(&format!("row {} of {height}", rows.len() + 1)));
            };
            rows.make_room(whole_line, &self.instance.meter)?;
            self.check_verbatim(whole_line, rules)?;
            let line = trimmed(whole_line, rules);
            let length = line.tile_count();
            let tiles = || line.tiles().map(Fragment::first).filter(|c| !matches!(c, ' ' | '\t'));
            let first_word = || line.slice(line.text.split_ascii_whitespace().next().unwrap_or(line.text));
            let spaced = !rules.names(' ')
                && (length != width || rules.allowed.is_some())
                && (line.text.contains(' ') || line.text.contains('\t'));
            if rules.numbers {
                rows.push_numbers(line)?;
            } else if spaced && tiles().count() == width {
                for tile in tiles() {
                    rows.tiles.push(tile as i64);
                }
                rows.end_row(line, if line.words().count() == width { RowFormat::Words } else { RowFormat::Unknown })?;
            } else if length == width {
                rows.push_characters(line)?;
            } else if is_blank(line.text) && rules.pad.is_none() {
                continue;
            } else if rows.len() == 0 && first_word().tile_count() == height * width {
                self.cursor.seek(first_word().span.end as usize);
                for row in split_rows(first_word(), width) {
                    rows.push_characters(row)?;
                }
            } else if rules.pad.is_some() && length < width {
                rows.push_characters(line)?;
            } else if length > width && line.tiles().skip(width).all(|tile| tile.text == " ") {
                rows.push_characters(split_rows(line, width).next().unwrap_or(line))?;
            } else {
                let found =
                    if spaced && line.words().all(|word| word.tile_count() == 1) { tiles().count() } else { length };
                return Err(wrong_width(line, found, rows.len(), (height, width)));
            }
        }
        Ok(())
    }

    fn sized_numbers<'b>(&mut self, rows: &mut Rows<'b>, (height, width): Dimensions) -> Result<()>
    where
        'a: 'b,
    {
        let digits = rows.rules.only_digits();
        let start = self.cursor.position();
        let mut row_start = start;
        let mut col = 0;
        while rows.len() < height {
            while col > 0
                && col + 1 < width
                && let Some(tile) = self.cursor.plain_int()
            {
                rows.tiles.push(tile);
                col += 1;
            }
            let Some(word) = self.cursor.word(|_| false) else {
                return Err(self.ends_before(&format!("tile {} of row {}", col + 1, rows.len() + 1)));
            };
            if col == 0 && digits && word.text.len() > 1 && rows.rules.is_digits(word.text) {
                if word.text.len() == width || (rows.len() == 0 && word.text.len() == height * width) {
                    for row in split_rows(word, width) {
                        rows.push_numbers(row)?;
                    }
                    continue;
                }
                if !self.cursor.rest().trim_start_matches([' ', '\t', ',']).starts_with(|c: char| c.is_ascii_digit()) {
                    return Err(wrong_width(word, word.text.len(), rows.len(), (height, width)));
                }
            }
            rows.tiles.push(rows.rules.number(word)?);
            if col == 0 {
                row_start = word.span.start as usize;
            }
            col = (col + 1) % width;
            if col == 0 {
                rows.end_row(self.cursor.between(row_start, self.cursor.position()), RowFormat::Words)?;
            }
        }
        let taken = self.cursor.between(start, self.cursor.position());
        if height != width && rows.rules.free_mark.is_none() && is_laid_out_as(taken.text, (width, height)) {
            return Err(swapped(taken.span, (height, width)));
        }
        Ok(())
    }
}

fn check_height(rows: &Rows<'_>, size: Option<Dimensions>, whole: Span) -> Result<()> {
    match size {
        Some(size) if size.0 != size.1 && (rows.widest(), rows.len()) == size => Err(swapped(whole, size)),
        Some((height, _)) if rows.len() != height => {
            Err(Problem::at(Code::Input, whole, format!("this board has {}, not {height}", count(rows.len(), "row"))))
        }
        _ => Ok(()),
    }
}

/// Explains rows of different lengths by what is suspect about them.
fn with_cause(problem: Problem, doubt: Option<Problem>) -> Problem {
    let Some(doubt) = doubt.filter(|_| problem.code == Code::Board) else { return problem };
    let problem = match doubt.span() {
        Some(span) if problem.span() != Some(span) => problem.label(span, &doubt.message),
        _ => problem.saying(&doubt.message),
    };
    problem.maybe_help(doubt.help.clone())
}

/// Whether `text` has that many lines, each of that many ints.
fn is_laid_out_as(text: &str, (height, width): Dimensions) -> bool {
    let lines = || text.lines().filter(|line| !is_blank(line));
    let ints_on = |line: &str| line.split(|c: char| !c.is_ascii_digit()).filter(|word| !word.is_empty()).count();
    lines().count() == height && lines().all(|line| ints_on(line) == width)
}

/// Without trailing spaces, and without quotes around it, where those are not tiles.
fn trimmed<'a>(line: Fragment<'a>, rules: &TileRules) -> Fragment<'a> {
    let text = line.text.trim_end_matches(|c| matches!(c, ' ' | '\t') && !rules.names(c));
    let unquoted = |quote: char| {
        text.trim_start()
            .strip_prefix(quote)?
            .trim_end_matches(',')
            .strip_suffix(quote)
            .filter(|_| rules.allowed.is_some() && !rules.names(quote))
    };
    line.slice(unquoted('"').or_else(|| unquoted('\'')).unwrap_or(text))
}

fn split_rows(word: Fragment<'_>, width: usize) -> impl Iterator<Item = Fragment<'_>> {
    let mut rest = word.text;
    std::iter::from_fn(move || {
        let row;
        (row, rest) = rest.split_at(word.slice(rest).tiles().take(width).map(|tile| tile.text.len()).sum());
        (!row.is_empty()).then(|| word.slice(row))
    })
}

const SWAPPED: &str = "are width and height swapped? A board's size is ROWS by COLS, so the height comes first";

fn swapped(whole: Span, (height, width): Dimensions) -> Problem {
    let message = format!(
        "this board has {} of {}, not {height} of {width}: its width and height look swapped",
        count(width, "row"),
        count(height, "tile")
    );
    Problem::at(Code::Input, whole, message).help(SWAPPED)
}

fn wrong_width(line: Fragment<'_>, found: usize, row: usize, (height, width): Dimensions) -> Problem {
    let problem =
        Problem::at(Code::Input, line.span, format!("row {} has {}, not {width}", row + 1, count(found, "tile")));
    let help = if line.text.contains([',', ';']) && found + 1 == 2 * width {
        Some("only spaces may stand between these tiles")
    } else if row == 0 && found == height {
        Some(SWAPPED)
    } else if found < width {
        Some("if spaces are tiles, `pad \" \"` after the board fills its short rows with them")
    } else {
        None
    };
    line.joined_characters().or_else(|| line.odd_character()).unwrap_or_else(|| problem.maybe_help(help))
}
