//! Writes random specs that use as much of the language as a move can.

use std::iter::repeat;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::templates::{Grammar, Templates};

/// A template that mentions a declaration of `OPTIONAL` is used only in specs that have it.
#[rustfmt::skip]
const GRAMMAR: &Grammar = &[
    ("int", &["0", "1", "2", "-1", "3", "level", "fuel", "spent(fuel)", "me.row", "me.col", "len(boxes)", "len(trail)", "len(keys)", "dials[0]", "rows", "sum(dials)", "len(cars)", "len(stack)", "len(tubes[1])", "note[0]"], &[
        "(<int> + <int>)", "(<int> - <int>)", "(<int> * <int>)", "(<int> / <divisor>)", "(<int> % <divisor>)", "-(<int>)", "abs(<int>)", "sign(<int>)",
        "min(<int>, <int>)", "max(<int>, <int>, <int>)", "gcd(<int>, 6)", "(<cell>).row", "(<cell>).col", "(<dir>).col", "manhattan(<cell>, <cell>)",
        "(if <bool> then <int> else <int>)", "(far[<cell>] otherwise <int>)", "[4, 0, 7][<int> % 3]", "dials[<int> % 3]", "len(<cells>)", "len(<ints>)",
        "sum(<ints>)", "(max(<ints>) otherwise 0)", "(index(<ints>, <int>) otherwise -1)", "code(<tile>)", "sum(c.row for c in <cells>)",
        "(min(c.col * i for c in <cells> for i in <ints> if <bool>) otherwise 9)", "len([i for i in <ints> if i > <int>])", "width(<piece>)", "height(<piece>)",
        "(<ints> + [1])[0]", "(<int> * 3_000_000_007 % 1_000_003)", "[[1, 2], [3, 5]][<int> % 2][<int> % 2]", "len(\"{<int>}\")", "len(join(<ints>))", "number(join(reversed(\"{abs(<int>) * 7}\")))",
        "(<pair>)[0]", "(<cell> + up)[1]", "pow(<int>, 2)", "pow(2, abs(<int>) % 5)", "pow(<int> % 3, <int> % 4)", "(<map>[<int>] otherwise -1)", "len(<map>)", "[[1, 2, 4], [3], [0, 5]][<int> % 3][(<int> * 70_001) % 70_001]", "visits(<ints>)", "sum(k for (k, _) in [<pair>, <pair>])",
        "(sparse[<int> * 100_003] otherwise 5)", "(paired[(<int> * 1_000_003, <tile>)] otherwise 2)", "(counted(<int>) otherwise 0)", "(distances(me, through: <cells>, by: <steps>)[<cell>] otherwise 7)",
        "len(split(\"a.b\", <tile>))", "len(permutations(1..<int> % 3))", "len(combinations(1..4, <int> % 3))", "ints(\"x{<int> % 3}\")[0]", "len(replace(\"abba\", <tile>, \"\"))",
        "len(<text>)", "((number(<text>) otherwise 3) % 100)", "(coined[<text>] otherwise 4)", "(index(scattered, <int> * 1_000_003) otherwise -1)", "(nested[<int> % 3][<int> * 500_009] otherwise 6)",
        "long[<int> * 997 % 5000]", "ragged[<int> % 3][<int> % 1500]", "gcd(<int> * 1001, <int> * 7007)", "(lcm(<int> * 91, <int> * 7007) % 11)", "len(edges[<int> * 1009 % 9000] otherwise [])",
    ]),
    ("divisor", &["2", "3", "4", "-2", "7"], &["(abs(<int>) + 1)", "(-2 - abs(<int>))"]),
    ("bool", &["true", "lamp", "present(me)", "me on \"a\"", "fuel > 1", "me in boxes", "me in trail"], &[
        "(<bool> and <bool>)", "(<bool> or <bool>)", "(not <bool>)", "(<int> < <int>)", "(<int> == <int>)", "(<int> >= <int>)", "(<cell> == <cell>)",
        "(<cell> < <cell>)", "(<dir> == <dir>)", "(<dir> <= <dir>)", "(<cell> on \".b\")", "(<tile> == <tile>)", "(<tile> < <tile>)", "(<tile> in keys)", "inside(<cell>)", "open(<cell>)",
        "free(<cell>)", "fence(<cell>, <dir>)", "can_step(<piece>, <dir>)", "fits(<piece>, <cell>)", "(<cell> in <cells>)", "(<cell> in boxes)",
        "(<cell> in cars)", "(<cell> in cells(<piece>))", "(<int> in <ints>)", "(<cell> in far)", "(<ints> == <ints>)", "(<ints> < <ints>)", "(<cells> == <cells>)",
        "any(c on \"ab\" for c in <cells>)", "all(i < <int> for i in <ints>)", "all(b on \".a\" for b in boxes)", "(board[<cell>] == \"a\" otherwise <bool>)",
        "(tiles() == drawn)", "((<bool>) == (<bool>))", "any([<bool>, <bool>])", "(<dir> in orthogonal)",
        "(<pair> == <pair>)", "(<pair> < <pair>)", "(<pair> in {<pair>, (1, \"a\")})", "(<int> in <map>)", "(<tile> in drawers[<int> % 2])", "(<cell> in ray(<way>))", "(tubes == sorted(tubes))",
        "(<text> == <text>)", "(<text> < <text>)", "(<text> in coined)", "(<tile> in <text>)", "(<int> * 1_000_003 in scattered)", "(<int> * 500_009 in nested[<int> % 3])", "(<ints> in runs)", "(<int> in [0..1, 2..99, 5..4][<int> % 3])",
    ]),
    ("cell", &["me", "me", "top_left", "bottom_right", "mark", "(2, 2)"], &[
        "(<cell> + <dir>)", "(<cell> + <dir>)", "(<cell> - <dir>)", "(<int>, <int>)", "(if <bool> then <cell> else <cell>)", "(min(<cells>) otherwise top_left)", "(max(c for c in <cells> if <bool>) otherwise me)",
        "(cars[<cell>] otherwise me)", "(boxes[<cell>] otherwise me)", "(cell(\"z\") otherwise me)", "(list(boxes) + [me])[0]", "ray(<way>)[0]", "max(ray(<way>))", "drift(<int>)", "(max(<cells>) otherwise me)",
    ]),
    ("dir", &["up", "down", "left", "right", "facing", "facing", "dir(1, 1)"], &[
        "turn(<dir>, <int>)", "-(<dir>)", "(<dir> * <int>)", "(<dir> + <dir>)", "(<cell> - <cell>)", "orthogonal[<int> % 4]", "(if <bool> then <dir> else <dir>)",
        "dir(sign(<int>), 0)", "(arrow(<tile>) otherwise <dir>)",
    ]),
    ("tile", &["\"a\"", "\".\"", "board[me]", "mood"], &["(board[<cell>] otherwise \"#\")", "(if <bool> then <tile> else <tile>)", "lower(<tile>)", "\"a.b\"[<int> % 3]", "(<pair>)[1]", "\"a.b\"[<int> % 2..2][0]"]),
    ("text", &["\"10\"", "\"\"", "\"{me.row}{me.col}\""], &[
        "\"{<int> % 30}{<int> % 20}\"", "\"{<int> * 50_021}\"", "\"{<cell>}\"", "join(<ints>)", "join(<ints>, <tile>)", "(<text> + <tile> + <text>)", "upper(<text>)", "join(reversed(<text>))",
        "(if <bool> then <text> else <text>)", "(<text> + \"ab\")[<int> % 2..1]", "(<text> + \"ab\")[<int> % 2]", "join([<pair>, <pair>])",
    ]),
    ("value", &[], &["<int>", "<int> * 4_000_000_007", "<bool>", "<cell>", "<dir>", "<text>", "<pair>", "<ints>", "list(<cells>)", "(<cell>, <int>, <bool>)", "[<cell>, <cell>]"]),
    ("pair", &["(1, \"a\")", "note"], &["(<int>, <tile>)", "(if <bool> then <pair> else <pair>)", "min(<pair>, <pair>)", "sorted([<pair>, <pair>, <pair>])[1]", "[(0, \".\"), (2, \"b\")][<int> % 2]"]),
    ("map", &["{0: 1, 2: 5}"], &["{<int>: <int>, <int>: 3}", "{i % 3: <int> for i in <ints> if <bool>}", "(if <bool> then <map> else <map>)", "tally(<ints>)", "{k: len(groups([(1, 2), (3, 2)])[k]) for k in [1, 3]}"]),
    ("steps", &["orthogonal", "king", "[right, 2 * down]", "knight"], &["orthogonal"]),
    ("ints", &["[1, 2]", "(0..2)", "dials", "(1..12)", "stack", "tubes[0]"], &[
        "[<int>, <int>]", "(1..<int> % 5)", "(<int> % 3..2)", "[i + <int> for i in <ints> if i != <int>]", "(<ints> + <ints>)", "sorted(<ints>)", "reversed(<ints>)",
        "list({<int>, <int>, 1})", "[b.col for b in boxes]", "[c.row for c in cars]", "[c.col for c in <cells>]", "(if <bool> then <ints> else <ints>)", "[[1], [], [2, 3, 1, 0, 2, 2]][<int> % 3]",
        "(<ints> + [4, 5])[<int> % 2..<int> % 2]", "[3, 1, 4, 1, 5][<int> % 5..<int> % 5]", "stack[0..len(stack) - 2]", "stack[1..len(stack) - 1]", "(<ints> * 2)", "tubes[<int> % 2]", "values(<map>)", "list(<map>)",
        "[c.col for c in ray(<way>)]", "evens(<ints>)",
    ]),
    ("cells", &["cells(\"a\")", "cells(me)", "cells(boxes)", "cells(cars)", "trail", "cells()"], &[
        "{<cell>, <cell>}", "(<cells> - <cell>)", "(<cells> + <cell>)", "(<cells> - <cells>)", "(<cells> + <cells>)", "{c for c in <cells> if c.row > <int>}", "cells(<piece>)",
        "flood(me)", "flood(\"a\", through: \".ab\", by: <steps>)", "flood(cells(<piece>), by: <steps>, through: <cells>)", "set(ray(<way>))", "orbit(<way>)",
    ]),
    ("piece", &["me"], &["me", "other"]),
    ("way", &["up", "down", "left", "right", "facing"], &["orthogonal[<int> % 4]", "<dir>"]),
    ("do", &["step(me, <way>)", "slide(me, <way>)", "step(other, <way>)", "push(me, <way>, boxes)", "push(me, <way>, other)", "tilt(boxes, <way>)", "tilt(cars, <way>)", "spend(fuel)", "refill(fuel)", "lamp = not lamp", "follow(me)", "facing = turn(facing, 1)"], &[
        "require <bool>", "require <bool> otherwise true", "level = <int> % 3", "level = <int> % 3", "lamp = <bool>", "cost = abs(<int>) % 4", "spend(fuel, <int> % 2)", "refill(fuel, <int> % 3)", "me = <cell>",
        "teleport(<piece>, <cell>)", "slide_until(me, <way>, <cells>)", "if <bool> { <do> }", "if <bool> { <do> } else if <bool> { <do> } else { <do> }", "dials[<int> % 3] = <int> % 2",
        "dials = reversed(dials)", "if inside(me + right) { mark = me + right }", "trail = {c for c in <cells> if c.row == top_left.row and inside(c)}", "if me.row == top_left.row { trail += me }", "trail -= <cell>", "if me on \"a\" { <do>; trail += me }", "for c in cells(\"b\") { <do>; board[c] = \"a\" }", "if me + <way> on \"b\" { board[me + right] = \"a\" }",
        "if me on \"ab\" { keys += board[me] }", "keys -= <tile>", "mood = if <bool> then \"a\" else \"v\"", "if me on \"ab\" { board[me] = \"ab.\"[<int> % 3] }",
        "if <bool> { let c = <cell>; if c on \"#\" { board[c] = \".\" } }", "if top_left on \".a\" { board[top_left] = \"a\" }", "for i in <ints> { if <bool> { break }; <do> }",
        "for b in boxes { if <bool> and can_step(b, left) { b += left } }", "if me + down in boxes { remove(boxes[me + down]) }", "if <bool> { remove(other) }", "other = <cell>",
        "if true { let t = <tile>; let s = {}; let ds = {}; for i in 1..<int> % 12 { t = <tile>; s += <int>; ds += <way> }; require t != \"a\" or len(s) != len(ds) }",
        "if true { let t = \"\"; for i in 1..<int> % 12 { t += \"x\" }; cost = len(t) }",
        "if true { let n = <int> % 4; let c = me; while n > 0 and <bool> { n -= 1; c += <way>; <do> }; require open(c) }",
        "if true { let xs = [0, 1]; let s = {}; for c in <cells> { xs[c.col % 2] += 1; s += c }; level = (xs[0] + len(s)) % 3 }",
        "label = \"{<value>}\"", "label = <text>", "if <bool> { label = <text> }", "require <bool> else \"{<int> / 0}\"", "if len(stack) < 3 { stack += [<int> % 2] }", "stack = stack[1..len(stack) - 1]", "stack = [i % 2 for i in (<ints> + [1, 0])[0..<int> % 2]]", "if len(stack) > 1 { stack[1] = <int> % 2 }",
        "while len(stack) > 0 and <bool> { stack = stack[0..len(stack) - 2] }", "if len(tubes[1]) < 2 { tubes[1] += [<int> % 2] }", "tubes[<int> % 2] = [<int> % 2]", "tubes = sorted(tubes)", "tubes = reversed(tubes)",
        "if len(tubes[0]) > 0 { tubes[0][0] = 1 - tubes[0][0] }", "drawers[<int> % 2] += \"ab\"[<int> % 2]", "drawers[0] -= <tile>", "note = (<int> % 2, \"a.\"[<int> % 2])",
        "if true { let (n, t) = <pair>; let (r, c) = <cell>; n += r; require n != c or t == \"a\" }", "for (r, c) in <cells> { require r + c != <int> }",
        "if true { let m = <map>; m[<int>] = 2; let table = [[0, 1]] * 2; table[<int> % 2][<int> % 2] += len(m); cost = sum(table[0]) }",
    ]),
    ("move", &[], &[
        "{ <do>; <do> }", "{ <do> }", "(d in orthogonal) { step(me, d); <do> }", "(d in orthogonal) { <do>; push(me, d, boxes) }", "(b in boxes, d in [left, down, right]) { step(b, d); <do> }",
        "(car in cars, d in if width(car) > 1 then [left, right] else [up, down], n in 1..3) { for i in 1..n { step(car, d) } }", "(car in cars, d in orthogonal) { slide(car, d) }",
        "(n in <ints>) { require n != <int>; level = n % 3 }", "(c in <cells>) { teleport(me, c) }", "(d in king, n in 1..<int> % 4) { <do>; for i in 1..n { step(me, d); <do> }; <do> }",
        "(b in boxes, d in orthogonal) { require b + d in boxes; remove(boxes[b + d]); step(b, d * 2) }", "(d in orthogonal) { slide(me, d) }",
        "((d, n) in [(left, 1), (down, 2), (right, 0)]) { step(me, d); cost = n }", "((r, c) in <cells>) { require r != <int>; teleport(me, (r, c)) }",
    ]),
];

/// A name, and its declarations.
const OPTIONAL: &[(&str, &[&str])] = &[
    ("other", &["piece other at \"O\"", "piece other at any of \"Oa\""]),
    ("boxes", &["pieces boxes at \"x\"", "pieces boxes at \"xO\""]),
    ("cars", &["pieces cars at \"ABCD\" shaped", "pieces cars at \"ABCD\" shaped named"]),
    ("fuel", &["budget fuel = 3", "budget fuel = 1 of 2"]),
    ("level", &["var level: 0..2 = 0", "var level: [-5, 0, 1, 2] = any of [1, 0]"]),
    ("lamp", &["var lamp = false"]),
    ("facing", &["var facing: orthogonal = right", "var facing: king = down"]),
    ("mark", &["var mark = top_left"]),
    ("trail", &["var trail = {top_left}"]),
    ("keys", &["var keys: set of \"ab\" = {}"]),
    ("mood", &["var mood: \"av\" = \"v\""]),
    ("dials", &["var dials: list of 0..1 = [0, 1, 0]"]),
    ("board[top_left] =", &[""]),
];

/// The same, for what would multiply the states too often.
const RARE: &[(&str, &[&str])] = &[
    ("stack", &["var stack: list 0..3 of 0..1 = [1]"]),
    (
        "tubes",
        &[
            "var tubes: list of list 0..2 of 0..1 = [[1], []]",
            "var tubes: list 2..3 of list 0..2 of [0, 1, 7] = [[], [0]]",
        ],
    ),
    ("drawers", &["var drawers: list 2 of set of \"ab\" = [{}, {\"a\"}]"]),
    ("note", &["var note: [(n, t) for n in 0..1 for t in \"a.\"] = (0, \"a\")"]),
];

/// Each may call those before it.
#[rustfmt::skip]
const FUNCTIONS: &[(&str, &str)] = &[
    ("counted", "fn counted(k) { let n = k % 3; for i in <ints> { if <bool> { return n + far[<cell>] }; if i > 4 { break }; n += i }; return n }"),
    ("ray", "fn ray(d) { let (c, path) = (top_left, [top_left]); while open(c + d) and len(path) < 9 and <bool> { c += d; path += [c] }; return path }"),
    ("evens", "fn evens(xs) { let kept = []; for x in xs { if x % 2 == 0 { kept += [x] } else if <bool> { kept = reversed(kept) } }; return kept }"),
    ("orbit", "fn orbit(way) { let (c, d, met) = (me, way, {}); while open(c) and (c, d) not in met { met += (c, d); if <bool> or not open(c + d) { d = turn(d, 1) } else { c += d } }; return {c for (c, _) in met} }"),
    ("visits", "fn visits(xs) { let (m, c, n) = ({me: 0}, me, len(xs) % 5); while n > 0 { n -= 1; if inside(c + right) and <bool> { c += right }; m[c] = (m[c] otherwise n) + 1 }; return sum(values(m)) }"),
    ("drift", "fn drift(k) { let (m, t, n) = ({0: me, 1: top_left}, [[up], [left]], k % 4); while n > 0 { n -= 1; m[n % 2] += t[<int> % 2][0]; t[n % 2][0] *= -1 }; return m[0] }"),
    ("tally", "fn tally(xs) { let m = {:}; for x in xs { m[x % 2] = (m[x % 2] otherwise 0) + 1 }; return m }"),
];

const CONSTANTS: &str = "let far = distances(\"a\")
let drawn = tiles()
let sparse = {i * 100_003: i % 4 for i in -70..70 if i % 3 != 0}
let paired = {(i * 1_000_003, t): i % 5 for i in -30..30 for t in \"a.\" if i != 1}
let scattered = [i % 41 * 1_000_003 for i in -60..60 if i % 4 != 1]
let nested = [{i * 500_009: i + k for i in -20..9 * k if i % 3 != k} for k in 0..2]
let coined = {t: len(t) for t in [\"\", \"10\", \"00\", \"11\", \"12\", \"21\", \"22\", \"23\", \"1 1\", \"2 2\", \"010\", \"50021\", \"0\"]}
let runs = [[], [0], [1], [1, 2], [0, 1, 0], [0, 1, 2], [2, 1], [1, 1], [0, 0], [1, 0, 1, 2]]
let long = [i * i % 7 for i in 0..4999]
let ragged = [[(i + k) % 5 * 100 for i in 0..1499 + k] for k in 0..2]
let edges = {i * 2: [i] * (i % 3) for i in 0..4199}";

/// Has a goal and prints nothing. The constant `restarted` asks queries with `from:`, and `watched` and `priced` ask
/// about subjects.
pub fn random_spec(random: &mut ChaCha8Rng) -> String {
    let mut writer = Templates::new(GRAMMAR, random);
    writer.absent.extend(FUNCTIONS.iter().map(|function| function.0));
    let mut lines = vec![board(writer.random), format!("wall \"#\"\n{CONSTANTS}\npiece me at \"S\"")];
    for ((name, declarations), chance) in OPTIONAL.iter().zip(repeat(0.3)).chain(RARE.iter().zip(repeat(0.15))) {
        if writer.random.random_bool(chance) {
            lines.push(declarations.choose(writer.random).unwrap().to_string())
        } else {
            writer.absent.push(name)
        }
    }
    if writer.absent.contains(&"board[top_left] =") {
        writer.absent.extend(["board[me] =", "board[c] =", "board[me + right] ="]);
    }
    for (name, template) in FUNCTIONS {
        lines.push(writer.fill(template, 1));
        writer.absent.retain(|absent| absent != name);
    }
    if writer.random.random_bool(0.2) {
        lines.push(format!("start {{ {} }}", start_statement(&mut writer)));
    }
    lines.extend(
        (0..writer.random.random_range(1..4)).map(|number| format!("move m{number}{}", writer.expand("move", 4))),
    );
    lines.extend(writer.random.random_bool(0.2).then(|| format!("after {{ {} }}", writer.expand("do", 2))));
    lines.push(format!("goal {}", writer.expand("bool", 3)));
    if writer.random.random_bool(0.15) {
        lines.push(format!("opponent {}", writer.expand("bool", 1)));
    }
    let from = if writer.random.random_bool(0.3) { start_statement(&mut writer) } else { String::new() };
    lines.push(format!("let restarted = (seen(me, from: {{ {from} }}), route(from: {{ {from} }}) otherwise [])\n"));
    let subjects = "let watched = \"{seen(<value>)} {seen(<value>)} {trace(<value>) otherwise []} {trace(<cells>) otherwise []}\"\nlet priced = costs(<value>)\n";
    lines.push(writer.fill(subjects, 4));
    lines.join("\n")
}

/// One that may stand in a `start` or `from:` block.
fn start_statement(writer: &mut Templates<'_>) -> String {
    writer.absent.extend(["cost", "label"]);
    let statement = writer.expand("do", 2);
    writer.absent.truncate(writer.absent.len() - 2);
    statement
}

fn board(random: &mut ChaCha8Rng) -> String {
    let (rows, cols) = *[(3, 4), (4, 4), (4, 3), (5, 3), (2, 35)].choose(random).unwrap();
    let mut tiles: Vec<char> = "SOxxxxABCD"
        .chars()
        .chain((10..rows * cols).map(|_| b"....ab#v>"[random.random_range(0..if cols > 9 { 7 } else { 9 })] as char))
        .collect();
    tiles[..(rows * cols).min(20)].shuffle(random);
    // Some cars are longer than one cell.
    for cell in 0..tiles.len() {
        let next = cell + if random.random() { 1 } else { cols };
        if "AB".contains(tiles[cell])
            && tiles.get(next).is_some_and(|tile| ".x".contains(*tile))
            && (next % cols > 0 || next > cell + 1)
        {
            tiles[next] = tiles[cell];
        }
    }
    let (origin, wrap) = (random.random_range(0..2), if random.random_bool(0.25) && cols < 9 { "wrap" } else { "" });
    let mut drawing = String::new();
    let fenced = random.random_bool(0.25);
    let mut fence = |mark: char| if random.random_bool(0.2) { mark } else { ' ' };
    for row in tiles.chunks(cols).chain(fenced.then_some(&[][..])) {
        drawing.extend(
            (0..cols).filter(|_| fenced).flat_map(|_| ['+', fence('-')]).chain("+\n".chars().filter(|_| fenced)),
        );
        drawing.extend(
            row.iter()
                .flat_map(|tile| fenced.then(|| fence('|')).into_iter().chain([*tile]))
                .chain((!row.is_empty()).then_some('\n')),
        );
    }
    format!(
        "origin {origin}\n{wrap}\nboard {}\"\"\"\n{drawing}\"\"\" of \"SOxABCD.ab#v>\"",
        if fenced { "fenced " } else { "" }
    )
}
