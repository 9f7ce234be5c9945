//! Enters a compiled loop, and keeps the values that its code cannot.

use std::any::Any;
use std::borrow::Cow;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::Relaxed;

use smallvec::{SmallVec, smallvec};

use super::cursor::{Cursor, Repeat};
use super::kind::Kind;
use super::unit::{Address, Entry, Exit, ROUNDS, Reason, START, Sink, Source, Status, TOTAL, Tally, Unit};
use super::{LoopLog, MANY_CALLS, MOST_SURPRISES};
use crate::diagnostic::Problem;
use crate::engine::puzzle::{Cause, Fallback};
use crate::language::check::Slot;
use crate::language::eval::{Control, Evaluator, Operands, Outcome, Progress, Total, Value};

/// Gives the number of the exit that it took.
type EntryPoint = unsafe extern "C" fn(*mut Machine<'_, '_>, *const Cell<i64>) -> u64;

/// A sum that starts below this cannot overflow by small terms within the limit on loops.
const MODEST_SUM: u64 = 1 << 62;

pub(super) struct Machine<'m, 'e> {
    pub unit: &'m Unit<'m>,
    pub evaluator: &'m mut Evaluator<'e>,
    pub memory: &'m [Cell<i64>],
    pub held: Vec<Value>,
    pub temporaries: SmallVec<[Value; 8]>,
    /// One for each loop over a collection, outermost first.
    pub cursors: Vec<Cursor>,
    /// One for each loop over a collection that is held.
    pub repeats: Vec<Repeat>,
    pub totals: Vec<Total>,
    /// How many locals the evaluator had on entry.
    pub outer_locals: usize,
    /// Of a statement that cannot be run again.
    pub error: Option<Problem>,
    /// How often each call was made. Empty unless that is wanted.
    call_counts: Vec<u64>,
    /// It may not unwind through compiled code.
    panic: Option<Box<dyn Any + Send>>,
}

/// `None` if the unit was compiled for other values than those at hand.
pub(super) fn run(
    unit: &Unit<'_>,
    evaluator: &mut Evaluator<'_>,
    progress: &mut Progress<'_>,
    log: &dyn LoopLog,
) -> Option<Outcome<Control>> {
    if Entry::of(progress, unit.entry.tally != Some(Tally::Boxed)) != unit.entry {
        return None;
    }
    let parts = &unit.parts;
    let memory: SmallVec<[Cell<i64>; 128]> = smallvec![Cell::new(0); parts.memory_words];
    let mut machine = Machine {
        unit,
        outer_locals: evaluator.locals.len(),
        evaluator,
        memory: &memory,
        held: Vec::with_capacity(parts.held.len()),
        temporaries: smallvec![Value::Bool(false); parts.temporaries],
        cursors: std::iter::repeat_with(Cursor::default).take(parts.cursors).collect(),
        repeats: vec![Repeat::default(); parts.repeats],
        totals: vec![Total::Count(0); parts.totals],
        error: None,
        call_counts: vec![0; if log.wants_fallbacks() { parts.calls.len() } else { 0 }],
        panic: None,
    };
    machine.hold_values()?;
    if machine.take_over(progress).is_none() {
        return Some(Ok(Control::Next));
    }
    machine.write(ROUNDS, machine.evaluator.rounds as i64);
    // SAFETY: the code has this signature. It was compiled for this memory, and for tables of the forms that
    // `hold_values` found, which live as long as the machine. The calls keep its views and cursors valid.
    let exit = unsafe {
        let entry = std::mem::transmute::<*const u8, EntryPoint>(unit.code.entry());
        entry(&raw mut machine, memory.as_ptr())
    };
    if let Some(panic) = machine.panic.take() {
        resume_unwind(panic);
    }
    machine.evaluator.rounds = machine.read(ROUNDS) as u64;
    machine.settle_lengths();
    let exit = &parts.exits[exit as usize];
    if log.wants_fallbacks() {
        machine.tell(log, exit);
    }
    Some(machine.resume(exit, progress))
}

/// What compiled code calls, with the number of one of its `Call`s.
pub(super) extern "C" fn call_back(machine: &mut Machine<'_, '_>, call: u64) -> Status {
    machine.evaluator.rounds = machine.read(ROUNDS) as u64;
    if let Some(count) = machine.call_counts.get_mut(call as usize) {
        *count += 1;
    }
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        machine.settle_lengths();
        machine.perform(&machine.unit.parts.calls[call as usize].0)
    }));
    machine.write(ROUNDS, machine.evaluator.rounds as i64);
    match outcome {
        Ok(Ok(())) => Status::Done,
        Ok(Err(status)) => status,
        Err(panic) => {
            machine.panic = Some(panic);
            Status::Failed
        }
    }
}

/// Writes words one after another.
pub(super) fn writer(memory: &[Cell<i64>], mut address: Address) -> impl FnMut(i64) {
    move |word| {
        memory[address].set(word);
        address += 1;
    }
}

impl Machine<'_, '_> {
    #[inline]
    pub fn read(&self, address: Address) -> i64 {
        self.memory[address].get()
    }

    #[inline]
    pub fn write(&self, address: Address, word: i64) {
        self.memory[address].set(word);
    }

    #[inline]
    pub fn write_all<const N: usize>(&self, address: Address, words: [usize; N]) {
        for (own, word) in self.memory[address..][..N].iter().zip(words) {
            own.set(word as i64);
        }
    }

    /// Says what has kept the evaluator busy.
    fn tell(&self, log: &dyn LoopLog, exit: &Exit<'_>) {
        for ((_, span), count) in self.unit.parts.calls.iter().zip(&self.call_counts) {
            if *count > MANY_CALLS {
                log.note_fallback(Fallback { span: *span, cause: Cause::Collection }, *count);
            }
        }
        if exit.reason == Reason::Surprise
            && self.unit.is_cautious
            && self.unit.surprises.load(Relaxed) > MOST_SURPRISES
        {
            log.note_fallback(Fallback { span: exit.span, cause: Cause::Unforeseen }, 1);
        }
    }

    fn hold_values(&mut self) -> Option<()> {
        for held in &self.unit.parts.held {
            let value = held.recipe.value(self.evaluator, &self.held);
            if !held.shape.admits(value.as_ref(), &mut writer(self.memory, held.address)) {
                return None;
            }
            self.held.push(value.unwrap_or(Value::Bool(false)));
        }
        for table in &self.unit.parts.tables {
            let (form, extent) = table.of.locate(self.evaluator.instance, &self.held).unzip();
            if form != table.form {
                return None;
            }
            if let Some(extent) = extent {
                self.write_all(table.address, [extent.first, extent.rows, extent.cols]);
            }
        }
        Some(())
    }

    /// `None`, with nothing taken, if the total so far is one that only the evaluator keeps.
    fn take_over(&mut self, progress: &mut Progress<'_>) -> Option<()> {
        let items = match progress {
            Progress::While(rounds) => {
                self.write(START, **rounds as i64);
                return Some(());
            }
            Progress::For(items) => items,
            Progress::Clause(items, total) => {
                self.take_total(total)?;
                items
            }
        };
        if let Some(walk) = &self.unit.parts.walk {
            self.begin(walk, std::mem::take(items));
        } else if let Some((first, last)) = items.range() {
            self.write(START, first);
            self.write(START + 1, last);
        }
        Some(())
    }

    fn take_total(&mut self, total: &mut Total) -> Option<()> {
        let words = match &*total {
            _ if self.unit.entry.tally == Some(Tally::Boxed) => {
                let length = if let Total::Items { items, .. } = total { items.len() } else { 0 };
                std::mem::swap(total, &mut self.totals[0]);
                [length as i64, 0]
            }
            Total::Count(so_far) | Total::Sum(Ok(so_far)) if so_far.unsigned_abs() < MODEST_SUM => [*so_far, 0],
            Total::Extreme { best: Some(best), .. } => [best.int().ok()?, 1],
            Total::Extreme { best: None, is_least } => [if *is_least { i64::MAX } else { i64::MIN }, 0],
            Total::Until(_) => [0, 0],
            Total::Count(_) | Total::Sum(_) | Total::Items { .. } => return None,
        };
        self.write(TOTAL, words[0]);
        self.write(TOTAL + 1, words[1]);
        Some(())
    }

    /// Looks at a value, which stays where it is.
    #[inline(always)]
    pub fn peek(&self, source: &Source) -> Cow<'_, Value> {
        match source {
            Source::Scalar(kind, address) => Cow::Owned(self.scalar(kind, *address)),
            Source::Held(held) => Cow::Borrowed(&self.held[*held]),
            Source::Local(slot) => Cow::Borrowed(&self.evaluator.locals[*slot]),
            Source::Temporary(number) => Cow::Borrowed(&self.temporaries[*number]),
        }
    }

    #[inline(always)]
    pub fn take(&mut self, source: &Source) -> Value {
        match source {
            Source::Scalar(kind, address) => self.scalar(kind, *address),
            Source::Held(held) => self.held[*held].clone(),
            Source::Local(slot) => {
                self.note_shared(source);
                self.evaluator.locals[*slot].clone()
            }
            Source::Temporary(number) => std::mem::replace(&mut self.temporaries[*number], Value::Bool(false)),
        }
    }

    #[inline(always)]
    fn scalar(&self, kind: &Kind, address: Address) -> Value {
        let mut words = self.memory[address..].iter();
        kind.boxed(&mut || words.next().map_or(0, Cell::get))
    }

    #[inline(always)]
    pub fn take_all(&mut self, sources: &[Source]) -> Operands {
        let mut values = Operands::new();
        for source in sources {
            values.push(self.take(source));
        }
        values
    }

    #[inline]
    pub fn put(&mut self, value: Value, sink: &Sink) -> Result<(), Status> {
        match sink {
            Sink::Scalar(kind, address) if kind.unbox(&value, &mut writer(self.memory, *address)) => {}
            Sink::Scalar(..) => return Err(Status::Failed),
            Sink::Local(slot) => self.bind(*slot, value),
            Sink::Temporary(number) => self.temporaries[*number] = value,
        }
        Ok(())
    }

    #[inline]
    pub fn bind(&mut self, slot: Slot, value: Value) {
        self.void_views(|own| own == slot);
        self.evaluator.bind(slot, value);
    }

    pub fn bind_all(&mut self, locals: &[(Slot, Source)]) {
        for (slot, source) in locals {
            let value = self.take(source);
            self.bind(*slot, value);
        }
    }
}
