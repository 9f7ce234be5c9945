import { placeholder } from "@codemirror/view";
import type { Checked, Place, Problem } from "../engine/protocol.ts";
import { box, button, el, fill } from "../ui/dom.ts";
import { LONGEST_NAME, type Puzzle, UNTITLED } from "../work/puzzle.ts";
import { mazeLanguage, plainText } from "./extensions.ts";
import { format } from "./format.ts";
import { Pane } from "./pane.ts";
import { problemList } from "./problems.ts";

/** Where a puzzle is written: its name, its spec, its input, and what is wrong with them. */
export class Desk {
  readonly element: HTMLElement;
  /** Says whether the work is saved. */
  readonly saved = el("span", { className: "saved" });
  private readonly name = el("input", {
    className: "puzzle-name",
    ariaLabel: "Name of the puzzle",
    placeholder: UNTITLED,
  });
  private readonly spec: Pane;
  private readonly input: Pane;
  private readonly inputSection: HTMLElement;
  private readonly examples = el("select", { ariaLabel: "Take the input from an example" });
  private readonly problems = el("div", { className: "problem-area", ariaLive: "polite" });

  /** `beforeOverwriting` is called if an example is about to replace an input of the user's own. */
  constructor(
    onEdit: () => void,
    onRename: () => void,
    private readonly beforeOverwriting: () => void,
  ) {
    this.spec = new Pane("spec", "Spec", [mazeLanguage, plainText], onEdit);
    this.input = new Pane("input", "Input", [plainText, placeholder("What the spec's input block reads")], onEdit);
    this.name.maxLength = LONGEST_NAME;
    this.name.oninput = onRename;
    const formatter = button("Format", () => void format(this.spec.view), "quiet");
    formatter.title = "Shift-Alt-F";
    const inputBar = box("bar", el("h2", {}, "Input"), this.examples);
    this.inputSection = el("div", { className: "input-pane", hidden: true }, inputBar, this.input.view.dom);
    this.element = el(
      "section",
      { className: "desk", ariaLabel: "Editor" },
      box("bar", this.name, this.saved, formatter),
      box("spec-pane", this.spec.view.dom),
      this.problems,
      this.inputSection,
    );
  }

  get puzzle(): Puzzle {
    return { name: this.name.value, spec: this.spec.text, input: this.input.text };
  }

  open({ name, spec, input }: Puzzle): void {
    this.name.value = name;
    this.spec.open(spec);
    this.input.open(input);
    this.inputSection.hidden = input === "";
    this.examples.hidden = true;
    fill(this.problems);
  }

  showProblems(problems: Problem[]): void {
    this.spec.mark(problems);
    this.input.mark(problems);
    fill(this.problems, problems.length > 0 && problemList(problems, (place) => this.reveal(place)));
  }

  showOutline({ readsInput, exampleInputs }: NonNullable<Checked["outline"]>): void {
    this.inputSection.hidden = !readsInput && this.input.text === "" && !this.input.view.hasFocus;
    this.examples.hidden = !readsInput || exampleInputs.length === 0;
    const options = exampleInputs.map((_, position) => el("option", {}, `Example ${position + 1}`));
    fill(this.examples, el("option", { disabled: true }, "Use an example…"), ...options);
    this.examples.selectedIndex = exampleInputs.indexOf(this.input.text) + 1;
    this.examples.onchange = () => {
      if (this.input.text.trim() !== "" && !exampleInputs.includes(this.input.text)) {
        this.beforeOverwriting();
      }
      this.input.replace(exampleInputs[this.examples.selectedIndex - 1] ?? "");
    };
  }

  reveal(place: Place): void {
    this[place.pane].reveal(place);
  }
}
