//! The colours that a `draw` block names.

use csscolorparser::NAMED_COLORS;

use crate::diagnostic::{Code, Problem, Result, Span, closest, quoted_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rgb(pub [u8; 3]);

impl Rgb {
    pub const fn hex(digits: u32) -> Self {
        let [_, red, green, blue] = digits.to_be_bytes();
        Self([red, green, blue])
    }

    /// A name of CSS, or `#rrggbb`.
    pub fn parse(text: &str, span: Span) -> Result<Self> {
        let is_hex = |digits: &&str| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let digits = text.strip_prefix('#').filter(is_hex).and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let named = || NAMED_COLORS.get(text.into()).map(|channels| Self(*channels));
        digits.map(Self::hex).or_else(named).ok_or_else(|| {
            let close = closest(text, NAMED_COLORS.keys().map(|name| name.as_str()));
            Problem::at(Code::Colour, span, format!("{} is not a colour", quoted_text(text)))
                .maybe_help(close.map(|name| format!("did you mean \"{name}\"?")))
        })
    }
}

impl std::fmt::Display for Rgb {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [red, green, blue] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}
