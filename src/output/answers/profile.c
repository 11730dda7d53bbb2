/* A profile for people, as JSON, and as folded stacks. */
#include "analysis/profile/profile.h"
#include "output/answers/answer.h"
#include "output/json.h"
#include "output/table.h"

#include <inttypes.h>
#include <stdio.h>

enum { DEEPEST_INDENT = 40, FLUSH_BYTES = 1 << 20 };

typedef struct columns {
    sl_table table;
    const sl_profile_summary *summary;
    sl_grouping by;
    char alignment[SL_MAX_COLUMNS + 1];
} columns;

static bool shows_inclusive(const columns *c)
{
    return (!c->summary->event || c->summary->has_call_chains) &&
           (c->by == SL_BY_FUNCTION || c->by == SL_BY_CALL_TREE);
}

static bool shows_entries(const columns *c)
{
    return !c->summary->event && (shows_inclusive(c) || c->by == SL_BY_TASK);
}

static void add_heading(columns *c, const char *heading, char alignment)
{
    c->alignment[strlen(c->alignment)] = alignment;
    sl_table_add(&c->table, heading);
}

static void add_headings(columns *c)
{
    static const char *const subjects[SL_GROUPINGS] = {"Function", "Function", "Task", "Core",
                                                       "Call"};
    const sl_profile_summary *summary = c->summary;
    const char *figures[] = {summary->event ? "Samples" : "Instructions",
                             summary->has_cycles ? "Cycles" : NULL,
                             summary->time_unit == SL_UNIT_NS ? "Time (ns)"
                             : summary->time_unit             ? "Time (ticks)"
                                                              : NULL};
    add_heading(c, "Share", 'r');
    for (size_t i = 0; i < SL_COUNT(figures); i++) {
        if (figures[i])
            add_heading(c, figures[i], 'r');
        if (figures[i] && shows_inclusive(c))
            add_heading(c, "Inclusive", 'r');
    }
    if (summary->total.events)
        add_heading(c, "Events", 'r');
    if (shows_entries(c))
        add_heading(c, c->by == SL_BY_TASK ? "Switched in" : "Entries", 'r');
    add_heading(c, subjects[c->by], 'l');
    if (c->by == SL_BY_LINE)
        add_heading(c, "Line", 'l');
}

static void add_pair(columns *c, uint64_t own, uint64_t inclusive)
{
    sl_table_add_count(&c->table, own);
    if (shows_inclusive(c))
        sl_table_add_count(&c->table, inclusive);
}

static void add_names(columns *c, const sl_profile_row *row)
{
    sl_text cell = {0};
    sl_put_format(&cell, "%*s", 2 * (int)SL_MIN(row->depth, DEEPEST_INDENT), "");
    if (row->depth > DEEPEST_INDENT)
        sl_put_format(&cell, "(%u deep) ", row->depth);
    sl_put(&cell, row->name);
    sl_table_add(&c->table, sl_text_string(&cell));
    cell.size = 0;
    if (row->file)
        sl_put_format(&cell, "%s:%u", row->file, row->line);
    if (c->by == SL_BY_LINE)
        sl_table_add(&c->table, row->file ? sl_text_string(&cell) : "-");
    sl_text_free(&cell);
}

static void add_row(columns *c, const sl_profile_row *row)
{
    const sl_profile_summary *summary = c->summary;
    const sl_cost *own = &row->own;
    const sl_cost *all = &row->inclusive;
    sl_put_format(&c->table.cells, "%.1f%%",
                  100.0 * (double)(c->by == SL_BY_CALL_TREE ? all : own)->heat /
                      (double)SL_MAX(summary->total.heat, 1));
    sl_table_end_cell(&c->table);
    add_pair(c, own->instructions + own->samples, all->instructions + all->samples);
    if (summary->has_cycles)
        add_pair(c, own->cycles, all->cycles);
    if (summary->time_unit)
        add_pair(c, own->time, all->time);
    if (summary->total.events)
        sl_table_add_count(&c->table, own->events);
    if (shows_entries(c))
        sl_table_add_count(&c->table, row->entries);
    add_names(c, row);
}

/* A cut tree keeps its hottest calls. Gives the least heat that lets in no more than `rows`. */
static uint64_t least_heat(const sl_rows *tree, size_t rows)
{
    uint64_t low = 0;
    for (uint64_t high = UINT64_MAX; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        size_t count = 0;
        for (size_t i = 0; i < tree->count; i++)
            count += tree->items[i].inclusive.heat >= middle;
        if (count > rows)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void put_table(const sl_profile *profile, sl_text *text)
{
    columns c = {.summary = &profile->summary, .by = profile->options.by};
    const sl_rows *rows = &profile->tables[c.by];
    size_t limit = profile->options.rows ? profile->options.rows : rows->count;
    uint64_t least = c.by == SL_BY_CALL_TREE ? least_heat(rows, limit) : 0;
    size_t shown = 0;
    c.table.alignment = c.alignment;
    add_headings(&c);
    size_t ties = limit;
    for (size_t i = 0; i < rows->count; i++)
        ties -= least && rows->items[i].inclusive.heat >= least;
    for (size_t i = 0; i < rows->count && shown < limit; i++) {
        uint64_t its = rows->items[i].inclusive.heat;
        if (its + 1 < least || (its + 1 == least && !(ties && ties--)))
            continue;
        add_row(&c, &rows->items[i]);
        shown++;
    }
    sl_table_finish(&c.table, text);
    if (shown < rows->count)
        sl_put_format(text, "... and %zu more; -n 0 shows all.\n", rows->count - shown);
}

static void put_total(const sl_profile_summary *summary, sl_text *text)
{
    sl_put(text, "In all: ");
    uint64_t count = summary->total.instructions + summary->total.samples;
    sl_put_thousands(text, count);
    sl_put_format(text, summary->event ? " sample%s of " : " instruction%s", sl_plural(count));
    sl_put_printable(text, summary->event ? summary->event : "");
    if (summary->has_cycles) {
        sl_put(text, ", ");
        sl_put_thousands(text, summary->total.cycles);
        sl_put(text, " cycles");
    }
    if (summary->time_unit) {
        sl_put(text, ", ");
        sl_put_thousands(text, summary->total.time);
        sl_put(text, summary->time_unit == SL_UNIT_NS ? " ns" : " ticks");
    }
    sl_put(text, ".\n");
}

static void put_timing_notes(const sl_profile_summary *summary, sl_text *text)
{
    if (!summary->has_cycles)
        sl_put(text,
               "No cycles: the trace has no cycle counts, which " SL_CYCLES_SETTING " records.\n");
    if (!summary->time_unit)
        sl_put(text, "No time: " SL_NO_TIME ".\n");
    if (summary->time_unit == SL_UNIT_TICKS)
        sl_put(text, "Time is in ticks: --clock-hz gives the clock's frequency.\n");
    if (summary->has_cycles || summary->time_unit)
        sl_put(text, "What passed between two cycle counts or timestamps is shared out among what "
                     "ran between them.\n");
    double timed = (double)summary->timed_instructions / (double)summary->total.instructions;
    if (summary->time_unit && timed < 0.99)
        sl_put_format(text,
                      "Only %.0f%% of the instructions lie between timestamps, and have a time.\n",
                      100 * timed);
}

static void put_text(const sl_profile *profile, sl_text *text)
{
    const sl_profile_summary *summary = &profile->summary;
    bool is_empty = !summary->total.instructions && !summary->total.samples;
    if (!is_empty) {
        put_table(profile, text);
        sl_put_char(text, '\n');
    }
    put_total(summary, text);
    if (is_empty && summary->gaps)
        sl_put(text, SL_NOTHING_FOLLOWED);
    if (summary->total.instructions)
        put_timing_notes(summary, text);
    if (summary->gaps)
        sl_put_format(text, "The trace has %" PRIu64 " gap%s: what ran there is not counted%s.\n",
                      summary->gaps, sl_plural(summary->gaps),
                      summary->event ? "" : ", and callers are not carried across");
    if (summary->has_inferred_tasks && profile->options.by != SL_BY_LINE &&
        profile->options.by != SL_BY_CORE)
        sl_put(text, "Tasks are inferred from their stacks, as no context ID names them: two that "
                     "wait in the same code can be confused until they leave it.\n");
    sl_put_simulated(text, profile->pass->trace);
}

static void put_json_cost(const sl_profile_summary *summary, const sl_cost *cost, sl_text *text)
{
    sl_json_number_member(text, "instructions", cost->instructions);
    if (summary->has_cycles)
        sl_json_number_member(text, "cycles", cost->cycles);
    if (summary->time_unit)
        sl_json_number_member(text, summary->time_unit == SL_UNIT_NS ? "time" : "ticks",
                              cost->time);
    if (summary->event) {
        sl_json_number_member(text, "samples", cost->samples);
        sl_json_number_member(text, "events", cost->events);
    }
}

static void put_json_row(const sl_profile_summary *summary, sl_grouping by,
                         const sl_profile_row *row, sl_text *text)
{
    sl_json_open_object(text);
    sl_json_string_member(text, "name", row->name);
    if (row->image)
        sl_json_string_member(text, "image", row->image);
    if (row->file) {
        sl_json_string_member(text, "file", row->file);
        sl_json_number_member(text, "line", row->line);
    }
    if (by == SL_BY_CALL_TREE)
        sl_json_number_member(text, "depth", row->depth);
    put_json_cost(summary, &row->own, text);
    if (by != SL_BY_LINE && by != SL_BY_CORE)
        sl_json_number_member(text, "entries", row->entries);
    if (by == SL_BY_FUNCTION || by == SL_BY_CALL_TREE) {
        sl_json_open_member(text, "inclusive", '{');
        put_json_cost(summary, &row->inclusive, text);
        sl_put_char(text, '}');
    }
    sl_put_char(text, '}');
}

static void put_json(const sl_profile *profile, sl_text *text)
{
    static const char *const names[SL_GROUPINGS] = {"functions", "lines", "tasks", "cores", "tree"};
    const sl_profile_summary *summary = &profile->summary;
    sl_json_open_object(text);
    put_json_cost(summary, &summary->total, text);
    if (summary->event)
        sl_json_string_member(text, "event", summary->event);
    if (summary->time_unit)
        sl_json_number_member(text, "timed_instructions", summary->timed_instructions);
    sl_json_number_member(text, "gaps", summary->gaps);
    sl_json_bool_member(text, "inferred_tasks", summary->has_inferred_tasks);
    for (unsigned by = 0; by < SL_GROUPINGS; by++) {
        if ((by == SL_BY_LINE || by == SL_BY_CALL_TREE) && by != profile->options.by)
            continue;
        sl_json_open_member(text, names[by], '[');
        for (size_t i = 0; i < profile->tables[by].count; i++)
            put_json_row(summary, by, &profile->tables[by].items[i], text);
        sl_put_char(text, ']');
    }
    sl_json_put_provenance(text, profile->pass->trace);
    sl_put(text, "}\n");
}

/* A semicolon would start another frame. */
static void put_frame(sl_text *path, const char *name)
{
    if (path->size)
        sl_put_char(path, ';');
    size_t start = path->size;
    sl_put_printable(path, name);
    for (size_t i = start; i < path->size; i++)
        if (path->bytes[i] == ';')
            path->bytes[i] = ':';
}

static bool write_folded(const sl_profile *profile, sl_outfile *out, sl_error *error)
{
    const sl_rows *tree = &profile->tables[SL_BY_CALL_TREE];
    size_t ends[SL_MAX_DEPTH + 2] = {0}; /* of the path, above each depth */
    sl_text path = {0};
    sl_text text = {0};
    bool done = sl_text_grow(&path, 1) || sl_fail_memory(error);
    /* Readers of the format skip a line that does not end in a count. */
    if (profile->summary.simulated)
        sl_put(&text, "# simulated: this capture did not come from hardware\n");
    for (size_t i = 0; done && i < tree->count; i++) {
        const sl_profile_row *row = &tree->items[i];
        path.size = ends[row->depth];
        put_frame(&path, row->name);
        ends[row->depth + 1] = path.size;
        if (row->own.heat)
            sl_put_format(&text, "%s %" PRIu64 "\n", sl_text_string(&path), row->own.heat);
        text.failed |= path.failed;
        done = text.size < FLUSH_BYTES || sl_destination_write(out, &text, error);
    }
    done = done && sl_destination_write(out, &text, error);
    sl_text_free(&path);
    sl_text_free(&text);
    return done;
}

bool sl_write_profile(const sl_profile *profile, sl_format format, sl_destination to,
                      sl_error *error)
{
    const sl_trace *trace = profile->pass->trace;
    if (format == SL_FORMAT_FOLDED) {
        sl_outfile out;
        return sl_destination_open(&out, (const sl_files *[]){&trace->files, NULL}, to, error) &&
               sl_outfile_close(&out, write_folded(profile, &out, error), error);
    }
    if (format != SL_FORMAT_TEXT && format != SL_FORMAT_JSON)
        return sl_fail_as(error, SL_ERROR_USAGE, "a profile cannot be written in this format");
    sl_text text = {0};
    (format == SL_FORMAT_JSON ? put_json : put_text)(profile, &text);
    return sl_write_answer(&text, trace, to, error);
}
