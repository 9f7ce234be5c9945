import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { type Mode, encode } from "../src/share/link.ts";
import { DESKTOP, PAGE, launch } from "./browser.ts";

/** It only ends a test that hangs: no test measures time. */
const PATIENCE_MILLISECONDS = 120_000;

let browser: Promise<Browser> | undefined;
after(async () => (await browser)?.close());

/** A test in a browser with empty storage. It fails if the page throws, is refused something, or fetches anything. */
export function visit(
  name: string,
  act: (visitor: Visitor) => Promise<void>,
  options: BrowserContextOptions = DESKTOP,
) {
  test(name, async () => {
    const context = await (await (browser ??= launch())).newContext(options);
    context.setDefaultTimeout(PATIENCE_MILLISECONDS);
    const complaints: string[] = [];
    context.on("weberror", (error) => complaints.push(error.error().message));
    context.on("console", (message) => {
      if (message.type() === "error") {
        complaints.push(message.text());
      }
    });
    context.on("request", (request) => {
      if (!request.isNavigationRequest() && !/^(blob|data):/.test(request.url())) {
        complaints.push(`it fetched ${request.url()}`);
      }
    });
    try {
      await act(new Visitor(await context.newPage()));
      assert.deepEqual(complaints, []);
    } finally {
      await context.close();
    }
  });
}

export async function linkTo(spec: string, mode: Mode, input = "", name = "Trial"): Promise<string> {
  return `${PAGE.href}#${await encode({ puzzle: { name, spec, input }, mode, level: 0 })}`;
}

/** Someone who uses the page. */
export class Visitor {
  constructor(readonly page: Page) {}

  async arrive(address = PAGE.href): Promise<void> {
    await this.page.goto(address);
    await this.page.locator("main").waitFor();
  }

  async open(spec: string, mode: Mode = "edit", input = ""): Promise<void> {
    await this.arrive(await linkTo(spec, mode, input));
  }

  async sees(text: string | RegExp, within = "body"): Promise<void> {
    await this.page.locator(within).getByText(text).filter({ visible: true }).first().waitFor();
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async turnTo(tab: string): Promise<void> {
    await this.page.getByRole("tab", { name: tab }).click();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.page.keyboard.press(key);
    }
  }

  editor(name: "Spec" | "Input" = "Spec"): Locator {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  /** Replaces all that the editor holds. */
  async write(text: string, name: "Spec" | "Input" = "Spec"): Promise<void> {
    await this.editor(name).focus();
    await this.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  async written(): Promise<string> {
    await this.editor().waitFor();
    // In one step, since the editor replaces its lines when their colours arrive.
    return this.editor().evaluate((editor) =>
      Array.from(editor.querySelectorAll(".cm-line"), (line) => line.textContent).join("\n"),
    );
  }

  async openFromLibrary(name: string): Promise<void> {
    await this.button("Puzzles").click();
    await this.page.getByRole("dialog").getByText(name, { exact: true }).click();
  }

  /** The middle of a cell of the board that is in play. */
  async cell(index: number): Promise<{ x: number; y: number }> {
    const selector = `.play [data-cell="${index}"]`;
    await this.page.locator(selector).waitFor();
    // In one step, since the board is drawn anew when a search ends.
    const middle = await this.page.evaluate((wanted) => {
      const area = document.querySelector(wanted)?.getBoundingClientRect();
      return area && { x: area.x + area.width / 2, y: area.y + area.height / 2 };
    }, selector);
    assert.ok(middle);
    return middle;
  }

  async hasMade(moves: number): Promise<void> {
    await this.sees(new RegExp(`^${moves} moves?\\b`), ".tally");
  }

  async download(button: string): Promise<{ name: string; text: string }> {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
  }
}
