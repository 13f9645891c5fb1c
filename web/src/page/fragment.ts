import {
  defaultState,
  graphViews,
  listKeys,
  oneOf,
  type ViewState,
  weights,
} from "../element/state.ts";

/** What the page's URL says after `#`. */
export interface Fragment {
  readonly example: boolean;
  readonly src: string;
  readonly baseline: string;
  readonly state: ViewState;
}

/** Keys and values that this release does not know are ignored. */
export function parseFragment(text: string): Fragment {
  // A `+` in a pattern or URL that was typed into the address bar is no space.
  const pairs = new URLSearchParams(text.replace(/^#/, "").replaceAll("+", "%2B"));
  const value = (key: string) => pairs.get(key) ?? "";
  const state: ViewState = {
    ...defaultState,
    ...Object.fromEntries(listKeys.map((key) => [key, pairs.getAll(key)])),
    view: oneOf(graphViews, value("view")),
    weight: oneOf(weights, value("weight")),
    event: value("event"),
    search: value("search"),
    zoom: value("zoom"),
    time: value("time"),
    "baseline-time": value("baseline-time"),
    collapse: value("collapse") === "1",
    normalize: value("normalize") !== "0",
  };
  return { example: pairs.has("example"), src: value("src"), baseline: value("baseline"), state };
}

function pair(key: string, value: string | boolean): string {
  const text = typeof value === "boolean" ? `${Number(value)}` : value;
  // These four are legal in a fragment, and paths and ranges are much easier to read with them.
  return `${key}=${encodeURIComponent(text).replace(/%(2C|2F|3A|3B)/g, decodeURIComponent)}`;
}

/** The text after `#`, without whatever has its default value. */
export function formatFragment(fragment: Partial<Fragment> & Pick<Fragment, "state">): string {
  const parts = fragment.example ? ["example"] : [];
  if (fragment.src) parts.push(pair("src", fragment.src));
  if (fragment.baseline) parts.push(pair("baseline", fragment.baseline));
  for (const key of Object.keys(defaultState) as (keyof ViewState)[]) {
    const value = fragment.state[key];
    if (typeof value === "object") parts.push(...value.map((item) => pair(key, item)));
    else if (value !== defaultState[key]) parts.push(pair(key, value));
  }
  return parts.join("&");
}
