import type { EditorView } from "@codemirror/view";
import { engines } from "../engine/engines.ts";
import { inform } from "../ui/toast.ts";

export async function format(view: EditorView): Promise<void> {
  const { doc } = view.state;
  const spec = doc.toString();
  const { answer, failure } = await engines.editor.ask("format", { spec });
  if (failure) {
    inform(`Not formatted: ${failure.problems[0]?.message ?? "it took too long"}.`);
  } else if (answer === spec) {
    inform("The spec is formatted already.");
  } else if (view.state.doc === doc) {
    const anchor = samePlace(spec, view.state.selection.main.head, answer);
    view.dispatch({
      changes: { from: 0, to: spec.length, insert: answer },
      selection: { anchor },
      scrollIntoView: true,
    });
  }
}

/** Formatting changes little but white space, so the cursor stays after as many other characters. */
function samePlace(before: string, at: number, after: string): number {
  const passed = before.slice(0, at).replaceAll(/\s/g, "").length;
  const visible = [...after.matchAll(/\S/g)];
  return passed === 0 ? 0 : (visible[passed - 1]?.index ?? after.length - 1) + 1;
}
