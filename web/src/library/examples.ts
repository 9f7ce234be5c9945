import { engines } from "../engine/engines.ts";
import { DRAWING } from "../engine/limits.ts";
import type { View } from "../engine/protocol.ts";
import type { Puzzle } from "../work/puzzle.ts";

/** A spec that reads input and comes with none takes that of its first example. */
export async function withInput(puzzle: Puzzle): Promise<Puzzle> {
  if (puzzle.input !== "") {
    return puzzle;
  }
  const { answer } = await engines.editor.ask("exampleInput", { spec: puzzle.spec });
  return { ...puzzle, input: answer ?? "" };
}

/** The start of its first level. */
export async function thumbnail({ spec, input }: Puzzle): Promise<View | undefined> {
  const { answer } = await engines.illustrator.ask("check", { spec, input, level: 0, limits: DRAWING });
  return answer?.view ?? undefined;
}
