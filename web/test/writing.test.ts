import assert from "node:assert/strict";
import { PHONE } from "./browser.ts";
import { DETOUR, PACK, maze } from "./specs.ts";
import { Visitor, visit } from "./visitor.ts";

visit("the board and its answer follow what is typed", async (visitor) => {
  await visitor.open(maze("S.G"));
  await visitor.sees("Solved in 2 moves");
  const before = await visitor.page.locator(".solution .picture").innerHTML();
  await visitor.editor().focus();
  await visitor.press("ControlOrMeta+Home", "ArrowDown", "End", "ArrowLeft", ".");
  await visitor.sees("Solved in 3 moves");
  assert.notEqual(await visitor.page.locator(".solution .picture").innerHTML(), before);
  await visitor.sees("piece", ".code-keyword");
});

visit("errors and warnings are marked in place, after characters of any width", async (visitor) => {
  await visitor.open(`// 🙂 é\n${DETOUR.replace("step(me", "step(mee")}`);
  await visitor.sees(/^mee$/, ".cm-lintRange-error");
  await visitor.page.locator(".desk").getByRole("button", { name: "Line 8" }).click();
  await visitor.press("Delete", "Delete", "Delete", "m", "e");
  await visitor.sees("Solved in 4 moves");
  await visitor.write(`${DETOUR}let idle = 1\n`);
  await visitor.sees(/^idle$/, ".cm-lintRange-warning");
});

visit("a mistake in the input is marked in the input", async (visitor) => {
  await visitor.open(`input { n: 1..9 }\nprint n * n\n`, "edit", "12");
  await visitor.sees(/^12$/, ".input-pane .cm-lintRange-error");
  await visitor.write("7", "Input");
  await visitor.button("See what it prints").click();
  await visitor.sees(/^49\s*$/, ".printed");
});

visit("names are completed and described, and the spec is formatted", async (visitor) => {
  await visitor.open("let  treasure=3\n");
  await visitor.editor().focus();
  await visitor.press("ControlOrMeta+End");
  await visitor.page.keyboard.type("print treas");
  await visitor.page.getByRole("option", { name: "treasure" }).click();
  await visitor.press("ArrowLeft", "F1");
  await visitor.sees("let treasure: int", ".cm-tooltip");
  await visitor.press("Escape");
  await visitor.page.locator(".code-keyword", { hasText: "print" }).hover();
  await visitor.sees("print EXPR", ".cm-tooltip");
  await visitor.button("Format").click();
  await visitor.sees("let treasure = 3", ".cm-content");
  assert.equal(await visitor.written(), "let treasure = 3\nprint treasure\n");
});

visit("work survives a reload, a new tab and the opening of the gallery", async (visitor) => {
  await visitor.arrive();
  await visitor.write(DETOUR);
  await visitor.page.getByLabel("Name of the puzzle").fill("Mine");
  await visitor.page.reload();
  assert.equal(await visitor.written(), DETOUR);

  await visitor.openFromLibrary("Water jugs");
  await visitor.sees("Solved in 6 moves");
  await visitor.write("3 5 3", "Input");
  await visitor.sees("Solved in 1 move");
  await visitor.openFromLibrary("Mine");
  assert.equal(await visitor.written(), DETOUR);

  const later = new Visitor(await visitor.page.context().newPage());
  await later.arrive();
  await later.sees("Solved in 1 move");
});

visit("two tabs that edit one puzzle both keep their work", async (visitor) => {
  await visitor.arrive();
  await visitor.write("print 1");
  const other = new Visitor(await visitor.page.context().newPage());
  await other.arrive();
  await other.write("print 2");
  await visitor.write("print 3");
  await visitor.button("Puzzles").click();
  assert.equal(await visitor.page.locator(".drafts li").count(), 2);
  await visitor.page.locator(".draft").last().click();
  assert.equal(await visitor.written(), "print 2");
});

visit("work that cannot be saved is not left without asking", async (visitor) => {
  await visitor.page.addInitScript("Storage.prototype.setItem = () => { throw new Error('full') }");
  await visitor.arrive();
  await visitor.write(DETOUR);
  await visitor.sees("not keeping your work");
  const asked = visitor.page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await visitor.openFromLibrary("Hanoi");
  await asked;
  assert.equal(await visitor.written(), DETOUR);
});

visit("the manual's links work, and its specs open with their input", async (visitor) => {
  await visitor.arrive();
  await visitor.button("Manual").click();
  await visitor.page.locator("pre", { hasText: "// hammers.maze" }).locator("+ button").click();
  await visitor.sees("hammers = 1 of 1");
  await visitor.page.getByRole("link", { name: "The language" }).click();
  await visitor.page.getByRole("heading", { name: "Built-in functions" }).waitFor();
});

visit("every spec of the gallery gets a picture", async (visitor) => {
  await visitor.arrive();
  await visitor.button("Puzzles").click();
  await visitor.page.locator(".card").last().locator(".thumbnail > *").waitFor();
  assert.equal(await visitor.page.locator(".thumbnail > *").count(), await visitor.page.locator(".card").count());
});

visit(
  "nothing is wider than a phone",
  async (visitor) => {
    await visitor.open(PACK, "edit", `Title: ${"long ".repeat(30)}\nS${".".repeat(80)}G\n\nS.G`);
    const views = { Solution: "Solved in", Write: "Format", Play: "0 moves", Output: "No examples", Report: "States" };
    for (const [tab, text] of Object.entries(views)) {
      await visitor.turnTo(tab);
      await visitor.sees(text);
      for (const part of ["html", ".content"]) {
        const overflow = await visitor.page.locator(part).evaluate((it) => it.scrollWidth - it.clientWidth);
        assert.equal(overflow, 0, `${part} under ${tab}`);
      }
    }
  },
  PHONE,
);

visit("an example does not cost the user an input of their own", async (visitor) => {
  await visitor.arrive();
  await visitor.openFromLibrary("Sokoban");
  await visitor.write("######\n#@$ .#\n######\n", "Input");
  await visitor.sees("Solved in 2 moves");
  await visitor.page.getByLabel("Take the input from an example").selectOption("Example 1");
  await visitor.sees("Solved in 18 moves");
  await visitor.button("Puzzles").click();
  await visitor.page.locator(".draft").nth(1).click();
  await visitor.sees("Solved in 2 moves");
});

visit("a puzzle whose draft is deleted is not said to be saved", async (visitor) => {
  await visitor.arrive();
  await visitor.write("goal nothing");
  await visitor.sees(/^Saved$/, ".saved");
  await visitor.button("Puzzles").click();
  await visitor.page.getByRole("button", { name: /^Delete/ }).click();
  await visitor.press("Escape");
  await visitor.sees("Not saved", ".saved");
});

visit("sharing a puzzle with an error says so", async (visitor) => {
  await visitor.open("goal nothing\n");
  await visitor.sees(/nothing/, ".problem-area");
  await visitor.button("Share").click();
  await visitor.sees(/It has an error/, "dialog");
});
