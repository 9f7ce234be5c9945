/** What is saved and shared. */
export interface Puzzle {
  name: string;
  spec: string;
  input: string;
}

export const UNTITLED = "Untitled";
export const LONGEST_NAME = 80;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** The puzzle in a value that came from outside, without whatever else it holds. */
export function asPuzzle(value: unknown): Puzzle | undefined {
  if (!isRecord(value)) {
    return undefined;
  }
  const { name, spec, input } = value;
  if (typeof name !== "string" || typeof spec !== "string" || typeof input !== "string") {
    return undefined;
  }
  return { name: name.slice(0, LONGEST_NAME), spec, input };
}

export function titleOf(puzzle: Puzzle): string {
  return puzzle.name.trim() || UNTITLED;
}

/** The comment at the top of a spec, as one paragraph, without a first line that only names its file. */
export function introduction(spec: string): string {
  const comment = /^(\/\/.*\n)*/.exec(spec.replace(/^\/\/ \S+\.maze\n/, ""))?.[0] ?? "";
  return comment
    .replaceAll(/^\/\/ ?/gm, "")
    .replaceAll("\n", " ")
    .trim();
}
