/* Getting the evidence from a capture or a target. */
#include "base/options.h"
#include "doctor/case.h"
#include "platform/load.h"
#include "setup/kernel/driver.h"

#include <stdlib.h>

static const sl_recording no_recording;

static void remark_on_sources(const sl_examination *c)
{
    sl_text names = {0};
    SL_EACH_SOURCE(c, source)
        if (source->is_wanted)
            sl_list_name(&names, source->name);
    sl_remark_on(c->diagnosis, "the sources checked", &names);
    for (size_t i = 0; c->state && i < c->platform->component_count; i++)
        if (c->state->components[i].status == SL_STATE_UNREACHABLE)
            sl_list_name(&names, c->platform->components[i].name);
    sl_remark_on(c->diagnosis, "not checked, since their registers were out of reach", &names);
}

static void remark_on_warnings(const sl_examination *c)
{
    static const char *const codes[] = {"unsupported", "device-missing", "unknown-id", "assumed"};
    for (size_t i = 0; i < SL_COUNT(codes); i++) {
        size_t at = 0;
        for (const char *message; (message = sl_case_warning(c, codes[i], NULL, &at));)
            sl_remark(c->diagnosis, "%s", message);
    }
}

static void remark_on_stop_trigger(const sl_examination *c)
{
    const sl_recording *recording = c->recording;
    sl_end_cause end = sl_end_named(recording->end);
    for (size_t i = 0; i < recording->setting_count; i++)
        if (strcmp(recording->settings[i].name, "Trigger.Stop") == 0 && end &&
            end != SL_END_TRIGGER && end != SL_END_COLLECT)
            sl_remark(c->diagnosis, "the Stop trigger, '%s', had not stopped the buffer by then",
                      recording->settings[i].value);
}

static bool examine(sl_examination *c, sl_error *error)
{
    if (!sl_case_gather(c, error))
        return false;
    remark_on_sources(c);
    remark_on_warnings(c);
    sl_check_paths(c);
    /* A file that has changed is evidence of nothing else. */
    if (c->trace && !sl_check_checksum(c))
        return sl_diagnosis_finish(c->diagnosis, error);
    if (c->trace && !sl_check_decoding(c, error))
        return false;
    sl_check_loss(c);
    sl_check_silence(c);
    return sl_check_time(c, error) && sl_diagnosis_finish(c->diagnosis, error);
}

/* That there is nothing to decode, or no valid packet, is what doctor is there to explain. */
static bool decode(sl_trace *trace, const sl_options *options, sl_error *error)
{
    if (!sl_trace_open(trace, options, error))
        return trace->active && !trace->active_count;
    bool done = sl_skim(trace, error) || trace->state == SL_TRACE_ENDED;
    trace->workers.progress = NULL;
    return done;
}

static bool examine_trace_alone(sl_examination *c, const char *reason, sl_error *error)
{
    sl_remark(c->diagnosis, "only the trace was checked, and not the path or the buffer: %s",
              reason);
    return examine(c, error);
}

static bool examine_recording(sl_examination *c, sl_error *error)
{
    const sl_file *file = c->recording->platform_file;
    sl_error cause;
    sl_platform *platform = sl_platform_parse(file->path, file->bytes, (size_t)file->size, &cause);
    sl_state state = {0};
    if (c->recording->end_text)
        sl_remark(c->diagnosis, "the recording ended when %s", c->recording->end_text);
    remark_on_stop_trigger(c);
    if (platform && sl_state_init(&state, platform, &cause) &&
        sl_state_parse(&state, c->recording->state_file, &cause)) {
        c->platform = platform;
        c->state = &state;
    }
    bool done = c->state ? examine(c, error) : examine_trace_alone(c, cause.message, error);
    c->state = NULL;
    sl_state_free(&state);
    sl_platform_close(platform);
    return done;
}

static bool examine_capture(sl_diagnosis *diagnosis, const sl_options *options, sl_error *error)
{
    sl_options whole;
    if (!SL_COPY_OPTIONS(&whole, options, error))
        return false;
    if (whole.capture_count != 1)
        return sl_fail_as(error, SL_ERROR_USAGE, "doctor looks at one capture, not %zu",
                          whole.capture_count);
    if (whole.source_count || whole.from.unit || whole.to.unit || whole.addresses ||
        whole.direction || whole.master_count)
        sl_remark(diagnosis,
                  "all of the capture was checked, since a cause may lie outside the selection");
    whole.source_count = whole.master_count = 0;
    whole.from = whole.to = (sl_position){0};
    whole.addresses = NULL;
    whole.direction = SL_ACCESS_UNKNOWN;
    whole.detail = SL_DETAIL_RANGES;
    sl_trace *trace = diagnosis->trace = calloc(1, sizeof *trace);
    if (!trace)
        return sl_fail_memory(error);
    if (!decode(trace, &whole, error))
        return false;
    sl_examination c = {diagnosis, .trace = trace, .recording = &trace->captures->recording};
    diagnosis->is_simulated = trace->captures->simulated;
    if (c.recording->platform_file && c.recording->state_file)
        return examine_recording(&c, error);
    return examine_trace_alone(&c, "the capture does not have their registers", error);
}

static bool read_state(sl_diagnosis *diagnosis, sl_state *state, const sl_target_options *target,
                       sl_error *error)
{
    if (state->platform->driver_root)
        return sl_state_read_sysfs(state, error);
    if (!sl_connection_kind_of(target->name))
        return sl_fail_as(error, SL_ERROR_USAGE,
                          "cannot read the registers of the target '%s'; use board, devmem, sysfs "
                          "or openocd:HOST:PORT",
                          target->name ? target->name : "log");
    sl_connection connection = {0};
    sl_connection_request request = {target, state->platform->path, NULL};
    bool done = sl_connection_open(&connection, &request, error) &&
                sl_state_read(state, &connection, error);
    diagnosis->is_simulated = connection.is_simulated;
    sl_connection_close(&connection);
    return done;
}

/* Where nothing answers, every switch would be unknown, and that must not pass for health. */
static bool check_any_answers(const sl_state *state, sl_error *error)
{
    const char *reason = NULL;
    for (size_t i = 0; i < state->platform->component_count; i++) {
        const sl_component_state *component = &state->components[i];
        if (component->status == SL_STATE_READ || component->status == SL_STATE_UNPOWERED)
            return true;
        reason = reason ? reason : component->reason;
    }
    return sl_fail(error, "no component of %s could be read: %s", state->platform->name,
                   reason ? reason : "none has registers");
}

static bool examine_target(sl_diagnosis *diagnosis, const sl_platform *platform,
                           const sl_target_options *target, sl_error *error)
{
    sl_target_options own;
    if (!SL_COPY_OPTIONS(&own, target, error))
        return false;
    target = &own;
    sl_state state = {0};
    sl_examination c = {diagnosis, platform, &state, .recording = &no_recording};
    diagnosis->platform_files = &platform->files;
    sl_remark(diagnosis, "only the registers were checked; to check the trace too, collect it and "
                         "run doctor on the capture");
    bool done = sl_state_init(&state, platform, error) &&
                read_state(diagnosis, &state, target, error) && check_any_answers(&state, error) &&
                examine(&c, error);
    sl_state_free(&state);
    return done;
}

static sl_diagnosis *new_diagnosis(sl_error *error)
{
    sl_diagnosis *diagnosis = calloc(1, sizeof *diagnosis);
    if (!diagnosis)
        sl_fail_memory(error);
    return diagnosis;
}

sl_diagnosis *sl_diagnose_capture(const sl_options *options, sl_error *error)
{
    sl_diagnosis *diagnosis = new_diagnosis(error);
    if (diagnosis && examine_capture(diagnosis, options, error))
        return diagnosis;
    sl_diagnosis_free(diagnosis);
    return NULL;
}

sl_diagnosis *sl_diagnose_target(const sl_platform *platform, const sl_target_options *target,
                                 sl_error *error)
{
    sl_diagnosis *diagnosis = new_diagnosis(error);
    if (diagnosis && examine_target(diagnosis, platform, target, error))
        return diagnosis;
    sl_diagnosis_free(diagnosis);
    return NULL;
}
