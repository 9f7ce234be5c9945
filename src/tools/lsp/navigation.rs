//! Hover, go to definition, and the signature of the call being typed.

use lsp_types::{
    Hover, HoverContents, Location, ParameterInformation, ParameterLabel, Range, SignatureHelp, SignatureInformation,
};

use super::describe::{self, Description, markdown};
use super::keywords::KEYWORDS;
use super::lexer::{Lexer, first_word, is_name_character, last_word};
use super::workspace::{Cursor, line_start, range};
use crate::diagnostic::{FileId, Span};
use crate::language::check::recording::Names;

/// What the word at the cursor stands for.
struct Meaning {
    descriptions: Vec<Description>,
    declaration: Option<(Names, Span)>,
}

impl Meaning {
    fn built_in(descriptions: Vec<Description>) -> Option<Self> {
        (!descriptions.is_empty()).then_some(Self { descriptions, declaration: None })
    }
}

fn meaning(cursor: &Cursor<'_>) -> Option<Meaning> {
    let (text, word) = (&cursor.document.text, cursor.word());
    let (name, span) = (&text[word.clone()], Span::new(FileId::MAIN, word.start, word.end));
    if name.is_empty() || !Lexer::after(&text[..word.start]).in_code() {
        return None;
    }
    let mut names = cursor.names()?;
    let (declaration, types) = match names.mentions.remove(&span) {
        Some(mention) => (mention.declaration, mention.types),
        None if names.symbols.contains_key(&span) => (Some(span), Vec::new()),
        // A keyword, or a name in code that the checker has not seen, because it is not finished.
        None => {
            let keywords = KEYWORDS.iter().filter(|keyword| first_word(keyword.word) == name);
            if let Some(keyword) = Meaning::built_in(keywords.map(describe::keyword).collect()) {
                return Some(keyword);
            }
            names = cursor.scope()?;
            let is_named = |span: &&Span| names.symbols.get(span).is_some_and(|symbol| symbol.name == name);
            (names.at_probe.iter().flatten().find(is_named).copied(), Vec::new())
        }
    };
    let Some(declaration) = declaration else { return Meaning::built_in(describe::builtin(name, &types)) };
    let descriptions = vec![describe::symbol(&names, declaration, &types)?];
    Some(Meaning { descriptions, declaration: Some((names, declaration)) })
}

pub(super) fn hover(cursor: &Cursor<'_>) -> Option<Hover> {
    let section = |it: &Description| format!("```maze\n{}\n```\n{}", it.header, it.doc).trim_end().to_owned();
    let sections: Vec<String> = meaning(cursor)?.descriptions.iter().map(section).collect();
    let range = Some(range(&cursor.document.text, cursor.word()));
    Some(Hover { contents: HoverContents::Markup(markdown(sections.join("\n\n"))), range })
}

pub(super) fn definition(cursor: &Cursor<'_>) -> Option<Location> {
    let Cursor { workspace, document, offset } = *cursor;
    let line = document.text[line_start(&document.text, offset)..].lines().next().unwrap_or_default();
    if first_word(line) == "use" && Lexer::after(&document.text[..offset]).in_text() {
        return Some(Location::new(workspace.used_file(document, line.split('"').nth(1)?)?, Range::default()));
    }
    let (names, span) = meaning(cursor)?.declaration?;
    if span.file != FileId::MAIN {
        return workspace.location(names.sources.get(span.file)?, span.range());
    }
    let is_in_place = document.text.get(span.range()) == Some(names.sources.text(span));
    is_in_place.then(|| Location::new(document.uri.clone(), range(&document.text, span.range())))
}

pub(super) fn signature(cursor: &Cursor<'_>) -> Option<SignatureHelp> {
    let before = &cursor.document.text[..cursor.offset];
    let lexer = Lexer::after(before);
    let mut brackets = lexer.open.iter().rev().filter(|open| open.character == b'(');
    let call = brackets.find(|open| before[..open.offset].ends_with(is_name_character))?;
    let descriptions = meaning(&Cursor { offset: call.offset, ..*cursor })?.descriptions;
    let label = before[call.offset..].rsplit([',', '(']).next().and_then(|argument| argument.split_once(':'));
    let label = label.map(|(label, _)| format!("{}:", last_word(label)));
    let signatures: Vec<_> = descriptions.iter().filter_map(|it| inform(it, call.commas, label.as_deref())).collect();
    let takes_enough = |it: &SignatureInformation| it.parameters.iter().flatten().count() > call.commas;
    let active = signatures.iter().position(takes_enough).unwrap_or(0);
    let active_parameter = signatures.get(active)?.active_parameter;
    Some(SignatureHelp { signatures, active_signature: Some(active as u32), active_parameter })
}

/// The argument being typed is the one with that `label`, or else the one at that `position`.
fn inform(description: &Description, position: usize, label: Option<&str>) -> Option<SignatureInformation> {
    let (head, rest) = description.header.split_once('(')?;
    let list: Vec<&str> = rest.split_once(')')?.0.split(", ").filter(|parameter| !parameter.is_empty()).collect();
    let units = |text: &str| text.encode_utf16().count() as u32;
    let mut start = units(head) + 1;
    let parameter = |text: &&str| {
        let offsets = [start, start + units(text)];
        start = offsets[1] + units(", ");
        ParameterInformation { label: ParameterLabel::LabelOffsets(offsets), documentation: None }
    };
    let labelled = label.and_then(|label| list.iter().position(|parameter| parameter.starts_with(label)));
    Some(SignatureInformation {
        label: description.header.clone(),
        documentation: description.documentation(),
        parameters: Some(list.iter().map(parameter).collect()),
        active_parameter: Some(labelled.unwrap_or(position) as u32),
    })
}

#[cfg(test)]
mod tests {
    use lsp_types::{HoverContents, Url};

    use super::{definition, hover};
    use crate::language::check::LoadOptions;
    use crate::rule::{Piece, Rule, Rules, Stop, World};
    use crate::tools::lsp::workspace::{Cursor, Workspace};

    struct Stay;

    impl Rule for Stay {
        type Arguments = Piece;
        const DOC: &str = "Does nothing.";

        fn apply(&self, _: &mut World<'_, '_>, _: Piece) -> Result<(), Stop> {
            Ok(())
        }
    }

    #[test]
    fn a_rule_written_in_rust_has_a_description_and_a_definition() {
        let rules = Rules::new().with("stay", Stay).0;
        let mut workspace = Workspace::new(LoadOptions { rules, ..LoadOptions::default() });
        let (uri, text) = (Url::parse("untitled:1").unwrap(), "board 1 by 1; piece me at top_left; after { stay(me) }");
        workspace.update(uri.clone(), 1, text.to_owned());
        let document = &workspace.documents[&uri];
        assert!(workspace.load(document).is_ok());
        let cursor = Cursor { workspace: &workspace, document, offset: text.find("stay").unwrap() };
        let HoverContents::Markup(shown) = hover(&cursor).unwrap().contents else { panic!("it is not Markdown") };
        assert_eq!(shown.value, "```maze\nrule stay(piece)\n```\nDoes nothing.");
        assert!(definition(&cursor).unwrap().uri.path().ends_with("/rust/stay.maze"));
    }
}
