//! Finds the `require`s that ask for values to differ, which drawing each on its own would hardly ever meet.

use std::collections::HashSet;

use super::outline::Outline;
use crate::diagnostic::Span;
use crate::language::check::program::InputKind;
use crate::language::check::{Clause, Expr, ExprKind, Gathering, Op, Slot};
use crate::platform::with_stack;

/// Some values that all differ, if `demand` turns out to be for as many as there are.
pub(crate) struct DistinctRule<'a> {
    /// The item at which they begin: the first `repeat` that collects them, or the grid or text that shows them.
    pub scope: usize,
    /// Empty for a grid or a text.
    pub keys: Vec<Key<'a>>,
    pub demand: Demand<'a>,
    /// The locals that `demand` may read.
    pub aliases: Vec<(Slot, Alias<'a>)>,
    pub span: Span,
}

/// What each round of a `repeat` adds to the values.
pub(crate) struct Key<'a> {
    /// That `repeat`, and then those around it whose rounds count too.
    pub repeats: Vec<usize>,
    pub value: KeyValue<'a>,
}

pub(crate) enum KeyValue<'a> {
    /// What the round has read for this input.
    Input(usize),
    /// `element for slot in values`, which takes one of `values` in each round.
    Formula { element: &'a Expr, slot: Slot, values: &'a Expr },
}

#[derive(Clone, Copy)]
pub(crate) enum Demand<'a> {
    /// This many different values.
    Count(&'a Expr),
    /// Each of these values.
    Values(&'a Expr),
    /// Different values at these positions, and at one more: the outer loop over pairs may leave out the last.
    Positions(&'a Expr),
}

#[derive(Clone, Copy)]
pub(crate) enum Alias<'a> {
    /// The argument of a `fn`.
    Argument(&'a Expr),
    /// A loop variable over what a `repeat` has read for this input.
    Input(usize),
}

impl<'a> Outline<'a> {
    pub(super) fn find_distinct(&mut self, condition: &'a Expr) {
        let mut finder = RuleFinder {
            outline: self,
            aliases: Vec::new(),
            rules: Vec::new(),
            visited: HashSet::new(),
            span: condition.span,
        };
        finder.condition(condition);
        for rule in finder.rules {
            let mut items: Vec<usize> = rule.keys.iter().flat_map(|key| self.items_of(key)).collect();
            items.extend(rule.keys.is_empty().then_some(rule.scope));
            for item in items {
                self.items[item].is_distinct = true;
            }
            self.distinct.push(rule);
        }
    }

    /// The items whose values make up a key.
    pub fn items_of(&self, key: &Key<'_>) -> Vec<usize> {
        let mut items = match key.value {
            KeyValue::Input(input) => vec![self.sources[input].item],
            KeyValue::Formula { element, values, .. } => {
                [self.items_read_by(element), self.items_read_by(values)].concat()
            }
        };
        items.retain(|item| self.is_within(*item, key.repeats[0]));
        items
    }
}

struct RuleFinder<'o, 'a> {
    outline: &'o Outline<'a>,
    aliases: Vec<(Slot, Alias<'a>)>,
    rules: Vec<DistinctRule<'a>>,
    /// A constant or a parameter may be named many times over.
    visited: HashSet<*const Expr>,
    span: Span,
}

impl<'a> RuleFinder<'_, 'a> {
    /// Goes through the parts of a condition that must all hold.
    fn condition(&mut self, condition: &'a Expr) {
        let condition = self.resolved(condition);
        if !self.visited.insert(condition) {
            return;
        }
        let known = self.aliases.len();
        with_stack(|| match &condition.kind {
            ExprKind::And(first, second) => {
                self.condition(first);
                self.condition(second);
            }
            ExprKind::Let(bindings, body) => {
                self.aliases.extend(bindings.iter().map(|(slot, argument)| (*slot, Alias::Argument(argument))));
                self.condition(body);
            }
            ExprKind::Gather(Gathering::All, clauses, element) => {
                self.all(clauses, element);
            }
            ExprKind::Apply(Op::Equal, sides) => {
                self.equation(&sides[0], &sides[1]);
                self.equation(&sides[1], &sides[0]);
            }
            ExprKind::Apply(Op::GreaterEqual, sides) => self.at_least(&sides[0], &sides[1]),
            ExprKind::Apply(Op::LessEqual, sides) => self.at_least(&sides[1], &sides[0]),
            _ => {}
        });
        self.aliases.truncate(known);
    }

    /// `sorted(p) == list(1..n)`, `set(p) == set(1..n)`, or a count.
    fn equation(&mut self, subject: &'a Expr, other: &'a Expr) {
        if self.is_set(subject) || matches!(self.resolved(subject).kind, ExprKind::Apply(Op::Sorted, _)) {
            self.add(subject, Demand::Values(other));
        }
        self.at_least(subject, other);
    }

    /// `len(set(p)) >= n`
    fn at_least(&mut self, subject: &'a Expr, count: &'a Expr) {
        if let ExprKind::Apply(Op::Len, operands) = &self.resolved(subject).kind
            && self.is_set(&operands[0])
        {
            self.add(&operands[0], Demand::Count(count));
        }
    }

    fn all(&mut self, clauses: &'a [Clause], element: &'a Expr) -> Option<()> {
        match (clauses, &element.kind) {
            // `all(… for row in x)` says the same of each row.
            ([Clause::For(slot, rows)], _) if let Some((_, row)) = self.collected(rows) => {
                self.aliases.push((*slot, Alias::Input(row)));
                self.condition(element);
            }
            // `all(v in p for v in 1..n)`
            ([Clause::For(slot, values)], ExprKind::Apply(Op::In, operands)) if is_local(&operands[0], *slot) => {
                self.add(&operands[1], Demand::Values(values));
            }
            ([Clause::For(i, outer), Clause::For(j, inner), filters @ ..], _) => {
                let list = self.compared_list(element, [*i, *j])?;
                if is_over_all_pairs(inner, filters, [*i, *j]) {
                    self.add(list, Demand::Positions(outer));
                }
            }
            _ => {}
        }
        Some(())
    }

    /// The `p` of `p[i] != p[j]`.
    fn compared_list(&self, element: &'a Expr, [i, j]: [Slot; 2]) -> Option<&'a Expr> {
        let [a, b] = operands(&operands(element, Op::Not)?[0], Op::Equal)? else { return None };
        let ([list, first], [other, second]) = (operands(a, Op::Index)?, operands(b, Op::Index)?) else { return None };
        let has_both = (is_local(first, i) && is_local(second, j)) || (is_local(first, j) && is_local(second, i));
        (has_both && self.input(list)? == self.input(other)?).then_some(list)
    }

    fn add(&mut self, subject: &'a Expr, demand: Demand<'a>) {
        let mut keys = Vec::new();
        let scope = self.grid(subject).or_else(|| {
            self.add_keys(subject, &mut keys)?;
            keys.iter().filter_map(|key| key.repeats.last().copied()).min()
        });
        let Some(scope) = scope else { return };
        let rule = DistinctRule { scope, keys, demand, aliases: self.aliases.clone(), span: self.span };
        if !self.depends_on_values(&rule) {
            self.rules.push(rule);
        }
    }

    /// The board, grid or text whose tiles are the elements of `subject`.
    fn grid(&self, subject: &'a Expr) -> Option<usize> {
        let subject = self.unordered(subject);
        let item_of = |expr: &'a Expr| {
            let source = self.outline.sources[self.input(expr)?];
            (!source.is_list).then_some(source.item)
        };
        match &subject.kind {
            ExprKind::Apply(Op::Tiles, _) => self.outline.board,
            ExprKind::Apply(Op::Values, grids) => item_of(&grids[0]),
            ExprKind::Gather(Gathering::List | Gathering::Set, clauses, element) => {
                let [Clause::For(slot, _)] = clauses[..] else { return None };
                match &element.kind {
                    ExprKind::Apply(Op::TileAt, cells) if is_local(&cells[0], slot) => self.outline.board,
                    _ => None,
                }
            }
            _ => {
                item_of(subject).filter(|item| matches!(self.outline.items[*item].source.kind, InputKind::Text { .. }))
            }
        }
    }

    /// `None` unless the elements of `subject` come from the rounds of `repeat`s.
    fn add_keys(&self, subject: &'a Expr, keys: &mut Vec<Key<'a>>) -> Option<()> {
        let subject = self.unordered(subject);
        match &subject.kind {
            // Constants that are joined again and again have far more parts than the spec has items.
            ExprKind::Apply(Op::Add, parts) if keys.len() < self.outline.items.len() => {
                for part in parts {
                    with_stack(|| self.add_keys(part, keys))?;
                }
            }
            ExprKind::Gather(Gathering::List | Gathering::Set, clauses, element) => {
                keys.push(self.flattened(clauses, element).or_else(|| self.formula(clauses, element))?);
            }
            _ => {
                let (repeat, input) = self.collected(subject)?;
                keys.push(Key { repeats: vec![repeat], value: KeyValue::Input(input) });
            }
        }
        Some(())
    }

    /// `v for row in x for v in row`
    fn flattened(&self, clauses: &'a [Clause], element: &Expr) -> Option<Key<'a>> {
        let mut repeats = Vec::new();
        let mut latest: Option<(Slot, usize)> = None;
        for clause in clauses {
            let Clause::For(slot, values) = clause else { return None };
            let (repeat, input) = match latest {
                None => self.collected(values)?,
                Some((row, list)) => self.outline.collector_of(list).filter(|_| is_local(values, row))?,
            };
            repeats.insert(0, repeat);
            latest = Some((*slot, input));
        }
        let (slot, input) = latest?;
        is_local(element, slot).then_some(Key { repeats, value: KeyValue::Input(input) })
    }

    /// `(a[i], b[i]) for i in 0..m - 1`, where all the lists are those of one `repeat`.
    fn formula(&self, clauses: &'a [Clause], element: &'a Expr) -> Option<Key<'a>> {
        let [Clause::For(slot, values)] = clauses else { return None };
        let is_indexable = matches!(values.kind, ExprKind::Input(_) | ExprKind::Apply(Op::Range, _));
        let inputs = || [values, element].into_iter().flat_map(|expr| expr.reads().inputs);
        let repeat = inputs().filter_map(|input| Some(self.outline.collector_of(input)?.0)).max()?;
        // A constant is worked out once, so it must not see lists that are still growing.
        let constants = [values, element].into_iter().flat_map(|expr| expr.reads().constants);
        let mut read_by_constants =
            constants.flat_map(|constant| self.outline.items_read_by(&self.outline.program.constants[constant].value));
        let is_sound = !read_by_constants.any(|item| self.outline.is_within(item, repeat))
            && !self.outline.reads(element).board()
            && !self.outline.reads(values).board()
            && element.free_locals().iter().all(|local| local == slot)
            && values.free_locals().is_empty();
        (is_indexable && is_sound)
            .then_some(Key { repeats: vec![repeat], value: KeyValue::Formula { element, slot: *slot, values } })
    }

    /// Whether the demand needs more than the number of the values that it is about, as in `sorted(p) == p`.
    fn depends_on_values(&self, rule: &DistinctRule<'a>) -> bool {
        let (Demand::Count(demand) | Demand::Values(demand) | Demand::Positions(demand)) = rule.demand;
        let scopes: Vec<usize> =
            rule.keys.iter().flat_map(|key| key.repeats.last()).copied().chain([rule.scope]).collect();
        let is_in_scope = |expr: &'a Expr| match self.input(expr) {
            Some(input) => scopes.iter().any(|scope| self.outline.is_within(self.outline.sources[input].item, *scope)),
            None => self.outline.board == Some(rule.scope) && expr.own_reads().tiles,
        };
        let mut visited = HashSet::new();
        let mut waiting = vec![demand];
        while let Some(expr) = waiting.pop() {
            let expr = self.resolved(expr);
            let is_whole = |of: &'a Expr| self.input(of).is_some() || self.grid_as_list(of);
            if operands(expr, Op::Len).is_some_and(|of| is_whole(&of[0])) || !visited.insert(std::ptr::from_ref(expr)) {
                continue;
            }
            if is_in_scope(expr) {
                return true;
            }
            expr.for_each_child(|child| waiting.push(child));
        }
        false
    }

    fn grid_as_list(&self, expr: &'a Expr) -> bool {
        matches!(self.resolved(expr).kind, ExprKind::Apply(Op::Tiles | Op::Values, _))
    }

    fn is_set(&self, expr: &'a Expr) -> bool {
        matches!(self.resolved(expr).kind, ExprKind::Apply(Op::ToSet, _) | ExprKind::Gather(Gathering::Set, ..))
    }

    /// The `repeat` that makes the list that `expr` is, and the input of its rounds.
    fn collected(&self, expr: &'a Expr) -> Option<(usize, usize)> {
        self.outline.collector_of(self.input(expr)?)
    }

    fn input(&self, expr: &'a Expr) -> Option<usize> {
        match self.resolved(expr).kind {
            ExprKind::Input(input) => Some(input),
            ExprKind::Local(slot) if let Some(Alias::Input(input)) = self.alias(slot) => Some(input),
            _ => None,
        }
    }

    fn alias(&self, slot: Slot) -> Option<Alias<'a>> {
        self.aliases.iter().rfind(|(own, _)| *own == slot).map(|(_, alias)| *alias)
    }

    /// What a constant or a parameter stands for.
    fn resolved(&self, mut expr: &'a Expr) -> &'a Expr {
        loop {
            expr = match expr.kind {
                ExprKind::Constant(constant) => &self.outline.program.constants[constant].value,
                // An argument reads only the locals below its own, unless it is in the frame of another constant.
                ExprKind::Local(slot)
                    if let Some(Alias::Argument(argument)) = self.alias(slot)
                        && argument.free_locals().iter().all(|local| *local < slot) =>
                {
                    argument
                }
                _ => return expr,
            };
        }
    }

    /// Without the functions that only rearrange its elements.
    fn unordered(&self, expr: &'a Expr) -> &'a Expr {
        let mut expr = self.resolved(expr);
        while let ExprKind::Apply(Op::ToSet | Op::ToList | Op::Sorted | Op::Reversed, operands) = &expr.kind {
            expr = self.resolved(&operands[0]);
        }
        expr
    }
}

/// Whether `for j in inner` and its filters give `i` all the other positions, or all on one side of it.
fn is_over_all_pairs(inner: &Expr, filters: &[Clause], [i, j]: [Slot; 2]) -> bool {
    let Some(ends) = operands(inner, Op::Range) else { return false };
    let moving_ends = ends.iter().filter(|end| end.free_locals().contains(&i)).count();
    match filters {
        [] => moving_ends == 1,
        [Clause::If(filter)] => {
            let comparison = operands(filter, Op::Not).map_or(filter, |negated| &negated[0]);
            let ExprKind::Apply(Op::Equal | Op::Less | Op::Greater, sides) = &comparison.kind else { return false };
            moving_ends == 0 && sides.iter().all(|side| is_local(side, i) || is_local(side, j))
        }
        _ => false,
    }
}

fn operands(expr: &Expr, op: Op) -> Option<&[Expr]> {
    match &expr.kind {
        ExprKind::Apply(own, operands) if *own == op => Some(operands),
        _ => None,
    }
}

fn is_local(expr: &Expr, slot: Slot) -> bool {
    matches!(expr.kind, ExprKind::Local(own) if own == slot)
}
