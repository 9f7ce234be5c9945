import type { Action, Position } from "../engine/protocol.ts";
import { el } from "../ui/dom.ts";

/** Those of `maze play`, but for Tab, which in a page must lead on to the next control. */
const ACTIONS: Record<string, Action> = {
  ArrowUp: { arrow: "up" },
  ArrowDown: { arrow: "down" },
  ArrowLeft: { arrow: "left" },
  ArrowRight: { arrow: "right" },
  Home: { veer: ["up", "left"] },
  PageUp: { veer: ["up", "right"] },
  End: { veer: ["down", "left"] },
  PageDown: { veer: ["down", "right"] },
  Enter: "confirm",
  " ": "confirm",
  Escape: "cancel",
  Backspace: "undo",
  j: "nextMove",
  k: "previousMove",
  x: "nextPiece",
  c: "toggleCursor",
  w: "toggleWarning",
  u: "undo",
  z: "undo",
  r: "restart",
  s: "nextStart",
  h: "hint",
  "?": "hint",
};

/** Whether the key is meant for the game, rather than for the browser or for the control that has the focus. */
export function isForGame(event: KeyboardEvent): boolean {
  const target = event.target as Element;
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest(".desk, .manual, dialog, select, .tabs")) {
    return false;
  }
  return !(["Enter", " "].includes(event.key) && target.closest("button, input, summary"));
}

export function actionOf({ key, shiftKey }: KeyboardEvent): Action | undefined {
  if (/^[1-9]$/.test(key)) {
    return { make: Number(key) - 1 };
  }
  const action = ACTIONS[key.length === 1 ? key.toLowerCase() : key];
  return action === "nextPiece" && shiftKey ? "previousPiece" : action;
}

const ARROWS = { steer: "move", cursor: "choose a cell", list: "choose a move" };

/** The keys that mean something in this position. */
export function keyHelp(position: Position, hasLevels: boolean): HTMLElement[] {
  const keys: [boolean, string, string][] = [
    [true, "← ↑ ↓ →", ARROWS[position.arrows]],
    [position.canVeer, "Home End PgUp PgDn", "diagonals"],
    [position.arrows !== "steer", "Enter", position.arrows === "cursor" ? "pick it" : "make it"],
    [position.hasPieces, "X", "next piece"],
    [position.arrows !== "list", "J K Enter", "use the list"],
    [position.canToggleCursor && position.arrows === "steer", "C", "cursor"],
    [true, "U", "undo"],
    [true, "R", "restart"],
    [position.hasGoal, "H", "hint"],
    [hasLevels, "N P", "level"],
  ];
  return keys.filter(([applies]) => applies).map(([, key, use]) => el("span", {}, el("kbd", {}, key), ` ${use}`));
}
