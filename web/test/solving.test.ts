import assert from "node:assert/strict";
import { DETOUR, ENDLESS, GLUTTON, STICKS, maze } from "./specs.ts";
import { visit } from "./visitor.ts";

visit("a first visit shows a solved puzzle", async (visitor) => {
  await visitor.arrive();
  await visitor.sees("Solved in 8 moves");
});

visit("a solution is stepped through, and saved", async (visitor) => {
  await visitor.open(
    DETOUR.replace("step(me, d)", "step(me, d); spend(fuel)").replace("move", "budget fuel = 5\nmove"),
  );
  await visitor.sees("fuel = 5 of 5");
  assert.deepEqual(await visitor.page.locator(".moves li").allTextContents(), [
    "walk(down)",
    "walk(right)",
    "walk(right)",
    "walk(up)",
  ]);
  await visitor.button("Step forward").click();
  await visitor.sees("fuel = 4 of 5");
  await visitor.page.getByRole("slider").press("End");
  await visitor.sees("fuel = 1 of 5");
  await visitor.button("Step back").click();
  await visitor.sees("fuel = 2 of 5");
  await visitor.button("Play the solution").click();
  await visitor.sees("4 / 4");

  const animation = await visitor.download("Save animated SVG");
  assert.equal(animation.name, "trial.svg");
  assert.match(animation.text, /^<svg[^]*Solved in 4 moves[^]*<\/svg>\s*$/);
  assert.notEqual((await visitor.download("Save steps as SVG")).text, animation.text);
});

visit("a puzzle with no solution is explained", async (visitor) => {
  await visitor.open(maze("S#G"));
  await visitor.sees("No solution", ".verdict");
  await visitor.sees(/\bme\b/, ".reasons");
  assert.match((await visitor.download("Save SVG")).text, /No solution/);
  await visitor.write(STICKS.replace("= 9", "= 8"));
  await visitor.sees("the opponent wins");
});

visit("what is printed comes with the results of the examples", async (visitor) => {
  await visitor.open(`input { n: int }\nprint n + 1\nexample "1" gives "2"\nexample "2" gives "4"\n`, "edit", "41");
  await visitor.turnTo("Output");
  await visitor.sees(/^42\s*$/, ".printed");
  await visitor.sees("1 of 2 examples passed");
  await visitor.sees(/expected: 4\s+found: +3/);
  await visitor.write("print 1\nprint [1][shortest(to: true) + 5]\n");
  await visitor.sees("The puzzle has an error");
  await visitor.sees(/^1\s*$/, ".printed");
  await visitor.write(`for n in 1..1_000_000 { print "line {n}" }`);
  await visitor.sees("It prints more");
});

visit("the report counts the states", async (visitor) => {
  await visitor.open(DETOUR);
  await visitor.turnTo("Report");
  await visitor.sees(/^States\s*5$/, ".report");
});

visit("a search shows progress, leaves the editor its help, and can be stopped", async (visitor) => {
  await visitor.open(ENDLESS);
  await visitor.sees("No answer yet");
  await visitor.button("Search with no time limit").click();
  await visitor.sees(/\d states?/, ".progress");
  await visitor.button("Format").click();
  await visitor.sees("formatted already");
  await visitor.button("Stop").click();
  await visitor.sees("this does not mean that there is no solution");
  await visitor.write(DETOUR);
  await visitor.sees("Solved in 4 moves");
});

visit("running out of memory gives a message, and the page goes on", async (visitor) => {
  await visitor.open(GLUTTON);
  await visitor.turnTo("Output");
  // A slow machine meets the time limit first.
  await visitor.button(/Try with 2 GB|Search with no time limit/).click();
  await visitor.sees("The memory limit of 2048 MB was reached");
  await visitor.write("print 6 * 7");
  await visitor.sees(/^42\s*$/, ".printed");
});
