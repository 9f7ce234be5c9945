import { isSameLevel } from "./answers/panel.ts";
import { check } from "./check.ts";
import { Desk } from "./editor/desk.ts";
import type { Level } from "./engine/protocol.ts";
import { Header } from "./header.ts";
import { openLibrary } from "./library/dialog.ts";
import { withInput } from "./library/examples.ts";
import { Manual } from "./library/manual.ts";
import { type Companion, NARROW, type Screen, TABS, WIDE, asScreen, panelOf } from "./screens.ts";
import { openShareDialog } from "./share/dialog.ts";
import { Stage } from "./stage.ts";
import { el } from "./ui/dom.ts";
import { Tabs } from "./ui/tabs.ts";
import { coalesced, debounced } from "./ui/timing.ts";
import { forgetLink, sessionOf } from "./work/arrival.ts";
import { Keeper } from "./work/keeper.ts";
import { type Puzzle, titleOf } from "./work/puzzle.ts";
import { type Session, saveSession } from "./work/session.ts";

const TYPING_PAUSE_MILLISECONDS = 150;

/** Ties the editor to the stage, and knows what is open. */
export class App {
  private readonly desk = new Desk(
    () => this.edited(),
    () => this.save(),
    () => this.keeper.branchOff(),
  );
  private readonly keeper = new Keeper(this.desk.saved);
  private readonly tabs = new Tabs(TABS, (screen) => this.choose(screen));
  private readonly manual = new Manual((snippet) => void this.openExample(snippet));
  private readonly stage = new Stage({
    reveal: (place) => {
      this.showEditor();
      this.desk.reveal(place);
    },
    title: () => titleOf(this.desk.puzzle),
    showOutput: () => this.choose("output"),
    chooseLevel: (level) => this.chooseLevel(level),
  });
  private readonly header = new Header({
    openLibrary: () =>
      openLibrary({
        openDraft: (draft) => this.openOwn({ ...sessionOf(draft), screen: this.screen }),
        openExample: (puzzle) => void this.openExample(puzzle),
        draftsChanged: () => this.keeper.showStatus(),
      }),
    toggleManual: () => this.showManual(this.manual.element.hidden),
    share: () => openShareDialog(this.desk.puzzle, this.level, this.error),
    edit: () => this.showEditor(),
  });
  readonly elements = [
    this.header.element,
    el("main", {}, this.desk.element, this.tabs.element, this.stage.element, this.manual.element),
  ];
  private screen: Screen = "solution";
  /** What stands above the editor in a narrow window. Someone who came to play is not shown the solution. */
  private companion: Companion = "solution";
  private level = 0;
  /** The first, as of the last check. */
  private error: string | undefined;
  private readonly refresh = coalesced(() => this.checkAndShow());
  private readonly refreshSoon = debounced(TYPING_PAUSE_MILLISECONDS, this.refresh);

  constructor() {
    this.showManual(false);
    NARROW.onchange = () => this.show(this.screen);
  }

  open({ puzzle, revision, level, screen, companion }: Session): void {
    if (!this.keeper.mayLeave()) {
      return;
    }
    this.stage.clear();
    this.desk.open(puzzle);
    this.keeper.open(revision);
    this.level = level;
    this.companion = companion ?? "solution";
    this.show(asScreen(screen));
    this.stage.play.setAudience(this.screen === "game" ? "player" : "designer");
    this.refresh();
  }

  private async openExample(example: Puzzle): Promise<void> {
    const puzzle = await withInput(example);
    if (!WIDE.matches) {
      this.showManual(false);
    }
    this.openOwn({ puzzle, level: 0, screen: this.screen === "play" ? "play" : "write" });
  }

  /** For what did not come by a link. */
  private openOwn(session: Session): void {
    forgetLink();
    this.open(session);
  }

  private save(): void {
    this.keeper.save(this.desk.puzzle);
    forgetLink();
    this.remember();
  }

  private edited(): void {
    this.save();
    this.stage.suspend();
    this.refreshSoon();
  }

  private chooseLevel(level: number): void {
    this.level = level;
    this.remember();
    this.stage.suspend();
    this.refresh();
  }

  private choose(screen: Screen): void {
    this.show(screen);
    if (screen === "play") {
      this.stage.play.focus();
    }
  }

  /** From a game, this keeps to the game: the solution is seen only by asking for it. */
  private showEditor(): void {
    const beside = this.screen === "game" ? "play" : this.screen;
    this.show(NARROW.matches ? "write" : beside);
  }

  private show(wanted: Screen): void {
    const screen = wanted === "write" && !NARROW.matches ? this.companion : wanted;
    if (screen === "game" || screen === "solution") {
      this.companion = screen === "game" ? "play" : screen;
    }
    this.screen = document.body.dataset.screen = screen;
    this.tabs.select(screen === "game" ? "play" : screen);
    this.stage.select(panelOf(screen, this.companion));
    this.remember();
  }

  private showManual(isShown: boolean): void {
    this.manual.element.hidden = !isShown;
    this.header.manual.ariaPressed = String(isShown);
    if (isShown) {
      this.manual.show();
    }
  }

  private remember(): void {
    const { puzzle } = this.desk;
    this.header.title.textContent = titleOf(puzzle);
    document.title = `${titleOf(puzzle)} · maze`;
    const { level, screen, companion } = this;
    saveSession({ puzzle, revision: this.keeper.revision, level, screen, companion });
  }

  private currentLevel(): Level {
    const { spec, input } = this.desk.puzzle;
    return { spec, input, level: this.level };
  }

  private async checkAndShow(): Promise<void> {
    const level = this.currentLevel();
    const checked = await check(level);
    if (!isSameLevel(level, this.currentLevel())) {
      return;
    }
    this.desk.showProblems(checked.problems);
    this.error = checked.problems.find(({ severity }) => severity === "error")?.message;
    if (checked.outline) {
      this.desk.showOutline(checked.outline);
    }
    if (checked.levels > 0) {
      this.level = checked.level;
    }
    this.stage.show({ level: this.currentLevel(), checked });
  }
}
