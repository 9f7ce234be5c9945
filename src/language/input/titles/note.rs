//! What one ignored line says.

/// The keys of lines that tell about a level, and do not name it.
#[rustfmt::skip]
const FIELDS: [&str; 22] = [
    "author", "authors", "collection", "comment", "comments", "copyright", "date", "date created",
    "date of last change", "description", "difficulty", "e-mail", "email", "homepage", "license", "moves", "note",
    "notes", "pushes", "solution", "source", "url",
];
const COMMENT_ENDS: [&str; 2] = ["comment-end", "comment_end"];
/// Those that need no `ignore` of their own to be taken for one.
const COMMENT_MARKS: [&str; 6] = [";", "#", "//", "%", "--", "::"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Note<'a> {
    /// What follows `Title:`.
    Title(&'a str),
    /// Such as `Author: …`.
    Field,
    /// A `Comment:` with nothing after it, which may run to a `Comment-End:`.
    CommentStart,
    CommentEnd,
    /// Without its comment mark.
    Text(&'a str),
    /// A bare comment mark, or a row of dashes.
    Rule,
}

impl<'a> Note<'a> {
    /// `prefixes` are those of the `ignore` items.
    pub fn of(line: &'a str, prefixes: &[String]) -> Self {
        let text = without_mark(line, prefixes);
        let (key, value) = text.split_once(':').map_or(("", ""), |(key, value)| (key.trim_end(), value.trim_start()));
        let is_key = |known: &str| known.eq_ignore_ascii_case(key);
        if is_key("title") {
            if value.is_empty() { Self::Field } else { Self::Title(value) }
        } else if is_key("comment") && value.is_empty() {
            Self::CommentStart
        } else if COMMENT_ENDS.into_iter().any(|end| is_key(end) || end.eq_ignore_ascii_case(text)) {
            Self::CommentEnd
        } else if !key.is_empty() && FIELDS.into_iter().any(is_key) {
            Self::Field
        } else if text.chars().all(|c| c.is_ascii_punctuation() || c.is_whitespace() || ('─'..='╿').contains(&c)) {
            Self::Rule
        } else {
            Self::Text(text)
        }
    }
}

/// A prefix with a letter or a digit, as in `ignore "Level"`, is a part of the text.
fn without_mark<'a>(line: &'a str, prefixes: &[String]) -> &'a str {
    // DOS tools end a file with U+001A.
    let line = line.trim_end_matches('\x1a').trim();
    let own = prefixes.iter().map(|prefix| prefix.trim());
    let mut marks = own.chain(COMMENT_MARKS).filter(|mark| line.starts_with(mark));
    match marks.find(|mark| !mark.is_empty() && !mark.contains(char::is_alphanumeric)) {
        Some(mark) => line.trim_start_matches(|c| mark.contains(c)).trim_start(),
        None => line,
    }
}
