import { engines } from "../engine/engines.ts";
import { DRAWING } from "../engine/limits.ts";
import type { Limits, Progress, Solved, Unsolved } from "../engine/protocol.ts";
import { download } from "../share/download.ts";
import { Board } from "../ui/board.ts";
import { type Child, box, button, el, fill } from "../ui/dom.ts";
import { count, prose, sentence } from "../ui/text.ts";
import { coalesced } from "../ui/timing.ts";
import { inform } from "../ui/toast.ts";
import type { Subject } from "./panel.ts";
import { SearchingPanel } from "./searching-panel.ts";
import { Stepper } from "./stepper.ts";

/** An answer that comes sooner takes the place of the last one with no bare board between, which would flicker. */
const PATIENCE_MILLISECONDS = 120;

/** The board, with the solution on it or the reasons why there is none. */
export class SolutionPanel extends SearchingPanel {
  private readonly verdict = el("div", { className: "verdict", role: "status" });
  private readonly board = new Board();
  private readonly details = box("details");
  readonly element = box(
    "panel solution",
    box("heading", this.verdict, this.search.element),
    this.board.element,
    this.details,
  );
  private stepper: Stepper | undefined;

  override suspend(): void {
    super.suspend();
    this.stepper?.pause();
  }

  protected async answer(subject: Subject, limits: Limits, onProgress: (progress: Progress) => void) {
    this.stepper = undefined;
    if (!subject.checked.outline?.hasGoal) {
      this.showWithoutGoal(subject);
      return undefined;
    }
    const timer = setTimeout(() => this.showStart(subject), PATIENCE_MILLISECONDS);
    const { answer, failure } = await engines.solver.ask("solve", { ...subject.level, limits }, onProgress);
    clearTimeout(timer);
    if (failure) {
      this.showStart(subject);
    } else if (answer.solved) {
      this.showSolved(subject, answer);
    } else {
      this.showUnsolved(subject, answer);
    }
    return failure;
  }

  private showStart({ checked }: Subject): void {
    fill(this.verdict);
    fill(this.details);
    if (checked.view) {
      this.board.show(checked.view);
    }
  }

  private showWithoutGoal(subject: Subject): void {
    this.showStart(subject);
    this.announce("No goal", "", "There is nothing to solve until the spec has a goal.");
    fill(
      this.details,
      box(
        "row",
        button("See what it prints", () => this.host.showOutput()),
      ),
    );
  }

  private announce(headline: string, ink: string, remark: Child): void {
    fill(this.verdict, el("h2", { className: ink }, headline), el("span", { className: "remark" }, remark));
  }

  private showSolved({ level }: Subject, { path, steps, cost, hasOpponent, caveats, view }: Solved): void {
    const play = hasOpponent ? ", with best play on both sides" : "";
    this.announce(`Solved in ${count(steps.length, "move")}`, "ink-good", `at a cost of ${cost}${play}`);
    this.board.show(view);
    const request = { ...level, limits: DRAWING, path };
    const draw = async () => {
      const { answer } = await engines.painter.ask("step", { ...request, step: stepper.step });
      if (answer && this.stepper === stepper) {
        this.board.show(answer);
      }
    };
    const save = async (style: "animation" | "filmstrip") => {
      const { answer, failure } = await engines.painter.ask("picture", { ...request, style });
      if (failure) {
        inform(`It could not be drawn: ${failure.problems[0]?.message ?? "it is too large"}.`);
      } else {
        download(this.host.title() + (style === "filmstrip" ? " steps" : ""), "svg", answer);
      }
    };
    const stepper: Stepper = (this.stepper = new Stepper(steps, coalesced(draw)));
    fill(
      this.details,
      steps.length > 0 && stepper.element,
      ...caveats.map((caveat) => el("p", { className: "remark" }, ...prose(caveat))),
      box(
        "row saving",
        button("Save animated SVG", () => void save("animation"), "quiet"),
        button("Save steps as SVG", () => void save("filmstrip"), "quiet"),
      ),
    );
  }

  private showUnsolved(subject: Subject, { opponentWins, reasons, panels, key, svg }: Unsolved): void {
    const [first, ...others] = panels;
    this.showStart(subject);
    this.announce("No solution", "ink-bad", opponentWins && "the opponent wins");
    if (first) {
      this.board.show({ ...first.view, legend: [...first.view.legend, ...key] }, first.title);
    }
    fill(
      this.details,
      el("ul", { className: "reasons" }, ...reasons.map((reason) => el("li", {}, ...prose(sentence(reason))))),
      box("exhibits", ...others.map(({ title, view }) => new Board().show({ ...view, legend: [] }, title).element)),
      box(
        "row saving",
        button("Save SVG", () => download(this.host.title(), "svg", svg), "quiet"),
      ),
    );
  }
}
