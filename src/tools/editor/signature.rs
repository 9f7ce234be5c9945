//! The signature of the call being typed.

use std::ops::Range;

use super::describe::Description;
use super::document::Document;
use super::resolve::resolve;
use crate::language::syntax::{Nesting, is_name_character, last_word};

pub(crate) struct SignatureHelp {
    /// One for each way to call it.
    pub signatures: Vec<Signature>,
    /// The first of them that takes as many arguments as are typed.
    pub active: usize,
}

pub(crate) struct Signature {
    pub description: Description,
    /// Parts of the description's header.
    pub parameters: Vec<Range<usize>>,
    /// The one being typed, which may be past the last.
    pub active_parameter: usize,
}

pub(crate) fn signature_help(document: &Document<'_>, offset: usize) -> Option<SignatureHelp> {
    let before = &document.text[..offset];
    let nesting = Nesting::after(before);
    let mut brackets = nesting.open.iter().rev().filter(|open| open.character == b'(');
    let call = brackets.find(|open| before[..open.offset].ends_with(is_name_character))?;
    let label = before[call.last_part..].split_once(':').map(|(label, _)| format!("{}:", last_word(label)));

    let descriptions = resolve(document, call.offset)?.descriptions.into_iter();
    let signatures: Vec<_> = descriptions.filter_map(|it| Signature::new(it, call.commas, label.as_deref())).collect();
    let active = signatures.iter().position(|it| it.parameters.len() > call.commas).unwrap_or(0);
    (!signatures.is_empty()).then_some(SignatureHelp { signatures, active })
}

impl Signature {
    /// The argument being typed is the one with that `label`, or else the one at that `position`.
    fn new(description: Description, position: usize, label: Option<&str>) -> Option<Self> {
        const SEPARATOR: &str = ", ";
        let header = &description.header;
        let (head, rest) = header.split_once('(')?;
        let (list, _) = rest.split_once(')')?;
        let mut parameters = Vec::new();
        let mut start = head.len() + 1;
        for parameter in list.split(SEPARATOR).filter(|parameter| !parameter.is_empty()) {
            parameters.push(start..start + parameter.len());
            start += parameter.len() + SEPARATOR.len();
        }
        let labelled = label.and_then(|label| parameters.iter().position(|it| header[it.clone()].starts_with(label)));
        Some(Self { description, parameters, active_parameter: labelled.unwrap_or(position) })
    }
}
