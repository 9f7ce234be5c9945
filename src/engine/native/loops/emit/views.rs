//! Reads and writes through views. Each access has a quick way, and a call for when its view misses.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value as Node};

use super::operand::{Operand, Scalar, Word};
use super::{Emitter, PLAIN};
use crate::engine::native::loops::held::Form;
use crate::engine::native::loops::kind::{Kind, SMALL};
use crate::engine::native::loops::view::{EXTRA, FIRST, KEYS, LENGTH, ROOM, View};
use crate::language::check::Slot;

/// One use of a view.
#[derive(Clone, Copy)]
pub(super) struct ViewUse {
    pub view: usize,
    pub form: Form,
    miss: Block,
}

impl Emitter<'_, '_, '_> {
    /// Goes on where a view is aimed by `keys`, or is void. `None` if they cannot have one.
    pub(super) fn view(&mut self, local: Option<Slot>, keys: &[Operand], form: Form) -> Option<ViewUse> {
        let keys = keys.iter().map(Operand::as_scalar).collect::<Option<Vec<&Scalar>>>()?;
        if self.spoil_speculation() {
            return None;
        }
        let words: Vec<Word> = keys.iter().flat_map(|key| key.words.clone()).collect();
        let has_keys = local.is_none() || !keys.is_empty();
        let is_it = |view: &View| !has_keys && !view.has_keys && (view.local, view.form) == (local, form);
        let view = self.parts.views.iter().position(is_it).unwrap_or_else(|| {
            let address = self.allocate(KEYS + words.len());
            self.parts.views.push(View { local, has_keys, form, address });
            self.parts.views.len() - 1
        });
        let used = ViewUse { view, form, miss: self.cold_block() };
        for (offset, word) in words.iter().enumerate() {
            let aimed_at = self.field(used, KEYS + offset);
            self.miss_unless(used, IntCC::Equal, word.node, aimed_at);
        }
        Some(used)
    }

    fn field(&mut self, used: ViewUse, offset: usize) -> Node {
        self.load(self.parts.views[used.view].address + offset)
    }

    fn miss_unless(&mut self, used: ViewUse, condition: IntCC, a: Node, b: Node) {
        let holds = self.builder.ins().icmp(condition, a, b);
        self.jump_unless(holds, used.miss);
    }

    pub(super) fn miss_unless_writable(&mut self, used: ViewUse) -> Node {
        let room = self.field(used, ROOM);
        self.jump_unless(room, used.miss);
        room
    }

    /// Ends the quick way with `hit`, and has `missed` write the other.
    pub(super) fn or_on_miss(
        &mut self,
        used: ViewUse,
        hit: Scalar,
        missed: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        let mut merge = self.new_merge(Some(hit.kind.clone()));
        self.arrive(&mut merge, hit.into());
        self.builder.switch_to_block(used.miss);
        let operand = missed(self);
        self.arrive(&mut merge, operand);
        self.merged(merge)
    }

    /// The same for a statement, which may have no quick way.
    pub(super) fn or_do_on_miss(&mut self, used: Option<ViewUse>, missed: impl FnOnce(&mut Self, Option<usize>)) {
        let Some(used) = used else { return missed(self, None) };
        let end = self.builder.create_block();
        self.jump(end);
        self.builder.switch_to_block(used.miss);
        missed(self, Some(used.view));
        self.go_on_in(end);
    }

    pub(super) fn viewed_item(&mut self, used: ViewUse, position: Node) -> Scalar {
        let length = self.field(used, LENGTH);
        self.miss_unless(used, IntCC::UnsignedLessThan, position, length);
        let first = self.field(used, FIRST);
        self.load_item(used.form, first, position, PLAIN)
    }

    /// `position` must be inside the list's room. Anything but a word of the list's kind misses.
    pub(super) fn store_item(&mut self, used: ViewUse, position: Node, item: Option<Operand>) {
        let item = item.as_ref().and_then(Operand::as_scalar);
        let word = match item.filter(|item| item.kind.word_kind().map(Form::Words) == Some(used.form)) {
            Some(Scalar { words, .. }) if let [row, col] = words[..] => self.packed_point(used, row, col),
            Some(Scalar { words, .. }) => words[0].node,
            None => return self.jump_away(used.miss),
        };
        let first = self.field(used, FIRST);
        let address = self.element_address(first, position, 3);
        self.builder.ins().store(PLAIN, word, address, 0);
    }

    /// As `WordKind::Cell` says.
    fn packed_point(&mut self, used: ViewUse, row: Word, col: Word) -> Node {
        let [lifted_row, low_half] = [row, col].map(|word| self.builder.ins().iadd_imm_s(word.node, -SMALL.low));
        let (both, most) = (self.builder.ins().bor(lifted_row, low_half), self.int(u32::MAX.into()));
        self.miss_unless(used, IntCC::UnsignedLessThanOrEqual, both, most);
        let high_half = self.builder.ins().ishl_imm_u(row.node, 32);
        self.builder.ins().bor(high_half, low_half)
    }

    pub(super) fn viewed_length(&mut self, used: ViewUse) -> Node {
        let (length, room) = (self.field(used, LENGTH), self.field(used, ROOM));
        let is_aimed = self.builder.ins().bor(length, room);
        self.jump_unless(is_aimed, used.miss);
        length
    }

    pub(super) fn push_item(&mut self, used: ViewUse, item: Operand) {
        let (length, room) = (self.field(used, LENGTH), self.field(used, ROOM));
        self.miss_unless(used, IntCC::UnsignedLessThan, length, room);
        self.store_item(used, length, Some(item));
        let longer = self.builder.ins().iadd_imm_s(length, 1);
        self.set_length(used, longer);
    }

    /// Drops the items after the one at `last`.
    pub(super) fn shorten(&mut self, used: ViewUse, last: Node) {
        self.miss_unless_writable(used);
        let (shorter, length) = (self.builder.ins().iadd_imm_s(last, 1), self.field(used, LENGTH));
        self.miss_unless(used, IntCC::UnsignedLessThanOrEqual, shorter, length);
        self.set_length(used, shorter);
    }

    fn set_length(&mut self, used: ViewUse, length: Node) {
        self.store(self.parts.views[used.view].address + LENGTH, length);
        if !self.parts.stacks.contains(&used.view) {
            self.parts.stacks.push(used.view);
        }
    }

    /// The address of the word that has a cell's bit, if the cell is inside the frame; that word; and the bit's mask.
    fn bit_of(&mut self, used: ViewUse, cell: &[Word]) -> (Node, [Node; 3]) {
        let size = [self.field(used, LENGTH), self.field(used, EXTRA)];
        self.jump_unless(size[0], used.miss);
        let (is_inside, index) = self.cell_index(size, cell);
        let (first, offset, one) = (self.field(used, FIRST), self.builder.ins().ushr_imm_u(index, 6), self.int(1));
        let address = self.element_address(first, offset, 3);
        (is_inside, [address, self.builder.ins().load(I64, PLAIN, address, 0), self.builder.ins().ishl(one, index)])
    }

    pub(super) fn has_cell(&mut self, used: ViewUse, cell: &[Word]) -> Scalar {
        let (is_inside, [_, bits, mask]) = self.bit_of(used, cell);
        let bit = self.builder.ins().band(bits, mask);
        let is_set = self.compare_with(IntCC::NotEqual, bit, 0);
        let is_in = self.builder.ins().band(is_inside, is_set);
        Scalar::one(Kind::Bool, Word::any(self.builder.ins().uextend(I64, is_in)))
    }

    pub(super) fn add_cell(&mut self, used: ViewUse, cell: &[Word]) {
        let count_address = self.miss_unless_writable(used);
        let (is_inside, [address, bits, mask]) = self.bit_of(used, cell);
        self.jump_unless(is_inside, used.miss);
        let more = self.builder.ins().bor(bits, mask);
        self.builder.ins().store(PLAIN, more, address, 0);
        let is_new = self.builder.ins().icmp(IntCC::NotEqual, bits, more);
        let (count, added) =
            (self.builder.ins().load(I64, PLAIN, count_address, 0), self.builder.ins().uextend(I64, is_new));
        let count = self.builder.ins().iadd(count, added);
        self.builder.ins().store(PLAIN, count, count_address, 0);
    }
}
