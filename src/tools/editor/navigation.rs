//! Hover, and go to definition.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::describe::Description;
use super::document::Document;
use super::resolve::resolve;
use super::text::word_at;
use crate::diagnostic::{FileId, Source, line_start};
use crate::language::check::LIBRARIES;
use crate::language::syntax::{Nesting, first_word};

pub(crate) struct Hover {
    pub word: Range<usize>,
    pub descriptions: Vec<Description>,
}

impl Hover {
    pub fn markdown(&self) -> String {
        self.sections(|it| format!("```maze\n{}\n```\n{}", it.header, it.doc))
    }

    pub fn plain_text(&self) -> String {
        self.sections(|it| format!("{}\n{}", it.header, it.doc))
    }

    fn sections(&self, section: impl Fn(&Description) -> String) -> String {
        let sections: Vec<String> = self.descriptions.iter().map(|it| section(it).trim_end().to_owned()).collect();
        sections.join("\n\n")
    }
}

/// Where a name is declared, or what a `use` reads.
pub(crate) enum DefinitionSite {
    /// In the document itself.
    Here(Range<usize>),
    /// In a spec that it uses, which may be built in.
    Used(Arc<Source>, Range<usize>),
    /// A whole file, which may not exist.
    File(PathBuf),
}

pub(crate) fn hover(document: &Document<'_>, offset: usize) -> Option<Hover> {
    Some(Hover { word: word_at(document.text, offset), descriptions: resolve(document, offset)?.descriptions })
}

pub(crate) fn definition(document: &Document<'_>, offset: usize) -> Option<DefinitionSite> {
    let text = document.text;
    let line = text[line_start(text, offset)..].lines().next().unwrap_or_default();
    if first_word(line) == "use" && Nesting::after(&text[..offset]).in_text() {
        return Some(used_by(document, line.split('"').nth(1)?));
    }
    let (names, span) = resolve(document, offset)?.declaration?;
    if span.file != FileId::MAIN {
        return Some(DefinitionSite::Used(names.sources.get(span.file)?.clone(), span.range()));
    }
    // Mending may have moved it.
    let is_in_place = text.get(span.range()) == Some(names.sources.text(span));
    is_in_place.then(|| DefinitionSite::Here(span.range()))
}

/// What `use "NAME"` would read.
fn used_by(document: &Document<'_>, name: &str) -> DefinitionSite {
    match LIBRARIES.iter().find(|(library, _)| name.strip_prefix("std/") == Some(library)) {
        Some((_, text)) => DefinitionSite::Used(Arc::new(Source::new(name, *text)), 0..0),
        None => DefinitionSite::File(document.folder().join(name)),
    }
}
