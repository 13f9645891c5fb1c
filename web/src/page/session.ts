import type { FilePurpose, Shell } from "../element/shell.ts";
import { defaultState, type ViewState } from "../element/state.ts";
import { PerfoldError } from "../engine/errors.ts";
import type { Source } from "../engine/types.ts";
import { Address } from "./address.ts";
import { askToFetch } from "./consent.ts";
import example from "./example/example.perf.gz";
import { type Fragment, formatFragment, parseFragment } from "./fragment.ts";
import { readSavedPage, type SavedPage } from "./saved.ts";

/** One side of a comparison, or the whole profile. */
interface Side {
  readonly name: string;
  readonly sources: readonly Source[];
}

/** What is open. `link` is how the URL names it, which it cannot for a local file. */
interface Opened {
  readonly profile: Side;
  readonly baseline?: Side;
  readonly link?: Partial<Omit<Fragment, "state">>;
}

const TITLE_ARROW = " → ";

/** A symbol table has no mark of its own, so it is told from a profile by its usual names. */
const symbolTableName = /^(kallsyms|System\.map)/;

function sideOfFiles(files: File[]): Side {
  const name = files.length > 1 ? `${files.length} files` : (files[0]?.name ?? "");
  return { name, sources: files };
}

function sideOfUrl(url: URL): Side {
  return { name: url.pathname.split("/").pop() || url.host, sources: [url] };
}

function profileUrl(address: string): URL {
  const url = URL.parse(address, location.href);
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  const message = `Cannot fetch ${address}: use an http or https address, or drop the file here.`;
  throw new PerfoldError("bad-option", message);
}

function openedOfSaved({ title, profile, baseline }: SavedPage): Opened {
  const names = title.split(TITLE_ARROW);
  const [before = "", after = title] = baseline && names.length === 2 ? names : [];
  return {
    profile: { name: after, sources: [profile] },
    baseline: baseline && { name: before, sources: [baseline] },
  };
}

/** An offline page need not name its baseline, which swapping then makes the profile. */
function titleOf({ profile, baseline }: Opened): string {
  const name = profile.name || "baseline";
  return baseline?.name ? baseline.name + TITLE_ARROW + name : name;
}

function textOfLink(link: Opened["link"]): string {
  return formatFragment({ ...link, state: defaultState });
}

/** Decides what the page has open, and keeps its title and its URL in step with that. */
export class Session {
  readonly #shell: Shell;
  readonly #address = new Address(() => this.followUrl());
  #opened?: Opened;
  /** The last thing opened that no URL can name, for the history to return to from a link. */
  #lastLocal?: Opened;
  /** The view that an offline page opens on when its URL names none. */
  #savedState?: ViewState;
  /** The change under way came from the URL, or is part of opening something. */
  #quiet = false;

  constructor(shell: Shell) {
    this.#shell = shell;
    const { viewer } = shell;
    viewer.on("state", () => {
      if (this.#quiet || viewer.progress) return;
      if (viewer.continuesGesture) this.#address.replace(this.#fragment());
      else this.#address.push(this.#fragment());
    });
    viewer.on("scene", () => this.#address.settle());
    viewer.on("status", () => {
      if (viewer.progress || !this.#opened?.baseline || viewer.profile?.baselineLedger) return;
      this.#settle({ ...this.#opened, baseline: undefined });
    });
  }

  start(): void {
    this.#attempt(async () => {
      const saved = readSavedPage(document);
      if (!saved) return this.followUrl();
      this.#savedState = saved.fragment.state;
      await this.#open(openedOfSaved(saved), this.#stateInUrl());
    });
  }

  followUrl(): void {
    const { example, src, baseline } = parseFragment(location.hash);
    const state = this.#stateInUrl();
    const link = { example, src, baseline: src && baseline };
    const local = this.#lastLocal;
    // An offline page fetches nothing, whatever its URL says.
    const isNew = textOfLink(link) !== textOfLink(this.#opened?.link) && !this.#savedState;
    if (isNew && src) this.#attempt(() => this.#openUrls(link, state));
    else if (isNew && example) this.openExample(state);
    else if (isNew && local) this.#attempt(() => this.#open(local, state));
    else {
      this.#quiet = true;
      this.#shell.viewer.set(state);
      this.#quiet = false;
    }
  }

  openExample(state = defaultState): void {
    const profile = { name: "Example", sources: [example] };
    this.#attempt(() => this.#open({ profile, link: { example: true } }, state));
  }

  /** Two files are a comparison, the baseline first. More than two merge. */
  receive(all: File[], purpose: FilePurpose): void {
    const { viewer } = this.#shell;
    const symbols = all.find((file) => purpose === "kallsyms" || symbolTableName.test(file.name));
    const files = purpose === "kallsyms" ? [] : all.filter((file) => file !== symbols);
    this.#attempt(async () => {
      if (purpose === "baseline") await this.#addBaseline(sideOfFiles(files));
      else if (files.length > 0) await this.#openFiles(files);
      const { profile } = viewer;
      if (symbols && !profile) {
        throw new PerfoldError("not-profile", "That file names locks: open their profile first.");
      }
      if (symbols && profile) await viewer.read(() => profile.setKallsyms(symbols));
    });
  }

  swapSides(): void {
    const { state } = this.#shell.viewer;
    const { profile, baseline, link } = this.#opened ?? {};
    if (!profile || !baseline) return;
    const swapped = { ...state, time: state["baseline-time"], "baseline-time": state.time };
    const swappedLink = link?.baseline ? { src: link.baseline, baseline: link.src } : undefined;
    const opened = { profile: baseline, baseline: profile, link: swappedLink };
    this.#attempt(() => this.#open(opened, swapped));
  }

  #attempt(work: () => Promise<void>): void {
    this.#shell.viewer.track(work());
  }

  #stateInUrl(): ViewState {
    return (!location.hash && this.#savedState) || parseFragment(location.hash).state;
  }

  #fragment(): string {
    const fragment = formatFragment({ ...this.#opened?.link, state: this.#shell.viewer.state });
    // An empty fragment would bring the saved view back.
    const hasSavedView = this.#savedState && formatFragment({ state: this.#savedState });
    return fragment || (hasSavedView ? "view=flame" : "");
  }

  async #openUrls(link: Omit<Fragment, "state">, state: ViewState): Promise<void> {
    const urls = [link.src, link.baseline].filter(Boolean).map(profileUrl);
    const foreign = urls.filter((url) => url.origin !== location.origin);
    if (foreign.length > 0 && !(await askToFetch(foreign))) return;
    const [profile, baseline] = urls.map(sideOfUrl) as [Side, Side?];
    await this.#open({ profile, baseline, link }, state);
  }

  async #openFiles(files: File[]): Promise<void> {
    const [first, second] = files as [File, File?];
    const isPage = files.length === 1 && /\.html?$/.test(first.name);
    const saved = isPage && readSavedPage(await parseInertly(first));
    if (saved) return this.#open(openedOfSaved(saved), saved.fragment.state);
    // A link to a view of a local file works once that file is dropped on it.
    const state = this.#opened ? defaultState : this.#shell.viewer.state;
    if (!second || files.length > 2) return this.#open({ profile: sideOfFiles(files) }, state);
    return this.#open({ profile: sideOfFiles([second]), baseline: sideOfFiles([first]) }, state);
  }

  async #open(opened: Opened, state: ViewState): Promise<void> {
    const { viewer, graph } = this.#shell;
    const before = viewer.profile;
    try {
      await viewer.load({
        ...opened.profile,
        baseline: opened.baseline?.sources,
        state: () => state,
      });
      graph.scroller.focus({ preventScroll: true });
    } finally {
      // The profile may have been read even though its first view failed.
      if (viewer.profile !== before && !viewer.progress) this.#settle(opened);
    }
  }

  async #addBaseline(baseline: Side): Promise<void> {
    const { viewer } = this.#shell;
    const { profile } = viewer;
    if (!profile || !this.#opened) return;
    const opened = { ...this.#opened, baseline };
    await viewer.read(async (options) => {
      await profile.setBaseline(baseline.sources, options);
      viewer.set({ "baseline-time": "", tid: [], pid: [] });
    });
    this.#settle({ ...opened, link: { ...opened.link, baseline: "" } });
  }

  #settle(opened: Opened): void {
    const link = opened.baseline ? opened.link : { ...opened.link, baseline: "" };
    this.#opened = { ...opened, link };
    if (!textOfLink(link)) this.#lastLocal = this.#opened;
    const title = titleOf(opened);
    this.#shell.heading.textContent = title;
    document.title = `${title} – perfold`;
    this.#address.replace(this.#fragment());
  }
}

/** Parsing this way runs no script and fetches nothing. */
async function parseInertly(file: File): Promise<Document> {
  return new DOMParser().parseFromString(await file.text(), "text/html");
}
