// Answers each line of its input, a job in JSON, with a line. tests/suite/engines/twin.rs runs it.

import { createInterface } from "node:readline";
import { type Job, Judge } from "./judge.ts";

const judge = new Judge();
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await judge.runOne(JSON.parse(line) as Job)));
}
