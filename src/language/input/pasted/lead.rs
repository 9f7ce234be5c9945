//! Measures the pieces of code that stand before and after a value.

use super::{Vocabulary, quoted};
use crate::language::input::name::{begins_name, is_in_name, leading_name};

/// No label, declaration or type is longer, which keeps the reading of a long line linear.
pub(super) const LONGEST: usize = 160;

const LABELS: [&str; 8] = ["input", "输入", "grid", "board", "maze", "map", "level", "puzzle"];
const KEYWORDS: [&str; 11] =
    ["const", "let", "var", "val", "final", "static", "auto", "char", "string", "local", "export"];
/// Parts of the names of functions that make a value out of their arguments and add nothing.
const CONSTRUCTORS: [&str; 14] = [
    "array", "list", "vec", "tuple", "tensor", "matrix", "seq", "pair", "point", "str", "byte", "rune", "int", "float",
];
/// Methods that change the type of a value and not its contents.
const CONVERSIONS: [&str; 11] =
    ["into", "chars", "collect", "freeze", "iter", "astype", "strip", "trim", "trimIndent", "splitlines", "lines"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lead {
    /// `name:`, `name =` or `some words =`, whose words might be values too.
    Name,
    /// A label that is the name of an item, or a usual word for the input.
    KnownLabel,
    /// `"name":`, or an assignment with a keyword, a type or a label.
    Declaration,
}

fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST)]
}

/// What introduces a value, and its length.
pub(super) fn lead(text: &str, is_first: bool, vocabulary: &Vocabulary) -> Option<(Lead, usize)> {
    if let Some(length) = quoted_key_length(text) {
        return Some((Lead::Declaration, length));
    }
    if let Some(length) = assignment_length(text) {
        let target = text[..length].trim_end_matches(['=', ' ']);
        let has_keyword = target.split_once(' ').is_some_and(|(word, _)| is_among(word, &KEYWORDS));
        let is_typed = has_keyword || target.contains(['[', '<', ':', '*']);
        return Some((if is_typed { Lead::Declaration } else { Lead::Name }, length));
    }
    let (name, length) = label(text, is_first)?;
    let is_known = is_among(name, &LABELS) || vocabulary.names.iter().any(|own| own == name);
    Some((if is_known { Lead::KnownLabel } else { Lead::Name }, length))
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|own| own.eq_ignore_ascii_case(word))
}

/// `"name":` or `"name" =>`.
pub(super) fn quoted_key_length(text: &str) -> Option<usize> {
    let after = text[quoted::length(start_of(text))?..].trim_start_matches(' ');
    Some(text.len() - after.strip_prefix(':').or_else(|| after.strip_prefix("=>"))?.len())
}

/// `name:`, `name =` or `:name =>`, within brackets.
pub(super) fn key_length(text: &str) -> Option<usize> {
    let name = text.strip_prefix([':', '.']).unwrap_or(text).strip_prefix(begins_name)?;
    let after = name.trim_start_matches(is_in_name).trim_start_matches(' ');
    let value = after.strip_prefix("=>").or_else(|| after.strip_prefix([':', '=']))?;
    (!value.starts_with(':')).then_some(text.len() - value.len())
}

/// Names and types, up to and with a `=`.
fn assignment_length(text: &str) -> Option<usize> {
    text.strip_prefix(|c| begins_name(c) || matches!(c, '$' | '@'))?;
    let text = start_of(text);
    let mut at = 0;
    loop {
        let rest = &text[at..];
        let next = rest.chars().next()?;
        at += match next {
            '=' => return (!rest.starts_with("==")).then_some(at + 1),
            '<' if rest.starts_with("<- ") => return Some(at + 2),
            '[' | '<' => {
                let group = &rest[..group_length(rest)?];
                let is_apart = text[..at].ends_with([' ', ':']) && rest[group.len()..].starts_with(' ');
                (!is_apart || group.contains(char::is_alphabetic)).then_some(group.len())?
            }
            _ if begins_name(next) => leading_name(rest).len(),
            ' ' | '\t' | '$' | '@' | '&' | '*' | '.' | ':' | '?' => 1,
            _ => return None,
        };
    }
}

/// A part of a type in `[]`, `<>` or `()`.
fn group_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    for (at, c) in text.char_indices() {
        match c {
            '[' | '<' | '(' => depth += 1,
            ']' | '>' | ')' if depth == 1 => return Some(at + 1),
            ']' | '>' | ')' => depth -= 1,
            _ if is_in_name(c) || " ,;:.&*+?'".contains(c) => {}
            _ => return None,
        }
    }
    None
}

/// The name and the length of a `name:`, perhaps in bold. The first on a line may have several words.
fn label(text: &str, is_first: bool) -> Option<(&str, usize)> {
    let start = start_of(text).trim_start_matches("**");
    start.strip_prefix(begins_name)?;
    let end = start.find(|c: char| !(is_in_name(c) || (is_first && " -#".contains(c))))?;
    let name = start[..end].trim_end();
    let after = start[end..].trim_start_matches("**").strip_prefix([':', '：'])?.trim_start_matches("**");
    let has_number = name.split(' ').any(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    let is_heading = after.trim_start_matches(' ').starts_with('\n') || begins_example(name);
    let is_apart = start[end..].starts_with('：')
        || after.chars().next().is_none_or(|c| c.is_whitespace() || c.is_ascii_digit() || "[{(\"'-".contains(c));
    (is_apart && (is_heading || !has_number)).then_some((name, start_of(text).len() - after.len()))
}

fn has_label(line: &str, names: &[&str]) -> bool {
    label(line.trim_start(), true).is_some_and(|(name, _)| is_among(name, names))
}

pub(super) fn begins_output(line: &str) -> bool {
    line.trim() == "Output" || has_label(line, &["output", "输出"])
}

pub(super) fn begins_answer(line: &str) -> bool {
    begins_output(line) || has_label(line, &["explanation", "解释"])
}

pub(super) fn begins_example(line: &str) -> bool {
    let first_word = leading_name(line.trim_start_matches([' ', '\t', '*']));
    is_among(first_word, &["input", "example", "case", "输入", "示例"])
}

/// A type or a function before a bracket, as in `new int[][] {`, `[][]int{`, `vec![` and `np.array(`.
pub(super) fn constructor_length(text: &str) -> Option<usize> {
    let text = start_of(text);
    let mut name = "";
    let mut at = 0;
    loop {
        let (before, rest) = text.split_at(at);
        let next = rest.chars().next()?;
        at += match next {
            '{' => return (!name.is_empty() || before == "@").then_some(at),
            '[' if before.ends_with(['!', '&', '@']) || matches!(before, "%w" | "Matrix" | "return ") => {
                return Some(at);
            }
            '(' if rest.starts_with("()") && rest[2..].trim_start().starts_with('{') => 2,
            '(' => return (is_constructor(name) && !before.ends_with([' ', '\n'])).then_some(at),
            '[' => size_length(rest)?,
            '<' => group_length(rest)?,
            _ if begins_name(next) => {
                name = leading_name(rest);
                name.len()
            }
            '.' | ':' | '!' | '&' | '@' | '%' if !name.is_empty() || (at == 0 && next != '.') => 1,
            ' ' if !name.is_empty() => 1,
            '\n' if before.starts_with("new") => 1,
            _ => return None,
        };
    }
}

/// `[]`, `[3]`, `[N + 1]` or `[,]`.
fn size_length(text: &str) -> Option<usize> {
    let end = text[1..].find(|c: char| !(is_in_name(c) || " ,.+".contains(c)))? + 1;
    text[end..].starts_with(']').then_some(end + 1)
}

fn is_constructor(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches("of");
    matches!(stem, "from" | "new" | "c" | "vector" | "string" | "set")
        || name == "of"
        || CONSTRUCTORS.iter().any(|part| stem.ends_with(part))
}

/// Whether the arguments of this constructor are always the elements, even if there is only one.
pub(super) fn lists_arguments(constructor: &str) -> bool {
    let name = constructor.split('<').next().unwrap_or_default();
    name.ends_with("Of") || name.ends_with(".of") || name.ends_with("asList")
}

/// Whether this many plain numbers after this constructor are a size, as in `IntArray(5)` and `vector<int>(5, 0)`.
pub(super) fn takes_size(constructor: &str, numbers: usize) -> bool {
    let name = constructor.split('<').next().unwrap_or_default();
    let is_collection = ["Array", "List", "Vector"].iter().any(|kind| name.ends_with(kind));
    (name.ends_with("vector") && (1..=2).contains(&numbers)) || (is_collection && numbers == 1)
}

/// `.to_string()`, `.toCharArray()`, `.split("")` and the like.
pub(super) fn conversion_length(text: &str) -> Option<usize> {
    let idioms = [".split(\"\")", ".split('')", ".split()", ".split(\"\\n\")", ".split('\\n')", " as const"];
    if let Some(idiom) = idioms.iter().find(|idiom| text.starts_with(**idiom)) {
        return Some(idiom.len());
    }
    let call = start_of(text).strip_prefix('.')?;
    let name = leading_name(call);
    if name == "map" {
        return Some(".map".len() + splitter_length(&call[name.len()..])?);
    }
    let kind = name.strip_prefix("to").map(|kind| kind.trim_start_matches('_').to_ascii_lowercase());
    if !CONVERSIONS.contains(&name) && !kind.is_some_and(|kind| kind == "owned" || is_constructor(&kind)) {
        return None;
    }
    let mut after = &call[name.len()..];
    if let Some(types) = after.strip_prefix("::") {
        after = &types[group_length(types)?..];
    }
    Some(1 + call.len() - after.len() + if after.starts_with('(') { group_length(after)? } else { 0 })
}

/// A closure in brackets that only splits a row into its characters, as `(row => row.split(""))` does.
fn splitter_length(text: &str) -> Option<usize> {
    text.trim_start_matches(' ').strip_prefix(['(', '{'])?;
    let mut depth = 0;
    let end = text.find(|c| {
        depth += i32::from("({".contains(c)) - i32::from(")}".contains(c));
        depth == 0 && c != ' '
    })?;
    let words = || text[..end].split(|c| !is_in_name(c)).filter(|word| !word.is_empty());
    let parameter = words().next()?;
    let splits = |word: &str| matches!(word, "split" | "chars" | "toCharArray" | "Array" | "from" | "collect" | "0");
    let is_splitter = words().any(splits) || text[..end].contains("[...");
    (is_splitter && words().all(|word| word == parameter || splits(word))).then_some(end + 1)
}

pub(super) fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("/*") {
        // One that is never closed takes the rest, so that the search for its end is not repeated.
        return Some(text.find("*/").map_or(text.len(), |end| (end + 2).max(3)));
    }
    ["//", "#", "-- "].iter().any(|mark| text.starts_with(mark)).then(|| text.find('\n').unwrap_or(text.len()))
}

/// Whether a comment has a word in it, as a row of tiles that begins in the same way seldom has.
pub(super) fn is_wordy(comment: &str) -> bool {
    let comment = comment.trim_end();
    let is_word = |word: &str| word.chars().filter(|c| c.is_alphabetic()).count() >= 2;
    let is_closed = !comment.starts_with("/*") || comment.ends_with("*/");
    let is_walled = comment.starts_with('#') && (comment.ends_with('#') || !comment.contains(' '));
    is_closed && !is_walled && comment.split(|c: char| !c.is_alphabetic()).any(is_word)
}
