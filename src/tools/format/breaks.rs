//! Where lines break, and the comments that stand there.

use crate::language::syntax::token::{Bracket, Token, TokenKind};

/// A token, or the end of the file, and what comes before it.
pub(super) struct Piece<'a> {
    pub gap: Gap<'a>,
    pub token: Option<&'a Token>,
    pub text: &'a str,
}

/// What lies between two tokens.
pub(super) struct Gap<'a> {
    /// The rest of the earlier token's line: spaces, and perhaps a comment.
    pub trailing: &'a str,
    /// Whole lines: a comment, or empty for a blank one.
    pub lines: Vec<&'a str>,
    pub breaks: bool,
}

impl<'a> Gap<'a> {
    fn new(text: &'a str) -> Self {
        let mut parts = text.split('\n');
        let trailing = parts.next().unwrap_or_default().trim_end();
        let mut lines: Vec<&str> = parts.map(str::trim).collect();
        let breaks = !lines.is_empty();
        // The last part is the next token's indentation, unless the file ends in a comment.
        lines.pop_if(|last| last.is_empty());
        Self { trailing, lines, breaks }
    }

    fn comments(self) -> impl Iterator<Item = &'a str> {
        [self.trailing.trim_start()].into_iter().chain(self.lines).filter(|line| !line.is_empty())
    }

    fn has_comments(&self) -> bool {
        !self.trailing.is_empty() || self.lines.iter().any(|line| !line.is_empty())
    }

    /// Takes in the gap that follows a token which is left out.
    fn extend(&mut self, next: Self) {
        if self.breaks {
            self.lines.extend(Some(next.trailing.trim_start()).filter(|comment| !comment.is_empty()));
            self.lines.extend(next.lines);
        } else {
            *self = next;
        }
    }
}

impl Piece<'_> {
    pub fn kind(&self) -> Option<TokenKind> {
        self.token.map(|token| token.kind)
    }
}

fn as_written<'a>(text: &'a str, tokens: &'a [Token]) -> impl Iterator<Item = Piece<'a>> {
    let mut end = 0;
    tokens.iter().map(Some).chain([None]).map(move |token| {
        let range = token.map_or(text.len()..text.len(), |token| token.range.clone());
        let gap = Gap::new(&text[std::mem::replace(&mut end, range.end)..range.start]);
        Piece { gap, token, text: &text[range] }
    })
}

pub(super) fn comments<'a>(text: &'a str, tokens: &'a [Token]) -> impl Iterator<Item = &'a str> {
    as_written(text, tokens).flat_map(|piece| piece.gap.comments())
}

pub(super) fn decide<'a>(text: &'a str, tokens: &'a [Token]) -> Vec<Piece<'a>> {
    let mut pieces = without_idle_semicolons(as_written(text, tokens));
    let first = &mut pieces[0].gap;
    first.lines.insert(0, std::mem::take(&mut first.trailing).trim_start());
    for end in [0, pieces.len() - 1] {
        pieces[end].gap.breaks = true;
    }
    join_else_to_its_block(&mut pieces);
    open_up_blocks(&mut pieces);
    for index in 0..pieces.len() {
        let opens = index == 0 || matches!(pieces[index - 1].kind(), Some(TokenKind::Open(_)));
        let closes = matches!(pieces[index].kind(), None | Some(TokenKind::Close(_)));
        let lines = &mut pieces[index].gap.lines;
        lines.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
        lines.pop_if(|last| closes && last.is_empty());
        if opens && lines.first() == Some(&"") {
            lines.remove(0);
        }
    }
    pieces
}

/// A `;` is needed only between two statements on one line.
fn without_idle_semicolons<'a>(written: impl Iterator<Item = Piece<'a>>) -> Vec<Piece<'a>> {
    let mut pieces: Vec<Piece<'a>> = Vec::new();
    for mut piece in written {
        if let [earlier @ .., last] = &pieces[..]
            && last.kind() == Some(TokenKind::Semicolon)
        {
            let follows_statement = earlier.last().is_some_and(|it| !matches!(it.kind(), Some(TokenKind::Open(_))));
            let leads_statement = piece.token.is_some_and(|token| token.starts_statement);
            let is_needed = follows_statement && leads_statement && !last.gap.breaks && !piece.gap.breaks;
            if let Some(Piece { mut gap, .. }) = pieces.pop_if(|_| !is_needed) {
                gap.extend(piece.gap);
                piece.gap = gap;
            }
        }
        pieces.push(piece);
    }
    pieces
}

fn join(gap: &mut Gap<'_>) {
    if !gap.has_comments() {
        *gap = Gap::new("");
    }
}

fn join_else_to_its_block(pieces: &mut [Piece<'_>]) {
    for index in 1..pieces.len() {
        if pieces[index - 1].kind() == Some(TokenKind::Else) {
            join(&mut pieces[index].gap);
        }
    }
}

/// A block is either on one line, or has lines of its own between its braces, and then an `else` follows at once.
fn open_up_blocks(pieces: &mut [Piece<'_>]) {
    let (mut open, mut last_break) = (Vec::new(), 0);
    for index in 0..pieces.len() {
        if pieces[index].gap.breaks {
            last_break = index;
        }
        match pieces[index].kind() {
            Some(TokenKind::Open(Bracket::Block)) => open.push(index),
            Some(TokenKind::Close(Bracket::Block)) => {
                let Some(start) = open.pop().filter(|start| *start < last_break) else { continue };
                pieces[start + 1].gap.breaks = true;
                pieces[index].gap.breaks = true;
                if pieces[index + 1].kind() == Some(TokenKind::Else) {
                    join(&mut pieces[index + 1].gap);
                }
            }
            _ => {}
        }
    }
}
