//! A finished input: its cases written out, and checked by reading them back.

use super::block::Outline;
use super::case::{AnsweredCase, Candidate};
use super::draft::{Datum, Draft};
use super::generator::Generator;
use super::style::IntRole;
use super::write::write;
use crate::diagnostic::{Code, Problem, Result};
use crate::engine::EngineChoice;
use crate::language::eval::Instance;
use crate::language::input::{Instances, read_cases};

/// A valid input, and what the spec prints for it.
#[derive(Clone)]
pub(crate) struct Sample {
    pub input: String,
    pub answer: String,
    /// Whether `--size max` had to be eased for the spec to answer.
    pub is_eased: bool,
    /// Whether it lacks a trait of the examples, since no input with them all was found.
    pub is_unlike: bool,
    pub(super) cases: Vec<AnsweredCase>,
    pub(super) complexity: Complexity,
}

impl Sample {
    pub(super) fn new(generator: &Generator<'_>, cases: Vec<AnsweredCase>) -> Result<Self> {
        let drafts = || cases.iter().map(|case| &case.draft);
        let input = write(&generator.outline, drafts(), generator.format);
        let instances = read_back(generator, &input, &cases)?;
        let settings = generator.settings;
        let mut lines = Vec::new();
        for (case, instance) in cases.iter().zip(instances) {
            // Cases are made with the default engine, and answered by the one that was asked for.
            if settings.engine == EngineChoice::Auto && settings.prune {
                lines.extend_from_slice(&case.lines);
            } else {
                let candidate = Candidate { draft: Draft::default(), case: generator.spec.case(instance, settings) };
                lines.extend(candidate.answer()?.lines);
            }
        }
        let answer = lines.iter().flat_map(|line| [line, "\n"]).collect();
        Ok(Self {
            input,
            answer,
            is_eased: false,
            is_unlike: false,
            complexity: Complexity::of(&generator.outline, drafts()),
            cases,
        })
    }

    pub(super) fn drafts(&self) -> impl Iterator<Item = &Draft> {
        self.cases.iter().map(|case| &case.draft)
    }
}

/// Reads `input` as any input is read. It must give `cases`.
fn read_back(generator: &Generator<'_>, input: &str, cases: &[AnsweredCase]) -> Result<Vec<Instance>> {
    let outline = &generator.outline;
    let unreadable = |why: &str| {
        let span = outline.block.span.part(0, "input".len());
        Problem::at(Code::Refused, span, format!("what is written for this block {why}"))
            .help("plain text may not show where an item ends: give each `repeat` a count, or try `--format json`")
    };
    let instances = match read_cases(outline.program, input, &generator.meter, Default::default(), outline.unchecked)
        .map(Instances::into_vec)
    {
        Ok(instances) => instances,
        Err(problem) if problem.code.is_limit() => return Err(problem),
        Err(problem) => return Err(unreadable(&format!("cannot be read back: {}", problem.message))),
    };
    let is_same = instances.len() == cases.len()
        && instances.iter().zip(cases).all(|(read, made)| is_same_input(read, &made.instance));
    if is_same { Ok(instances) } else { Err(unreadable("is read back as something else")) }
}

/// Whether two instances hold the same input.
fn is_same_input(a: &Instance, b: &Instance) -> bool {
    let same_board = match (a.board(), b.board()) {
        (Ok(a), Ok(b)) => {
            a.frame == b.frame
                && a.fences == b.fences
                && (0..a.tiles.len()).all(|cell| a.tiles.get(cell) == b.tiles.get(cell))
        }
        (a, b) => a.is_err() && b.is_err(),
    };
    same_board && a.inputs == b.inputs
}

/// Less is simpler. The fields are compared in order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Complexity {
    cases: usize,
    area: u64,
    /// Fences, and tiles that are not plain.
    marks: usize,
    /// How large the numbers are.
    magnitude: u128,
    /// How far values that must differ are from ascending, since all permutations have the same magnitude.
    disorder: u128,
}

impl Complexity {
    pub fn of<'d>(outline: &Outline<'_>, drafts: impl Iterator<Item = &'d Draft>) -> Self {
        let mut sum = Self::default();
        for draft in drafts {
            sum.cases += 1;
            sum.area += draft.bulk() as u64;
            for (id, datum) in draft.data() {
                sum.add(datum, outline.items[id.item].role);
            }
            for (item, column) in outline.items.iter().zip(&draft.columns) {
                sum.disorder += disorder(column, item.is_distinct);
            }
        }
        sum
    }

    fn add(&mut self, datum: &Datum, role: IntRole) {
        match datum {
            Datum::Int(int) => {
                self.magnitude += u128::from(int.unsigned_abs());
                // A blank board has sides and no tiles.
                if role == IntRole::Side {
                    self.area = self.area.saturating_add(int.unsigned_abs());
                }
            }
            Datum::Word(position, _) => self.magnitude += *position as u128,
            Datum::Cell(cell) => self.magnitude += u128::from(cell.row.unsigned_abs() + cell.col.unsigned_abs()),
            Datum::Grid(grid) => {
                let weights = grid.tiles.iter().map(|tile| u128::from(grid.palette.weight(*tile)));
                self.marks += weights.clone().filter(|weight| *weight > 0).count();
                self.marks += grid.fence_count();
                self.magnitude += weights.sum::<u128>();
            }
            Datum::Blank | Datum::Rounds(..) => {}
        }
    }
}

/// The earlier a value stands, the more it weighs.
fn disorder(column: &[Datum], is_distinct: bool) -> u128 {
    let mut values: Vec<u64> = Vec::new();
    for datum in column {
        match datum {
            Datum::Grid(grid) if is_distinct || !grid.palette.singles.is_empty() => {
                values.extend(grid.tiles.iter().map(|tile| tile.unsigned_abs()));
            }
            Datum::Int(int) if is_distinct => values.push(int.unsigned_abs()),
            Datum::Word(position, _) if is_distinct => values.push(*position as u64),
            _ => {}
        }
    }
    values.iter().rev().zip(1..).map(|(value, weight)| u128::from(*value) * weight).sum()
}
