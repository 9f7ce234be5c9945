import { OutputPanel } from "./answers/output.ts";
import type { Host, Panel, Subject } from "./answers/panel.ts";
import { ReportPanel } from "./answers/report.ts";
import { SolutionPanel } from "./answers/solution.ts";
import { problemList } from "./editor/problems.ts";
import { PlayPanel } from "./play/panel.ts";
import { box, el, fill } from "./ui/dom.ts";
import { LevelPicker } from "./ui/levels.ts";
import { noteSolved, solvedBeside } from "./work/progress.ts";

export type PanelName = "solution" | "play" | "output" | "report";

interface Owner extends Pick<Host, "reveal" | "title" | "showOutput"> {
  chooseLevel(level: number): void;
}

/** Shows one of the panels for the level in hand. Only that panel works. */
export class Stage {
  readonly play: PlayPanel;
  private readonly panels: Record<PanelName, Panel>;
  private readonly levels: LevelPicker;
  private readonly obstacle = box("obstacle");
  private readonly content = box("content");
  readonly element = el("section", { className: "stage", role: "tabpanel" });
  private name: PanelName = "solution";
  /** `undefined` while the puzzle is being checked. */
  private subject: Subject | undefined;

  constructor(private readonly owner: Owner) {
    this.levels = new LevelPicker((level) => owner.chooseLevel(level));
    const host: Host = {
      ...owner,
      shiftLevel: (by) => this.levels.shift(by),
      markSolved: () => this.markSolved(),
    };
    this.play = new PlayPanel(host);
    this.panels = {
      solution: new SolutionPanel(host),
      play: this.play,
      output: new OutputPanel(host),
      report: new ReportPanel(host),
    };
    fill(this.element, this.levels.element, this.obstacle, this.content);
  }

  /** For another puzzle, under which nothing of the last one may be seen. */
  clear(): void {
    this.suspend();
    this.levels.show([], 0, 0, new Set());
    fill(this.obstacle);
    fill(this.content);
  }

  /** The puzzle has changed, and has yet to be checked. */
  suspend(): void {
    this.subject = undefined;
    this.panels[this.name].suspend();
  }

  select(name: PanelName): void {
    this.element.setAttribute("aria-labelledby", `tab-${name}`);
    if (name !== this.name) {
      this.panels[this.name].suspend();
      this.name = name;
      fill(this.content);
      this.present();
    }
  }

  show(subject: Subject): void {
    this.subject = subject;
    this.showLevels();
    this.present();
  }

  /** While there is an error, the last good answer stays, dimmed, so that the page does not jump as one types. */
  private present(): void {
    if (!this.subject) {
      return;
    }
    const panel = this.panels[this.name];
    const { problems, outline, view } = this.subject.checked;
    const isReady = (panel.takesWrongInput ? outline : view) !== null;
    const errors = problems.filter(({ severity }) => severity === "error").slice(0, 1);
    fill(this.obstacle, !isReady && problemList(errors, (place) => this.owner.reveal(place)));
    this.content.inert = !isReady;
    if (isReady) {
      if (!panel.element.isConnected) {
        fill(this.content, panel.element);
      }
      panel.show(this.subject);
    }
  }

  private markSolved(): void {
    if (this.subject) {
      noteSolved(this.subject.level);
      this.showLevels();
    }
  }

  private showLevels(): void {
    if (this.subject && this.subject.checked.levels > 0) {
      const { titles, levels, level } = this.subject.checked;
      this.levels.show(titles, levels, level, solvedBeside(this.subject.level));
    }
  }
}
