import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { type EditorView, type Tooltip, hoverTooltip, keymap, showTooltip } from "@codemirror/view";
import { engines } from "../engine/engines.ts";
import type { Description } from "../engine/protocol.ts";
import { box, el } from "../ui/dom.ts";
import { prose } from "../ui/text.ts";

export function describe(descriptions: Description[]): HTMLElement {
  const parts = ({ header, doc }: Description) => [el("pre", {}, header), doc !== "" && el("p", {}, ...prose(doc))];
  return box("description", ...descriptions.flatMap(parts));
}

async function tooltipAt(view: EditorView, at: number): Promise<Tooltip | null> {
  const { answer } = await engines.editor.ask("hover", { spec: view.state.doc.toString(), at });
  if (!answer) {
    return null;
  }
  return { pos: answer.from, end: answer.to, above: true, create: () => ({ dom: describe(answer.descriptions) }) };
}

const pin = StateEffect.define<Tooltip | null>();

/** What the keyboard has asked for. It stays until the cursor moves. */
const pinned = StateField.define<Tooltip | null>({
  create: () => null,
  update(old, { effects, docChanged, selection }) {
    const fresh = effects.find((effect) => effect.is(pin));
    if (fresh) {
      return fresh.value;
    }
    return docChanged || selection ? null : old;
  },
  provide: (field) => showTooltip.from(field),
});

function describeAtCursor(view: EditorView): boolean {
  const { doc, selection } = view.state;
  void tooltipAt(view, selection.main.head).then((tooltip) => {
    if (view.state.doc === doc && view.state.selection.eq(selection)) {
      view.dispatch({ effects: pin.of(tooltip) });
    }
  });
  return true;
}

function dismiss(view: EditorView): boolean {
  view.dispatch({ effects: pin.of(null) });
  return false;
}

export const hover: Extension = [
  hoverTooltip(tooltipAt, { hideOnChange: true }),
  pinned,
  keymap.of([
    { key: "F1", run: describeAtCursor },
    { key: "Escape", run: dismiss },
  ]),
];
