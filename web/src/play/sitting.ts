import { engines } from "../engine/engines.ts";
import { DRAWING, UNASKED } from "../engine/limits.ts";
import type { Action, Level, Outcome, Path, Position } from "../engine/protocol.ts";
import { coalesced } from "../ui/timing.ts";
import { notePlayed, playedIn } from "../work/progress.ts";

/** One level in play. The game lives in one worker and its searches in another, so a move never waits for a hint. */
export class Sitting {
  private position: Position | undefined;
  /** The position that is being searched from. */
  private searched: string | undefined;
  private isActive = true;
  /** A failure ends the game, so the keys that were pressed ahead of it have nothing to say. */
  private hasFailed = false;
  private readonly seekAdvice = coalesced(() => this.advise());

  constructor(
    readonly level: Level,
    warns: boolean,
    private readonly onChange: (outcome: Outcome<Position>) => void,
  ) {
    engines.player.stop();
    void this.show(engines.player.ask("begin", { ...level, limits: DRAWING, warns, played: playedIn(level) }));
  }

  act(action: Action): void {
    void this.show(engines.player.ask("act", { action }));
  }

  /** Ends its searches. */
  pause(): void {
    this.isActive = false;
    engines.adviser.stop();
  }

  resume(): void {
    this.isActive = true;
    this.seekAdvice();
  }

  private async show(asked: Promise<Outcome<Position>>): Promise<void> {
    const outcome = await asked;
    if (this.hasFailed || outcome.failure?.cause === "stopped") {
      return;
    }
    this.hasFailed = outcome.failure !== undefined;
    this.position = outcome.answer;
    notePlayed(this.level, outcome.answer?.played);
    this.onChange(outcome);
    // Against an opponent, one search serves every later position too.
    const isOutdated = this.searched !== undefined && this.searched !== key(this.unadvised());
    if (isOutdated && !this.position?.hasOpponent) {
      engines.adviser.stop();
    }
    this.seekAdvice();
  }

  private unadvised(): Path | undefined {
    return this.position?.needsAdvice ? this.position.played : undefined;
  }

  private async advise(): Promise<void> {
    const path = this.unadvised();
    if (!path || !this.isActive) {
      return;
    }
    this.searched = key(path);
    const { answer, failure } = await engines.adviser.ask("advise", { ...this.level, limits: UNASKED, path });
    this.searched = undefined;
    if (failure?.cause !== "stopped") {
      const reason = failure?.problems[0]?.message ?? `the search ran out of ${failure?.cause ?? ""}`;
      await this.show(engines.player.ask("learn", { path, advice: answer ?? { unknown: reason } }));
    }
  }
}

function key(path: Path | undefined): string {
  return JSON.stringify(path ?? null);
}
