// How far this tab has played its puzzle, since a phone reloads a page unasked.

import type { Level, Path } from "../engine/protocol.ts";
import { isRecord } from "./puzzle.ts";
import { read, write } from "./storage.ts";

const PLAYED = "maze:played";
const SOLVED = "maze:solved";

/** Tells one puzzle from another without storing it again. It is FNV-1a. */
function fingerprint({ spec, input }: Level): string {
  const text = `${spec}\0${input}`;
  let hash = 0x811c9dc5;
  for (let position = 0; position < text.length; position++) {
    hash = Math.imul(hash ^ text.charCodeAt(position), 0x01000193);
  }
  return `${text.length}:${hash}`;
}

function storedFor(level: Level, key: string): Record<string, unknown> {
  const stored = read("session", key);
  return isRecord(stored) && stored.puzzle === fingerprint(level) ? stored : {};
}

function isIndex(value: unknown): value is number {
  return typeof value === "number" && value === value >>> 0;
}

function indices(value: unknown): number[] {
  return Array.isArray(value) && value.every(isIndex) ? value : [];
}

export function notePlayed(level: Level, path: Path | undefined): void {
  write("session", PLAYED, { puzzle: fingerprint(level), level: level.level, ...path });
}

export function playedIn(level: Level): Path | undefined {
  const stored = storedFor(level, PLAYED);
  const { start, moves } = stored;
  return stored.level === level.level && isIndex(start) ? { start, moves: indices(moves) } : undefined;
}

export function noteSolved(level: Level): void {
  write("session", SOLVED, { puzzle: fingerprint(level), levels: [...solvedBeside(level).add(level.level)] });
}

/** The levels that have been won, of the pack that `level` is in. */
export function solvedBeside(level: Level): Set<number> {
  return new Set(indices(storedFor(level, SOLVED).levels));
}
