import type { Checked, Level, Place } from "../engine/protocol.ts";

/** A level that has been checked. */
export interface Subject {
  level: Level;
  checked: Checked;
}

/** What stands under a tab. */
export interface Panel {
  readonly element: HTMLElement;
  /** Whether it has something to show for a spec whose input is wrong. */
  readonly takesWrongInput?: boolean;
  /** The panel has come into view, or the puzzle has changed while it was. */
  show(subject: Subject): void;
  /** It has gone out of view, or what it shows is out of date. Whatever it is working on must end. */
  suspend(): void;
}

/** What a panel may ask of the page. */
export interface Host {
  reveal(place: Place): void;
  title(): string;
  showOutput(): void;
  /** Notes that the level in view has been won. */
  markSolved(): void;
  shiftLevel(by: number): void;
}

export function isSameLevel(a: Level | undefined, b: Level): boolean {
  return a?.spec === b.spec && a.input === b.input && a.level === b.level;
}
