import type { Line } from "../engine/protocol.ts";
import { type Child, el } from "./dom.ts";

/** The interpreter's messages put code between backticks. */
export function prose(text: string): Child[] {
  return text.split(/`([^`\n]+)`/).map((part, position) => (position % 2 === 0 ? part : el("code", {}, part)));
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?…]$/.test(text) ? "" : ".");
}

export function inked(line: Line): Child[] {
  return line.map(([text, ink]) => el("span", { className: `ink-${ink}` }, text));
}
