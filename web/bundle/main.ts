// Writes dist/index.html: the interpreter, the scripts, the styles, the gallery and the manual in one file.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import type { Embedded } from "../src/embedded.ts";
import { gallery, galleryEntry } from "./gallery.ts";
import { manual } from "./manual.ts";

const MOST_BYTES = 5_000_000;
const WELCOME = "ice_rink.maze";

const path = (relative: string) => fileURLToPath(new URL(`../${relative}`, import.meta.url));

async function compile(entry: string, format: "esm" | "iife", define: Record<string, string> = {}): Promise<string> {
  const options = { bundle: true, minify: true, write: false, target: "es2022", charset: "utf8" } as const;
  const { outputFiles } = await build({ ...options, entryPoints: [path(entry)], format, define });
  const text = outputFiles.map((file) => file.text).join("");
  // esbuild escapes end tags, but after this an HTML parser would overlook the real one.
  if (text.includes("<!--")) {
    throw new Error(`${entry} holds "<!--", which cannot stand in an inline script`);
  }
  return text;
}

/** Only this script may run, and nothing may be fetched. The editor and the boards bring styles of their own. */
function contentSecurityPolicy(script: string): string {
  return [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}' 'wasm-unsafe-eval'`,
    "worker-src blob:",
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

async function page(wasm: Buffer): Promise<string> {
  const { name, spec } = galleryEntry(WELCOME);
  const embedded: Embedded = {
    worker: await compile("src/engine/worker.ts", "iife"),
    gallery: gallery(),
    welcome: { name, spec, input: "" },
    manual: manual(),
  };
  const script = await compile("src/main.ts", "esm", { EMBEDDED: JSON.stringify(embedded) });
  const parts: Record<string, string> = {
    policy: contentSecurityPolicy(script),
    styles: `<style>${await compile("src/styles/index.css", "esm")}</style>`,
    interpreter: gzipSync(wasm, { level: 9 }).toString("base64"),
    script: `<script type="module">${script}</script>`,
  };
  const template = readFileSync(path("src/index.html"), "utf8");
  return template.replaceAll(/\s*\{\{(\w+)\}\}\s*/g, (_, part: string) => parts[part] ?? "");
}

const { values, positionals } = parseArgs({ options: { profile: { type: "string" } }, allowPositionals: true });
const [wasm] = positionals;
if (wasm === undefined) {
  console.error(
    "usage: npm run bundle -- WASM [--profile web-dev]\nweb/build makes the WebAssembly, and then runs this.",
  );
  process.exit(2);
}
const html = await page(readFileSync(wasm));
const bytes = Buffer.byteLength(html);
if (bytes > MOST_BYTES && values.profile !== "web-dev") {
  console.error(
    `The page would have ${bytes} bytes, and may have ${MOST_BYTES}. For an unoptimised build, give web/build --dev.`,
  );
  process.exit(1);
}
mkdirSync(path("dist"), { recursive: true });
writeFileSync(path("dist/index.html"), html);
console.log(`web/dist/index.html: ${(bytes / 1e6).toFixed(2)} MB`);
