//! Giving a declared name another spelling.

use std::collections::BTreeSet;
use std::ops::Range;

use super::document::Document;
use super::text::word_at;
use crate::diagnostic::{FileId, Source, Span};
use crate::language::check::check;
use crate::language::check::recording::Names;
use crate::language::syntax::is_name_character;

/// The places where `new` must be written, in order, or else why the name at `offset` cannot be changed to it.
pub(crate) fn rename(document: &Document<'_>, offset: usize, new: &str) -> Result<Vec<Range<usize>>, String> {
    let names = faultless_names(document, document.text).ok_or("mend the errors first: they may hide uses of it")?;
    let word = word_at(document.text, offset);
    let word = Span::new(FileId::MAIN, word.start, word.end);
    let declaration = names.mentions.get(&word).map_or(Some(word), |mention| mention.declaration);
    let declaration = declaration
        .filter(|span| span.file == FileId::MAIN && names.symbols.contains_key(span))
        .ok_or("only a name that this file declares can be renamed")?;
    let mut places = BTreeSet::from([declaration]);
    for (span, mention) in &names.mentions {
        if mention.declaration == Some(declaration) {
            places.insert(*span);
        }
    }
    if places.iter().any(|span| span.file != FileId::MAIN) {
        return Err("another file uses this name".to_owned());
    }

    let mut text = document.text.to_owned();
    for span in places.iter().rev() {
        text.replace_range(span.range(), new);
    }
    let means_the_same = || faultless_names(document, &text).is_some_and(|after| links(&after) == links(&names));
    if new.chars().all(is_name_character) && means_the_same() {
        return Ok(places.iter().map(|span| span.range()).collect());
    }
    Err(format!("`{new}` cannot be a name here, or is taken"))
}

fn faultless_names(document: &Document<'_>, text: &str) -> Option<Names> {
    check(Source::new(document.name, text), document.path, &document.options).ok()?;
    document.names_in(text)
}

/// For each use of a name, which declaration it means. They are counted in order, since renaming moves them.
fn links(names: &Names) -> Vec<Option<usize>> {
    let declarations: Vec<Span> = names.symbols.keys().copied().collect();
    names.mentions.values().map(|mention| declarations.binary_search(&mention.declaration?).ok()).collect()
}
