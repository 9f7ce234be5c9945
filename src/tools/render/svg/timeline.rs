//! When each move happens, in an animation that loops.

use indexmap::IndexMap;

/// In moves: how long the start is shown, and the end.
const PAUSES: (f64, f64) = (1.5, 3.0);
const SECONDS_A_MOVE: f64 = 0.7;
/// A longer route plays faster.
const LONGEST_SECONDS: f64 = 40.0;
/// The share of a move's time that its pieces take to travel.
const TRAVEL: f64 = 0.75;

pub(super) struct Timeline {
    pub moves: usize,
}

impl Timeline {
    pub fn new(moves: usize) -> Self {
        Self { moves }
    }

    fn length(&self) -> f64 {
        PAUSES.0 + self.moves as f64 + PAUSES.1
    }

    /// The share of the loop that has gone when the move at `index` has come `progress` of its way.
    pub fn time(&self, index: usize, progress: f64) -> f64 {
        (PAUSES.0 + index as f64 + progress * TRAVEL) / self.length()
    }

    /// An animation element. Each of `keys` is a time and the value then, and the first must be at 0.
    pub fn animate(&self, opening: &str, keys: &[(f64, String)]) -> String {
        let seconds = (self.length() * SECONDS_A_MOVE).min(LONGEST_SECONDS);
        let times: Vec<String> = keys.iter().map(|key| ((key.0 * 1e6).round() / 1e6).to_string()).collect();
        let (times, values) = (times.join(";"), keys.iter().map(|key| key.1.as_str()).collect::<Vec<&str>>().join(";"));
        format!(r#"<{opening} dur="{seconds:.2}s" repeatCount="indefinite" keyTimes="{times}" values="{values}"/>"#)
    }

    /// Shows each element of markup during the states for which `markup` gives it.
    pub fn show(&self, markup: impl Fn(usize) -> Vec<String>) -> String {
        let mut spans: IndexMap<String, Vec<(usize, usize)>> = IndexMap::new();
        for state in 0..=self.moves {
            for element in markup(state) {
                let spans = spans.entry(element).or_default();
                let first = spans.pop_if(|span| span.1 >= state).map_or(state, |span| span.0);
                spans.push((first, state + 1));
            }
        }
        spans.iter().map(|(element, spans)| self.during(element, spans) + "\n").collect()
    }

    /// Each span is the first state that shows `element`, and the first that no longer does.
    pub fn during(&self, element: &str, spans: &[(usize, usize)]) -> String {
        if spans == [(0, self.moves + 1)] {
            return element.to_owned();
        }
        let at_first = if spans.first().is_some_and(|span| span.0 == 0) { "visible" } else { "hidden" };
        let changes = spans.iter().flat_map(|span| [(span.0, "visible"), (span.1, "hidden")]);
        let changes = changes.filter(|(state, _)| (1..=self.moves).contains(state));
        let keys =
            [(0.0, at_first)].into_iter().chain(changes.map(|(state, shown)| (self.time(state - 1, 0.5), shown)));
        let keys: Vec<(f64, String)> = keys.map(|(time, shown)| (time, shown.to_owned())).collect();
        let animation = self.animate(r#"animate attributeName="visibility" calcMode="discrete""#, &keys);
        format!(r#"<g visibility="{at_first}">{animation}{element}</g>"#)
    }
}
