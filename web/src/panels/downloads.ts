import type { ExportFormat } from "../element/export.ts";
import type { Shell } from "../element/shell.ts";
import { h } from "../ui/dom.ts";
import { actionMenu } from "./widgets.ts";

const exports: { format: ExportFormat; label: string; extension: string }[] = [
  { format: "folded", label: "Folded stacks", extension: "folded" },
  { format: "svg", label: "SVG", extension: "svg" },
  { format: "png", label: "PNG", extension: "png" },
  { format: "html", label: "Offline HTML page", extension: "html" },
  { format: "pprof", label: "pprof", extension: "pb" },
  { format: "speedscope", label: "speedscope", extension: "speedscope.json" },
];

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
  const actions = offered.map(({ format, label, extension }) => ({
    label,
    act: () => shell.viewer.track(download(shell, format, extension)),
  }));
  return actionMenu("Export", actions);
}
