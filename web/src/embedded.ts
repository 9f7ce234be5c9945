// What the bundler puts into the page.

import type { Puzzle } from "./work/puzzle.ts";

export interface GalleryEntry {
  name: string;
  summary: string;
  spec: string;
}

export interface ManualPage {
  /** Its file in docs/, without the ending. */
  file: string;
  title: string;
  html: string;
  /** By the `data-snippet` of their blocks. */
  snippets: Puzzle[];
}

export interface Embedded {
  /** The script that runs in a worker. */
  worker: string;
  gallery: GalleryEntry[];
  /** What a first visit opens. */
  welcome: Puzzle;
  manual: ManualPage[];
}

declare const EMBEDDED: Embedded;

export const embedded = EMBEDDED;
