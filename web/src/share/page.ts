// "Save as a page": this very file, with a puzzle in it.

import { titleOf } from "../work/puzzle.ts";
import { type Shared, encode } from "./link.ts";

/** The document as it was loaded, before anything was drawn in it. */
const pristine = document.cloneNode(true) as Document;

/** What a link's fragment would hold. It is empty unless this is a saved page. */
export const embeddedPuzzle = document.getElementById("puzzle")?.textContent ?? "";

/** The puzzle goes in as a link's fragment does, in an alphabet that cannot end an element. */
export async function pageWith(shared: Shared): Promise<string> {
  const page = pristine.cloneNode(true) as Document;
  page.title = titleOf(shared.puzzle);
  page.getElementById("puzzle")?.replaceChildren(await encode(shared));
  return `<!doctype html>\n${page.documentElement.outerHTML}`;
}
