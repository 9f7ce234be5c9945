//! Looks into collections where they are, and reaches the elements of lists through views.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value as Node};

use super::operand::{Operand, Scalar, Word};
use super::{Emitter, PLAIN};
use crate::engine::lower::ir::Interval;
use crate::engine::native::loops::held::Form;
use crate::engine::native::loops::kind::Kind;
use crate::engine::native::loops::unit::{Call, Path, Source, View};
use crate::language::check::{Expr, ExprKind, Op, Slot, Type};
use crate::language::eval::Value;
use crate::language::value::WordKind;
use crate::platform::with_stack;

/// `root[key][key]…`, with the looking up still to do.
pub(super) struct Lookup {
    root: Operand,
    keys: Vec<Operand>,
}

/// Where a view has an element, and the block for when it has not.
pub(super) struct ViewHit {
    pub view: usize,
    pub first: Node,
    pub position: Node,
    pub miss: Block,
}

impl<'p> Emitter<'_, '_, 'p> {
    fn lookup(&mut self, expr: &'p Expr) -> Lookup {
        match &expr.kind {
            ExprKind::Apply(Op::Index, operands)
                if Kind::of_type(&expr.ty).is_none()
                    && !self.is_speculation_lost()
                    && self.invariant(expr).is_none() =>
            {
                with_stack(|| self.lookup_in(&operands[0], &operands[1]))
            }
            _ => Lookup { root: self.value(expr), keys: Vec::new() },
        }
    }

    fn lookup_in(&mut self, whole: &'p Expr, key: &'p Expr) -> Lookup {
        let mut lookup = self.lookup(whole);
        // An error in the earlier keys must not be hidden by an `otherwise` that catches this one.
        if !lookup.keys.is_empty() && self.missing.is_some() && self.may_be_missing(key) {
            let path = self.path_of(lookup);
            let root = self.result_of_call(None, |to| Call::Element { path, view: None, to });
            lookup = Lookup { root, keys: Vec::new() };
        }
        lookup.keys.push(self.value(key));
        lookup
    }

    fn may_be_missing(&mut self, expr: &'p Expr) -> bool {
        use Op as O;
        match &expr.kind {
            ExprKind::Int(_) | ExprKind::Local(_) => false,
            ExprKind::Apply(O::Index, operands) if !matches!(operands[0].ty, Type::List(_) | Type::Text) => true,
            ExprKind::Apply(O::Add | O::Subtract | O::Multiply | O::Divide | O::Remainder, operands)
            | ExprKind::Apply(O::Index | O::Len | O::Row | O::Col | O::Part | O::Cell | O::Tuple, operands) => {
                operands.iter().any(|operand| with_stack(|| self.may_be_missing(operand)))
            }
            _ => self.invariant(expr).is_none(),
        }
    }

    fn path_of(&mut self, lookup: Lookup) -> Path {
        Path { root: self.source(lookup.root), keys: self.sources(lookup.keys) }
    }

    pub(super) fn path(&mut self, expr: &'p Expr) -> Path {
        let lookup = self.lookup(expr);
        self.path_of(lookup)
    }

    /// `whole[key]`.
    pub(super) fn element(&mut self, expr: &'p Expr, whole: &'p Expr, key: &'p Expr) -> Operand {
        let table = self.table_for(whole);
        let lookup = self.lookup_in(whole, key);
        if let Some(element) = table.and_then(|table| self.table_element(table, &lookup.keys[0])) {
            return element;
        }
        let kind = self.kind_of(expr).or_else(|| self.sampled_character(&lookup));
        let words = kind.as_ref().and_then(Kind::word_kind);
        match (&whole.ty, words) {
            (Type::Text, Some(_)) => self.viewed_element(lookup, Form::Characters, Kind::Character),
            (Type::List(_), Some(words)) => self.viewed_element(lookup, Form::Words(words), Kind::of_word(words)),
            _ => self.called_element(lookup, None, kind),
        }
    }

    fn called_element(&mut self, lookup: Lookup, view: Option<usize>, kind: Option<Kind>) -> Operand {
        let path = self.path_of(lookup);
        self.result_of_call(kind, |to| Call::Element { path, view, to })
    }

    /// Guesses that the texts of a list are all characters, if the first ones are.
    fn sampled_character(&self, lookup: &Lookup) -> Option<Kind> {
        let mut sample = match lookup.root {
            Operand::Boxed(Source::Held(held)) if !self.is_cautious => self.samples[held].clone(),
            Operand::Boxed(Source::Local(slot)) if !self.is_cautious => self.evaluator.locals.get(slot)?.clone(),
            _ => return None,
        };
        for _ in 1..lookup.keys.len() {
            sample = matches!(sample, Value::List(_)).then(|| sample.item(0))??;
        }
        matches!(sample.items().words(), Some((WordKind::Character, _))).then_some(Kind::Character)
    }

    fn viewed_element(&mut self, lookup: Lookup, form: Form, kind: Kind) -> Operand {
        let words = if let Form::Words(words) = form { Some(words) } else { None };
        let hit = match lookup.root {
            Operand::Boxed(Source::Held(_)) => self.view(None, &lookup.keys, words, false),
            Operand::Boxed(Source::Local(slot)) => self.view(Some(slot), &lookup.keys, words, false),
            _ => None,
        };
        let Some(hit) = hit else { return self.called_element(lookup, None, Some(kind)) };
        let mut merge = self.new_merge(Some(kind.clone()));
        let element = self.load_item(form, hit.first, hit.position, PLAIN);
        self.arrive(&mut merge, element.into());
        self.builder.switch_to_block(hit.miss);
        let element = self.called_element(lookup, Some(hit.view), Some(kind));
        self.arrive(&mut merge, element);
        self.merged(merge)
    }

    /// Goes on where a new view has the element that `keys` lead to. `None` if they cannot have a view.
    pub(super) fn view(
        &mut self,
        local: Option<Slot>,
        keys: &[Operand],
        words: Option<WordKind>,
        is_for_writing: bool,
    ) -> Option<ViewHit> {
        let (last, outer) = keys.split_last()?;
        let position = last.as_int()?.node;
        let outer = outer.iter().map(Operand::as_scalar).collect::<Option<Vec<&Scalar>>>()?;
        if self.spoil_speculation() {
            return None;
        }
        let outer: Vec<Word> = outer.iter().flat_map(|key| key.words.clone()).collect();
        let address = self.allocate(2 + outer.len());
        self.parts.views.push(View { local, address, words, is_for_writing });
        let miss = self.cold_block();
        for (offset, word) in outer.iter().enumerate() {
            let aimed_at = self.load(address + 2 + offset);
            let differs = self.builder.ins().icmp(IntCC::NotEqual, word.node, aimed_at);
            self.jump_if(differs, miss);
        }
        let length = self.load(address + 1);
        let is_outside = self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, position, length);
        self.jump_if(is_outside, miss);
        Some(ViewHit { view: self.parts.views.len() - 1, first: self.load(address), position, miss })
    }

    /// Of a tuple.
    pub(super) fn part(&mut self, expr: &'p Expr, whole: &'p Expr, position: &'p Expr) -> Operand {
        let (root, key) = (self.value(whole), self.value(position));
        if let (Operand::Scalar(Scalar { kind: Kind::Tuple(kinds), words }), ExprKind::Int(position)) =
            (&root, &position.kind)
            && let Some(kind) = kinds.get(*position as usize)
        {
            let first = kinds[..*position as usize].iter().map(Kind::width).sum();
            return Scalar { kind: kind.clone(), words: words[first..][..kind.width()].into() }.into();
        }
        match whole.ty {
            Type::Tuple(_) => self.called_element(Lookup { root, keys: vec![key] }, None, self.kind_of(expr)),
            _ => self.applied(expr, Op::Part, vec![root, key]),
        }
    }

    pub(super) fn length(&mut self, collection: &'p Expr) -> Operand {
        let (path, to) = (self.path(collection), self.allocate(1));
        self.call(Call::Length { path, to });
        Operand::int(Word { node: self.load(to), range: Interval::new(0, i64::MAX) })
    }

    /// `item in collection`.
    pub(super) fn membership(&mut self, expr: &'p Expr, item: &'p Expr, collection: &'p Expr) -> Operand {
        let item = self.value(item);
        if let (Some(int), ExprKind::Apply(Op::Range, ends)) = (item.as_int(), &collection.kind) {
            let (low, high) = (self.int_value(&ends[0]), self.int_value(&ends[1]));
            let from_low = self.comparison(Op::GreaterEqual, &[int], &[low]);
            let to_high = self.comparison(Op::LessEqual, &[int], &[high]);
            let holds = self.builder.ins().band(from_low, to_high);
            return self.bool(holds);
        }
        if let Some(holds) = item.as_scalar().and_then(|item| self.is_among_few(item, collection)) {
            return self.bool(holds);
        }
        if let Some(holds) = self.table_for(collection).and_then(|table| self.table_has(table, &item)) {
            return holds;
        }
        let (path, to) = (self.path(collection), self.allocate(1));
        let item = self.source(item);
        self.call(Call::Contains { item, path, span: expr.span, to });
        Scalar::one(Kind::Bool, Word::any(self.load(to))).into()
    }
}
