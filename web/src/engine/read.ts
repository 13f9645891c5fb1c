// Streams inputs into a profile, and says what is wrong with one that gives no samples.
import type { Reader } from "../../../wasm/reader.ts";
import { type Chunks, concatenate, decode } from "./decode.ts";
import { messageOf, PerfoldError, toPerfoldError } from "./errors.ts";
import type { Ledger, ReadOptions } from "./types.ts";

const SLICE_BYTES = 4 << 20;
const SLICES_AHEAD = 3;
const REPORT_INTERVAL_MS = 50;
const SCRIPT_COMMAND = "perf script > profile.txt";

/** Gives the next chunk of a stream, or null at its end. */
export type Pull = () => Promise<Uint8Array | null>;

export interface Input<Stream = Pull> {
  /** For messages. Empty for text and streams. */
  readonly name: string;
  readonly data: Blob | Stream;
}

/** What reading needs from the thread that asked for it. */
export interface Host {
  /** Throws to cancel. */
  progress(doneBytes: number): Promise<void> | void;
  zstdModule(): Promise<WebAssembly.Module>;
}

/** Asks for slices ahead of time, so that the disk is read while the core folds. */
function pullBlob(blob: Blob): Pull {
  const ahead: Promise<ArrayBuffer>[] = [];
  let offset = 0;
  return async () => {
    for (; ahead.length < SLICES_AHEAD && offset < blob.size; offset += SLICE_BYTES) {
      const slice = blob.slice(offset, offset + SLICE_BYTES).arrayBuffer();
      slice.catch(() => {}); // It is reported in its turn, below.
      ahead.push(slice);
    }
    const buffer = await ahead.shift();
    return buffer ? new Uint8Array(buffer) : null;
  };
}

function unreadable(error: unknown): never {
  if (error instanceof PerfoldError) throw error;
  throw new PerfoldError(
    "unreadable",
    `Reading failed (${messageOf(error)}). Check that it is a file, and has not changed or moved.`,
  );
}

async function* storedChunks({ data }: Input, count: (bytes: number) => void): Chunks {
  const pull = typeof data === "function" ? data : pullBlob(data);
  for (let chunk = await pull().catch(unreadable); chunk; chunk = await pull().catch(unreadable)) {
    count(chunk.length);
    yield chunk;
  }
}

function textOf(
  input: Input,
  reader: Reader,
  host: Host,
  count = (_bytes: number) => {},
): Promise<Chunks> {
  return decode(storedChunks(input, count), {
    encodingOf: (head) => reader.encodingOf(head),
    zstdModule: () => host.zstdModule(),
  });
}

function notAProfile(): PerfoldError {
  return new PerfoldError(
    "not-profile",
    "This is not a profile. Give the text that perf script prints, or folded stacks.",
    { command: SCRIPT_COMMAND },
  );
}

function checkSamples(ledger: Ledger): void {
  if (ledger.events.length > 0) return;
  if (ledger.bytes === 0) {
    throw new PerfoldError(
      "empty",
      "The input is empty. Check that perf script ran without errors.",
      { command: SCRIPT_COMMAND },
    );
  }
  const [note] = ledger.notes;
  const cause = ledger.rejectedSamples > 0 && note ? ` Line ${note.line}: ${note.reason}` : "";
  throw new PerfoldError(
    "no-samples",
    `The input has no whole sample. Record for longer, or while the program is busy.${cause}`,
  );
}

/** Says which input failed, and where. */
function locate(thrown: unknown, { name }: Input, line: number): PerfoldError {
  const error = toPerfoldError(thrown);
  const place = [name, line > 0 && `line ${line}`].filter(Boolean).join(", ");
  return place ? new PerfoldError(error.code, `${place}: ${error.message}`, error) : error;
}

/** Several inputs merge. */
export async function readInputs(
  reader: Reader,
  inputs: readonly Input[],
  options: ReadOptions,
  host: Host,
): Promise<Ledger> {
  let doneBytes = 0;
  let reportedAt = performance.now();
  reader.start(options);
  for (const input of inputs) {
    const before = reader.counts;
    try {
      for await (const text of await textOf(input, reader, host, (bytes) => {
        doneBytes += bytes;
      })) {
        reader.feed(text);
        if (performance.now() - reportedAt < REPORT_INTERVAL_MS) continue;
        await host.progress(doneBytes);
        reportedAt = performance.now();
      }
      reader.finish();
      const { samples, unparsedLines } = reader.counts;
      if (samples === before.samples && unparsedLines > before.unparsedLines) throw notAProfile();
      if (input === inputs.at(-1)) checkSamples(reader.ledger());
    } catch (error) {
      throw locate(error, input, reader.counts.errorLine);
    }
  }
  await host.progress(doneBytes);
  return reader.ledger();
}

export async function readWhole(reader: Reader, input: Input, host: Host): Promise<Uint8Array> {
  return concatenate(await textOf(input, reader, host));
}
