import { el } from "../ui/dom.ts";

const TYPES = { html: "text/html", svg: "image/svg+xml", maze: "application/octet-stream", txt: "text/plain" };
/** Time enough for the browser to have read the file. */
const KEPT_MILLISECONDS = 60_000;

export function download(title: string, extension: keyof typeof TYPES, text: string): void {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["puzzle"];
  const href = URL.createObjectURL(new Blob([text], { type: TYPES[extension] }));
  el("a", { href, download: `${words.join("_")}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MILLISECONDS);
}
