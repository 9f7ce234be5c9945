import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentService, indentUnit } from "@codemirror/language";
import { nextDiagnostic } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { colours } from "./colours.ts";
import { completion } from "./completion.ts";
import { format } from "./format.ts";
import { hover } from "./hover.ts";

/** Tab is left alone, so that it leads out of the editor. */
export const plainText: Extension = [
  lineNumbers(),
  highlightSpecialChars(),
  history(),
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, { key: "F8", run: nextDiagnostic }]),
];

/** A line is indented as the one above it, but for a brace that opens or closes a block. */
const indentation = indentService.of((context, position) => {
  const line = context.lineAt(position, 1);
  const above = context.lineAt(context.simulatedBreak === position ? position : Math.max(line.from - 1, 0), -1);
  const depth = Number(above.text.trimEnd().endsWith("{")) - Number(line.text.trimStart().startsWith("}"));
  return Math.max(context.countColumn(above.text, above.text.search(/\S|$/)) + depth * context.unit, 0);
});

export const mazeLanguage: Extension = [
  colours,
  completion,
  hover,
  EditorView.lineWrapping,
  highlightActiveLine(),
  bracketMatching(),
  indentUnit.of("    "),
  indentation,
  indentOnInput(),
  EditorState.languageData.of(() => [{ commentTokens: { line: "//" }, indentOnInput: /^\s*\}$/ }]),
  keymap.of([
    {
      key: "Shift-Alt-f",
      run(view) {
        void format(view);
        return true;
      },
    },
  ]),
];
