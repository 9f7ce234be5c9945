//! Best play against plain minimax, on random games.

use std::collections::HashMap;

use mazelang::Engine;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::{load, on, seeds, tuned_options};

const SPOTS: usize = 7;
const FUEL: usize = 2;

/// A spot, and the fuel left.
type State = (usize, usize);

struct Game {
    starts: Vec<usize>,
    /// From, to, cost and fuel.
    arcs: Vec<[usize; 4]>,
    theirs: Vec<usize>,
    goals: Vec<usize>,
}

/// The cost, the moves of cost 0, and the arcs taken.
type Play = ((usize, usize), Vec<usize>);

impl Game {
    fn random(random: &mut ChaCha8Rng) -> Self {
        let costs: &[usize] = [&[1][..], &[0, 1], &[0, 0, 1, 2, 5]].choose(random).unwrap();
        let mut arcs = Vec::new();
        for _ in 0..random.random_range(8..20) {
            let from = random.random_range(0..SPOTS);
            let least = if random.random_bool(0.7) { (from + 1).min(SPOTS - 1) } else { 0 };
            let to = random.random_range(least..SPOTS);
            arcs.push([from, to, *costs.choose(random).unwrap(), usize::from(random.random_bool(0.2))]);
        }
        let starts = (0..random.random_range(1..3)).map(|_| random.random_range(0..3)).collect();
        let theirs = (0..3).map(|_| random.random_range(0..SPOTS)).collect();
        Self { starts, arcs, theirs, goals: vec![random.random_range(4..SPOTS), SPOTS - 1] }
    }

    fn spec(&self) -> String {
        let Self { starts, arcs, theirs, goals } = self;
        let is_uniform = arcs.iter().all(|arc| arc[2] == 1);
        let mut spec = format!("var spot: 0..{SPOTS} = any of {starts:?}\nbudget fuel = {FUEL}\n");
        for (number, [from, to, cost, fuel]) in arcs.iter().enumerate() {
            let cost = if is_uniform { String::new() } else { format!("; cost = {cost}") };
            spec += &format!("move m{number} {{ require spot == {from}; spend(fuel, {fuel}); spot = {to}{cost} }}\n");
        }
        spec + &format!("opponent spot in {theirs:?}\ngoal spot in {goals:?}\n")
    }

    fn minimax(
        &self,
        (spot, fuel): State,
        left: usize,
        known: &mut HashMap<(State, usize), Option<Play>>,
    ) -> Option<Play> {
        if self.goals.contains(&spot) {
            return Some(((0, 0), Vec::new()));
        }
        if let Some(play) = known.get(&((spot, fuel), left)) {
            return play.clone();
        }
        let mut plays = Vec::new();
        for (number, &[from, to, cost, used]) in self.arcs.iter().enumerate() {
            if left > 0 && from == spot && used <= fuel {
                plays.push(self.minimax((to, fuel - used), left - 1, known).map(|((rest, free), arcs)| {
                    ((rest + cost, free + usize::from(cost == 0)), [vec![number], arcs].concat())
                }));
            }
        }
        let best = if self.theirs.contains(&spot) {
            let all: Option<Vec<Play>> = plays.into_iter().collect();
            all.and_then(|all| all.into_iter().rev().max_by_key(|play| play.0))
        } else {
            plays.into_iter().flatten().min_by_key(|play| play.0)
        };
        known.insert(((spot, fuel), left), best.clone());
        best
    }

    fn best_play(&self, within: usize) -> Option<Play> {
        let plays = self.starts.iter().filter_map(|start| self.minimax((*start, FUEL), within, &mut HashMap::new()));
        plays.min_by_key(|play| play.0)
    }
}

#[test]
fn best_play_is_that_of_minimax() {
    let (mut won, mut lost) = (0, 0);
    for (seed, mut random) in seeds(150) {
        let game = Game::random(&mut random);
        let (mut text, mut expected) = (game.spec(), Vec::new());
        // Play that is won meets no state twice, so twice the number of states is as good as no bound.
        let unbounded = [(2 * SPOTS * (FUEL + 1), String::new())];
        for (within, bound) in (0..6).map(|moves| (moves, format!("within: {moves}"))).chain(unbounded) {
            text += &format!(
                "print reachable({bound}), shortest({bound}) otherwise -1, join(route({bound})) otherwise \"\"\n"
            );
            expected.push(match game.best_play(within) {
                Some(((cost, _), arcs)) => {
                    won += 1;
                    format!("true {cost} {}", arcs.iter().map(|arc| format!("m{arc}")).collect::<String>())
                }
                None => {
                    lost += 1;
                    "false -1 ".to_owned()
                }
            });
        }
        let spec = load(&text);
        let tuned = tuned_options()[seed as usize % 3].clone();
        for (name, options) in [tuned, ("reference", on(Engine::Reference))] {
            assert_eq!(spec.run("", &options).unwrap(), expected, "{name}, seed {seed}:\n{text}");
        }
    }
    assert!(won > 200 && lost > 200, "{won} {lost}");
}

#[test]
fn a_long_game_takes_linear_time_with_a_bound_or_without() {
    let spec = load(
        "var n: 0..100_000 = 100_000
        move take(k in 1..2) { require k <= n; n -= k }
        opponent n % 2 == 1
        goal n == 0
        print shortest(), shortest(within: 4_000_000_000), reachable(within: 49_999)",
    );
    assert_eq!(spec.run("", &on(Engine::Auto)).unwrap(), ["50000 50000 false"]);
}
