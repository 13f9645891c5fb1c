// The functions that build/perfold.wasm exports; wasm.mk reads the list from this file. perfold.h
// documents them. A struct is passed by its address, and one that C returns is written to `out`.

export type Pointer = number;
export type Status = number;
type Flag = 0 | 1;

export interface Exports {
  readonly memory: WebAssembly.Memory;
  _initialize(): void;

  wasm_schema(): Pointer;
  wasm_box_amounts(view: Pointer, boxes: Pointer, nodes: Pointer): void;

  pf_status_text(status: Status): Pointer;
  pf_workspace_init(block: Pointer, size: number): Pointer;
  pf_workspace_wanted(workspace: Pointer): number;
  pf_workspace_add(workspace: Pointer, block: Pointer, size: number): void;
  pf_workspace_used(workspace: Pointer): number;
  pf_workspace_rewind(workspace: Pointer, mark: number): void;

  pf_encoding_of(head: Pointer): number;
  pf_profile_create(workspace: Pointer, options: Pointer, out: Pointer): Status;
  pf_profile_feed(profile: Pointer, input: Pointer): Status;
  pf_profile_finish(profile: Pointer): Status;
  pf_profile_ledger(out: Pointer, profile: Pointer): void;
  pf_profile_event_count(profile: Pointer): number;
  pf_profile_event(out: Pointer, profile: Pointer, index: number): void;
  pf_profile_note_count(profile: Pointer): number;
  pf_profile_note(out: Pointer, profile: Pointer, index: number): void;
  pf_note_text(kind: number): Pointer;
  pf_hint_text(hint: number): Pointer;

  pf_names_create(
    workspace: Pointer,
    profile: Pointer,
    baseline: Pointer,
    naming: Pointer,
    out: Pointer,
  ): Status;
  pf_names_count(names: Pointer): number;
  pf_names_get(out: Pointer, names: Pointer, name: number): void;
  pf_names_find(names: Pointer, text: Pointer): number;

  pf_view_create(workspace: Pointer, names: Pointer, shape: Pointer, out: Pointer): Status;
  pf_view_select(view: Pointer, selection: Pointer, baseline: Pointer): Status;
  pf_view_totals(out: Pointer, view: Pointer): void;
  pf_view_shows_event(view: Pointer, event: number): Flag;
  pf_view_node(out: Pointer, view: Pointer, node: number): void;
  pf_view_child(view: Pointer, node: number, name: number): number;
  pf_view_matched(out: Pointer, view: Pointer, matches: Pointer): void;
  pf_view_next_match(view: Pointer, matches: Pointer, node: number, backwards: Flag): number;
  pf_view_layout(workspace: Pointer, view: Pointer, layout: Pointer, out: Pointer): Status;

  pf_writer_read(writer: Pointer, buffer: Pointer, capacity: number, length: Pointer): Status;
  pf_writer_folded(workspace: Pointer, view: Pointer, options: Pointer, out: Pointer): Status;
  pf_writer_saved(workspace: Pointer, profile: Pointer, out: Pointer): Status;

  // The small build lacks these.
  pf_view_coarse_chart(workspace: Pointer, view: Pointer, layout: Pointer, out: Pointer): Status;
  pf_lock_address(addressOrName: Pointer, kallsyms: Pointer, out: Pointer): Flag;
  pf_view_table(workspace: Pointer, view: Pointer, options: Pointer, out: Pointer): Status;
  pf_view_timeline(
    view: Pointer,
    fromNs: bigint,
    stepNs: bigint,
    spans: Pointer,
    count: number,
  ): Status;
  pf_view_locks(
    workspace: Pointer,
    view: Pointer,
    by: number,
    kallsyms: Pointer,
    out: Pointer,
  ): Status;
  pf_svg_options_problem(options: Pointer): Pointer;
  pf_writer_svg(workspace: Pointer, view: Pointer, options: Pointer, out: Pointer): Status;
  pf_writer_pprof(workspace: Pointer, view: Pointer, out: Pointer): Status;
  pf_writer_speedscope(workspace: Pointer, view: Pointer, title: Pointer, out: Pointer): Status;
}
