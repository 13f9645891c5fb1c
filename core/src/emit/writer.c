#include "emit/writer.h"

pf_status pf_writer_read(pf_writer *writer, uint8_t *buffer, size_t capacity, size_t *length) {
    output out = {.room = capacity};
    out.next = buffer;
    while (!writer->finished && !out.overflowed) {
        size_t room_before = out.room;
        out.skip = writer->delivered;
        writer->emit(writer, &out);
        if (out.overflowed) {
            writer->delivered += room_before - out.room;
        } else {
            writer->delivered = 0;
            writer->finished = !writer->advance(writer);
        }
    }
    *length = capacity - out.room;
    return writer->finished ? PF_OK : PF_NEED_OUTPUT;
}
