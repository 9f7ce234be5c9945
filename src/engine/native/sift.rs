//! Runs the code that tests each move against a `Sieve`.

use super::{Invocation, Kernel, Status};
use crate::diagnostic::Result;
use crate::engine::graph::{Batch, NARROW_LEVEL, Sieve, SieveKind, Sifted, Sifter};

/// The part of an `Invocation` that only such code uses.
#[repr(C)]
pub(super) struct SieveFields {
    pub table: *mut u8,
    /// The table's last index, which as a mask keeps any index inside it.
    pub last: u64,
    pub budget_bits: u64,
    /// The mask of those bits.
    pub budget: u64,
    pub headroom: u64,
    /// 1 if a cost passes that equals the least so far.
    pub tie: u64,
    /// How many more levels to complete. If there are any, the states are the start of the targets.
    pub levels: u64,
    /// All the moves of the states before `position`.
    pub edges: u64,
    /// As `found`, with the moves of the state at `position`. The sieve has them, and would not let them pass again.
    pub written: u64,
}

impl SieveFields {
    pub const UNUSED: Self = Self {
        table: std::ptr::null_mut(),
        last: 0,
        budget_bits: 0,
        budget: 0,
        headroom: 0,
        tie: 0,
        levels: 0,
        edges: 0,
        written: 0,
    };

    #[inline]
    fn of(sieve: &mut Sieve<'_>) -> Self {
        match sieve {
            Sieve::Bits(bits) => Self::of_table(bits),
            Sieve::SmallAmounts { most, budget_bits } => Self::of_table(most).with_budget(*budget_bits),
            Sieve::LargeAmounts { most, budget_bits } => Self::of_table(most).with_budget(*budget_bits),
            Sieve::Costs { most, headroom, passes_ties } => {
                Self { headroom: (*headroom).into(), tie: (*passes_ties).into(), ..Self::of_table(most) }
            }
        }
    }

    fn of_table<T>(table: &mut [T]) -> Self {
        assert!(table.len().is_power_of_two());
        Self { table: table.as_mut_ptr().cast(), last: table.len() as u64 - 1, ..Self::UNUSED }
    }

    fn with_budget(self, bits: u32) -> Self {
        Self { budget_bits: bits.into(), budget: (1 << bits) - 1, ..self }
    }
}

impl Kernel {
    /// `None` until the states that it was wanted for would have paid for compiling it, unless `at_once`.
    #[inline]
    pub fn sifter(&self, kind: SieveKind, states: usize, at_once: bool) -> Option<&dyn Sifter> {
        let function = &*self.function;
        // A call costs about as much as a narrow level.
        if function.sifting(kind).is_none()
            && (at_once || function.repays_sifting(kind, (states + NARROW_LEVEL) as u64))
        {
            self.instance.meter.compiling(|| function.compile_sifting(kind));
        }
        function.sifting(kind).map(|_| self as &dyn Sifter)
    }

    /// The invocation's states must be this case's own, and it must have a mark for each of its levels.
    #[inline]
    fn run_sifting(&self, invocation: &mut Invocation, kind: SieveKind, passed: &mut Batch) -> Result<Sifted> {
        let code = self.function.sifting(kind).expect("`sifter` compiled it");
        let (slack, has_costs) = (self.function.slack, kind == SieveKind::Costs);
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
            // SAFETY: the code was compiled for this kind of sieve and for states of one word, and masks each index into the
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
        let kind = sieve.kind();
        let mut invocation = Invocation { sieve: SieveFields::of(&mut sieve), ..self.invocation(states) };
        self.run_sifting(&mut invocation, kind, passed)
    }

    fn sift_levels(
        &self,
        queue: &mut Batch,
        mut sieve: Sieve<'_>,
        most_levels: usize,
        sizes: &mut Vec<u32>,
    ) -> Result<Sifted> {
        let kind = sieve.kind();
        assert!(most_levels > 0 && kind != SieveKind::Costs);
        sizes.clear();
        sizes.resize(most_levels, 0);
        let mut invocation = Invocation {
            marks: sizes.as_mut_ptr(),
            sieve: SieveFields { levels: most_levels as u64, ..SieveFields::of(&mut sieve) },
            ..self.invocation(&queue.targets)
        };
        let sifted = self.run_sifting(&mut invocation, kind, queue);
        sizes.truncate(most_levels - invocation.sieve.levels as usize);
        sifted
    }
}
