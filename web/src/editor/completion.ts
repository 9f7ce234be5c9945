import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  acceptCompletion,
  autocompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { engines } from "../engine/engines.ts";
import type { Suggestion } from "../engine/protocol.ts";
import { describe } from "./hover.ts";

const WORD = /[\p{L}_][\p{L}\p{N}_]*$/u;

async function suggest(context: CompletionContext): Promise<CompletionResult | null> {
  const wasTriggered = !context.explicit && context.matchBefore(WORD) === null;
  if (wasTriggered && context.matchBefore(/[./"]$/) === null) {
    return null;
  }
  const spec = context.state.doc.toString();
  const { answer } = await engines.editor.ask("complete", { spec, at: context.pos, wasTriggered });
  if (!answer) {
    return null;
  }
  // A word that is already whole needs no list, which would take the Enter that ends its line.
  const typed = spec.slice(answer.from, context.pos);
  if (!context.explicit && answer.suggestions.some(({ text }) => text === typed)) {
    return null;
  }
  return { from: answer.from, options: answer.suggestions.map(option) };
}

function option(suggestion: Suggestion, rank: number, all: Suggestion[]): Completion {
  const boost = 50 * (1 - rank / all.length);
  return { label: suggestion.text, detail: suggestion.category, boost, info: () => describe([suggestion]) };
}

export const completion: Extension = [
  autocompletion({ override: [suggest], icons: false }),
  keymap.of([{ key: "Tab", run: acceptCompletion }]),
];
