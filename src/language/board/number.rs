//! Reads a word as an int.

use super::Fragment;
use crate::diagnostic::{Code, Problem, Result, shorten};

impl Fragment<'_> {
    /// A whole number may have a point or an exponent.
    #[inline]
    pub fn int(self) -> Result<i64> {
        match self.text.parse() {
            Ok(int) => Ok(int),
            Err(_) => self.decimal(),
        }
    }

    #[cold]
    fn decimal(self) -> Result<i64> {
        let found = shorten(self.text, 30);
        let problem = |message: String| Problem::at(Code::Input, self.span, message);
        let Some((digits, exponent)) = digits_and_exponent(self.text) else {
            let expected = || problem(format!("expected an int, found `{found}`")).maybe_help(self.hint());
            return Err(self.abridgement().or_else(|| self.odd_character()).unwrap_or_else(expected));
        };
        let Ok(exponent) = u32::try_from(exponent) else {
            let help = "only ints can be read, and nothing is rounded: scale or round the input first";
            return Err(problem(format!("`{found}` is not a whole number")).help(help));
        };
        let int = digits.parse::<i64>().ok().and_then(|int| int.checked_mul(10i64.checked_pow(exponent)?));
        int.ok_or_else(|| problem(format!("`{found}` does not fit in 64 bits")))
    }

    fn hint(self) -> Option<&'static str> {
        if self.text.contains(';') {
            Some("spaces or commas stand between ints, not semicolons")
        } else {
            matches!(self.text, "true" | "false" | "True" | "False").then_some("write 1 for true and 0 for false")
        }
    }

    /// Refuses the dots that stand for the middle of a long array.
    pub fn abridgement(self) -> Option<Problem> {
        let help = "print all of it: in NumPy, with `a.tolist()` or `np.set_printoptions(threshold=sys.maxsize)`";
        (self.text == "...")
            .then(|| Problem::at(Code::Input, self.span, "this list is abridged: `...` stands for values").help(help))
    }
}

/// The sign and digits of a decimal number without their last zeros, and the power of ten that they are scaled by.
/// No float is involved, so nothing is rounded.
fn digits_and_exponent(text: &str) -> Option<(String, i64)> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = format!("{whole}{fraction}");
    let exponent = i64::from(exponent.parse::<i32>().ok()?);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return (!whole.is_empty()).then(|| ("0".to_owned(), 0));
    }
    let sign = &mantissa[..mantissa.len() - unsigned.len()];
    Some((format!("{sign}{significant}"), exponent + whole.len() as i64 - significant.len() as i64))
}
