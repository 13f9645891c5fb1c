/* Sources that undo gzip, zstd and UTF-16. */
#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "input/source.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define GZIP_WINDOW_BITS (16 + MAX_WBITS) /* 16 asks for the gzip wrapper */

typedef struct {
    source base;
    union {
        z_stream gzip;
        ZSTD_DCtx *zstd;
        iconv_t utf16;
    };
    bool inside_member; /* so the end of the input would be a cut */
    /* iconv writes only whole characters, and a reader may ask for less than one. */
    uint8_t text[CHUNK_BYTES];
    size_t text_start, text_end;
    uint8_t input[CHUNK_BYTES];
    size_t start, end; /* of the input that is not yet decoded */
} decoder;

static decoder *new_decoder(source *below, source methods) {
    decoder *self = allocate_zeroed(1, sizeof *self);
    self->base = methods;
    self->base.below = below;
    self->base.name = below->name;
    return self;
}

/* Adds to the input that is left, and returns false if there was nothing to add. */
static bool refill(decoder *self) {
    size_t kept = self->end - self->start;
    memmove(self->input, self->input + self->start, kept);
    self->start = 0;
    self->end = kept + source_read(self->base.below, self->input + kept, CHUNK_BYTES - kept);
    return self->end > kept;
}

static bool has_input(decoder *self) {
    return self->start < self->end || refill(self);
}

static _Noreturn void fail_cut(const decoder *self, const char *format) {
    fail("%s: the %s data is cut short; copy or compress the file again", self->base.name, format);
}

static _Noreturn void fail_corrupt(const decoder *self, const char *format, const char *reason) {
    fail("%s: the %s data is corrupt (%s)", self->base.name, format, reason);
}

/* Tapes and block devices pad with zeros, which gzip(1) accepts too. */
static bool find_gzip_member(decoder *self) {
    while (has_input(self) && self->input[self->start] == 0) self->start++;
    return self->start < self->end;
}

static size_t read_gzip(source *base, uint8_t *buffer, size_t capacity) {
    decoder *self = (decoder *)base;
    z_stream *stream = &self->gzip;
    uInt room = (uInt)(capacity < CHUNK_BYTES ? capacity : CHUNK_BYTES);
    stream->next_out = buffer;
    stream->avail_out = room;
    while (stream->avail_out == room && (self->inside_member || find_gzip_member(self))) {
        has_input(self);
        stream->next_in = self->input + self->start;
        stream->avail_in = (uInt)(self->end - self->start);
        int result = inflate(stream, Z_NO_FLUSH);
        self->start = self->end - stream->avail_in;
        self->inside_member = result != Z_STREAM_END;
        if (result == Z_STREAM_END) result = inflateReset(stream);
        if (result == Z_BUF_ERROR) fail_cut(self, "gzip");
        if (result != Z_OK) fail_corrupt(self, "gzip", stream->msg ? stream->msg : zError(result));
    }
    return room - stream->avail_out;
}

static void close_gzip(source *base) {
    inflateEnd(&((decoder *)base)->gzip);
}

source *source_of_gzip(source *below) {
    decoder *self = new_decoder(below, (source){.read = read_gzip, .close = close_gzip});
    if (inflateInit2(&self->gzip, GZIP_WINDOW_BITS) != Z_OK) fail("out of memory");
    return &self->base;
}

static size_t read_zstd(source *base, uint8_t *buffer, size_t capacity) {
    decoder *self = (decoder *)base;
    ZSTD_outBuffer output = {.size = capacity};
    output.dst = buffer;
    while (output.pos == 0 && (has_input(self) || self->inside_member)) {
        bool starved = self->start == self->end;
        ZSTD_inBuffer input = {self->input, self->end, self->start};
        size_t result = ZSTD_decompressStream(self->zstd, &output, &input);
        if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge)
            fail("%s: its zstd window needs more than %s of memory; raise the limit with "
                 "--max-memory",
                 base->name, size_text(memory_limit()).text);
        if (ZSTD_isError(result)) fail_corrupt(self, "zstd", ZSTD_getErrorName(result));
        self->start = input.pos;
        self->inside_member = result != 0;
        if (starved && output.pos == 0 && self->inside_member) fail_cut(self, "zstd");
    }
    return output.pos;
}

static void close_zstd(source *base) {
    ZSTD_freeDCtx(((decoder *)base)->zstd);
}

source *source_of_zstd(source *below) {
    decoder *self = new_decoder(below, (source){.read = read_zstd, .close = close_zstd});
    self->zstd = ZSTD_createDCtx();
    if (!self->zstd) fail("out of memory");
    ZSTD_bounds bounds = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax);
    int window_log = bounds.upperBound;
    while (window_log > bounds.lowerBound && (size_t)1 << window_log > memory_limit()) window_log--;
    ZSTD_DCtx_setParameter(self->zstd, ZSTD_d_windowLogMax, window_log);
    return &self->base;
}

static void convert_utf16(decoder *self) {
    char *input = (char *)self->input + self->start, *output = (char *)self->text;
    size_t input_left = self->end - self->start, room = sizeof self->text;
    if (iconv(self->utf16, &input, &input_left, &output, &room) == (size_t)-1 && errno == EILSEQ)
        fail_corrupt(self, "UTF-16", "half of a surrogate pair");
    self->start = self->end - input_left;
    self->text_start = 0;
    self->text_end = sizeof self->text - room;
}

static size_t read_utf16(source *base, uint8_t *buffer, size_t capacity) {
    decoder *self = (decoder *)base;
    if (self->text_start == self->text_end) {
        refill(self);
        convert_utf16(self);
        if (self->text_end == 0 && self->start < self->end) fail_cut(self, "UTF-16");
    }
    size_t length = self->text_end - self->text_start;
    if (length > capacity) length = capacity;
    memcpy(buffer, self->text + self->text_start, length);
    self->text_start += length;
    return length;
}

static void close_utf16(source *base) {
    iconv_close(((decoder *)base)->utf16);
}

source *source_of_utf16(source *below, bool big_endian) {
    decoder *self = new_decoder(below, (source){.read = read_utf16, .close = close_utf16});
    self->utf16 = iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)self->utf16 == -1)
        fail("%s: cannot convert from UTF-16: %s", below->name, strerror(errno));
    return &self->base;
}
