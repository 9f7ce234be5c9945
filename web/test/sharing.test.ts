import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PAGE } from "./browser.ts";
import { VERSION_1_LINK } from "./released.ts";
import { DETOUR, LEVELS, PACK } from "./specs.ts";
import { Visitor, linkTo, visit } from "./visitor.ts";

const MARKUP = `</script></title><img src=x onerror="window.ran=1"><!--<script>`;

/** Opens `address` in a new tab, and fails if the spec or a solution is there to see at any moment before play. */
async function arriveToPlay(visitor: Visitor, address: string): Promise<Visitor> {
  const friend = new Visitor(await visitor.page.context().newPage());
  await friend.page.addInitScript(`new MutationObserver(() => {
    const hasSpec = document.querySelector(".desk")?.checkVisibility();
    if (!window.hasAsked && (hasSpec || document.querySelector(".solution"))) console.error("it was given away");
  }).observe(document, { subtree: true, childList: true, attributes: true })`);
  await friend.arrive(address);
  await friend.hasMade(0);
  await friend.page.evaluate("window.hasAsked = true");
  return friend;
}

async function sharedLink(visitor: Visitor, mode: string): Promise<string> {
  await visitor.button("Share").click();
  await visitor.page.getByLabel(mode).check();
  await visitor.button("Copy link").click();
  const link = await visitor.page.getByLabel("Link", { exact: true }).inputValue();
  await visitor.press("Escape");
  return link;
}

visit("a link from a static host opens to play, or to edit, at its level", async (visitor) => {
  const html = await readFile(PAGE);
  const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(html));
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    await visitor.arrive(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    await visitor.write(PACK);
    await visitor.write(LEVELS, "Input");
    await visitor.button("Next level").click();

    const friend = await arriveToPlay(visitor, await sharedLink(visitor, "To play"));
    await friend.press("ArrowDown", "ArrowRight");
    await friend.sees("Solved in 2 moves");
    await friend.arrive(await sharedLink(visitor, "To edit"));
    await friend.sees("walk(down)", ".solution");
    assert.equal(await friend.written(), PACK);
  } finally {
    server.close().closeAllConnections();
  }
});

visit("a link of version 1 opens", async (visitor) => {
  const friend = await arriveToPlay(visitor, `${PAGE.href}#${VERSION_1_LINK}`);
  await friend.press("ArrowDown", "ArrowRight", "ArrowRight", "ArrowUp");
  await friend.sees("Solved in 4 moves");
});

visit("a saved page holds any text, opens to play, and can be saved again", async (visitor) => {
  const spec = `// ${MARKUP}\n${DETOUR}`;
  await visitor.arrive(await linkTo(spec, "edit", "", MARKUP));
  const folder = await mkdtemp(join(tmpdir(), "maze-"));
  try {
    let holder = visitor;
    for (const name of ["first.html", "second.html"]) {
      await holder.button("Share").click();
      await writeFile(join(folder, name), (await holder.download("Save as a page")).text);
      holder = await arriveToPlay(visitor, pathToFileURL(join(folder, name)).href);
      assert.equal(await holder.page.getByRole("heading", { level: 1 }).textContent(), MARKUP);
      await holder.button("See the spec").click();
      assert.equal(await holder.written(), spec);
    }
  } finally {
    await rm(folder, { recursive: true });
  }
});

visit("a spec's text stays text wherever it is shown", async (visitor) => {
  const text = JSON.stringify(MARKUP);
  const spec = `input { cases until end; ignore others; board of "S.<" }
piece me at "S"
var said: ["", ${text}] = ${text}
move walk { step(me, right); label = ${text} }
move wait { require false else ${text} }
goal me on "<"
print ${text}
`;
  await visitor.open(spec, "edit", `Title: ${MARKUP}\nS.<\n\nS<`);
  for (const tab of ["Solution", "Play", "Output", "Report"]) {
    await visitor.turnTo(tab);
    await visitor.sees("<img src=x", ".content");
    assert.equal(await visitor.page.locator("main :is(img, script)").count(), 0);
  }
});

visit("a spec reads no files", async (visitor) => {
  await visitor.open(`use "index.html"\n${DETOUR}`);
  await visitor.sees('"index.html"', ".cm-lintRange-error");
});

visit("no link replaces the user's work, and a bad one says what is wrong with it", async (visitor) => {
  await visitor.arrive();
  await visitor.write(DETOUR);
  await visitor.page.getByLabel("Name of the puzzle").fill("Mine");
  const bad = { "cut short": VERSION_1_LINK.slice(0, -9), "newer version": "v2/play/AAAA", damaged: "%zz" };
  for (const [complaint, fragment] of Object.entries(bad)) {
    for (const reader of [visitor, new Visitor(await visitor.page.context().newPage())]) {
      await reader.arrive(`${PAGE.href}#${fragment}`);
      await reader.sees(complaint);
      assert.equal(await reader.written(), DETOUR);
      await reader.button("Dismiss").click();
    }
  }
  await visitor.open("print 1");
  await visitor.sees("print 1", ".cm-content");
  await visitor.write("print 2");
  await visitor.page.reload();
  assert.equal(await visitor.written(), "print 2");
  await visitor.openFromLibrary("Mine");
  assert.equal(await visitor.written(), DETOUR);
});
