import { cancelled, PerfoldError } from "./errors.ts";
import type { Fill } from "./types.ts";

/** Gives the next chunk of a stream, or null at its end. It may put it in `target`, to save a copy. */
export type Pull = (target?: Uint8Array) => Promise<Uint8Array | null>;

const BUFFER_BYTES = 1 << 20;

/** Chromium collects a reader that only its own pending read refers to, and that read never ends. */
const waitingReaders = new Set<ReadableStreamBYOBReader>();

export function pullReader(reader: ReadableStreamDefaultReader<Uint8Array>): Pull {
  return async () => (await reader.read()).value ?? null;
}

/** Once the read has ended, the caller may have closed what `fill` reads from. */
export function pullFill(fill: Fill, closed: AbortSignal): Pull {
  const own = new Uint8Array(BUFFER_BYTES);
  return async (target = own) => {
    if (closed.aborted) throw cancelled();
    const size = await fill(target);
    if (!Number.isInteger(size) || size < 0 || size > target.length) {
      throw new PerfoldError("bad-option", "A source function must return a number of bytes.");
    }
    if (size === 0) return null;
    // Sending a part of a buffer to a worker would copy all of it.
    return target === own ? own.slice(0, size) : target.subarray(0, size);
  };
}

/** Reading into one buffer again and again is over twice as fast as any other way. */
export function pullBlob(blob: Blob): Pull {
  const stream = blob.stream();
  let reader: ReadableStreamBYOBReader;
  try {
    reader = stream.getReader({ mode: "byob" });
  } catch {
    return pullReader(stream.getReader()); // Safari and Node 18
  }
  let buffer = new ArrayBuffer(BUFFER_BYTES);
  return async () => {
    waitingReaders.add(reader);
    const { done, value } = await reader
      .read(new Uint8Array(buffer))
      .finally(() => waitingReaders.delete(reader));
    if (done) return null;
    buffer = value.buffer;
    return value;
  };
}
