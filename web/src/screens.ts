import type { PanelName } from "./stage.ts";

/** Only a narrow window has the first: a wider one always shows the editor. */
export const TABS = { write: "Write", solution: "Solution", play: "Play", output: "Output", report: "Report" };

/** `game` is play with nothing else in sight. */
export type Screen = keyof typeof TABS | "game";

/** The panel that goes with the editor. */
export type Companion = "solution" | "play";

// styles/layout.css has the same widths.
export const NARROW = matchMedia("(width < 800px)");
export const WIDE = matchMedia("(width >= 1240px)");

export function asScreen(name: string): Screen {
  return name === "game" || Object.hasOwn(TABS, name) ? (name as Screen) : "solution";
}

export function panelOf(screen: Screen, companion: Companion): PanelName {
  if (screen === "game") {
    return "play";
  }
  return screen === "write" ? companion : screen;
}
