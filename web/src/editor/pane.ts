import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Place, Problem } from "../engine/protocol.ts";
import { explanation } from "./problems.ts";

/** An editor for the spec, or for its input. */
export class Pane {
  readonly view = new EditorView();
  private readonly extensions: Extension;

  constructor(
    private readonly name: Place["pane"],
    label: string,
    extensions: Extension,
    onEdit: () => void,
  ) {
    const listener = EditorView.updateListener.of(({ docChanged }) => {
      if (docChanged) {
        onEdit();
      }
    });
    this.extensions = [extensions, listener, EditorView.contentAttributes.of({ "aria-label": label })];
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Starts afresh: this is no edit, and cannot be undone. */
  open(text: string): void {
    this.view.setState(EditorState.create({ doc: text.replace(/^\ufeff/, ""), extensions: this.extensions }));
  }

  /** As an edit, which can be undone. */
  replace(text: string): void {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text } });
  }

  /** Underlines those of `problems` that are in this pane. */
  mark(problems: Problem[]): void {
    const diagnostics: Diagnostic[] = [];
    for (const problem of problems) {
      if (problem.place?.pane === this.name) {
        const { severity, message, place } = problem;
        diagnostics.push({ ...this.within(place), severity, message, renderMessage: () => explanation(problem) });
      }
    }
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  reveal(place: Place): void {
    this.view.dispatch({ selection: { anchor: this.within(place).from }, scrollIntoView: true });
    this.view.focus();
  }

  private within({ from, to }: Place): { from: number; to: number } {
    const { length } = this.view.state.doc;
    return { from: Math.min(from, length), to: Math.min(to, length) };
  }
}
