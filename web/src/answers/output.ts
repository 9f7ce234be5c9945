import { placeButton } from "../editor/problems.ts";
import { engines } from "../engine/engines.ts";
import type { ExampleResult, Limits, Progress } from "../engine/protocol.ts";
import { box, el, fill } from "../ui/dom.ts";
import { count } from "../ui/text.ts";
import type { Subject } from "./panel.ts";
import { SearchingPanel } from "./searching-panel.ts";

/** What the spec prints for the whole input, and whether it passes its examples. */
export class OutputPanel extends SearchingPanel {
  readonly takesWrongInput = true;
  private readonly printed = el("pre", { className: "printed", tabIndex: 0, role: "log", ariaLabel: "Printed" });
  private readonly cut = el("p", { className: "remark", hidden: true }, "It prints more, but was stopped here.");
  private readonly examples = box("examples");
  readonly element = box(
    "panel output",
    el("h2", {}, "What the spec prints"),
    this.printed,
    this.cut,
    this.search.element,
    this.examples,
  );

  protected async answer({ level: { spec, input } }: Subject, limits: Limits, onProgress: (it: Progress) => void) {
    fill(this.printed);
    fill(this.examples);
    this.cut.hidden = true;
    const ran = await engines.solver.ask("run", { spec, input, limits }, (progress) => {
      if ("printed" in progress) {
        this.printed.append(progress.printed);
      }
      onProgress(progress);
    });
    if (ran.failure?.cause === "stopped") {
      return ran.failure;
    }
    this.cut.hidden = !ran.answer?.isCut;
    const tested = await engines.solver.ask("test", { spec, limits }, onProgress);
    if (tested.answer) {
      this.showExamples(tested.answer);
    }
    return ran.failure ?? tested.failure;
  }

  private showExamples(results: ExampleResult[]): void {
    const passed = results.filter(({ failure }) => failure === null).length;
    const item = ({ place, failure }: ExampleResult, position: number) =>
      el(
        "li",
        { className: failure === null ? "passed" : "error" },
        el("span", { className: "severity" }, failure === null ? "passed" : "failed"),
        box("explanation", el("p", {}, `Example ${position + 1}`), failure !== null && el("pre", {}, failure)),
        placeButton(place, () => this.host.reveal(place)),
      );
    const advice = ["Add a test with ", el("code", {}, 'example "INPUT" gives "OUTPUT"'), "."];
    fill(
      this.examples,
      el("h2", {}, results.length === 0 ? "No examples" : `${passed} of ${count(results.length, "example")} passed`),
      results.length === 0
        ? el("p", { className: "remark" }, ...advice)
        : el("ul", { className: "problems" }, ...results.map(item)),
    );
  }
}
