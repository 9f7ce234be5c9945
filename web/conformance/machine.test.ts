// What is different in WebAssembly: the stack, memory, files, traps, and addresses of 32 bits.
// `npm run conformance` gives it no more stack than Chromium gives a worker, and 256 MB of memory.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Machine, Trap } from "../src/engine/machine.ts";
import { builtModule, type Job, Judge } from "./judge.ts";

const module = builtModule();
const judge = new Judge(module);

async function assertPrints(job: Job, output: string): Promise<void> {
  const outcome = await judge.runOne(job);
  assert.equal(outcome.output, output, outcome.error);
}

async function assertRefused(job: Job, message: RegExp): Promise<void> {
  const outcome = await judge.runOne(job);
  assert.equal(outcome.trap, undefined, outcome.error);
  assert.match(outcome.error ?? "it was answered", message);
}

function nested(open: string, inner: string, close: string, depth: number): string {
  return open.repeat(depth) + inner + close.repeat(depth);
}

/** `first`, then `line` for each number from 1 to `last`, with `#` for the number and `@` for the one before. */
function chain(first: string, line: string, last: number): string {
  const numbered = (before: number) => line.replaceAll("#", `${before + 1}`).replaceAll("@", `${before}`);
  return [first, ...Array.from({ length: last }, (_, before) => numbered(before)), ""].join("\n");
}

function walk(body: string): string {
  return `var x: 0..9 = 0\nmove go { require x < 9; ${body}; x += 1 }\nprint states()`;
}

const DEEP_SPECS: Record<string, (depth: number) => string> = {
  brackets: (depth) => `print ${nested("(", "1", ")", depth)}`,
  lists: (depth) => `print ${nested("[", "1", "]", depth)}`,
  calls: (depth) => `print ${nested("abs(", "1", ")", depth)}`,
  texts: (depth) => `print ${nested('"{', "1", '}"', depth)}`,
  comprehensions: (depth) => `print ${nested("sum(", "1", " for _ in [1])", depth)}`,
  blocks: (depth) => nested("if true { ", "print 1", " }", depth),
  loops: (depth) => walk(nested("for _ in x..x { ", "require x >= 0", " }", depth)),
  signs: (depth) => `print ${"-".repeat(depth)}1`,
  sums: (depth) => walk(`require x${" + x".repeat(depth)} >= 0`),
  conditions: (depth) => walk(`require x >= 0${" and x >= 0".repeat(depth)}`),
  functions: (depth) => chain("fn f0(a) = a", "fn f#(a) = f@(a)", depth) + walk(`require f${depth}(x) >= 0`),
  rules: (depth) => chain("rule r0() { require true }", "rule r#() { r@() }", depth) + walk(`r${depth}()`),
  constants: (depth) => `${chain("let a0 = 0", "let a# = a@ + 1", depth)}print a${depth}`,
};

for (const [name, write] of Object.entries(DEEP_SPECS)) {
  test(`deep ${name} are answered or meet a limit, and overflow no stack`, async () => {
    assert.equal((await judge.runOne({ spec: write(60), engine: "native" })).error, undefined);
    for (const depth of [70, 120, 127, 145, 200, 255, 395]) {
      const { error } = await judge.runOne({ spec: write(depth), engine: "native" });
      if (error !== undefined) assert.match(error, /(nesting|depth) limit/, `at ${depth}`);
    }
    await assertRefused({ spec: write(3000), engine: "native" }, /(nesting|depth) limit/);
  });
}

test("a search meets the memory limit, and the next one has the memory back", async () => {
  const count = (states: number) =>
    `var x: 0..999_999_999_999 = 0\nmove go { require x < ${states - 1}; x += 1 }\nprint states()`;
  const max_memory = 20 << 20;
  await assertRefused({ spec: count(900_000_000), max_memory }, /memory limit of 20 MB/);
  await assertPrints({ spec: count(200_000), max_memory }, "200000");
});

test("memory that the host refuses is told from other traps", async () => {
  assert.equal((await judge.runOne({ spec: "print len(sorted(1..33_000_000))" })).trap, "memory");
  await assertPrints({ spec: "print len(sorted(1..33))" }, "33");
});

test("libraries can be used, and files cannot", async () => {
  await assertPrints({ spec: 'use "std/prelude"\nprint 1' }, "1");
  await assertRefused({ spec: 'use "other.maze"\nprint 1' }, /files cannot be used here/);
});

test("an index does not wrap at 32 bits", async () => {
  const outOfRange = /index 4294967296 is out of range/;
  await assertRefused({ spec: "let xs = [7, 8]\nprint xs[4_294_967_296] + 1" }, outOfRange);
  await assertRefused({ spec: "fn f() { let xs = [7, 8]; xs[4_294_967_296] = 1; return xs }\nprint f()" }, outOfRange);
});

test("the places of compiled moves are used again", async () => {
  // The cache of compiled code is emptied at 1,024 routines.
  for (let round = 0; round < 1100; round++) {
    const steps = round.toString(2).replaceAll("0", "y = y * y % 7; ").replaceAll("1", "y = (y + x) % 7; ");
    const spec = `var x: 0..9 = 0\nvar y: 0..6 = 3\nmove go { require x < 9; ${steps} x += 1 }\nprint states()`;
    await assertPrints({ spec, engine: "native" }, "10");
  }
});

test("a stack overflow is told from other traps, and spends the machine", async () => {
  const machine = await Machine.load(module, () => undefined);
  const request = JSON.stringify({ kind: "judge", spec: `print ${nested("abs(", "1", ")", 200)}`, input: "" });
  // These arguments take up all but about 60 KB.
  const withLittleStack = (): unknown => Reflect.apply(() => machine.call(request), null, Array(52_000).fill(0));
  assert.throws(withLittleStack, (error) => error instanceof Trap && error.kind === "stack");
  assert.throws(() => machine.call("{}"), Trap);
});
