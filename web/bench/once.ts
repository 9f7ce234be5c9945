// Runs one spec on one input in this fresh process, and prints the outcome with the CPU seconds that it took.
// Usage: tsx bench/once.ts SPEC INPUT

import { readFileSync } from "node:fs";
import { Judge } from "../conformance/judge.ts";

const [spec = "", input = ""] = process.argv.slice(2).map((path) => readFileSync(path, "utf8"));
const before = process.cpuUsage();
const outcome = await new Judge().runOne({ spec, input });
const { user, system } = process.cpuUsage(before);
console.log(JSON.stringify({ ...outcome, seconds: (user + system) / 1e6 }));
