//! What the editor shows about a name: how it is declared, and its documentation.

use lsp_types::{CompletionItemKind as Icon, Documentation, MarkupContent, MarkupKind};

use super::keywords::Keyword;
use super::lexer::Lexer;
use super::workspace::line_start;
use crate::diagnostic::Span;
use crate::language::check::Type;
use crate::language::check::builtins::{self, Kind};
use crate::language::check::recording::{Names, Role};

pub(super) struct Description {
    /// One line of code, such as `var keys: set of texts`.
    pub header: String,
    /// Markdown.
    pub doc: String,
    pub icon: Icon,
}

impl Description {
    pub fn documentation(&self) -> Option<Documentation> {
        (!self.doc.is_empty()).then(|| Documentation::MarkupContent(markdown(self.doc.clone())))
    }
}

pub(super) fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

/// `types` are those at one place where it is used, if they are known.
pub(super) fn symbol(names: &Names, declaration: Span, types: &[Type]) -> Option<Description> {
    let symbol = names.symbols.get(&declaration)?;
    let (word, icon) = match symbol.role {
        Role::Let if symbol.is_global => ("let ", Icon::CONSTANT),
        Role::Let => ("let ", Icon::VARIABLE),
        Role::Input => ("input ", Icon::CONSTANT),
        Role::Piece => ("piece ", Icon::VARIABLE),
        Role::Pieces => ("pieces ", Icon::VARIABLE),
        Role::Budget => ("budget ", Icon::VARIABLE),
        Role::Var => ("var ", Icon::VARIABLE),
        Role::Bound => ("", Icon::VARIABLE),
        Role::Fn => ("fn ", Icon::FUNCTION),
        Role::Rule => ("rule ", Icon::METHOD),
        Role::Move => ("move ", Icon::EVENT),
    };
    let types =
        if types.is_empty() || matches!(symbol.role, Role::Piece | Role::Pieces) { &symbol.types } else { types };
    let header = typed(&format!("{word}{}", symbol.signature.as_ref().unwrap_or(&symbol.name)), types);
    let source = names.sources.get(declaration.file).filter(|_| symbol.role != Role::Bound);
    let doc = source.map(|source| comments(&source.text, declaration.start as usize)).unwrap_or_default();
    Some(Description { header, doc, icon })
}

/// One for each way to call it.
pub(super) fn builtin(name: &str, types: &[Type]) -> Vec<Description> {
    let describe = |row: &builtins::Builtin| {
        let is_value = matches!(row.kind, Kind::Value(..) | Kind::Board | Kind::Cost | Kind::Label);
        let icon = if is_value { Icon::CONSTANT } else { Icon::FUNCTION };
        Description { header: typed(row.signature, types), doc: row.doc.to_owned(), icon }
    };
    builtins::rows(name).map(describe).collect()
}

pub(super) fn keyword(keyword: &Keyword) -> Description {
    Description { header: keyword.usage.to_owned(), doc: keyword.doc.to_owned(), icon: Icon::KEYWORD }
}

fn typed(header: &str, types: &[Type]) -> String {
    // Pieces of different groups read the same.
    let types: indexmap::IndexSet<String> = types.iter().map(Type::to_string).collect();
    if types.is_empty() { header.to_owned() } else { format!("{header}: {}", Vec::from_iter(types).join(" or ")) }
}

/// The comments right above the line that holds `offset`, or else the one at its end.
pub(super) fn comments(text: &str, offset: usize) -> String {
    let (above, line) = text.split_at(line_start(text, offset));
    let mut lines: Vec<&str> = above.lines().rev().map_while(|line| line.trim_start().strip_prefix("//")).collect();
    if lines.is_empty() {
        let line = line.lines().next().unwrap_or_default();
        lines.extend(Lexer::after(line).comment.map(|start| &line[start..]));
    }
    lines.iter().rev().map(|line| escaped(line.trim_start_matches('/').trim())).collect::<Vec<_>>().join("\n")
}

/// Keeps `code`, and makes sure that tiles such as `*`, `<` and `#` stay what they are.
fn escaped(comment: &str) -> String {
    let mut text = String::new();
    let mut in_code = false;
    for (offset, character) in comment.char_indices() {
        let is_tick = character == '`' && (in_code || comment[offset + 1..].contains('`'));
        in_code ^= is_tick;
        let is_markup = "\\`*[<&~".contains(character) || (offset == 0 && "#>=".contains(character));
        if is_markup && !in_code && !is_tick {
            text.push('\\');
        }
        text.push(character);
    }
    text
}
