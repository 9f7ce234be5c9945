//! Views, through which compiled code reaches into a list, a text or a set of cells without a call. A view is aimed by
//! the call that is made when it misses, and voided by any call that might move or share what it shows.

use std::sync::Arc;

use super::held::{Form, locate_in};
use super::machine::{Machine, writer};
use super::unit::{Address, Source};
use crate::language::check::Slot;
use crate::language::eval::{List, Set, Value};
use crate::language::value::Row;
use crate::limits;

/// The words of a view's memory. This is the address of the elements.
pub(super) const FIRST: usize = 0;
/// Their count, which the code may change if the view is of a whole local. Of a set, the rows of its frame. 0 if void.
pub(super) const LENGTH: usize = 1;
/// 0 unless the code may write. Then it is a list's capacity, or the address of a set's count.
pub(super) const ROOM: usize = 2;
/// The length that the list itself knows of, or the columns of a set's frame.
pub(super) const EXTRA: usize = 3;
/// The words of the keys that lead to the collection begin here.
pub(super) const KEYS: usize = 4;

pub(super) struct View {
    /// `None` for what is held, which never changes.
    pub local: Option<Slot>,
    /// Without any, it is of a whole local, and the only such view of its form.
    pub has_keys: bool,
    pub form: Form,
    pub address: Address,
}

impl Machine<'_, '_> {
    /// Shows `whole`, to which `keys` lead, for reading.
    pub fn aim(&self, view: usize, whole: &Value, keys: &[Source]) {
        let view = &self.unit.parts.views[view];
        if let Some((_, extent)) = locate_in(whole, self.evaluator.instance).filter(|(form, _)| *form == view.form) {
            let extra = if view.form == Form::Bits { extent.cols } else { extent.rows };
            self.point(view, [extent.first, extent.rows, 0, extra], keys);
        }
    }

    /// The same for writing, if nothing on the way from the view's local is shared. Gives the elements' address.
    pub fn aim_for_writing(&mut self, view: usize, keys: &[Source]) -> Option<usize> {
        let view = &self.unit.parts.views[view];
        let mut whole = &mut self.evaluator.locals[view.local?];
        for key in keys {
            let (Value::List(List::Items(row)), Source::Scalar(_, address)) = (whole, key) else { return None };
            let Row::Values(items) = Arc::get_mut(row)? else { return None };
            whole = items.get_mut(self.memory[*address].get() as usize)?;
        }
        let words = writable(whole, view.form, self.evaluator.instance.program.origin)?;
        self.point(view, words, keys);
        Some(words[FIRST])
    }

    fn point(&self, view: &View, words: [usize; KEYS], keys: &[Source]) {
        self.write_all(view.address, words);
        let mut put = writer(self.memory, view.address + KEYS);
        for key in keys {
            if let Source::Scalar(kind, address) = key {
                for word in &self.memory[*address..][..kind.width()] {
                    put(word.get());
                }
            }
        }
    }

    /// Tells the lists of what the code has pushed and popped. That must come before anything else looks at a local.
    #[inline]
    pub fn settle_lengths(&mut self) {
        for view in &self.unit.parts.stacks {
            let view = &self.unit.parts.views[*view];
            if self.read(view.address + ROOM) != 0
                && self.read(view.address + LENGTH) != self.read(view.address + EXTRA)
            {
                self.settle_length(view);
            }
        }
    }

    fn settle_length(&mut self, view: &View) {
        let (first, length) = (self.read(view.address + FIRST) as usize, self.read(view.address + LENGTH) as usize);
        self.write(view.address + EXTRA, length as i64);
        let local = view.local.and_then(|slot| self.evaluator.locals.get_mut(slot));
        let Some(Value::List(List::Items(row))) = local else { unreachable!("a view is voided with its local") };
        let Some(Row::Words(_, words)) = Arc::get_mut(row) else { unreachable!("only what is not shared is written") };
        assert!(words.as_ptr().addr() == first && length <= words.capacity());
        // SAFETY: it is within the capacity, and the code has written each word by which it raised the length.
        unsafe { words.set_len(length) };
    }

    /// Voids the views of the locals that `is_affected` picks, whose arrays may have moved.
    #[inline]
    pub fn void_views(&self, is_affected: impl Fn(Slot) -> bool) {
        for view in self.unit.parts.views.iter().filter(|view| view.local.is_some_and(&is_affected)) {
            self.write_all(view.address + LENGTH, [0, 0]);
        }
    }

    /// Stops the code writing to a value of which some part now has a second owner.
    #[inline]
    pub fn note_shared(&self, source: &Source) {
        let Source::Local(slot) = *source else { return };
        for view in self.unit.parts.views.iter().filter(|view| view.local == Some(slot)) {
            self.write(view.address + ROOM, 0);
        }
    }
}

/// The first words of a view that writes to `whole`.
fn writable(whole: &mut Value, form: Form, origin: i64) -> Option<[usize; KEYS]> {
    match whole {
        Value::List(List::Items(row)) => {
            let Row::Words(kind, words) = Arc::get_mut(row)? else { return None };
            let room = words.capacity().min(limits::COLLECTION);
            (form == Form::Words(*kind))
                .then(|| [words.as_mut_ptr().expose_provenance(), words.len(), room, words.len()])
        }
        Value::Set(set) if form == Form::Bits && matches!(**set, Set::Cells(..)) => {
            let Set::Cells(cells, count) = Arc::get_mut(set)? else { return None };
            let (frame, count) = (cells.frame, std::ptr::from_mut(count).expose_provenance());
            let is_suited = frame.origin == origin && frame.cells() < limits::COLLECTION;
            is_suited.then(|| [cells.words.as_mut_ptr().expose_provenance(), frame.rows, count, frame.cols])
        }
        _ => None,
    }
}
