// The format of links, which docs/playground.md describes. A later version must still read this one.

import { type Puzzle, asPuzzle, isRecord } from "../work/puzzle.ts";
import { TooLarge, collect, fromBase64Url, gunzip, gzip, toBase64Url } from "./bytes.ts";

const VERSION = 1;
/** Of the JSON, before it is compressed. */
const MOST_BYTES = 4 << 20;

export type Mode = "edit" | "play";

export interface Shared {
  puzzle: Puzzle;
  mode: Mode;
  /** From 0. */
  level: number;
}

/** Its message is for the user. */
export class LinkError extends Error {}

const DAMAGED = "is damaged, or was cut short. Ask for it again.";
const TOO_LARGE = `holds more than ${MOST_BYTES >> 20} MB, which is too much to share.`;

/** The fragment, without its `#`. It has only letters, digits, `-`, `_` and `/`. */
export async function encode({ puzzle, mode, level }: Shared): Promise<string> {
  const json = new TextEncoder().encode(JSON.stringify({ ...puzzle, level: level + 1 }));
  if (json.length > MOST_BYTES) {
    throw new LinkError(`This puzzle ${TOO_LARGE}`);
  }
  return `v${VERSION}/${mode}/${toBase64Url(await collect(gzip(json)))}`;
}

/** `carrier` is what messages call the thing that `fragment` came in. */
export async function decode(fragment: string, carrier = "link"): Promise<Shared> {
  const refusal = (reason: string) => new LinkError(`This ${carrier} ${reason}`);
  const version = Number(/^v(\d+)\//.exec(fragment)?.[1]);
  if (version > VERSION) {
    throw refusal("was made by a newer version of maze. Open it in a newer copy of the playground.");
  }
  const [, mode, payload] = /^v1\/(edit|play)\/([\w-]+)$/.exec(fragment) ?? [];
  if (payload === undefined) {
    throw refusal(DAMAGED);
  }
  const fields = await unpack(payload).catch((error: unknown) => {
    throw refusal(error instanceof TooLarge ? TOO_LARGE : DAMAGED);
  });
  const puzzle = asPuzzle(fields);
  const level = isRecord(fields) ? (fields.level ?? 1) : undefined;
  if (!puzzle || typeof level !== "number" || !Number.isSafeInteger(level) || level < 1) {
    throw refusal(DAMAGED);
  }
  return { puzzle, mode: mode as Mode, level: level - 1 };
}

async function unpack(payload: string): Promise<unknown> {
  const json = await collect(gunzip(fromBase64Url(payload)), MOST_BYTES);
  return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(json));
}
