//! Makes a half-typed spec parse, so that the checker can say what its names mean.

use super::document::Document;
use super::text::word_at;
use crate::diagnostic::{FileId, line_start};
use crate::language::check::recording::{Names, PROBE};
use crate::language::syntax::{Nesting, first_word, parse_file};

/// In a longer statement, no search is made for the lines that are wrong.
const LONGEST_STATEMENT: usize = 60;

/// The names in every part of the spec that parses.
pub(super) fn names(document: &Document<'_>) -> Option<Names> {
    names_after_mending(document, document.text)
}

/// Names that include those in scope at `offset`. Their places are right only before it.
pub(super) fn scope(document: &Document<'_>, offset: usize) -> Option<Names> {
    let attempts = probed(document.text, offset);
    attempts.iter().filter_map(|attempt| names_after_mending(document, attempt)).find(|names| names.at_probe.is_some())
}

/// Texts with the probe for the word at `offset`: from the one that keeps the most, to one that keeps only the
/// statements above.
fn probed(text: &str, offset: usize) -> [String; 6] {
    let word = word_at(text, offset);
    let (before, after) = (&text[..word.start], &text[word.end..]);
    let item = Nesting::after(before).item_start();
    let line = line_start(text, word.start);
    let above = text[..item].to_owned() + &without_bad_lines(&text[item..line]);
    let typed = &text[line..word.start];
    let close_typed = closers(typed);
    let close_both = closers(&format!("{above}{typed}"));
    let close_rest = &close_both[close_typed.len().min(close_both.len())..];
    [
        format!("{before}{PROBE}{after}"),
        format!("{before}{PROBE}{}", closers(before)),
        format!("{above}{typed}{PROBE}{close_both}"),
        format!("{above}{typed}{PROBE}{close_typed} {{ }}{close_rest}"),
        format!("{above}require {PROBE}{}", closers(&above)),
        format!("{}require {PROBE}", &text[..item]),
    ]
}

fn names_after_mending(document: &Document<'_>, text: &str) -> Option<Names> {
    document.names_in(text).or_else(|| document.names_in(&mended(document, text)))
}

/// Blanks out what is wrong in each top-level statement. Nothing moves.
fn mended(document: &Document<'_>, text: &str) -> String {
    let bounds: Vec<usize> = [0].into_iter().chain(Nesting::after(text).items).chain([text.len()]).collect();
    bounds.windows(2).map(|bounds| mended_item(document, &text[bounds[0]..bounds[1]])).collect()
}

/// Blanks out as few lines as will do.
fn mended_item(document: &Document<'_>, item: &str) -> String {
    if is_sound(document, item) {
        return item.to_owned();
    }
    let lines = item.lines().count();
    if lines <= LONGEST_STATEMENT {
        for suspect in (0..lines).rev() {
            let attempt = blanked(item, |line| line == suspect);
            if is_sound(document, &attempt) {
                return attempt;
            }
        }
    }
    let attempt = without_bad_lines(item);
    if is_sound(document, &attempt) { attempt } else { blanked(item, |_| true) }
}

fn is_sound(document: &Document<'_>, item: &str) -> bool {
    if first_word(item) == "use" { document.names_in(item).is_some() } else { parse_file(FileId::MAIN, item).is_ok() }
}

/// Keeps each line after which the statement could end, if its brackets were closed.
fn without_bad_lines(item: &str) -> String {
    if item.lines().count() > LONGEST_STATEMENT {
        return item.to_owned();
    }
    let mut kept = String::new();
    for line in item.split_inclusive('\n') {
        let longer = format!("{kept}{line}");
        if parse_file(FileId::MAIN, &format!("{longer}{}", closers(&longer))).is_ok() {
            kept = longer;
        } else {
            kept += &blanked(line, |_| true);
        }
    }
    kept
}

fn closers(text: &str) -> String {
    Nesting::after(text).closers()
}

/// Comments stay, since they may describe the next statement.
fn blanked(text: &str, is_chosen: impl Fn(usize) -> bool) -> String {
    let blank = |(number, line): (usize, &str)| {
        let is_comment = line.trim_start().starts_with("//");
        if is_chosen(number) && !is_comment { " ".repeat(line.len()) } else { line.to_owned() }
    };
    text.split('\n').enumerate().map(blank).collect::<Vec<_>>().join("\n")
}
