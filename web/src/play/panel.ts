import { failureNotice } from "../answers/failure.ts";
import { type Host, type Panel, type Subject, isSameLevel } from "../answers/panel.ts";
import type { Action, Outcome, Position } from "../engine/protocol.ts";
import { Board } from "../ui/board.ts";
import { box, button, el, fill, setAvailable } from "../ui/dom.ts";
import { count, prose } from "../ui/text.ts";
import { introduction } from "../work/puzzle.ts";
import { actionOf, isForGame, keyHelp } from "./keys.ts";
import { markCells, moveList } from "./moves.ts";
import { watchPointer } from "./pointer.ts";
import { Sitting } from "./sitting.ts";

const TOUCH_HELP = { steer: "Swipe on the board, or tap where to go.", cursor: "Tap the board.", list: "Tap a move." };

export class PlayPanel implements Panel {
  private readonly board = new Board();
  private readonly tally = el("h2", { className: "tally" });
  private readonly notice = el("p", { className: "notice", role: "status" });
  private readonly undo = button("Undo", () => this.act("undo"));
  private readonly restart = button("Restart", () => this.act("restart"));
  private readonly hint = button("Hint", () => this.act("hint"));
  private readonly nextStart = button("Another start", () => this.act("nextStart"));
  private readonly nextLevel = button("Next level", () => this.changeLevel(1), "primary");
  private readonly moves = el("div", { className: "choices-of-move", role: "group", ariaLabel: "Moves" });
  private readonly keys = box("keys");
  private readonly touchHelp = el("p", { className: "remark touch-help" });
  private readonly warns = el("input", { type: "checkbox", onchange: () => this.act("toggleWarning") });
  private readonly warning = el("label", { className: "remark" }, this.warns, "Tell me when it can no longer be won");
  private readonly introduction = el("p");
  private readonly goal = el("p");
  private readonly givens = el("p", { className: "remark givens" });
  /** Closed at first, since an author's comment may give too much away. */
  private readonly about = el("details", {}, el("summary", {}, "About this puzzle"), this.introduction, this.goal);
  private readonly failure = box("trouble");
  readonly element = box(
    "panel play",
    box("heading", this.tally, box("row", this.undo, this.restart, this.hint, this.nextStart)),
    this.failure,
    this.givens,
    this.board.element,
    box("news", this.notice, this.nextLevel),
    this.moves,
    box("footing", this.about, this.keys, this.touchHelp, this.warning),
  );
  private subject: Subject | undefined;
  private sitting: Sitting | undefined;
  private isShown = false;
  private wantsFocus = false;

  constructor(private readonly host: Host) {
    Object.assign(this.board.picture, {
      tabIndex: 0,
      role: "application",
      ariaLabel: "The board. Play with the keys.",
    });
    this.nextStart.hidden = this.nextLevel.hidden = true;
    watchPointer(this.board.picture, (action) => this.act(action));
    document.addEventListener("keydown", (event) => this.press(event));
  }

  /** A designer wants to know of dead ends at once, but for a player they are part of the puzzle. */
  setAudience(audience: "designer" | "player"): void {
    this.warns.checked = audience === "designer";
    this.about.open = false;
    this.sitting = undefined;
  }

  /** If the panel is not in view yet, this waits until it is. */
  focus(): void {
    this.wantsFocus = !this.element.isConnected;
    this.board.picture.focus({ preventScroll: true });
  }

  show(subject: Subject): void {
    this.subject = subject;
    this.isShown = true;
    if (this.wantsFocus && !document.activeElement?.closest(".desk")) {
      this.focus();
    }
    this.wantsFocus = false;
    if (isSameLevel(this.sitting?.level, subject.level)) {
      this.sitting?.resume();
    } else {
      this.begin(subject);
    }
  }

  suspend(): void {
    this.isShown = false;
    this.sitting?.pause();
  }

  private begin({ level, checked }: Subject): void {
    // If the game fails to start, nothing of the one before may stay.
    if (checked.view) {
      this.board.show(checked.view);
    }
    this.element.classList.remove("solved");
    this.nextLevel.hidden = true;
    fill(this.tally);
    fill(this.goal);
    fill(this.givens);
    this.introduction.textContent = introduction(level.spec);
    this.sitting = new Sitting(level, this.warns.checked, (outcome) => this.update(outcome));
  }

  private act(action: Action): void {
    if (this.sitting) {
      this.sitting.act(action);
    } else if (this.subject && action === "restart") {
      this.begin(this.subject);
    }
    // After a click on a button, Enter should make a move rather than press that button again.
    if (!document.activeElement?.matches(":focus-visible") || action === "hint") {
      this.focus();
    }
  }

  private changeLevel(by: number): void {
    this.host.shiftLevel(by);
    this.focus();
  }

  private press(event: KeyboardEvent): void {
    if (!this.isShown || !isForGame(event)) {
      return;
    }
    const action = actionOf(event);
    const goesOn = action === "confirm" && !this.nextLevel.hidden;
    const shift = goesOn ? 1 : { n: 1, p: -1 }[event.key.toLowerCase()];
    if (shift !== undefined) {
      this.changeLevel(shift);
    } else if (action) {
      this.focus();
      this.act(action);
    } else {
      return;
    }
    event.preventDefault();
  }

  private update({ answer, failure }: Outcome<Position>): void {
    fill(this.failure, failure && failureNotice(failure, (place) => this.host.reveal(place)));
    if (answer) {
      this.showPosition(answer);
    } else {
      this.sitting = undefined;
      setAvailable(this.restart, true);
      fill(this.moves);
      fill(this.notice, "Restart to play on.");
    }
  }

  private showPosition(position: Position): void {
    const { movesMade, cost, isSolved, notice } = position;
    const { level = 0, titles = [] } = this.subject?.checked ?? {};
    this.board.show(position.view);
    markCells(this.board.picture, position);
    fill(this.goal, position.goal !== null && "The goal: ", position.goal !== null && el("code", {}, position.goal));
    this.about.hidden = position.goal === null && this.introduction.textContent === "";
    this.givens.textContent = position.givens.join(", ");
    this.element.classList.toggle("solved", isSolved);
    this.touchHelp.textContent = TOUCH_HELP[position.arrows];
    this.tally.textContent = count(movesMade, "move") + (cost === String(movesMade) ? "" : `, cost ${cost}`);
    fill(this.notice, el("span", { className: `ink-${notice[1]}` }, ...prose(notice[0])));
    fill(this.moves, ...moveList(position, (action) => this.act(action)));
    this.showPointedMove();
    fill(this.keys, ...keyHelp(position, titles.length > 1));
    setAvailable(this.undo, position.canUndo);
    setAvailable(this.restart, movesMade > 0);
    this.hint.hidden = this.warning.hidden = !position.hasGoal;
    this.warns.checked = position.warns;
    this.nextStart.hidden = position.starts < 2;
    this.nextLevel.hidden = !isSolved || level + 1 >= titles.length;
    if (isSolved) {
      this.host.markSolved();
    }
  }

  /** Scrolls only the list, so that the board stays in view. */
  private showPointedMove(): void {
    const move = this.moves.querySelector<HTMLElement>("[aria-current]");
    this.moves.scrollTop = move ? move.offsetTop - this.moves.clientHeight / 2 : 0;
  }
}
