import { embedded } from "../embedded.ts";
import { interpreter } from "./module.ts";
import type { Answer, Arguments, Failure, FromWorker, Outcome, Progress, Question, ToWorker } from "./protocol.ts";

/** The interpreter keeps to a request's time limit itself. This long after that, its worker is ended. */
const GRACE_SECONDS = 15;
/** WebAssembly never gives memory back, so a worker that has searched for this long is replaced. */
const LONG_MILLISECONDS = 2_000;

const workerUrl = URL.createObjectURL(new Blob([embedded.worker], { type: "text/javascript" }));

interface Job {
  request: string;
  seconds: number | null;
  onProgress: ((progress: Progress) => void) | undefined;
  settle: (outcome: Outcome<unknown>) => void;
}

/** An interpreter in a worker of its own, which starts when it is needed. It answers requests in order. */
export class Engine {
  private worker: Worker | undefined;
  /** The first is running. */
  private jobs: Job[] = [];
  private started = 0;
  private watchdog: ReturnType<typeof setTimeout> | undefined;

  /** `keepsState` if later requests build on earlier ones, so that a sound worker must never be replaced. */
  constructor(private readonly keepsState = false) {}

  /** It never rejects. */
  ask<Q extends Question>(
    question: Q,
    details: Arguments<Q>,
    onProgress?: (progress: Progress) => void,
  ): Promise<Outcome<Answer<Q>>> {
    const request = JSON.stringify({ kind: question, ...details }, wellFormed);
    const seconds = "limits" in details ? details.limits.seconds : 0;
    return new Promise((resolve) => {
      this.jobs.push({ request, seconds, onProgress, settle: resolve as Job["settle"] });
      if (this.jobs.length === 1) {
        this.begin();
      }
    });
  }

  /** Ends what is running and what is waiting. */
  stop(): void {
    const stopped = this.jobs.splice(0);
    if (stopped.length > 0) {
      this.discardWorker();
    }
    for (const job of stopped) {
      job.settle({ failure: { cause: "stopped", problems: [] } });
    }
  }

  /** Starts the worker ahead of its first request. */
  warmUp(): Worker {
    if (!this.worker) {
      const worker = (this.worker = new Worker(workerUrl));
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.receive(data);
      worker.onerror = (event) => this.abandon("fault", event.message);
      interpreter()
        .then((module) => worker.postMessage({ module } satisfies ToWorker))
        .catch((error: unknown) => this.abandon("fault", String(error)));
    }
    return this.worker;
  }

  private begin(): void {
    const [job] = this.jobs;
    if (!job) {
      return;
    }
    this.warmUp().postMessage({ request: job.request } satisfies ToWorker);
    this.started = performance.now();
    if (job.seconds !== null) {
      this.watchdog = setTimeout(() => this.abandon("time"), (job.seconds + GRACE_SECONDS) * 1000);
    }
  }

  private receive(message: FromWorker): void {
    if ("event" in message) {
      this.jobs[0]?.onProgress?.(JSON.parse(message.event) as Progress);
    } else if ("reply" in message) {
      if (!this.keepsState && performance.now() - this.started > LONG_MILLISECONDS) {
        this.discardWorker();
      }
      this.finish(JSON.parse(message.reply) as Outcome<unknown>);
    } else if (message.isOutOfMemory) {
      this.abandon("memory");
    } else {
      this.abandon("fault", message.trap);
    }
  }

  private abandon(cause: Failure["cause"], message?: string): void {
    this.discardWorker();
    const problems = message ? [{ severity: "error", message, help: "", place: null } as const] : [];
    this.finish({ failure: { cause, problems } });
  }

  private finish(outcome: Outcome<unknown>): void {
    clearTimeout(this.watchdog);
    this.jobs.shift()?.settle(outcome);
    this.begin();
  }

  private discardWorker(): void {
    clearTimeout(this.watchdog);
    if (this.worker) {
      this.worker.onmessage = this.worker.onerror = null;
      this.worker.terminate();
    }
    this.worker = undefined;
  }
}

/** Half of a surrogate pair is not Unicode, so Rust would refuse the whole request. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.replaceAll(/\p{Surrogate}/gu, "\ufffd") : value;
}
