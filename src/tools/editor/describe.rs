//! What the editor shows about a name: how it is declared, and its documentation.

use super::keywords::Keyword;
use crate::diagnostic::{Span, line_start};
use crate::language::check::Type;
use crate::language::check::builtins::{self, Kind};
use crate::language::check::recording::{Names, Role};
use crate::language::syntax::Nesting;

pub(crate) struct Description {
    /// One line of code, such as `var keys: set of texts`.
    pub header: String,
    /// Markdown.
    pub doc: String,
    pub category: Category,
}

/// What is described, as far as an icon would tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Category {
    Keyword,
    Constant,
    Variable,
    Function,
    Rule,
    Move,
    Library,
    Folder,
    File,
}

/// `types` are those at one place where it is used, if they are known.
pub(super) fn symbol(names: &Names, declaration: Span, types: &[Type]) -> Option<Description> {
    let symbol = names.symbols.get(&declaration)?;
    let (word, category) = match symbol.role {
        Role::Let if symbol.is_global => ("let ", Category::Constant),
        Role::Let => ("let ", Category::Variable),
        Role::Input => ("input ", Category::Constant),
        Role::Piece => ("piece ", Category::Variable),
        Role::Pieces => ("pieces ", Category::Variable),
        Role::Budget => ("budget ", Category::Variable),
        Role::Var => ("var ", Category::Variable),
        Role::Bound => ("", Category::Variable),
        Role::Fn => ("fn ", Category::Function),
        Role::Rule => ("rule ", Category::Rule),
        Role::Move => ("move ", Category::Move),
    };
    let types =
        if types.is_empty() || matches!(symbol.role, Role::Piece | Role::Pieces) { &symbol.types } else { types };
    let header = typed(&format!("{word}{}", symbol.signature.as_ref().unwrap_or(&symbol.name)), types);
    let source = names.sources.get(declaration.file).filter(|_| symbol.role != Role::Bound);
    let doc = source.map(|source| comments(&source.text, declaration.start as usize)).unwrap_or_default();
    Some(Description { header, doc, category })
}

/// One for each way to call it.
pub(super) fn builtin(name: &str, types: &[Type]) -> Vec<Description> {
    let describe = |row: &builtins::Builtin| {
        let is_value = matches!(row.kind, Kind::Value(..) | Kind::Board | Kind::Cost | Kind::Label);
        let category = if is_value { Category::Constant } else { Category::Function };
        Description { header: typed(row.signature, types), doc: row.doc.to_owned(), category }
    };
    builtins::rows(name).map(describe).collect()
}

pub(super) fn keyword(keyword: &Keyword) -> Description {
    Description { header: keyword.usage.to_owned(), doc: keyword.doc.to_owned(), category: Category::Keyword }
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
        if let Some(start) = Nesting::after(line).comment {
            lines.push(&line[start..]);
        }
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
