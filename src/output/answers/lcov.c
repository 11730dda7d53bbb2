/* lcov 2 refuses a file in which lines, functions and branches seem to disagree, as they can in
 * optimised code. docs/coverage.md lists what is added here so that they agree. */
#include "output/answers/lcov.h"

#include "analysis/pass.h"

#include <inttypes.h>
#include <stdlib.h>

/* The part of each list that is of one file. */
typedef struct record {
    const sl_covered_function *functions;
    const sl_covered_function *functions_end;
    const sl_covered_branch *branches;
    const sl_covered_branch *branches_end;
    sl_covered_line *lines; /* a copy */
    sl_covered_line *lines_end;
} record;

/* A comma would end the name. */
static void put_name(const char *name, sl_text *text)
{
    size_t start = text->size;
    sl_put_printable(text, name);
    for (size_t i = start; i < text->size; i++)
        if (text->bytes[i] == ',')
            text->bytes[i] = '_';
    sl_put_char(text, '\n');
}

static void put_ratio(const char *kind, sl_ratio ratio, sl_text *text)
{
    sl_put_format(text, "%sF:%" PRIu64 "\n%sH:%" PRIu64 "\n", kind, ratio.all, kind, ratio.ran);
}

static void tally(sl_ratio *ratio, uint64_t count)
{
    ratio->all++;
    ratio->ran += count != 0;
}

/* The first at or after `number`. A function or branch has a line of its own. */
static sl_covered_line *line_from(const record *r, unsigned number)
{
    sl_covered_line *low = r->lines;
    for (sl_covered_line *high = r->lines_end; low < high;) {
        sl_covered_line *middle = low + (high - low) / 2;
        if (middle->line < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* One that was running when the trace began had been entered too. */
static uint64_t entries_of(const sl_covered_function *function)
{
    return SL_MAX(function->entries, (uint64_t)(function->instructions.ran != 0));
}

/* To lcov, those that start on one line are one function, which reaches to the start of the next.
 */
typedef struct extent {
    const sl_covered_function *next;
    bool has_run;
    const sl_covered_line *first_run; /* or NULL */
} extent;

static extent extent_of(const record *r, const sl_covered_function *function)
{
    extent e = {.next = function};
    for (; e.next < r->functions_end && e.next->line == function->line; e.next++)
        e.has_run |= entries_of(e.next) != 0;
    const sl_covered_line *end =
        e.next < r->functions_end ? line_from(r, e.next->line) : r->lines_end;
    for (const sl_covered_line *line = line_from(r, function->line); line < end && !e.first_run;
         line++)
        e.first_run = line->count ? line : NULL;
    return e;
}

static void count_implied(const record *r, unsigned number, uint64_t count)
{
    sl_covered_line *line = line_from(r, number);
    if (line < r->lines_end && !line->count)
        line->count = count;
}

/* A line has run if its branch was reached, and a function's first line if the function has run. */
static void count_implied_lines(const record *r)
{
    for (const sl_covered_branch *branch = r->branches; branch < r->branches_end; branch++)
        count_implied(r, branch->line, branch->taken + branch->not_taken);
    for (const sl_covered_function *function = r->functions; function < r->functions_end;) {
        extent e = extent_of(r, function);
        count_implied(r, function->line, e.has_run && !e.first_run);
        function = e.next;
    }
}

static void put_functions(const record *r, sl_text *text)
{
    sl_ratio ratio = {0};
    for (const sl_covered_function *function = r->functions; function < r->functions_end;) {
        extent e = extent_of(r, function);
        for (; function < e.next; function++) {
            sl_put_format(text, "FN:%u,", function->line);
            put_name(function->name, text);
            sl_put_format(text, "FNDA:%" PRIu64 ",", entries_of(function));
            put_name(function->name, text);
            tally(&ratio, entries_of(function));
        }
        if (e.has_run || !e.first_run)
            continue;
        unsigned line = e.first_run->line;
        sl_put_format(text, "FN:%u,inlined_at_line_%u\nFNDA:%" PRIu64 ",inlined_at_line_%u\n", line,
                      line, e.first_run->count, line);
        tally(&ratio, e.first_run->count);
    }
    put_ratio("FN", ratio, text);
}

static void put_direction(unsigned line, unsigned block, unsigned direction, uint64_t count,
                          bool was_reached, sl_ratio *ratio, sl_text *text)
{
    sl_put_format(text, "BRDA:%u,%u,%u,", line, block, direction);
    if (was_reached)
        sl_put_decimal(text, count);
    else
        sl_put_char(text, '-');
    sl_put_char(text, '\n');
    tally(ratio, count);
}

/* Each branch of a line is a block, whose direction 0 is taken and 1 is not. Where the line ran and
 * reached none of them, one more block stands for that way round them. */
static void put_branches(const record *r, sl_text *text)
{
    sl_ratio ratio = {0};
    const sl_covered_branch *branch = r->branches;
    for (const sl_covered_line *line = r->lines; line < r->lines_end; line++) {
        unsigned block = 0;
        bool any_was_reached = false;
        for (; branch < r->branches_end && branch->line <= line->line; branch++, block++) {
            bool was_reached = branch->taken || branch->not_taken;
            put_direction(line->line, block, 0, branch->taken, was_reached, &ratio, text);
            put_direction(line->line, block, 1, branch->not_taken, was_reached, &ratio, text);
            any_was_reached |= was_reached;
        }
        if (block && line->count && !any_was_reached)
            put_direction(line->line, block, 0, line->count, true, &ratio, text);
    }
    put_ratio("BR", ratio, text);
}

static void put_lines(const record *r, sl_text *text)
{
    sl_ratio ratio = {0};
    for (const sl_covered_line *line = r->lines; line < r->lines_end; line++) {
        sl_put_format(text, "DA:%u,%" PRIu64 "\n", line->line, line->count);
        tally(&ratio, line->count);
    }
    put_ratio("L", ratio, text);
}

/* Moves the record on to the next file. */
static void advance(record *r, const sl_covered *file)
{
    r->functions = r->functions_end;
    r->functions_end += file->functions.all;
    r->branches = r->branches_end;
    r->branches_end += file->directions.all / 2;
    r->lines = r->lines_end;
    r->lines_end += file->lines.all;
}

void sl_put_lcov(const sl_coverage *coverage, sl_text *text)
{
    static const sl_covered_branch no_branch;
    sl_covered_line *lines = malloc(coverage->line_count * sizeof *lines);
    if (!lines) {
        text->failed = true;
        return;
    }
    record r = {.functions_end = coverage->functions,
                .branches_end = coverage->branches ? coverage->branches : &no_branch,
                .lines_end = memcpy(lines, coverage->lines, coverage->line_count * sizeof *lines)};
    for (const sl_covered *file = coverage->files; file < coverage->files + coverage->file_count;
         file++) {
        sl_put(text, sl_trace_is_simulated(coverage->trace) ? "TN:simulated\nSF:" : "TN:\nSF:");
        sl_put_printable(text, file->file);
        sl_put_char(text, '\n');
        advance(&r, file);
        count_implied_lines(&r);
        put_functions(&r, text);
        put_branches(&r, text);
        put_lines(&r, text);
        sl_put(text, "end_of_record\n");
    }
    free(lines);
}
