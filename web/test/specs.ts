const WALKING = `wall "#"
piece me at "S"
move walk(d in orthogonal) { step(me, d) }
goal me on "G"
`;

export function maze(...rows: string[]): string {
  return `board """\n${rows.map((row) => `    ${row}\n`).join("")}    """\n${WALKING}`;
}

/** Down, right, right, up. */
export const DETOUR = maze("S#G", "...");

export const PACK = `input { cases until end; ignore others; board of "SG.#" }\n${WALKING}`;
export const LEVELS = "Title: Stroll\nS.G\n\nTitle: Stairs\nS#\n.G\n";

export const STICKS = `var sticks: 0..9 = 9
var theirs = false
move take(n in 1..3) { require n <= sticks; sticks -= n; theirs = not theirs }
opponent theirs
goal sticks == 0 and theirs
`;

export const COUNTER = `var n: 0..20 = 1
move double { require n <= 10; n *= 2 }
move increase { require n < 20; n += 1 }
goal n == 5
`;

/** Pressing the two ends solves it. */
export const LIGHTS = `board """
    *.*
    """
move press(c in cells()) { board[c] = if c on "*" then "." else "*" }
goal all(c on "." for c in cells())
`;

/** Its search has no end in sight, and needs little memory. */
export const ENDLESS = `var n: 0..4_000_000_000 = 0
move count { require sum(n % k for k in 1..20_000) >= 0; n += 1 }
goal n == 4_000_000_000
`;

/** Its constants alone need gigabytes. */
export const GLUTTON = `${Array.from({ length: 24 }, (_, k) => `let _a${k} = [x + ${k} for x in 1..30_000_000]`).join("\n")}
print ${Array.from({ length: 24 }, (_, k) => `len(_a${k})`).join(" + ")}
`;
