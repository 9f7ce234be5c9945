import { engines } from "../engine/engines.ts";
import type { Limits, Progress } from "../engine/protocol.ts";
import { box, el, fill } from "../ui/dom.ts";
import { inked } from "../ui/text.ts";
import type { Subject } from "./panel.ts";
import { SearchingPanel } from "./searching-panel.ts";

/** What the whole state graph says of a level. */
export class ReportPanel extends SearchingPanel {
  private readonly content = box("details");
  readonly element = box("panel report", this.search.element, this.content);

  protected async answer({ level }: Subject, limits: Limits, onProgress: (progress: Progress) => void) {
    fill(this.content);
    const { answer, failure } = await engines.solver.ask("analyze", { ...level, limits }, onProgress);
    if (answer) {
      fill(this.content, el("pre", {}, ...answer.lines.flatMap((line) => [...inked(line), "\n"])));
    }
    return failure;
  }
}
