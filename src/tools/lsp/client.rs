//! What the editor has declared that it understands. It is sent nothing else that the protocol makes optional.

use lsp_types::CompletionItemKind;
use serde_json::Value;

#[derive(Clone, Default)]
pub(super) struct ClientSupport {
    pub markdown_in_hover: bool,
    pub markdown_in_completion: bool,
    pub markdown_in_signatures: bool,
    pub label_offsets: bool,
    /// In each signature, as well as for the answer as a whole.
    pub active_parameter: bool,
    pub related_information: bool,
    /// Whether it lists its kinds of completion. One that does must cope with any; others know only the first 18.
    lists_item_kinds: bool,
}

impl ClientSupport {
    /// From the parameters of `initialize`. A part that is malformed counts as left out.
    pub fn declared_in(params: &Value) -> Self {
        let document = &params["capabilities"]["textDocument"];
        let completion = &document["completion"];
        let signature = &document["signatureHelp"]["signatureInformation"];
        Self {
            markdown_in_hover: prefers_markdown(&document["hover"]["contentFormat"]),
            markdown_in_completion: prefers_markdown(&completion["completionItem"]["documentationFormat"]),
            markdown_in_signatures: prefers_markdown(&signature["documentationFormat"]),
            label_offsets: signature["parameterInformation"]["labelOffsetSupport"] == true,
            active_parameter: signature["activeParameterSupport"] == true,
            related_information: document["publishDiagnostics"]["relatedInformation"] == true,
            lists_item_kinds: completion["completionItemKind"]["valueSet"].is_array(),
        }
    }

    /// `kind`, or the nearest that the editor knows.
    pub fn item_kind(&self, kind: CompletionItemKind) -> CompletionItemKind {
        match kind {
            _ if self.lists_item_kinds => kind,
            CompletionItemKind::CONSTANT => CompletionItemKind::VALUE,
            CompletionItemKind::EVENT => CompletionItemKind::METHOD,
            CompletionItemKind::FOLDER => CompletionItemKind::FILE,
            _ => kind,
        }
    }
}

/// The formats are in order of preference.
fn prefers_markdown(formats: &Value) -> bool {
    let mut formats = formats.as_array().into_iter().flatten();
    formats.find(|format| *format == "markdown" || *format == "plaintext").is_some_and(|format| format == "markdown")
}
