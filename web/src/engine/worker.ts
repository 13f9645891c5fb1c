// The worker's side. One worker holds a profile; a second, which can be stopped without losing
// it, runs regular expressions.
import { Session } from "../../../wasm/session.ts";
import { connect, type Port } from "./channel.ts";
import { matchNames } from "./patterns.ts";
import { type Input, ProgressMeter, readInputs, readWhole } from "./read.ts";
import type {
  GraphOptions,
  Naming,
  OutputFormat,
  Query,
  ReadOptions,
  WriteOptions,
} from "./types.ts";

/** A stream stays with the page, which knows it by its number. */
export type RemoteInput = Input<number>;
export type Question = "totals" | "graph" | "frame" | "table" | "timeline" | "locks";
export type NameSets = ReadonlyMap<string, Uint8Array>;
export type WorkerMethods = typeof methods;
export type PageMethods = {
  pull(stream: number): Promise<Uint8Array | null>;
  progress(doneBytes: number): void;
  fullModule(): Promise<WebAssembly.Module>;
  zstdModule(): Promise<WebAssembly.Module>;
};

/** Chunks go into a Blob as they come, so that a large document is not also held here. */
const CHUNKS_PER_BLOB = 32;
const MEDIA_TYPES = {
  folded: "text/plain",
  saved: "text/plain",
  svg: "image/svg+xml",
  pprof: "application/octet-stream",
  speedscope: "application/json",
};

const IN_SMALL_BUILD = ["totals", "graph", "frame", "folded", "saved"];

let session: Session;
let names: readonly string[] = [];

function newMeter(): ProgressMeter {
  return new ProgressMeter({
    progress: (doneBytes) => page.call("progress", doneBytes),
    zstdModule: () => page.call("zstdModule"),
  });
}

function attach({ name, data }: RemoteInput): Input {
  return { name, data: typeof data === "number" ? () => page.call("pull", data) : data };
}

function matcherOf(sets: NameSets) {
  return (pattern: string) => sets.get(pattern) as Uint8Array;
}

/** Moves the profile to the full build of the core, if the small one cannot do the task. */
async function ensureBuildFor(
  task: Question | OutputFormat,
  query: Query,
  options: GraphOptions = {},
): Promise<void> {
  const isRare = !IN_SMALL_BUILD.includes(task) || options.chart || query.selection?.locks?.length;
  if (isRare && !session.isFullBuild) session = await session.copy(await page.call("fullModule"));
}

const methods = {
  ping() {},

  async load(module: WebAssembly.Module, inputs: RemoteInput[], options: ReadOptions) {
    session = await Session.open(module, options.maxMemoryBytes);
    return readInputs(session.profile, inputs.map(attach), options, newMeter());
  },

  dropBaseline: () => session.setBaseline<never>(),

  loadBaseline: (inputs: RemoteInput[], options: ReadOptions) =>
    session.setBaseline((reader) => readInputs(reader, inputs.map(attach), options, newMeter())),

  async loadKallsyms(input: RemoteInput) {
    session.setKallsyms(await readWhole(session.profile, attach(input), newMeter()));
  },

  async ask(question: Question, query: Query, options: object, sets: NameSets): Promise<unknown> {
    await ensureBuildFor(question, query, options);
    return session[question](query, options as never, matcherOf(sets));
  },

  async write(query: Query, options: WriteOptions, sets: NameSets) {
    await ensureBuildFor(options.format, query);
    const blobs: Blob[] = [];
    const chunks: BlobPart[] = [];
    for (const chunk of session.chunks(query, options, matcherOf(sets))) {
      if (chunks.push(chunk.slice()) === CHUNKS_PER_BLOB) blobs.push(new Blob(chunks.splice(0)));
    }
    return new Blob([...blobs, ...chunks], { type: MEDIA_TYPES[options.format] });
  },

  nameTexts: (naming?: Naming) => session.nameTexts(naming),

  setNames(texts: readonly string[]) {
    names = texts;
  },

  match: (pattern: string) => matchNames(pattern, names),
};

const page = connect<PageMethods>(self as Port, methods);
