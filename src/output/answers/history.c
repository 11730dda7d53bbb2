#include "output/answers/history.h"

static void put_heading(sl_text *text, const sl_history *history)
{
    sl_put(text, "Before ");
    sl_put_printable(text, history->label);
    if (history->point.kinds) {
        bool is_any_exception = history->point.kinds == SL_POINT_EXCEPTION && !history->point.name;
        sl_put(text, is_any_exception ? " (the trace's exception " : " (occurrence ");
        sl_put_thousands(text, history->options.nth);
        sl_put(text, "), on ");
        sl_put_core_name(text, &history->pass.trace->tracks[history->source]);
        sl_put_at(text, &history->when);
    }
    sl_put(text, history->event_count ? "\n" : "\nNothing was traced before it.\n");
    sl_put_simulated(text, history->pass.trace);
}

static void put_stack(sl_text *text, const sl_core_history *core)
{
    if (core->depth)
        sl_put(text, core->is_before_gap ? "Stack before the last gap" : "Stack");
    if (core->depth)
        sl_put(text, ", as far as the trace shows it:\n");
    for (size_t i = 0; i < core->depth; i++) {
        sl_put_format(text, "  #%zu  ", i);
        sl_put_site(text, &core->stack[i]);
        sl_put_char(text, '\n');
    }
    if (!core->turns)
        return;
    sl_put(text, "In a loop at ");
    sl_put_site(text, &core->loop);
    sl_put(text, " for ");
    sl_put_counted(text, core->turns, "turn");
    if (core->loop_start.unit) {
        sl_put(text, ", since ");
        sl_put_when(text, &core->loop_start);
    }
    sl_put(text, ".\n");
}

/* Sources are in order with one another only as far as their stamps go. */
static const char *doubt_about(const sl_history *history, const sl_lane *lane)
{
    if (!history->point.kinds || lane->source == history->source)
        return NULL;
    if (!sl_whens_compare(&lane->when, &history->when) ||
        history->pass.trace->tracks[lane->source].has_stopped_clock)
        return "no timestamps relate this source to the point, so these steps may not be the last "
               "before it";
    return lane->when.latest > history->when.earliest
               ? "by the stamps, the last steps here may have come just after the point"
               : NULL;
}

static void put_lane(sl_text *text, const sl_history *history, const sl_lane *lane,
                     sl_describer *describer)
{
    sl_put_char(text, '\n');
    if (lane->is_of_ddr)
        sl_put(text, "DDR");
    else
        sl_put_core_name(text, &history->pass.trace->tracks[lane->source]);
    if (lane->master || lane->core.task) {
        sl_put(text, ", ");
        sl_put_printable(text, lane->master ? lane->master->name : lane->core.task);
    }
    if (lane->is_core) {
        sl_put(text, ", after ");
        sl_put_counted(text, lane->core.instructions, "instruction");
    }
    sl_put_char(text, '\n');
    sl_put_lane_steps(text, history, lane, describer);
    put_stack(text, &lane->core);
    if (doubt_about(history, lane))
        sl_put_format(text, "Note: %s.\n", doubt_about(history, lane));
}

static void put_text(sl_text *text, const sl_history *history, sl_describer *describer)
{
    put_heading(text, history);
    for (size_t i = 0; i < history->lane_count; i++)
        put_lane(text, history, history->lanes[i], describer);
    if (history->event_count && !history->lane_count) {
        sl_put(text, "The trace has no instructions, markers or accesses before it; ");
        sl_put_advice(text, history->pass.trace, SL_SOURCE_CORE, SL_CORE_ADVICE);
        sl_put(text, ".\n");
    }
    sl_put_notes(text, history->lexicon.notes, history->lexicon.note_count);
}

static void put_json_event(sl_text *text, sl_describer *describer, const sl_event *event)
{
    sl_text tail = {0};
    sl_jsonl_style.ends(&describer->trace->tracks[event->source], event, text, &tail);
    sl_jsonl_style.body(describer, event, text);
    sl_put_char(text, '}');
    sl_text_free(&tail);
}

static void put_json_core(sl_text *text, const sl_history *history, const sl_lane *lane)
{
    const sl_trace *trace = history->pass.trace;
    const sl_core_history *core = &lane->core;
    sl_json_open_object(text);
    sl_json_string_member(text, "name", core->name);
    sl_json_string_member(text, "source", trace->tracks[core->source].source.name);
    sl_json_string_member(text, "task", core->task);
    sl_json_number_member(text, "instructions", core->instructions);
    sl_json_bool_member(text, "before_gap", core->is_before_gap);
    if (doubt_about(history, lane))
        sl_json_string_member(text, "caveat", doubt_about(history, lane));
    sl_json_open_member(text, "stack", '[');
    for (size_t i = 0; i < core->depth; i++) {
        sl_json_open_object(text);
        sl_json_put_site(text, &core->stack[i]);
        sl_put_char(text, '}');
    }
    sl_put_char(text, ']');
    if (core->turns) {
        sl_json_open_member(text, "loop", '{');
        sl_json_number_member(text, "turns", core->turns);
        sl_json_put_site(text, &core->loop);
        sl_json_put_when(text, &core->loop_start);
        sl_put_char(text, '}');
    }
    sl_put_char(text, '}');
}

static void put_json(sl_text *text, const sl_history *history, sl_describer *describer)
{
    const sl_trace *trace = history->pass.trace;
    sl_json_open_object(text);
    sl_json_open_member(text, "before", '{');
    sl_json_string_member(text, "name", history->point.kinds ? history->label : "end");
    if (history->point.kinds) {
        sl_json_number_member(text, "nth", history->options.nth);
        sl_json_string_member(text, "source", trace->tracks[history->source].source.name);
        sl_json_put_when(text, &history->when);
    }
    sl_put_char(text, '}');
    sl_json_open_member(text, "events", '[');
    for (size_t i = 0; i < history->event_count; i++) {
        sl_put(text, i ? "," : "");
        put_json_event(text, describer, &history->events[i]);
    }
    sl_put_char(text, ']');
    sl_json_open_member(text, "cores", '[');
    for (size_t i = 0; sl_history_core_at(history, i); i++)
        put_json_core(text, history, history->lanes[i]);
    sl_put_char(text, ']');
    sl_json_strings_member(text, "notes", history->lexicon.notes, history->lexicon.note_count);
    sl_json_put_provenance(text, trace);
    sl_put(text, "}\n");
}

bool sl_write_history(const sl_history *history, sl_format format, sl_destination to,
                      sl_error *error)
{
    const sl_trace *trace = history->pass.trace;
    sl_describer describer;
    if (!sl_check_text_or_json(format, error) || !sl_describer_open(&describer, trace, true, error))
        return false;
    sl_text text = {0};
    (format == SL_FORMAT_JSON ? put_json : put_text)(&text, history, &describer);
    text.failed |= sl_describer_has_failed(&describer);
    sl_describer_close(&describer);
    return sl_write_answer(&text, trace, to, error);
}
