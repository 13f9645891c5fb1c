// What goes into the engine and what comes out, all of it plain data that a worker can be sent.
// Times are nanoseconds since the first sample of the profile that they belong to.

// ---- Reading ----

/** Puts the next bytes at the start of `buffer`, of 128 KiB or more, and returns how many: 0 at the end. */
export type Fill = (buffer: Uint8Array) => number | Promise<number>;

/** A string is the profile's text, not its address. */
export type Source =
  Blob | URL | string | Uint8Array | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array> | Fill;

export type InputFormat = "perf" | "folded" | "differential" | "lock-report" | "saved";

/** Detail that costs memory, so it is kept only when asked for. */
export type Detail = "threads" | "cpus" | "rows" | "waits" | "srclines" | "addresses";

export interface ReadOptions {
  /** By default, each input's first record decides. */
  readonly format?: InputFormat;
  /** Call chains were printed caller first. */
  readonly rootFirst?: boolean;
  /** Multiplies the weights of folded text before they are rounded. */
  readonly factor?: number;
  /** The default is threads, cpus, rows and waits. */
  readonly keep?: readonly Detail[];
  /** The default is 2 GiB. */
  readonly maxMemoryBytes?: number;
}

export interface Progress {
  /** Of the inputs as they are stored, before any decompression. */
  readonly doneBytes: number;
  /** Absent while it is not known. */
  readonly totalBytes?: number;
}

export interface LoadOptions extends ReadOptions {
  readonly onProgress?: (progress: Progress) => void;
  readonly signal?: AbortSignal;
}

export type Weight = "period" | "samples" | "lock-wait" | "off-cpu" | "syscall-time";
export type Unit = "samples" | "nanoseconds" | "events" | "unknown";

export interface Amount {
  readonly samples: number;
  readonly weight: number;
}

export interface ProfileEvent extends Amount {
  /** Empty if it was not printed. */
  readonly name: string;
  /** Equal for events that belong in one graph. */
  readonly family: string;
  readonly unit: Unit;
  /** Lines of folded text, which join whichever event is selected. */
  readonly folded: boolean;
  readonly cpuTime: boolean;
}

export interface WaitCounts {
  readonly paired: number;
  readonly weightNs: number;
  readonly neverEnded: number;
  readonly neverBegan: number;
  readonly untimed: number;
}

/** A line or a sample that was left out. */
export interface Note {
  /** Counted from 0. */
  readonly input: number;
  /** Counted from 1 in that input. */
  readonly line: number;
  readonly reason: string;
  /** The start of the line. */
  readonly text: string;
}

/** What became of the input. `samples` is `rejectedSamples` plus the samples of all events. */
export interface Ledger {
  readonly inputs: number;
  readonly bytes: number;
  readonly lines: number;
  readonly samples: number;
  readonly rejectedSamples: number;
  readonly unparsedLines: number;
  readonly cutInputs: number;
  readonly lostEvents: number;
  readonly lostChunks: number;
  readonly unfinishedChains: number;
  readonly roundedWeights: number;
  readonly lockWaits: WaitCounts;
  readonly offCpuWaits: WaitCounts;
  readonly syscallWaits: WaitCounts;
  /** The times are gaps, from `--deltatime`. */
  readonly deltaTimes: boolean;
  /** The first sample's time as perf printed it, and the time to the last. Null without times. */
  readonly time: { readonly startSeconds: number; readonly durationNs: number } | null;
  readonly formats: readonly InputFormat[];
  /** In order of their first sample. */
  readonly events: readonly ProfileEvent[];
  /** The weights that this input allows. */
  readonly weights: readonly Weight[];
  /** The first few. */
  readonly notes: readonly Note[];
  /** Sentences that say how to record a better profile. */
  readonly hints: readonly string[];
}

// ---- Asking ----

/** A regular expression that is matched against each name, or one exact name. */
export type NameMatch = string | { readonly name: string };

export interface Naming {
  /** Label the root COMM-PID, or COMM-PID/TID. */
  readonly pid?: boolean;
  readonly tid?: boolean;
  readonly vcpu?: boolean;
  readonly noComm?: boolean;
  readonly eventFrame?: boolean;
  /** Append `_[k]`, or `_[j]`. */
  readonly markKernel?: boolean;
  readonly markJit?: boolean;
  /** These two need `keep` to list "addresses", and "srclines". */
  readonly addresses?: boolean;
  readonly srcline?: boolean;
  /** Keep argument lists. */
  readonly fullNames?: boolean;
  /** Write each `0x1234` as `0x...`, so that runs can be compared. */
  readonly stripHex?: boolean;
}

/** How stacks are reshaped, in this order. A list matches a frame if any of its items does. */
export interface Shape {
  /** Drop samples that have such a frame. */
  readonly ignore?: readonly NameMatch[];
  /** Keep only samples that have such a frame. */
  readonly focus?: readonly NameMatch[];
  /** Drop the callers of the innermost such frame. */
  readonly skipAfter?: readonly NameMatch[];
  /** Keep only samples with such a frame, and make it their root. */
  readonly base?: readonly NameMatch[];
  /** Take such frames out. Their weight stays with the caller. */
  readonly hide?: readonly NameMatch[];
  readonly collapseRecursion?: boolean;
  /** Leaves become roots. */
  readonly reverse?: boolean;
}

/** Which samples count, and for how much. An empty list allows everything. */
export interface Selection {
  readonly weight?: Weight;
  /** A whole event name, the part before its first colon, or a glob. */
  readonly eventFilter?: string;
  /** With neither, the family of the first sample. */
  readonly eventFamily?: string;
  readonly comms?: readonly string[];
  /** Null stands for an id that was not printed, and among `vms` for the host. */
  readonly pids?: readonly (number | null)[];
  readonly tids?: readonly (number | null)[];
  readonly cpus?: readonly (number | null)[];
  readonly vms?: readonly (number | null)[];
  readonly vcpus?: readonly (number | null)[];
  /** `fromNs <= time < toNs`. */
  readonly fromNs?: number;
  readonly toNs?: number;
  /** Addresses, or names from the kallsyms file or from a lock report. */
  readonly locks?: readonly string[];
  /** "rwsem" covers "rwsem:R" and "rwsem:W". */
  readonly lockTypes?: readonly string[];
  readonly lockCallers?: readonly string[];
}

/** Everything that decides the numbers. Repeating a query, or changing its selection, is cheap. */
export interface Query {
  readonly naming?: Naming;
  readonly shape?: Shape;
  readonly selection?: Selection;
  /** Compares with these samples of the baseline, or of the profile itself if there is none. */
  readonly baselineSelection?: Selection;
  /** In a comparison, scale the baseline to the same total. */
  readonly normalize?: boolean;
}

/** The names from a root down to a frame. The whole graph is the empty path. */
export type Path = readonly string[];

export interface Totals {
  readonly shown: Amount;
  readonly baseline: Amount;
  readonly otherEventSamples: number;
  readonly filteredSamples: number;
  readonly unit: Unit;
  readonly comparison: boolean;
  /** Shown events can count the same occurrence twice, as `cycles` and `cycles:u` do. */
  readonly overlappingEvents: boolean;
  /** Of the deepest shown stack. */
  readonly depth: number;
  /** Indices into `Ledger.events`. */
  readonly shownEvents: readonly number[];
  /** Items of `Selection.locks` that were ignored, as they name no lock. */
  readonly unknownLocks: readonly string[];
}

/** The bits of `Boxes.kinds`. `root` is a comm, an event or a virtual machine. */
export const KIND = { kernel: 1, jit: 2, inlined: 4, guest: 8, unknown: 16, root: 32 } as const;

export interface Figures<T = Amount> {
  readonly self: T;
  readonly total: T;
  readonly baselineSelf: T;
  readonly baselineTotal: T;
}

export interface AmountColumns {
  readonly samples: Float64Array;
  readonly weight: Float64Array;
}

/** One item for each box, by depth and then from the left. The figures are those of its node. */
export interface Boxes extends Figures<AmountColumns> {
  readonly count: number;
  /** As shares of the zoomed frame's width. */
  readonly left: Float64Array;
  readonly width: Float64Array;
  readonly depth: Uint32Array;
  readonly kinds: Uint32Array;
  /** Node 0 is the whole graph. Numbers last while `naming` and `shape` stay the same. */
  readonly node: Uint32Array;
  /** In a chart, the samples under this box that have its frame. */
  readonly here: AmountColumns;
  /** An index into `Graph.names`. */
  readonly name: Uint32Array;
}

export interface GraphName {
  /** Empty for the whole graph. */
  readonly text: string;
  readonly dso: string;
  /** By the search. */
  readonly matched: boolean;
}

export interface GraphOptions {
  readonly zoom?: Path;
  /** Boxes narrower than this share of the width are left out. */
  readonly minWidth?: number;
  /** Lay the samples out in time order. */
  readonly chart?: boolean;
  readonly search?: NameMatch;
}

export interface Graph {
  readonly totals: Totals;
  /** As much of the path that was asked for as is shown. */
  readonly zoom: Path;
  readonly boxes: Boxes;
  readonly names: readonly GraphName[];
  /** The samples with a frame that the search matches, each counted once. */
  readonly matched: Amount | null;
}

export type Step = "parent" | "firstChild" | "previousSibling" | "nextSibling";

export interface FrameOptions {
  /** A path, or the number of a node from an earlier answer. The default is the whole graph. */
  readonly from?: number | Path;
  /** Go to a neighbour, or to the next or previous match of a search, wrapping around. */
  readonly step?: Step | { readonly search: NameMatch; readonly backwards?: boolean };
}

export interface Frame extends Figures {
  readonly node: number;
  readonly path: Path;
  readonly dso: string;
  readonly kinds: number;
}

export type Grouping =
  | "function"
  | "caller"
  | "callee"
  | "dso"
  | "event"
  | "comm"
  | "process"
  | "thread"
  | "cpu"
  | "vm"
  | "vcpu";

export type Sort = "self" | "total" | "name" | "self-change" | "total-change";

export interface TableOptions {
  readonly by?: Grouping;
  readonly sort?: Sort;
  /** Whose callers or callees to list. By function, the only ones to list. */
  readonly names?: NameMatch;
  /** Ignore what the selection says about `by` itself, so that a picker keeps all its choices. */
  readonly forPicker?: boolean;
  /** Start from the end of the order. */
  readonly backwards?: boolean;
  readonly limit?: number;
}

export interface TableRow extends Figures {
  /** The function, dso, event or comm. */
  readonly label: string;
  /** The pid, tid, cpu, vm or vcpu. */
  readonly id: number | null;
  /** Of a function. */
  readonly dso: string;
  readonly kinds: number;
}

export interface Table<Row = TableRow> {
  readonly rows: readonly Row[];
  /** Before the limit. */
  readonly count: number;
}

/** A timeline or a heat map sums the selection, whatever its time range, into equal spans. */
export interface TimelineOptions {
  readonly fromNs: number;
  readonly stepNs: number;
  readonly count: number;
}

export type LockGrouping = "caller" | "thread" | "address";

export interface LockOptions {
  readonly by?: LockGrouping;
  readonly limit?: number;
}

export interface LockRow {
  readonly contended: number;
  readonly totalNs: number;
  readonly maxNs: number;
  readonly averageNs: number;
  readonly type: string;
  /** The caller, the comm or the lock's name. */
  readonly label: string;
  readonly tid: number | null;
  /** In hexadecimal, as `Selection.locks` takes it. Empty if it is not known. */
  readonly address: string;
}

/** `saved` is the whole profile, whatever the query, as text that every later release reads. */
export type OutputFormat = "folded" | "svg" | "pprof" | "speedscope" | "saved";

export interface WriteOptions {
  readonly format: OutputFormat;
  /** For `saved`: write the baseline, not the profile. */
  readonly baseline?: boolean;
  /** For `svg` and `speedscope`. */
  readonly title?: string;
  /** The rest are for `svg`. */
  readonly subtitle?: string;
  readonly widthPx?: number;
  readonly frameHeightPx?: number;
  readonly icicle?: boolean;
  readonly flameChart?: boolean;
  readonly palette?: string;
  readonly zoom?: Path;
  readonly search?: string;
  readonly noScript?: boolean;
}

// ---- A loaded profile ----

/** A call that is aborted rejects with the code `cancelled`, and the profile stays usable. */
export type Ask<Options, Answer> = (
  query: Query,
  options: Options,
  signal?: AbortSignal,
) => Promise<Answer>;

/** Every method rejects with a PerfoldError. */
export interface Profile {
  readonly ledger: Ledger;
  readonly baselineLedger: Ledger | null;
  /** Makes every query a comparison, without reading the profile again. An empty list, or a
   * failure, leaves no baseline. */
  setBaseline(sources: readonly Source[], options?: LoadOptions): Promise<void>;
  /** A copy of /proc/kallsyms or a System.map, which names locks. */
  setKallsyms(source: Source): Promise<void>;
  readonly totals: (query: Query) => Promise<Totals>;
  readonly graph: Ask<GraphOptions, Graph>;
  /** Null if there is no such frame. */
  readonly frame: Ask<FrameOptions, Frame | null>;
  readonly table: Ask<TableOptions, Table>;
  readonly timeline: Ask<TimelineOptions, AmountColumns>;
  /** Longest total wait first, whatever the query's weight. */
  readonly locks: Ask<LockOptions, Table<LockRow>>;
  readonly write: Ask<WriteOptions, Blob>;
  /** Starts what the first search would have to wait for. That search reports any failure. */
  prepareSearch(naming?: Naming): void;
  /** Frees the memory. Calls that are under way reject with `cancelled`. */
  dispose(): void;
}
