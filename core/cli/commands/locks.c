/* The table of `locks`, with the columns of perf lock contention. */
#include "commands/commands.h"

#include "base/message.h"
#include "output/sheet.h"

typedef struct {
    pf_lock_grouping by;
    pf_lock_table table;
} lock_listing;

static void add_wait(sheet_row *row, const char *key, const char *heading, uint64_t ns) {
    add_cell(row,
             (sheet_cell){key, heading, CELL_WEIGHT, .number = ns, .unit = PF_UNIT_NANOSECONDS});
}

static void add_text(sheet_row *row, const char *key, pf_slice text) {
    add_cell(row, (sheet_cell){key, key, CELL_TEXT, .text = text});
}

static void fill_lock_row(const void *context, uint32_t index, sheet_row *row) {
    const lock_listing *locks = context;
    pf_lock_row lock = index < locks->table.count ? locks->table.rows[index] : (pf_lock_row){0};
    add_cell(row, (sheet_cell){"contended", "contended", CELL_COUNT, .number = lock.contended});
    add_wait(row, "total_wait_ns", "total wait", lock.total_ns);
    add_wait(row, "max_wait_ns", "max wait", lock.max_ns);
    add_wait(row, "avg_wait_ns", "avg wait", lock.average_ns);
    switch (locks->by) {
    case PF_LOCKS_BY_CALLER:
        add_text(row, "type", lock.type);
        add_text(row, "caller", lock.label);
        break;
    case PF_LOCKS_BY_THREAD:
        add_cell(row, (sheet_cell){"tid", "tid", CELL_ID, .id = lock.tid});
        add_text(row, "comm", lock.label);
        break;
    case PF_LOCKS_BY_ADDRESS:
        add_cell(row, (sheet_cell){"address", "address", CELL_ADDRESS, .number = lock.address});
        add_text(row, "symbol", lock.label);
        add_text(row, "type", lock.type);
        break;
    }
}

/* A report of perf lock contention cannot be regrouped by what it did not print. */
static void warn_of_unknown_rows(const lock_listing *locks) {
    for (uint32_t i = 0; i < locks->table.count; i++) {
        const pf_lock_row *row = &locks->table.rows[i];
        if (row->label.len > 0 || row->address != 0 || row->tid != PF_NO_ID) continue;
        bool by_thread = locks->by == PF_LOCKS_BY_THREAD;
        warn("some waits name no %s; a report needs perf lock contention %s",
             by_thread ? "thread" : "lock", by_thread ? "-t" : "-l");
        return;
    }
}

void write_locks(analysis *of, output_file *to) {
    lock_listing locks = {.by = of->options->table.locks_by};
    REQUIRE_IN(&of->pool,
               pf_view_locks(of->pool.workspace, of->view, locks.by, of->kallsyms, &locks.table));
    warn_of_unknown_rows(&locks);
    sheet rows = {.fill_row = fill_lock_row, .context = &locks, .row_count = locks.table.count};
    add_cell(&rows.totals,
             (sheet_cell){"contended", NULL, CELL_COUNT, .number = of->totals.shown.samples});
    add_wait(&rows.totals, "total_wait_ns", NULL, of->totals.shown.weight);
    write_sheet(to, &rows, of->options);
}
