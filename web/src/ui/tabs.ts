import { el } from "./dom.ts";

/** A row of tabs that is one stop for the Tab key, and in which the arrow keys move the focus. */
export class Tabs<Name extends string> {
  readonly element = el("div", { className: "tabs", role: "tablist", ariaLabel: "Views" });
  private readonly buttons = new Map<Name, HTMLButtonElement>();

  constructor(labels: Record<Name, string>, choose: (name: Name) => void) {
    for (const name of Object.keys(labels) as Name[]) {
      const tab = el("button", { type: "button", role: "tab", id: `tab-${name}` }, labels[name]);
      tab.onclick = () => choose(name);
      this.buttons.set(name, tab);
      this.element.append(tab);
    }
    this.element.onkeydown = (event) => this.moveFocus(event);
  }

  select(chosen: Name): void {
    for (const [name, tab] of this.buttons) {
      tab.ariaSelected = String(name === chosen);
      tab.tabIndex = name === chosen ? 0 : -1;
    }
  }

  private moveFocus(event: KeyboardEvent): void {
    const shown = [...this.buttons.values()].filter((tab) => tab.offsetParent !== null);
    const now = shown.findIndex((tab) => tab === event.target);
    const next = { ArrowLeft: now - 1, ArrowRight: (now + 1) % shown.length, Home: 0, End: -1 }[event.key];
    if (next !== undefined) {
      event.preventDefault();
      shown.at(next)?.focus();
    }
  }
}
