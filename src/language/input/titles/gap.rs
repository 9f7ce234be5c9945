//! The ignored text between two cases, and which of the two it stands with.

use super::note::Note;

#[derive(Clone, Copy, Default)]
pub(super) struct Gap<'a> {
    pub first_title: Option<TitleLine<'a>>,
    pub last_title: Option<TitleLine<'a>>,
    /// The last line of plain text that may name the case below.
    pub nearest: Option<&'a str>,
    /// Whether that comes in a later paragraph than the last title, as it does after a pack's header.
    pub follows_title: bool,
    /// The first line, if it is plain text and all of the gap stands with the case above.
    pub caption: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub(super) struct TitleLine<'a> {
    pub text: &'a str,
    /// `None` if its paragraph touches both cases, or neither.
    pub owner: Option<Neighbour>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Neighbour {
    Above,
    Below,
}

impl<'a> Gap<'a> {
    /// A line is `None` if it is blank. Where there is no case above or below, `lines` has a blank one at that end.
    pub fn new(lines: &mut [Option<Note<'a>>]) -> Self {
        close_comments(lines);
        let mut gap = Self::default();
        let last = lines.split(Option::is_none).count() - 1;
        for (position, paragraph) in lines.split(Option::is_none).enumerate() {
            if paragraph.is_empty() {
                continue;
            }
            let owner = match (position == 0, position == last) {
                (true, false) => Some(Neighbour::Above),
                (false, true) => Some(Neighbour::Below),
                _ => None,
            };
            gap.add(paragraph, owner, position == last);
        }
        gap
    }

    fn add(&mut self, paragraph: &[Option<Note<'a>>], owner: Option<Neighbour>, touches_below: bool) {
        self.caption = match paragraph[0] {
            Some(Note::Text(text)) if owner == Some(Neighbour::Above) => Some(text),
            _ => None,
        };
        let (mut has_title, mut has_field) = (false, false);
        for note in paragraph.iter().flatten() {
            match *note {
                Note::Title(text) => {
                    self.last_title = Some(TitleLine { text, owner });
                    self.first_title = self.first_title.or(self.last_title);
                    self.follows_title = false;
                    has_title = true;
                }
                Note::Field | Note::CommentStart | Note::CommentEnd => has_field = true,
                // Away from the case below, text after a field goes on with that field.
                Note::Text(_) if (has_title || has_field) && !touches_below => {}
                Note::Text(text) => {
                    self.nearest = Some(text);
                    self.follows_title = self.last_title.is_some() && !has_title;
                }
                Note::Rule => {}
            }
        }
    }
}

/// Makes a field of every line from a `Comment:` to its `Comment-End:`, blank or not.
fn close_comments(lines: &mut [Option<Note<'_>>]) {
    let mut start = None;
    for position in 0..lines.len() {
        match lines[position] {
            Some(Note::CommentStart) => start = Some(position),
            Some(Note::CommentEnd) => lines[start.take().unwrap_or(position)..position].fill(Some(Note::Field)),
            _ => {}
        }
    }
}
