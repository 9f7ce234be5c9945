import type { Extension } from "@codemirror/state";
import {
  type EditorView,
  type Tooltip,
  activateHover,
  closeHoverTooltips,
  hoverTooltip,
  keymap,
} from "@codemirror/view";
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

function describeAtCursor(view: EditorView): boolean {
  activateHover(view, view.state.selection.main.head, 1, {
    until: (transaction) => transaction.docChanged || transaction.selection !== undefined,
  });
  return true;
}

function dismiss(view: EditorView): boolean {
  view.dispatch({ effects: closeHoverTooltips });
  return false;
}

export const hover: Extension = [
  hoverTooltip(tooltipAt, { hideOnChange: true }),
  keymap.of([
    { key: "F1", run: describeAtCursor },
    { key: "Escape", run: dismiss },
  ]),
];
