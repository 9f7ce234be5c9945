//! Looks into collections where they are, and reaches the elements of lists through views.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::types::I8;

use super::Emitter;
use super::operand::{Operand, Scalar, Word};
use super::tables::FEW;
use super::views::ViewUse;
use crate::engine::lower::ir::Interval;
use crate::engine::native::loops::held::Form;
use crate::engine::native::loops::kind::Kind;
use crate::engine::native::loops::unit::{Call, Path, Source};
use crate::language::check::{Expr, ExprKind, Op, Type};
use crate::language::eval::Value;
use crate::language::value::WordKind;
use crate::platform::with_stack;

/// `root[key][key]…`, with the looking up still to do.
pub(super) struct Lookup {
    root: Operand,
    keys: Vec<Operand>,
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
        if let Some((last, outer)) = lookup.keys.split_last()
            && let Some(position) = last.as_int()
            && let Some(used) = self.view_from(&lookup.root, outer, form)
        {
            let item = self.viewed_item(used, position.node);
            return self.or_on_miss(used, item, |this| this.called_element(lookup, Some(used.view), Some(kind)));
        }
        self.called_element(lookup, None, Some(kind))
    }

    fn view_from(&mut self, root: &Operand, keys: &[Operand], form: Form) -> Option<ViewUse> {
        match root {
            Operand::Boxed(Source::Held(_)) => self.view(None, keys, form),
            Operand::Boxed(Source::Local(slot)) => self.view(Some(*slot), keys, form),
            Operand::Boxed(Source::Scalar(..) | Source::Temporary(_)) | Operand::Scalar(_) => None,
        }
    }

    /// The view of a whole local, if that is what `lookup` comes to.
    fn view_of_local(&mut self, lookup: &Lookup, form: Form) -> Option<ViewUse> {
        let Operand::Boxed(Source::Local(slot)) = lookup.root else { return None };
        lookup.keys.is_empty().then(|| self.view(Some(slot), &[], form))?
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
        let (lookup, range) = (self.lookup(collection), Interval::new(0, i64::MAX));
        let used = list_form(&collection.ty).and_then(|form| self.view_of_local(&lookup, form));
        let called = |this: &mut Self| {
            let (path, to) = (this.path_of(lookup), this.allocate(1));
            this.call(Call::Length { path, view: used.map(|used| used.view), to });
            Operand::int(Word { node: this.load(to), range })
        };
        let Some(used) = used else { return called(self) };
        let length = Scalar::one(Kind::Int, Word { node: self.viewed_length(used), range });
        self.or_on_miss(used, length, called)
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
        if let (Some(scalar), Some(items)) = (item.as_scalar(), few_scalars(collection)) {
            return self.is_among(scalar, items);
        }
        let (lookup, cell) = (self.lookup(collection), item.words(&Kind::Cell).map(<[Word]>::to_vec));
        let is_set_of_cells = cell.is_some() && matches!(collection.ty, Type::Set(_));
        let used = is_set_of_cells.then(|| self.view_of_local(&lookup, Form::Bits)).flatten();
        let called = |this: &mut Self| {
            let (item, path, to) = (this.source(item), this.path_of(lookup), this.allocate(1));
            this.call(Call::Contains { item, path, view: used.map(|used| used.view), span: expr.span, to });
            Scalar::one(Kind::Bool, Word::any(this.load(to))).into()
        };
        let Some((used, cell)) = used.zip(cell) else { return called(self) };
        let is_in = self.has_cell(used, &cell);
        self.or_on_miss(used, is_in, called)
    }

    fn is_among(&mut self, wanted: &Scalar, items: &'p [Expr]) -> Operand {
        let mut is_among = self.builder.ins().iconst(I8, 0);
        for item in items {
            let item = self.value(item);
            let item = self.unboxed(item, &wanted.kind);
            let is_it = self.comparison(Op::Equal, &wanted.words, &item.words);
            is_among = self.builder.ins().bor(is_among, is_it);
        }
        self.bool(is_among)
    }
}

/// That of a view of a list of this type, if its items are likely to be words.
pub(super) fn list_form(ty: &Type) -> Option<Form> {
    let Type::List(element) = ty else { return None };
    Kind::of_type(element)?.word_kind().map(Form::Words)
}

/// The items of a short list or set that is written out.
fn few_scalars(collection: &Expr) -> Option<&[Expr]> {
    let ExprKind::Apply(Op::List | Op::Set, items) = &collection.kind else { return None };
    let is_word = |item: &Expr| Kind::of_type(&item.ty).is_some_and(|kind| kind.word_kind().is_some());
    (items.len() <= FEW && items.iter().all(is_word)).then_some(items)
}
