//! The searches that skip states against the reference engine, on random specs that are too small to need them.

use std::process::Command;

use mazelang::Engine;

use super::puzzle_writer::random_puzzle;
use super::spec_writer::random_spec;
use super::{load, on, seeds};

/// Makes every query use one search from its first state, with every heuristic. It holds for a whole process.
const SWITCH: &str = "MAZE_TEST_SEARCH";
const SEARCHES: [&str; 4] = ["dfs", "greedy", "astar", "idastar"];

/// True if this process has the switch on. Otherwise runs the calling test again for each search, in one that has.
pub(super) fn is_forced() -> bool {
    if std::env::var_os(SWITCH).is_some() {
        return true;
    }
    let test = std::thread::current().name().expect("a test's thread has its name").to_owned();
    for search in SEARCHES {
        let mut command = Command::new(std::env::current_exe().unwrap());
        let ran = command.args(["--exact", &test]).env(SWITCH, search).output().unwrap();
        let report = String::from_utf8_lossy(&ran.stdout);
        assert!(ran.status.success() && report.contains("1 passed"), "{SWITCH}={search}\n{report}");
    }
    false
}

#[test]
fn every_search_gives_the_same_answers() {
    const PRINTS: [&str; 3] = [
        "print reachable(), reachable(within: 3), reachable(to: me == remotest)",
        "print shortest() otherwise -1, shortest(within: 4) otherwise -1, shortest(to: me == remotest) otherwise -1",
        "print shortest() otherwise -1, route() otherwise [], route(to: me == remotest) otherwise []",
    ];
    if !is_forced() {
        return;
    }
    let mut compared = 0;
    // Analysing these specs with no limit on work is slow, so each search gets its own share of them.
    let is_own = |seed: u64| std::env::var(SWITCH).is_ok_and(|search| search == SEARCHES[seed as usize % 4]);
    for (seed, mut random) in seeds(60).filter(|(seed, _)| is_own(*seed)) {
        let text = format!(
            "{}\nlet remotest = max(seen(me)) otherwise top_left\n{}",
            random_spec(&mut random),
            PRINTS[seed as usize % 3]
        );
        let spec = load(&text);
        let Ok(expected) = spec.run("", &on(Engine::Reference).max_states(1_200)) else { continue };
        let found = spec.run("", &on(Engine::Auto).threads(1 + seed as usize / 4 % 2));
        assert_eq!(found.map_err(|error| error.to_string()), Ok(expected), "seed {seed}:\n{text}");
        compared += 1;
    }
    assert!(compared > 4, "{compared}");
}

#[test]
fn every_search_gives_the_same_first_route_where_things_are_pushed_or_permuted() {
    if !is_forced() {
        return;
    }
    let mut solved = 0;
    for (seed, mut random) in seeds(60) {
        let text = random_puzzle(&mut random) + "print reachable(), shortest() otherwise -1, route() otherwise []";
        let spec = load(&text);
        let Ok(expected) = spec.run("", &on(Engine::Reference).max_states(3_000)) else { continue };
        let found = spec.run("", &on(Engine::Auto).threads(1 + seed as usize % 2));
        assert_eq!(found.map_err(|error| error.to_string()).as_ref(), Ok(&expected), "seed {seed}:\n{text}");
        solved += usize::from(expected[0].starts_with("true"));
    }
    assert!(solved > 12, "{solved}");
}
