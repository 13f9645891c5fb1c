/* A radix sort, from the first byte on. Its time follows the bytes that tell the texts apart. */
#include "view/sort.h"

#define KEY_BYTES 7u
#define FEW_TEXTS 24u
#define MAX_DIGIT_BITS 12u
#define PREFETCH_AHEAD 24u

/* Texts that share `offset` bytes, and whose keys hold the next ones. */
typedef struct {
    uint32_t first, end, offset;
} text_range;

typedef struct {
    const unnumbered_labels *labels;
    sorted_text *sorted, *spare;
    text_range *unsorted; /* they do not overlap, and each has two texts or more */
    uint32_t unsorted_count;
    uint32_t *places; /* for each digit */
} text_sort;

/* Seven bytes and how many of them there are, so that keys compare as the bytes do. */
static inline uint64_t key_of(const blob *text, size_t offset) {
    size_t count = text->len - offset;
    uint64_t key = 0;
    if (count > KEY_BYTES)
        return __builtin_bswap64(load_little_endian(text->ptr + offset)) >> 8 << 8 | KEY_BYTES;
    if (count > 0 && text->len >= 8)
        return __builtin_bswap64(load_little_endian(text->ptr + text->len - 8))
                   << (64 - 8 * count) |
               count;
    for (size_t at = 0; at < count; at++) key |= (uint64_t)text->ptr[offset + at] << (56 - 8 * at);
    return key | count;
}

static void load_keys(text_sort *work, text_range range) {
    const unnumbered_labels *labels = work->labels;
    sorted_text *sorted = work->sorted;
    /* Ranges are taken from the last to the first, so what lies before is needed next. */
    for (uint32_t i = range.end; i-- > range.first;) {
        if (i >= 3 * PREFETCH_AHEAD) {
            prefetch(&labels->labels[sorted[i - 3 * PREFETCH_AHEAD].item]);
            prefetch(label_text(labels, sorted[i - 2 * PREFETCH_AHEAD].item));
            prefetch(label_text(labels, sorted[i - PREFETCH_AHEAD].item)->ptr);
        }
        sorted[i].key = key_of(label_text(labels, sorted[i].item), range.offset);
    }
}

static void sort_by_insertion(sorted_text *sorted, text_range range) {
    for (uint32_t i = range.first + 1; i < range.end; i++) {
        sorted_text moved = sorted[i];
        uint32_t at = i;
        for (; at > range.first && sorted[at - 1].key > moved.key; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = moved;
    }
}

static inline unsigned bit_length(uint64_t value) {
    return 64 - (unsigned)__builtin_clzll(value);
}

/* Sorts by the highest bits that differ, more of them in a longer range. Returns how many bits
 * are below those. */
static unsigned sort_by_digit(text_sort *work, text_range range, uint64_t differences) {
    sorted_text *sorted = work->sorted, *spare = work->spare;
    unsigned width = bit_length(range.end - range.first);
    if (width > MAX_DIGIT_BITS) width = MAX_DIGIT_BITS;
    unsigned shift = bit_length(differences) > width ? bit_length(differences) - width : 0;
    uint32_t mask = (1u << width) - 1, *places = memset(work->places, 0, sizeof *places << width);
    for (uint32_t i = range.first; i < range.end; i++) places[sorted[i].key >> shift & mask]++;
    for (uint32_t digit = 0, place = 0; digit <= mask; digit++) {
        uint32_t count = places[digit];
        places[digit] = place;
        place += count;
    }
    for (uint32_t i = range.first; i < range.end; i++)
        spare[places[sorted[i].key >> shift & mask]++] = sorted[i];
    memcpy(sorted + range.first, spare, (range.end - range.first) * sizeof *sorted);
    return shift;
}

/* Leaves for later each run of keys that are equal above their last `shift` bits. */
static void split_range(text_sort *work, text_range range, unsigned shift) {
    const sorted_text *sorted = work->sorted;
    for (text_range run = range; run.first < range.end; run.first = run.end) {
        uint64_t shared = sorted[run.first].key >> shift;
        for (run.end = run.first + 1;
             run.end < range.end && sorted[run.end].key >> shift == shared;)
            run.end++;
        if (run.end - run.first > 1) work->unsorted[work->unsorted_count++] = run;
    }
}

static void sort_range(text_sort *work, text_range range) {
    sorted_text *sorted = work->sorted;
    uint64_t key = sorted[range.first].key, differences = 0;
    for (uint32_t i = range.first + 1; i < range.end; i++) differences |= sorted[i].key ^ key;
    if (differences == 0 && (uint8_t)key < KEY_BYTES) {
        for (uint32_t i = range.first + 1; i < range.end; i++) sorted[i].repeats = true;
    } else if (differences == 0) {
        range.offset += KEY_BYTES;
        load_keys(work, range);
        work->unsorted[work->unsorted_count++] = range;
    } else if (range.end - range.first <= FEW_TEXTS) {
        sort_by_insertion(sorted, range);
        split_range(work, range, 0);
    } else {
        split_range(work, range, sort_by_digit(work, range, differences));
    }
}

static int compare_labels(const unnumbered_labels *labels, uint32_t item, uint32_t other) {
    const blob *one = label_text(labels, item), *another = label_text(labels, other);
    return slice_compare((pf_slice){one->ptr, one->len}, (pf_slice){another->ptr, another->len});
}

static bool label_comes_before(const void *labels, uint32_t item, uint32_t other) {
    return compare_labels(labels, item, other) < 0;
}

/* The same result in less code, and several times the time. */
static sorted_text *sort_by_comparing(pf_workspace *workspace, const unnumbered_labels *labels) {
    sorted_text *sorted = TAKE(workspace, sorted_text, labels->count);
    const uint32_t *order = pfi_sort(workspace, labels->count, label_comes_before, labels);
    if (!sorted || !order) return NULL;
    for (uint32_t i = 0; i < labels->count; i++)
        sorted[i] =
            (sorted_text){.item = order[i],
                          .repeats = i > 0 && compare_labels(labels, order[i - 1], order[i]) == 0};
    return sorted;
}

sorted_text *pfi_sort_texts(pf_workspace *workspace, const unnumbered_labels *labels,
                            sorted_text *spare) {
    if (!FAVOURS_SPEED) return sort_by_comparing(workspace, labels);
    text_range all = {0, labels->count, 0};
    text_sort work = {.labels = labels, .spare = spare};
    work.sorted = TAKE(workspace, sorted_text, all.end);
    work.unsorted = TAKE(workspace, text_range, all.end / 2);
    work.places = TAKE(workspace, uint32_t, 1u << MAX_DIGIT_BITS);
    if (!work.sorted || !work.unsorted || !work.places) return NULL;

    for (uint32_t i = 0; i < all.end; i++)
        work.sorted[i] = (sorted_text){.key = key_of(label_text(labels, i), 0), .item = i};
    if (all.end > 1) work.unsorted[work.unsorted_count++] = all;
    while (work.unsorted_count > 0) sort_range(&work, work.unsorted[--work.unsorted_count]);
    return work.sorted;
}
