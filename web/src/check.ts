import { engines } from "./engine/engines.ts";
import { DRAWING } from "./engine/limits.ts";
import type { Checked, Level, Problem } from "./engine/protocol.ts";

/** If the check itself fails, that is the level's one problem. */
export async function check(level: Level): Promise<Checked> {
  const { answer, failure } = await engines.painter.ask("check", { ...level, limits: DRAWING });
  if (answer) {
    return answer;
  }
  const message = failure.problems[0]?.message ?? `reading this puzzle takes too much ${failure.cause}`;
  const problem: Problem = { severity: "error", message, help: "", place: null };
  return { problems: [problem], outline: null, titles: [], levels: 0, level: level.level, view: null };
}
