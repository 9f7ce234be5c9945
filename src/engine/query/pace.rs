//! Finds out by the clock whether a second thread helps with rounds of a few microseconds. That depends on the moves, on
//! the caches and on what else the machine is doing. No answer depends on it.

use crate::platform::Stopwatch;

/// One way is kept for this many states, which is about a millisecond.
const SPELL_STATES: u64 = 1 << 15;
/// The slower way is tried again once in this many spells.
const SPELLS_A_TRIAL: u32 = 12;

#[derive(Default)]
pub(super) struct Pace {
    shares: bool,
    spells: u32,
    /// When this one began, and how many states had been expanded.
    spell: Option<(Stopwatch, u64)>,
    /// Alone, and shared. 0 until it is known.
    seconds_a_state: [f64; 2],
}

impl Pace {
    /// Whether to share a short round, when this many states have been expanded.
    #[inline]
    pub fn shares(&mut self, expanded: u64) -> bool {
        if expanded >= self.spell.map_or(2 * SPELL_STATES, |(_, first)| first + SPELL_STATES) {
            self.end_spell(expanded);
        }
        self.shares
    }

    fn end_spell(&mut self, expanded: u64) {
        if let Some((stopwatch, first)) = self.spell {
            let latest = stopwatch.elapsed().as_secs_f64() / (expanded - first) as f64;
            let known = &mut self.seconds_a_state[usize::from(self.shares)];
            // Whatever disturbs a spell makes it slower, so a quick one is believed at once.
            *known = if *known == 0.0 { latest } else { latest.min(*known * 1.15) };
        }
        self.spells += 1;
        let [alone, shared] = self.seconds_a_state;
        self.shares = (shared < alone) != self.spells.is_multiple_of(SPELLS_A_TRIAL);
        self.spell = Some((Stopwatch::start(), expanded));
    }
}
