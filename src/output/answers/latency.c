#include "analysis/latency/latency.h"
#include "output/answers/question.h"

enum { BAR_WIDTH = 40, MOST_IN_DETAIL = 4 };

static void add_amount(sl_table *table, sl_interval amount)
{
    sl_put_amount(&table->cells, amount, SL_UNIT_NONE);
    sl_table_end_cell(table);
}

static void add_figures(sl_table *table, const sl_spread *spread)
{
    sl_table_add_count(table, spread->count);
    add_amount(table, spread->min);
    add_amount(table, spread->median);
    add_amount(table, spread->p99);
    add_amount(table, spread->max);
    sl_put_format(&table->cells, "%s%s", spread->is_approximate ? "~" : "",
                  sl_unit_name(spread->unit));
    sl_table_end_cell(table);
}

static void put_whereabouts(sl_text *text, const sl_case *worst)
{
    sl_put_printable(text, worst->core ? worst->core : worst->source);
    if (worst->start.unit) {
        sl_put_at(text, &worst->start);
    } else if (worst->has_instructions) {
        sl_put(text, " at ");
        sl_put_decimal(text, worst->first_instruction);
        sl_put(text, " insns");
    } else if (worst->end.unit) {
        sl_put(text, ", ending");
        sl_put_at(text, &worst->end);
    }
}

static void put_origin(sl_text *text, const sl_case *worst)
{
    if (worst->writer_count)
        sl_put(text, worst->writer_count > 1 ? "\n  Its marker was written by one of: "
                                             : "\n  Its marker was written by ");
    for (size_t i = 0; i < worst->writer_count; i++) {
        sl_put(text, i ? ", " : "");
        sl_put_site(text, &worst->writers[i]);
    }
    if (worst->marker_before)
        sl_put_format(text, "\n  Began after marker %s", worst->marker_before);
    if (!worst->has_address)
        return;
    sl_put(text, "\n  Ended at ");
    sl_put_address(text, worst->address);
    if (worst->master)
        sl_put_format(text, ", in an access by %s", worst->master);
}

void sl_put_worst_case(sl_text *text, const sl_measure *measure)
{
    const sl_case *worst = measure->best->worst;
    sl_put(text, "Worst case: ");
    sl_put_amount(text, worst->duration, measure->best->unit);
    if (worst->nth)
        sl_put_format(text, ", occurrence %ju", (uintmax_t)worst->nth);
    sl_put(text, ", on ");
    put_whereabouts(text, worst);
    if (worst->site.has_address) {
        sl_put(text, measure->kind == SL_MEASURE_FUNCTION ? "\n  Called from " : "\n  Began in ");
        sl_put_site(text, &worst->site);
    }
    put_origin(text, worst);
    if (worst->exceptions) {
        sl_put(text, "\n  Includes ");
        sl_put_counted(text, worst->exceptions, "exception");
    }
    if (worst->hottest_instructions) {
        sl_put(text, "\n  At least ");
        sl_put_thousands(text, worst->hottest_instructions);
        sl_put(text, " of its ");
        sl_put_counted(text, worst->instructions, "instruction");
        sl_put(text, " ran in the stretch that starts at ");
        sl_put_site(text, &worst->hottest);
    }
    sl_put_char(text, '\n');
}

static void put_histogram(sl_text *text, const sl_spread *spread)
{
    sl_table table = {.alignment = "rrl"};
    uint64_t most = 1;
    for (size_t i = 0; i < spread->bar_count; i++)
        most = SL_MAX(most, spread->bars[i].count);
    sl_put_format(&table.cells, "  %s%s", spread->is_bounded ? "upper bound, " : "",
                  sl_unit_name(spread->unit));
    sl_table_end_cell(&table);
    sl_table_add_row(&table, (const char *[]){"Count", "", NULL});
    for (const sl_bin *bar = spread->bars; bar < spread->bars + spread->bar_count; bar++) {
        unsigned width = (unsigned)((double)bar->count * BAR_WIDTH / (double)most);
        sl_put(&table.cells, "  ");
        add_amount(&table, bar->values);
        sl_table_add_count(&table, bar->count);
        for (unsigned i = 0; i < SL_MAX(width, bar->count != 0); i++)
            sl_put_char(&table.cells, '#');
        sl_table_end_cell(&table);
    }
    sl_table_finish(&table, text);
}

static void put_doubts(sl_text *text, const sl_measure *measure)
{
    if (measure->unfinished) {
        sl_put(text, "Left out: ");
        sl_put_counted(text, measure->unfinished, "start");
        sl_put(text, " with no end before a gap, the end of the trace or the next start.\n");
    }
    if (measure->unordered) {
        sl_put(text, "In ");
        sl_put_counted(text, measure->unordered, "pair");
        sl_put(text, ", the stamps do not show that the start came first.\n");
    }
}

static void put_detail(sl_text *text, const sl_measure *measure)
{
    sl_put_format(text, "%s%s ", text->size ? "\n" : "", sl_measure_kind_name(measure->kind));
    sl_put_printable(text, measure->name);
    sl_put_char(text, '\n');
    if (measure->best) {
        sl_table table = {.alignment = "rrrrrl"};
        const sl_spread *spreads[] = {measure->time, measure->cycles, measure->instructions};
        sl_table_add_row(&table,
                         (const char *[]){"Count", "Min", "Median", "99%", "Max", "Unit", NULL});
        for (size_t i = 0; i < SL_COUNT(spreads); i++)
            if (spreads[i]->count)
                add_figures(&table, spreads[i]);
        sl_table_finish(&table, text);
        sl_put_worst_case(text, measure);
        put_histogram(text, measure->best);
    } else {
        sl_put(text,
               measure->count ? "None has a duration in this unit.\n" : "None was measured.\n");
    }
    put_doubts(text, measure);
}

static void add_row(sl_table *table, const sl_measure *measure)
{
    const sl_case *worst = measure->best->worst;
    sl_table_add(table, sl_measure_kind_name(measure->kind));
    sl_table_add(table, measure->name);
    add_figures(table, measure->best);
    put_whereabouts(&table->cells, worst);
    if (worst->hottest.file) {
        sl_put(&table->cells, ", busiest at ");
        sl_put_printable(&table->cells, sl_source_file_name(worst->hottest.file));
        sl_put_format(&table->cells, ":%u", worst->hottest.line);
    }
    sl_table_end_cell(table);
}

static void put_table(sl_text *text, const sl_latency *latency)
{
    sl_table table = {.alignment = "llrrrrrll"};
    sl_table_add_row(&table, (const char *[]){"Kind", "Name", "Count", "Min", "Median", "99%",
                                              "Max", "Unit", "Worst case", NULL});
    size_t rows[SL_MEASURE_FUNCTION + 1] = {0};
    uint64_t hidden = 0;
    for (size_t i = 0; i < latency->shown_count; i++) {
        const sl_measure *measure = sl_measure_at(latency, i);
        if (measure->best && rows[measure->kind]++ <= latency->options.rows - 1)
            add_row(&table, measure);
        else
            hidden += measure->best != NULL;
    }
    sl_table_finish(&table, text);
    if (hidden)
        sl_put_format(text, "%ju more are shorter; -n N shows N of each kind.\n",
                      (uintmax_t)hidden);
    sl_put(text,
           "For a histogram, ask for one: --function, --handler, --task, or --start and --end.\n");
}

static void put_text(sl_text *text, const sl_latency *latency)
{
    bool is_in_detail = latency->shown_count <= MOST_IN_DETAIL;
    sl_put_simulated(text, latency->lexicon.pass->trace);
    if (!is_in_detail)
        put_table(text, latency);
    for (size_t i = 0; i < latency->shown_count; i++) {
        const sl_measure *measure = sl_measure_at(latency, i);
        bool was_asked = !latency->is_overview && (measure->kind != SL_MEASURE_FUNCTION ||
                                                   !sl_wants_all(latency->options.function));
        if (is_in_detail || (was_asked && i <= latency->options.rows - 1))
            put_detail(text, measure);
    }
    sl_put_notes(text, latency->lexicon.notes, latency->lexicon.note_count);
}

/* An upper bound has a member only where it differs, as in JSON Lines. */
static void put_json_interval(sl_text *text, const char *key, const char *upper_key,
                              sl_interval value)
{
    sl_json_number_member(text, key, value.low);
    if (value.high != value.low)
        sl_json_number_member(text, upper_key, value.high);
}

static void put_json_origin(sl_text *text, const sl_case *worst)
{
    if (worst->writer_count) {
        sl_json_open_member(text, "candidates", '[');
        for (size_t i = 0; i < worst->writer_count; i++) {
            sl_json_open_object(text);
            sl_json_put_site(text, &worst->writers[i]);
            sl_put_char(text, '}');
        }
        sl_put_char(text, ']');
    }
    if (worst->marker_before)
        sl_json_string_member(text, "marker_before", worst->marker_before);
    if (worst->master)
        sl_json_string_member(text, "master_name", worst->master);
    if (worst->has_address)
        sl_json_hex_member(text, "address", worst->address);
}

static void put_json_worst(sl_text *text, const sl_case *worst)
{
    sl_json_open_member(text, "worst", '{');
    put_json_interval(text, "duration", "duration_upper", worst->duration);
    if (worst->nth)
        sl_json_number_member(text, "nth", worst->nth);
    sl_json_string_member(text, "source", worst->source);
    if (worst->core)
        sl_json_string_member(text, "core", worst->core);
    sl_json_when_member(text, "start", &worst->start);
    sl_json_when_member(text, "end", &worst->end);
    sl_json_site_member(text, "site", &worst->site);
    put_json_origin(text, worst);
    if (worst->has_instructions) {
        sl_json_number_member(text, "first_instruction", worst->first_instruction);
        sl_json_number_member(text, "instructions", worst->instructions);
        sl_json_number_member(text, "exceptions", worst->exceptions);
    }
    sl_json_site_member(text, "hottest", &worst->hottest);
    if (worst->hottest_instructions)
        sl_json_number_member(text, "hottest_instructions", worst->hottest_instructions);
    sl_put_char(text, '}');
}

static void put_json_figures(sl_text *text, const sl_spread *spread)
{
    sl_json_string_member(text, "unit", sl_unit_name(spread->unit));
    put_json_interval(text, "min", "min_upper", spread->min);
    put_json_interval(text, "median", "median_upper", spread->median);
    put_json_interval(text, "p99", "p99_upper", spread->p99);
    put_json_interval(text, "max", "max_upper", spread->max);
    if (spread->is_approximate)
        sl_json_bool_member(text, "approximate", true);
}

static void put_json_spread(sl_text *text, const sl_spread *spread)
{
    put_json_figures(text, spread);
    put_json_worst(text, spread->worst);
    sl_json_open_member(text, "histogram", '[');
    for (size_t i = 0; i < spread->bar_count; i++) {
        sl_json_open_object(text);
        sl_json_number_member(text, "from", spread->bars[i].values.low);
        sl_json_number_member(text, "to", spread->bars[i].values.high);
        sl_json_number_member(text, "count", spread->bars[i].count);
        sl_put_char(text, '}');
    }
    sl_put_char(text, ']');
}

static void put_json_unit(sl_text *text, const char *key, const sl_spread *spread)
{
    if (!spread->count)
        return;
    sl_json_open_member(text, key, '{');
    sl_json_number_member(text, "count", spread->count);
    put_json_figures(text, spread);
    sl_put_char(text, '}');
}

static void put_json(sl_text *text, const sl_latency *latency)
{
    sl_json_open_object(text);
    sl_json_open_member(text, "latencies", '[');
    for (size_t i = 0; i < latency->shown_count; i++) {
        const sl_measure *measure = sl_measure_at(latency, i);
        sl_json_open_object(text);
        sl_json_string_member(text, "kind", sl_measure_kind_name(measure->kind));
        sl_json_string_member(text, "name", measure->name);
        sl_json_number_member(text, "count", measure->count);
        sl_json_number_member(text, "unfinished", measure->unfinished);
        sl_json_number_member(text, "unordered", measure->unordered);
        if (measure->best)
            put_json_spread(text, measure->best);
        put_json_unit(text, "time", measure->time);
        put_json_unit(text, "cycles", measure->cycles);
        put_json_unit(text, "instructions", measure->instructions);
        sl_put_char(text, '}');
    }
    sl_put_char(text, ']');
    sl_json_strings_member(text, "notes", latency->lexicon.notes, latency->lexicon.note_count);
    sl_json_put_provenance(text, latency->lexicon.pass->trace);
    sl_put(text, "}\n");
}

bool sl_write_latency(const sl_latency *latency, sl_format format, sl_destination to,
                      sl_error *error)
{
    sl_text text = {0};
    if (!sl_check_text_or_json(format, error))
        return false;
    (format == SL_FORMAT_JSON ? put_json : put_text)(&text, latency);
    return sl_write_answer(&text, latency->lexicon.pass->trace, to, error);
}
