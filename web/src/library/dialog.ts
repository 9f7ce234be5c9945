import { type GalleryEntry, embedded } from "../embedded.ts";
import type { View } from "../engine/protocol.ts";
import { likeness } from "../ui/board.ts";
import { openDialog } from "../ui/dialog.ts";
import { box, button, el, fill } from "../ui/dom.ts";
import { iconButton } from "../ui/icons.ts";
import { type Draft, listDrafts, removeDraft, restoreDraft } from "../work/drafts.ts";
import { type Puzzle, titleOf } from "../work/puzzle.ts";
import { thumbnail, withInput } from "./examples.ts";

const BLANK: Puzzle = {
  name: "",
  spec: `board """
    S..#.
    .#...
    ...#G
    """
wall "#"
piece me at "S"

move walk(d in orthogonal) { step(me, d) }

goal me on "G"
`,
  input: "",
};

const thumbnails = new Map<GalleryEntry, View | undefined>();

export interface Opener {
  openDraft(draft: Draft): void;
  openExample(puzzle: Puzzle): void;
  /** One has been deleted, or brought back. */
  draftsChanged(): void;
}

/** The user's own puzzles, and the gallery. */
export function openLibrary(opener: Opener): void {
  const closing = (open: () => void) => () => {
    dialog.close();
    open();
  };
  const drafts = listDrafts().map((draft) =>
    draftRow(
      draft,
      closing(() => opener.openDraft(draft)),
      () => opener.draftsChanged(),
    ),
  );
  const cards = embedded.gallery.map((entry) => {
    const picture = el("span", { className: "thumbnail", ariaHidden: "true" });
    const onclick = closing(() => opener.openExample({ name: entry.name, spec: entry.spec, input: "" }));
    const text = [el("strong", {}, entry.name), el("span", { className: "remark" }, entry.summary)];
    return { entry, picture, card: el("button", { type: "button", className: "card", onclick }, picture, ...text) };
  });
  const dialog = openDialog(
    "Puzzles",
    "library",
    box(
      "row",
      el("h3", {}, "Yours"),
      button(
        "New puzzle",
        closing(() => opener.openExample(BLANK)),
        "primary",
      ),
    ),
    drafts.length > 0
      ? el("ul", { className: "drafts" }, ...drafts)
      : el("p", { className: "remark" }, "Whatever you edit is kept here, in this browser."),
    el("h3", {}, "Gallery"),
    box("cards", ...cards.map(({ card }) => card)),
  );
  void illustrate(cards, dialog);
}

function draftRow(draft: Draft, open: () => void, onChange: () => void): HTMLElement {
  const title = titleOf(draft.puzzle);
  const when = new Date(draft.changed).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  const row = el("li");
  const showKept = () => {
    const opener = el("button", { type: "button", className: "draft", onclick: open });
    fill(opener, el("strong", {}, title), el("span", { className: "remark" }, when));
    fill(row, opener, iconButton("remove", `Delete ${title}`, showDeleted));
    return opener;
  };
  const showDeleted = () => {
    removeDraft(draft.id);
    onChange();
    const undo = button("Undo", () => {
      restoreDraft(draft);
      onChange();
      showKept().focus();
    });
    fill(row, el("span", { className: "remark deleted" }, `“${title}” is deleted.`), undo);
    undo.focus();
  };
  showKept();
  return row;
}

async function illustrate(cards: { entry: GalleryEntry; picture: HTMLElement }[], dialog: HTMLDialogElement) {
  for (const { entry, picture } of cards) {
    if (!thumbnails.has(entry) && dialog.open) {
      thumbnails.set(entry, await thumbnail(await withInput({ ...entry, input: "" })));
    }
    const view = thumbnails.get(entry);
    fill(picture, view && likeness(view));
  }
}
