//! How symbols that meet, after a branch or at the head of a loop, are taken apart into nodes and put together again.

use std::rc::Rc;

use super::Lowering;
use super::grown::Grown;
use super::ir::{BlockId, FALSE, Id, Interval, Join, TRUE, ZERO};
use super::prefix::Prefix;
use super::sets::mask_words;
use super::symbol::{GuardedItem, Pick, SequenceKind, Symbol, ValueKind};
use super::texts::{padded_text_parts, text_parts};
use crate::language::eval::{Domain, List, Value};

#[derive(Clone)]
pub(super) enum Form {
    Int,
    Bool,
    OnBoard,
    Cell,
    Direction,
    Range,
    /// Ascending.
    Options(Vec<Value>),
    /// The options of several picks one after another, where they are too many to sort.
    Either(Vec<Symbol>),
    Mask(Rc<Domain>),
    Piece(usize),
    /// A list whose items are all there.
    WholeList(Vec<Form>),
    /// Each item has a part of its own that says whether it is there.
    Items(SequenceKind, Vec<Form>),
    /// A length, and the items.
    Prefix(Vec<Form>),
    Grown(Rc<Domain>),
    Text(Vec<Form>),
    Tuple(Vec<Form>),
    /// That of its list of pairs.
    Map(Box<Form>),
    /// A map: for each of these keys, whether it is there, and its value.
    Keyed(Vec<Value>, Box<Form>),
}

/// A pick with more options than this keeps them as they are when it meets a short one.
const MOST_SORTED_OPTIONS: usize = 4096;
/// No loop runs for long enough to pass these.
const GROWN_LENGTHS: Interval = Interval::new(0, 1 << 60);

impl Lowering<'_> {
    /// The value that is `symbols[i]` when coming from the join's edge `i`. `None` is one that will not be looked at.
    pub(super) fn merged(&mut self, join: &Join, symbols: &[Option<Symbol>]) -> Symbol {
        let given: Vec<(BlockId, Symbol)> =
            join.edges.iter().zip(symbols).filter_map(|(edge, symbol)| Some((*edge, symbol.clone()?))).collect();
        if let [(_, first), rest @ ..] = &given[..]
            && rest.iter().all(|(_, other)| other == first)
            && (given.len() == symbols.len() || matches!(first, Symbol::Constant(_)))
        {
            return first.clone();
        }
        let here = self.ir.at;
        let form = self.common_form(&given);
        let rows = form.as_ref().and_then(|form| self.parts_on_edges(join, form, symbols));
        self.ir.at = here;
        let (Some(form), Some(rows)) = (form, rows) else { return Symbol::Opaque };
        let phis = self.ir.phis(join, &rows);
        self.assembled(&form, &mut phis.into_iter())
    }

    fn parts_on_edges(&mut self, join: &Join, form: &Form, symbols: &[Option<Symbol>]) -> Option<Vec<Vec<Id>>> {
        let mut rows = Vec::new();
        for (edge, symbol) in join.edges.iter().zip(symbols) {
            self.ir.at = *edge;
            rows.push(match symbol {
                Some(symbol) => self.parts(form, symbol)?,
                None => self.unused_parts(form),
            });
        }
        Some(rows)
    }

    /// `yes` or `no`, with no branch.
    pub(super) fn selected(&mut self, condition: Id, yes: &Symbol, no: &Symbol) -> Option<Symbol> {
        if let Some(known) = self.ir.value(condition) {
            return Some(if known == 1 { yes.clone() } else { no.clone() });
        }
        let here = self.ir.at;
        let form = self.common_form(&[(here, yes.clone()), (here, no.clone())])?;
        let (yes, no) = (self.parts(&form, yes)?, self.parts(&form, no)?);
        let parts: Vec<Id> = yes.into_iter().zip(no).map(|(yes, no)| self.ir.select(condition, yes, no)).collect();
        Some(self.assembled(&form, &mut parts.into_iter()))
    }

    /// A form that holds each symbol, as it is known in its block. It may leave any of those as the block being filled.
    fn common_form(&mut self, symbols: &[(BlockId, Symbol)]) -> Option<Form> {
        let (_, first) = symbols.first()?;
        let all = symbols.iter().map(|(_, symbol)| symbol);
        Some(match (first.kind(), first) {
            (ValueKind::Int, _) => Form::Int,
            (ValueKind::Bool, _) => Form::Bool,
            (ValueKind::Cell, _) => self.common_cell_form(symbols),
            _ if all.clone().all(Symbol::is_tabled) => tabled_form(all.cloned().collect()),
            (ValueKind::Direction, _) => Form::Direction,
            (_, Symbol::Piece(group, _)) => Form::Piece(*group),
            (ValueKind::Set, _) if let Some(domain) = all.clone().find_map(Symbol::mask_domain) => {
                Form::Mask(domain.clone())
            }
            (ValueKind::Set, _) => Form::Items(SequenceKind::Bag, self.column_forms(symbols, Self::item_values)?),
            (ValueKind::List, _) if all.clone().all(is_range) => Form::Range,
            (ValueKind::List, _) if let Some(domain) = all.clone().find_map(grown_domain) => Form::Grown(domain),
            (ValueKind::List, _) if all.clone().all(has_no_gaps) => {
                Form::Prefix(self.column_forms(symbols, Self::item_values)?)
            }
            (ValueKind::List, _) => Form::Items(SequenceKind::List, self.column_forms(symbols, Self::item_values)?),
            (ValueKind::Tuple, _) => Form::Tuple(self.column_forms(symbols, Self::all_parts)?),
            (ValueKind::Map, _) => {
                let lists = symbols.iter().map(|(block, map)| Some((*block, self.pairs(map)?)));
                let lists = lists.collect::<Option<Vec<(BlockId, Symbol)>>>()?;
                Form::Map(self.common_form(&lists)?.into())
            }
            (ValueKind::Other, _) => {
                let count = all.filter_map(text_parts).map(|parts| parts.len()).max()?;
                Form::Text(self.column_forms(symbols, |_, text| padded_text_parts(text, count))?)
            }
        })
    }

    fn common_cell_form(&mut self, cells: &[(BlockId, Symbol)]) -> Form {
        for (block, cell) in cells {
            self.ir.at = *block;
            if self.cell_inside(cell).is_none() {
                return Form::Cell;
            }
        }
        Form::OnBoard
    }

    fn item_values(&mut self, collection: &Symbol) -> Option<Vec<Symbol>> {
        Some(self.loose_items(collection)?.into_iter().map(|item| item.value).collect())
    }

    /// For each position, a form for what the `wholes` have there when they are taken apart.
    fn column_forms(
        &mut self,
        wholes: &[(BlockId, Symbol)],
        take_apart: impl Fn(&mut Self, &Symbol) -> Option<Vec<Symbol>>,
    ) -> Option<Vec<Form>> {
        let mut columns: Vec<Vec<(BlockId, Symbol)>> = Vec::new();
        for (block, whole) in wholes {
            self.ir.at = *block;
            let row = take_apart(self, whole)?;
            columns.resize(columns.len().max(row.len()), Vec::new());
            for (column, item) in columns.iter_mut().zip(row) {
                column.push((*block, item));
            }
        }
        columns.iter().map(|column| self.common_form(column)).collect()
    }

    /// The range of each part.
    pub(super) fn part_ranges(&self, form: &Form) -> Vec<Interval> {
        match form {
            Form::Int => vec![Interval::ANY],
            Form::Bool => vec![Interval::BOOL],
            Form::OnBoard => vec![self.cell_indices()],
            Form::Cell | Form::Direction | Form::Range => vec![Interval::ANY; 2],
            Form::Options(options) => vec![Interval::indices(options.len())],
            Form::Either(sources) => vec![Interval::indices(sources.iter().map(option_count).sum())],
            Form::Piece(group) => vec![Interval::indices(self.piece_kinds(*group).len())],
            Form::Mask(domain) => vec![Interval::ANY; mask_words(domain)],
            Form::WholeList(forms) | Form::Text(forms) | Form::Tuple(forms) => {
                forms.iter().flat_map(|form| self.part_ranges(form)).collect()
            }
            Form::Prefix(forms) => {
                let items = forms.iter().flat_map(|form| self.part_ranges(form));
                std::iter::once(Interval::indices(forms.len() + 1)).chain(items).collect()
            }
            Form::Grown(domain) => {
                let Grown { members, codes, .. } = Grown::empty(domain.clone());
                [vec![GROWN_LENGTHS], vec![Interval::ANY; members.len() + codes.len()]].concat()
            }
            Form::Map(pairs) => self.part_ranges(pairs),
            Form::Keyed(keys, value) => [vec![Interval::BOOL], self.part_ranges(value)].concat().repeat(keys.len()),
            Form::Items(_, forms) => {
                forms.iter().flat_map(|form| std::iter::once(Interval::BOOL).chain(self.part_ranges(form))).collect()
            }
        }
    }

    /// Those of a value that will not be looked at.
    fn unused_parts(&self, form: &Form) -> Vec<Id> {
        vec![ZERO; self.part_ranges(form).len()]
    }

    /// `None` if the symbol does not fit the form.
    pub(super) fn parts(&mut self, form: &Form, symbol: &Symbol) -> Option<Vec<Id>> {
        match form {
            Form::Int | Form::Bool => Some(vec![self.scalar(symbol)?]),
            Form::OnBoard => {
                let cell = self.cell(symbol)?;
                Some(vec![self.index_of(cell)])
            }
            Form::Cell if symbol.kind() == ValueKind::Direction => None,
            Form::Direction if symbol.kind() == ValueKind::Cell => None,
            Form::Cell | Form::Direction => self.coordinates(symbol).map(|(row, col)| vec![row, col]),
            Form::Range => self.bounds(symbol).map(|(low, high)| vec![low, high]),
            Form::Options(options) => {
                let position = self.tabled(symbol, |value| Some(options.binary_search(value).ok()? as i64))?;
                Some(vec![position])
            }
            Form::Either(sources) => {
                let earlier = &sources[..sources.iter().position(|source| source == symbol)?];
                let own = self.enumerated(symbol)?;
                let offset = self.ir.subtract(own.index, own.first);
                let offset = self.ir.clamped(offset, own.options.len().max(1));
                Some(vec![self.ir.add(offset, earlier.iter().map(option_count).sum::<usize>() as i64)])
            }
            Form::Piece(group) => match symbol {
                Symbol::Piece(own, member) if own == group => Some(vec![*member]),
                _ => None,
            },
            Form::Mask(domain) => {
                let (words, fits) = self.mask(symbol, domain)?;
                self.ir.is_true(fits).then_some(words)
            }
            Form::WholeList(forms) => {
                let items = self.whole_items(symbol).filter(|items| items.len() == forms.len())?;
                self.parts_of_row(forms, &items)
            }
            Form::Items(_, forms) => self.parts_of_items(forms, symbol),
            Form::Prefix(forms) => {
                let Prefix { length, items } = self.prefix(symbol).filter(|list| list.items.len() <= forms.len())?;
                Some([vec![length], self.parts_of_row(forms, &items)?].concat())
            }
            Form::Grown(domain) => {
                let (list, fits) = self.as_grown(symbol, domain)?;
                self.ir.is_true(fits).then(|| [vec![list.length], list.members, list.codes].concat())
            }
            Form::Text(forms) => self.parts_of_row(forms, &padded_text_parts(symbol, forms.len())?),
            Form::Tuple(forms) => {
                let parts = self.all_parts(symbol).filter(|parts| parts.len() == forms.len())?;
                self.parts_of_row(forms, &parts)
            }
            Form::Map(form) => {
                let pairs = self.pairs(symbol)?;
                self.parts(form, &pairs)
            }
            Form::Keyed(keys, form) => {
                let mut parts = Vec::new();
                for key in keys {
                    let candidates = self.candidates(symbol, &Symbol::Constant(key.clone()))?;
                    parts.push(self.ir.any(candidates.iter().map(|candidate| candidate.present)));
                    parts.extend(match candidates.iter().any(|candidate| candidate.present != FALSE) {
                        true => self.first_of(&candidates).and_then(|value| self.parts(form, &value))?,
                        false => self.unused_parts(form),
                    });
                }
                Some(parts)
            }
        }
    }

    /// The list in that form, and whether its items are all in `domain`.
    pub(super) fn as_grown(&mut self, list: &Symbol, domain: &Rc<Domain>) -> Option<(Grown, Id)> {
        match list {
            Symbol::Grown(list) if list.domain == *domain => Some((list.clone(), TRUE)),
            _ => self.appended(Grown::empty(domain.clone()), list),
        }
    }

    /// There may be fewer symbols than forms.
    fn parts_of_row(&mut self, forms: &[Form], row: &[Symbol]) -> Option<Vec<Id>> {
        let mut parts = Vec::new();
        for (position, form) in forms.iter().enumerate() {
            parts.extend(match row.get(position) {
                Some(symbol) => self.parts(form, symbol)?,
                None => self.unused_parts(form),
            });
        }
        Some(parts)
    }

    fn parts_of_items(&mut self, forms: &[Form], collection: &Symbol) -> Option<Vec<Id>> {
        let items = self.loose_items(collection).filter(|items| items.len() <= forms.len())?;
        let mut parts = Vec::new();
        for (form, item) in forms.iter().zip(&items) {
            parts.push(item.present);
            parts.extend(self.parts(form, &item.value)?);
        }
        for form in &forms[items.len()..] {
            parts.push(FALSE);
            parts.extend(self.unused_parts(form));
        }
        Some(parts)
    }

    pub(super) fn assembled(&mut self, form: &Form, parts: &mut dyn Iterator<Item = Id>) -> Symbol {
        match form {
            Form::Int => Symbol::Int(take(parts)),
            Form::Bool => Symbol::Bool(take(parts)),
            Form::OnBoard => Symbol::Cell(self.cell_of_index(take(parts))),
            Form::Cell => Symbol::Cell(self.cell_at(take(parts), take(parts))),
            Form::Direction => Symbol::Direction(take(parts), take(parts)),
            Form::Range => Symbol::Range(take(parts), take(parts)),
            Form::Options(options) => Symbol::Pick(Pick::among(take(parts), options.iter().cloned())),
            Form::Either(sources) => {
                let picks: Vec<Pick> = sources.iter().filter_map(|source| self.enumerated(source)).collect();
                let options = picks.iter().flat_map(|pick| pick.options.iter().cloned()).collect();
                Symbol::Pick(Pick { index: take(parts), first: 0, options })
            }
            Form::Piece(group) => Symbol::Piece(*group, take(parts)),
            Form::Mask(domain) => Symbol::Mask(parts.take(mask_words(domain)).collect(), domain.clone()),
            Form::WholeList(forms) => {
                Symbol::list(forms.iter().map(|form| GuardedItem::always(self.assembled(form, parts))).collect())
            }
            Form::Items(kind, forms) => {
                let items = forms.iter().map(|form| GuardedItem::new(take(parts), self.assembled(form, parts)));
                Symbol::Items(*kind, items.collect())
            }
            Form::Prefix(forms) => {
                let length = take(parts);
                let items = forms.iter().map(|form| self.assembled(form, parts)).collect();
                self.first_items(length, items)
            }
            Form::Grown(domain) => {
                let mut list = Grown { length: take(parts), ..Grown::empty(domain.clone()) };
                for word in list.members.iter_mut().chain(&mut list.codes) {
                    *word = take(parts);
                }
                Symbol::Grown(list)
            }
            Form::Text(forms) => Symbol::Text(forms.iter().map(|form| self.assembled(form, parts)).collect()),
            Form::Tuple(forms) => Symbol::Tuple(forms.iter().map(|form| self.assembled(form, parts)).collect()),
            Form::Map(pairs) => Symbol::Map(self.assembled(pairs, parts).into()),
            Form::Keyed(keys, form) => {
                let pair = |key: &Value| {
                    let present = take(parts);
                    GuardedItem::new(
                        present,
                        Symbol::Tuple([Symbol::Constant(key.clone()), self.assembled(form, parts)].into()),
                    )
                };
                Symbol::Map(Symbol::list(keys.iter().map(pair).collect()).into())
            }
        }
    }
}

fn take(parts: &mut dyn Iterator<Item = Id>) -> Id {
    parts.next().expect("there is a node for each part")
}

fn is_range(symbol: &Symbol) -> bool {
    matches!(symbol, Symbol::Range(..) | Symbol::Constant(Value::List(List::Range(..))))
}

/// For symbols that are all known or picked.
fn tabled_form(symbols: Vec<Symbol>) -> Form {
    // With several long ones, each join could double the options.
    if symbols.iter().filter(|symbol| option_count(symbol) > MOST_SORTED_OPTIONS).count() == 1 {
        return Form::Either(symbols);
    }
    options_form(symbols.iter().flat_map(Symbol::tabled_values).collect())
}

fn option_count(tabled: &Symbol) -> usize {
    tabled.as_pick().map_or(1, |pick| pick.options.len())
}

pub(super) fn options_form(values: Vec<Value>) -> Form {
    Form::Options(Value::set(values).items().collect())
}

/// Whether the absent items of a list come last, wherever it is used.
pub(super) fn has_no_gaps(list: &Symbol) -> bool {
    match list {
        Symbol::Items(_, items) => items.iter().all(|item| item.present == TRUE),
        other => matches!(other, Symbol::Prefix(_) | Symbol::Constant(_) | Symbol::Pick(_)),
    }
}

pub(super) fn grown_domain(list: &Symbol) -> Option<Rc<Domain>> {
    if let Symbol::Grown(list) = list { Some(list.domain.clone()) } else { None }
}
