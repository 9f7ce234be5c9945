//! What could be typed at the cursor.

use std::collections::HashSet;
use std::fs::{self, DirEntry};
use std::ops::Range;

use super::describe::{self, Category, Description};
use super::document::Document;
use super::keywords::{KEYWORDS, Site};
use super::mend;
use super::text::word_at;
use crate::diagnostic::line_start;
use crate::language::check::LIBRARIES;
use crate::language::check::builtins::{self, BUILTINS, Kind};
use crate::language::check::recording::Role;
use crate::language::syntax::{Nesting, OpenBracket, first_word, is_name_character, last_word};

pub(crate) struct Completion {
    /// What a suggestion takes the place of.
    pub replaced: Range<usize>,
    /// Most likely first.
    pub suggestions: Vec<Suggestion>,
}

pub(crate) struct Suggestion {
    pub text: String,
    pub description: Description,
}

/// What begins at the cursor.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Starts {
    Value,
    /// A statement that may change the state, or print.
    Action,
    /// A statement of a `fn`.
    Body,
    /// A statement of `draw`.
    Drawing,
}

/// The words after which a new name is made up.
pub(super) const DECLARING: [&str; 9] = ["let", "for", "piece", "pieces", "budget", "var", "fn", "rule", "move"];

/// `was_triggered` if the editor asks only because a `.` or `/` was typed.
pub(crate) fn complete(document: &Document<'_>, offset: usize, was_triggered: bool) -> Completion {
    let text = document.text;
    let mut start = word_at(text, offset).start;
    let before = &text[..start];
    let nesting = Nesting::after(before);
    let mut suggestions = match nesting.open.last() {
        Some(quote) if nesting.in_text() && before[line_start(text, start)..quote.offset].trim() == "use" => {
            start = quote.offset + 1;
            paths(document, &text[start..offset])
        }
        _ if !nesting.in_code() => Vec::new(),
        _ if before.ends_with('.') && !before.ends_with("..") => fields(last_word(&before[..start - 1])),
        _ if was_triggered => Vec::new(),
        _ => code(document, offset, before, &nesting),
    };
    let mut seen = HashSet::new();
    suggestions.retain(|suggestion| seen.insert(suggestion.text.clone()));
    Completion { replaced: start..offset, suggestions }
}

fn keywords(fits: impl Fn(Site) -> bool) -> Vec<Suggestion> {
    let fitting = KEYWORDS.iter().filter(|keyword| keyword.sites.iter().copied().any(&fits));
    fitting.map(|it| Suggestion { text: it.word.to_owned(), description: describe::keyword(it) }).collect()
}

fn fields(owner: &str) -> Vec<Suggestion> {
    // `1.` is the start of a range.
    let is_number = owner.starts_with(|first: char| first.is_ascii_digit());
    if is_number { Vec::new() } else { keywords(|site| site == Site::Field) }
}

fn code(document: &Document<'_>, offset: usize, before: &str, nesting: &Nesting) -> Vec<Suggestion> {
    let line = &before[line_start(before, before.len())..];
    let statement = line.rsplit([';', '{']).next().unwrap_or(line).trim();
    if DECLARING.contains(&statement) || last_word(line) == "for" || in_pattern(before, nesting) {
        return Vec::new();
    }
    let item = first_word(&before[nesting.item_start()..]);
    let begins_statement = statement.is_empty() && !ends_in_operator(before);
    if begins_statement && nesting.open.is_empty() {
        return keywords(|site| site == Site::TopLevel);
    }
    let in_block = begins_statement && nesting.open.last().is_some_and(|open| opens_block(before, open));
    if in_block && item == "input" {
        return keywords(|site| site == Site::Input);
    }
    let starts = match item {
        _ if !in_block => Starts::Value,
        _ if nesting.open.iter().any(|open| before[..open.offset].trim_end().ends_with("from:")) => Starts::Action,
        "fn" => Starts::Body,
        "draw" => Starts::Drawing,
        _ => Starts::Action,
    };
    let mut suggestions = labels(before, nesting);
    suggestions.extend(names(document, offset, starts));
    suggestions.extend(keywords(|site| match site {
        Site::Block => in_block,
        Site::Action => starts == Starts::Action,
        Site::Body => starts == Starts::Body,
        Site::Expression => !in_block,
        Site::Within(word) => word == item,
        Site::TopLevel | Site::Input | Site::Field | Site::Label => false,
    }));
    suggestions
}

/// Whether the cursor is in the brackets after `let` or `for`, or in those of a move's parameter.
fn in_pattern(before: &str, nesting: &Nesting) -> bool {
    for (depth, open) in nesting.open.iter().enumerate().rev() {
        let head = before[..open.offset].trim_end();
        if open.character != b'(' {
            return false;
        }
        if head.ends_with(is_name_character) {
            let is_parameter = depth == 0 && first_word(&before[nesting.item_start()..]) == "move";
            let has_values = before[open.last_part..].split(|c| !is_name_character(c)).any(|word| word == "in");
            return matches!(last_word(head), "let" | "for") || (is_parameter && !has_values);
        }
    }
    false
}

/// The `{` of a set, a map or an interpolation stands where a value is expected, and that of a block does not.
fn opens_block(before: &str, open: &OpenBracket) -> bool {
    let head = before[..open.offset].trim_end();
    let expects_value = ends_in_operator(head)
        || head.ends_with(['(', '[', '{', ':'])
        || matches!(last_word(head), "print" | "return" | "in" | "then" | "otherwise" | "of");
    open.character == b'{' && (head.ends_with("from:") || !expects_value) && !Nesting::after(head).in_text()
}

fn ends_in_operator(text: &str) -> bool {
    let line = text.trim_end().lines().next_back().unwrap_or_default();
    line.ends_with(['=', ',', '+', '-', '*', '/', '%', '<', '>']) && !line.contains("//")
}

/// The named arguments of the built-in call that the cursor is in.
fn labels(before: &str, nesting: &Nesting) -> Vec<Suggestion> {
    let begins_argument = before.trim_end().ends_with(['(', ',']);
    let Some(call) = nesting.open.last().filter(|open| open.character == b'(' && begins_argument) else {
        return Vec::new();
    };
    let rows = builtins::rows(last_word(&before[..call.offset]));
    let words: Vec<&str> = rows.flat_map(|row| row.signature.split(['(', ' ', ',', ')'])).collect();
    let mut labels = keywords(|site| site == Site::Label);
    labels.retain(|label| words.contains(&label.text.as_str()));
    labels
}

/// A rule is offered only where a statement begins that may call it.
fn names(document: &Document<'_>, offset: usize, starts: Starts) -> Vec<Suggestion> {
    let with_rules = starts == Starts::Action;
    let names = mend::scope(document, offset).unwrap_or_default();
    let declared = names.at_probe.iter().flatten().filter_map(|span| {
        let symbol = names.symbols.get(span).filter(|symbol| with_rules || symbol.role != Role::Rule)?;
        Some(Suggestion { text: symbol.name.clone(), description: describe::symbol(&names, *span, &[])? })
    });
    let rows = BUILTINS.iter().filter(|row| match row.kind {
        Kind::Spend | Kind::Refill | Kind::Remove => with_rules,
        Kind::Draw(..) => starts == Starts::Drawing,
        _ => true,
    });
    let built_in = rows.filter_map(|row| {
        Some(Suggestion { text: row.name().to_owned(), description: describe::builtin(row.name(), &[]).pop()? })
    });
    declared.chain(built_in).collect()
}

/// The libraries, and the specs and folders in the folder that `typed` has named so far.
fn paths(document: &Document<'_>, typed: &str) -> Vec<Suggestion> {
    let folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
    let mut suggestions = Vec::new();
    if matches!(folder, "" | "std/") {
        for (name, text) in LIBRARIES.iter().filter(|(name, _)| *name != "prelude") {
            let opening = text.split_inclusive('\n').take_while(|line| line.starts_with("//")).map(str::len).sum();
            suggestions.push(path(format!("std/{name}"), describe::comments(text, opening), Category::Library));
        }
    }
    if !document.options.forbid_files
        && let Ok(entries) = fs::read_dir(document.folder().join(folder))
    {
        let others = entries.flatten().filter(|entry| Some(entry.path().as_path()) != document.path);
        let mut files: Vec<Suggestion> = others.filter_map(|entry| file(folder, &entry)).collect();
        files.sort_by(|a, b| a.text.cmp(&b.text));
        suggestions.extend(files);
    }
    suggestions
}

fn file(folder: &str, entry: &DirEntry) -> Option<Suggestion> {
    let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
    if entry.path().is_dir() {
        return Some(path(format!("{folder}{name}/"), String::new(), Category::Folder));
    }
    name.ends_with(".maze").then(|| path(format!("{folder}{name}"), String::new(), Category::File))
}

fn path(text: String, doc: String, category: Category) -> Suggestion {
    Suggestion { description: Description { header: format!("use \"{text}\""), doc, category }, text }
}
