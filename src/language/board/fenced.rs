//! Reads a board with thin walls: lines of posts alternating with lines of cells.

use unicode_width::UnicodeWidthStr;

use super::{Board, Coordinates, Fences, Fragment, Frame, RowFormat, Rows, Side, Sides, TileRules};
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::meter::Meter;

const SHAPE: &str =
    "lines of posts such as `+--+  +` alternate with lines of cells such as `|S    |`, and come first and last";

/// `lines` are at `whole`.
pub(crate) fn read_fenced(
    lines: &[Fragment<'_>],
    whole: Span,
    rules: &TileRules,
    coordinates: Coordinates,
    meter: &Meter,
) -> Result<Board> {
    check_characters(lines)?;
    let posts = post_columns(lines, whole)?;
    let (height, width) = Frame::check_size(lines.len() as i64 / 2, posts.len() as i64 - 1, whole)?;
    let frame = coordinates.frame(height, width);
    let mut rows = Rows::new(rules, coordinates);
    let mut fences = Fences::new(frame);
    for (number, line) in lines.iter().enumerate() {
        let row = number / 2;
        if number % 2 == 0 {
            // The last line of posts has no row below it.
            let (row, side) = if row < height { (row, Side::Up) } else { (row - 1, Side::Down) };
            for col in dashes(*line, &posts)? {
                fences.set(frame, row * width + col, side, true);
            }
            continue;
        }
        // Wide tiles line up by their width on the screen, rather than by their number.
        let cells = cells(*line, &posts, |_| 1)
            .or_else(|problem| cells(*line, &posts, UnicodeWidthStr::width).map_err(|_| problem))?;
        for (col, cell) in cells.into_iter().enumerate() {
            rows.tiles.push(cell.tile.unwrap_or('.') as i64);
            for side in [Side::Left, Side::Right] {
                if cell.bars.contains(side) {
                    fences.set(frame, row * width + col, side, true);
                }
            }
        }
        rows.end_row(*line, RowFormat::Unknown)?;
    }
    Ok(Board { fences, ..rows.finish(None, whole, meter)? })
}

fn misshapen(span: Span, message: &str) -> Problem {
    Problem::at(Code::Board, span, message).help(SHAPE)
}

fn check_characters(lines: &[Fragment<'_>]) -> Result<()> {
    if let Some(odd) = lines.iter().find_map(|line| line.odd_character()) {
        return Err(odd);
    }
    let mut inner = lines.iter().flat_map(|line| line.slice(line.text.trim()).characters());
    if let Some(tab) = inner.find(|character| character.text == "\t") {
        let problem = Problem::at(Code::Board, tab.span, "a tab hides where the fences stand");
        return Err(problem.help("line up a fenced board with spaces"));
    }
    Ok(())
}

/// Where the posts stand in each line, if the lines have the outline of a fenced board.
fn post_columns(lines: &[Fragment<'_>], whole: Span) -> Result<Vec<usize>> {
    let first = lines.first().ok_or_else(|| misshapen(whole, "this fenced board is empty"))?;
    let posts: Vec<usize> =
        first.characters().enumerate().filter(|(_, c)| is_post(c)).map(|(column, _)| column).collect();
    if posts.len() < 2 {
        return Err(misshapen(first.span, "the first line of a fenced board needs at least two posts, `+` or `o`"));
    }
    if lines.len() < 3 || lines.len().is_multiple_of(2) {
        let message = "a fenced board must end with a line of posts, after its last line of cells";
        return Err(misshapen(lines[lines.len() - 1].span, message));
    }
    Ok(posts)
}

fn is_post(character: &Fragment<'_>) -> bool {
    matches!(character.text, "+" | "o")
}

/// The columns of the board that have a fence on this line of posts.
fn dashes(line: Fragment<'_>, posts: &[usize]) -> Result<Vec<usize>> {
    let mut fenced = Vec::new();
    for (column, character) in line.characters().enumerate().filter(|(_, c)| !c.text.trim().is_empty()) {
        match posts.binary_search(&column) {
            Ok(_) if is_post(&character) || matches!(character.text, "-" | "|" | ".") => {}
            Err(next) if character.text == "-" && (1..posts.len()).contains(&next) => fenced.push(next - 1),
            _ => {
                let message = if is_post(&character) {
                    "this post is not below a post of the first line"
                } else {
                    "a line of posts is expected here"
                };
                return Err(misshapen(character.span, message));
            }
        }
    }
    Ok(fenced)
}

#[derive(Clone, Copy, Default)]
struct DrawnCell {
    tile: Option<char>,
    /// Its fences to the left and right.
    bars: Sides,
}

fn cells(line: Fragment<'_>, posts: &[usize], width: fn(&str) -> usize) -> Result<Vec<DrawnCell>> {
    let mut cells = vec![DrawnCell::default(); posts.len() - 1];
    let mut column = 0;
    for character in line.characters() {
        match posts.binary_search(&column) {
            _ if character.text.trim().is_empty() => {}
            Ok(post) if character.text == "|" => {
                for (col, side) in [(post.wrapping_sub(1), Side::Right), (post, Side::Left)] {
                    if let Some(cell) = cells.get_mut(col) {
                        cell.bars = cell.bars.with(side, true);
                    }
                }
            }
            Err(next) if character.text != "|" && (1..posts.len()).contains(&next) => {
                cells[next - 1].tile = cells[next - 1].tile.or(character.text.chars().next());
            }
            _ => {
                let message = if character.text == "|" {
                    "this fence is not in a post's column"
                } else {
                    "this tile is not between two posts"
                };
                return Err(Problem::at(Code::Board, character.span, message)
                    .help("the first line's posts fix the columns: line it up with them"));
            }
        }
        column += width(character.text);
    }
    Ok(cells)
}
