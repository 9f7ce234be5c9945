// What this tab has open, so that a reload comes back to it.

import type { Companion } from "../screens.ts";
import { embeddedPuzzle } from "../share/page.ts";
import type { Revision } from "./drafts.ts";
import { type Puzzle, asPuzzle, isRecord } from "./puzzle.ts";
import { read, write } from "./storage.ts";

const KEY = "maze:session";

export interface Session {
  puzzle: Puzzle;
  /** Until its first edit, a puzzle is no draft. */
  revision?: Revision;
  level: number;
  /** A tab's name, or `game` for play with nothing else in sight. */
  screen: string;
  companion?: Companion;
}

export function saveSession(session: Session): void {
  // An older session must not outlive one that is too large to keep.
  if (!write("session", KEY, { ...session, page: embeddedPuzzle })) {
    write("session", KEY, undefined);
  }
}

/** Saved pages share the storage of their site, so each takes only a session of its own. */
export function loadSession(): Session | undefined {
  const stored = read("session", KEY);
  if (!isRecord(stored) || stored.page !== embeddedPuzzle) {
    return undefined;
  }
  const { level, screen, revision } = stored;
  const puzzle = asPuzzle(stored.puzzle);
  if (!puzzle || typeof level !== "number" || typeof screen !== "string") {
    return undefined;
  }
  const { id, changed } = isRecord(revision) ? revision : {};
  const isDraft = typeof id === "string" && typeof changed === "number";
  const companion = stored.companion === "play" ? "play" : undefined;
  return { puzzle, level, screen, companion, revision: isDraft ? { id, changed } : undefined };
}
