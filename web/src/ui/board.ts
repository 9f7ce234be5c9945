import type { View } from "../engine/protocol.ts";
import { box, el, fill } from "./dom.ts";
import { inked, prose } from "./text.ts";

/** A small board is drawn at up to this many times its own size. */
const MOST_ZOOM = 1.8;

/** The interpreter escapes what a spec put in `svg`, and the page's policy would stop any script there. */
function drawing(svg: string): Element {
  const root = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  if (!(root instanceof SVGSVGElement)) {
    return el("p", { className: "remark" }, "This could not be drawn.");
  }
  const { width, height } = root.viewBox.baseVal;
  root.ariaLabel = "The board";
  root.classList.add("drawing");
  root.style.setProperty("--widest", `${width * MOST_ZOOM}px`);
  root.style.setProperty("--ratio", String(width / height));
  return document.adoptNode(root);
}

function chips(readings: string[]): HTMLElement[] {
  return readings.map((reading) => el("span", { className: "reading" }, reading));
}

/** The board, or without one, what the state holds. */
export function likeness({ svg, readings }: View): Element {
  return svg === null ? el("span", { className: "readings" }, ...chips(readings)) : drawing(svg);
}

/** One state: its picture, and what the picture does not say. */
export class Board {
  readonly picture = box("picture");
  private readonly caption = box("caption");
  private readonly title = el("p", { className: "board-title" });
  readonly element = box("board", this.picture, this.title, this.caption);

  show(view: View, title = ""): this {
    const legend = view.legend.map((line) => el("span", {}, ...inked(line)));
    fill(this.picture, likeness(view));
    fill(this.title, ...prose(title));
    this.title.hidden = title === "";
    fill(this.caption, ...chips(view.svg === null ? [] : view.readings), ...legend);
    return this;
  }
}
