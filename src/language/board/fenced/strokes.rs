//! What each character of a fenced board draws.

use crate::language::board::Fragment;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stroke {
    Space,
    Post,
    Dash,
    Bar,
    Other,
}

/// The characters that fences are drawn with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pen {
    /// Box-drawing characters are tiles.
    Ascii,
    Box,
}

fn is_box(c: char) -> bool {
    matches!(c, '─'..='╰' | '╴'..='╿')
}

impl Pen {
    pub fn of(first_line: Fragment<'_>) -> Self {
        if first_line.text.contains(is_box) { Self::Box } else { Self::Ascii }
    }

    pub fn stroke(self, c: char) -> Stroke {
        match c {
            '+' | 'o' => Stroke::Post,
            '-' => Stroke::Dash,
            '|' => Stroke::Bar,
            _ if c.is_whitespace() => Stroke::Space,
            _ if self == Self::Ascii || !is_box(c) => Stroke::Other,
            _ if "─━═┄┅┈┉╌╍".contains(c) => Stroke::Dash,
            _ if "│┃║┆┇┊┋╎╏".contains(c) => Stroke::Bar,
            _ => Stroke::Post,
        }
    }

    /// The columns of `line` at which it draws `stroke`.
    pub fn columns(self, line: Fragment<'_>, stroke: Stroke) -> impl Iterator<Item = usize> {
        line.text.chars().enumerate().filter(move |(_, c)| self.stroke(*c) == stroke).map(|(column, _)| column)
    }

    /// Whether this has a corner or a horizontal line, which a line of cells cannot have.
    pub fn has_junction(self, line: Fragment<'_>) -> bool {
        self == Self::Box && line.text.contains(|c| is_box(c) && self.stroke(c) != Stroke::Bar)
    }
}

/// Whether a box-drawing character reaches the line below it.
pub(super) fn reaches_down(c: char) -> bool {
    Pen::Box.stroke(c) == Stroke::Bar
        || matches!(c, '┌'..='┓' | '├'..='┳' | '┼'..='╋' | '╒'..='╗' | '╞'..='╦' | '╪'..='╮' | '╷' | '╻' | '╽' | '╿')
}

/// Whether a box-drawing character reaches the column to its right.
pub(super) fn reaches_right(c: char) -> bool {
    Pen::Box.stroke(c) == Stroke::Dash
        || matches!(c, '┌'..='┏' | '└'..='┗' | '├'..='┣' | '┬'..='╋' | '╒'..='╔' | '╘'..='╚' | '╞'..='╠' | '╤'..='╭')
        || matches!(c, '╰' | '╶' | '╺' | '╼' | '╾')
}
