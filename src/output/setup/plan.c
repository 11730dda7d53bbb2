/* A plan, as the log target's lines or as JSON. */
#include "setup/plan.h"
#include "output/destination.h"
#include "output/json.h"
#include "setup/record/saved_plan.h"
#include "target/log.h"

#include <stdlib.h>

static void put_op(sl_text *text, const sl_bank *bank, const sl_op *op)
{
    static const char *const kinds[] = {
        [SL_OP_NONE] = "none", [SL_OP_WRITE] = "write",     [SL_OP_MODIFY] = "modify",
        [SL_OP_POLL] = "poll", [SL_OP_SKIP_IF] = "skip-if", [SL_OP_RESTORE] = "restore"};
    sl_json_string_member(text, "kind", kinds[op->kind]);
    if (op->kind == SL_OP_NONE)
        return;
    sl_json_string_member(text, "register", op->reg.name);
    sl_json_hex_member(text, "address", bank->base + op->reg.offset);
    if (op->kind != SL_OP_RESTORE)
        sl_json_hex_member(text, "value", op->value);
    sl_json_hex_member(text, "mask", op->mask);
    if (op->kind == SL_OP_POLL)
        sl_json_number_member(text, "deadline_ms", op->deadline_ms);
    if (op->kind == SL_OP_SKIP_IF)
        sl_json_number_member(text, "count", op->count);
}

static void put_steps(sl_text *text, const sl_steps *steps)
{
    sl_json_open_member(text, "steps", '[');
    for (size_t i = 0; i < steps->count; i++) {
        const sl_reg_step *step = &steps->items[i];
        sl_json_open_object(text);
        sl_json_string_member(text, "component", step->device.name);
        sl_json_string_member(text, "bus", sl_bus_name(step->device.bus));
        sl_json_bool_member(text, "unverified", step->device.is_unverified);
        put_op(text, &step->device, &step->action);
        sl_json_open_member(text, "undo", '{');
        put_op(text, &step->device, &step->undo);
        sl_put(text, "}}");
    }
    sl_put_char(text, ']');
}

static void put_source(sl_text *text, const sl_plan_unit *source)
{
    sl_json_open_object(text);
    sl_json_string_member(text, "name", source->name);
    sl_json_string_member(text, "kind", sl_component_kind_name(source->component->kind));
    sl_json_number_member(text, "trace_id", source->trace_id);
    sl_json_bool_member(text, "timestamps", sl_unit_has_timestamps(source));
    sl_json_number_member(text, "bandwidth", source->load);
    sl_json_open_member(text, "path", '[');
    for (const sl_plan_unit *unit = source; unit; unit = sl_unit_downstream(unit)) {
        sl_put(text, unit == source ? "" : ",");
        sl_json_string(text, unit->name);
    }
    sl_put(text, "]}");
}

static void put_sink(sl_text *text, const sl_data_stream *stream)
{
    sl_json_key(text, "sink");
    if (!stream->sink) {
        sl_put(text, "null");
        return;
    }
    sl_put_char(text, '{');
    sl_json_string_member(text, "name", stream->sink->name);
    sl_json_string_member(text, "kind", sl_component_kind_name(stream->sink->kind));
    sl_json_string_member(text, "mode", stream->overwrites ? "Overwrite" : "OneBuffer");
    sl_json_bool_member(text, "chosen", stream->is_chosen);
    if (!sl_is_on_chip_buffer(stream->sink))
        sl_json_hex_member(text, "buffer_address", stream->address);
    sl_json_number_member(text, "size", stream->size);
    sl_json_bool_member(text, "stops_on_trigger", stream->on_trigger == SL_SINK_STOPS);
    sl_put_char(text, '}');
}

static void put_remarks(sl_text *text, const char *key, const sl_remarks *remarks)
{
    sl_json_open_member(text, key, '[');
    for (size_t i = 0; i < remarks->count; i++) {
        sl_json_open_object(text);
        sl_json_string_member(text, "code", remarks->items[i].code);
        sl_json_key(text, "message");
        sl_json_lines(text, remarks->items[i].message);
        sl_put_char(text, '}');
    }
    sl_put_char(text, ']');
}

static void put_settings(sl_text *text, const sl_plan *plan)
{
    sl_text lines = {0};
    sl_put_resolved_settings(&lines, plan);
    sl_json_open_member(text, "settings", '[');
    char *rest = lines.size ? (char *)sl_text_string(&lines) : NULL;
    for (const char *line; !lines.failed && (line = strsep(&rest, "\n")) && line[0];) {
        sl_put(text, line == lines.bytes ? "" : ",");
        sl_json_string(text, line);
    }
    sl_put_char(text, ']');
    text->failed |= lines.failed;
    sl_text_free(&lines);
}

/* What a decoder needs, for `collect` to use once the hardware has lost it. */
static void put_registers(sl_text *text, const sl_state *state)
{
    sl_json_open_member(text, "registers", '{');
    for (size_t i = 0; i < state->platform->component_count; i++) {
        const sl_component_state *saved = &state->components[i];
        if (saved->status != SL_STATE_READ)
            continue;
        sl_put(text, text->size && text->bytes[text->size - 1] == '{' ? "" : ",");
        sl_json_string(text, state->platform->components[i].name);
        sl_put(text, ":{");
        for (size_t j = 0; j < saved->register_count; j++) {
            sl_put(text, j ? "," : "");
            sl_json_string(text, saved->registers[j].name);
            sl_put_format(text, ":\"0x%x\"", saved->registers[j].value);
        }
        sl_put_char(text, '}');
    }
    sl_put_char(text, '}');
}

static void put_json(sl_text *text, const sl_plan *plan, const sl_state *registers)
{
    char *path = plan->platform->files.first ? realpath(plan->platform->path, NULL) : NULL;
    sl_put_char(text, '{');
    sl_json_number_member(text, "format", SL_PLAN_FORMAT);
    sl_json_string_member(text, "platform", plan->platform->name);
    sl_json_string_member(text, "platform_path", path ? path : plan->platform->path);
    free(path);
    sl_json_bool_member(text, "simulated", plan->is_simulated);
    put_settings(text, plan);
    put_sink(text, &plan->stream);
    sl_json_open_member(text, "sources", '[');
    for (size_t i = 0; i < plan->unit_count; i++)
        if (sl_unit_is_enabled_source(&plan->units[i]))
            put_source(text, &plan->units[i]);
    sl_put_char(text, ']');
    put_registers(text, registers);
    put_steps(text, &plan->steps);
    put_remarks(text, "warnings", &plan->report.warnings);
    put_remarks(text, "notes", &plan->report.notes);
    sl_put(text, "}\n");
}

static bool put_json_with_registers(sl_text *text, const sl_plan *plan, sl_error *error)
{
    sl_state predicted = {0};
    bool done = plan->programmed || (sl_state_init(&predicted, plan->platform, error) &&
                                     sl_plan_predict_registers(plan, &predicted, error));
    if (done)
        put_json(text, plan, plan->programmed ? plan->programmed : &predicted);
    sl_state_free(&predicted);
    return done;
}

bool sl_write_plan(const sl_plan *plan, sl_format format, sl_destination to, sl_error *error)
{
    if (!sl_check_text_or_json(format, error))
        return false;
    if (sl_plan_problem_at(plan, 0))
        return sl_fail(error, "%s", sl_plan_problem_at(plan, 0));
    sl_text text = {0};
    if (format == SL_FORMAT_JSON ? !put_json_with_registers(&text, plan, error)
                                 : !sl_log_steps(&plan->steps, &text, error)) {
        sl_text_free(&text);
        return false;
    }
    return sl_write_whole(&text, (const sl_files *[]){&plan->files, &plan->platform->files, NULL},
                          to, error);
}
