//! Each request, put to `editor` or `format`, and its answer in the protocol's terms.

use std::ops::Range;
use std::sync::Arc;

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionParams, CompletionResponse, DocumentFormattingParams, Documentation,
    GotoDefinitionParams, GotoDefinitionResponse, Hover, HoverContents, HoverParams, Location, MarkupContent,
    MarkupKind, ParameterInformation, ParameterLabel, RenameParams, SignatureHelp, SignatureHelpParams,
    SignatureInformation, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};

use super::client::ClientSupport;
use super::position::{offset, range, units};
use super::workspace::{OpenFile, Workspace};
use crate::diagnostic::Source;
use crate::tools::editor::{self, Category, DefinitionSite, Description, Signature, Suggestion};
use crate::tools::format::{SavedAs, format};

fn locate<'a>(workspace: &'a Workspace, place: &TextDocumentPositionParams) -> Option<(&'a OpenFile, usize)> {
    let file = workspace.files.get(&place.text_document.uri)?;
    Some((file, offset(&file.text, place.position)))
}

pub(super) fn hover(workspace: &Workspace, params: &HoverParams) -> Option<Hover> {
    let (file, offset) = locate(workspace, &params.text_document_position_params)?;
    let hover = editor::hover(&workspace.document(file), offset)?;
    let contents = if workspace.client.markdown_in_hover {
        MarkupContent { kind: MarkupKind::Markdown, value: hover.markdown() }
    } else {
        MarkupContent { kind: MarkupKind::PlainText, value: hover.plain_text() }
    };
    Some(Hover { contents: HoverContents::Markup(contents), range: Some(range(&file.text, hover.word)) })
}

pub(super) fn definition(workspace: &Workspace, params: &GotoDefinitionParams) -> Option<GotoDefinitionResponse> {
    let (file, offset) = locate(workspace, &params.text_document_position_params)?;
    let location = match editor::definition(&workspace.document(file), offset)? {
        DefinitionSite::Here(part) => file.location(part),
        DefinitionSite::Used(source, part) => workspace.location(&source, part)?,
        DefinitionSite::File(path) => Location::new(workspace.uri(&path)?, lsp_types::Range::default()),
    };
    Some(location.into())
}

pub(super) fn rename(workspace: &Workspace, params: &RenameParams) -> Result<Option<WorkspaceEdit>, String> {
    let Some((file, offset)) = locate(workspace, &params.text_document_position) else { return Ok(None) };
    let places = editor::rename(&workspace.document(file), offset, &params.new_name)?;
    let edits = places.into_iter().map(|place| TextEdit::new(range(&file.text, place), params.new_name.clone()));
    let uri = params.text_document_position.text_document.uri.clone();
    Ok(Some(WorkspaceEdit::new([(uri, edits.collect())].into())))
}

pub(super) fn signature_help(workspace: &Workspace, params: &SignatureHelpParams) -> Option<SignatureHelp> {
    let (file, offset) = locate(workspace, &params.text_document_position_params)?;
    let help = editor::signature_help(&workspace.document(file), offset)?;
    Some(SignatureHelp {
        signatures: help
            .signatures
            .iter()
            .map(|signature| signature_information(signature, &workspace.client))
            .collect(),
        active_signature: Some(help.active as u32),
        active_parameter: Some(help.signatures[help.active].active_parameter as u32),
    })
}

fn signature_information(signature: &Signature, client: &ClientSupport) -> SignatureInformation {
    let header = &signature.description.header;
    let parameter = |part: &Range<usize>| ParameterInformation {
        label: if client.label_offsets {
            ParameterLabel::LabelOffsets([units(&header[..part.start]), units(&header[..part.end])])
        } else {
            ParameterLabel::Simple(header[part.clone()].to_owned())
        },
        documentation: None,
    };
    SignatureInformation {
        label: header.clone(),
        documentation: documentation(&signature.description, client.markdown_in_signatures),
        parameters: Some(signature.parameters.iter().map(parameter).collect()),
        active_parameter: client.active_parameter.then_some(signature.active_parameter as u32),
    }
}

pub(super) fn completion(workspace: &Workspace, params: &CompletionParams) -> Option<CompletionResponse> {
    let (file, offset) = locate(workspace, &params.text_document_position)?;
    let was_triggered = params.context.as_ref().is_some_and(|context| context.trigger_character.is_some());
    let completion = editor::complete(&workspace.document(file), offset, was_triggered);
    let replaced = range(&file.text, completion.replaced);
    let item = |(rank, Suggestion { text, description })| CompletionItem {
        kind: Some(workspace.client.item_kind(item_kind(description.category))),
        documentation: documentation(&description, workspace.client.markdown_in_completion),
        detail: Some(description.header),
        sort_text: Some(format!("{rank:04}")),
        text_edit: Some(TextEdit::new(replaced, text.clone()).into()),
        label: text,
        ..CompletionItem::default()
    };
    Some(CompletionResponse::Array(completion.suggestions.into_iter().enumerate().map(item).collect()))
}

fn item_kind(category: Category) -> CompletionItemKind {
    match category {
        Category::Keyword => CompletionItemKind::KEYWORD,
        Category::Constant => CompletionItemKind::CONSTANT,
        Category::Variable => CompletionItemKind::VARIABLE,
        Category::Function => CompletionItemKind::FUNCTION,
        Category::Rule => CompletionItemKind::METHOD,
        Category::Move => CompletionItemKind::EVENT,
        Category::Library => CompletionItemKind::MODULE,
        Category::Folder => CompletionItemKind::FOLDER,
        Category::File => CompletionItemKind::FILE,
    }
}

/// `None` for a spec that does not parse, whose error is already on show.
pub(super) fn formatting(workspace: &Workspace, params: &DocumentFormattingParams) -> Option<Vec<TextEdit>> {
    let file = workspace.files.get(&params.text_document.uri)?;
    let formatted = format(&Arc::new(Source::new("", &*file.as_sent))).ok()?;
    let new = SavedAs::of_text(&file.as_sent).restore(&formatted);
    if new == file.as_sent {
        return Some(Vec::new());
    }
    Some(vec![TextEdit::new(range(&file.text, 0..file.text.len()), new)])
}

fn documentation(description: &Description, in_markdown: bool) -> Option<Documentation> {
    match description.doc.clone() {
        doc if doc.is_empty() => None,
        value if in_markdown => Some(Documentation::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value })),
        doc => Some(Documentation::String(doc)),
    }
}

#[cfg(test)]
mod tests {
    use lsp_types::Url;

    use super::{ClientSupport, DefinitionSite, Workspace, editor};
    use crate::language::check::LoadOptions;
    use crate::rule::{Piece, Rule, Rules, Stop, World};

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
        let mut workspace = Workspace::new(LoadOptions { rules, ..LoadOptions::default() }, ClientSupport::default());
        let uri = Url::parse("untitled:1").unwrap();
        let text = "board 1 by 1; piece me at top_left; after { stay(me) }";
        workspace.update(uri.clone(), 1, text.to_owned());
        let document = workspace.document(&workspace.files[&uri]);
        assert!(editor::reports(&document).iter().all(|report| report.is_warning()));

        let offset = text.find("stay").unwrap();
        assert_eq!(
            editor::hover(&document, offset).unwrap().markdown(),
            "```maze\nrule stay(piece)\n```\nDoes nothing."
        );
        let Some(DefinitionSite::Used(source, part)) = editor::definition(&document, offset) else {
            panic!("it is not declared elsewhere")
        };
        assert!(workspace.location(&source, part).unwrap().uri.path().ends_with("/rust/stay.maze"));
    }
}
