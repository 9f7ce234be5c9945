//! Finds where the cells of a drawing with posts begin and end.

use std::collections::BTreeSet;

use super::strokes::{Pen, Stroke};
use crate::diagnostic::{Code, Problem};
use crate::language::board::Fragment;

/// The places between cells, if `rails` are the lines of posts and `below` is the line under the first.
pub(super) fn post_columns(pen: Pen, rails: &[Fragment<'_>], below: Option<Fragment<'_>>) -> Vec<usize> {
    let first: Vec<usize> = pen.columns(rails[0], Stroke::Post).collect();
    let mut all: BTreeSet<usize> = rails.iter().flat_map(|rail| pen.columns(*rail, Stroke::Post)).collect();
    if pen == Pen::Ascii {
        let is_sparse = first.len() >= 2 && all.len() > first.len() && has_only_junctions(pen, &first, below);
        let is_within = all.first() == first.first() && all.last() == first.last();
        return if is_sparse && is_within && pitch(&all) > 1 { evenly(&all, pitch(&all)) } else { first };
    }
    all.extend(rails.iter().flat_map(|rail| pen.columns(*rail, Stroke::Bar)));
    let widest = pitch(&all);
    if widest < 2 {
        return all.into_iter().collect();
    }
    // A fence may end without a post, which shows that there are more columns.
    let mut finer = (2..=widest.min(8)).rev().filter(|pitch| widest.is_multiple_of(*pitch));
    let fits = |pitch: &usize| partial_fence(pen, rails, &evenly(&all, *pitch)).is_none();
    evenly(&all, Some(widest).filter(fits).or_else(|| finer.find(fits)).unwrap_or(widest))
}

/// Whether the first line has posts only at its ends and where a fence goes down from it.
fn has_only_junctions(pen: Pen, first: &[usize], below: Option<Fragment<'_>>) -> bool {
    let bars: BTreeSet<usize> = below.into_iter().flat_map(|line| pen.columns(line, Stroke::Bar)).collect();
    // The two posts of an entrance have no fence below them.
    first[1..first.len() - 1].iter().filter(|post| !bars.contains(post)).count() <= 2
}

/// The widest cell that puts every one of `columns` between two cells.
pub(super) fn pitch(columns: &BTreeSet<usize>) -> usize {
    let left = columns.first().copied().unwrap_or(0);
    let mut pitch = 0;
    for column in columns {
        let mut rest = column - left;
        while rest != 0 {
            (pitch, rest) = (rest, pitch % rest);
        }
    }
    pitch
}

fn evenly(columns: &BTreeSet<usize>, pitch: usize) -> Vec<usize> {
    let (Some(left), Some(right)) = (columns.first(), columns.last()) else { return Vec::new() };
    (*left..=*right).step_by(pitch).collect()
}

/// What `rail` has between each post and the next, as far as it goes.
fn spans<'a>(rail: Fragment<'a>, posts: &[usize]) -> Vec<(Fragment<'a>, bool)> {
    let offsets: Vec<usize> = rail.text.char_indices().map(|(offset, _)| offset).collect();
    let offset = |column: usize| offsets.get(column).copied().unwrap_or(rail.text.len());
    let reached = posts.windows(2).take_while(|pair| pair[0] < offsets.len());
    reached
        .map(|pair| (rail.slice(&rail.text[offset(pair[0] + 1)..offset(pair[1])]), pair[1] > offsets.len()))
        .collect()
}

/// A warning for a fence that has a gap. One that is drawn as `+ - +` has none, if no other is solid.
pub(super) fn partial_fence(pen: Pen, rails: &[Fragment<'_>], posts: &[usize]) -> Option<Problem> {
    let is_dash = |c: char| pen.stroke(c) == Stroke::Dash;
    let mut has_solid = false;
    let mut spaced = None;
    let mut lopsided = None;
    for (span, is_cut) in rails.iter().flat_map(|rail| spans(*rail, posts)).filter(|span| span.0.text.contains(is_dash))
    {
        if !is_cut && span.text.chars().all(is_dash) {
            has_solid |= span.text.chars().count() > 2;
        } else if !is_cut && span.text.chars().eq(span.text.chars().rev()) && !span.text.contains("  ") {
            spaced = spaced.or(Some(span));
        } else {
            lopsided = lopsided.or(Some(span));
        }
    }
    let span = lopsided.or(spaced.filter(|_| has_solid))?;
    let help =
        "a gap needs a post at each end: mark every column with a `+` in the first line, or draw the whole fence";
    Some(
        Problem::at(Code::SuspectInput, span.span, "this fence is only partly drawn, but is read as closed").help(help),
    )
}

/// A warning for a cell that is as wide as several others, where posts stand only at the ends of fences.
pub(super) fn merged_cells(pen: Pen, lines: &[Fragment<'_>], posts: &[usize]) -> Option<Problem> {
    let widths = || posts.windows(2).map(|pair| pair[1] - pair[0]);
    let narrowest = widths().min().filter(|least| *least > 2 && widths().all(|width| width % least == 0))?;
    let wide = widths().position(|width| width > narrowest)?;
    let bars: BTreeSet<usize> = pen.columns(lines[1], Stroke::Bar).collect();
    let is_sparse = lines.iter().step_by(2).any(|rail| pen.columns(*rail, Stroke::Post).count() < posts.len());
    if !is_sparse && !posts.iter().all(|post| bars.contains(post)) {
        return None;
    }
    let span = spans(lines[0], posts).get(wide)?.0.span;
    let problem = Problem::at(Code::SuspectInput, span, "this is as wide as several cells, but is read as one");
    Some(problem.help("mark every column with a `+` in the first line, or draw the cells equally wide"))
}
