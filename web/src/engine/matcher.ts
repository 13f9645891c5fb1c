// Matches regular expressions against a profile's names in a worker of their own, since stopping
// its thread is the only way to cancel one.
import { cancelled, PerfoldError } from "./errors.ts";
import { compilePattern } from "./patterns.ts";
import { type RemoteWorker, spawnWorker } from "./spawn.ts";

const TIME_LIMIT_MS = 3000;
const EXTRA_MS_PER_NAME = 0.01;
/** Each keystroke cancels a search, and most end sooner than a new worker would start. */
const GRACE_MS = 50;
const KEPT_RESULTS = 32;

export class RemoteMatcher {
  #worker: Promise<RemoteWorker> | undefined;
  /** The one used longest ago comes first. */
  readonly #results = new Map<string, Uint8Array | PerfoldError>();

  constructor(readonly names: readonly string[]) {}

  /** One call at a time. */
  async match(pattern: string, signal?: AbortSignal): Promise<Uint8Array> {
    compilePattern(pattern);
    const result = this.#results.get(pattern) ?? (await this.#run(pattern, signal));
    this.#results.delete(pattern);
    this.#results.set(pattern, result);
    const [oldest] = this.#results.keys();
    if (this.#results.size > KEPT_RESULTS) this.#results.delete(oldest as string);
    if (result instanceof PerfoldError) throw result;
    return result;
  }

  start(): Promise<RemoteWorker> {
    this.#worker ??= this.#spawn();
    return this.#worker;
  }

  stop(reason?: PerfoldError): void {
    this.#worker?.then(
      (worker) => worker.stop(reason),
      () => {},
    );
    this.#worker = undefined;
  }

  async #spawn(): Promise<RemoteWorker> {
    const worker = await spawnWorker();
    await worker.call("setNames", this.names);
    return worker;
  }

  async #run(pattern: string, signal?: AbortSignal): Promise<Uint8Array | PerfoldError> {
    const worker = await this.start();
    const tooSlow = new PerfoldError(
      "slow-pattern",
      `/${pattern}/ takes too long to match. Avoid repeats inside repeats, such as (a+)+.`,
    );
    const timers: number[] = [];
    const stopAfter = (ms: number, reason: PerfoldError) =>
      timers.push(setTimeout(() => this.stop(reason), ms));
    const abort = () => stopAfter(GRACE_MS, cancelled());
    stopAfter(TIME_LIMIT_MS + EXTRA_MS_PER_NAME * this.names.length, tooSlow);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    try {
      return await worker.call("match", pattern);
    } catch (error) {
      if (error === tooSlow) return tooSlow;
      throw error;
    } finally {
      signal?.removeEventListener("abort", abort);
      timers.forEach(clearTimeout);
    }
  }
}
