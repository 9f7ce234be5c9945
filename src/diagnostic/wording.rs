//! Small helpers for the wording of messages.

use std::fmt::Display;

/// About how many characters of a value a message shows.
const QUOTED_LENGTH: usize = 120;
/// How many elements of a collection a message shows.
const QUOTED_ELEMENTS: usize = 12;

/// The candidate that `word` is most likely a misspelling of.
pub(crate) fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = word.chars().count();
    if length > 64 {
        return None;
    }
    let lower = word.to_lowercase();
    let scored = candidates.into_iter().filter(|other| *other != word && other.len() <= 256);
    let scored = scored.map(|other| (strsim::osa_distance(&lower, &other.to_lowercase()), other));
    scored.filter(|(distance, _)| *distance <= (length + 1) / 3 && *distance < length).min().map(|(_, other)| other)
}

/// `1 row`, `2 rows`.
pub(crate) fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// `a`, `a or b`, `a, b or c`.
pub(crate) fn listing(items: &[String], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [rest @ .., last] => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}

pub(crate) fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

/// A text as it would be written in a spec, cut short if it is long.
pub(crate) fn quoted_text(text: &str) -> String {
    let text = shorten(text, QUOTED_LENGTH).replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", text.replace('\n', "\\n").replace('\t', "\\t"))
}

/// The first few elements with commas between, and `…` for any others.
pub(crate) fn quoted_elements<T>(elements: impl Iterator<Item = T>, quote: impl Fn(T) -> String) -> String {
    let mut shown = Vec::new();
    let mut length = 0;
    for element in elements {
        if shown.len() == QUOTED_ELEMENTS || length >= QUOTED_LENGTH {
            shown.push("…".to_owned());
            break;
        }
        let quoted = quote(element);
        length += quoted.len();
        shown.push(quoted);
    }
    shown.join(", ")
}

/// A user's text with nothing in it that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(printable_char).collect()
}

pub(super) fn printable_char(c: char) -> char {
    match c {
        '\n' | '\t' => c,
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or('\u{fffd}'),
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ => c,
    }
}

/// Whether this only says how the character before it is shown: as text, as an emoji or on a key.
pub(crate) fn is_selector(c: char) -> bool {
    matches!(c, '\u{fe0e}' | '\u{fe0f}' | '\u{20e3}')
}

/// Names a character that word processors and web pages put in place of a plain one, and says what to do.
pub(crate) fn describe_char(c: char) -> Option<(&'static str, String)> {
    let retype = |plain: char| format!("retype it as a plain `{plain}`");
    Some(match c {
        '“' | '”' | '„' | '‘' | '’' => ("a curly quote", retype('"')),
        '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a non-breaking space", "replace it with a plain space".into()),
        '\u{2000}'..='\u{200a}' | '\u{3000}' => ("a typographic space", "replace it with a plain space".into()),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => ("an invisible character", "delete it".into()),
        '−' | '–' | '—' => ("a typographic dash", retype('-')),
        '…' => ("an ellipsis character", "retype it as plain dots".into()),
        '！'..='～' => ("a full-width character", retype(char::from_u32(c as u32 - 0xfee0)?)),
        '\t' | '\n' => return None,
        _ if c.is_control() => ("a control character", "delete it".into()),
        _ => return None,
    })
}
