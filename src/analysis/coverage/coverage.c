/* Putting a coverage in order, and its public functions. */
#include "analysis/coverage/coverage.h"

#include "analysis/pass.h"
#include "base/options.h"

#include <inttypes.h>
#include <stdlib.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_executed(const void *left, const void *right)
{
    const sl_executed *a = left;
    const sl_executed *b = right;
    return a->elf != b->elf ? ORDER((uintptr_t)a->elf, (uintptr_t)b->elf)
                            : ORDER(a->address, b->address);
}

/* What has no file comes last. */
static int compare_places(const char *file, unsigned line, const char *other, unsigned other_line)
{
    int order = file == other ? 0 : file && other ? strcmp(file, other) : ORDER(!file, !other);
    return order ? order : ORDER(line, other_line);
}

static int compare_lines(const void *left, const void *right)
{
    const sl_covered_line *a = left;
    const sl_covered_line *b = right;
    return compare_places(a->file, a->line, b->file, b->line);
}

static int compare_names(const void *left, const void *right)
{
    const sl_covered_function *a = left;
    const sl_covered_function *b = right;
    int order = compare_places(a->file, 0, b->file, 0);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : ORDER(a->line, b->line);
}

static int compare_functions(const void *left, const void *right)
{
    const sl_covered_function *a = left;
    const sl_covered_function *b = right;
    int order = compare_places(a->file, a->line, b->file, b->line);
    return order ? order : strcmp(a->name, b->name);
}

static int compare_branches(const void *left, const void *right)
{
    const sl_covered_branch *a = left;
    const sl_covered_branch *b = right;
    int order = compare_places(a->file, a->line, b->file, b->line);
    order = order ? order : ORDER(a->address, b->address);
    order = order ? order : strcmp(a->function, b->function);
    order = order ? order : ORDER(a->taken, b->taken);
    return order ? order : ORDER(a->not_taken, b->not_taken);
}

static void sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (items)
        qsort(items, count, size, compare);
}

static bool add_programs(sl_coverage *coverage, sl_error *error)
{
    sl_executed *executed = coverage->executed;
    sort(executed, coverage->executed_count, sizeof *executed, compare_executed);
    for (size_t first = 0, end = 0; first < coverage->executed_count; first = end) {
        while (end < coverage->executed_count && executed[end].elf == executed[first].elf)
            end++;
        if (!executed[first].elf || !executed[first].elf->symbols.count)
            coverage->unnamed += end - first;
        else if (!sl_coverage_add_program(coverage, &executed[first], end - first, error))
            return false;
    }
    return true;
}

static void merge_lines(sl_coverage *coverage)
{
    sl_covered_line *lines = coverage->lines;
    size_t kept = 0;
    sort(lines, coverage->line_count, sizeof *lines, compare_lines);
    for (size_t i = 0; i < coverage->line_count; i++) {
        if (kept && compare_lines(&lines[kept - 1], &lines[i]) == 0) {
            lines[kept - 1].count += lines[i].count;
            lines[kept - 1].surely_ran |= lines[i].surely_ran;
        } else {
            lines[kept++] = lines[i];
        }
    }
    coverage->line_count = kept;
}

static void add_ratio(sl_ratio *sum, sl_ratio more)
{
    sum->ran += more.ran;
    sum->all += more.all;
}

/* A static function of a header, or one in two builds, has several copies. */
static void merge_functions(sl_coverage *coverage)
{
    sl_covered_function *functions = coverage->functions;
    size_t kept = 0;
    sort(functions, coverage->function_count, sizeof *functions, compare_names);
    for (size_t i = 0; i < coverage->function_count; i++) {
        sl_covered_function *last = &functions[kept ? kept - 1 : 0];
        if (kept && last->file && compare_places(last->file, 0, functions[i].file, 0) == 0 &&
            strcmp(last->name, functions[i].name) == 0) {
            last->entries += functions[i].entries;
            add_ratio(&last->instructions, functions[i].instructions);
            add_ratio(&last->directions, functions[i].directions);
        } else {
            functions[kept++] = functions[i];
        }
    }
    coverage->function_count = kept;
    sort(functions, kept, sizeof *functions, compare_functions);
}

static int compare_to_file(const void *path, const void *file)
{
    return strcmp(path, ((const sl_covered *)file)->file);
}

/* NULL for no path. A function or branch with a path has a line in it, so its file is there. */
static sl_covered *file_named(const sl_coverage *coverage, const char *path)
{
    return path && coverage->files ? bsearch(path, coverage->files, coverage->file_count,
                                             sizeof *coverage->files, compare_to_file)
                                   : NULL;
}

static bool sum_files(sl_coverage *coverage, sl_error *error)
{
    sl_covered *file = NULL;
    for (size_t i = 0; i < coverage->line_count; i++) {
        const sl_covered_line *line = &coverage->lines[i];
        if ((!file || strcmp(file->file, line->file) != 0) &&
            !(file = SL_APPEND(&coverage->arena, coverage->files, coverage->file_count, error)))
            return false;
        file->file = line->file;
        add_ratio(&file->lines, (sl_ratio){line->count != 0, 1});
        add_ratio(&coverage->total.lines, (sl_ratio){line->count != 0, 1});
    }
    for (size_t i = 0; i < coverage->function_count; i++) {
        sl_ratio one = {coverage->functions[i].instructions.ran != 0, 1};
        add_ratio(&coverage->total.functions, one);
        if ((file = file_named(coverage, coverage->functions[i].file)))
            add_ratio(&file->functions, one);
    }
    for (size_t i = 0; i < coverage->branch_count; i++) {
        const sl_covered_branch *branch = &coverage->branches[i];
        sl_ratio two = {(uint64_t)(branch->taken != 0) + (branch->not_taken != 0), 2};
        add_ratio(&coverage->total.directions, two);
        if ((file = file_named(coverage, branch->file)))
            add_ratio(&file->directions, two);
    }
    return true;
}

static void warn_of_limits(sl_coverage *coverage)
{
    sl_trace *trace = coverage->trace;
    for (size_t i = 0; i < trace->active_count; i++)
        coverage->gaps += sl_traces_code(trace->active[i]) ? trace->active[i]->source.gaps : 0;
    if (!coverage->instructions && !coverage->gaps) {
        sl_text advice = {0};
        sl_put_advice(&advice, trace, SL_SOURCE_CORE, "--set 'ETM.Enable Trace=true' records it");
        sl_warn(&trace->warnings, "empty",
                "coverage needs instruction trace, and there is none; %s", sl_text_string(&advice));
        sl_text_free(&advice);
    }
    /* A few, as in veneers and linkage tables, are to be expected. */
    if (coverage->unnamed > coverage->executed_count / 10)
        sl_warn(&trace->warnings, "no-symbols",
                "%" PRIu64 " of the %zu different instructions that ran are in code without "
                "symbols, which is left out; " SL_SYMBOL_ADVICE,
                coverage->unnamed, coverage->executed_count);
    if (coverage->function_count && !coverage->total.lines.ran)
        sl_warn(&trace->warnings, "no-lines",
                "nothing that ran has a source line; " SL_LINE_ADVICE);
}

static bool make(sl_coverage *coverage, sl_error *error)
{
    if (!sl_trace_check_unread(coverage->trace, error) || !sl_coverage_count(coverage, error) ||
        !add_programs(coverage, error))
        return false;
    merge_lines(coverage);
    merge_functions(coverage);
    sort(coverage->branches, coverage->branch_count, sizeof *coverage->branches, compare_branches);
    if (!sum_files(coverage, error))
        return false;
    warn_of_limits(coverage);
    return true;
}

sl_coverage *sl_coverage_make(sl_trace *trace, const sl_coverage_options *options, sl_error *error)
{
    sl_coverage_options own;
    if (!SL_COPY_OPTIONS(&own, options, error))
        return NULL;
    if ((unsigned)own.by > SL_COVERAGE_BY_LINE) {
        sl_fail_as(error, SL_ERROR_USAGE, "version %s has no such table of coverage", sl_version());
        return NULL;
    }
    sl_coverage *coverage = calloc(1, sizeof *coverage);
    if (coverage)
        *coverage = (sl_coverage){.trace = trace, .options = own};
    if (coverage ? make(coverage, error) : sl_fail_memory(error))
        return coverage;
    sl_coverage_free(coverage);
    return NULL;
}

void sl_coverage_free(sl_coverage *coverage)
{
    if (coverage)
        sl_arena_free(&coverage->arena);
    free(coverage);
}

const sl_covered *sl_coverage_total_of(const sl_coverage *coverage)
{
    return &coverage->total;
}

const sl_covered *sl_coverage_file_at(const sl_coverage *coverage, size_t index)
{
    return index < coverage->file_count ? &coverage->files[index] : NULL;
}

const sl_covered_line *sl_coverage_line_at(const sl_coverage *coverage, size_t index)
{
    return index < coverage->line_count ? &coverage->lines[index] : NULL;
}

const sl_covered_function *sl_coverage_function_at(const sl_coverage *coverage, size_t index)
{
    return index < coverage->function_count ? &coverage->functions[index] : NULL;
}

const sl_covered_branch *sl_coverage_branch_at(const sl_coverage *coverage, size_t index)
{
    return index < coverage->branch_count ? &coverage->branches[index] : NULL;
}
