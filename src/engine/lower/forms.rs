//! How symbols that meet, after a branch or at the head of a loop, are taken apart into nodes and put together again.

use std::rc::Rc;

use super::Lowering;
use super::ir::{ANY, BlockId, Id, Join, Range, ZERO};
use super::symbol::{Collection, Item, Pick, Sort, Symbol};
use crate::language::check::Type;
use crate::language::eval::{Domain, Point, Value};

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
    Mask(Rc<Domain>),
    Piece(usize),
    /// `true` where the item may be absent.
    Items(Collection, Vec<(bool, Form)>),
}

/// The largest board whose sets of cells are carried round a loop as masks.
const MASK_CELLS: usize = 512;

impl Lowering<'_> {
    /// The value that is `symbols[i]` when coming from the join's edge `i`. `None` is one that will not be looked at.
    pub(super) fn merged(&mut self, join: &Join, symbols: &[Option<Symbol>]) -> Symbol {
        let given: Vec<(BlockId, Symbol)> =
            join.edges.iter().zip(symbols).filter_map(|(edge, symbol)| Some((*edge, symbol.clone()?))).collect();
        if let [(_, first), rest @ ..] = &given[..]
            && rest.iter().all(|other| other.1 == *first)
            && (given.len() == symbols.len() || matches!(first, Symbol::Constant(_)))
        {
            return first.clone();
        }
        let here = self.ir.at;
        let parts = self.common_form(&given).and_then(|form| {
            let parts = join.edges.iter().zip(symbols).map(|(edge, symbol)| {
                self.ir.at = *edge;
                self.parts(&form, symbol.as_ref())
            });
            Some((parts.collect::<Option<Vec<Vec<Id>>>>()?, form))
        });
        self.ir.at = here;
        let Some((parts, form)) = parts else { return Symbol::Opaque };
        let phis: Vec<Id> = (0..parts[0].len())
            .map(|part| self.ir.phi(join, &parts.iter().map(|own| own[part]).collect::<Vec<Id>>()))
            .collect();
        self.assembled(&form, &mut phis.into_iter())
    }

    /// A form that holds each symbol, as it is known in its block.
    pub(super) fn common_form(&mut self, symbols: &[(BlockId, Symbol)]) -> Option<Form> {
        let all = |test: fn(&Symbol) -> bool| symbols.iter().all(|(_, symbol)| test(symbol));
        let mask = symbols
            .iter()
            .find_map(|(_, symbol)| if let Symbol::Mask(_, domain) = symbol { Some(domain.clone()) } else { None });
        Some(match (symbols.first()?.1.sort(), &symbols[0].1) {
            (Sort::Int, _) => Form::Int,
            (Sort::Bool, _) => Form::Bool,
            (Sort::Cell, _) => {
                let is_on_board = |(block, symbol): &(BlockId, Symbol)| {
                    self.ir.at = *block;
                    self.place(symbol).is_some_and(|place| self.ir.value(place.inside) == Some(1))
                };
                if symbols.iter().all(is_on_board) { Form::OnBoard } else { Form::Cell }
            }
            _ if all(Symbol::is_tabled) => {
                let options = symbols.iter().flat_map(|(_, symbol)| match symbol {
                    Symbol::Pick(pick) => pick.values().cloned().collect(),
                    Symbol::Constant(value) => vec![value.clone()],
                    _ => Vec::new(),
                });
                Form::Options(Value::set(options.collect()).items().collect())
            }
            (Sort::Direction, _) => Form::Direction,
            (_, Symbol::Piece(group, _)) => Form::Piece(*group),
            (Sort::Set, _) if let Some(domain) = mask => Form::Mask(domain),
            (Sort::List, _)
                if all(|symbol| {
                    matches!(
                        symbol,
                        Symbol::Range(..) | Symbol::Constant(Value::List(crate::language::eval::List::Range(..)))
                    )
                }) =>
            {
                Form::Range
            }
            (sort @ (Sort::List | Sort::Set), _) => {
                let lists = symbols.iter().map(|(block, symbol)| {
                    self.ir.at = *block;
                    Some((*block, self.loose_items(symbol)?))
                });
                let lists = lists.collect::<Option<Vec<(BlockId, Vec<Item>)>>>()?;
                let column = |position: usize| -> Vec<(BlockId, Symbol)> {
                    lists.iter().filter_map(|(block, items)| Some((*block, items.get(position)?.1.clone()))).collect()
                };
                let forms = (0..lists.iter().map(|list| list.1.len()).max()?)
                    .map(|position| Some((true, self.common_form(&column(position))?)));
                Form::Items(
                    if sort == Sort::List { Collection::List } else { Collection::Bag },
                    forms.collect::<Option<_>>()?,
                )
            }
            _ => return None,
        })
    }

    /// A form for whatever a loop is likely to assign to a local that starts as `first`. Anything else bails out.
    pub(super) fn widest_form(&mut self, first: &Symbol, ty: &Type) -> Option<Form> {
        let element = ty.element().unwrap_or(Type::Unknown);
        Some(match (first.sort(), first) {
            (Sort::Int, _) => Form::Int,
            (Sort::Bool, _) => Form::Bool,
            (Sort::Cell, _) => Form::Cell,
            (Sort::Direction, _) => Form::Direction,
            (_, Symbol::Mask(_, domain)) => Form::Mask(domain.clone()),
            (Sort::Set, _) => Form::Mask(Rc::new(match element {
                Type::Int => Domain::Ints(-64, 191),
                Type::Direction => Domain::Values(
                    (0..25).map(|code| Value::Direction(Point::new(code / 5 - 2, code % 5 - 2))).collect(),
                ),
                Type::Text => Domain::Values(self.tile_values()?),
                _ => Some(Domain::Cells(self.frame)).filter(|_| self.frame.cells() <= MASK_CELLS)?,
            })),
            (Sort::List, _) => {
                let items = self.whole_items(first)?;
                Form::Items(
                    Collection::List,
                    items.iter().map(|item| Some((false, self.widest_form(item, &element)?))).collect::<Option<_>>()?,
                )
            }
            _ if first.is_tabled() && *ty == Type::Text => {
                let own: Vec<Value> = self.enumerated(first)?.values().cloned().collect();
                Form::Options(Value::set([own, self.tile_values()?].concat()).items().collect())
            }
            _ => return None,
        })
    }

    fn tile_values(&self) -> Option<Vec<Value>> {
        let board = self.instance.board().ok().filter(|board| !board.numbers && board.allowed.len() <= 256)?;
        Some(board.allowed.codes().map(|code| board.tile_value(code)).collect())
    }

    /// The range of each part.
    pub(super) fn part_ranges(&self, form: &Form) -> Vec<Range> {
        match form {
            Form::Int => vec![ANY],
            Form::Bool => vec![(0, 1)],
            Form::OnBoard => vec![(0, self.frame.cells() as i64 - 1)],
            Form::Cell | Form::Direction | Form::Range => vec![ANY; 2],
            Form::Options(options) => vec![(0, options.len() as i64 - 1)],
            Form::Piece(group) => vec![(0, self.puzzle.schema.groups[*group].len() as i64 - 1)],
            Form::Mask(domain) => vec![ANY; super::sets::mask_words(domain)],
            Form::Items(_, forms) => forms
                .iter()
                .flat_map(|(optional, form)| optional.then_some((0, 1)).into_iter().chain(self.part_ranges(form)))
                .collect(),
        }
    }

    /// `None` if the symbol does not fit the form.
    pub(super) fn parts(&mut self, form: &Form, symbol: Option<&Symbol>) -> Option<Vec<Id>> {
        let Some(symbol) = symbol else { return Some(vec![ZERO; self.part_ranges(form).len()]) };
        Some(match (form, symbol) {
            (Form::Int | Form::Bool, _) => vec![self.scalar(symbol)?],
            (Form::OnBoard, _) => {
                let place = self.place(symbol)?;
                vec![self.index_of(place)]
            }
            (Form::Cell | Form::Direction, _) => <[Id; 2]>::from(self.coordinates(symbol)?).into(),
            (Form::Range, _) => <[Id; 2]>::from(self.bounds(symbol)?).into(),
            (Form::Options(options), _) => {
                vec![self.tabled(symbol, |value| options.binary_search(value).ok().map(|position| position as i64))?]
            }
            (Form::Piece(group), Symbol::Piece(own, index)) if own == group => vec![*index],
            (Form::Piece(_), _) => return None,
            (Form::Mask(domain), _) => self.mask(symbol, domain).filter(|(_, fits)| self.ir.value(*fits) == Some(1))?.0,
            (Form::Items(_, forms), _) => {
                let (items, mut parts) =
                    (self.loose_items(symbol).filter(|items| items.len() <= forms.len())?, Vec::new());
                for (position, (optional, form)) in forms.iter().enumerate() {
                    let present = items.get(position).map_or(ZERO, |item| item.0);
                    if *optional {
                        parts.push(present)
                    } else {
                        self.ir.value(present).filter(|present| *present == 1).map(drop)?
                    }
                    parts.extend(self.parts(form, items.get(position).map(|item| &item.1))?);
                }
                parts
            }
        })
    }

    pub(super) fn assembled(&mut self, form: &Form, parts: &mut dyn Iterator<Item = Id>) -> Symbol {
        let mut next = || parts.next().expect("there is a node for each part");
        match form {
            Form::Int => Symbol::Int(next()),
            Form::Bool => Symbol::Bool(next()),
            Form::OnBoard => Symbol::Cell(self.on_board(next())),
            Form::Cell => Symbol::Cell(self.place_at(next(), next())),
            Form::Direction => Symbol::Direction(next(), next()),
            Form::Range => Symbol::Range(next(), next()),
            Form::Options(options) => {
                Symbol::Pick(Pick { index: next(), first: 0, options: options.iter().cloned().map(Some).collect() })
            }
            Form::Piece(group) => Symbol::Piece(*group, next()),
            Form::Mask(domain) => {
                Symbol::Mask((0..super::sets::mask_words(domain)).map(|_| next()).collect(), domain.clone())
            }
            Form::Items(collection, forms) => {
                let item = |(optional, form): &(bool, Form)| {
                    (optional.then(|| parts.next()).flatten().unwrap_or(super::ir::TRUE), self.assembled(form, parts))
                };
                Symbol::Items(*collection, forms.iter().map(item).collect())
            }
        }
    }
}
