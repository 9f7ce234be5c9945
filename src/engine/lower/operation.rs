//! Chooses how each operation is compiled: folded, as instructions, or as a table.

use super::Lowering;
use super::ir::{Binary, FALSE, Flow, Id, TRUE, ZERO};
use super::symbol::{Collection, Item, Place, Sort, Symbol};
use crate::language::check::Op;
use crate::language::eval::Value;

/// `None` if the operation has no instructions for these arguments.
type Compiled = Option<Flow<Symbol>>;

fn truth(condition: Id) -> Compiled {
    Some(Ok(Symbol::Bool(condition)))
}

fn list(items: Vec<Item>) -> Compiled {
    Some(Ok(Symbol::Items(Collection::List, items.into())))
}

impl Lowering<'_> {
    pub(super) fn reads_state(&self, op: Op) -> bool {
        op.reads_every_piece() || (op.reads_tiles() && self.instance.program.effects.writes_board)
    }

    pub(super) fn apply(&mut self, op: Op, arguments: Vec<Symbol>) -> Flow<Symbol> {
        let arguments: Vec<Symbol> = arguments.into_iter().map(|argument| self.settled(argument)).collect();
        let is_pure = !self.reads_state(op);
        let constants = arguments
            .iter()
            .map(|argument| if let Symbol::Constant(value) = argument { Some(value.clone()) } else { None });
        if let Some(values) = constants.collect::<Option<Vec<Value>>>().filter(|_| is_pure) {
            return self.outcome(self.evaluator.apply(op, &values));
        }
        let table = |this: &mut Self| {
            is_pure.then(|| this.tabulated(&arguments, |evaluator, values| evaluator.apply(op, values))).flatten()
        };
        // What depends on one small choice stays one choice, and so costs a single lookup in the end.
        let mut picks =
            arguments.iter().filter_map(|argument| if let Symbol::Pick(pick) = argument { Some(pick) } else { None });
        let first = picks.next().filter(|first| first.options.len() <= 1024 && arguments.iter().all(Symbol::is_tabled));
        let is_one_choice = first.is_some_and(|first| picks.all(|other| other.index == first.index));
        let compiled = if is_one_choice { table(self) } else { None };
        let compiled =
            compiled.or_else(|| self.on_numbers(op, &arguments)).or_else(|| self.on_collections(op, &arguments));
        let compiled =
            compiled.or_else(|| self.on_board_and_pieces(op, &arguments).transpose()).or_else(|| table(self));
        self.needed(compiled)?
    }

    fn on_numbers(&mut self, op: Op, arguments: &[Symbol]) -> Compiled {
        let int = |result: Flow<Id>| Some(result.map(Symbol::Int));
        match (op, arguments) {
            (Op::Not, [a]) => self.scalar(a).and_then(|a| truth(self.ir.not(a))),
            (Op::Equal, [a, b]) => truth(self.equal(a, b)?),
            (Op::Less, [a, b]) | (Op::Greater, [b, a]) => truth(self.less(a, b)?),
            (Op::GreaterEqual, [a, b]) | (Op::LessEqual, [b, a]) => {
                self.less(a, b).and_then(|less| truth(self.ir.not(less)))
            }
            (Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Remainder, [a, b]) => self.arithmetic(op, a, b),
            (Op::Negate, [a]) => self.arithmetic(Op::Multiply, a, &Symbol::Constant(Value::Int(-1))),
            (Op::Abs, [a]) => self.scalar(a).and_then(|a| int(self.absolute(a))),
            (Op::Sign, [a]) => {
                let at_least = self.scalar(a).map(|a| self.ir.max(a, -1))?;
                int(Ok(self.ir.min(at_least, 1)))
            }
            (Op::Cell | Op::Direction | Op::Range, [a, b]) => {
                let (a, b) = (self.scalar(a)?, self.scalar(b)?);
                Some(Ok(match op {
                    Op::Cell => Symbol::Cell(self.place_at(a, b)),
                    Op::Direction => Symbol::Direction(a, b),
                    _ => Symbol::Range(a, b),
                }))
            }
            (Op::Row, [a]) => int(Ok(self.coordinates(a)?.0)),
            (Op::Col, [a]) => int(Ok(self.coordinates(a)?.1)),
            (Op::Turn, [Symbol::Direction(row, col), Symbol::Constant(Value::Int(turns))]) => {
                let turned = (0..turns.rem_euclid(4))
                    .try_fold((*row, *col), |(row, col), _| Ok((col, self.checked(Binary::Subtract, ZERO, row)?)));
                Some(turned.map(|(row, col)| Symbol::Direction(row, col)))
            }
            (Op::Manhattan, [a, b]) => {
                let (a, b) = (self.coordinates(a)?, self.coordinates(b)?);
                let mut gap = |a: Id, b: Id| self.checked(Binary::Subtract, a, b).and_then(|gap| self.absolute(gap));
                int(gap(a.0, b.0)
                    .and_then(|rows| Ok((rows, gap(a.1, b.1)?)))
                    .and_then(|(rows, cols)| self.checked(Binary::Add, rows, cols)))
            }
            _ => None,
        }
    }

    fn arithmetic(&mut self, op: Op, a: &Symbol, b: &Symbol) -> Compiled {
        let binary = match op {
            Op::Add => Binary::Add,
            Op::Subtract => Binary::Subtract,
            _ => Binary::Multiply,
        };
        let pair = |this: &mut Self, symbol: &Symbol| {
            this.scalar(symbol).map(|int| (int, int)).or_else(|| this.coordinates(symbol))
        };
        match (a.sort(), b.sort()) {
            (Sort::Int, Sort::Int) => {
                let (a, b) = (self.scalar(a)?, self.scalar(b)?);
                let result = match op {
                    Op::Divide => self.divide(a, b).map(|both| both.0),
                    Op::Remainder => self.divide(a, b).map(|both| both.1),
                    _ => self.checked(binary, a, b),
                };
                Some(result.map(Symbol::Int))
            }
            (Sort::Cell, Sort::Direction) => {
                let from = self.place(a)?;
                let offset = if op == Op::Add { Ok(b.clone()) } else { self.apply(Op::Negate, vec![b.clone()]) };
                Some(offset.and_then(|offset| self.shifted(from, &offset)).map(Symbol::Cell))
            }
            (Sort::Cell | Sort::Direction | Sort::Int, Sort::Cell | Sort::Direction | Sort::Int) => {
                let (a, b) = (pair(self, a)?, pair(self, b)?);
                Some(
                    self.checked(binary, a.0, b.0)
                        .and_then(|row| Ok(Symbol::Direction(row, self.checked(binary, a.1, b.1)?))),
                )
            }
            (Sort::Set, _) => self.changed_set(a, b, op == Op::Add),
            (Sort::List, Sort::List) => list([self.items(a)?, self.items(b)?].concat()),
            _ => None,
        }
    }

    fn on_collections(&mut self, op: Op, arguments: &[Symbol]) -> Compiled {
        let all_there = || arguments.iter().map(|item| (TRUE, item.clone()));
        match (op, arguments) {
            (Op::List, _) => list(all_there().collect()),
            (Op::Set, _) => Some(Ok(Symbol::Items(Collection::Bag, all_there().collect()))),
            (Op::In, [item, collection]) => truth(self.contains(collection, item)?),
            (Op::Index, [collection, key]) => self.index(collection, key),
            (Op::Replace, [items, position, item]) => self.replaced(items, position, item),
            (Op::Len, [collection]) => Some(Ok(Symbol::Int(self.length(collection)?))),
            (Op::Position, [Symbol::Constant(known), item]) if known.len() > 8 && self.enumerated(item).is_some() => {
                None
            }
            (Op::Position, [collection, item]) => self.items(collection).and_then(|items| self.find(&items, item)),
            (Op::Sum, [collection]) => self.items(collection).map(|items| self.sum(&items)),
            (Op::Min | Op::Max, [collection]) => {
                self.loose_items(collection).and_then(|items| self.extreme(&items, op == Op::Max))
            }
            (Op::Any, [collection]) => truth(self.contains(collection, &Symbol::Constant(Value::Bool(true)))?),
            (Op::All, [collection]) => {
                self.contains(collection, &Symbol::Constant(Value::Bool(false))).and_then(|any| truth(self.ir.not(any)))
            }
            (Op::ToList, [collection]) => list(self.items(collection)?),
            (Op::ToSet, [set]) if set.sort() == Sort::Set => Some(Ok(set.clone())),
            (Op::ToSet, [collection]) => Some(Ok(Symbol::Items(Collection::Bag, self.loose_items(collection)?.into()))),
            (Op::Sorted, [set]) if set.sort() == Sort::Set => list(self.items(set)?),
            (Op::Sorted, [collection]) => {
                self.items(collection).and_then(|items| list(self.sorted_items(&items, false)?))
            }
            (Op::Reversed, [collection]) => list(self.items(collection)?.into_iter().rev().collect()),
            _ => None,
        }
    }

    fn on_board_and_pieces(&mut self, op: Op, arguments: &[Symbol]) -> Flow<Option<Symbol>> {
        let place = arguments.iter().find(|argument| argument.sort() == Sort::Cell).and_then(|cell| self.place(cell));
        let condition = match (op, arguments, place) {
            (Op::Inside, _, Some(place)) => place.inside,
            (Op::Open, _, Some(place)) => self.is_open(place)?,
            (Op::Free, _, Some(place)) => {
                let (is_open, is_taken) = (self.is_open(place)?, self.is_taken(place.index, None, None)?);
                self.ir.select(is_taken, FALSE, is_open)
            }
            (Op::Fence, [_, direction], Some(place)) => self.has_fence(place, direction)?,
            (Op::On, [_, tiles], Some(place)) => self.is_on(place, tiles)?,
            (Op::On, [Symbol::Piece(group, member), tiles], _) => {
                let place = self.piece_place(*group, *member);
                self.is_on(place, tiles)?
            }
            (Op::Covers, [_, pieces], Some(place)) => {
                let covers = match *pieces {
                    Symbol::Group(group) => self.is_taken(place.index, Some(group), None)?,
                    Symbol::Piece(group, member) => self.piece_covers(group, member, place.index)?,
                    _ => return Ok(None),
                };
                self.ir.and(place.inside, covers)
            }
            (Op::Present, [Symbol::Piece(group, member)], _) => self.piece_place(*group, *member).inside,
            (Op::Fits, [Symbol::Piece(group, member), _], Some(place)) => self.fits(*group, *member, place)?,
            (Op::CanStep, [Symbol::Piece(group, member), direction], _) => self.can_step(*group, *member, direction)?,
            _ => return self.board_value(op, arguments, place),
        };
        Ok(Some(Symbol::Bool(condition)))
    }

    fn board_value(&mut self, op: Op, arguments: &[Symbol], place: Option<Place>) -> Flow<Option<Symbol>> {
        Ok(Some(match (op, arguments, place) {
            (Op::TileAt, _, Some(place)) => self.missing_unless(place.inside).and_then(|()| self.tile(place))?,
            (Op::Tiles | Op::CellsShowing | Op::CellShowing, ..) if self.reads_state(op) => {
                self.scan_board(op, arguments.first())?
            }
            (Op::CellOf, [Symbol::Piece(group, member)], _) => {
                let is_present = self.piece_place(*group, *member).inside;
                self.missing_unless(is_present)?;
                Symbol::Cell(Place { inside: TRUE, ..self.piece_place(*group, *member) })
            }
            (Op::CellsOf | Op::Covered, [pieces], _) => return self.cells_of(pieces, op == Op::Covered),
            (Op::Count, [pieces], _) => {
                return Ok(self.members(pieces, false).map(|members| Symbol::Int(self.count(&members))));
            }
            (Op::PieceAt, [pieces, _], Some(place)) => self.piece_at(pieces, place)?,
            (Op::PieceNamed, [pieces, name], _) => self.piece_named(pieces, name)?,
            (Op::Width, [Symbol::Piece(group, member)], _) => self.extent(*group, *member, |offset| offset.col),
            (Op::Height, [Symbol::Piece(group, member)], _) => self.extent(*group, *member, |offset| offset.row),
            (Op::Name, [Symbol::Piece(group, member)], _) => {
                let board = self.board()?;
                self.trait_of(*group, *member, |piece| piece.name.map(|name| board.tile_value(name)))
            }
            _ => return Ok(None),
        }))
    }

    /// The list of the pieces' first cells, or the set of `all` their cells.
    fn cells_of(&mut self, pieces: &Symbol, all: bool) -> Flow<Option<Symbol>> {
        let Some(members) = self.members(pieces, !all) else { return Ok(None) };
        let mut items: Vec<Item> = Vec::new();
        let mut is_ordered = members.len() == 1 && !self.frame.wrap;
        for (present, piece) in members {
            let Symbol::Piece(group, member) = piece else { continue };
            let first = Place { inside: TRUE, ..self.piece_place(group, member) };
            let cells = if all { self.shape_at(group, member, first)? } else { vec![first] };
            is_ordered &= cells.len() == 1 || self.ir.value(member).is_some();
            items.extend(cells.into_iter().map(|cell| (present, Symbol::Cell(Place { inside: TRUE, ..cell }))));
        }
        let collection = match all {
            true if is_ordered || items.len() == 1 => Collection::Set,
            true => Collection::Bag,
            false => Collection::List,
        };
        Ok(Some(Symbol::Items(collection, items.into())))
    }
}
