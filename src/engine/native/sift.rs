//! Runs the code that tests each move against a `Sieve`.

use super::{Invocation, Kernel, Status};
use crate::diagnostic::Result;
use crate::engine::graph::{Batch, NARROW_LEVEL, Sieve, SieveForm, Sifted, Sifter};

/// The part of an `Invocation` that only such code uses.
#[repr(C)]
pub(super) struct SieveFields {
    pub table: *mut u8,
    /// How far below `u32::MAX` the cost of the states is.
    pub headroom: u64,
    /// How many more levels to complete. If there are any, the states are the start of the targets.
    pub levels: u64,
    /// All the moves of the states before `position`.
    pub edges: u64,
    /// As `found`, with the moves of the state at `position`. The sieve has them, and would not let them pass again.
    pub written: u64,
}

impl SieveFields {
    pub const UNUSED: Self = Self { table: std::ptr::null_mut(), headroom: 0, levels: 0, edges: 0, written: 0 };

    #[inline]
    fn of(sieve: &mut Sieve<'_>) -> Self {
        let (table, now) = match sieve {
            Sieve::Bits(bits) => (bits.as_mut_ptr().cast(), 0),
            Sieve::SmallAmounts { most, .. } => (most.as_mut_ptr(), 0),
            Sieve::LargeAmounts { most, .. } => (most.as_mut_ptr().cast(), 0),
            Sieve::Costs { bars, now, .. } => (bars.as_mut_ptr().cast(), *now),
        };
        Self { table, headroom: (u32::MAX - now).into(), ..Self::UNUSED }
    }
}

impl Kernel {
    /// `None` until the states that it was wanted for would have paid for compiling it, unless `at_once`.
    #[inline]
    pub fn sifter(&self, form: SieveForm, states: usize, at_once: bool) -> Option<&dyn Sifter> {
        let function = &*self.function;
        if function.sifting(form).is_none() {
            // A call costs about as much as a narrow level.
            if !at_once && !function.repays_sifting(form, (states + NARROW_LEVEL) as u64) {
                return None;
            }
            self.instance.meter.compiling(|| function.compile_sifting(form))?;
        }
        Some(self)
    }

    /// The invocation's states must be this case's own, its sieve of that form, and it must have a mark for each level.
    #[inline]
    fn run_sifting(&self, invocation: &mut Invocation, form: SieveForm, passed: &mut Batch) -> Result<Sifted> {
        let code = self.function.sifting(form).expect("`sifter` compiled it");
        let (slack, has_costs) = (self.function.slack, form.has_costs());
        assert!(!has_costs || passed.costs.len() == passed.targets.len());
        let mut room = slack + 64;
        // The state at which it last stopped, and where the moves of that begin.
        let (mut stopped_at, mut finished) = (0, passed.targets.len());
        loop {
            let capacity = self.reserve_edges(passed, room, has_costs)?;
            invocation.targets = passed.targets.as_mut_ptr();
            invocation.costs = passed.costs.as_mut_ptr();
            invocation.found = passed.targets.len() as u64;
            invocation.limit = (capacity - slack) as u64;
            if invocation.sieve.levels > 0 {
                invocation.states = invocation.targets;
            }
            // SAFETY: the code was compiled for this form of sieve and for states of one word, and masks each index into the
            // table. There is room for `slack` edges past the limit, which it tests at each state and at each edge in a
            // loop. It has written the first `written` edges.
            let status = unsafe {
                let status = code.call(invocation);
                passed.targets.set_len(invocation.sieve.written as usize);
                passed.costs.set_len(if has_costs { invocation.sieve.written as usize } else { 0 });
                status
            };
            if invocation.position != stopped_at {
                (stopped_at, finished) = (invocation.position, invocation.found as usize);
            }
            if status != Status::Full {
                let unfinished = passed.targets.len() - finished;
                let (states, edges) = (invocation.position as usize, invocation.sieve.edges);
                return Ok(Sifted { states, edges, has_bailed: status == Status::Bailed, unfinished });
            }
            room = capacity + 1;
        }
    }
}

impl Sifter for Kernel {
    fn sift(&self, states: &[u64], mut sieve: Sieve<'_>, passed: &mut Batch) -> Result<Sifted> {
        let form = sieve.form();
        let mut invocation = Invocation { sieve: SieveFields::of(&mut sieve), ..self.invocation(states) };
        self.run_sifting(&mut invocation, form, passed)
    }

    fn sift_levels(
        &self,
        queue: &mut Batch,
        mut sieve: Sieve<'_>,
        most_levels: usize,
        sizes: &mut Vec<u32>,
    ) -> Result<Sifted> {
        let form = sieve.form();
        assert!(most_levels > 0 && !form.has_costs());
        sizes.clear();
        sizes.resize(most_levels, 0);
        let mut invocation = Invocation {
            marks: sizes.as_mut_ptr(),
            sieve: SieveFields { levels: most_levels as u64, ..SieveFields::of(&mut sieve) },
            ..self.invocation(&queue.targets)
        };
        let sifted = self.run_sifting(&mut invocation, form, queue);
        sizes.truncate(most_levels - invocation.sieve.levels as usize);
        sifted
    }
}
