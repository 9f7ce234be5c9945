//! What an `input` block could take as a value, which must then not be taken for code.

use memchr::{memchr2, memchr3};

use crate::language::board::{IntervalSet, is_separator};
use crate::language::check::Expr;
use crate::language::check::program::{InputItem, InputKind};
use crate::language::eval::{Evaluator, Instance, Value};

#[derive(Default)]
pub(in crate::language::input) struct Vocabulary {
    /// The characters that some item names as tiles, or as those of its words.
    listed: IntervalSet,
    /// The brackets and commas that some item lists after `of`. An input has not ended while one of them is left.
    pub symbols: String,
    /// The names of the items.
    pub(super) names: Vec<String>,
    /// Whether a board, a grid or a text may hold any character.
    pub(super) takes_any_character: bool,
    /// Whether a text may hold any character.
    pub(super) takes_any_word: bool,
    /// Whether a text of any characters comes before another item, as a label would.
    pub(super) has_leading_word: bool,
}

impl Vocabulary {
    /// `instance` has read nothing yet.
    pub fn new(instance: &Instance, lines: &[Vec<InputItem>]) -> Self {
        let names = instance.program.inputs.iter().map(|input| input.0.text.clone()).collect();
        let mut vocabulary = Self { names, ..Self::default() };
        vocabulary.add_items(instance, lines);
        vocabulary
    }

    fn add_items(&mut self, instance: &Instance, lines: &[Vec<InputItem>]) {
        let mut follows_word = false;
        for item in lines.iter().flatten().filter(|item| !item.kind.reads_nothing()) {
            self.has_leading_word |= follows_word;
            follows_word = matches!(item.kind, InputKind::Text { characters: None, .. });
            self.takes_any_word |= follows_word;
            match &item.kind {
                InputKind::Repeat { lines, .. } => self.add_items(instance, lines),
                InputKind::Text { characters, .. } => self.add_choice(instance, characters.as_ref()),
                InputKind::Word { allowed, .. } => {
                    self.add_characters(instance, allowed);
                }
                InputKind::Grid { tiles, .. } if !tiles.numbers => {
                    self.add_choice(instance, tiles.of.as_ref());
                    for named in tiles.named() {
                        self.add_characters(instance, named);
                    }
                }
                InputKind::Grid { .. } | InputKind::Int { .. } | InputKind::Cell { .. } => {}
                InputKind::Line { .. } | InputKind::Require { .. } => {}
            }
        }
    }

    /// `of` is what follows that word, if the item has it.
    fn add_choice(&mut self, instance: &Instance, of: Option<&Expr>) {
        let Some(of) = of else {
            self.takes_any_character = true;
            return;
        };
        let characters = self.add_characters(instance, of);
        self.symbols.extend(characters.chars().filter(|c| is_separator(*c) && !c.is_whitespace()));
    }

    /// There are none if they depend on the input.
    fn add_characters(&mut self, instance: &Instance, texts: &Expr) -> String {
        let texts: Value = Evaluator::new(instance).value(texts).unwrap_or_else(|_| Value::text(""));
        let characters = texts.to_string();
        self.listed = self.listed.union(&characters.chars().map(|c| c as i64).collect());
        characters
    }

    pub(super) fn lists_all_of(&self, line: &str) -> bool {
        line.chars().all(|c| c == ' ' || self.listed.contains(c as i64))
    }

    /// Whether `text` might be read without an error although it is code. Elsewhere, code shows by not fitting.
    pub fn might_misread(&self, text: &str) -> bool {
        let text = text.as_bytes();
        let may_have_code = || memchr3(b'[', b'{', b'`', text).is_some() || memchr2(b':', b'=', text).is_some();
        memchr2(b'(', b'\\', text).is_some() || (self.takes_any_character && may_have_code())
    }
}
