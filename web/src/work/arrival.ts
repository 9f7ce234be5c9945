// Decides what the page opens.

import { embedded } from "../embedded.ts";
import { LinkError, decode } from "../share/link.ts";
import { embeddedPuzzle } from "../share/page.ts";
import { warn } from "../ui/toast.ts";
import { type Draft, listDrafts } from "./drafts.ts";
import { type Session, loadSession } from "./session.ts";

export function sessionOf({ id, changed, puzzle }: Draft): Session {
  return { puzzle, revision: { id, changed }, level: 0, screen: "solution" };
}

/** The puzzle in the address. If that cannot be read, the user is told. */
export async function linkedSession(): Promise<Session | undefined> {
  const fragment = location.hash.slice(1);
  return fragment === "" ? undefined : receive(fragment, "link");
}

export async function firstSession(): Promise<Session> {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const reloaded = navigation?.type === "reload" ? loadSession() : undefined;
  const session = reloaded ?? (await linkedSession()) ?? loadSession();
  if (session) {
    return session;
  }
  const saved = embeddedPuzzle === "" ? undefined : await receive(embeddedPuzzle, "page");
  const [latest] = listDrafts();
  return saved ?? (latest ? sessionOf(latest) : { puzzle: embedded.welcome, level: 0, screen: "solution" });
}

/** Once the puzzle is no longer the link's, the address must not say that it is. */
export function forgetLink(): void {
  if (location.hash !== "") {
    history.replaceState(null, "", location.href.replace(/#.*/, ""));
  }
}

async function receive(fragment: string, carrier: string): Promise<Session | undefined> {
  try {
    const { puzzle, mode, level } = await decode(fragment, carrier);
    return { puzzle, level, screen: mode === "play" ? "game" : "solution" };
  } catch (error) {
    if (!(error instanceof LinkError)) {
      throw error;
    }
    warn(`${error.message} Your own work is as you left it.`);
    forgetLink();
    return undefined;
  }
}
