// A worker for each kind of work, so that none waits for a search.

import { Engine } from "./engine.ts";

export const engines = {
  /** Colours, completion, hover and formatting. */
  editor: new Engine(),
  /** Checks a level, and draws its states. */
  painter: new Engine(),
  /** Draws the gallery. */
  illustrator: new Engine(),
  solver: new Engine(),
  player: new Engine(true),
  /** Searches for hints and for an opponent's replies. */
  adviser: new Engine(true),
};
