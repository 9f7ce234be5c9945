//! Reads a board with thin walls: lines of posts alternating with lines of cells.

use unicode_width::UnicodeWidthStr;

use super::{Board, Instance, Line, Rows, Spacing, TileRules};
use crate::diagnostic::{Code, Problem, Result, Span};

const SHAPE: &str =
    "lines of posts such as `+--+  +` alternate with lines of cells such as `|S    |`, and come first and last";
const DOWN: u8 = 1;
const LEFT: u8 = 2;
const RIGHT: u8 = 4;
const UP: u8 = 8;

pub(crate) fn read_fenced(instance: &Instance, lines: &[Line<'_>], rules: &TileRules, whole: Span) -> Result<Board> {
    let misshapen = |span: Span, message: &str| Problem::at(Code::Board, span, message).help(SHAPE);
    if let Some(odd) = lines.iter().find_map(|line| line.odd_character()) {
        return Err(odd);
    }
    if let Some(tab) = lines.iter().find_map(|line| line.slice(line.text.trim()).characters().find(|c| c.text == "\t"))
    {
        return Err(
            misshapen(tab.span, "a tab hides where the fences stand").help("line up a fenced board with spaces")
        );
    }
    let first = lines.first().ok_or_else(|| misshapen(whole, "this fenced board is empty"))?;
    let posts: Vec<usize> =
        first.characters().enumerate().filter(|(_, c)| is_post(c)).map(|(column, _)| column).collect();
    if posts.len() < 2 {
        return Err(misshapen(first.span, "the first line of a fenced board needs at least two posts, `+` or `o`"));
    }
    if lines.len() < 3 || lines.len().is_multiple_of(2) {
        return Err(misshapen(
            lines[lines.len() - 1].span,
            "a fenced board must end with a line of posts, after its last line of cells",
        ));
    }
    let (height, cols) = super::Frame::check_size(lines.len() as i64 / 2, posts.len() as i64 - 1, whole)?;
    let (mut rows, mut fences) = (Rows::new(rules), vec![0; height * cols]);
    for (number, line) in lines.iter().enumerate() {
        let row = number / 2;
        if number % 2 == 0 {
            for col in dashes(*line, &posts)? {
                let sides = [(row.wrapping_sub(1), DOWN), (row, UP)];
                sides
                    .into_iter()
                    .filter(|(row, _)| *row < height)
                    .for_each(|(row, side)| fences[row * cols + col] |= side);
            }
            continue;
        }
        // Wide tiles line up by their width on the screen, rather than by their number.
        let cells = cells(*line, &posts, |_| 1)
            .or_else(|problem| cells(*line, &posts, UnicodeWidthStr::width).map_err(|_| problem))?;
        for (col, (tile, sides)) in cells.into_iter().enumerate() {
            rows.tiles.push(tile.unwrap_or('.') as i64);
            fences[row * cols + col] |= sides;
        }
        rows.end_row(*line, Spacing::Unknown)?;
    }
    let mut board = Board { fences, ..rows.finish(instance, None, whole)? };
    board.join_wrapped_fences();
    Ok(board)
}

fn is_post(character: &Line<'_>) -> bool {
    matches!(character.text, "+" | "o")
}

/// The columns of the board that have a fence on this line of posts.
fn dashes(line: Line<'_>, posts: &[usize]) -> Result<Vec<usize>> {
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
                return Err(Problem::at(Code::Board, character.span, message).help(SHAPE));
            }
        }
    }
    Ok(fenced)
}

/// Each cell's tile, and its fences to the left and right.
fn cells(line: Line<'_>, posts: &[usize], width: fn(&str) -> usize) -> Result<Vec<(Option<char>, u8)>> {
    let mut cells = vec![(None, 0); posts.len() - 1];
    let mut column = 0;
    for character in line.characters() {
        match posts.binary_search(&column) {
            _ if character.text.trim().is_empty() => {}
            Ok(post) if character.text == "|" => {
                cells.get_mut(post.wrapping_sub(1)).into_iter().for_each(|cell| cell.1 |= RIGHT);
                cells.get_mut(post).into_iter().for_each(|cell| cell.1 |= LEFT);
            }
            Err(next) if character.text != "|" && (1..posts.len()).contains(&next) => {
                cells[next - 1].0 = cells[next - 1].0.or(character.text.chars().next());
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
