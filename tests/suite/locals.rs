//! Writes to the lists, sets and maps of a `fn`, against the standard library's.

use std::collections::{BTreeMap, BTreeSet};

use mazelang::{Options, Spec};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::common::Folder;

fn printed(spec: &str) -> Vec<String> {
    Spec::from_text(spec)
        .and_then(|spec| spec.run("", &Options::new()))
        .unwrap_or_else(|error| panic!("{error}\n{spec}"))
}

fn spaced(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// They grow long enough to change how they are kept, and some of the cells are off the board.
    #[test]
    fn a_set_of_cells_is_the_same_however_it_is_kept(
        rows in 1..40_i64,
        beyond in 0..2_i64,
        edits in prop::collection::vec((any::<bool>(), 0..40_i64, 1..=30_i64), 0..300),
    ) {
        let edits: Vec<_> = edits.into_iter().map(|(adds, row, col)| (adds, 1 + row % (rows + beyond), col)).collect();
        let first: BTreeSet<(i64, i64)> = (1..=rows).flat_map(|row| (1..=3).map(move |col| (row, col))).collect();
        let mut set = first.clone();
        for (adds, row, col) in &edits {
            if *adds { set.insert((*row, *col)) } else { set.remove(&(*row, *col)) };
        }
        let cells = |cells: Vec<&(i64, i64)>| spaced(cells.iter().map(|(row, col)| format!("{row} {col}")));
        let spec = format!(
            "board = [\"xxx\" + \".\" * 27] * {rows}
            fn edited() {{
                let s = cells(\"x\")
                for (adds, r, c) in {edits:?} {{ if adds {{ s += (r, c) }} else {{ s -= (r, c) }} }}
                return s
            }}
            let (s, first) = (edited(), cells(\"x\"))
            print s; print s - first; print first - s; print s + first
            print s == set(list(s)), len(s), [index(s, c) for c in s] == list(0..len(s) - 1), max(s) == max(list(s)) otherwise true"
        );
        let expected = [
            cells(set.iter().collect()),
            cells(set.difference(&first).collect()),
            cells(first.difference(&set).collect()),
            cells(set.union(&first).collect()),
            format!("true {} true true", set.len()),
        ];
        prop_assert_eq!(printed(&spec), expected);
    }

    #[test]
    fn a_map_keeps_its_keys_in_order(writes in prop::collection::vec((0..200_i64, -9..9_i64), 0..300)) {
        let mut map = BTreeMap::new();
        for (key, value) in &writes {
            *map.entry(*key).or_insert(100) += value;
        }
        let spec = format!(
            "fn written() {{
                let m = {{:}}
                for (k, v) in {writes:?} {{ if k in m {{ m[k] += v }} else {{ m[k] = 100 + v }} }}
                return m
            }}
            let m = written()
            print list(m); print values(m); print m == {{k: m[k] for k in m}}"
        );
        prop_assert_eq!(printed(&spec), [spaced(map.keys()), spaced(map.values()), "true".to_owned()]);
    }
}

/// Copying counts towards the limit on loops, so with a copy for each write this would be refused.
#[test]
fn a_write_copies_nothing() {
    let spec = "
        fn peek(row) = row[0]
        fn filled(n) {
            let (table, log, met, last) = ([[0] * n] * 2, [], {}, {:})
            let word = \"\"
            for i in 0..n - 1 {
                table[i % 2][i] = peek(table[i % 2]) + 1
                table[1][0] = max(row[0] for row in table) * 0 + len((log, table)[1]) - 2
                log += [i]
                met += -i
                last[-i] = [i]
                last[0] = (last[0] otherwise []) + [i]
                word += \"ab\"
            }
            return (sum(table[0]), len(log), len(met), len(last), len(last[0]), len(word))
        }
        print filled(60_000)";
    assert_eq!(printed(spec), ["59999 60000 60000 60000 60001 120000"]);
}

#[test]
fn values_and_types_that_double_meet_a_limit() {
    let tuples: String = (1..99).map(|n| format!("let t{n} = (t{0}, t{0})\n", n - 1)).collect();
    let growing = |first: &str, write: &str| {
        format!("fn f() {{ let x = {first}; for _ in 1..999 {{ {write} }}; return x == x }}\nprint f()")
    };
    for spec in [
        format!("let t0 = true\n{tuples}print t98"),
        growing("[1]", "x += x"),
        growing("[]", "x = [x]"),
        growing("{:}[0] otherwise {:}[1] otherwise [1]", "x = (x, x, 1)"),
        growing("{:}", "x[0] = x"),
        growing("\"ab\"", "x *= 9"),
        "print len(combinations(1..99, 50))".to_owned(),
    ] {
        let ran = Folder::with_spec(&spec).maze(&["run", "spec.maze", "--json"]);
        assert!(ran.codes().contains(&"maze::too_large".to_owned()), "{spec}\n{}", ran.stderr);
    }
}

#[test]
fn a_local_learns_its_type_anew_at_each_call_and_from_any_distance() {
    let rule = "var n: 0..3 = 0\nrule r(a) { let xs = []; xs += [a]; n = len(xs) }";
    assert_eq!(printed(&format!("{rule}\nmove p {{ r(1) }}\nmove q {{ r(\"a\") }}\nprint states()")), ["2"]);
    let lets: String = (0..9).map(|n| format!("let x{n} = []; ")).collect();
    let chain: String = (0..8).map(|n| format!("x{n} = x{}; ", n + 1)).collect();
    let spec = format!("fn f() {{ {lets}for _ in 0..9 {{ {chain}x8 = [1] }}; return x0 }}\nprint f() + [\"a\"]");
    assert_eq!(Folder::with_spec(spec).maze(&["check", "spec.maze", "--json"]).codes(), ["maze::type"]);
}
