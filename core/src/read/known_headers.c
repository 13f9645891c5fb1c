/* Headers repeat but for their time and period. This remembers the bytes on each side of the time,
 * and reads such a header by its known columns. pfi_parse_header says when that is certain to give
 * its own answer, and reads all the others.
 *
 *     server  4121 [002]   812.004417:    1001001 cpu-clock: PAYLOAD
 *     '------ prefix -----'          '-------- tail -------'
 */
#include "read/known.h"

#define PREFIX_SLOT_BITS 11
#define TAIL_SLOT_BITS 9
#define HEADERS_BEFORE_CACHING 4u /* a tiny profile is not worth the memory */
#define MAX_SECONDS_DIGITS 10u
#define MAX_PERIOD_DIGITS 16u

typedef struct {
    uint8_t bytes[BLOCK_BYTES];
    uint32_t shape; /* of the time; 0 marks a free slot */
    uint32_t task;
    int32_t tid;
} known_prefix;

typedef struct {
    uint8_t bytes[BLOCK_BYTES];
    uint64_t digits, period; /* masks of where they are */
    uint32_t event;
    uint8_t length; /* to the colon after the event; 0 marks a free slot */
    uint8_t event_start, period_start, period_end;
    bool is_tracepoint, has_narrow_period;
} known_tail;

struct known_headers {
    known_prefix prefixes[1 << PREFIX_SLOT_BITS];
    known_tail tails[1 << TAIL_SLOT_BITS];
};

static inline uint64_t bits_below(size_t position) {
    return (UINT64_C(1) << position) - 1;
}

static inline size_t last_bit(uint64_t mask) {
    return (size_t)(63 - __builtin_clzll(mask));
}

/* The value of the `count` digits, from 1 to 8, that end at `end`. */
static inline uint64_t word_of_digits(const uint8_t *end, size_t count) {
    uint64_t digits = load_little_endian(end - 8) & 0x0f0f0f0f0f0f0f0fu << (64 - 8 * count);
    uint64_t pairs = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ffu;
    uint64_t quads = (pairs * 100 + (pairs >> 16)) & 0x0000ffff0000ffffu;
    return (quads * 10000 + (quads >> 32)) & 0xffffffffu;
}

/* At least 8 bytes of the line must come before the digits' end, and 16 before more than 8. */
static inline uint64_t value_of_digits(const uint8_t *end, size_t count) {
    if (count <= 8) return word_of_digits(end, count);
    return word_of_digits(end - 8, count - 8) * 100000000u + word_of_digits(end, 8);
}

static inline uint32_t shape_of(time_span time) {
    return (uint32_t)(time.start | time.dot << 8 | time.colon << 16);
}

static bool is_readable(time_span time) {
    return time.start >= 8 && time.colon < BLOCK_BYTES &&
           time.dot - time.start <= MAX_SECONDS_DIGITS && time.colon - time.dot > 6;
}

static inline known_prefix *prefix_slot(const pf_profile *p, const uint8_t *line, time_span time) {
    uint64_t comm = load_word(line) * 0xbf58476d1ce4e5b9u;
    uint64_t ids = load_word(line + time.start - 8) * GOLDEN_RATIO;
    uint64_t before_ids =
        load_word(line + (time.start < 16 ? 0 : time.start - 16)) * 0x94d049bb133111ebu;
    return &p->known_headers->prefixes[(comm + ids + before_ids) >> (64 - PREFIX_SLOT_BITS)];
}

/* `tail` follows a time, so the 16 bytes before any place in it can be read. */
static inline known_tail *tail_slot(const pf_profile *p, const uint8_t *tail, size_t length,
                                    uint64_t digits) {
    uint64_t name = load_word(tail + length - 8) * GOLDEN_RATIO;
    return &p->known_headers
                ->tails[(name + (digits ^ length) * 0x94d049bb133111ebu) >> (64 - TAIL_SLOT_BITS)];
}

static inline const known_prefix *find_prefix(const pf_profile *p, const uint8_t *line,
                                              time_span *time) {
    block_classes classes;
    p->kernel.classify(line, &classes);
    uint64_t colons = classes.colons & classes.spaces >> 1 & ~bits_below(PADDED_COMM_COLUMNS);
    if (colons == 0) return NULL;
    time->colon = (size_t)__builtin_ctzll(colons);
    time->dot = time->colon - (line[time->colon - 7] == '.' ? 7 : 10);
    uint64_t fraction = bits_below(time->colon) & ~bits_below(time->dot + 1);
    time->start = last_bit((~classes.digits & bits_below(time->dot)) | 1) + 1;
    if (time->start < 8 || line[time->dot] != '.' || (fraction & ~classes.digits) != 0) return NULL;
    const known_prefix *known = prefix_slot(p, line, *time);
    bool same = known->shape == shape_of(*time) &&
                (~p->kernel.equal_mask(line, known->bytes) & bits_below(time->start)) == 0;
    return same ? known : NULL;
}

static inline const known_tail *find_tail(const pf_profile *p, const uint8_t *tail) {
    block_classes classes;
    p->kernel.classify(tail, &classes);
    uint64_t colons = classes.colons & classes.spaces >> 1;
    if (colons == 0) return NULL;
    size_t length = (size_t)__builtin_ctzll(colons);
    uint64_t digits = classes.digits & bits_below(length);
    const known_tail *known = tail_slot(p, tail, length, digits);
    bool same =
        known->length == length && known->digits == digits &&
        (~(p->kernel.equal_mask(tail, known->bytes) | known->period) & bits_below(length)) == 0;
    return same ? known : NULL;
}

bool pfi_match_header(const pf_profile *p, const uint8_t *start, size_t length, size_t readable,
                      known_header *known) {
    pf_slice line = {start, length};
    /* The label of a warning ends in a colon. */
    if (!p->known_headers || readable < 2 * BLOCK_BYTES || line.len - 1 >= PF_MAX_LINE_BYTES ||
        line.ptr[0] == '\t' || line.ptr[line.len - 1] == ':' || line.ptr[line.len - 1] == '\r')
        return false;
    time_span time;
    const known_prefix *prefix = find_prefix(p, line.ptr, &time);
    if (!prefix) return false;
    /* Neither part holds a newline, so what matches them is all in this line. */
    size_t tail_start = time.colon + 1;
    const known_tail *tail = find_tail(p, line.ptr + tail_start);
    if (!tail || (tail->has_narrow_period && prefix->tid == PF_NO_ID)) return false;
    if (!tail->is_tracepoint &&
        slice_starts_with(slice_from(line, tail_start + tail->length), SLICE(": 0x")))
        return false;

    size_t decimals = time.colon - time.dot - 1,
           period_digits = (size_t)(tail->period_end - tail->period_start);
    known->time_ns = value_of_digits(line.ptr + time.dot, time.dot - time.start) * NS_PER_SECOND +
                     value_of_digits(line.ptr + time.colon, decimals) * (decimals == 9 ? 1 : 1000);
    known->has_period = period_digits > 0;
    known->period = known->has_period
                        ? value_of_digits(line.ptr + tail_start + tail->period_end, period_digits)
                        : 1;
    known->task = prefix->task;
    known->tid = prefix->tid;
    known->event = tail->event;
    known->event_start = (uint8_t)(tail_start + tail->event_start);
    known->event_end = (uint8_t)(tail_start + tail->length);
    return true;
}

pf_status pfi_open_known_header(pf_profile *p, pf_slice line, const known_header *known) {
    header_body body = {
        .time_ns = known->time_ns,
        .period = known->period,
        .has_period = known->has_period,
        .event = slice_between(line, known->event_start, known->event_end),
        .rest = slice_from(line, known->event_end + 1u),
    };
    RETURN_UNLESS_OK(pfi_end_sample(p));
    RETURN_UNLESS_OK(pfi_open_sample(p, &body, known->task, known->tid));
    p->input.sample.event = known->event;
    return PF_OK;
}

static void remember_tail(pf_profile *p, pf_slice line, const header *head) {
    const header_body *body = &head->body;
    const uint8_t *tail = line.ptr + head->time.colon + 1;
    size_t event_start = (size_t)(body->event.ptr - tail), length = event_start + body->event.len;
    known_tail known = {.event = pfi_find_event(&p->model, body->event, EVENT_PERF),
                        .is_tracepoint = pfi_is_tracepoint(body->event),
                        .has_narrow_period = pfi_has_narrow_period(line, body)};
    if (length >= BLOCK_BYTES || body->period_digits.len > MAX_PERIOD_DIGITS ||
        known.event == PF_NONE)
        return;
    memcpy(known.bytes, tail, length);
    known.length = (uint8_t)length;
    known.event_start = (uint8_t)event_start;
    if (body->has_period) {
        known.period_start = (uint8_t)(body->period_digits.ptr - tail);
        known.period_end = (uint8_t)(known.period_start + body->period_digits.len);
        known.period = bits_below(known.period_end) & ~bits_below(known.period_start);
    }
    block_classes classes;
    p->kernel.classify(known.bytes, &classes);
    known.digits = classes.digits;
    *tail_slot(p, tail, length, known.digits) = known;
}

pf_status pfi_remember_header(pf_profile *p, pf_slice line, const header *head) {
    time_span time = head->time;
    bool names_event = head->body.kind == RECORD_SAMPLE && head->body.event.len > 0;
    if (p->options.no_caches || !head->repeatable || !names_event || !is_readable(time))
        return PF_OK;
    if (!p->known_headers && ++p->headers_parsed < HEADERS_BEFORE_CACHING) return PF_OK;
    if (!p->known_headers) p->known_headers = TAKE_ZEROED(p->model.workspace, known_headers, 1);
    uint32_t task_index = pfi_store_task(&p->model, &head->origin);
    if (!p->known_headers || task_index == PF_NONE) return PF_NEED_MEMORY;
    known_prefix *prefix = prefix_slot(p, line.ptr, time);
    *prefix = (known_prefix){.shape = shape_of(time), .task = task_index, .tid = head->origin.tid};
    memcpy(prefix->bytes, line.ptr, time.start);
    remember_tail(p, line, head);
    return PF_OK;
}
