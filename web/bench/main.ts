// Times the WebAssembly build against `maze run --threads 1`, in CPU seconds. docs/performance.md gives the method.
// Usage: tsx bench/main.ts PATH_TO_MAZE [WORKLOAD...]

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { difference, type Outcome, PROJECT } from "../conformance/judge.ts";

const RUNS = 5;
const MOST_RATIO = 4;

interface Timed {
  output: string;
  seconds: number;
}

function outputOf(program: string, ...words: string[]): string {
  return execFileSync(program, words, { encoding: "utf8", maxBuffer: 1 << 28 });
}

/** The path of its spec, and the text of its input. */
function workload(name: string): { spec: string; input: string } {
  const shared = join(PROJECT, "../shared/bench", name);
  if (existsSync(shared)) {
    return { spec: join(shared, "spec.maze"), input: outputOf("python3", "-B", join(shared, "make_input.py")) };
  }
  const comparer = ["test", "--quiet", "--manifest-path", join(PROJECT, "Cargo.toml"), "--bench", "compare"];
  const input = outputOf("cargo", ...comparer, "--", "--input", name);
  return { spec: join(PROJECT, "benches/workloads", `${name}.maze`), input };
}

function timeCommand(maze: string, spec: string, input: string): Timed {
  const script = 'TIMEFORMAT="%3U %3S"; time "$0" run "$1" "$2" --threads 1';
  const env = { ...process.env, LC_ALL: "C" };
  const ran = spawnSync("bash", ["-c", script, maze, spec, input], { encoding: "utf8", env });
  if (ran.status !== 0) throw new Error(ran.stderr);
  const [user = NaN, system = NaN] = ran.stderr.trim().split(/\s/).slice(-2).map(Number);
  return { output: ran.stdout, seconds: user + system };
}

function timeWasm(spec: string, input: string): Timed {
  const printed = outputOf(process.execPath, ...process.execArgv, join(PROJECT, "web/bench/once.ts"), spec, input);
  const { output, error, seconds } = JSON.parse(printed) as Outcome & { seconds: number };
  if (output === undefined) throw new Error(error);
  return { output, seconds };
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

/** The seconds of the command, and of WebAssembly. */
function measure(maze: string, name: string, folder: string): [number, number] {
  const { spec, input: text } = workload(name);
  const input = join(folder, `${name}.in`);
  writeFileSync(input, text);
  const [command, wasm]: [number[], number[]] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    const [expected, found] = [timeCommand(maze, spec, input), timeWasm(spec, input)];
    const wrong = difference(expected.output, found.output);
    if (wrong) throw new Error(`${name}: ${wrong}`);
    command.push(expected.seconds);
    wasm.push(found.seconds);
  }
  return [median(command), median(wasm)];
}

const [maze, ...names] = process.argv.slice(2);
if (maze === undefined) {
  console.error("Give the path of a release build of maze, and then any workloads.");
  process.exit(2);
}
const folder = mkdtempSync(join(tmpdir(), "maze-bench-"));
try {
  console.log("| workload | command, s | WebAssembly, s | ratio |\n|---|--:|--:|--:|");
  for (const name of names.length > 0 ? names : ["robots", "hammers"]) {
    const [command, wasm] = measure(maze, name, folder);
    console.log(`| ${name} | ${command.toFixed(2)} | ${wasm.toFixed(2)} | ${(wasm / command).toFixed(1)} |`);
    if (wasm > MOST_RATIO * command) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
