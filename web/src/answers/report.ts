import { engines } from "../engine/engines.ts";
import type { Limits, Progress, Report, Section } from "../engine/protocol.ts";
import { Board } from "../ui/board.ts";
import { box, el, fill } from "../ui/dom.ts";
import { prose } from "../ui/text.ts";
import type { Subject } from "./panel.ts";
import { SearchingPanel } from "./searching-panel.ts";

/** What the whole state graph says of a level. */
export class ReportPanel extends SearchingPanel {
  /** It has no control, so it takes the focus itself, for the keyboard to scroll it. */
  private readonly content = el("div", { className: "details", tabIndex: 0, role: "group", ariaLabel: "Report" });
  readonly element = box("panel report", this.search.element, this.content);

  protected async answer({ level }: Subject, limits: Limits, onProgress: (progress: Progress) => void) {
    fill(this.content);
    const { answer, failure } = await engines.solver.ask("analyze", { ...level, limits }, onProgress);
    if (answer) {
      const { figures, caveat, sections } = answer;
      fill(
        this.content,
        el("dl", {}, ...figures.map(figure)),
        caveat !== null && el("p", { className: "remark" }, caveat),
        box("exhibits", ...sections.map(section)),
      );
    }
    return failure;
  }
}

function figure([name, value]: Report["figures"][number]): HTMLElement {
  const isNumber = /^\d{1,12}$/.test(value);
  const shown = isNumber ? [Number(value).toLocaleString("en")] : prose(value);
  return box(isNumber ? "amount" : "finding", el("dt", {}, name), el("dd", {}, ...shown));
}

function section({ title, moves, view, bars }: Section): HTMLElement {
  return el(
    "section",
    {},
    el("h2", {}, ...prose(title)),
    view && new Board().show({ ...view, legend: [] }).element,
    moves && el("ol", { className: "moves" }, ...moves.map((label) => el("li", {}, label))),
    bars && histogram(bars),
  );
}

function histogram(bars: NonNullable<Section["bars"]>): HTMLElement {
  const tallest = Math.max(...bars.map(([, states]) => states));
  const row = ([name, states]: [string, number]) => {
    const bar = box("length");
    bar.style.width = `${(100 * states) / tallest}%`;
    return el("tr", {}, el("th", { scope: "row" }, name), el("td", {}, bar), el("td", {}, states.toLocaleString("en")));
  };
  return el("table", { className: "histogram" }, ...bars.map(row));
}
