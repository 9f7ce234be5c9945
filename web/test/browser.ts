// Opens dist/index.html in the Chromium on PATH, or the one that CHROMIUM names.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

export const PAGE = new URL("../dist/index.html", import.meta.url);

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const found = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (found === undefined) {
    throw new Error("Chromium is needed: put it on PATH, or name it in CHROMIUM");
  }
  return found;
}

export function launch(): Promise<Browser> {
  if (!existsSync(PAGE)) {
    throw new Error("there is no web/dist/index.html: run web/build");
  }
  return chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
}
