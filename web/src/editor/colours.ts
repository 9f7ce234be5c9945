import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";
import { engines } from "../engine/engines.ts";
import type { Colour } from "../engine/protocol.ts";
import { coalesced } from "../ui/timing.ts";

const recolour = StateEffect.define<Colour[]>();

/** Until the interpreter has seen an edit, the old colours move with the text. */
const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, transaction) {
    const fresh = transaction.effects.find((effect) => effect.is(recolour))?.value;
    const mark = ([from, to, kind]: Colour) => Decoration.mark({ class: `code-${kind}` }).range(from, to);
    return fresh ? Decoration.set(fresh.map(mark)) : old.map(transaction.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

const watcher = ViewPlugin.define((view) => {
  const refresh = coalesced(async () => {
    const { doc } = view.state;
    const { answer } = await engines.editor.ask("colour", { spec: doc.toString() });
    if (answer && view.state.doc === doc) {
      view.dispatch({ effects: recolour.of(answer) });
    }
  });
  // The view has its new state only once its plugins are made.
  queueMicrotask(refresh);
  return {
    update({ docChanged }) {
      if (docChanged) {
        refresh();
      }
    },
  };
});

export const colours: Extension = [marks, watcher];
