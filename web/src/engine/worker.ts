// Runs in a worker. One message brings the interpreter, and the others are requests, which wait for it.

import { Machine, Trap } from "./machine.ts";
import type { FromWorker, ToWorker } from "./protocol.ts";

let receiveModule: (module: WebAssembly.Module) => void;
const machine = new Promise<WebAssembly.Module>((resolve) => (receiveModule = resolve)).then((module) =>
  Machine.load(module, (event) => send({ event })),
);

function send(message: FromWorker): void {
  postMessage(message);
}

async function answer(request: string): Promise<void> {
  try {
    send({ reply: (await machine).call(request) });
  } catch (error) {
    const trap = error instanceof Error ? error.message : String(error);
    send({ trap, isOutOfMemory: error instanceof Trap && error.kind === "memory" });
  }
}

onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if ("module" in data) {
    receiveModule(data.module);
  } else {
    void answer(data.request);
  }
};
