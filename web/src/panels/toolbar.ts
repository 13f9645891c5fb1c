import type { ExportFormat } from "../element/export.ts";
import { queryOf } from "../element/query.ts";
import type { Scene } from "../element/scene.ts";
import type { Shell } from "../element/shell.ts";
import { isWait, oneOf, type ViewState, weights } from "../element/state.ts";
import type { Viewer } from "../element/viewer.ts";
import type { Ledger } from "../engine/types.ts";
import { button, fill, h } from "../ui/dom.ts";
import { countOf } from "../ui/format.ts";
import { withSelection } from "./follow.ts";
import { menu, segments } from "./widgets.ts";

const viewLabels = { flame: "Flame", icicle: "Icicle", inverted: "Inverted", chart: "Chart" };

export const weightLabels = {
  period: "By period",
  samples: "By samples",
  "lock-wait": "Lock wait",
  "off-cpu": "Off-CPU time",
  "syscall-time": "System-call time",
};

const exports: { format: ExportFormat; label: string; extension: string }[] = [
  { format: "folded", label: "Folded stacks", extension: "folded" },
  { format: "svg", label: "SVG", extension: "svg" },
  { format: "png", label: "PNG", extension: "png" },
  { format: "html", label: "Offline HTML page", extension: "html" },
  { format: "pprof", label: "pprof", extension: "pb" },
  { format: "speedscope", label: "speedscope", extension: "speedscope.json" },
];

/** Threads in time order would interleave, so a chart opens on the busiest one. */
async function openChart(viewer: Viewer): Promise<void> {
  const { profile, state } = viewer;
  let { tid } = state;
  if (profile && tid.length === 0 && !profile.baselineLedger) {
    const options = { by: "thread", sort: "total", limit: 1 } as const;
    const { rows, count } = await profile.table(queryOf(state, profile), options);
    if (count > 1) tid = [`${rows[0]?.id ?? "none"}`];
  }
  viewer.set({ view: "chart", zoom: "", tid });
}

export function viewSwitch(viewer: Viewer): HTMLElement {
  const { element, show } = segments<ViewState["view"]>("View", (view) => {
    const samePaths = view !== "inverted" && viewer.state.view !== "inverted";
    if (view === "chart") viewer.track(openChart(viewer));
    else viewer.set({ view, zoom: samePaths ? viewer.state.zoom : "" });
  });
  const update = () => show(viewLabels, viewer.state.view);
  viewer.on("state", update);
  update();
  return element;
}

/** Each family, and under it its members if it has several. */
function eventOptions({ events }: Ledger, { state, graph }: Scene): HTMLOptionElement[] {
  const option = (value: string, label: string, samples: number) =>
    h("option", { value }, `${label} · ${countOf(samples, "sample")}`);
  const named = events.filter((event) => event.name);
  const options = [...new Set(named.map((event) => event.family))].flatMap((family) => {
    const members = named.filter((event) => event.family === family);
    const samples = members.reduce((sum, event) => sum + event.samples, 0);
    const parts = members.length > 1 ? members.filter((event) => event.name !== family) : [];
    const partOptions = parts.map(({ name, samples }) => option(name, `– ${name}`, samples));
    return [option(family, family, samples), ...partOptions];
  });
  const current = state.event || events[graph.totals.shownEvents[0] ?? -1]?.family;
  if (current && !options.some(({ value }) => value === current)) {
    options.push(h("option", { value: current }, current));
  }
  for (const item of options) item.selected = item.value === current;
  return options;
}

export function eventPicker(viewer: Viewer): HTMLElement {
  const select = h("select", { "aria-label": "Event", class: "clip" });
  select.onchange = () => viewer.set({ event: select.value });
  withSelection(viewer, (scene, { ledger }) => {
    fill(select, ...eventOptions(ledger, scene));
    select.hidden = select.length === 0 || isWait(scene.state);
  });
  return select;
}

export function weightPicker(viewer: Viewer): HTMLElement {
  const select = h("select", { "aria-label": "Weight" });
  select.onchange = () => {
    const weight = oneOf(weights, select.value);
    const noLocks = weight !== "lock-wait" && { lock: [], "lock-type": [], "lock-caller": [] };
    viewer.set({ weight, ...noLocks });
  };
  withSelection(viewer, ({ state }, { ledger }) => {
    const offered = weights.filter((w) => w === state.weight || ledger.weights.includes(w));
    fill(select, ...offered.map((value) => h("option", { value }, weightLabels[value])));
    select.value = state.weight;
    select.hidden = offered.length < 2 || ledger.events.every((event) => event.folded);
  });
  return select;
}

async function download(shell: Shell, format: ExportFormat, extension: string): Promise<void> {
  const href = URL.createObjectURL(await shell.export(format));
  const stem = shell.heading.textContent?.replace(/(\.(gz|zst|txt|perf|folded))+$/, "");
  const name = stem?.replace(/[^\p{L}\p{N}._-]+/gu, "-").slice(0, 100) || "profile";
  h("a", { href, download: `${name}.${extension}` }).click();
  // Nothing says when the browser has finished with it.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function exportMenu(shell: Shell): HTMLElement {
  const offered = exports.filter(({ format }) => format !== "html" || shell.page);
  const items = offered.map(({ format, label, extension }) => {
    const choose = () => {
      element.open = false;
      element.querySelector("summary")?.focus();
      shell.viewer.track(download(shell, format, extension));
    };
    return button(label, choose, { class: "item" });
  });
  const element = menu("Export", ...items);
  return element;
}
