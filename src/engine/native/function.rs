//! A routine of the IR with its compiled code.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::translate::Version;
use super::{Executable, Invocation, Purpose, Status, compile};
use crate::engine::graph::SieveForm;
use crate::engine::lower::ir::{Routine, Terminator};

type EntryPoint = unsafe extern "C" fn(*mut Invocation) -> Status;

/// Sifting this many states saves about the time that it takes to compile one instruction.
const STATES_AN_INSTRUCTION: u64 = 500;
/// Cases of different sizes share a routine, but not the form of their sieves.
const MOST_SIEVES: usize = 16;

/// A routine with its code, and with the versions of that which searches have needed for their sieves.
pub(super) struct Function {
    pub plain: Code,
    pub purpose: Purpose,
    /// How many edges it may add after it last tested the limit.
    pub slack: usize,
    pub has_costs: bool,
    routine: Routine,
    /// The value of each constant that is built in.
    fixed: Vec<Option<i64>>,
    instructions: u64,
    /// In the order in which they were first wanted.
    sifting: [OnceLock<LazyCode>; MOST_SIEVES],
}

struct LazyCode {
    form: SieveForm,
    /// The states that it could have been used for.
    missed: AtomicU64,
    code: OnceLock<Option<Code>>,
}

pub(super) struct Code(Executable);

impl Function {
    /// `fixed` has the value of each constant that is built in.
    pub fn compile(routine: &Routine, purpose: Purpose, fixed: &[Option<i64>]) -> Result<Self, String> {
        let edges = routine.blocks.iter().filter(|block| matches!(block.end, Terminator::Emit { .. })).count();
        Ok(Self {
            plain: Code::compile(routine, purpose, None, fixed)?,
            purpose,
            slack: edges + 1,
            has_costs: routine.has_costs,
            routine: routine.clone(),
            fixed: fixed.to_vec(),
            instructions: routine.blocks.iter().map(|block| block.body.len() as u64 + 1).sum(),
            sifting: Default::default(),
        })
    }

    /// The code for a sieve, if it has been compiled.
    #[inline]
    pub fn sifting(&self, form: SieveForm) -> Option<&Code> {
        self.lazy_code(form)?.code.get()?.as_ref()
    }

    /// Notes that there was a use for the code for a sieve, and says whether all such uses would have paid for it.
    pub fn repays_sifting(&self, form: SieveForm, states: u64) -> bool {
        let price = STATES_AN_INSTRUCTION * self.instructions;
        self.lazy_code(form).is_some_and(|lazy| lazy.missed.fetch_add(states, Relaxed) >= price)
    }

    pub fn compile_sifting(&self, form: SieveForm) -> Option<&Code> {
        assert!(self.purpose == Purpose::Moves && form.entries.is_power_of_two());
        let is_suited = self.routine.words == 1 && (self.has_costs || !form.has_costs());
        let compile = || Code::compile(&self.routine, self.purpose, Some(form), &self.fixed).ok();
        self.lazy_code(form).filter(|_| is_suited)?.code.get_or_init(compile).as_ref()
    }

    #[inline]
    fn lazy_code(&self, form: SieveForm) -> Option<&LazyCode> {
        let new = || LazyCode { form, missed: 0.into(), code: OnceLock::new() };
        self.sifting.iter().map(|slot| slot.get_or_init(new)).find(|lazy| lazy.form == form)
    }
}

impl Code {
    fn compile(
        routine: &Routine,
        purpose: Purpose,
        sieve: Option<SieveForm>,
        fixed: &[Option<i64>],
    ) -> Result<Self, String> {
        compile(Version { routine, purpose, sieve, fixed }).map(Self)
    }

    /// # Safety
    ///
    /// The invocation's tables and constants must be those that the code was scheduled with, or like them, and its buffers
    /// must have the room that it describes.
    pub unsafe fn call(&self, invocation: &mut Invocation) -> Status {
        // SAFETY: the code has this signature and lives as long as `self`, and the caller vouches for the invocation.
        unsafe { std::mem::transmute::<*const u8, EntryPoint>(self.0.entry())(invocation) }
    }
}
