#include "input/feed.h"

#include "base/message.h"

#include <inttypes.h>

pf_status try_feed(const feeder *to, pf_slice text) {
    pf_status status;
    do status = pf_profile_feed(to->profile, &text);
    while (status == PF_NEED_MEMORY && pool_grow(to->pool));
    return status;
}

void require_fed(const feeder *to, pf_status status) {
    if (status == PF_OK) return;
    uint64_t line = pf_profile_ledger(to->profile).error_line;
    if (line == 0) fail("%s: %s", to->input_name, pf_status_text(status));
    fail("%s:%" PRIu64 ": %s", to->input_name, line, pf_status_text(status));
}
