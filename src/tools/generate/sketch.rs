//! `--from`: what a sketch leaves no choice about.

use std::sync::Arc;

use super::block::{DatumId, Fix, Hints, Outline};
use super::draft::Datum;
use super::grid::Stencil;
use crate::diagnostic::{Code, FileId, Problem, Result, Span, count};
use crate::language::board::IntervalSet;
use crate::language::check::program::InputKind;
use crate::language::input::{SketchEntry, Sketched, SketchedCase, read_sketch};
use crate::meter::Meter;

/// An input in which `mark` stands for each tile or value that is left free.
#[derive(Clone, Copy)]
pub(crate) struct SketchText<'a> {
    pub text: &'a str,
    pub mark: char,
}

pub(super) struct Sketch {
    /// There is at least one.
    pub cases: Vec<CaseSketch>,
    pub warnings: Vec<Problem>,
}

pub(crate) struct CaseSketch {
    /// As those of a `Draft`.
    columns: Vec<Vec<Given>>,
    /// Where it is in the sketch.
    pub place: Span,
}

pub(crate) enum Given {
    Nothing,
    Value(Fix),
    Tiles(Stencil),
    Rounds(usize),
}

impl Given {
    /// The int or the cell that it is.
    pub fn datum(&self) -> Option<Datum> {
        match self {
            Self::Value(Fix::Ints(only)) => only.least().map(Datum::Int),
            Self::Value(Fix::Cell(cell)) => Some(Datum::Cell(*cell)),
            _ => None,
        }
    }
}

impl Sketch {
    pub fn read(source: SketchText<'_>, outline: &Outline<'_>, hints: &Hints, meter: &Arc<Meter>) -> Result<Self> {
        let SketchText { text, mark } = source;
        let (cases, mut warnings) = match text.trim() {
            "" => Default::default(),
            _ => read_sketch(outline.program, text, mark, meter, outline.unchecked)?,
        };
        let start = Span::new(FileId::INPUT, 0, 0);
        if cases.is_empty() {
            let help = format!("write an input for the spec, with `{mark}` for each tile that may change");
            return Err(Problem::at(Code::Input, start, "the sketch has no case").help(help));
        }
        if outline.fixed_cases.as_ref().is_some_and(|counts| !counts.contains(cases.len() as i64)) {
            let message = format!("`--fix cases` contradicts the sketch, which has {}", count(cases.len(), "case"));
            return Err(Problem::at(Code::Usage, start, message).help("use `--count` for several inputs"));
        }
        if !cases.iter().any(SketchedCase::has_free) {
            let problem =
                Problem::at(Code::SuspectInput, start, format!("the sketch has no `{mark}`, so nothing is free"));
            warnings.push(problem.help(format!("write `{mark}` for each tile or value that may change")));
        } else if is_tile(mark, outline, hints) {
            let at = text.find(mark).unwrap_or(0);
            let message = format!("`{mark}` is one of the spec's tiles, but in a sketch it leaves its cell free");
            let problem = Problem::at(Code::SuspectInput, Span::new(FileId::INPUT, at, at + mark.len_utf8()), message);
            warnings.push(
                problem
                    .help("to keep such tiles, mark the free cells with another character, and name it with `--free`"),
            );
        }
        let cases = cases.into_iter().map(|case| CaseSketch::new(case, outline)).collect::<Result<_>>()?;
        Ok(Self { cases, warnings })
    }

    /// Whether any value of `item` is wholly free.
    pub fn leaves_free(&self, item: usize) -> bool {
        self.cases.iter().flat_map(|case| &case.columns[item]).any(|given| matches!(given, Given::Nothing))
    }
}

fn is_tile(mark: char, outline: &Outline<'_>, hints: &Hints) -> bool {
    let mut listed = outline.items.iter().flat_map(|item| match &item.source.kind {
        InputKind::Grid { tiles, .. } if !tiles.numbers => tiles.named().chain(&tiles.of).collect(),
        InputKind::Text { characters, .. } => Vec::from_iter(characters),
        _ => Vec::new(),
    });
    let is_known = !outline.program.number_board && hints.mentioned.union(&hints.shown).contains(mark as i64);
    is_known
        || listed.any(|tiles| outline.constant(tiles).is_some_and(|own| IntervalSet::of(&own).contains(mark as i64)))
}

impl CaseSketch {
    fn new(case: SketchedCase, outline: &Outline<'_>) -> Result<Self> {
        let mut columns: Vec<Vec<Given>> = outline.items.iter().map(|_| Vec::new()).collect();
        let places = case.entries.iter().map(|entry| entry.place);
        let (start, end) = (places.clone().map(|place| place.start).min(), places.map(|place| place.end).max());
        let place = Span::new(FileId::INPUT, start.unwrap_or(0) as usize, end.unwrap_or(0) as usize);
        for SketchEntry { item, place, value } in case.entries {
            let item = outline.items.iter().position(|own| own.source.span == item).expect("it is of this block");
            let given = match value {
                Sketched::Free => Given::Nothing,
                Sketched::Int(int) => Given::Value(Fix::Ints(IntervalSet::only(int))),
                Sketched::Cell(cell) => Given::Value(Fix::Cell(cell)),
                Sketched::Word(word) => Given::Value(Fix::Text(word)),
                Sketched::Tiles(board, free) => Given::Tiles(Stencil::new(board, free)),
                Sketched::Rounds(rounds) => Given::Rounds(rounds),
            };
            if contradicts_fix(&given, item, outline) {
                let problem = Problem::at(Code::Usage, place, "`--fix` contradicts the sketch");
                return Err(problem.help("`--fix` can narrow only what the sketch leaves free"));
            }
            columns[item].push(given);
        }
        Ok(Self { columns, place })
    }

    pub fn get(&self, id: DatumId) -> &Given {
        self.columns[id.item].get(id.nth).unwrap_or(&Given::Nothing)
    }
}

fn contradicts_fix(given: &Given, item: usize, outline: &Outline<'_>) -> bool {
    match (given, &outline.items[item].fix) {
        (Given::Value(Fix::Ints(own)), Some(Fix::Ints(fixed))) => !own.meets(fixed),
        (Given::Value(Fix::Cell(own)), Some(Fix::Cell(fixed))) => own != fixed,
        (Given::Value(Fix::Text(own)), Some(Fix::Text(fixed))) => own != fixed,
        (Given::Tiles(Stencil { tiles, .. }), Some(Fix::Text(fixed))) => {
            tiles.len() != fixed.chars().count()
                || tiles.iter().zip(fixed.chars()).any(|(own, fixed)| own.is_some_and(|own| own != fixed as i64))
        }
        (Given::Tiles(stencil), _) if outline.board == Some(item) => {
            let mut sides = outline.fixed_sides.iter().zip(stencil.size);
            sides.any(|(fixed, side)| fixed.as_ref().is_some_and(|fixed| !fixed.contains(side as i64)))
        }
        _ => false,
    }
}
