// The user's own puzzles. Whatever is opened becomes a new draft at its first edit, so it never replaces another.

import { type Puzzle, asPuzzle, isRecord } from "./puzzle.ts";
import { keys, read, write } from "./storage.ts";

const PREFIX = "maze:draft:";

/** One version of a draft. */
export interface Revision {
  id: string;
  /** In milliseconds since 1970. */
  changed: number;
}

export interface Draft extends Revision {
  puzzle: Puzzle;
}

export function loadDraft(id: string): Draft | undefined {
  const stored = read("local", PREFIX + id);
  const puzzle = asPuzzle(stored);
  if (!puzzle || !isRecord(stored) || typeof stored.changed !== "number") {
    return undefined;
  }
  return { id, changed: stored.changed, puzzle };
}

/** The latest first. */
export function listDrafts(): Draft[] {
  const ids = keys("local").flatMap((key) => (key.startsWith(PREFIX) ? [key.slice(PREFIX.length)] : []));
  return ids.flatMap((id) => loadDraft(id) ?? []).sort((a, b) => b.changed - a.changed);
}

/** Saves over `base`, unless another tab has changed that since: then both are kept. `undefined` if there is no room. */
export function saveDraft(puzzle: Puzzle, base?: Revision): Revision | undefined {
  const isOurs = base !== undefined && loadDraft(base.id)?.changed === base.changed;
  const id = isOurs ? base.id : crypto.getRandomValues(new Uint32Array(2)).join("-");
  const changed = Math.max(Date.now(), (base?.changed ?? 0) + 1);
  return write("local", PREFIX + id, { ...puzzle, changed }) ? { id, changed } : undefined;
}

export function removeDraft(id: string): void {
  write("local", PREFIX + id, undefined);
}

export function restoreDraft({ id, changed, puzzle }: Draft): void {
  write("local", PREFIX + id, { ...puzzle, changed });
}
