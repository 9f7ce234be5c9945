import { engines } from "../engine/engines.ts";
import { EXTENDED, UNASKED } from "../engine/limits.ts";
import type { Failure, Limits, Progress } from "../engine/protocol.ts";
import { box, button, el, fill } from "../ui/dom.ts";
import { count } from "../ui/text.ts";
import { failureNotice } from "./failure.ts";
import type { Host } from "./panel.ts";

/** Asks the solver, and shows the answer. It returns why there is none, if there is none. */
export type Work = (limits: Limits, onProgress: (progress: Progress) => void) => Promise<Failure | undefined>;

/** Shows how far a search has got, with a way to stop it, and why it ended if it gave no answer. */
export class Search {
  readonly element = el("div", { className: "search", tabIndex: -1 });
  /** Stands for the run whose end is awaited. */
  private running: symbol | undefined;

  constructor(private readonly host: Host) {}

  start(work: Work): void {
    void this.run(work, UNASKED);
  }

  /** Ends it without a word. True if it was running. */
  cancel(): boolean {
    const wasRunning = this.running !== undefined;
    this.running = undefined;
    if (wasRunning) {
      engines.solver.stop();
      fill(this.element);
    }
    return wasRunning;
  }

  clear(): void {
    this.cancel();
    fill(this.element);
  }

  private async run(work: Work, limits: Limits): Promise<void> {
    this.cancel();
    const run = (this.running = Symbol());
    const figures = el("span", { className: "figures" });
    const stop = button("Stop", () => engines.solver.stop());
    this.replace(box("progress", box("spinner"), el("span", { role: "status" }, "Searching…"), figures, stop));
    const failure = await work(limits, (progress) => {
      if ("states" in progress && progress.states > 0) {
        const bound = progress.leastCost > 0 ? `, cost ${progress.leastCost} or more` : "";
        figures.textContent = count(progress.states, "state") + bound;
      }
    });
    if (this.running === run) {
      this.running = undefined;
      this.replace(failure && this.explain(failure, work, limits));
    }
  }

  private explain(failure: Failure, work: Work, limits: Limits): HTMLElement {
    const notice = failureNotice(failure, (place) => this.host.reveal(place));
    const hasMoreRoom = limits !== EXTENDED && ["time", "memory"].includes(failure.cause);
    if (hasMoreRoom || failure.cause === "stopped") {
      const label =
        failure.cause === "memory" ? `Try with ${EXTENDED.megabytes / 1024} GB` : "Search with no time limit";
      notice.append(button(label, () => void this.run(work, EXTENDED)));
    }
    notice.role = "status";
    return notice;
  }

  /** The keyboard's focus stays here when its button goes. */
  private replace(content: HTMLElement | undefined): void {
    const hadFocus = this.element.contains(document.activeElement);
    fill(this.element, content);
    if (hadFocus) {
      this.element.focus({ preventScroll: true });
    }
  }
}
