//! Guesses at what a loop will put in a local, from which its form is made. A wrong one only makes a state bail out.

use std::rc::Rc;

use itertools::Itertools;

use super::Lowering;
use super::forms::{Form, grown_domain, options_form};
use super::items::MOST_ITEMS;
use super::symbol::{Symbol, ValueKind};
use crate::language::board::Point;
use crate::language::check::Type;
use crate::language::eval::{Domain, Value};

/// The largest board whose sets of cells are carried round a loop as masks.
const MASK_CELLS: usize = 512;
/// The most keys of a map that is carried.
const MOST_KEYS: usize = 100;

impl Lowering<'_> {
    /// A form for a list whose length a loop changes.
    pub(super) fn growing_form(&mut self, ty: &Type) -> Option<Form> {
        let domain = match ty.element()? {
            Type::Int => Domain::Ints(i32::MIN.into(), i32::MAX.into()),
            Type::Cell => Domain::Cells(self.frame),
            other => self.likely_domain(&other)?,
        };
        Some(Form::Grown(domain.into()))
    }

    /// A form for whatever a loop is likely to assign to a local that starts as `first`. Anything else bails out.
    pub(super) fn widest_form(&mut self, first: &Symbol, ty: &Type) -> Option<Form> {
        let element = ty.element().unwrap_or(Type::Unknown);
        Some(match first.kind() {
            ValueKind::Int => Form::Int,
            ValueKind::Bool => Form::Bool,
            ValueKind::Cell => Form::Cell,
            ValueKind::Direction => Form::Direction,
            ValueKind::Set if let Some(domain) = first.mask_domain() => Form::Mask(domain.clone()),
            ValueKind::Set => Form::Mask(Rc::new(self.likely_domain(&element)?)),
            ValueKind::List if let Some(domain) = grown_domain(first) => Form::Grown(domain),
            ValueKind::List => {
                let items = self.prefix(first)?.items;
                let forms = items.iter().map(|item| self.widest_form(item, &element)).collect::<Option<_>>()?;
                if self.whole_items(first).is_some() { Form::WholeList(forms) } else { Form::Prefix(forms) }
            }
            ValueKind::Tuple => {
                let parts = self.all_parts(first)?;
                let types = ty.parts().unwrap_or_default().iter().chain(std::iter::repeat(&Type::Unknown));
                Form::Tuple(
                    parts.iter().zip(types).map(|(part, ty)| self.widest_form(part, ty)).collect::<Option<_>>()?,
                )
            }
            ValueKind::Other if first.is_tabled() && ty.fits(&Type::Text) => {
                options_form([first.tabled_values(), self.tile_values()?].concat())
            }
            ValueKind::Map | ValueKind::Other => return None,
        })
    }

    /// For the elements of a set.
    fn likely_domain(&self, element: &Type) -> Option<Domain> {
        match element {
            Type::Int => Some(Domain::Ints(-64, 191)),
            Type::Direction => Some(directions_within(2)),
            Type::Text => Some(Domain::Values(self.tile_values()?)),
            Type::Cell | Type::Unknown => (self.frame.cells() <= MASK_CELLS).then_some(Domain::Cells(self.frame)),
            Type::Bool => Some(Domain::Values(vec![Value::Bool(false), Value::Bool(true)])),
            Type::Tuple(parts) => {
                let choices = parts.iter().map(|part| self.few_likely(part)).collect::<Option<Vec<Vec<Value>>>>()?;
                let count = choices.iter().try_fold(1, |count: usize, values| count.checked_mul(values.len()))?;
                let tuples = choices.into_iter().multi_cartesian_product().map(|parts| Value::tuple(&parts));
                (count <= MOST_ITEMS).then(|| Domain::Values(tuples.collect()))
            }
            Type::List(_) | Type::Set(_) | Type::Map(..) | Type::Piece(_) | Type::Group(_) => None,
        }
    }

    /// A narrower guess, for the parts of a tuple and the keys of a map. It is ascending.
    fn few_likely(&self, ty: &Type) -> Option<Vec<Value>> {
        let domain = match ty {
            Type::Int => Domain::Ints(0, 15),
            Type::Direction => directions_within(1),
            other => self.likely_domain(other)?,
        };
        Some((0..domain.len()).map(|code| domain.value(code)).collect())
    }

    /// A form for a map to which a loop adds keys.
    pub(super) fn keyed_form(&self, key: &Type, value: &Type) -> Option<Form> {
        let form = match value {
            Type::Int => Form::Int,
            Type::Bool => Form::Bool,
            Type::Cell => Form::Cell,
            Type::Direction => Form::Direction,
            _ => return None,
        };
        Some(Form::Keyed(self.few_likely(key).filter(|keys| keys.len() <= MOST_KEYS)?, form.into()))
    }

    fn tile_values(&self) -> Option<Vec<Value>> {
        let board = self.instance.board().ok().filter(|board| !board.numbers && board.allowed.len() <= 256)?;
        Some(board.allowed.iter().map(|code| board.tile_value(code)).collect())
    }
}

fn directions_within(reach: i64) -> Domain {
    let offsets = (-reach..=reach).cartesian_product(-reach..=reach);
    Domain::Values(offsets.map(|(row, col)| Value::Direction(Point::new(row, col))).collect())
}
