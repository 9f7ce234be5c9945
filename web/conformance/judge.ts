// Runs specs on the WebAssembly build, in Node. The other side is src/playground/judge.rs.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Machine, Trap, type TrapKind } from "../src/engine/machine.ts";

export const PROJECT = fileURLToPath(new URL("../../", import.meta.url));

export interface Job {
  spec: string;
  /** Without it, each of the spec's examples is run. */
  input?: string;
  engine?: "auto" | "native" | "reference";
  max_states?: number;
  max_memory?: number;
}

export interface Outcome {
  output?: string;
  /** Whether any code was compiled. */
  compiled?: boolean;
  /** What an example should print. */
  expected?: string;
  error?: string;
  line?: number | null;
  trap?: TrapKind;
}

/** What `web/build wasm` made, unless `MAZE_WASM` names another file. */
export function builtModule(): WebAssembly.Module {
  return new WebAssembly.Module(readFileSync(process.env.MAZE_WASM ?? `${PROJECT}target/web/maze.wasm`));
}

export class Judge {
  private machine: Machine | undefined;

  constructor(private readonly module = builtModule()) {}

  async run(job: Job): Promise<Outcome[]> {
    this.machine ??= await Machine.load(this.module, () => undefined);
    try {
      return JSON.parse(this.machine.call(JSON.stringify({ kind: "judge", ...job }))) as Outcome[];
    } catch (error) {
      if (!(error instanceof Trap)) throw error;
      this.machine = undefined;
      return [{ error: error.message, trap: error.kind }];
    }
  }

  async runOne(job: Job): Promise<Outcome> {
    const [outcome] = await this.run({ input: "", ...job });
    if (!outcome) throw new Error("an input has no outcome");
    return outcome;
  }
}

/** The first line at which two outputs differ, ignoring trailing spaces and trailing blank lines. */
export function difference(expected: string, found: string): string | undefined {
  const lines = (text: string) => text.trimEnd().split(/[^\S\n]*\n/);
  const [wanted, got] = [lines(expected), lines(found)];
  const shown = (line: string | undefined) => line?.slice(0, 100) ?? "(no more lines)";
  for (let line = 0; line < Math.max(wanted.length, got.length); line++) {
    if (wanted[line] !== got[line]) {
      return `line ${String(line + 1)} differs\n  expected: ${shown(wanted[line])}\n  found:    ${shown(got[line])}`;
    }
  }
  return undefined;
}
