import type { Place, Problem } from "../engine/protocol.ts";
import { box, button, el } from "../ui/dom.ts";
import { prose } from "../ui/text.ts";

export function explanation({ message, help }: Problem): HTMLElement {
  // After a blank line comes a drawn state, whose columns must line up.
  const [hint = "", ...notes] = help.split("\n\n");
  return box(
    "explanation",
    el("p", {}, ...prose(message)),
    hint !== "" && el("p", { className: "remark" }, ...prose(hint)),
    notes.length > 0 && el("pre", {}, notes.join("\n\n")),
  );
}

export function placeButton(place: Place, reveal: (place: Place) => void): HTMLButtonElement {
  return button(`${place.pane === "input" ? "Input line" : "Line"} ${place.line}`, () => reveal(place), "place");
}

export function problemList(problems: Problem[], reveal: (place: Place) => void): HTMLElement {
  const item = (problem: Problem) =>
    el(
      "li",
      { className: problem.severity },
      el("span", { className: "severity" }, problem.severity),
      explanation(problem),
      problem.place && placeButton(problem.place, reveal),
    );
  return el("ul", { className: "problems" }, ...problems.map(item));
}
