//! The few clipped lines that a report shows.
//!
//! miette never shortens a line, counts columns in bytes and knows one file per report. So it is given windows onto
//! the files instead, laid end to end, each of which knows where it really is.

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::wording::printable_char;
use super::{FileId, Source, Sources, Span, printable};

const WIDTH: usize = 110;
const LEAD: usize = 40;

#[derive(Clone, Debug, Default)]
pub(super) struct Excerpt {
    windows: Vec<Window>,
    pub labels: Vec<LabeledSpan>,
}

#[derive(Clone, Debug)]
struct Window {
    file: FileId,
    name: String,
    text: String,
    /// Where `text` begins among all the windows.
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
            let place = excerpt.windows.iter().find_map(|window| window.place(span)).or_else(|| {
                let base = excerpt.windows.last().map_or(0, |last| last.base + last.text.len() + 1);
                excerpt.windows.push(Window::around(source, span, base));
                excerpt.windows.last()?.place(span)
            });
            let text = (!text.is_empty()).then(|| printable(text));
            let label = if number == 0 { LabeledSpan::new_primary_with_span } else { LabeledSpan::new_with_span };
            excerpt.labels.extend(place.map(|place: SourceSpan| label(text, place)));
        }
        excerpt
    }
}

/// A span past the last line is shown at the end of that line.
pub(super) fn visible(source: &Source, span: Span) -> Span {
    let end = source.text.strip_suffix('\n').unwrap_or(&source.text).len();
    let start = source.text.floor_char_boundary((span.start as usize).min(end));
    Span::new(span.file, start, (span.end as usize).max(start))
}

impl Window {
    fn around(source: &Source, span: Span, base: usize) -> Self {
        let text = &source.text;
        let (line, column) = source.line_and_column(span.start as usize);
        let line_start = |offset: usize| text[..offset].rfind('\n').map_or(0, |end| end + 1);
        let mut start = line_start(span.start as usize);
        let before = usize::from(start > 0);
        if before == 1 {
            start = line_start(start - 1);
        }
        let skip = if column > WIDTH - LEAD / 2 { column - LEAD } else { 0 };
        let mut window = Self {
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
                window.push_line(line, start, skip);
            }
            start += line.len() + 1;
        }
        window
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
        let holds = |window: &&Window| {
            span.offset() >= window.base && span.offset() + span.len() <= window.base + window.text.len()
        };
        let window = self.windows.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        let local = SourceSpan::from((span.offset() - window.base, span.len()));
        let found = window.text.read_span(&local, lines_before, lines_after)?;
        let before = window.text.get(..found.span().offset()).unwrap_or_default();
        let column = before.chars().rev().take_while(|c| *c != '\n').count();
        Ok(Box::new(MietteSpanContents::new_named(
            window.name.clone(),
            found.data(),
            (window.base + found.span().offset(), found.span().len()).into(),
            window.first_line + found.line(),
            if column == 0 { 0 } else { column + window.hidden },
            found.line_count(),
        )))
    }
}
