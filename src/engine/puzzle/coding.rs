//! Numbers the values that an expression may have, so that compiled code can hand one back, or look one up, as an int.

use crate::language::board::{Frame, Point};
use crate::language::eval::{Domain, Value};

/// The values have the codes from 0 to below `count`. Where there are parts, the first is the most significant.
#[derive(Debug)]
#[cfg_attr(not(kernels), expect(dead_code))]
pub(crate) enum Coding {
    Domain(Domain),
    /// A row and a column.
    Cell(Vec<Coding>),
    Direction(Vec<Coding>),
    Tuple(Vec<Coding>),
    /// Each item, which has the code 0 if it is absent, and then the length.
    List(Vec<Coding>),
    Set(Vec<Coding>),
    /// A set, as a bit for each value of the domain.
    Mask(Domain),
    /// A text, as its parts. It may have several codes, so it is only ever decoded.
    Joined(Vec<Coding>),
    Text(Alphabet),
}

/// Reads a text of at most `longest` letters as a numeral whose digits run from 1, so that no two have one number.
#[derive(Debug)]
pub(crate) struct Alphabet {
    /// Ascending.
    pub letters: Vec<char>,
    pub longest: usize,
}

/// Several codings, each with the codes that follow those of the one before.
#[derive(Debug, Default)]
pub(crate) struct Codings {
    /// Each with its first code.
    codings: Vec<(u64, Coding)>,
    count: u64,
}

impl Codings {
    #[cfg_attr(not(kernels), expect(dead_code))]
    pub fn push(&mut self, coding: Coding) {
        let first = self.count;
        self.count = first.saturating_add(coding.count());
        self.codings.push((first, coding));
    }

    /// It stops at `u64::MAX`.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Whether each code is the index of a cell of `frame`.
    pub fn are_cells_of(&self, frame: Frame) -> bool {
        matches!(self.codings[..], [(_, Coding::Domain(Domain::Cells(own)))] if own == frame)
    }

    pub fn value(&self, code: u64) -> Value {
        let (first, coding) = &self.codings[self.codings.partition_point(|(first, _)| *first <= code) - 1];
        coding.value(code - first)
    }
}

impl Alphabet {
    /// `None` if the count overflows.
    pub fn count(&self) -> Option<u64> {
        (0..self.longest).try_fold(1, |count: u64, _| count.checked_mul(self.letters.len() as u64)?.checked_add(1))
    }

    #[cfg(kernels)]
    pub fn code(&self, text: &[char]) -> Option<u64> {
        let digit = |letter: &char| Some(self.letters.binary_search(letter).ok()? as u64 + 1);
        let mut letters = text.get(..).filter(|text| text.len() <= self.longest)?.iter();
        letters.try_fold(0, |code, letter| Some(code * self.letters.len() as u64 + digit(letter)?))
    }

    fn text(&self, mut code: u64) -> Value {
        let mut backwards = Vec::new();
        while code > 0 {
            backwards.push(self.letters[((code - 1) % self.letters.len() as u64) as usize]);
            code = (code - 1) / self.letters.len() as u64;
        }
        Value::Text(backwards.into_iter().rev().collect())
    }
}

impl Coding {
    /// It stops at `u64::MAX`.
    pub fn count(&self) -> u64 {
        match self {
            Self::Domain(domain) => domain.len(),
            Self::Cell(parts) | Self::Direction(parts) | Self::Tuple(parts) => product(parts),
            Self::List(parts) | Self::Set(parts) | Self::Joined(parts) => product(parts),
            Self::Mask(domain) => 1 << domain.len(),
            Self::Text(alphabet) => alphabet.count().unwrap_or(u64::MAX),
        }
    }

    /// `None` if the value has no code.
    #[cfg(kernels)]
    pub fn code(&self, value: &Value) -> Option<u64> {
        match self {
            Self::Domain(domain) => domain.code(value),
            Self::Cell(parts) | Self::Direction(parts) | Self::Tuple(parts) => {
                combined(parts, |position, part| part.code(&value.part(position).ok()?))
            }
            Self::List(parts) | Self::Set(parts) => combined(parts, |position, part| match value.item(position) {
                _ if position + 1 == parts.len() => part.code(&Value::Int(value.len() as i64)),
                Some(item) => part.code(&item),
                None => Some(0),
            }),
            Self::Mask(domain) => value.items().try_fold(0, |bits, item| Some(bits | 1 << domain.code(&item)?)),
            Self::Joined(_) => None,
            Self::Text(alphabet) => alphabet.code(value.chars().ok()?),
        }
    }

    pub fn value(&self, code: u64) -> Value {
        match self {
            Self::Domain(domain) => domain.value(code),
            Self::Cell(parts) => Value::Cell(point(parts, code)),
            Self::Direction(parts) => Value::Direction(point(parts, code)),
            Self::Tuple(parts) => Value::tuple(&values(parts, code)),
            Self::List(parts) => Value::list(present_items(parts, code)),
            Self::Set(parts) => Value::set(present_items(parts, code)),
            Self::Mask(domain) => {
                let members = (0..domain.len()).filter(|bit| code >> bit & 1 == 1);
                Value::sorted_set(members.map(|bit| domain.value(bit)).collect())
            }
            Self::Joined(parts) => {
                let texts = values(parts, code);
                Value::Text(texts.iter().flat_map(|text| text.chars().unwrap_or_default()).copied().collect())
            }
            Self::Text(alphabet) => alphabet.text(code),
        }
    }
}

fn product(parts: &[Coding]) -> u64 {
    parts.iter().fold(1, |count, part| count.saturating_mul(part.count()))
}

#[cfg(kernels)]
fn combined(parts: &[Coding], code_of: impl Fn(usize, &Coding) -> Option<u64>) -> Option<u64> {
    let mut code = 0;
    for (position, part) in parts.iter().enumerate() {
        code = code * part.count() + code_of(position, part)?;
    }
    Some(code)
}

fn values(parts: &[Coding], mut code: u64) -> Vec<Value> {
    let mut values = Vec::with_capacity(parts.len());
    for part in parts.iter().rev() {
        values.push(part.value(code % part.count()));
        code /= part.count();
    }
    values.reverse();
    values
}

fn point(parts: &[Coding], code: u64) -> Point {
    let int = |part: &Coding, code: u64| part.value(code).int().expect("a coordinate is an int");
    Point::new(int(&parts[0], code / parts[1].count()), int(&parts[1], code % parts[1].count()))
}

fn present_items(parts: &[Coding], code: u64) -> Vec<Value> {
    let mut items = values(parts, code);
    let length = items.pop().and_then(|length| length.int().ok()).expect("the last part is the length");
    items.truncate(length as usize);
    items
}
