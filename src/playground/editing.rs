//! Help with writing a spec.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Answer;
use super::level::{SPEC_NAME, load, load_options};
use super::offsets::{to_bytes, to_units, units};
use crate::diagnostic::Source;
use crate::tools::editor::{self, Category, Colour, Description, Document};
use crate::tools::format;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Editing {
    spec: String,
    /// The cursor.
    #[serde(default)]
    at: usize,
    #[serde(default)]
    was_triggered: bool,
}

impl Editing {
    fn document(&self) -> Document<'_> {
        Document { name: SPEC_NAME, path: None, text: &self.spec, options: load_options() }
    }
}

pub(super) fn colour(Editing { spec, .. }: Editing) -> Answer {
    let mut spans = Vec::new();
    let (mut bytes_passed, mut units_passed) = (0, 0);
    for (range, colour) in editor::colours(&spec) {
        let from = units_passed + units(&spec[bytes_passed..range.start]);
        (bytes_passed, units_passed) = (range.end, from + units(&spec[range]));
        spans.push(json!([from, units_passed, colour_name(colour)]));
    }
    Ok(spans.into())
}

fn colour_name(colour: Colour) -> &'static str {
    match colour {
        Colour::Comment => "comment",
        Colour::Text => "text",
        Colour::Drawing => "drawing",
        Colour::Number => "number",
        Colour::Keyword => "keyword",
        Colour::Declaration => "declaration",
        Colour::Call => "call",
    }
}

pub(super) fn complete(request: Editing) -> Answer {
    let completion = editor::complete(&request.document(), to_bytes(&request.spec, request.at), request.was_triggered);
    let suggestions = completion.suggestions.iter().map(|suggestion| {
        let mut object = describe(&suggestion.description);
        object["text"] = json!(suggestion.text);
        object
    });
    Ok(json!({"from": to_units(&request.spec, completion.replaced.start), "suggestions": Vec::from_iter(suggestions)}))
}

pub(super) fn hover(request: Editing) -> Answer {
    let spec = &request.spec;
    let Some(hover) = editor::hover(&request.document(), to_bytes(spec, request.at)) else { return Ok(Value::Null) };
    Ok(json!({
        "from": to_units(spec, hover.word.start),
        "to": to_units(spec, hover.word.end),
        "descriptions": Vec::from_iter(hover.descriptions.iter().map(describe)),
    }))
}

fn describe(Description { header, doc, category }: &Description) -> Value {
    let category = match category {
        Category::Keyword => "keyword",
        Category::Constant => "constant",
        Category::Variable => "variable",
        Category::Function => "fn",
        Category::Rule => "rule",
        Category::Move => "move",
        Category::Library | Category::Folder | Category::File => "library",
    };
    json!({"header": header, "doc": doc, "category": category})
}

pub(super) fn format(Editing { spec, .. }: Editing) -> Answer {
    Ok(format::format(&Arc::new(Source::new(SPEC_NAME, spec)))?.into())
}

/// That of the first example, or an empty text.
pub(super) fn example_input(Editing { spec, .. }: Editing) -> Answer {
    let spec = load(&spec)?;
    let first = spec.program.examples.iter().find_map(|example| example.input.as_ref());
    Ok(first.map_or("", |input| &input.text).into())
}
