//! Finds the title of each case in the ignored text around it. In order: `note`, `gap`.

mod gap;
mod note;

use std::ops::Range;

use super::cursor::is_blank;
use crate::diagnostic::Result;
use crate::meter::Meter;
use gap::{Gap, Neighbour};
use note::Note;

/// An input with ignored lines.
pub(super) struct Collection<'a> {
    pub text: &'a str,
    /// The same, with those lines blanked.
    pub kept: &'a str,
    /// Those of the `ignore` items.
    pub prefixes: &'a [String],
}

impl<'a> Collection<'a> {
    /// One for each of `cases`, which are where their values stand in the text.
    pub fn titles(&self, cases: &[Range<usize>], meter: &Meter) -> Result<impl Iterator<Item = Option<&'a str>>> {
        let gaps = self.gaps(cases, meter)?;
        let layout = Layout::of(&gaps);
        Ok(cases.iter().enumerate().map(move |(position, case)| {
            self.title_within(case).or_else(|| layout.title(&gaps[position], &gaps[position + 1], position == 0))
        }))
    }

    /// The one before each case, and the one after the last.
    fn gaps(&self, cases: &[Range<usize>], meter: &Meter) -> Result<Vec<Gap<'a>>> {
        let mut gaps = Vec::new();
        meter.grow(&mut gaps, cases.len() + 1)?;
        let mut lines = Vec::new();
        for position in 0..=cases.len() {
            let (above, below) = (position.checked_sub(1).map(|above| &cases[above]), cases.get(position));
            lines.clear();
            if above.is_none() {
                lines.push(None);
            }
            for line in self.notes(above.map_or(0, |case| case.end)..below.map_or(self.text.len(), |case| case.start)) {
                meter.grow(&mut lines, 1)?;
                lines.push(line);
            }
            if below.is_none() {
                lines.push(None);
            }
            gaps.push(Gap::new(&mut lines));
        }
        Ok(gaps)
    }

    /// One for each line that lies wholly in `range`: `None` unless it is ignored.
    fn notes(&self, range: Range<usize>) -> impl Iterator<Item = Option<Note<'a>>> {
        let bytes = self.text.as_bytes();
        let mut start = range.start;
        let ends = memchr::memchr_iter(b'\n', &bytes[range.clone()]).map(move |end| range.start + end);
        let unended = (range.end == bytes.len()).then_some(range.end);
        ends.chain(unended).filter_map(move |end| {
            let line = std::mem::replace(&mut start, end + 1)..end;
            (line.start == 0 || bytes[line.start - 1] == b'\n').then(|| self.note(line))
        })
    }

    fn note(&self, line: Range<usize>) -> Option<Note<'a>> {
        let text = &self.text[line.clone()];
        (is_blank(&self.kept[line]) && !is_blank(text)).then(|| Note::of(text, self.prefixes))
    }

    /// A `Title:` between the items of a case.
    fn title_within(&self, case: &Range<usize>) -> Option<&'a str> {
        // An ignored line has become tabs.
        memchr::memchr(b'\t', &self.kept.as_bytes()[case.clone()])?;
        self.notes(case.clone()).find_map(|note| if let Some(Note::Title(text)) = note { Some(text) } else { None })
    }
}

/// How a collection sets out its titles, which decides whatever its blank lines leave open.
#[derive(Clone, Copy)]
struct Layout {
    /// Which case a `Title:` between two belongs to.
    owner: Neighbour,
    /// Whether a `Title:` before the first case is that of the whole collection.
    has_header: bool,
    /// Whether each case has plain text right below it, and there is no other text between them.
    has_captions: bool,
}

impl Layout {
    fn of(gaps: &[Gap<'_>]) -> Self {
        let (first, later) = (&gaps[0], &gaps[1..]);
        let owned_by = |owner: Neighbour| {
            later.iter().filter(|gap| gap.first_title.is_some_and(|title| title.owner == Some(owner))).count()
        };
        let ends_with_title = later.last().is_some_and(|gap| gap.first_title.is_some());
        let are_below = ends_with_title || owned_by(Neighbour::Above) > owned_by(Neighbour::Below);
        let stands_apart = first.last_title.is_some_and(|title| title.owner.is_none());
        let is_unlike_next = first.follows_title && !later.first().is_some_and(|gap| gap.follows_title);
        Self {
            owner: if are_below { Neighbour::Above } else { Neighbour::Below },
            has_header: stands_apart && (are_below || is_unlike_next),
            has_captions: later.len() > 1 && later.iter().all(|gap| gap.caption.is_some()),
        }
    }

    /// That of the case between two gaps.
    fn title<'a>(self, before: &Gap<'a>, after: &Gap<'a>, is_first: bool) -> Option<&'a str> {
        let above = before.last_title.filter(|title| match is_first {
            true => !self.has_header,
            false => title.owner.unwrap_or(self.owner) == Neighbour::Below,
        });
        let below = after.first_title.filter(|title| title.owner.unwrap_or(self.owner) == Neighbour::Above);
        let title = if self.owner == Neighbour::Above { below.or(above) } else { above.or(below) };
        title.map(|title| title.text).or(if self.has_captions { after.caption } else { before.nearest })
    }
}
