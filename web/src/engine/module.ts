import { fromBase64, gunzip } from "../share/bytes.ts";

let compiled: Promise<WebAssembly.Module> | undefined;

/** The interpreter, compiled once for all workers. */
export function interpreter(): Promise<WebAssembly.Module> {
  compiled ??= compile();
  return compiled;
}

async function compile(): Promise<WebAssembly.Module> {
  const packed = document.getElementById("interpreter")?.textContent ?? "";
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(gunzip(fromBase64(packed)), { headers }));
}
