import type { Shell } from "../element/shell.ts";
import { button, h } from "../ui/dom.ts";
import { withSelection } from "./follow.ts";
import { checkbox } from "./widgets.ts";

/** Normalise and Swap sides, which show only in a comparison. */
export function comparisonControls({ viewer, page }: Shell): HTMLElement {
  const normalize = checkbox("Normalise", (checked) => viewer.set({ normalize: checked }));
  normalize.element.title = "Compare shares of each side's total, not weights";
  const swap = button("Swap sides", () => {
    const { time, "baseline-time": baselineTime } = viewer.state;
    if (viewer.profile?.baselineLedger) page?.swapSides();
    else viewer.set({ time: baselineTime, "baseline-time": time });
  });
  const element = h("div", { class: "buttons" }, normalize.element, swap);
  withSelection(viewer, ({ graph, state }, { baselineLedger }) => {
    element.hidden = !graph.totals.comparison;
    normalize.input.checked = state.normalize;
    swap.hidden = baselineLedger ? !page : !state.time || !state["baseline-time"];
  });
  return element;
}
