//! Files, and places in them.

use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct FileId(u32);

impl FileId {
    /// The spec that was asked for, as opposed to the files it uses.
    pub const MAIN: Self = Self(0);
    /// The input that a spec is run on.
    pub const INPUT: Self = Self(u32::MAX);
}

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, start: usize, end: usize) -> Self {
        Self { file, start: start as u32, end: end as u32 }
    }

    pub fn to(self, last: Self) -> Self {
        if last.file == self.file { Self { end: last.end.max(self.end), ..self } } else { self }
    }

    /// The `length` bytes that begin `offset` bytes into this span.
    pub fn part(self, offset: usize, length: usize) -> Self {
        let start = self.start as usize + offset;
        Self::new(self.file, start, start + length)
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A decoded file whose lines end in `\n` alone.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        if text.contains('\r') {
            text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
        }
        Self { name: name.into(), text }
    }

    /// The line and the column in characters, both from 1.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        (before.matches('\n').count() + 1, before[line_start(before, before.len())..].chars().count() + 1)
    }
}

/// The files of one spec, and perhaps its input.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources {
    files: Vec<Arc<Source>>,
    input: Option<Arc<Source>>,
}

impl Sources {
    pub fn add(&mut self, source: Arc<Source>) -> FileId {
        self.files.push(source);
        FileId(self.files.len() as u32 - 1)
    }

    pub fn with_input(&self, input: Arc<Source>) -> Self {
        Self { files: self.files.clone(), input: Some(input) }
    }

    pub fn get(&self, file: FileId) -> Option<&Arc<Source>> {
        if file == FileId::INPUT { self.input.as_ref() } else { self.files.get(file.0 as usize) }
    }

    /// The number of the line on which `span` begins.
    pub fn line(&self, span: Span) -> usize {
        self.get(span.file).map_or(0, |source| source.line_and_column(span.start as usize).0)
    }

    pub fn text(&self, span: Span) -> &str {
        self.get(span.file).and_then(|source| source.text.get(span.range())).unwrap_or_default()
    }
}

/// A label, tied to its file.
#[derive(Clone, Debug)]
pub(crate) struct Mark {
    pub source: Arc<Source>,
    pub span: Span,
    pub text: String,
}

impl Sources {
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.files.iter()
    }

    pub(super) fn marks(&self, labels: &[(Span, String)]) -> Vec<Mark> {
        let mark = |(span, text): &(Span, String)| {
            let source = self.get(span.file)?.clone();
            Some(Mark { span: super::excerpt::visible(&source, *span), source, text: text.clone() })
        };
        labels.iter().filter_map(mark).collect()
    }
}

pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |end| end + 1)
}
