/* Reading a trace once ahead of the reading that counts. */
#include "timeline/trace.h"

#include <stdlib.h>

bool sl_trace_rehearse(sl_trace *trace, bool (*read)(void *user, sl_error *error), void *user,
                       sl_error *error)
{
    if (!sl_trace_check_unread(trace, error))
        return false;
    /* A track that is unread owns nothing, so a copy of it is all its state. */
    sl_track *unread = malloc(trace->track_count * sizeof *unread);
    if (!unread)
        return sl_fail_memory(error);
    memcpy(unread, trace->tracks, trace->track_count * sizeof *unread);
    sl_warnings warnings = trace->warnings;
    uint64_t bytes_done = trace->workers.bytes_done;
    trace->warnings = (sl_warnings){0};
    bool done = read(user, error);
    for (size_t i = 0; i < trace->active_count; i++) {
        sl_feed_stop(&trace->active[i]->feed);
        sl_line_joiner_free(trace->active[i]->joiner);
    }
    memcpy(trace->tracks, unread, trace->track_count * sizeof *unread);
    free(unread);
    sl_warnings_free(&trace->warnings);
    trace->warnings = warnings;
    trace->workers.bytes_done = bytes_done;
    trace->brief = 0;
    trace->state = SL_TRACE_OPEN;
    return done;
}
