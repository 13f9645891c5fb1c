import type { Ledger, Naming, Profile, Query, Selection } from "../engine/types.ts";
import { isWait, rangeEnds, type ViewState } from "./state.ts";

const namingOptions: Record<string, keyof Naming> = {
  pid: "pid",
  tid: "tid",
  vcpu: "vcpu",
  "no-comm": "noComm",
  "event-frame": "eventFrame",
  kernel: "markKernel",
  jit: "markJit",
  addrs: "addresses",
  srcline: "srcline",
  "full-names": "fullNames",
  "strip-hex": "stripHex",
};

function eventSelection(state: ViewState, { events }: Ledger): Selection {
  if (isWait(state)) return {};
  if (!state.event) return { eventFamily: events.find((event) => event.cpuTime)?.family };
  const isFamily = events.some((event) => event.family === state.event);
  return isFamily ? { eventFamily: state.event } : { eventFilter: state.event };
}

/** The engine counts from a profile's first sample; the state keeps perf's own clock. */
export function rangeSelection(range: string, ledger: Ledger): Selection {
  const start = ledger.time?.startSeconds ?? 0;
  // After seven weeks of uptime, or on the wall clock, a double no longer holds the nanoseconds.
  const errorNs = 2 ** Math.floor(Math.log2(start)) * Number.EPSILON * 1e9;
  const stepNs = 10 ** Math.max(0, Math.ceil(Math.log10(2 * errorNs)));
  const [fromNs, toNs] = rangeEnds(range).map((end) =>
    end === undefined ? end : Math.max(0, Math.round(((end - start) * 1e9) / stepNs) * stepNs),
  );
  return { fromNs, toNs };
}

/** Anything but a number, such as "none", stands for an id that was not printed. */
function ids(texts: readonly string[]): (number | null)[] {
  return texts.map((text) => (/^-?\d+$/.test(text) ? Number(text) : null));
}

export function queryOf(state: ViewState, { ledger, baselineLedger }: Profile): Query {
  const selection: Selection = {
    ...eventSelection(state, ledger),
    weight: state.weight,
    comms: state.comm,
    pids: ids(state.pid),
    tids: ids(state.tid),
    cpus: ids(state.cpu),
    vms: ids(state.vm),
    vcpus: ids(state.vcpu),
    locks: state.lock,
    lockTypes: state["lock-type"],
    lockCallers: state["lock-caller"],
  };
  const naming = Object.entries(namingOptions).map(([key, option]) => [
    option,
    state.naming.includes(key),
  ]);
  const baselineRange = state["baseline-time"];
  return {
    naming: Object.fromEntries(naming),
    shape: {
      ignore: state.ignore,
      focus: state.focus,
      skipAfter: state["skip-after"],
      base: state.base,
      hide: state.hide,
      collapseRecursion: state.collapse,
      reverse: state.view === "inverted",
    },
    selection: { ...selection, ...rangeSelection(state.time, ledger) },
    baselineSelection:
      baselineLedger || baselineRange
        ? { ...selection, ...rangeSelection(baselineRange, baselineLedger ?? ledger) }
        : undefined,
    normalize: state.normalize,
  };
}

export function zoomPath(state: ViewState): string[] {
  return state.zoom ? state.zoom.split(";") : [];
}
