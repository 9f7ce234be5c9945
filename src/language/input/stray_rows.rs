//! Lines that were read as the rows of a board, although they were probably meant otherwise.

use crate::diagnostic::{Code, Problem};
use crate::language::board::{Fragment, TileRules};

/// How many rows at the top and the bottom may be notes, and how many bytes of a row are looked at.
const EDGE_ROWS: usize = 8;
const LOOKED_AT: usize = 200;

/// A warning that names the likeliest cause.
pub(super) fn suspect_rows(rows: &[Fragment<'_>], rules: &TileRules) -> Option<Problem> {
    let (row, message, help) = if rules.numbers {
        size_line(rows, true).or_else(|| empty_field(rows)).or_else(|| merged_lists(rows))?
    } else if is_plain(rows) {
        return None;
    } else {
        code(rows, rules)
            .or_else(|| size_line(rows, false))
            .or_else(|| note(rows))
            .or_else(|| spaced(rows, rules))
            .or_else(|| indented(rows, rules))
            .or_else(|| margin(rows, rules))?
    };
    Some(Problem::at(Code::SuspectInput, row.span, message).help(help))
}

/// The row, the cause and the remedy.
type Suspicion<'a> = (Fragment<'a>, &'static str, &'static str);

fn start_of<'a>(row: &Fragment<'a>) -> &'a str {
    &row.text[..row.text.floor_char_boundary(LOOKED_AT)]
}

fn edges<'r, 'a>(rows: &'r [Fragment<'a>]) -> impl Iterator<Item = &'r Fragment<'a>> {
    let bottom = rows.len().saturating_sub(EDGE_ROWS).max(EDGE_ROWS.min(rows.len()));
    rows.iter().take(EDGE_ROWS).chain(&rows[bottom..])
}

/// A quick test that most boards pass: even rows, with nothing that a suspicion could rest on.
fn is_plain(rows: &[Fragment<'_>]) -> bool {
    let is_tile = |byte: u8| !matches!(byte, b' ' | b',' | b';' | b':' | b'"' | b'\'' | b'`' | b'[' | b'{' | b'|' | b'~' | b'0'..=b'9' | 0x80..);
    edges(rows).all(|row| row.text.len() == rows[0].text.len() && start_of(row).bytes().all(is_tile))
}

fn empty_field<'a>(rows: &[Fragment<'a>]) -> Option<Suspicion<'a>> {
    let row = edges(rows).find(|row| row.text.starts_with(',') || start_of(row).contains(",,"))?;
    Some((*row, "an empty field of this row is skipped, and is no tile", "write a number in every field"))
}

fn merged_lists<'a>(rows: &[Fragment<'a>]) -> Option<Suspicion<'a>> {
    let opens_after_value =
        |row: &&Fragment<'_>| start_of(row).trim_start_matches(|c: char| !c.is_ascii_digit()).contains(['[', '{', '(']);
    let help = "read each value that comes before the board, as in `n: int, board of int`; put the rows in one list";
    Some((*edges(rows).find(opens_after_value)?, "all the values and lists of this line are read as one row", help))
}

fn code<'a>(rows: &[Fragment<'a>], rules: &TileRules) -> Option<Suspicion<'a>> {
    let (first, last) = (*rows.first()?, *rows.last()?);
    if let Some(fence) = [first, last].into_iter().find(|row| row.text.starts_with("```") && !rules.names('`')) {
        let help = "delete it, or put one on each side of the board; if backticks are tiles, list them after `of`";
        return Some((fence, "this code fence is read as a row of the board", help));
    }
    let is_tilde_fence = rows.len() > 2 && [first.text, last.text] == ["~~~"; 2] && !rules.names('~');
    if is_tilde_fence && rows[1..rows.len() - 1].iter().all(|row| !row.text.contains('~')) {
        let help = "delete it, and the one below the board; if tildes are tiles, list them after `of`";
        return Some((first, "this may be a code fence, but is read as a row of the board", help));
    }
    if ["\"\"\"", "'''"].contains(&first.text) && first.text == last.text {
        return Some((first, "these quotes are read as a row of the board", "delete them, and those below the board"));
    }
    let is_wrapped = |row: &Fragment<'_>| {
        let inner = row.text.trim().trim_end_matches([',', ';', '+', ' ']);
        let pairs = [('"', '"'), ('\'', '\''), ('[', ']'), ('{', '}')];
        let wraps =
            |(open, close): &(char, char)| inner.starts_with(*open) && inner.ends_with(*close) && !rules.names(*open);
        (inner.len() > 2 && pairs.iter().any(wraps)) || (row.text.ends_with([',', ';']) && !inner.contains([',', ';']))
    };
    let has_literal =
        || ["[\"", "['", "{\"", "{'", "(\"", "('", " = "].iter().any(|mark| start_of(&first).contains(mark));
    let help = "write only the tiles, or one list of quoted rows; if these are tiles, list them after the board's `of`";
    (rows.iter().all(is_wrapped) || has_literal()).then_some((
        first,
        "the quotes, brackets or commas of this line are read as tiles",
        help,
    ))
}

/// The numbers on a line that holds a few and nothing else.
fn numbers_on(row: &Fragment<'_>) -> Option<Vec<usize>> {
    row.text.trim_start().strip_prefix(|c: char| c.is_ascii_digit()).filter(|rest| rest.len() < 20)?;
    let words = row.text.split([' ', '\t', ',', 'x', '×']).filter(|word| !word.is_empty());
    words.map(|word| word.parse().ok()).collect()
}

fn size_line<'a>(rows: &[Fragment<'a>], has_numbers: bool) -> Option<Suspicion<'a>> {
    let [first, second, ..] = rows else { return None };
    let numbers = numbers_on(first)?;
    let height = rows.len() - 1;
    let width = if has_numbers { second.words().count() } else { second.text.chars().count() };
    let has_digits = || rows[1..].iter().any(|row| start_of(row).contains(|c: char| c.is_ascii_digit()));
    let is_size = match numbers[..] {
        [side] if has_numbers => side == height && width > 1,
        [side] => (side == height && width > 1) || (first.text.len() != width && !has_digits()),
        [a, b, ..] if [a, b] == [height, width] || [b, a] == [height, width] => {
            !has_numbers || (numbers.len() == 2 && height > 1)
        }
        _ => !has_digits(),
    };
    let help = "if it is the size, read it first, as in `n: int, m: int, board n by m`; otherwise delete it";
    is_size.then_some((*first, "this line looks like the board's size, but is read as its first row", help))
}

fn note<'a>(rows: &[Fragment<'a>]) -> Option<Suspicion<'a>> {
    let plain = || edges(rows).filter(|row| !is_prose(row));
    let is_foreign = |row: &&Fragment<'_>| {
        let own = || start_of(row).chars().filter(|c| c.is_alphanumeric() || *c == ';');
        let shared = own().filter(|c| plain().any(|other| start_of(other).contains(*c))).count();
        let stands_out = row.text.contains([' ', ':']) || plain().all(|other| other.text.len() != row.text.len());
        let is_title =
            row.text.contains(' ') && row.text.contains(|c: char| c.is_ascii_digit() || c == ':') && rows.len() == 1;
        is_title || (plain().next().is_some() && stands_out && 2 * shared < own().count())
    };
    let row = edges(rows).filter(|row| is_prose(row)).find(is_foreign)?;
    let help = "delete it, or skip such lines with `ignore \"TEXT\"` in the `input` block; if it is a row, list the \
        tiles after the board's `of`";
    Some((*row, "this line looks like a title or a comment, but is read as a row of the board", help))
}

/// Whether a line is mostly words, begins as a comment does, or is a few numbers.
fn is_prose(row: &Fragment<'_>) -> bool {
    let text = start_of(row).trim_start();
    if text.starts_with(';') || numbers_on(row).is_some() {
        return true;
    }
    // A remark may also stand beside the last wall of a row.
    let text = text
        .rsplit("# ")
        .next()
        .unwrap_or(text)
        .trim_start_matches(['#', '/', '%', '-', '*', '\'', '"', '(', '[', ' ']);
    if !text.starts_with(char::is_alphanumeric) || text.ends_with('#') {
        return false;
    }
    let is_word = |word: &str| {
        let is_varied = word.chars().any(|c| !word.starts_with(c));
        is_varied && word.len() >= 3
    };
    let letters = text.chars().filter(|c| c.is_alphanumeric() || *c == ' ').count();
    3 * letters >= 2 * text.chars().count() && text.split(|c: char| !c.is_alphabetic()).any(is_word)
}

fn spaced<'a>(rows: &[Fragment<'a>], rules: &TileRules) -> Option<Suspicion<'a>> {
    let is_spaced = |row: &Fragment<'_>, gap: &str| {
        let text = start_of(row).trim_matches([' ', '|']);
        let least = if gap.starts_with(|c| rules.names(c)) { 3 } else { 2 };
        let is_tile = |tile: &str| row.slice(tile).tiles().count() == 1 || row.text.len() > LOOKED_AT && tile.len() < 4;
        text.split(gap).all(is_tile) && text.split(gap).count() >= least
    };
    let first = rows.first().filter(|row| start_of(row).contains([' ', ',', ';', '|']))?;
    let gap =
        [" ", "  ", ",", ", ", ";", "|", " | "].into_iter().find(|gap| rows.iter().all(|row| is_spaced(row, gap)))?;
    Some(if gap.trim().is_empty() {
        let help = "delete them, or give the size, as in `board 3 by 3`; if they are tiles, list \" \" after `of`";
        (*first, "the spaces between these tiles are read as tiles too", help)
    } else {
        let help = "delete them; if they are tiles, list them after the board's `of`";
        (*first, "the separators between these tiles are read as tiles too", help)
    })
}

/// Line numbers, or the marks of a quoted message.
fn margin<'a>(rows: &[Fragment<'a>], rules: &TileRules) -> Option<Suspicion<'a>> {
    let has_margin = |row: &Fragment<'_>| {
        let margin = start_of(row).trim_start().split_once(' ').map_or("", |parts| parts.0);
        margin == ">" || margin.trim_end_matches([':', '.', '|']).parse::<usize>().is_ok()
    };
    let help = "delete them; if they are tiles, list them after the board's `of`";
    (rows.len() > 1 && !rules.names(' ') && rows.iter().all(has_margin))
        .then(|| (rows[0], "the numbers or marks before these rows are read as tiles", help))
}

fn indented<'a>(rows: &[Fragment<'a>], rules: &TileRules) -> Option<Suspicion<'a>> {
    // A selection often begins after the indentation of its first line.
    let is_cut = rows.len() > 2 && rows[0].text.len() == rows[1].text.trim_start().len();
    let rows = &rows[usize::from(is_cut)..];
    let first = rows.first().filter(|_| rows.iter().all(|row| row.text.starts_with([' ', '\u{3000}'])))?;
    let spaces = first.slice(&first.text[..first.text.len() - first.text.trim_start().len()]);
    let help =
        "remove the indentation, or give the size, as in `board 3 by 3`; if spaces are tiles, list \" \" after `of`";
    (!rules.names(' ')).then_some((spaces, "the board is indented, and these spaces are read as tiles", help))
}
