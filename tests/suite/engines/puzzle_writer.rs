//! Writes small random puzzles that push or permute things, in many spellings.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::templates::{Grammar, Templates};

#[rustfmt::skip]
const GRAMMAR: &Grammar = &[
    ("cost", &["", "", "", "; cost = 0", "; cost = 2", "; cost = 700", "; cost = if d == up then 0 else 3", "; spend(fuel)", "; cost = 1 + fuel", "; lamp = not lamp; cost = if lamp then 1 else 2"], &[]),
    ("end", &["", "", "", "after { cost += 1 }", "after { require lamp or me != top_left }", "after { if me on \"t\" { lamp = true } }"], &[]),
    ("puzzle", &[
        "pieces boxes at \"xw\"\n<shove>\n<shove>\n<end>\ngoal <placed>",
        "pieces boxes at \"xwy\"\n<shove>\n<end>\ngoal <placed>",
        "pieces boxes at \"xwy\" named\n<shove>\n<shove>\ngoal <placed>",
        "pieces boxes at \"xwy\" shaped\n<shove>\n<shove>\ngoal <placed>",
        "var boxes = cells(\"<stock>\")\n<carry>\n<carry>\n<end>\ngoal <heaped>",
        "move m(d in orthogonal) { step(me, d); if me on \"xy\" { require me + d on \".St\"; board[me] = if me on \"y\" then \"t\" else \".\"; board[me + d] = if me + d on \"t\" then \"y\" else \"x\" }<cost> }\ngoal len(cells(\"x\")) == 0",
        "pieces boxes at \"xw\"\npiece crate at \"y\"\n<shove>\nmove m<n>(d in orthogonal) { push(me, d, crate)<cost> }\ngoal crate on \"t\" and <placed>",
    ], &[]),
    ("stock", &["xw", "xwy"], &[]),
    ("n", &["NUMBER"], &[]),
    ("shove", &[
        "move m<n>(d in orthogonal) { push(me, d, boxes)<cost> }",
        "move m<n>(d in orthogonal) { cost = if me + d in boxes then 1 else 0; push(me, d, boxes) }",
        "move m<n>(d in orthogonal) { if me + d in boxes { push(boxes[me + d], d, boxes) }; step(me, d)<cost> }",
        "move m<n>(d in orthogonal) { if me + d in boxes { slide(boxes[me + d], d) }; step(me, d)<cost> }",
        "move m<n>(d in orthogonal) { let back = me - d; step(me, d); if back in boxes { step(boxes[back], d) }<cost> }",
        "move m<n>(d in orthogonal) { push(me, d, boxes); for b in boxes { if b on \"t\" { remove(b) } }<cost> }",
        "move m<n>(d in orthogonal) { step(me, d)<cost> }",
        "move m<n>(b in boxes, d in orthogonal) { slide(b, d)<cost> }",
        "move m<n>(b in boxes, d in orthogonal) { step(b, d)<cost> }",
        "move m<n>(b in boxes, d in orthogonal) { require open(b + d); b += d<cost> }",
        "move m<n>(b in boxes, d in orthogonal) { require b + d in boxes; remove(boxes[b + d]); step(b, d * 2)<cost> }",
        "move m<n>(d in [left, up]) { tilt(boxes, d)<cost> }",
        "move m<n>(b in boxes, d in [up]) { let c = b + dir(0, 0); b = me; me = c<cost> }",
    ], &[]),
    ("placed", &[
        "all(b on \"t\" for b in boxes)", "all(t in boxes for t in cells(\"t\"))", "cells(boxes) == cells(\"t\")", "set(boxes) == cells(\"t\")",
        "sorted(boxes) == list(cells(\"t\"))", "len([b for b in boxes if b on \"t\"]) >= 2", "len(cells(\"t\") - cells(boxes)) == 0", "len(boxes) == 0", "len(boxes) <= 1", "len(boxes) == 1",
        "not any(b.row > 1 for b in boxes)", "any(b on \"t\" for b in boxes) and me == top_left", "all(b + right in boxes or b + left in boxes for b in boxes)",
        "top_left in boxes or bottom_right in boxes", "all(b on \"t\" for b in boxes) and (lamp or fuel > 0)", "sum(b.col for b in boxes) < 5",
        "sum(if b on \"t\" then 1 else 0 for b in boxes) == len(boxes)", "2 > sum(manhattan(b, me) for b in boxes if b.row > 1)", "len([t for t in cells(\"t\") if t not in boxes]) != 1",
    ], &[]),
    ("carry", &[
        "move m<n>(d in orthogonal) { step(me, d); if me in boxes { require open(me + d) and me + d not in boxes; boxes = boxes - me + (me + d) }<cost> }",
        "move m<n>(d in orthogonal) { step(me, d); if me in boxes { let c = me; while c in boxes { c += d }; require open(c); boxes -= me; boxes += c }<cost> }",
        "move m<n>(d in orthogonal) { step(me, d); boxes -= me<cost> }",
        "move m<n>(b in boxes, d in orthogonal) { require open(b + d); boxes = boxes - b + (b + d)<cost> }",
        "move m<n>(b in boxes, d in orthogonal) { require b + d in boxes and open(b + d * 2); boxes = boxes - {b, b + d} + (b + d * 2)<cost> }",
        "move m<n>(d in orthogonal) { step(me, d); require me not in boxes or open(me + d); boxes = {if b == me then b + d else b for b in boxes}<cost> }",
        "move m<n>(d in [up]) { require me on \"t\"; boxes += me<cost> }",
    ], &[]),
    ("heaped", &["boxes == cells(\"t\")", "all(b on \"t\" for b in boxes)", "len(boxes - cells(\"t\")) == 0", "len(boxes) == 0", "all(t in boxes for t in cells(\"t\"))", "len({b.row for b in boxes}) == 1", "len(boxes) == 1"], &[]),
    ("tiles", &[
        "piece gap at 0\nmove m(d in orthogonal) { let from = gap; step(gap, d); board[from] = board[gap]; board[gap] = 0<cost> }\ngoal <read>",
        "piece gap at 0\nmove m(d in orthogonal) { let (from, own) = (gap, board[gap]); step(gap, d); board[from] = board[gap]; board[gap] = own<cost> }\ngoal <read>",
        "piece gap at 0\nmove m(d in orthogonal) { let from = gap; step(gap, d); board[from] = board[gap]; board[gap] = 0; cost = board[from] }\ngoal gap == top_left and <read>",
        "piece gap at 0\nmove m(d in orthogonal) { let from = gap; step(gap, d); if d != up { board[from] = board[gap]; board[gap] = 0 } }\ngoal <read>",
        "move m(d in orthogonal) { let gap = cell(0); require inside(gap + d); board[gap] = board[gap + d]; board[gap + d] = 0<cost> }\ngoal <read>",
        "move m(c in cells(), d in [right, down]) { require inside(c + d); let own = board[c]; board[c] = board[c + d]; board[c + d] = own<cost> }\ngoal <read>",
        "move m(c in cells(), d in orthogonal) { require c + d on 0; board[c + d] = board[c]; board[c] = 0<cost> }\ngoal <read>",
        "move m(c in cells(), d in [right]) { require c + d on 0..2; board[c + d] = board[c]<cost> }\ngoal <read>",
        "pieces tiles at 1..5 named\nmove m(t in tiles, d in orthogonal) { step(t, d)<cost> }\ngoal all(t == list(cells())[name(t)] for t in tiles)",
        "var xs: list of 0..5 = tiles()\n<shuffle>\n<shuffle>\ngoal <listed>",
        "var xs: list of 0..2 = [t / 2 for t in tiles()]\n<shuffle>\n<shuffle>\ngoal <listed>",
        "var xs: list of 0..5 = tiles()\nvar gap: 0..5 = index(tiles(), 0)\nmove m(k in [-3, -1, 1, 3]) { require gap + k in 0..5; xs[gap] = xs[gap + k]; gap += k; xs[gap] = 0 }\ngoal <listed>",
        "var xs: list of 0..5 = tiles()\nmove m(k in [-3, -1, 1, 3], d in [up]) { let gap = xs[0]; require gap + k in 0..5; xs[index(xs, gap + k)] = gap; xs[0] = gap + k<cost> }\ngoal <listed>",
        "var xs: list of 0..2 = [t % 3 for t in tiles()]\nmove m(k in 0..5, peg in 0..2, d in [up]) { require all(xs[s] != xs[k] and xs[s] != peg for s in 0..k - 1); xs[k] = peg<cost> }\ngoal all(peg == 1 for peg in xs)",
        "var xs: list of list 3 of 0..5 = [tiles()[0..2], tiles()[3..5]]\nmove roll(r in 0..1) { xs[r] = xs[r][1..2] + [xs[r][0]] }\nmove flip { let own = xs[0][0]; xs[0][0] = xs[1][0]; xs[1][0] = own }\ngoal xs == [[0, 1, 2], [3, 4, 5]]",
    ], &[]),
    ("read", &[
        "tiles() == list(0..5)", "tiles() == (1..5) + [0]", "join(tiles()) == \"012345\"", "all(board[c] == index(list(cells()), c) for c in cells())", "board[top_left] == 3",
        "tiles() == sorted(tiles())", "tiles() in [list(0..5), reversed(0..5)]", "cell(1) + right == cell(2)", "len(cells(1)) == 0", "[t for t in tiles() if t != 0] == list(1..5)",
        "len([k for k in 0..5 if tiles()[k] != k]) <= 2", "sum(abs(tiles()[k] - k) for k in 0..5) == 0", "sum(if tiles()[k] == k then 2 else -1 for k in 0..5) >= 6", "join(tiles(), \", \") == \"1, 0, 2, 3, 4, 5\"",
    ], &[]),
    ("shuffle", &[
        "move m<n>(k in 1..4, d in [up]) { xs = reversed(xs[0..k]) + xs[k + 1..5]<cost> }",
        "move m<n>(d in [up]) { xs = xs[1..5] + [xs[0]]<cost> }",
        "move m<n>(k in 0..4, d in [left]) { let own = xs[k]; xs[k] = xs[k + 1]; xs[k + 1] = own<cost> }",
        "move m<n>(k in 0..3) { require xs[k] > xs[k + 2]; let own = xs[k]; xs[k] = xs[k + 2]; xs[k + 2] = own; cost = own }",
        "move m<n>(k in [-2, 1]) { let gap = index(xs, 0); require gap + k in 0..5; xs[gap] = xs[gap + k]; xs[gap + k] = 0 }",
        "move m<n> { xs = [xs[k] for k in [2, 0, 1, 3, 5, 4]] }",
        "move m<n> { xs[0] = xs[5] }",
    ], &[]),
    ("listed", &["xs == sorted(xs)", "xs == list(0..5)", "all(xs[k] <= xs[k + 1] for k in 0..4)", "xs[0] == 2 and xs[5] == 0", "xs[0..2] == [0, 0, 1] or xs[1] == 5", "1 not in xs", "set(xs) == {0, 1}", "sorted(xs[0..4]) == [0, 1, 2, 3, 5]"], &[]),
];

const EXTRAS: &str = "budget fuel = 4\nvar lamp = false";

pub fn random_puzzle(random: &mut ChaCha8Rng) -> String {
    let wrap = if random.random_bool(0.2) { "wrap" } else { "" };
    let (board, rules) = if random.random_bool(0.6) { (yard(random), "puzzle") } else { (tray(random), "tiles") };
    let rules = Templates::new(GRAMMAR, random).expand(rules, 0);
    let numbered = rules.split("NUMBER").enumerate().map(|(number, part)| format!("{number}{part}"));
    format!("{wrap}\n{board}\n{EXTRAS}\n{}\n", &String::from_iter(numbered)[1..])
}

fn yard(random: &mut ChaCha8Rng) -> String {
    let mut tiles = *b"Sxwyttt#....";
    if random.random() {
        tiles[6] = b'.';
    }
    tiles.shuffle(random);
    let rows = Vec::from_iter(tiles.chunks(4).map(String::from_utf8_lossy)).join("\n");
    let start = if random.random_bool(0.2) { "any of \"S.\"" } else { "\"S\"" };
    format!("board \"\"\"\n{rows}\n\"\"\"\nwall \"#\"\npiece me at {start}")
}

fn tray(random: &mut ChaCha8Rng) -> String {
    let mut tiles = [0, 1, 2, 3, 4, 5];
    tiles.shuffle(random);
    let rows = Vec::from_iter(tiles.chunks(3).map(|row| row.iter().join(" "))).join("\n");
    format!("board numbers \"\"\"\n{rows}\n\"\"\" of 0..5")
}
