/* Coverage for people, and as JSON. */
#include "analysis/functions.h"
#include "output/answers/answer.h"
#include "output/answers/lcov.h"
#include "output/json.h"
#include "output/table.h"

#include <inttypes.h>
#include <stdio.h>

/* Two cells. Only all is 100%, and only none is 0%. */
static void add_ratio(sl_table *table, sl_ratio ratio)
{
    char count[48] = "-";
    char share[24] = "";
    if (ratio.all) {
        snprintf(count, sizeof count, "%" PRIu64 "/%" PRIu64, ratio.ran, ratio.all);
        snprintf(share, sizeof share, "%" PRIu64 "%%",
                 SL_MAX(100 * ratio.ran / ratio.all, (uint64_t)(ratio.ran != 0)));
    }
    sl_table_add(table, count);
    sl_table_add(table, share);
}

static void add_place(sl_table *table, const char *file, unsigned line)
{
    sl_text place = {0};
    if (file)
        sl_put_format(&place, "%s:%u", file, line);
    sl_table_add(table, file ? sl_text_string(&place) : "-");
    sl_text_free(&place);
}

static void add_covered(sl_table *table, const sl_covered *covered, const char *name)
{
    add_ratio(table, covered->lines);
    add_ratio(table, covered->functions);
    add_ratio(table, covered->directions);
    sl_table_add(table, name);
}

static void subtract(sl_ratio *rest, sl_ratio part)
{
    rest->ran -= part.ran;
    rest->all -= part.all;
}

static void put_files(const sl_coverage *coverage, sl_text *text)
{
    sl_table table = {.alignment = "rrrrrrl"};
    sl_table_add_row(&table, (const char *[]){"Lines", "", "Functions", "", "Branch directions", "",
                                              "File", NULL});
    sl_covered rest = {.functions = coverage->total.functions,
                       .directions = coverage->total.directions};
    for (size_t i = 0; i < coverage->file_count; i++) {
        const sl_covered *file = &coverage->files[i];
        add_covered(&table, file, file->file);
        subtract(&rest.functions, file->functions);
        subtract(&rest.directions, file->directions);
    }
    if (rest.functions.all || rest.directions.all)
        add_covered(&table, &rest, "(no source line)");
    add_covered(&table, &coverage->total, "Total");
    sl_table_finish(&table, text);
}

static void put_functions(const sl_coverage *coverage, sl_text *text)
{
    sl_table table = {.alignment = "rrrrrll"};
    sl_table_add_row(&table, (const char *[]){"Entries", "Instructions", "", "Branch directions",
                                              "", "Function", "Line", NULL});
    for (size_t i = 0; i < coverage->function_count; i++) {
        const sl_covered_function *function = &coverage->functions[i];
        sl_table_add_count(&table, function->entries);
        add_ratio(&table, function->instructions);
        add_ratio(&table, function->directions);
        sl_table_add(&table, function->name);
        add_place(&table, function->file, function->line);
    }
    sl_table_finish(&table, text);
}

static bool is_doubtful(const sl_covered_line *line)
{
    return line->count && !line->surely_ran;
}

static void put_doubts(const sl_coverage *coverage, sl_text *text)
{
    size_t count = 0;
    for (size_t i = 0; i < coverage->line_count; i++)
        count += is_doubtful(&coverage->lines[i]);
    if (count)
        sl_put_format(text,
                      "In %zu line%s counted as run, every instruction has a condition that may "
                      "have failed: --by line shows a '?'.\n",
                      count, sl_plural(count));
}

static void put_lines(const sl_coverage *coverage, sl_text *text)
{
    sl_table table = {.alignment = "rlrrl"};
    size_t next = 0;
    sl_table_add_row(&table, (const char *[]){"Count", "", "Branch directions", "", "Line", NULL});
    for (size_t i = 0; i < coverage->line_count; i++) {
        const sl_covered_line *line = &coverage->lines[i];
        sl_ratio directions = {0};
        for (const sl_covered_branch *branch;
             (branch = sl_coverage_branch_at(coverage, next)) && branch->line == line->line &&
             strcmp(branch->file, line->file) == 0;
             next++, directions.all += 2)
            directions.ran += (uint64_t)(branch->taken != 0) + (branch->not_taken != 0);
        sl_table_add_count(&table, line->count);
        sl_table_add(&table, is_doubtful(line) ? "?" : "");
        add_ratio(&table, directions);
        add_place(&table, line->file, line->line);
    }
    sl_table_finish(&table, text);
}

static void put_text(const sl_coverage *coverage, sl_text *text)
{
    sl_coverage_table by = coverage->line_count ? coverage->options.by : SL_COVERAGE_BY_FUNCTION;
    if (coverage->function_count) {
        (by == SL_COVERAGE_BY_FILE       ? put_files
         : by == SL_COVERAGE_BY_FUNCTION ? put_functions
                                         : put_lines)(coverage, text);
        sl_put_char(text, '\n');
    }
    sl_put(text, "In all: ");
    sl_put_thousands(text, coverage->instructions);
    sl_put_format(text, " instruction%s", sl_plural(coverage->instructions));
    if (coverage->executed_count) {
        sl_put(text, ", at ");
        sl_put_thousands(text, coverage->executed_count);
        sl_put(text, " addresses");
    }
    sl_put(text, ".\n");
    if (!coverage->instructions && coverage->gaps)
        sl_put(text, SL_NOTHING_FOLLOWED);
    if (coverage->instructions && !coverage->function_count)
        sl_put(text, "Their code has no symbols: " SL_SYMBOL_ADVICE ".\n");
    put_doubts(coverage, text);
    if (coverage->gaps)
        sl_put_format(text, "The trace has %" PRIu64 " gap%s: more may have run than is shown.\n",
                      coverage->gaps, sl_plural(coverage->gaps));
    else
        sl_put_filtered(text, coverage->trace);
    sl_put_simulated(text, coverage->trace);
}

static void put_json_ratio(sl_text *text, const char *key, sl_ratio ratio)
{
    sl_json_key(text, key);
    sl_put_format(text, "{\"ran\":%" PRIu64 ",\"all\":%" PRIu64 "}", ratio.ran, ratio.all);
}

static void put_json_covered(sl_text *text, const sl_covered *covered)
{
    sl_json_open_object(text);
    if (covered->file)
        sl_json_string_member(text, "file", covered->file);
    put_json_ratio(text, "lines", covered->lines);
    put_json_ratio(text, "functions", covered->functions);
    put_json_ratio(text, "directions", covered->directions);
    sl_put_char(text, '}');
}

static void open_json_place(sl_text *text, const char *file, unsigned line)
{
    sl_json_open_object(text);
    if (!file)
        return;
    sl_json_string_member(text, "file", file);
    sl_json_number_member(text, "line", line);
}

static void put_json_function(sl_text *text, const sl_covered_function *function)
{
    open_json_place(text, function->file, function->line);
    sl_json_string_member(text, "name", function->name);
    sl_json_number_member(text, "entries", function->entries);
    put_json_ratio(text, "instructions", function->instructions);
    put_json_ratio(text, "directions", function->directions);
    sl_put_char(text, '}');
}

static void put_json_branch(sl_text *text, const sl_covered_branch *branch)
{
    open_json_place(text, branch->file, branch->line);
    sl_json_string_member(text, "function", branch->function);
    sl_json_hex_member(text, "address", branch->address);
    sl_json_number_member(text, "taken", branch->taken);
    sl_json_number_member(text, "not_taken", branch->not_taken);
    sl_put_char(text, '}');
}

static void put_json(const sl_coverage *coverage, sl_text *text)
{
    sl_put(text, "{\"total\":");
    put_json_covered(text, &coverage->total);
    sl_json_number_member(text, "instructions", coverage->instructions);
    sl_json_number_member(text, "different_instructions", coverage->executed_count);
    sl_json_number_member(text, "gaps", coverage->gaps);
    sl_put(text, ",\"files\":[");
    for (size_t i = 0; i < coverage->file_count; i++)
        put_json_covered(text, &coverage->files[i]);
    sl_put(text, "],\"functions\":[");
    for (size_t i = 0; i < coverage->function_count; i++)
        put_json_function(text, &coverage->functions[i]);
    sl_put(text, "],\"lines\":[");
    for (size_t i = 0; i < coverage->line_count; i++) {
        open_json_place(text, coverage->lines[i].file, coverage->lines[i].line);
        sl_json_number_member(text, "count", coverage->lines[i].count);
        if (is_doubtful(&coverage->lines[i]))
            sl_json_bool_member(text, "conditional", true);
        sl_put_char(text, '}');
    }
    sl_put(text, "],\"branches\":[");
    for (size_t i = 0; i < coverage->branch_count; i++)
        put_json_branch(text, &coverage->branches[i]);
    sl_put_char(text, ']');
    sl_json_put_provenance(text, coverage->trace);
    sl_put(text, "}\n");
}

bool sl_write_coverage(const sl_coverage *coverage, sl_format format, sl_destination to,
                       sl_error *error)
{
    if (format != SL_FORMAT_TEXT && format != SL_FORMAT_JSON && format != SL_FORMAT_LCOV)
        return sl_fail_as(error, SL_ERROR_USAGE, "coverage cannot be written in this format");
    if (format == SL_FORMAT_LCOV && !coverage->instructions)
        return sl_fail(error,
                       "%s: no instruction was decoded, so there is no coverage; that needs ETM "
                       "trace, and the code that ran (--elf FILE)",
                       coverage->trace->captures[0].path);
    if (format == SL_FORMAT_LCOV && !coverage->line_count)
        return sl_fail(
            error, "%s: lcov needs source lines, and the code that ran has none; " SL_LINE_ADVICE,
            coverage->trace->captures[0].path);
    sl_text text = {0};
    (format == SL_FORMAT_LCOV   ? sl_put_lcov
     : format == SL_FORMAT_JSON ? put_json
                                : put_text)(coverage, &text);
    return sl_write_answer(&text, coverage->trace, to, error);
}
