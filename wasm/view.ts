// A pf_view: making it, selecting its samples and finding its nodes.
import type {
  Figures,
  NameMatch,
  Path,
  Selection,
  Shape,
  Step,
  Totals,
} from "../web/src/engine/types.ts";
import { Arena } from "./arena.ts";
import { enumName, NONE, UNITS } from "./constants.ts";
import type { Pointer } from "./exports.ts";
import type { Heap } from "./heap.ts";
import type { Matcher, Names } from "./names.ts";
import { type SelectionContext, writeSelection } from "./selection.ts";
import { check, Workspace } from "./workspace.ts";

export const ROOT = 0;

export type Node = Figures & Record<Step | "name" | "kinds", number>;
type RawTotals = Omit<Totals, "unit" | "shownEvents" | "unknownLocks"> & { unit: number };

/** A selection, and the profile that it selects from. */
export type Side = readonly [Selection, SelectionContext];

export class View {
  pointer: Pointer = 0;
  readonly #workspace: Workspace;
  /** The lists of the current selection, which tables consult again. */
  readonly #selection: Arena;
  #unknownLocks: readonly string[] = [];

  constructor(
    readonly heap: Heap,
    readonly names: Names,
    /** For the arguments of one question. */
    readonly arena: Arena,
  ) {
    this.#workspace = new Workspace(heap);
    this.#selection = new Arena(heap);
  }

  /** The address of a pf_name_set, or NULL for no matches at all. */
  nameSet(matches: readonly NameMatch[] | undefined, matcher: Matcher): Pointer {
    return matches?.length ? this.arena.copy(this.names.set(matches, matcher)) : 0;
  }

  /** Replaces the tree. */
  create(shape: Shape, matcher: Matcher): void {
    const options = this.arena.struct("pf_shape", {
      ...shape,
      ignore: this.nameSet(shape.ignore, matcher),
      focus: this.nameSet(shape.focus, matcher),
      skipAfter: this.nameSet(shape.skipAfter, matcher),
      base: this.nameSet(shape.base, matcher),
      hide: this.nameSet(shape.hide, matcher),
    });
    this.pointer = this.#workspace.create(
      (workspace, out) => this.heap.c.pf_view_create(workspace, this.names.pointer, options, out),
      this.names.likelyBytes,
    );
  }

  select(shown: Side, baseline?: Side): void {
    this.#selection.reset();
    const { pointer, unknownLocks } = writeSelection(this.#selection, ...shown);
    const baselinePointer = baseline ? writeSelection(this.#selection, ...baseline).pointer : 0;
    check(this.heap, this.heap.c.pf_view_select(this.pointer, pointer, baselinePointer));
    this.#unknownLocks = unknownLocks;
  }

  totals(eventCount: number): Totals {
    const { c } = this.heap;
    const totals = this.arena.result<RawTotals>("pf_totals", (out) =>
      c.pf_view_totals(out, this.pointer),
    );
    const events = [...Array(eventCount).keys()];
    return {
      ...totals,
      unit: enumName(UNITS, totals.unit),
      shownEvents: events.filter((event) => c.pf_view_shows_event(this.pointer, event)),
      unknownLocks: this.#unknownLocks,
    };
  }

  node(node: number): Node {
    return this.arena.result("pf_node", (out) => this.heap.c.pf_view_node(out, this.pointer, node));
  }

  /** Goes down `path` for as long as its frames are shown. */
  follow(path: Path): { node: number; followed: Path } {
    let node = ROOT;
    let depth = 0;
    for (const text of path) {
      const name = this.names.find(text);
      const child =
        name === NONE ? NONE : this.heap.c.pf_view_child(this.pointer, node, name) >>> 0;
      if (child === NONE) break;
      node = child;
      depth++;
    }
    return { node, followed: path.slice(0, depth) };
  }

  pathOf(node: number): Path {
    const path: string[] = [];
    for (let at = node; at !== ROOT; ) {
      const { name, parent } = this.node(at);
      path.push(this.names.get(name).text);
      at = parent;
    }
    return path.reverse();
  }
}
