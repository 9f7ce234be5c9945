//! The words of the language, and the words in a line that may not parse.

pub(crate) const RESERVED: [&str; 16] = [
    "and",
    "or",
    "not",
    "in",
    "on",
    "if",
    "then",
    "else",
    "for",
    "while",
    "let",
    "true",
    "false",
    "otherwise",
    "require",
    "print",
];

/// The words that begin a top-level statement.
pub(crate) const STATEMENT_WORDS: [&str; 24] = [
    "use", "origin", "wrap", "wall", "board", "input", "piece", "pieces", "budget", "var", "fn", "rule", "move",
    "after", "start", "goal", "opponent", "draw", "example", "let", "print", "require", "if", "for",
];

pub(crate) fn is_name_character(character: char) -> bool {
    pest::unicode::XID_CONTINUE(character)
}

pub(crate) fn first_word(text: &str) -> &str {
    text.trim_start().split(|character| !is_name_character(character)).next().unwrap_or_default()
}

pub(crate) fn last_word(text: &str) -> &str {
    text.trim_end().rsplit(|character| !is_name_character(character)).next().unwrap_or_default()
}
