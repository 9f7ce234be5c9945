import { problemList } from "../editor/problems.ts";
import type { Failure, Place } from "../engine/protocol.ts";
import { box, el } from "../ui/dom.ts";

export const HEADLINES: Record<Failure["cause"], string> = {
  error: "The puzzle has an error",
  time: "No answer yet",
  memory: "Out of memory",
  states: "Too many states",
  stopped: "Stopped",
  fault: "The interpreter failed",
};

const UNKNOWN = "The answer is not known: this does not mean that there is no solution.";

const REMARKS: Record<Failure["cause"], string> = {
  error: "",
  time: UNKNOWN,
  memory: `${UNKNOWN} Make the state smaller, or use the maze command, which may take all of your memory.`,
  states: UNKNOWN,
  stopped: UNKNOWN,
  fault: "This is a fault in maze, or this browser cannot run it. Your work is not affected.",
};

export function failureNotice({ cause, problems }: Failure, reveal: (place: Place) => void): HTMLElement {
  const isMistake = cause === "error" || cause === "fault";
  const details = problems.map(({ message }) => message.charAt(0).toUpperCase() + message.slice(1) + ". ");
  return box(
    `failure ${isMistake ? "mistake" : "limit"}`,
    el("h3", {}, HEADLINES[cause]),
    isMistake && problemList(problems, reveal),
    cause !== "error" && el("p", {}, ...(isMistake ? [] : details), REMARKS[cause]),
  );
}
