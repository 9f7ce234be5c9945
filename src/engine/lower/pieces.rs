//! Where pieces are, in which order a loop takes them, and whether they can move.

use super::Lowering;
use super::ir::{Flow, Id, TRUE, Table, ZERO};
use super::symbol::{Item, Pick, Place, Symbol};
use crate::engine::puzzle::GroupSlot;
use crate::language::eval::{PieceKind, Point, Value};

impl<'a> Lowering<'a> {
    pub(super) fn roster(&self, group: usize) -> &'a [PieceKind] {
        &self.puzzle.schema.pieces[self.puzzle.schema.groups[group].clone()]
    }

    /// Something about the piece at `member` that no move changes.
    pub(super) fn trait_of(
        &mut self,
        group: usize,
        member: Id,
        function: impl Fn(&PieceKind) -> Option<Value>,
    ) -> Symbol {
        self.settled(Symbol::Pick(Pick {
            index: member,
            first: 0,
            options: self.roster(group).iter().map(function).collect(),
        }))
    }

    /// The index of the piece's first cell, or the number of cells if it is not on the board.
    pub(super) fn position(&mut self, group: usize, member: Id) -> Id {
        match (&self.layout.groups[group], self.slots.groups[group]) {
            (GroupSlot::Fixed(cells), _) => self.ir.lookup(
                member,
                0,
                &cells.iter().map(|cell| Some((*cell).into())).collect::<Vec<_>>(),
                self.instance,
            ),
            (_, slot) => slot.map_or(ZERO, |slot| self.read(slot, member)),
        }
    }

    /// Its first cell, which is `inside` if the piece is on the board.
    pub(super) fn piece_place(&mut self, group: usize, member: Id) -> Place {
        let (position, cells) = (self.position(group, member), self.frame.cells() as i64);
        let may_be_absent = matches!(self.layout.groups[group], GroupSlot::Packed { may_be_absent: true, .. });
        let inside = if may_be_absent { self.ir.less(position, cells) } else { TRUE };
        let index = self.index_of(Place { row: ZERO, col: ZERO, inside, index: position });
        Place { inside, ..self.on_board(index) }
    }

    /// The positions in the group in the order that a loop takes them, or `None` if that is the order they have.
    pub(super) fn loop_order(&mut self, group: usize) -> Option<Vec<Id>> {
        let roster = self.roster(group);
        let is_sorted = self.slots.groups[group].is_none_or(|slot| self.now.stored[slot].is_untouched())
            && roster.iter().all(|piece| *piece == roster[0]);
        if is_sorted || roster.len() < 2 || self.instance.program.groups[group].named {
            return None;
        }
        let bits = roster.len().next_power_of_two().ilog2();
        let key = |member: usize| {
            let member = self.ir.constant(member as i64);
            let position = self.position(group, member);
            let high = self.ir.shift_left(position, i64::from(bits));
            self.ir.or(high, member)
        };
        let mut keys: Vec<Id> = (0..roster.len()).map(key).collect();
        self.sort(&mut keys);
        let member = |key: Id| {
            let member = self.ir.field(key, 0, bits);
            self.ir.always_in(member, (0, roster.len() as i64 - 1))
        };
        Some(keys.into_iter().map(member).collect())
    }

    /// The pieces of a group or a single piece. Unless `ordered`, in no particular order.
    pub(super) fn members(&mut self, pieces: &Symbol, ordered: bool) -> Option<Vec<Item>> {
        let (group, members) = match pieces {
            Symbol::Piece(group, member) => (*group, vec![*member]),
            Symbol::Group(group) if self.roster(*group).len() <= super::lists::MOST_ITEMS => {
                let order = if ordered { self.loop_order(*group) } else { None };
                (
                    *group,
                    order.unwrap_or_else(|| {
                        (0..self.roster(*group).len()).map(|member| self.ir.constant(member as i64)).collect()
                    }),
                )
            }
            _ => return None,
        };
        Some(
            members
                .into_iter()
                .map(|member| (self.piece_place(group, member).inside, Symbol::Piece(group, member)))
                .collect(),
        )
    }

    /// The cells of the piece when its first is `first`. A shape smaller than the largest that it may be repeats its last.
    pub(super) fn shape_at(&mut self, group: usize, member: Id, first: Place) -> Flow<Vec<Place>> {
        let roster = self.roster(group);
        let sizes = roster.iter().map(|piece| piece.shape.len());
        let size =
            self.ir.value(member).and_then(|member| sizes.clone().nth(member as usize)).or(sizes.max()).unwrap_or(1);
        let mut cells = vec![first];
        for part in 1..size {
            let offset = self.trait_of(group, member, |piece| {
                piece.shape.get(part).or(piece.shape.last()).copied().map(Value::Direction)
            });
            cells.push(self.shifted(first, &offset)?);
        }
        Ok(cells)
    }

    pub(super) fn fits(&mut self, group: usize, member: Id, first: Place) -> Flow<Id> {
        let mut fits = TRUE;
        for cell in self.shape_at(group, member, first)? {
            let (is_open, is_taken) = (self.is_open(cell)?, self.is_taken(cell.index, None, Some((group, member)))?);
            let is_vacant = self.ir.not(is_taken);
            fits = self.all([fits, is_open, is_vacant]);
        }
        self.placements.entry((group, member, [first.row, first.col])).or_default().push(fits);
        Ok(fits)
    }

    pub(super) fn can_step(&mut self, group: usize, member: Id, direction: &Symbol) -> Flow<Id> {
        let from = self.piece_place(group, member);
        let to = self.shifted(Place { inside: TRUE, ..from }, direction)?;
        let is_plain = self.roster(group).iter().all(|piece| piece.shape.len() == 1);
        let can = match self.side(direction).filter(|_| self.are_walls_fixed()) {
            Some(side) if self.uses_masks() => self.can_step_by_masks(group, member, from, side)?,
            Some(side) if is_plain => {
                self.walls()?;
                let exits = self.load_at(Table::Exits, from, (0, 15));
                let (is_exit, is_taken) =
                    (self.ir.field(exits, side, 1), self.is_taken(to.index, None, Some((group, member)))?);
                let is_vacant = self.ir.not(is_taken);
                self.ir.and(is_exit, is_vacant)
            }
            _ => {
                let mut can = self.fits(group, member, to)?;
                for cell in self.shape_at(group, member, from)? {
                    let is_fenced = self.has_fence(cell, direction)?;
                    let is_clear = self.ir.not(is_fenced);
                    can = self.ir.and(can, is_clear);
                }
                can
            }
        };
        let can = self.ir.and(from.inside, can);
        self.ir.implies(can, to.inside);
        self.placements.entry((group, member, [to.row, to.col])).or_default().push(can);
        Ok(can)
    }

    pub(super) fn put_piece(&mut self, group: usize, member: Id, first: Place) -> Flow<()> {
        let slot = self.needed(self.slots.groups[group])?;
        let proofs = self.placements.get(&(group, member, [first.row, first.col]));
        if !proofs.is_some_and(|proofs| proofs.iter().any(|proof| self.ir.value(*proof) == Some(1) && *proof != TRUE)) {
            let cells = self.shape_at(group, member, first)?;
            let is_inside = self.all(cells.into_iter().map(|cell| cell.inside));
            self.require(is_inside)?;
        }
        let index = self.ir.here_in(first.index, (0, self.frame.cells() as i64 - 1));
        self.write(slot, member, index);
        Ok(())
    }

    pub(super) fn extent(&mut self, group: usize, member: Id, side: fn(&Point) -> i64) -> Symbol {
        self.trait_of(group, member, |piece| Some(Value::Int(piece.extent(side))))
    }

    /// Sorts the interchangeable pieces that have moved.
    pub(super) fn sort_pieces(&mut self) -> Flow<()> {
        for class in &self.layout.classes {
            let group = self.puzzle.schema.pieces[class.start].group;
            let Some(slot) = self.slots.groups[group].filter(|slot| !self.now.stored[*slot].is_untouched()) else {
                continue;
            };
            let first = self.puzzle.schema.groups[group].start;
            let (stored, members) =
                (self.now.stored[slot].clone(), (class.start - first) as i64..=(class.end - 1 - first) as i64);
            let mut has_moved = ZERO;
            for change in &stored.changes {
                let differs = self.ir.unequal(*change, 0);
                has_moved = self.ir.or(has_moved, differs);
            }
            for (member, _) in &stored.pending {
                let is_in_class = self.ir.between(*member, (*members.start(), *members.end()));
                has_moved = self.ir.or(has_moved, is_in_class);
            }
            self.when(has_moved, |this| {
                let is_scattered = stored.pending.iter().any(|entry| this.ir.value(entry.0).is_none());
                this.now.stored[slot] = if is_scattered { this.flushed(&stored) } else { stored.clone() };
                let members: Vec<Id> = members.map(|member| this.ir.constant(member)).collect();
                let mut positions: Vec<Id> = members.iter().map(|member| this.read(slot, *member)).collect();
                this.sort(&mut positions);
                this.replace_fields(slot, &members, &positions);
                Ok(())
            })?;
        }
        Ok(())
    }
}
