//! Makes a half-typed spec parse, so that the checker can say what its names mean.

use super::lexer::{Lexer, closers, first_word};
use super::workspace::{Cursor, line_start};
use crate::diagnostic::FileId;
use crate::language::check::recording::{Names, PROBE};
use crate::language::syntax::parse_file;

/// In a longer statement, no search is made for the lines that are wrong.
const LONGEST_STATEMENT: usize = 60;

impl Cursor<'_> {
    /// The names in every part of the spec that parses.
    pub fn names(&self) -> Option<Names> {
        self.names_in(&self.document.text)
    }

    /// Names that include those in scope at the cursor. Their places are right only before it.
    pub fn scope(&self) -> Option<Names> {
        let (text, word) = (&*self.document.text, self.word());
        let (before, after) = (&text[..word.start], &text[word.end..]);
        let (item, line) = (Lexer::after(before).item_start(), line_start(text, word.start));
        let (above, typed) = (text[..item].to_owned() + &sieved(&text[item..line]), &text[line..word.start]);
        let [all, outer, inner] = [before, &above, typed].map(|part| closers(&Lexer::after(part).open));
        let mended = closers(&Lexer::after(&format!("{above}{typed}")).open);
        // From the one that keeps the most, to one that keeps only the statements above.
        let attempts = [
            format!("{before}{PROBE}{after}"),
            format!("{before}{PROBE}{all}"),
            format!("{above}{typed}{PROBE}{mended}"),
            format!("{above}{typed}{PROBE}{inner} {{ }}{}", &mended[inner.len().min(mended.len())..]),
            format!("{above}require {PROBE}{outer}"),
            format!("{}require {PROBE}", &text[..item]),
        ];
        attempts.iter().filter_map(|attempt| self.names_in(attempt)).find(|names| names.at_probe.is_some())
    }

    fn names_in(&self, text: &str) -> Option<Names> {
        let names = |text: &str| self.workspace.names(self.document, text);
        let is_sound = |item: &str| match first_word(item) {
            "use" => names(item).is_some(),
            _ => parse_file(FileId::MAIN, item).is_ok(),
        };
        names(text).or_else(|| names(&mended(text, is_sound)))
    }
}

/// Blanks out what is wrong in each top-level statement: as few lines as will do. Nothing moves.
fn mended(text: &str, is_sound: impl Fn(&str) -> bool) -> String {
    let bounds: Vec<usize> = [0].into_iter().chain(Lexer::after(text).items).chain([text.len()]).collect();
    let mend = |item: &str| {
        if is_sound(item) {
            return item.to_owned();
        }
        let lines = Some(item.lines().count()).filter(|lines| *lines <= LONGEST_STATEMENT).unwrap_or(0);
        let one_line = (0..lines).rev().map(|suspect| blanked(item, |line| line == suspect));
        let mut attempts = one_line.chain(std::iter::once_with(|| sieved(item)));
        attempts.find(|attempt| is_sound(attempt)).unwrap_or_else(|| blanked(item, |_| true))
    };
    bounds.windows(2).map(|bounds| mend(&text[bounds[0]..bounds[1]])).collect()
}

/// Keeps each line after which the statement could end, if its brackets were closed.
fn sieved(item: &str) -> String {
    if item.lines().count() > LONGEST_STATEMENT {
        return item.to_owned();
    }
    item.split_inclusive('\n').fold(String::new(), |kept, line| {
        let longer = kept.clone() + line;
        let closed = longer.clone() + &closers(&Lexer::after(&longer).open);
        if parse_file(FileId::MAIN, &closed).is_ok() { longer } else { kept + &blanked(line, |_| true) }
    })
}

/// Comments stay, since they may describe the next statement.
fn blanked(text: &str, is_chosen: impl Fn(usize) -> bool) -> String {
    let blank = |(number, line): (usize, &str)| match is_chosen(number) && !line.trim_start().starts_with("//") {
        true => " ".repeat(line.len()),
        false => line.to_owned(),
    };
    text.split('\n').enumerate().map(blank).collect::<Vec<_>>().join("\n")
}
