//! The operations that take texts apart.

use super::{Evaluator, Outcome, Value};
use crate::diagnostic::{Code, Problem, Result, shorten};

impl Evaluator<'_> {
    pub(super) fn split(&self, text: &Value, separator: Option<&Value>) -> Outcome<Value> {
        let text = string(text)?;
        let Some(separator) = separator else { return self.texts(text.split_whitespace()) };
        let separator = not_empty(string(separator)?, "`split`", "`list(t)` gives the characters of a text")?;
        self.texts(text.split(&separator))
    }

    fn texts<'t>(&self, parts: impl Iterator<Item = &'t str> + Clone) -> Outcome<Value> {
        self.instance.make_room::<[Value; 2]>(parts.clone().count())?;
        Ok(Value::list(parts.map(Value::text).collect()))
    }

    pub(super) fn substituted(&self, text: &Value, old: &Value, new: &Value) -> Outcome<Value> {
        let (whole, old) =
            (string(text)?, not_empty(string(old)?, "`replace`", "`join(t, sep)` puts a text between characters")?);
        let added = whole.matches(&old).count().saturating_mul(new.len());
        self.instance.make_room::<[char; 2]>(added)?;
        self.text(&whole.replace(&old, &string(new)?))
    }

    pub(super) fn ints_in(&self, text: &Value) -> Outcome<Value> {
        let characters = text.chars()?;
        self.instance.make_room::<Value>(characters.len() / 2)?;
        let mut ints = Vec::new();
        let mut start = 0;
        for run in characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
            if run[0].is_ascii_digit() {
                let is_negative = match characters[..start] {
                    [.., before, '-'] => !before.is_alphanumeric(),
                    [only] => only == '-',
                    _ => false,
                };
                let spelling: String = characters[start - usize::from(is_negative)..start + run.len()].iter().collect();
                ints.push(Value::Int(spelling.parse().map_err(|_| too_many_digits(&spelling))?));
            }
            start += run.len();
        }
        Ok(Value::list(ints))
    }
}

fn string(text: &Value) -> Outcome<String> {
    Ok(text.chars()?.iter().collect())
}

fn not_empty(sought: String, function: &str, help: &str) -> Result<String> {
    if sought.is_empty() {
        return Err(Problem::new(Code::Arguments, format!("{function} cannot look for an empty text")).help(help));
    }
    Ok(sought)
}

fn too_many_digits(spelling: &str) -> Problem {
    Problem::new(Code::Arithmetic, format!("the number {} in this text overflows 64 bits", shorten(spelling, 40)))
}
