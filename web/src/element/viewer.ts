import { cancelled, type PerfoldError, toPerfoldError } from "../engine/errors.ts";
import { loadProfile } from "../engine/profile.ts";
import type { Graph, Profile, Progress, Query, Source } from "../engine/types.ts";
import { Meter } from "./meter.ts";
import { queryOf, zoomPath } from "./query.ts";
import { type Box, Scene } from "./scene.ts";
import { defaultState, type ViewState } from "./state.ts";

export interface Input {
  /** Several sources merge. */
  readonly sources: readonly Source[];
  readonly baseline?: readonly Source[];
  /** Asked once the sources have been read, since it can change while they are. */
  readonly state: () => ViewState;
}

export type Topic =
  | "state" // the user chose something
  | "scene" // there is a new graph to paint, or none
  | "load" // a new profile has been painted
  | "status" // progress, a problem, or work starting or ending
  | "problem"
  | "cursor"
  | "help"
  | "look"; // the theme, or which panels show

/** One element's profile and view state. The graph and the panels all follow it. */
export class Viewer {
  state = defaultState;
  /** The last change carried on the one before, as typing and dragging do: Back undoes both. */
  continuesGesture = false;
  profile?: Profile;
  /** Counts the files read, after each of which the same query may have another answer. */
  edition = 0;
  scene?: Scene;
  /** The frame that the keys act on. */
  cursor?: Box;
  /** Present while a profile is being read. */
  progress?: Progress;
  problem?: PerfoldError;
  /** Why the search finds nothing, if it is at fault. */
  searchProblem = "";
  /** How many questions to the engine are open. */
  pending = 0;
  dark = false;

  readonly #topics = new EventTarget();
  #loading = new AbortController();
  #searching = new AbortController();

  on(topic: Topic, listener: () => void): void {
    this.#topics.addEventListener(topic, listener);
  }

  emit(topic: Topic): void {
    this.#topics.dispatchEvent(new Event(topic));
  }

  set(change: Partial<ViewState>, continuesGesture = false): void {
    const state = { ...this.state, ...change };
    if (JSON.stringify(state) === JSON.stringify(this.state)) return;
    if (state.search !== this.state.search) this.#searching.abort();
    this.state = state;
    this.continuesGesture = continuesGesture;
    this.emit("state");
    this.refresh();
  }

  moveCursor(box: Box | undefined): void {
    if (!box) return;
    this.cursor = box;
    this.emit("cursor");
  }

  /** Shows a problem, or with nothing, clears it. */
  report(error?: unknown): void {
    const problem = error ? toPerfoldError(error) : undefined;
    if (problem?.code === "cancelled") return;
    this.problem = problem;
    this.emit("status");
    if (problem) this.emit("problem");
  }

  /** Counts `work` as pending, and shows its failure. */
  async track(work: Promise<unknown>): Promise<void> {
    this.pending++;
    this.emit("status");
    await work.catch((error) => this.report(error));
    this.pending--;
    this.emit("status");
  }

  /**
   * Wraps `work` so that calls never pile up: those made while it runs lead to one more run, which
   * sees the latest state. The promise settles when no run is left.
   */
  coalesced(work: (profile: Profile, query: Query) => Promise<void>): () => Promise<void> {
    let running: Promise<void> | undefined;
    let wanted = false;
    const run = async () => {
      // Changes made in one go are answered together.
      await Promise.resolve();
      while (wanted && this.profile) {
        wanted = false;
        await work(this.profile, queryOf(this.state, this.profile)).catch((e) => this.report(e));
      }
      running = undefined;
    };
    return () => {
      wanted = true;
      running ??= this.track(run());
      return running;
    };
  }

  readonly refresh = this.coalesced(async (profile, query) => {
    const { state } = this;
    const graph = await this.#layOut(profile, query);
    if (profile !== this.profile) return;
    const scene = new Scene(graph, state, new Meter(graph.totals, profile.ledger, state));
    const sameFrame = this.cursor && scene.ofNode(this.cursor.node);
    const keepCursor =
      state.zoom === this.scene?.state.zoom && sameFrame?.text === this.cursor?.text;
    this.cursor = (keepCursor && sameFrame) || scene.zoomed();
    if (state !== this.scene?.state) this.problem = undefined;
    this.scene = scene;
    this.emit("scene");
  });

  /** The present profile stays until the new one has been read. Resolves once it is painted. */
  async load({ sources, baseline, state }: Input): Promise<void> {
    await this.read(async (options) => {
      const profile = await loadProfile(sources, options);
      try {
        if (baseline?.length) await profile.setBaseline(baseline, options);
        if (options.signal.aborted) throw cancelled();
      } catch (error) {
        profile.dispose();
        throw error;
      }
      this.#replaceProfile(profile);
      this.set(state());
    });
    this.emit("load");
  }

  /** Runs `work`, which reads files, with a progress bar; then paints. */
  async read(
    work: (options: { signal: AbortSignal; onProgress(progress: Progress): void }) => Promise<void>,
  ): Promise<void> {
    this.cancel();
    this.#loading = new AbortController();
    const { signal } = this.#loading;
    const onProgress = (progress?: Progress) => {
      if (signal.aborted) return;
      this.progress = progress;
      this.emit("status");
    };
    this.problem = undefined;
    onProgress({ doneBytes: 0 });
    await work({ signal, onProgress }).catch((error) => signal.aborted || this.report(error));
    // Even a failure changes the graph, if it has taken the baseline away.
    this.edition++;
    await this.refresh();
    onProgress(undefined);
    if (signal.aborted) throw cancelled();
    if (this.problem) throw this.problem;
  }

  cancel(): void {
    this.#loading.abort();
    this.progress = undefined;
    this.emit("status");
  }

  /** Frees the profile's memory. */
  close(): void {
    this.problem = undefined;
    this.#replaceProfile(undefined);
    this.cancel();
  }

  #replaceProfile(profile: Profile | undefined): void {
    this.profile?.dispose();
    this.profile = profile;
    this.scene = undefined;
    this.cursor = undefined;
    this.emit("status");
    this.emit("scene");
  }

  /** A search that is half typed must not take the graph away. */
  async #layOut(profile: Profile, query: Query): Promise<Graph> {
    const { state } = this;
    const options = {
      zoom: zoomPath(state),
      chart: state.view === "chart",
      // A pixel at the widest that the graph can be, so resizing needs no new layout.
      minWidth: 1 / Math.max(innerWidth, 1000),
    };
    this.#searching = new AbortController();
    this.searchProblem = "";
    if (!state.search) return profile.graph(query, options);
    try {
      return await profile.graph(
        query,
        { ...options, search: state.search },
        this.#searching.signal,
      );
    } catch (error) {
      const { code, message } = toPerfoldError(error);
      if (!code.endsWith("-pattern")) throw error;
      this.searchProblem = message;
      return profile.graph(query, options);
    }
  }
}
