import type { View } from "../engine/protocol.ts";
import { box, el, fill } from "./dom.ts";
import { inked } from "./text.ts";

/** A small board is drawn at up to this many times its own size. */
const MOST_ZOOM = 1.8;

/** The interpreter escapes what a spec put in `svg`, and the page's policy would stop any script there. */
export function drawing(svg: string): Element {
  const root = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  if (!(root instanceof SVGSVGElement)) {
    return el("p", { className: "remark" }, "This could not be drawn.");
  }
  const { width, height } = root.viewBox.baseVal;
  root.classList.add("drawing");
  root.style.setProperty("--widest", `${width * MOST_ZOOM}px`);
  root.style.setProperty("--ratio", String(width / height));
  return document.adoptNode(root);
}

/** One state: its picture, and what the picture does not say. */
export class Board {
  readonly picture = box("picture");
  private readonly caption = box("caption");
  readonly element = box("board", this.picture, this.caption);

  show({ svg, readings, legend }: View): void {
    fill(this.picture, drawing(svg));
    fill(
      this.caption,
      ...readings.map((reading) => el("span", { className: "reading" }, reading)),
      ...legend.map((line) => el("span", { className: "legend" }, ...inked(line))),
    );
  }
}
