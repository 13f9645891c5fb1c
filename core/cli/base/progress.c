#include "base/progress.h"

#include "base/message.h"
#include "base/text.h"

#include <time.h>

#define FIRST_DELAY_MS 500
#define REDRAW_MS 100
#define BAR_COLUMNS 24
#define CLEAR_LINE "\r\033[K"

static bool enabled;
/* The lock of stderr guards the rest. */
static bool visible;
static uint64_t total, done, next_draw_ms;

static uint64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

void progress_start(uint64_t total_bytes) {
    enabled = message_verbosity() != VERBOSITY_QUIET && is_capable_terminal(stderr);
    total = total_bytes;
    done = 0;
    if (next_draw_ms == 0) next_draw_ms = now_ms() + FIRST_DELAY_MS;
}

static void draw(void) {
    fputs(CLEAR_LINE "reading ", stderr);
    if (total > 0) {
        uint64_t percent = done < total ? done * 100 / total : 100;
        fputc('[', stderr);
        for (uint64_t column = 0; column < BAR_COLUMNS; column++)
            fputc(column < percent * BAR_COLUMNS / 100 ? '#' : '-', stderr);
        fprintf(stderr, "] %3u%% of %s", (unsigned)percent, size_text(total).text);
    } else {
        fputs(size_text(done).text, stderr);
    }
    fflush(stderr);
    visible = true;
}

void progress_add(uint64_t bytes) {
    if (!enabled) return;
    flockfile(stderr);
    done += bytes;
    uint64_t now = now_ms();
    if (now >= next_draw_ms) {
        next_draw_ms = now + REDRAW_MS;
        draw();
    }
    funlockfile(stderr);
}

void progress_erase(void) {
    flockfile(stderr);
    if (visible) fputs(CLEAR_LINE, stderr);
    fflush(stderr);
    visible = false;
    funlockfile(stderr);
}
