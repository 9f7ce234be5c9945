import { box, button, el } from "./dom.ts";
import { iconButton } from "./icons.ts";

const SECONDS_SHOWN = 6;

export const toasts = el("div", { className: "toasts", ariaLive: "polite" });

/** A passing remark. */
export function inform(message: string): void {
  const toast = box("toast", el("p", {}, message));
  toasts.replaceChildren(...toasts.querySelectorAll(".warning"), toast);
  setTimeout(() => toast.remove(), SECONDS_SHOWN * 1000);
}

/** It stays until it is dismissed. */
export function warn(message: string, remedy?: { label: string; run: () => void }): void {
  const toast = el("div", { className: "toast warning", role: "alert" }, el("p", {}, message));
  if (remedy) {
    toast.append(button(remedy.label, remedy.run));
  }
  toast.append(iconButton("close", "Dismiss", () => toast.remove()));
  toasts.replaceChildren(toast);
}
