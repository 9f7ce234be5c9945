// Runs in a worker. Its first message brings the interpreter, and each later one a request.

import { Machine, Trap } from "./machine.ts";
import type { FromWorker, ToWorker } from "./protocol.ts";

let machine: Promise<Machine> | undefined;

function send(message: FromWorker): void {
  postMessage(message);
}

async function answer(request: string): Promise<void> {
  try {
    send({ reply: (await machine)?.call(request) ?? "" });
  } catch (error) {
    const trap = error instanceof Error ? error.message : String(error);
    send({ trap, isOutOfMemory: error instanceof Trap && error.kind === "memory" });
  }
}

onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if ("module" in data) {
    machine = Machine.load(data.module, (event) => send({ event }));
  } else {
    void answer(data.request);
  }
};
