// The requests that src/playground answers. Places in a text are offsets as JavaScript counts them.

/** Pieces of text, each with the name of its ink, and the colour that it has in a picture. */
export type Line = [text: string, ink: string, colour: string | null][];

/** One case of a spec's input. */
export interface Level {
  spec: string;
  input: string;
  /** From 0. */
  level: number;
}

export interface Limits {
  seconds: number | null;
  megabytes: number;
}

export interface Place {
  pane: "spec" | "input";
  from: number;
  to: number;
  line: number;
}

export interface Problem {
  severity: "error" | "warning";
  message: string;
  help: string;
  place: Place | null;
}

export interface Description {
  header: string;
  doc: string;
}

export interface Suggestion extends Description {
  text: string;
  category: string;
}

export type Colour = [from: number, to: number, kind: string];

/** One state. */
export interface View {
  /** Null if there is no board. */
  svg: string | null;
  readings: string[];
  legend: Line[];
}

export interface Checked {
  problems: Problem[];
  /** Null if the spec has errors. */
  outline: { readsInput: boolean; hasGoal: boolean; exampleInputs: string[] } | null;
  /** The title of each level that is offered, which may be empty. */
  titles: string[];
  levels: number;
  level: number;
  view: View | null;
}

/** The position of a start state among all, and of each move among those available. */
export interface Path {
  start: number;
  moves: number[];
}

export interface Solved {
  solved: true;
  path: Path;
  cost: string;
  steps: { label: string; byOpponent: boolean }[];
  hasOpponent: boolean;
  caveats: string[];
  view: View;
}

export interface Unsolved {
  solved: false;
  opponentWins: boolean;
  reasons: string[];
  panels: { title: string; view: View }[];
  /** What the panels' marks stand for. */
  key: Line[];
  svg: string;
}

export interface ExampleResult {
  place: Place;
  failure: string | null;
}

export interface Section {
  title: string;
  moves?: string[];
  view?: View;
  bars?: [name: string, states: number][];
}

export interface Report {
  figures: [name: string, value: string][];
  caveat: string | null;
  sections: Section[];
}

export type Side = "up" | "down" | "left" | "right";

export type Action =
  | "confirm"
  | "cancel"
  | "nextMove"
  | "previousMove"
  | "nextPiece"
  | "previousPiece"
  | "toggleCursor"
  | "toggleWarning"
  | "undo"
  | "restart"
  | "nextStart"
  | "hint"
  | { arrow: Side }
  | { veer: [Side, Side] }
  | { pick: number }
  | { make: number }
  | { swipe: { from: number | null; to: number | null; side: Side } };

/** A game as it stands. */
export interface Position {
  view: View;
  notice: [text: string, ink: string];
  movesMade: number;
  cost: string;
  isSolved: boolean;
  canUndo: boolean;
  hasGoal: boolean;
  hasOpponent: boolean;
  warns: boolean;
  starts: number;
  /** The labels of the first moves that can be made, and how many there are in all. */
  listed: string[];
  available: number;
  /** The move of the list that Enter makes. */
  pointedAt: number | null;
  refused: [label: string, reason: string][];
  arrows: "steer" | "cursor" | "list";
  hasPieces: boolean;
  canVeer: boolean;
  canToggleCursor: boolean;
  /** Cells that can be picked next, that are picked, and that a hint points at. */
  targets: number[];
  picked: number[];
  hinted: number[];
  /** The way here. */
  played: Path;
  /** Whether the game waits for a search from here. */
  needsAdvice: boolean;
  /** As the spec writes it. */
  goal: string | null;
  /** What the input says, if there is no board to say it. */
  givens: string[];
}

/** What a search found. Only the interpreter reads it. */
export type Advice = Record<string, unknown> | string;

export interface Requests {
  colour: [{ spec: string }, Colour[]];
  complete: [{ spec: string; at: number; wasTriggered: boolean }, { from: number; suggestions: Suggestion[] }];
  hover: [{ spec: string; at: number }, { from: number; to: number; descriptions: Description[] } | null];
  format: [{ spec: string }, string];
  exampleInput: [{ spec: string }, string];
  check: [Level & { limits: Limits }, Checked];
  solve: [Level & { limits: Limits }, Solved | Unsolved];
  step: [Level & { limits: Limits; path: Path; step: number }, View];
  picture: [Level & { limits: Limits; path: Path; style: "animation" | "filmstrip" }, string];
  run: [{ spec: string; input: string; limits: Limits }, { isCut: boolean }];
  test: [{ spec: string; limits: Limits }, ExampleResult[]];
  analyze: [Level & { limits: Limits }, Report];
  begin: [Level & { limits: Limits; warns: boolean; played?: Path }, Position];
  act: [{ action: Action }, Position];
  advise: [Level & { limits: Limits; path: Path }, Advice];
  learn: [{ path: Path; advice: Advice }, Position];
}

export type Question = keyof Requests;
export type Arguments<Q extends Question> = Requests[Q][0];
export type Answer<Q extends Question> = Requests[Q][1];

/** What a request says while it runs. */
export type Progress = { states: number; leastCost: number } | { printed: string };

export interface Failure {
  cause: "error" | "time" | "memory" | "states" | "stopped" | "fault";
  problems: Problem[];
}

export type Outcome<T> = { answer: T; failure?: undefined } | { answer?: undefined; failure: Failure };

export type ToWorker = { module: WebAssembly.Module } | { request: string };
export type FromWorker = { event: string } | { reply: string } | { trap: string; isOutOfMemory: boolean };
