//! The names that label or declare the values of an input.

pub(super) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(super) fn begins_name(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

/// Empty if `text` begins with no character of a name.
pub(super) fn leading_name(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(is_in_name).len()]
}
