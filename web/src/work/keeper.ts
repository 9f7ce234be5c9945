import { inform, warn } from "../ui/toast.ts";
import { type Revision, loadDraft, saveDraft } from "./drafts.ts";
import type { Puzzle } from "./puzzle.ts";

const NO_ROOM =
  "This browser is not keeping your work: its storage is full or switched off. Use Share to save it as a file.";

/** Saves the open puzzle at every edit, and stands in the way of losing it if that fails. */
export class Keeper {
  revision: Revision | undefined;
  private isUnsaved = false;

  constructor(private readonly status: HTMLElement) {
    addEventListener("beforeunload", (event) => {
      if (this.isUnsaved) {
        event.preventDefault();
      }
    });
  }

  mayLeave(): boolean {
    return !this.isUnsaved || confirm("Your changes could not be saved. Lose them, and open the other puzzle?");
  }

  open(revision: Revision | undefined): void {
    this.revision = revision;
    this.isUnsaved = false;
    this.showStatus();
  }

  /** The draft stays as it is, and the next edit begins another. */
  branchOff(): void {
    if (this.isStored()) {
      this.revision = undefined;
      inform("The puzzle with your own input is kept under Puzzles.");
    }
  }

  showStatus(): void {
    const isLost = this.isUnsaved || (this.revision !== undefined && !this.isStored());
    this.status.textContent = isLost ? "Not saved" : this.revision ? "Saved" : "";
  }

  private isStored(): boolean {
    return this.revision !== undefined && loadDraft(this.revision.id) !== undefined;
  }

  save(puzzle: Puzzle): void {
    const saved = saveDraft(puzzle, this.revision);
    if (!saved && !this.isUnsaved) {
      warn(NO_ROOM);
    }
    this.revision = saved ?? this.revision;
    this.isUnsaved = !saved;
    this.status.textContent = saved ? "Saved" : "Not saved";
  }
}
