//! What could be typed at the cursor.

use std::collections::HashSet;
use std::fs;

use lsp_types::{CompletionItem, CompletionItemKind as Icon, TextEdit};

use super::describe::{self, Description};
use super::keywords::{KEYWORDS, Place};
use super::lexer::{Lexer, first_word, last_word};
use super::workspace::{Cursor, line_start, range};
use crate::language::check::LIBRARIES;
use crate::language::check::builtins::{self, BUILTINS, Kind};
use crate::language::check::recording::Role;

type Offer = (String, Description);

/// The words after which a new name is made up.
const DECLARING: [&str; 9] = ["let", "for", "piece", "pieces", "budget", "var", "fn", "rule", "move"];

/// Most likely first. `was_triggered` if the editor asks only because a `.` or `/` was typed.
pub(super) fn offers(cursor: &Cursor<'_>, was_triggered: bool) -> Vec<CompletionItem> {
    let text = &cursor.document.text;
    let mut start = cursor.word().start;
    let (before, lexer) = (&text[..start], Lexer::after(&text[..start]));
    let offers = match lexer.open.last() {
        Some(quote) if lexer.in_text() && before[line_start(text, start)..quote.offset].trim() == "use" => {
            start = quote.offset + 1;
            paths(cursor, &text[start..cursor.offset])
        }
        _ if !lexer.in_code() => Vec::new(),
        _ if before.ends_with('.') && !before.ends_with("..") => {
            // `1.` is the start of a range.
            let is_number = last_word(&before[..start - 1]).starts_with(|first: char| first.is_ascii_digit());
            keywords(|place| place == Place::Field && !is_number)
        }
        _ if was_triggered => Vec::new(),
        _ => code(cursor, before, &lexer),
    };
    let replaced = range(text, start..cursor.offset);
    let mut seen = HashSet::new();
    let item = |(rank, (label, description)): (usize, Offer)| CompletionItem {
        kind: Some(description.icon),
        documentation: description.documentation(),
        detail: Some(description.header),
        sort_text: Some(format!("{rank:04}")),
        text_edit: Some(TextEdit::new(replaced, label.clone()).into()),
        label,
        ..CompletionItem::default()
    };
    offers.into_iter().filter(|offer| seen.insert(offer.0.clone())).enumerate().map(item).collect()
}

fn keywords(fits: impl Fn(Place) -> bool) -> Vec<Offer> {
    let fitting = KEYWORDS.iter().filter(|keyword| keyword.places.iter().copied().any(&fits));
    fitting.map(|keyword| (keyword.word.to_owned(), describe::keyword(keyword))).collect()
}

fn code(cursor: &Cursor<'_>, before: &str, lexer: &Lexer) -> Vec<Offer> {
    let line = &before[line_start(before, before.len())..];
    let statement = line.rsplit([';', '{']).next().unwrap_or(line).trim();
    if DECLARING.contains(&statement) || last_word(line) == "for" {
        return Vec::new();
    }
    let item = first_word(&before[lexer.item_start()..]);
    let innermost = lexer.open.last().map(|open| open.character);
    let continues = before.trim_end().ends_with(['=', ',', '+', '-', '*', '/', '%', '<', '>'])
        && !before.trim_end().lines().next_back().is_some_and(|line| line.contains("//"));
    let begins_statement = statement.is_empty() && !continues;
    match innermost {
        None if begins_statement => return keywords(|place| place == Place::TopLevel),
        Some(b'{') if item == "input" && begins_statement => return keywords(|place| place == Place::Input),
        _ => {}
    }
    let in_block = begins_statement && innermost == Some(b'{');
    let mut offers = labels(before, lexer);
    offers.extend(names(cursor, in_block));
    offers.extend(keywords(|place| match place {
        Place::Block => in_block,
        Place::Expression => !in_block,
        Place::Within(word) => word == item,
        _ => false,
    }));
    offers
}

/// The named arguments of the built-in call that the cursor is in.
fn labels(before: &str, lexer: &Lexer) -> Vec<Offer> {
    let call = lexer.open.last().filter(|open| open.character == b'(' && before.trim_end().ends_with(['(', ',']));
    let signatures = call.into_iter().flat_map(|open| builtins::rows(last_word(&before[..open.offset])));
    let words: Vec<&str> = signatures.flat_map(|row| row.signature.split(['(', ' ', ',', ')'])).collect();
    keywords(|place| place == Place::Label).into_iter().filter(|offer| words.contains(&offer.0.as_str())).collect()
}

/// What changes the state is offered only where a statement begins.
fn names(cursor: &Cursor<'_>, with_rules: bool) -> Vec<Offer> {
    let names = cursor.scope().unwrap_or_default();
    let declared = names.at_probe.iter().flatten().filter_map(|span| {
        let symbol = names.symbols.get(span).filter(|symbol| with_rules || symbol.role != Role::Rule)?;
        Some((symbol.name.clone(), describe::symbol(&names, *span, &[])?))
    });
    let rows =
        BUILTINS.iter().filter(|row| with_rules || !matches!(row.kind, Kind::Spend | Kind::Refill | Kind::Remove));
    let built_in = rows.filter_map(|row| Some((row.name().to_owned(), describe::builtin(row.name(), &[]).pop()?)));
    declared.chain(built_in).collect()
}

/// The libraries, and the specs and folders in the folder that `typed` has named so far.
fn paths(cursor: &Cursor<'_>, typed: &str) -> Vec<Offer> {
    let offer = |path: String, doc, icon| (path.clone(), Description { header: format!("use \"{path}\""), doc, icon });
    let folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
    let libraries = LIBRARIES.iter().filter(|library| library.0 != "prelude" && ["", "std/"].contains(&folder));
    let libraries = libraries.map(|(name, text)| {
        let opening = text.split_inclusive('\n').take_while(|line| line.starts_with("//")).map(str::len).sum();
        offer(format!("std/{name}"), describe::comments(text, opening), Icon::MODULE)
    });
    let entries = fs::read_dir(cursor.document.folder().join(folder)).into_iter().flatten().flatten();
    let files = entries.filter(|entry| Some(entry.path()) != cursor.document.path).filter_map(|entry| {
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
        match entry.path().is_dir() {
            true => Some(offer(format!("{folder}{name}/"), String::new(), Icon::FOLDER)),
            false => name.ends_with(".maze").then(|| offer(format!("{folder}{name}"), String::new(), Icon::FILE)),
        }
    });
    let mut files: Vec<Offer> = files.collect();
    files.sort_by(|a, b| a.0.cmp(&b.0));
    libraries.chain(files).collect()
}
