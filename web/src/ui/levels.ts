import { box, el, fill, setAvailable } from "./dom.ts";
import { iconButton } from "./icons.ts";

/** Chooses among the levels of a pack. It is empty if there is only one. */
export class LevelPicker {
  readonly element = box("levels");
  private readonly list = el("select", { ariaLabel: "Level" });
  private readonly previous = iconButton("left", "Previous level", () => this.shift(-1));
  private readonly next = iconButton("right", "Next level", () => this.shift(1));

  constructor(private readonly choose: (level: number) => void) {
    this.list.onchange = () => choose(this.list.selectedIndex);
  }

  /** Of very many `levels`, only the first have `titles`. */
  show(titles: string[], levels: number, level: number, solved: ReadonlySet<number>): void {
    const name = (title: string, position: number) =>
      `Level ${position + 1} of ${levels}${title === "" ? "" : `: ${title}`}${solved.has(position) ? " ✓" : ""}`;
    fill(this.list, ...titles.map((title, position) => el("option", {}, name(title, position))));
    this.list.selectedIndex = level;
    setAvailable(this.previous, level > 0);
    setAvailable(this.next, level + 1 < titles.length);
    if (titles.length < 2) {
      fill(this.element);
    } else if (!this.list.isConnected) {
      fill(this.element, this.previous, this.list, this.next);
    }
  }

  shift(by: number): void {
    const level = this.list.selectedIndex + by;
    if (level >= 0 && level < this.list.length) {
      this.choose(level);
    }
  }
}
