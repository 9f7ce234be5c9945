//! Where lines break, and the comments that stand there.

use crate::language::syntax::token::{Bracket, Token, TokenKind};

/// A token, or the end of the file, and what comes before it.
pub(super) struct Atom<'a> {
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
            if !next.trailing.is_empty() {
                self.lines.push(next.trailing.trim_start());
            }
            self.lines.extend(next.lines);
        } else {
            *self = next;
        }
    }
}

impl Atom<'_> {
    pub fn kind(&self) -> Option<TokenKind> {
        self.token.map(|token| token.kind)
    }
}

fn as_written<'a>(text: &'a str, tokens: &'a [Token]) -> Vec<Atom<'a>> {
    let mut atoms = Vec::with_capacity(tokens.len() + 1);
    let mut end = 0;
    for token in tokens {
        let gap = Gap::new(&text[end..token.range.start]);
        atoms.push(Atom { gap, token: Some(token), text: &text[token.range.clone()] });
        end = token.range.end;
    }
    atoms.push(Atom { gap: Gap::new(&text[end..]), token: None, text: "" });
    atoms
}

pub(super) fn comments<'a>(text: &'a str, tokens: &'a [Token]) -> impl Iterator<Item = &'a str> {
    as_written(text, tokens).into_iter().flat_map(|atom| atom.gap.comments())
}

pub(super) fn decide<'a>(text: &'a str, tokens: &'a [Token]) -> Vec<Atom<'a>> {
    let mut atoms = without_idle_semicolons(as_written(text, tokens));
    let first = &mut atoms[0].gap;
    first.lines.insert(0, std::mem::take(&mut first.trailing).trim_start());
    for end in [0, atoms.len() - 1] {
        atoms[end].gap.breaks = true;
    }
    join_else_to_its_block(&mut atoms);
    open_up_blocks(&mut atoms);
    trim_blank_lines(&mut atoms);
    atoms
}

/// Leaves no two in a row, and none just inside a bracket or at either end of the file.
fn trim_blank_lines(atoms: &mut [Atom<'_>]) {
    for index in 0..atoms.len() {
        let opens = index == 0 || matches!(atoms[index - 1].kind(), Some(TokenKind::Open(_)));
        let closes = matches!(atoms[index].kind(), None | Some(TokenKind::Close(_)));
        let lines = &mut atoms[index].gap.lines;
        lines.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
        lines.pop_if(|last| closes && last.is_empty());
        if opens && lines.first() == Some(&"") {
            lines.remove(0);
        }
    }
}

/// A `;` is needed only between two statements on one line.
fn without_idle_semicolons<'a>(written: Vec<Atom<'a>>) -> Vec<Atom<'a>> {
    let mut atoms: Vec<Atom<'a>> = Vec::new();
    for mut atom in written {
        if let [earlier @ .., last] = &atoms[..]
            && last.kind() == Some(TokenKind::Semicolon)
        {
            let follows_statement = earlier.last().is_some_and(|it| !matches!(it.kind(), Some(TokenKind::Open(_))));
            let leads_statement = atom.token.is_some_and(|token| token.starts_statement);
            let is_needed = follows_statement && leads_statement && !last.gap.breaks && !atom.gap.breaks;
            if !is_needed && let Some(Atom { mut gap, .. }) = atoms.pop() {
                gap.extend(atom.gap);
                atom.gap = gap;
            }
        }
        atoms.push(atom);
    }
    atoms
}

fn join(gap: &mut Gap<'_>) {
    if !gap.has_comments() {
        *gap = Gap::new("");
    }
}

fn join_else_to_its_block(atoms: &mut [Atom<'_>]) {
    for index in 1..atoms.len() {
        if atoms[index - 1].kind() == Some(TokenKind::Else) {
            join(&mut atoms[index].gap);
        }
    }
}

/// A block is either on one line, or has lines of its own between its braces, and then an `else` follows at once.
fn open_up_blocks(atoms: &mut [Atom<'_>]) {
    let mut open = Vec::new();
    let mut last_break = 0;
    for index in 0..atoms.len() {
        if atoms[index].gap.breaks {
            last_break = index;
        }
        match atoms[index].kind() {
            Some(TokenKind::Open(Bracket::Block)) => open.push(index),
            Some(TokenKind::Close(Bracket::Block)) => {
                let Some(start) = open.pop().filter(|start| *start < last_break) else { continue };
                atoms[start + 1].gap.breaks = true;
                atoms[index].gap.breaks = true;
                if atoms[index + 1].kind() == Some(TokenKind::Else) {
                    join(&mut atoms[index + 1].gap);
                }
            }
            _ => {}
        }
    }
}
