//! Texts that are built from parts. Each part has few possibilities, where the whole has too many for a table.

use itertools::Itertools;

use super::Lowering;
use super::coded::MOST_CODES;
use super::ir::{FALSE, Id, Lowered, TRUE, ZERO};
use super::operation::Compiled;
use super::symbol::{GuardedItem, Pick, Symbol, ValueKind};
use crate::engine::puzzle::Alphabet;
use crate::language::check::Op;
use crate::language::eval::Value;

/// A text with no more possibilities than this is one table.
const FEW_TEXTS: usize = 256;
/// An int with more possible values than this is printed digit by digit.
const FEW_INTS: u64 = 1 << 14;
/// Any number of this many digits fits in an int.
const SAFE_DIGITS: usize = 18;

impl Lowering<'_> {
    pub(super) fn on_texts(&mut self, op: Op, arguments: &[Symbol]) -> Compiled {
        let parts = match (op, arguments) {
            (Op::Concat, _) => self.printed_all(arguments)?,
            (Op::Join, [items]) => self.printed_items(items, &known_text(""))?,
            (Op::Join, [items, separator]) if separator.is_tabled() => self.printed_items(items, separator)?,
            (Op::Lower | Op::Upper, [Symbol::Text(parts)]) => {
                return Some(parts.iter().map(|part| self.apply(op, vec![part.clone()])).try_collect().map(text_of));
            }
            (Op::Number, [Symbol::Text(parts)]) => return self.number(parts),
            _ => return None,
        };
        Some(Ok(self.text(parts)?))
    }

    /// The parts one after another, as one table if that is small.
    pub(super) fn text(&mut self, parts: Vec<Symbol>) -> Option<Symbol> {
        let picks = parts.iter().filter_map(Symbol::as_pick).unique_by(|pick| pick.index);
        let sizes: Vec<usize> = picks.map(|pick| pick.options.len()).collect();
        let is_large = sizes.len() > 1 && sizes.into_iter().fold(1, usize::saturating_mul) > FEW_TEXTS;
        if is_large {
            return Some(text_of(parts));
        }
        let whole = self.enumerated_text(&parts)?;
        Some(self.settled(Symbol::Pick(whole)))
    }

    pub(super) fn enumerated_text(&mut self, parts: &[Symbol]) -> Option<Pick> {
        self.combined(parts, |texts| Some(Value::Text(texts.iter().flat_map(letters).copied().collect())))
    }

    fn printed_all(&mut self, symbols: &[Symbol]) -> Option<Vec<Symbol>> {
        Some(symbols.iter().map(|symbol| self.printed(symbol)).collect::<Option<Vec<Vec<Symbol>>>>()?.concat())
    }

    /// The parts of its printed form.
    fn printed(&mut self, symbol: &Symbol) -> Option<Vec<Symbol>> {
        match (symbol.kind(), symbol) {
            (_, Symbol::Text(parts)) => Some(parts.to_vec()),
            _ if is_text(symbol) => Some(vec![symbol.clone()]),
            (_, Symbol::Int(int)) if self.ir.range(*int).high.abs_diff(self.ir.range(*int).low) >= FEW_INTS => {
                self.digits(*int)
            }
            (ValueKind::Cell | ValueKind::Tuple, _) if !symbol.is_tabled() => {
                let parts = self.all_parts(symbol)?.into_iter().map(GuardedItem::always).collect();
                self.printed_items(&Symbol::list(parts), &known_text(" "))
            }
            (ValueKind::List | ValueKind::Set, _) if !symbol.is_tabled() => {
                self.printed_items(symbol, &known_text(" "))
            }
            _ => {
                let print = |values: &[Value]| Some(Value::text(&is_short(&values[0]).then(|| values[0].to_string())?));
                let texts = self.combined(std::slice::from_ref(symbol), print)?;
                Some(vec![self.settled(Symbol::Pick(texts))])
            }
        }
    }

    fn printed_items(&mut self, collection: &Symbol, separator: &Symbol) -> Option<Vec<Symbol>> {
        // One table serves better.
        if collection.is_tabled() {
            return None;
        }
        let separator = self.printed(separator)?;
        let (mut parts, mut has_begun) = (Vec::new(), FALSE);
        for item in self.items(collection)? {
            let is_separated = self.ir.and(has_begun, item.present);
            for part in &separator {
                parts.extend(self.part_if(is_separated, part));
            }
            for part in self.printed(&item.value)? {
                parts.extend(self.part_if(item.present, &part));
            }
            has_begun = self.ir.or(has_begun, item.present);
        }
        Some(parts)
    }

    /// The part where `present` holds, and elsewhere the empty text. `None` if it is always that.
    fn part_if(&mut self, present: Id, part: &Symbol) -> Option<Symbol> {
        if present == FALSE || *part == known_text("") {
            return None;
        }
        if present == TRUE {
            return Some(part.clone());
        }
        let Pick { index, first, options } = self.enumerated(part)?;
        let position = self.ir.subtract(index, first);
        let index = self.ir.select(present, position, options.len() as i64);
        let options = options.iter().cloned().chain([Some(Value::text(""))]).collect();
        Some(Symbol::Pick(Pick { index, first: 0, options }))
    }

    /// The sign and the digits, which are empty where they would be leading zeros.
    fn digits(&mut self, int: Id) -> Option<Vec<Symbol>> {
        let range = self.ir.range(int);
        let is_negative = self.ir.less(int, 0);
        let mut backwards = Vec::new();
        // Division rounds towards zero, so this works for the least int too.
        let (mut rest, mut most) = (int, range.low.unsigned_abs().max(range.high.unsigned_abs()));
        while most > 0 {
            let present = if backwards.is_empty() { TRUE } else { self.ir.unequal(rest, 0) };
            let digit;
            (rest, digit) = self.last_digit(rest);
            let digit = Symbol::Pick(Pick::among(digit, (0..10).map(|digit| Value::text(&digit.to_string()))));
            backwards.extend(self.part_if(present, &digit));
            most /= 10;
        }
        backwards.extend(self.part_if(is_negative, &known_text("-")));
        Some(backwards.into_iter().rev().collect())
    }

    /// The int without its last digit, and that digit.
    fn last_digit(&mut self, int: Id) -> (Id, Id) {
        if self.ir.range(int).low >= 0 {
            return self.ir.div_mod_by(int, 10);
        }
        let rest = self.ir.divide(int, 10);
        let tens = self.ir.multiply(rest, 10);
        let (above, below) = (self.ir.subtract(int, tens), self.ir.subtract(tens, int));
        let digit = self.ir.max(above, below);
        (rest, self.ir.clamped(digit, 10))
    }

    /// `number(text)`, if it can hold only digits.
    fn number(&mut self, parts: &[Symbol]) -> Compiled {
        let alphabet = self.alphabet(&[parts]).filter(|alphabet| alphabet.longest <= SAFE_DIGITS)?;
        if !alphabet.letters.iter().all(char::is_ascii_digit) {
            return None;
        }
        let number = self.numeral(parts, 10, |text| Some(String::from_iter(text).parse().unwrap_or(0)))?;
        let length = self.text_length(parts)?;
        let is_filled = self.ir.less(0, length);
        Some(self.missing_unless(is_filled).map(|()| Symbol::Int(number)))
    }

    pub(super) fn text_length(&mut self, parts: &[Symbol]) -> Option<Id> {
        let mut length = ZERO;
        for part in parts {
            let own = self.tabled(part, |text| Some(text.len() as i64))?;
            length = self.ir.add(length, own);
        }
        Some(length)
    }

    /// One that has a code for each of the texts. `None` if those do not fit in an int.
    pub(super) fn alphabet(&self, texts: &[&[Symbol]]) -> Option<Alphabet> {
        let mut alphabet = Alphabet { letters: Vec::new(), longest: 0 };
        for parts in texts {
            let mut longest = 0;
            for options in parts.iter().map(Symbol::tabled_values) {
                alphabet.letters.extend(options.iter().flat_map(letters).unique());
                longest += options.iter().map(Value::len).max().unwrap_or(0);
            }
            alphabet.longest = alphabet.longest.max(longest);
        }
        alphabet.letters.sort_unstable();
        alphabet.letters.dedup();
        (alphabet.count()? <= MOST_CODES).then_some(alphabet)
    }

    pub(super) fn text_code(&mut self, parts: &[Symbol], alphabet: &Alphabet) -> Option<Id> {
        self.numeral(parts, alphabet.letters.len() as i64, |text| Some(alphabet.code(text)? as i64))
    }

    /// The number that the text spells in `base`, given that of each part.
    fn numeral(&mut self, parts: &[Symbol], base: i64, number_of: impl Fn(&[char]) -> Option<i64>) -> Option<Id> {
        let mut number = ZERO;
        for part in parts {
            let scale = self.tabled(part, |text| base.checked_pow(text.len() as u32))?;
            let own = self.tabled(part, |text| number_of(letters(text)))?;
            let higher = self.ir.multiply(number, scale);
            number = self.ir.add(higher, own);
        }
        Some(number)
    }

    pub(super) fn equal_texts(&mut self, a: &Symbol, b: &Symbol) -> Option<Id> {
        let (a, b) = (text_parts(a)?, text_parts(b)?);
        if let (Some(a), Some(b)) = (self.code_points(&a), self.code_points(&b)) {
            let same: Vec<Id> = a.iter().zip(&b).map(|(a, b)| self.ir.equal(*a, *b)).collect();
            return Some(if a.len() == b.len() { self.ir.all(same) } else { FALSE });
        }
        let alphabet = self.alphabet(&[&a, &b])?;
        let (a, b) = (self.text_code(&a, &alphabet)?, self.text_code(&b, &alphabet)?);
        Some(self.ir.equal(a, b))
    }

    /// `None` unless each part is always as long.
    fn code_points(&mut self, parts: &[Symbol]) -> Option<Vec<Id>> {
        let mut points = Vec::new();
        for part in parts {
            let length = part.tabled_values().iter().map(Value::len).all_equal_value().ok()?;
            for position in 0..length {
                points.push(self.tabled(part, |text| Some(letters(text)[position] as i64))?);
            }
        }
        Some(points)
    }

    /// `text[low..high]`.
    pub(super) fn text_slice(&mut self, text: &Symbol, low: &Symbol, high: &Symbol) -> Compiled {
        let characters = Symbol::list(self.items(text)?);
        let sliced: Lowered<Symbol> = self.slice(&characters, low, high)?;
        Some(sliced.and_then(|characters| self.apply(Op::Join, vec![characters])))
    }
}

pub(super) fn known_text(text: &str) -> Symbol {
    Symbol::Constant(Value::text(text))
}

fn text_of(parts: Vec<Symbol>) -> Symbol {
    Symbol::Text(parts.into())
}

fn letters(text: &Value) -> &[char] {
    text.chars().unwrap_or_default()
}

/// Printing anything else is left to the evaluator, which knows the limits on texts.
fn is_short(value: &Value) -> bool {
    value.len() <= FEW_TEXTS
        && value.items().all(|item| is_short(&item))
        && value.bulk().is_ok_and(|bulk| bulk <= FEW_TEXTS)
}

pub(super) fn is_text(symbol: &Symbol) -> bool {
    match symbol {
        Symbol::Pick(pick) => matches!(pick.values().next(), Some(Value::Text(_))),
        other => matches!(other, Symbol::Text(_) | Symbol::Constant(Value::Text(_))),
    }
}

/// `None` if it is no text.
pub(super) fn text_parts(symbol: &Symbol) -> Option<Vec<Symbol>> {
    match symbol {
        Symbol::Text(parts) => Some(parts.to_vec()),
        _ => is_text(symbol).then(|| vec![symbol.clone()]),
    }
}

/// The same, with empty parts up to `count`. `None` if it has more.
pub(super) fn padded_text_parts(symbol: &Symbol, count: usize) -> Option<Vec<Symbol>> {
    let mut parts = text_parts(symbol).filter(|parts| parts.len() <= count)?;
    parts.resize(count, known_text(""));
    Some(parts)
}
