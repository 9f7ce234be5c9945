import type { Action, Position } from "../engine/protocol.ts";
import { type Child, el } from "../ui/dom.ts";
import { prose } from "../ui/text.ts";

/** A button for each move that can be made, and the reasons of those that cannot. The keyboard has keys of its own. */
export function moveList(position: Position, act: (action: Action) => void): Child[] {
  const { listed, available, pointedAt, refused } = position;
  const moves = listed.map((label, make) => {
    const digit = make < 9 && el("kbd", { ariaHidden: "true" }, String(make + 1));
    const ariaCurrent = make === pointedAt ? "true" : null;
    return el("button", { type: "button", tabIndex: -1, ariaCurrent, onclick: () => act({ make }) }, digit, label);
  });
  const refusal = ([label, reason]: [string, string]) =>
    el("p", { className: "remark" }, el("code", {}, label), ": ", ...prose(reason));
  const rest = available - listed.length;
  return [...moves, rest > 0 && el("span", { className: "remark" }, `and ${rest} more`), ...refused.map(refusal)];
}

/** Classes for the shapes that lie over the cells. */
export function markCells(picture: HTMLElement, { targets, picked, hinted }: Position): void {
  const marks = Object.entries({ "can-pick": new Set(targets), picked: new Set(picked), hinted: new Set(hinted) });
  for (const shape of picture.querySelectorAll<SVGElement>("[data-cell]")) {
    for (const [name, cells] of marks) {
      shape.classList.toggle(name, cells.has(Number(shape.dataset.cell)));
    }
  }
}
