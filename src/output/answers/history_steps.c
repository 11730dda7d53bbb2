/* The table of one lane's steps: time, what happened, source line. */
#include "output/answers/history.h"

#include "event/dwt.h"
#include "output/answers/line_list.h"

enum { DEEPEST_INDENT = 12, OTHER_LANE_SHARE = 3 };

typedef struct writer {
    const sl_history *history;
    const sl_lane *lane;
    sl_describer *describer;
    sl_table table;
    bool has_time;
    sl_when last_time;
    unsigned loops; /* that the row is inside */
    uint32_t least_depth;
    const sl_fold_step *repeated; /* a loop of one row, which that row counts */
} writer;

static void put_time_cell(writer *w, const sl_event *event)
{
    sl_when when = sl_when_of(w->describer->trace, event);
    bool is_new = when.earliest != w->last_time.earliest || when.latest != w->last_time.latest;
    sl_put(&w->table.cells, "  ");
    if (when.unit && is_new)
        sl_put_when(&w->table.cells, &when);
    w->last_time = when;
    if (w->has_time)
        sl_table_end_cell(&w->table);
}

static sl_text *start_row(writer *w, const sl_event *event, uint32_t depth)
{
    put_time_cell(w, event);
    for (unsigned i = 0; i < w->loops; i++)
        sl_put(&w->table.cells, "| ");
    int indent = (int)SL_MIN(sl_minus(depth, w->least_depth), DEEPEST_INDENT);
    sl_put_format(&w->table.cells, "%*s", indent, "");
    return &w->table.cells;
}

static void end_row(writer *w)
{
    if (w->repeated) {
        sl_put(&w->table.cells, ", ");
        sl_put_amount(&w->table.cells, (sl_interval){w->repeated->fewest, w->repeated->most},
                      SL_UNIT_NONE);
        sl_put(&w->table.cells, " times");
    }
    for (int i = 0; i < 3; i++)
        sl_table_end_cell(&w->table);
}

static sl_location locate(writer *w, sl_view view, uint64_t address)
{
    return sl_locator_find(&w->describer->locator, view, address, true);
}

static void put_place(writer *w, sl_view view, uint64_t address)
{
    sl_location at = locate(w, view, address);
    sl_put_address(&w->table.cells, address);
    if (at.function) {
        sl_put(&w->table.cells, " ");
        sl_put_site(&w->table.cells,
                    &(sl_site){.function = at.function, .offset = at.function_offset});
    }
    sl_table_end_cell(&w->table);
}

/* Optimised and inlined code goes to and fro between lines, so each that ran is listed. */
static void put_lines(writer *w, const sl_event *event)
{
    const sl_code *code = &w->describer->trace->code;
    sl_line_list lines = {0};
    sl_event rest = *event;
    sl_code_cursor cursor = {0};
    sl_instruction instruction;
    bool is_range = event->type == SL_EVENT_RANGE;
    sl_location at =
        locate(w, event->view, is_range ? event->range.start : event->instruction.address);
    sl_line_list_add(&lines, at.file, at.line);
    while (is_range && sl_take_instruction(code, &cursor, &rest, &instruction)) {
        at = locate(w, event->view, instruction.address);
        sl_line_list_add(&lines, at.file, at.line);
    }
    sl_line_list_finish(&lines, &w->table.cells);
    sl_table_end_cell(&w->table);
}

static void put_instruction(writer *w, const sl_event *event, uint32_t depth, const char *listed)
{
    sl_text *cell = start_row(w, event, depth);
    uint64_t address = event->instruction.address;
    put_place(w, event->view, address);
    sl_put_printable(cell, event->instruction.size && !listed[0]
                               ? sl_describe_instruction(w->describer, event)
                               : listed);
    sl_table_end_cell(&w->table);
    put_lines(w, event);
}

static bool put_instructions(writer *w, const sl_fold_step *step, uint64_t skipped)
{
    sl_event rest = step->event;
    sl_event event = step->event;
    sl_code_cursor cursor = {0};
    event.type = SL_EVENT_INSTRUCTION;
    for (uint64_t i = 0;
         sl_take_instruction(&w->describer->trace->code, &cursor, &rest, &event.instruction); i++)
        if (i >= skipped)
            put_instruction(w, &event, step->depth, "");
    return !rest.range.count;
}

static void put_range(writer *w, const sl_fold_step *step)
{
    const sl_event *event = &step->event;
    const sl_range *range = &event->range;
    sl_text *cell = start_row(w, event, step->depth);
    put_place(w, event->view, range->start);
    sl_put_counted(cell, range->count, "instruction");
    if (range->branch)
        sl_put_format(cell, ", %s", range->taken ? sl_branch_name(range->branch) : "not taken");
    sl_table_end_cell(&w->table);
    put_lines(w, event);
}

static void put_access(writer *w, const sl_bus_event *bus, sl_text *cell)
{
    static const char *const kinds[] = {"", " request", " response"};
    static const char *const outcomes[] = {"", ", error", ", retry"};
    static const char *const causes[] = {"", ", line fill", ", write-back"};
    uint64_t offset;
    const sl_object *variable = sl_variable_holding(&w->history->lexicon, bus->address, &offset);
    sl_put_format(cell, "%s%s ", sl_access_name(bus->access), kinds[bus->kind]);
    if (bus->has_address)
        sl_put_address(cell, bus->address);
    if (bus->has_address && variable) {
        sl_put_char(cell, ' ');
        sl_put_site(cell, &(sl_site){.function = variable->name, .offset = offset});
    }
    if (bus->has_data) {
        sl_put(cell, " = ");
        sl_put_upper_hex(cell, bus->data);
    }
    sl_put_format(cell, "%s%s", outcomes[bus->outcome], causes[bus->cache]);
}

static void put_marker(const sl_event *event, const sl_marker *marker, sl_text *cell)
{
    sl_put(cell, marker->is_variable ? "" : "marker ");
    sl_put_marker(cell, marker);
    if (marker->name && marker->has_value) {
        sl_put(cell, " = ");
        sl_put_upper_hex(cell, marker->value);
    }
    if (event->type == SL_EVENT_STM)
        sl_put_format(cell, ", master 0x%X, channel %u", event->stm.master, event->stm.channel);
    else
        sl_put_format(cell, ", port %u", event->itm.port);
}

static void put_code(writer *w, sl_view view, uint64_t address, sl_text *cell)
{
    sl_location at = locate(w, view, address);
    sl_put_site(cell, &(sl_site){at.function, at.file, at.line, true, address,
                                 .offset = at.function_offset});
}

static void put_dwt(writer *w, const sl_event *event, sl_text *cell)
{
    const sl_itm *dwt = &event->dwt;
    sl_dwt_kind kind = sl_dwt_kind_of(dwt);
    sl_put_format(cell, "%s ", sl_dwt_kind_name(kind));
    if (kind == SL_DWT_EXCEPTION) {
        sl_put_dwt_exception_name(cell, dwt);
        sl_put_format(cell, ", %s", sl_dwt_exception_action(dwt));
    } else if ((kind == SL_DWT_PC_SAMPLE || kind == SL_DWT_DATA_PC) && dwt->size == 4) {
        put_code(w, event->view, dwt->data, cell);
    } else if (kind != SL_DWT_SLEEP) {
        sl_put_upper_hex(cell, dwt->data);
    }
    if (kind == SL_DWT_DATA_VALUE)
        sl_put(cell, sl_dwt_is_write(dwt) ? ", written" : ", read");
    if (kind >= SL_DWT_MATCH)
        sl_put_format(cell, ", comparator %u", sl_dwt_comparator(dwt));
}

static void put_other(writer *w, const sl_fold_step *step)
{
    const sl_event *event = &step->event;
    sl_text *cell = start_row(w, event, step->depth);
    sl_marker marker;
    if (sl_is_bus_event(event)) {
        put_access(w, &event->bus, cell);
    } else if (event->type == SL_EVENT_DATA) {
        sl_bus_event bus = sl_bus_of_data(&w->history->lexicon, &event->data);
        put_access(w, &bus, cell);
    } else if (event->type == SL_EVENT_DWT) {
        put_dwt(w, event, cell);
    } else if (event->type == SL_EVENT_SAMPLE) {
        sl_put(cell, "sample at ");
        put_code(w, event->view, event->sample.address, cell);
    } else if (sl_marker_of(w->describer->trace, event, &marker)) {
        put_marker(event, &marker, cell);
    } else {
        bool is_bare = event->type == SL_EVENT_TRIGGER || event->type == SL_EVENT_UNKNOWN_PATH;
        sl_put_format(cell, "%s%s", sl_event_type_name(event->type), is_bare ? "" : " ");
        sl_put_printable(cell, event->type == SL_EVENT_EXCEPTION ? event->exception.name
                               : event->type == SL_EVENT_GAP ? sl_gap_cause_name(event->gap.cause)
                                                             : step->note);
    }
    end_row(w);
}

static void open_loop(writer *w, const sl_fold_step *loop)
{
    if (loop->span == 1 && !loop[-1].instructions) {
        w->repeated = loop;
        return;
    }
    sl_text *cell = start_row(w, &(loop - loop->span)->event, 0);
    sl_put(cell, "loop, ");
    sl_put_amount(cell, (sl_interval){loop->fewest, loop->most}, SL_UNIT_NONE);
    sl_put(cell, " turns:");
    end_row(w);
    w->loops++;
}

/* Loops that start at one step end at different ones, and the outer ends last. */
static void open_loops_at(writer *w, const sl_fold_step *step, const sl_fold_step *end)
{
    for (const sl_fold_step *loop = SL_MIN(end - step, SL_LONGEST_BODY + 1) + step; --loop > step;)
        if (loop->span && loop - loop->span == step)
            open_loop(w, loop);
}

static void put_step(writer *w, const sl_fold_step *step, uint64_t skipped)
{
    if (step == w->repeated)
        w->repeated = NULL;
    else if (step->span)
        w->loops--;
    else if (step->event.type == SL_EVENT_INSTRUCTION)
        put_instruction(w, &step->event, step->depth, step->note);
    else if (step->event.type != SL_EVENT_RANGE)
        put_other(w, step);
    else if (!w->history->options.instructions || !put_instructions(w, step, skipped))
        put_range(w, step);
}

void sl_put_lane_steps(sl_text *text, const sl_history *history, const sl_lane *lane,
                       sl_describer *describer)
{
    sl_fold fold = lane->fold;
    bool is_aside = !lane->is_core && history->lanes[0]->is_core;
    fold.wanted = is_aside ? (fold.wanted + OTHER_LANE_SHARE - 1) / OTHER_LANE_SHARE : fold.wanted;
    const sl_fold_step *first =
        fold.steps + sl_fold_first_wanted(&fold, history->options.instructions);
    const sl_fold_step *end = fold.steps + fold.count;
    writer w = {history, lane, describer, .least_depth = UINT32_MAX};
    uint64_t rows = 0;
    for (const sl_fold_step *step = first; step < end; step++) {
        w.has_time |= step->event.timing != SL_TIME_UNKNOWN;
        w.least_depth = step->span ? w.least_depth : SL_MIN(w.least_depth, step->depth);
        rows += step->span ? 1 : SL_MAX(step->instructions, 1);
    }
    w.table.alignment = w.has_time ? "llll" : "lll";
    for (const sl_fold_step *step = first; step < end; step++) {
        open_loops_at(&w, step, end);
        put_step(&w, step, step == first && !w.loops ? sl_minus(rows, fold.wanted) : 0);
    }
    sl_table_finish(&w.table, text);
}
