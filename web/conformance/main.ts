// `maze test`, on the WebAssembly build, with the default engine and with compiling forced.
// Usage: tsx conformance/main.ts [PATH...]

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { difference, type Job, Judge, type Outcome, PROJECT } from "./judge.ts";

const OWN = ["examples", "std", "tests/language"];
const SHARED = ["conformance", "acceptance/additions", "acceptance/judges", "acceptance/games"];
const NO_FILES = "files cannot be used here";

function usualFolders(): string[] {
  const shared = SHARED.map((folder) => join(PROJECT, "../shared", folder)).filter((folder) => existsSync(folder));
  return [...OWN.map((folder) => join(PROJECT, folder)), ...shared];
}

function entries(folder: string, extension: string, recursive: boolean): string[] {
  const names = existsSync(folder) ? readdirSync(folder, { recursive, encoding: "utf8" }) : [];
  return names
    .filter((name) => name.endsWith(extension))
    .map((name) => join(folder, name))
    .sort();
}

function specsAt(path: string): string[] {
  return statSync(path).isDirectory() ? entries(path, ".maze", true) : [path];
}

/** As the command does, it drops a byte order mark. */
function read(path: string): string {
  return new TextDecoder().decode(readFileSync(path));
}

const judge = new Judge();
const tally = { passed: 0, failed: 0, compiled: 0 };

function record(name: string, outcome: Outcome, expected = ""): void {
  const failure = outcome.error ?? difference(expected, outcome.output ?? "");
  if (outcome.compiled) tally.compiled++;
  if (failure === undefined) {
    tally.passed++;
  } else {
    tally.failed++;
    console.log(`FAILED ${name}: ${failure}`);
  }
}

async function testSpec(path: string, engine: NonNullable<Job["engine"]>): Promise<void> {
  const spec = read(path);
  const examples = await judge.run({ spec, engine });
  if (examples[0]?.error === NO_FILES) {
    console.log(`skipped ${path} (${engine}): it uses files, which the page refuses`);
    return;
  }
  for (const [index, outcome] of examples.entries()) {
    record(`${path}, example ${String(index + 1)} (${engine})`, outcome, outcome.expected);
  }
  for (const input of entries(path.replace(/\.maze$/, ""), ".in", false)) {
    const outcome = await judge.runOne({ spec, engine, input: read(input) });
    record(`${input} (${engine})`, outcome, read(input.replace(/\.in$/, ".out")));
  }
}

const paths = process.argv.length > 2 ? process.argv.slice(2) : usualFolders();
for (const path of paths.flatMap(specsAt)) {
  await testSpec(path, "auto");
  await testSpec(path, "native");
}
console.log(`${String(tally.compiled)} ran compiled code`);
console.log(`${String(tally.passed)} passed, ${String(tally.failed)} failed`);
process.exitCode = tally.failed > 0 || tally.passed === 0 ? 1 : 0;
