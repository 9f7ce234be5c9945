import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { LinkError, type Shared, decode, encode } from "../src/share/link.ts";
import { VERSION_1_LINK } from "./released.ts";

const SHARED: Shared = {
  puzzle: { name: "Été 🙂", spec: 'print "</script>"\n', input: "\0\t1" },
  mode: "edit",
  level: 2,
};

function fragmentOf(json: string | Buffer): string {
  return `v1/edit/${gzipSync(json).toString("base64url")}`;
}

test("a link gives back what was put in it", async () => {
  assert.deepEqual(await decode(await encode(SHARED)), SHARED);
});

test("a link of version 1 still opens", async () => {
  const { puzzle, mode, level } = await decode(VERSION_1_LINK);
  assert.deepEqual([puzzle.name, puzzle.input, mode, level], ["Première", "S.G\n\nS#G\n...\n", "play", 1]);
});

test("a link that is cut anywhere is refused", async () => {
  for (let length = 1; length < VERSION_1_LINK.length; length++) {
    await assert.rejects(decode(VERSION_1_LINK.slice(0, length)), /damaged/);
  }
});

test("a link with any character changed is refused, or still holds the same puzzle", async () => {
  const whole = await decode(VERSION_1_LINK);
  for (let place = 0; place < VERSION_1_LINK.length; place++) {
    const changed = `${VERSION_1_LINK.slice(0, place)}Q${VERSION_1_LINK.slice(place + 1)}`;
    const outcome = await decode(changed).catch((error: unknown) => error);
    if (!(outcome instanceof LinkError)) {
      assert.deepEqual(outcome, whole);
    }
  }
});

test("a link that holds something else is refused", async () => {
  const withLevel = (level: unknown) => JSON.stringify({ ...SHARED.puzzle, level });
  for (const json of ["null", "[]", "{", '{"name":"","spec":1,"input":""}', withLevel(0), withLevel("1")]) {
    await assert.rejects(decode(fragmentOf(json)), /damaged/);
  }
  await assert.rejects(decode(fragmentOf(Buffer.from([0x22, 0xff, 0x22]))), /damaged/);
});

test("a newer link, and one that is too large, say so", async () => {
  await assert.rejects(decode("v2/anything"), /newer version/);
  await assert.rejects(decode(fragmentOf(Buffer.alloc(50 << 20, " "))), /more than 4 MB/);
  const puzzle = { ...SHARED.puzzle, input: " ".repeat(4 << 20) };
  await assert.rejects(encode({ ...SHARED, puzzle }), /more than 4 MB/);
});
