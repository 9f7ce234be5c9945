import { box, button, el } from "./ui/dom.ts";
import { icon } from "./ui/icons.ts";
import { themeButton } from "./ui/theme.ts";

interface Commands {
  openLibrary(): void;
  toggleManual(): void;
  share(): void;
  edit(): void;
}

export class Header {
  /** Seen only when the page shows nothing but a game. */
  readonly title = el("h1", { className: "for-players" });
  readonly manual: HTMLButtonElement;
  readonly element: HTMLElement;

  constructor(commands: Commands) {
    this.manual = button("Manual", () => commands.toggleManual(), "quiet for-designers");
    this.element = el(
      "header",
      {},
      box("brand", icon("logo"), el("h1", { className: "for-designers" }, "maze"), this.title),
      button("Puzzles", () => commands.openLibrary(), "quiet for-designers"),
      this.manual,
      box("spacer"),
      button("See the spec", () => commands.edit(), "quiet for-players"),
      themeButton(),
      button("Share", () => commands.share(), "primary for-designers"),
    );
  }
}
