//! Reads a drawing in which lines of posts alternate with lines of cells, or box-drawing lines follow one another.

use unicode_width::UnicodeWidthStr;

use super::columns::{merged_cells, partial_fence, post_columns};
use super::strokes::{Pen, Stroke, reaches_down, reaches_right};
use super::{DrawnRow, check_size};
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::language::board::{Fragment, Side};

const SHAPE: &str =
    "lines of posts such as `+--+  +` alternate with lines of cells such as `|S    |`, and come first and last";

fn misshapen(span: Span, message: &str) -> Problem {
    Problem::at(Code::Board, span, message).help(SHAPE)
}

/// At least one row, and perhaps a warning.
pub(super) fn read<'a>(lines: &[Fragment<'a>], whole: Span) -> Result<(Vec<DrawnRow<'a>>, Option<Problem>)> {
    let first = *lines.first().ok_or_else(|| misshapen(whole, "this fenced board is empty"))?;
    let pen = Pen::of(first);
    let is_compact = lines.iter().skip(1).step_by(2).any(|line| pen.has_junction(*line));
    let rails: Vec<Fragment<'a>> = lines.iter().copied().step_by(if is_compact { 1 } else { 2 }).collect();
    let posts = post_columns(pen, &rails, lines.get(1).copied());
    if posts.len() < 2 {
        return Err(misshapen(first.span, "the first line of a fenced board needs at least two posts, `+` or `o`"));
    }
    if !is_compact && (lines.len() < 3 || lines.len().is_multiple_of(2)) {
        let message = "a fenced board must end with a line of posts, after its last line of cells";
        return Err(misshapen(lines[lines.len() - 1].span, message));
    }
    check_size(rails.len() - 1, posts.len() - 1, whole)?;
    let mut rows: Vec<DrawnRow<'a>> = Vec::new();
    let mut crowded = None;
    for (number, rail) in rails.iter().enumerate() {
        let fenced = dashes(pen, *rail, &posts)?;
        // The last line of posts has no row below it.
        let is_last = number + 1 == rails.len();
        if !is_last {
            rows.push(if is_compact {
                bars_below(*rail, &posts)
            } else {
                cells(pen, lines[2 * number + 1], &posts, &mut crowded)?
            });
        }
        for col in fenced {
            rows[number - usize::from(is_last)].fence(col, if is_last { Side::Down } else { Side::Up });
        }
    }
    let doubt = partial_fence(pen, &rails, &posts).or(crowded).or_else(|| merged_cells(pen, lines, &posts));
    Ok((rows, doubt))
}

/// The columns of the board that have a fence on this line of posts.
fn dashes(pen: Pen, line: Fragment<'_>, posts: &[usize]) -> Result<Vec<usize>> {
    let mut fenced = Vec::new();
    for (column, character) in line.characters().enumerate() {
        let c = character.first();
        match (posts.binary_search(&column), pen.stroke(c)) {
            (_, Stroke::Space) => {}
            (Ok(post), _) if pen == Pen::Box && posts.get(post + 1) == Some(&(column + 1)) => {
                fenced.extend(reaches_right(c).then_some(post));
            }
            (Ok(_), stroke) if stroke != Stroke::Other || c == '.' => {}
            (Err(next), Stroke::Dash) if (1..posts.len()).contains(&next) => fenced.push(next - 1),
            (_, Stroke::Post) => {
                return Err(misshapen(character.span, "this post is not below a post of the first line"));
            }
            _ => return Err(misshapen(character.span, "a line of posts is expected here")),
        }
    }
    Ok(fenced)
}

/// The row between `rail` and the next line, where the drawing has no lines of cells.
fn bars_below<'a>(rail: Fragment<'a>, posts: &[usize]) -> DrawnRow<'a> {
    let mut row = DrawnRow::new(rail, posts.len() - 1);
    for (column, c) in rail.text.chars().enumerate() {
        if let Ok(post) = posts.binary_search(&column)
            && reaches_down(c)
        {
            row.bar(post);
        }
    }
    row
}

/// Wide tiles line up by their number, or else by their width on the screen.
fn cells<'a>(pen: Pen, line: Fragment<'a>, posts: &[usize], crowded: &mut Option<Problem>) -> Result<DrawnRow<'a>> {
    let (row, extra) = measured_cells(pen, line, posts, |_| 1)
        .or_else(|problem| measured_cells(pen, line, posts, UnicodeWidthStr::width).map_err(|_| problem))?;
    if let (None, Some(extra)) = (&crowded, extra) {
        let problem = Problem::at(Code::SuspectInput, extra, "this tile is not read, as its cell already has one");
        *crowded = Some(problem.help("mark every column with a `+` in the first line, or delete the tile"));
    }
    Ok(row)
}

/// Also gives the first tile that stands apart from the one that its cell already has.
fn measured_cells<'a>(
    pen: Pen,
    line: Fragment<'a>,
    posts: &[usize],
    width: fn(&str) -> usize,
) -> Result<(DrawnRow<'a>, Option<Span>)> {
    let mut row = DrawnRow::new(line, posts.len() - 1);
    let mut extra = None;
    let mut column = 0;
    let mut previous = Stroke::Space;
    for character in line.tiles() {
        let stroke = pen.stroke(character.first());
        match (posts.binary_search(&column), stroke) {
            (_, Stroke::Space) => {}
            (Ok(post), Stroke::Bar) => row.bar(post),
            (_, Stroke::Bar) => return Err(misaligned(character, "this fence is not in a post's column")),
            (Err(next), _) if (1..posts.len()).contains(&next) => match &mut row.cells[next - 1].tile {
                Some(_) if previous == Stroke::Space => extra = extra.or(Some(character.span)),
                tile => *tile = tile.or(Some(character.first())),
            },
            _ => return Err(misaligned(character, "this tile is not between two posts")),
        }
        column += width(character.text);
        previous = stroke;
    }
    Ok((row, extra))
}

fn misaligned(character: Fragment<'_>, message: &str) -> Problem {
    Problem::at(Code::Board, character.span, message)
        .help("the first line's posts fix the columns: line it up with them")
}
