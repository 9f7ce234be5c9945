import { readFileSync, readdirSync } from "node:fs";
import type { GalleryEntry } from "../src/embedded.ts";
import { introduction } from "../src/work/puzzle.ts";

const FOLDER = new URL("../../examples/", import.meta.url);

/** `ice_rink.maze` is "Ice rink". */
export function nameOf(file: string): string {
  const words = file.replace(/\.maze$/, "").replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function galleryEntry(file: string): GalleryEntry {
  const spec = readFileSync(new URL(file, FOLDER), "utf8");
  const comment = introduction(spec);
  // The first sentence, without the puzzle's name if it begins with that.
  const summary = /^.*?[.?](?= )/.exec(comment)?.[0] ?? comment;
  const name = nameOf(file);
  const rest = summary.toLowerCase().startsWith(`${name.toLowerCase()}: `) ? summary.slice(name.length + 2) : summary;
  return { name, summary: rest.charAt(0).toUpperCase() + rest.slice(1), spec };
}

export function gallery(): GalleryEntry[] {
  const files = readdirSync(FOLDER).filter((file) => file.endsWith(".maze"));
  return files.sort().map(galleryEntry);
}
