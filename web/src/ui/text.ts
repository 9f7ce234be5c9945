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
  return line.map(([text, ink, colour]) => {
    const span = el("span", { className: `ink-${ink}` }, text);
    // A picture's colours are chosen for a light ground.
    span.style.color = colour === null ? "" : `light-dark(${colour}, color-mix(in srgb, ${colour} 70%, white))`;
    return span;
  });
}
