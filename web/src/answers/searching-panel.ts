import type { Failure, Level, Limits, Progress } from "../engine/protocol.ts";
import { type Host, type Panel, type Subject, isSameLevel } from "./panel.ts";
import { Search } from "./search.ts";

/** A panel that shows the answer of a search, and searches again only when the level has changed. */
export abstract class SearchingPanel implements Panel {
  abstract readonly element: HTMLElement;
  protected readonly search: Search;
  private shown: Level | undefined;

  constructor(protected readonly host: Host) {
    this.search = new Search(host);
  }

  show(subject: Subject): void {
    if (!isSameLevel(this.shown, subject.level)) {
      this.shown = subject.level;
      this.search.start((limits, onProgress) => this.answer(subject, limits, onProgress));
    }
  }

  suspend(): void {
    if (this.search.cancel()) {
      this.shown = undefined;
    }
  }

  protected abstract answer(
    subject: Subject,
    limits: Limits,
    onProgress: (progress: Progress) => void,
  ): Promise<Failure | undefined>;
}
