import assert from "node:assert/strict";
import { PHONE } from "./browser.ts";
import { COUNTER, DETOUR, ENDLESS, LEVELS, LIGHTS, PACK, STICKS } from "./specs.ts";
import { type Visitor, visit } from "./visitor.ts";

async function play(visitor: Visitor, spec: string, input = ""): Promise<void> {
  await visitor.open(spec, "play", input);
  await visitor.hasMade(0);
}

visit("arrow keys steer, with undo, restart and hints", async (visitor) => {
  await play(visitor, DETOUR);
  await visitor.press("ArrowRight");
  await visitor.sees(/wall/, ".notice");
  await visitor.press("ArrowDown", "ArrowRight");
  await visitor.hasMade(2);
  await visitor.press("u");
  await visitor.hasMade(1);
  await visitor.press("h");
  await visitor.sees("Hint: walk(right), with 3 moves to go");
  await visitor.press("Enter", "ArrowRight", "ArrowUp");
  await visitor.sees("Solved in 4 moves");
  await visitor.button("Restart").click();
  await visitor.hasMade(0);
});

visit("the keyboard alone leads from the editor to a won game", async (visitor) => {
  await visitor.open(DETOUR);
  await visitor.editor().focus();
  await visitor.press("Tab", "ArrowRight", "Enter");
  await visitor.hasMade(0);
  await visitor.press("ArrowDown", "ArrowRight", "ArrowRight", "ArrowUp");
  await visitor.sees("Solved in 4 moves", ".notice");
});

visit("a move that takes a cell is made by a click, or with the cursor", async (visitor) => {
  await play(visitor, LIGHTS);
  const { x, y } = await visitor.cell(0);
  await visitor.page.mouse.click(x, y);
  await visitor.hasMade(1);
  await visitor.press("ArrowRight", "ArrowRight", "Enter");
  await visitor.sees("Solved in 2 moves");
});

visit("a piece is dragged as far as it should go", async (visitor) => {
  const spec = `board """
    AA...
    BB...
    """
pieces cars at "AB" shaped named
move drive(car in cars, d in [left, right], far in 1..3) { for _ in 1..far { step(car, d) } }
goal cars["B"].col == 3
`;
  await play(visitor, spec);
  const [from, to] = [await visitor.cell(6), await visitor.cell(8)];
  await visitor.page.mouse.move(from.x, from.y);
  await visitor.page.mouse.down();
  await visitor.page.mouse.move(to.x, to.y, { steps: 3 });
  await visitor.page.mouse.up();
  await visitor.sees("Solved in 1 move");
});

visit(
  "a finger swipes and taps",
  async (visitor) => {
    await play(visitor, DETOUR);
    const screen = await visitor.page.context().newCDPSession(visitor.page);
    const { x, y } = await visitor.cell(1);
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
    await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: x + 5, y: y + 60 }] });
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    for (const [made, index] of [4, 5, 2].entries()) {
      await visitor.hasMade(made + 1);
      const cell = await visitor.cell(index);
      await visitor.page.touchscreen.tap(cell.x, cell.y);
    }
    await visitor.sees("Solved in 4 moves");
  },
  PHONE,
);

visit("a puzzle with no board is played from the list, and warns only if asked to", async (visitor) => {
  await play(visitor, COUNTER);
  await visitor.button("double").click();
  await visitor.hasMade(1);
  await visitor.press("1", "1");
  await visitor.hasMade(3);
  assert.equal(await visitor.page.locator(".notice").textContent(), "");
  await visitor.page.getByLabel("Tell me when it can no longer be won").check();
  await visitor.press("2");
  await visitor.sees("This can no longer be won");
  await visitor.press("u", "u", "ArrowDown", "Enter");
  await visitor.sees("Solved in 3 moves");
});

visit("an opponent punishes a mistake, and loses to best play", async (visitor) => {
  await play(visitor, STICKS);
  await visitor.button("take(2)").click();
  await visitor.sees("The opponent played take(3).");
  await visitor.button("Undo").click();
  for (const made of [0, 2, 4]) {
    await visitor.hasMade(made);
    await visitor.press("h");
    await visitor.sees("Hint: take");
    await visitor.press("Enter");
  }
  await visitor.sees("Solved in 5 moves");
});

visit("the levels of a pack follow one another, and a reload keeps the level", async (visitor) => {
  await play(visitor, PACK, LEVELS);
  await visitor.press("ArrowRight", "ArrowRight");
  await visitor.button("Next level").last().click();
  await visitor.hasMade(0);
  const levels = visitor.page.getByLabel("Level", { exact: true }).locator("option");
  assert.deepEqual(await levels.allTextContents(), ["Level 1 of 2: Stroll ✓", "Level 2 of 2: Stairs"]);
  await visitor.page.reload();
  await visitor.hasMade(0);
  await visitor.press("ArrowDown", "ArrowRight");
  await visitor.sees("Solved in 2 moves");
});

visit("moves go on while a hint is searched for", async (visitor) => {
  await play(visitor, ENDLESS);
  await visitor.press("h");
  await visitor.sees("Searching for a hint");
  await visitor.press("1", "1");
  await visitor.hasMade(2);
});

visit("an error in a move is shown, and the game can be restarted", async (visitor) => {
  await play(visitor, "var n: 0..1 = 0\nmove climb { n += 1 }\ngoal false\n");
  await visitor.press("1");
  await visitor.sees("The puzzle has an error");
  await visitor.button("Restart").click();
  await visitor.button("climb").waitFor();
});

visit("a reload keeps the levels that are won, and the moves made", async (visitor) => {
  await play(visitor, PACK, LEVELS);
  await visitor.press("ArrowRight", "ArrowRight");
  await visitor.sees("Solved in 2 moves");
  await visitor.press("Enter");
  await visitor.hasMade(0);
  await visitor.press("ArrowDown");
  await visitor.hasMade(1);
  await visitor.page.reload();
  await visitor.hasMade(1);
  assert.match((await visitor.page.getByLabel("Level", { exact: true }).textContent()) ?? "", /Stroll ✓/);
  await visitor.press("ArrowRight");
  await visitor.sees("Solved in 2 moves");
});

visit("a reload keeps the opponent's replies too", async (visitor) => {
  await play(visitor, STICKS);
  await visitor.press("1");
  await visitor.hasMade(2);
  await visitor.page.reload();
  await visitor.hasMade(2);
  await visitor.press("u");
  await visitor.hasMade(0);
});

visit("a game with no board says what is given, and what is wanted", async (visitor) => {
  await play(visitor, `input { top: 1..20 }\n${COUNTER.replace("n == 5", "n == top")}`, "7");
  await visitor.sees("top = 7");
  await visitor.page.getByText("About this puzzle").click();
  await visitor.sees("The goal: n == top");
});

visit("a game that fails to start shows nothing of the one before", async (visitor) => {
  await play(visitor, DETOUR);
  await visitor.open("var x: 0..5 = 0\nmove m { x = 1 / x }\ngoal x == 3\n", "play");
  await visitor.sees("Restart to play on");
  assert.equal(await visitor.page.locator(".play .picture svg").count(), 0);
  assert.equal(await visitor.page.locator(".tally").textContent(), "");
});

visit(
  "on a phone, a player who looks at the spec is not shown the solution",
  async (visitor) => {
    await play(visitor, DETOUR);
    await visitor.button("See the spec").click();
    await visitor.page.reload();
    await visitor.editor().waitFor();
    await visitor.hasMade(0);
    assert.equal(await visitor.page.locator(".way").count(), 0);
  },
  PHONE,
);
