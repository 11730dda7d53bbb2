#include "analysis/pass.h"

#include "analysis/stack/tracker.h"

#include <stdlib.h>

bool sl_pass_begin(sl_pass *pass, sl_trace *trace, sl_error *error)
{
    *pass = (sl_pass){.trace = trace, .functions = {.code = &trace->code}};
    if (!sl_trace_check_unread(trace, error))
        return false;
    pass->cores = sl_arena_array(&pass->arena, trace->track_count, sizeof *pass->cores, error);
    for (size_t i = 0; pass->cores && i < trace->track_count; i++) {
        pass->cores[i].pass = pass;
        pass->cores[i].track = &trace->tracks[i];
        pass->cores[i].source = (uint16_t)i;
        pass->cores[i].site = pass->cores[i].resumed.address = SL_NO_ADDRESS;
    }
    return pass->cores;
}

void sl_pass_add(sl_pass *pass, sl_consumer *consumer)
{
    if (pass->consumer_count < SL_MAX_CONSUMERS)
        pass->consumers[pass->consumer_count++] = consumer;
    else
        sl_fail(&pass->failure, "more than %d questions at once, the limit", SL_MAX_CONSUMERS);
}

void sl_pass_free(sl_pass *pass)
{
    for (size_t i = 0; i < pass->stack_count; i++)
        free(pass->stacks[i]->frames);
    sl_functions_free(&pass->functions);
    sl_index_free(&pass->contexts);
    sl_arena_free(&pass->arena);
}

void sl_pass_take(sl_pass *pass, const sl_event *event)
{
    if (pass->failure.kind)
        return;
    if (event->type == SL_EVENT_RUNS)
        pass->consumers[0]->runs(pass->consumers[0], &pass->cores[event->source], event);
    else
        sl_tracker_take(&pass->cores[event->source], event);
}

void sl_pass_finish(sl_pass *pass)
{
    pass->is_finishing = true;
    for (size_t i = 0; i < pass->trace->track_count && !pass->failure.kind; i++) {
        if (!pass->is_done)
            sl_return_out_of_sight(&pass->cores[i]);
        sl_tracker_forget(&pass->cores[i], SL_EXIT_END);
    }
    for (size_t i = 0; i < pass->consumer_count && !pass->failure.kind; i++)
        if (pass->consumers[i]->finish)
            pass->consumers[i]->finish(pass->consumers[i]);
}

bool sl_pass_run(sl_pass *pass, sl_error *error)
{
    const sl_event *events;
    size_t count;
    if (pass->consumer_count == 1 && pass->consumers[0]->runs)
        sl_trace_abridge(pass->trace, pass->consumers[0]->brief | SL_TRACKED_EVENTS);
    while (!pass->failure.kind && !pass->is_done &&
           sl_read(pass->trace, &events, &count, &pass->failure) && count)
        for (size_t i = 0; i < count && !pass->is_done; i++)
            sl_pass_take(pass, &events[i]);
    if (!pass->failure.kind && sl_skim(pass->trace, &pass->failure))
        sl_pass_finish(pass);
    if (pass->failure.kind)
        *error = pass->failure;
    return !pass->failure.kind;
}

bool sl_trace_is_simulated(const sl_trace *trace)
{
    for (size_t i = 0; i < trace->track_count; i++)
        if (trace->tracks[i].source.simulated)
            return true;
    return false;
}

const sl_saved_setting *sl_trace_filter(const sl_trace *trace)
{
    for (size_t i = 0; i < trace->active_count; i++) {
        const sl_track *track = trace->active[i];
        const sl_recording *recording = &track->capture->recording;
        for (size_t j = 0; track->role == SL_SOURCE_CORE && j < recording->setting_count; j++)
            if (sl_is_filter_of(&recording->settings[j], track->source.name))
                return &recording->settings[j];
    }
    return NULL;
}

void sl_put_setting(sl_text *text, const sl_saved_setting *setting)
{
    sl_put_char(text, '\'');
    sl_put_printable(text, setting->name);
    sl_put_char(text, '=');
    sl_put_printable(text, setting->value);
    sl_put_char(text, '\'');
}

void sl_put_advice(sl_text *text, const sl_trace *trace, sl_source_role role, const char *otherwise)
{
    static const char *const names[SL_SOURCE_ROLES] = {"cores", "software trace", "bus monitors"};
    const sl_track *unsynced = NULL;
    bool is_cut = false;
    for (size_t i = 0; i < trace->active_count; i++) {
        const sl_track *track = trace->active[i];
        is_cut |= track->role == role && sl_window_is_set(&track->window);
        if (track->role == role && track->feed.has_begun && sl_feed_has_ended(&track->feed) &&
            !track->feed.sink.tally.syncs)
            unsynced = track;
    }
    if (unsynced) {
        sl_put_printable(text, unsynced->source.name);
        sl_put(text, " has bytes, but no sync from which to decode them");
    } else if (is_cut)
        sl_put(text, "the selection may leave it out: widen --from, --to, --address, --master or "
                     "--direction");
    else if (trace->left_out[role])
        sl_put_format(text,
                      "--source leaves out %s, such as %s: add that, or do without --source%s",
                      names[role], trace->left_out[role],
                      role == SL_SOURCE_BUS ? "; --master selects one core's accesses" : "");
    else
        sl_put(text, otherwise);
}

void sl_put_core_name(sl_text *text, const sl_track *track)
{
    if (track->source.core)
        sl_put_format(text, "Core%d", track->source.core_number);
    if (track->source.core && track->shares_core)
        sl_put_format(text, " (%s)", track->source.name);
    else if (!track->source.core)
        sl_put_printable(text, track->source.name);
}
