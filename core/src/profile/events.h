/* What an event's name says about it. */
#ifndef PERFOLD_PROFILE_EVENTS_H
#define PERFOLD_PROFILE_EVENTS_H

#include "profile/model.h"

pf_slice pfi_event_family(pf_slice name, event_source source);
event_role pfi_event_role(pf_slice name);
pf_event pfi_describe_event(const model *m, uint32_t index);

#endif
