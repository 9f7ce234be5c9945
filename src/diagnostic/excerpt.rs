//! The few clipped lines that a report shows.
//!
//! miette never shortens a line, counts columns in bytes and knows one file per report. So it is given passages of
//! the files instead, laid end to end, each of which knows where it really is.

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::wording::printable_char;
use super::{FileId, Source, Sources, Span, line_start, printable};

const WIDTH: usize = 110;
const LEAD: usize = 40;

#[derive(Clone, Debug, Default)]
pub(super) struct Excerpt {
    passages: Vec<Passage>,
    pub labels: Vec<LabeledSpan>,
}

#[derive(Clone, Debug)]
struct Passage {
    file: FileId,
    name: String,
    text: String,
    /// Where `text` begins among all the passages.
    base: usize,
    first_line: usize,
    /// Characters cut from the start of every line, less one for the `…` that stands for them.
    hidden: usize,
    /// For each character shown: its offset in the file and in `text`.
    offsets: Vec<(usize, usize)>,
}

impl Excerpt {
    pub fn new(sources: &Sources, labels: &[(Span, String)]) -> Self {
        let mut excerpt = Self::default();
        for (number, (span, text)) in labels.iter().enumerate() {
            let Some(source) = sources.get(span.file) else { continue };
            let span = visible(source, *span);
            let Some(place) = excerpt.show(source, span) else { continue };
            let text = (!text.is_empty()).then(|| printable(text));
            let label = if number == 0 { LabeledSpan::new_primary_with_span } else { LabeledSpan::new_with_span };
            excerpt.labels.push(label(text, place));
        }
        excerpt
    }

    /// Where `span` is among the passages, after adding one if none holds it.
    fn show(&mut self, source: &Source, span: Span) -> Option<SourceSpan> {
        if let Some(place) = self.passages.iter().find_map(|passage| passage.place(span)) {
            return Some(place);
        }
        let base = self.passages.last().map_or(0, |last| last.base + last.text.len() + 1);
        self.passages.push(Passage::around(source, span, base));
        self.passages.last()?.place(span)
    }
}

/// A span past the last line is shown at the end of that line.
pub(super) fn visible(source: &Source, span: Span) -> Span {
    let end = source.text.strip_suffix('\n').unwrap_or(&source.text).len();
    let start = source.text.floor_char_boundary((span.start as usize).min(end));
    Span::new(span.file, start, (span.end as usize).max(start))
}

impl Passage {
    fn around(source: &Source, span: Span, base: usize) -> Self {
        let text = &source.text;
        let (line, column) = source.line_and_column(span.start as usize);
        let mut start = line_start(text, span.start as usize);
        let before = usize::from(start > 0);
        if before == 1 {
            start = line_start(text, start - 1);
        }
        let skip = if column > WIDTH - LEAD / 2 { column - LEAD } else { 0 };
        let mut passage = Self {
            file: span.file,
            name: printable(&source.name),
            text: String::new(),
            base,
            first_line: line - 1 - before,
            hidden: skip.saturating_sub(1),
            offsets: Vec::new(),
        };
        for line in text[start..].split('\n').take(before + 2) {
            if start < text.len() || start <= span.start as usize {
                passage.push_line(line, start, skip);
            }
            start += line.len() + 1;
        }
        passage
    }

    fn push_line(&mut self, line: &str, start: usize, skip: usize) {
        if skip > 0 && !line.is_empty() {
            self.text.push('…');
        }
        let mut rest = line.char_indices().skip(skip);
        for (offset, c) in rest.by_ref().take(WIDTH) {
            self.offsets.push((start + offset, self.text.len()));
            self.text.push(printable_char(c));
        }
        if rest.next().is_some() {
            self.text.push('…');
        } else {
            self.offsets.push((start + line.len(), self.text.len()));
        }
        self.text.push('\n');
    }

    /// The part of `span` that is on its first line, if its start is shown.
    fn place(&self, span: Span) -> Option<SourceSpan> {
        let shown = |offset: u32| self.offsets.binary_search_by_key(&(offset as usize), |pair| pair.0).ok();
        let start = self.offsets[shown(span.start).filter(|_| span.file == self.file)?].1;
        let line_end = start + self.text[start..].find('\n')?;
        let end = shown(span.end).map_or(line_end, |index| self.offsets[index].1.min(line_end));
        Some((self.base + start, end - start).into())
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds = |passage: &&Passage| {
            span.offset() >= passage.base && span.offset() + span.len() <= passage.base + passage.text.len()
        };
        let passage = self.passages.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        let local = SourceSpan::from((span.offset() - passage.base, span.len()));
        let found = passage.text.read_span(&local, lines_before, lines_after)?;
        let before = passage.text.get(..found.span().offset()).unwrap_or_default();
        let column = before.chars().rev().take_while(|c| *c != '\n').count();
        Ok(Box::new(MietteSpanContents::new_named(
            passage.name.clone(),
            found.data(),
            (passage.base + found.span().offset(), found.span().len()).into(),
            passage.first_line + found.line(),
            if column == 0 { 0 } else { column + passage.hidden },
            found.line_count(),
        )))
    }
}
