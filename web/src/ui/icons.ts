import { el } from "./dom.ts";

/** Strokes on a square of 24. */
const PATHS = {
  logo: "M9 3H21V15M15 21H3V9M9 15V9H15M15 15H21V21M3 3H3.01",
  first: "M6 6V18M18 6L10 12L18 18Z",
  last: "M18 6V18M6 6L14 12L6 18Z",
  left: "M15 6L9 12L15 18",
  right: "M9 6L15 12L9 18",
  up: "M6 15L12 9L18 15",
  down: "M6 9L12 15L18 9",
  play: "M8 5L19 12L8 19Z",
  pause: "M9 5V19M15 5V19",
  close: "M6 6L18 18M18 6L6 18",
  theme: "M20 14A8.5 8.5 0 1 1 10 4A7 7 0 0 0 20 14Z",
  remove: "M4 7H20M9 7V4H15V7M6 7L7 20H17L18 7",
};

export type Icon = keyof typeof PATHS;

export function icon(name: Icon): SVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  svg.ariaHidden = "true";
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", PATHS[name]);
  return svg;
}

export function iconButton(name: Icon, label: string, onclick: () => void): HTMLButtonElement {
  return el("button", { type: "button", className: "square", ariaLabel: label, title: label, onclick }, icon(name));
}
