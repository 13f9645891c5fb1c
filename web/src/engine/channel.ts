// Calls between two threads, in both directions.
import { type ErrorCode, type ErrorDetails, PerfoldError, toPerfoldError } from "./errors.ts";

// biome-ignore lint/suspicious/noExplicitAny: only a bound; each call is checked against its method
type Methods = Record<string, (...args: any[]) => unknown>;

export type Call<Remote extends Methods> = <Name extends keyof Remote & string>(
  name: Name,
  ...args: Parameters<Remote[Name]>
) => Promise<Awaited<ReturnType<Remote[Name]>>>;

export interface Channel<Remote extends Methods> {
  readonly call: Call<Remote>;
  /** Rejects the calls that are under way, and all later ones. */
  close(reason: PerfoldError): void;
}

export interface Port {
  postMessage(message: unknown): void;
  onmessage: ((event: MessageEvent) => void) | null;
}

/** Cloning an Error would lose its own fields. */
type Failure = ErrorDetails & { code: ErrorCode; message: string };
type Request = { id: number; name: string; args: unknown[] };
type Reply = { id: number; value?: unknown; failure?: Failure };
type Pending = { resolve(value: never): void; reject(error: PerfoldError): void };

export function connect<Remote extends Methods>(port: Port, local: Methods): Channel<Remote> {
  const pending = new Map<number, Pending>();
  let lastId = 0;
  let closedBy: PerfoldError | undefined;

  async function answer({ id, name, args }: Request): Promise<void> {
    try {
      port.postMessage({ id, value: await local[name]?.(...args) });
    } catch (thrown) {
      const error = toPerfoldError(thrown);
      port.postMessage({ id, failure: { ...error, message: error.message } });
    }
  }

  function settle({ id, value, failure }: Reply): void {
    if (failure) pending.get(id)?.reject(new PerfoldError(failure.code, failure.message, failure));
    else pending.get(id)?.resolve(value as never);
    pending.delete(id);
  }

  port.onmessage = ({ data }: MessageEvent<Request | Reply>) =>
    "name" in data ? answer(data) : settle(data);

  return {
    call: (name, ...args) =>
      new Promise((resolve, reject) => {
        if (closedBy) throw closedBy;
        port.postMessage({ id: ++lastId, name, args });
        pending.set(lastId, { resolve, reject });
      }),
    close(reason) {
      closedBy ??= reason;
      for (const call of pending.values()) call.reject(reason);
      pending.clear();
    },
  };
}
