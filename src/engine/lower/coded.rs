//! Turns a symbol into one int, with a `Coding` that says which value each int stands for.

use super::Lowering;
use super::ir::{Id, Interval, TRUE, ZERO};
use super::symbol::{Pick, Symbol, ValueKind};
use crate::engine::puzzle::Coding;
use crate::language::eval::{Domain, Value};

/// The most codes of a value that has parts.
pub(super) const MOST_CODES: u64 = 1 << 62;
/// An int with fewer possible values than this keeps them all, so that cases share their code.
const FEW_INTS: u64 = 1 << 16;
/// A guess at a part of which nothing is known.
const LIKELY_INTS: Interval = Interval::new(-(1 << 30), (1 << 30) - 1);

pub(super) struct Coded {
    pub coding: Coding,
    pub code: Id,
    /// Whether the value has a code. If not, `code` means nothing.
    pub fits: Id,
}

/// Which values need a code.
#[derive(Clone, Copy)]
pub(super) enum Needed<'a> {
    All,
    /// Those that are likely, so that there is room for other parts.
    Likely,
    /// These, each only one code.
    Among(&'a [Value]),
}

impl Lowering<'_> {
    /// `None` if the codes would not fit in an int.
    pub(super) fn coded(&mut self, symbol: &Symbol, needed: Needed<'_>) -> Option<Coded> {
        match (symbol.kind(), symbol) {
            (ValueKind::Int, _) => {
                let int = self.scalar(symbol)?;
                Some(self.coded_int(int, needed))
            }
            (ValueKind::Bool, _) => {
                let bools = Domain::Values(vec![Value::Bool(false), Value::Bool(true)]);
                Some(Coded::always(Coding::Domain(bools), self.scalar(symbol)?))
            }
            (_, Symbol::Constant(value)) => self.coded_pick(&Pick::among(ZERO, [value.clone()])),
            (_, Symbol::Cell(cell)) if self.ir.is_true(cell.inside) => {
                Some(Coded::always(Coding::Domain(Domain::Cells(self.frame)), cell.index))
            }
            (ValueKind::Cell, _) => self.coded_tuple(symbol, needed, Coding::Cell),
            (_, Symbol::Pick(pick)) => self.coded_pick(pick),
            (ValueKind::Direction, _) => self.coded_tuple(symbol, needed, Coding::Direction),
            (ValueKind::Tuple, _) => self.coded_tuple(symbol, needed, Coding::Tuple),
            (_, Symbol::Mask(words, domain)) if domain.len() <= MOST_CODES.ilog2().into() => {
                Some(Coded::always(Coding::Mask(Domain::clone(domain)), words[0]))
            }
            (ValueKind::List, _) => self.coded_items(symbol, needed, Coding::List),
            (ValueKind::Set, _) => self.coded_items(symbol, needed, Coding::Set),
            (_, Symbol::Text(parts)) if let Needed::Among(_) = needed => {
                let alphabet = self.alphabet(&[parts])?;
                let code = self.text_code(parts, &alphabet)?;
                Some(Coded::always(Coding::Text(alphabet), code))
            }
            (_, Symbol::Text(parts)) => {
                let parts = parts.iter().map(|part| self.coded(part, needed)).collect::<Option<Vec<Coded>>>()?;
                self.coded_together(parts, Coding::Joined)
            }
            (ValueKind::Map | ValueKind::Other, _) => None,
        }
    }

    fn coded_int(&mut self, int: Id, needed: Needed<'_>) -> Coded {
        let own = self.ir.range(int);
        let range = match needed {
            Needed::Likely if own.high.abs_diff(own.low) >= MOST_CODES => LIKELY_INTS,
            Needed::Among(values) if own.high.abs_diff(own.low) >= FEW_INTS => {
                let ints = values.iter().filter_map(|value| value.int().ok());
                ints.map(Interval::point).reduce(Interval::hull).unwrap_or(Interval::point(0))
            }
            Needed::All | Needed::Likely | Needed::Among(_) => own,
        };
        let coding = Coding::Domain(Domain::Ints(range.low, range.high));
        Coded { coding, code: self.ir.subtract(int, range.low), fits: self.ir.between(int, range) }
    }

    fn coded_pick(&mut self, pick: &Pick) -> Option<Coded> {
        let domain = Domain::Values(Value::set(pick.values().cloned().collect()).items().collect());
        let code = self.lookup(pick, |value| Some(domain.code(value)? as i64))?;
        (domain.len() > 0).then(|| Coded::always(Coding::Domain(domain), code))
    }

    fn coded_tuple(&mut self, whole: &Symbol, needed: Needed<'_>, coding: fn(Vec<Coding>) -> Coding) -> Option<Coded> {
        let mut parts = Vec::new();
        for (position, part) in self.all_parts(whole)?.iter().enumerate() {
            parts.push(self.coded_part(part, needed, |value| value.part(position).ok())?);
        }
        self.coded_together(parts, coding)
    }

    fn coded_items(&mut self, whole: &Symbol, needed: Needed<'_>, coding: fn(Vec<Coding>) -> Coding) -> Option<Coded> {
        let list = self.prefix(whole)?;
        let mut parts = Vec::new();
        for (position, item) in self.items_of_prefix(&list).iter().enumerate() {
            let Coded { coding, code, fits } = self.coded_part(&item.value, needed, |value| value.item(position))?;
            let (code, fits) = (self.ir.select(item.present, code, 0), self.ir.select(item.present, fits, TRUE));
            parts.push(Coded { coding, code, fits });
        }
        let length = self.ir.clamped(list.length, list.items.len() + 1);
        parts.push(self.coded_int(length, Needed::All));
        self.coded_together(parts, coding)
    }

    /// `needed` is for the whole, and `part_of` takes this part from it.
    fn coded_part(
        &mut self,
        part: &Symbol,
        needed: Needed<'_>,
        part_of: impl Fn(&Value) -> Option<Value>,
    ) -> Option<Coded> {
        let Needed::Among(wholes) = needed else { return self.coded(part, Needed::Likely) };
        let parts: Vec<Value> = wholes.iter().filter_map(part_of).collect();
        self.coded(part, Needed::Among(&parts))
    }

    fn coded_together(&mut self, parts: Vec<Coded>, coding: fn(Vec<Coding>) -> Coding) -> Option<Coded> {
        let (mut code, mut fits, mut codings) = (ZERO, TRUE, Vec::new());
        for part in parts {
            let higher = self.ir.multiply(code, part.coding.count() as i64);
            code = self.ir.add(higher, part.code);
            fits = self.ir.and(fits, part.fits);
            codings.push(part.coding);
        }
        let coding = coding(codings);
        (1..=MOST_CODES).contains(&coding.count()).then_some(Coded { coding, code, fits })
    }
}

impl Coded {
    fn always(coding: Coding, code: Id) -> Self {
        Self { coding, code, fits: TRUE }
    }
}
