import type { Solved } from "../engine/protocol.ts";
import { box, el, fill, setAvailable } from "../ui/dom.ts";
import { icon, iconButton } from "../ui/icons.ts";

const MOVES_LISTED = 500;
const MILLISECONDS_A_MOVE = 450;

/** The controls that go through a solution. Step 0 is the start. */
export class Stepper {
  readonly element: HTMLElement;
  step = 0;
  private timer: ReturnType<typeof setInterval> | undefined;
  private readonly slider = el("input", { type: "range", min: "0", value: "0", ariaLabel: "Step" });
  private readonly counter = el("span", { className: "counter" });
  private readonly toggle = iconButton("play", "Play the solution", () => this.togglePlaying());
  private readonly back = [
    iconButton("first", "To the start", () => this.choose(0)),
    iconButton("left", "Step back", () => this.choose(this.step - 1)),
  ];
  private readonly forward = [
    iconButton("right", "Step forward", () => this.choose(this.step + 1)),
    iconButton("last", "To the end", () => this.choose(Infinity)),
  ];
  private readonly moves: HTMLElement[];

  constructor(
    private readonly steps: Solved["steps"],
    private readonly onStep: () => void,
  ) {
    this.slider.max = String(steps.length);
    this.slider.oninput = () => this.choose(this.slider.valueAsNumber);
    // The slider serves the keyboard, so the moves are no stops for the Tab key.
    this.moves = steps.slice(0, MOVES_LISTED).map(({ label, byOpponent }, position) => {
      const move = el(
        "li",
        { className: byOpponent ? "opponent" : "", onclick: () => this.choose(position + 1) },
        label,
      );
      move.title = `${byOpponent ? "The opponent's move" : "Move"} ${position + 1}`;
      return move;
    });
    const rest = steps.length > MOVES_LISTED && el("li", { className: "rest" }, `${steps.length - MOVES_LISTED} more`);
    this.element = box(
      "stepper",
      box("row", box("group", ...this.back, this.toggle, ...this.forward), this.slider, this.counter),
      el("ol", { className: "moves", ariaLabel: "Moves" }, ...this.moves, rest),
    );
    this.update();
  }

  pause(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    this.showToggle("play", "Play the solution");
  }

  private togglePlaying(): void {
    if (this.timer !== undefined) {
      this.pause();
      return;
    }
    this.showToggle("pause", "Pause");
    this.timer = setInterval(() => this.go(this.step + 1), MILLISECONDS_A_MOVE);
    this.go(this.step === this.steps.length ? 0 : this.step + 1);
  }

  private showToggle(name: "play" | "pause", label: string): void {
    fill(this.toggle, icon(name));
    this.toggle.title = this.toggle.ariaLabel = label;
  }

  private choose(step: number): void {
    this.pause();
    this.go(step);
  }

  private go(step: number): void {
    this.step = Math.max(0, Math.min(step, this.steps.length));
    if (this.step === this.steps.length) {
      this.pause();
    }
    this.update();
    this.onStep();
  }

  private update(): void {
    const { step, steps } = this;
    this.slider.valueAsNumber = step;
    this.slider.ariaValueText = step === 0 ? "The start" : `Move ${step}: ${steps[step - 1]?.label ?? ""}`;
    this.counter.textContent = `${step} / ${steps.length}`;
    for (const control of this.back) {
      setAvailable(control, step > 0);
    }
    for (const control of this.forward) {
      setAvailable(control, step < steps.length);
    }
    for (const [position, move] of this.moves.entries()) {
      move.ariaCurrent = position + 1 === step ? "step" : null;
    }
  }
}
