//! Reads the arrays that stay the same while a loop runs. An index that is outside is replaced by 0, so every load is
//! safe wherever it is moved.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Type, Value as Node};
use smallvec::smallvec;

use super::operand::{Operand, Scalar, Word};
use super::{Emitter, FIXED};
use crate::engine::lower::ir::Interval;
use crate::engine::native::loops::held::{Form, Table, TableOf};
use crate::engine::native::loops::kind::{Kind, SMALL};
use crate::engine::native::loops::unit::Address;
use crate::language::check::{Expr, Op};
use crate::language::eval::Map;

/// The most tiles or items that are compared one by one.
pub(super) const FEW: usize = 7;

#[derive(Clone, Copy)]
pub(super) struct FixedTable {
    pub form: Form,
    address: Address,
}

/// What a table has for a cell.
struct CellEntry {
    is_there: Node,
    value: Operand,
}

impl<'p> Emitter<'_, '_, 'p> {
    pub(super) fn table(&mut self, of: TableOf) -> Option<FixedTable> {
        let known = self.parts.tables.iter().position(|table| table.of == of);
        let position = known.unwrap_or_else(|| {
            let form = of.locate(self.evaluator.instance, &self.samples).map(|(form, _)| form);
            let address = self.allocate(3);
            self.parts.tables.push(Table { of, form, address });
            self.parts.tables.len() - 1
        });
        let Table { form, address, .. } = self.parts.tables[position];
        Some(FixedTable { form: form?, address })
    }

    pub(super) fn table_for(&mut self, expr: &'p Expr) -> Option<FixedTable> {
        let held = self.invariant(expr)?;
        self.table(TableOf::Held(held))
    }

    pub(super) fn table_start(&mut self, table: FixedTable) -> Node {
        self.load_fixed(table.address)
    }

    /// Of a list or a text.
    pub(super) fn table_length(&mut self, table: FixedTable) -> Node {
        self.load_fixed(table.address + 1)
    }

    /// `table[key]`, if the key suits the table.
    pub(super) fn table_element(&mut self, table: FixedTable, key: &Operand) -> Option<Operand> {
        if let Form::Words(_) | Form::Characters = table.form {
            let (position, length) = (key.as_int()?.node, self.table_length(table));
            let is_inside = self.builder.ins().icmp(IntCC::UnsignedLessThan, position, length);
            let is_outside = self.not(is_inside);
            self.fail_if(is_outside);
            let (first, index) = (self.table_start(table), self.index_or_zero(is_inside, position));
            return Some(self.load_item(table.form, first, index, FIXED).into());
        }
        let CellEntry { is_there, value } = self.cell_entry(table, key).filter(|_| table.form != Form::Bits)?;
        self.missing_unless(is_there);
        Some(value)
    }

    /// `key in table`, for a set or a map.
    pub(super) fn table_has(&mut self, table: FixedTable, key: &Operand) -> Option<Operand> {
        let entry = self.cell_entry(table, key)?;
        Some(self.bool(entry.is_there))
    }

    fn index_or_zero(&mut self, is_inside: Node, index: Node) -> Node {
        let zero = self.int(0);
        self.builder.ins().select(is_inside, index, zero)
    }

    /// An element of a list of words, or of a text.
    pub(super) fn load_item(&mut self, form: Form, first: Node, index: Node, flags: MemFlagsData) -> Scalar {
        let Form::Words(kind) = form else {
            let address = self.element_address(first, index, 2);
            return Scalar::one(Kind::Character, Word::any(self.load_narrow(I32, flags, address)));
        };
        let address = self.element_address(first, index, 3);
        let word = self.builder.ins().load(I64, flags, address, 0);
        let kind = Kind::of_word(kind);
        if kind.width() == 1 {
            return Scalar::one(kind, Word::any(word));
        }
        let row = self.builder.ins().sshr_imm_u(word, 32);
        let low_half = self.builder.ins().band_imm_u(word, i64::from(u32::MAX));
        let col = self.builder.ins().iadd_imm_s(low_half, SMALL.low);
        Scalar { kind, words: smallvec![Word { node: row, range: SMALL }, Word { node: col, range: SMALL }] }
    }

    /// Whether the cell is in a frame of so many rows and columns, and its index or else that of some cell.
    pub(super) fn cell_index(&mut self, size: [Node; 2], cell: &[Word]) -> (Node, Node) {
        let origin = self.program().origin.wrapping_neg();
        let [(row, has_row), (col, has_col)] = [0, 1].map(|axis| {
            let offset = self.builder.ins().iadd_imm_s(cell[axis].node, origin);
            (offset, self.builder.ins().icmp(IntCC::UnsignedLessThan, offset, size[axis]))
        });
        // Each axis is made safe on its own, since a loop often varies only one.
        let (row, col) = (self.index_or_zero(has_row, row), self.index_or_zero(has_col, col));
        let start = self.builder.ins().imul(row, size[1]);
        (self.builder.ins().band(has_row, has_col), self.builder.ins().iadd(start, col))
    }

    fn cell_entry(&mut self, table: FixedTable, cell: &Operand) -> Option<CellEntry> {
        let cell = cell.words(&Kind::Cell).filter(|_| !matches!(table.form, Form::Words(_) | Form::Characters))?;
        let size = [1, 2].map(|offset| self.load_fixed(table.address + offset));
        let (is_inside, index) = self.cell_index(size, cell);
        let first = self.table_start(table);
        let (has_value, kind, word) = match table.form {
            Form::Steps => {
                let address = self.element_address(first, index, 2);
                let (steps, unreached) = (
                    self.builder.ins().load(I32, FIXED, address, 0),
                    self.builder.ins().iconst(I32, i64::from(Map::UNREACHED)),
                );
                let is_reached = self.builder.ins().icmp(IntCC::NotEqual, steps, unreached);
                let node = self.builder.ins().uextend(I64, steps);
                (Some(is_reached), Kind::Int, Word { node, range: Interval::new(0, u32::MAX.into()) })
            }
            Form::Bits => {
                let offset = self.builder.ins().ushr_imm_u(index, 6);
                let address = self.element_address(first, offset, 3);
                let bits = self.builder.ins().load(I64, FIXED, address, 0);
                let shifted = self.builder.ins().ushr(bits, index);
                let bit = self.builder.ins().band_imm_u(shifted, 1);
                (Some(self.compare_with(IntCC::NotEqual, bit, 0)), Kind::Bool, Word::any(bit))
            }
            Form::Tiles { is_wide, are_numbers } => {
                (None, if are_numbers { Kind::Int } else { Kind::Character }, self.load_tile(first, index, is_wide))
            }
            Form::Words(_) | Form::Characters => return None,
        };
        Some(CellEntry { is_there: self.and_maybe(is_inside, has_value), value: Scalar::one(kind, word).into() })
    }

    /// Cranelift moves only plain loads out of loops, and not those that extend.
    fn load_narrow(&mut self, ty: Type, flags: MemFlagsData, address: Node) -> Node {
        let narrow = self.builder.ins().load(ty, flags, address, 0);
        self.builder.ins().uextend(I64, narrow)
    }

    fn load_tile(&mut self, first: Node, index: Node, is_wide: bool) -> Word {
        let address = self.element_address(first, index, if is_wide { 3 } else { 0 });
        if is_wide {
            return Word::any(self.builder.ins().load(I64, FIXED, address, 0));
        }
        Word { node: self.load_narrow(I8, FIXED, address), range: Interval::new(0, 255) }
    }

    /// One of the board's own, unless a move may have written to the board.
    fn board_table(&mut self, of: TableOf) -> Option<FixedTable> {
        if self.program().effects.writes_board { None } else { self.table(of) }
    }

    /// `None` if the operation has no instructions for these operands.
    pub(super) fn on_board(&mut self, op: Op, operands: &[Operand]) -> Option<Operand> {
        match (op, operands) {
            (Op::Inside, [cell]) => self.table(TableOf::Tiles).and_then(|tiles| self.table_has(tiles, cell)),
            (Op::TileAt, [cell]) => self.board_table(TableOf::Tiles).and_then(|tiles| self.table_element(tiles, cell)),
            (Op::Open, [cell]) => {
                let open = self.board_table(TableOf::Open)?;
                let CellEntry { is_there, value } = self.cell_entry(open, cell)?;
                let is_open = self.compare_with(IntCC::NotEqual, value.as_int()?.node, 0);
                let holds = self.builder.ins().band(is_there, is_open);
                Some(self.bool(holds))
            }
            _ => None,
        }
    }

    /// `cell on tiles`.
    pub(super) fn tile_test(&mut self, expr: &'p Expr, cell: &'p Expr, tiles: &'p Expr) -> Operand {
        let (cell, wanted) = (self.value(cell), self.value(tiles));
        if let Some(table) = self.board_table(TableOf::Tiles)
            && let Some(CellEntry { is_there, value: Operand::Scalar(tile) }) = self.cell_entry(table, &cell)
            && let Some(is_wanted) = self.is_same_or_among(&tile, &wanted, tiles)
        {
            let holds = self.builder.ins().band(is_there, is_wanted);
            return self.bool(holds);
        }
        self.applied(expr, Op::On, vec![cell, wanted])
    }

    fn is_same_or_among(&mut self, tile: &Scalar, wanted: &Operand, tiles: &'p Expr) -> Option<Node> {
        match wanted.words(&tile.kind) {
            Some(words) => Some(self.comparison(Op::Equal, &tile.words, words)),
            None => self.is_among_few(tile, tiles),
        }
    }

    /// `item in collection`, if that has a few items, which are the same in every case.
    pub(super) fn is_among_few(&mut self, item: &Scalar, collection: &'p Expr) -> Option<Node> {
        let held = self.invariant(collection).filter(|held| self.are_fixed[*held])?;
        let sample = self.samples[held].clone();
        if !(1..=FEW).contains(&sample.len()) {
            return None;
        }
        let mut is_among = self.builder.ins().iconst(I8, 0);
        for own in sample.items() {
            let mut words = Vec::new();
            if !item.kind.unbox(&own, &mut |word| words.push(self.known_word(word))) {
                return None;
            }
            let is_it = self.comparison(Op::Equal, &item.words, &words);
            is_among = self.builder.ins().bor(is_among, is_it);
        }
        Some(is_among)
    }
}
