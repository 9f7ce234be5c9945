//! What a word of a spec stands for.

use super::describe::{self, Description};
use super::document::Document;
use super::keywords::{KEYWORDS, Site};
use super::mend;
use super::text::word_at;
use crate::diagnostic::{FileId, Span, line_start};
use crate::language::check::Type;
use crate::language::check::recording::Names;
use crate::language::syntax::{Nesting, first_word};

pub(super) struct Resolution {
    /// Never empty. A keyword or a built-in has one for each way to use it.
    pub descriptions: Vec<Description>,
    /// The declared name, and the names of the check that found it.
    pub declaration: Option<(Names, Span)>,
}

impl Resolution {
    fn built_in(descriptions: Vec<Description>) -> Option<Self> {
        (!descriptions.is_empty()).then_some(Self { descriptions, declaration: None })
    }

    fn declared(names: Names, declaration: Span, types: &[Type]) -> Option<Self> {
        let descriptions = vec![describe::symbol(&names, declaration, types)?];
        Some(Self { descriptions, declaration: Some((names, declaration)) })
    }
}

pub(super) fn resolve(document: &Document<'_>, offset: usize) -> Option<Resolution> {
    let word = word_at(document.text, offset);
    let name = &document.text[word.clone()];
    let nesting = Nesting::after(&document.text[..word.start]);
    if name.is_empty() || !nesting.in_code() {
        return None;
    }
    let span = Span::new(FileId::MAIN, word.start, word.end);
    let mut names = mend::names(document)?;
    if let Some(mention) = names.mentions.remove(&span) {
        return match mention.declaration {
            Some(declaration) => Resolution::declared(names, declaration, &mention.types),
            None => Resolution::built_in(describe::builtin(name, &mention.types)),
        };
    }
    if names.symbols.contains_key(&span) {
        return Resolution::declared(names, span, &[]);
    }
    let after = &document.text[word.end..];
    let is_label = after.starts_with(':') && nesting.open.last().is_some_and(|open| open.character == b'(');
    let keyword = || keyword(name, is_label);
    // A word that was parsed is no name, or it would have been found above. Only mending hides one from the checker.
    let was_parsed = names.sources.get(FileId::MAIN).is_some_and(|source| source.text.get(word.clone()) == Some(name));
    let begins_item = nesting.open.is_empty() && line_start(document.text, word.start) == word.start;
    if is_label || begins_item || (was_parsed && !after.starts_with('(')) {
        return keyword().or_else(|| look_up(document, offset, name));
    }
    look_up(document, offset, name).or_else(keyword)
}

fn keyword(word: &str, is_label: bool) -> Option<Resolution> {
    let rows = KEYWORDS.iter().filter(|row| first_word(row.word) == word && (row.sites == [Site::Label]) == is_label);
    Resolution::built_in(rows.map(describe::keyword).collect())
}

/// For a name in code that the checker has not seen, because it is not finished.
fn look_up(document: &Document<'_>, offset: usize, name: &str) -> Option<Resolution> {
    let names = mend::scope(document, offset)?;
    let is_named = |span: &Span| names.symbols.get(span).is_some_and(|symbol| symbol.name == name);
    match names.at_probe.iter().flatten().copied().find(is_named) {
        Some(declaration) => Resolution::declared(names, declaration, &[]),
        None => Resolution::built_in(describe::builtin(name, &[])),
    }
}
