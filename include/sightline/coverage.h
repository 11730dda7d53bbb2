/* Which lines, functions and branch directions ran, summed over a trace's captures. */
#ifndef SIGHTLINE_COVERAGE_H
#define SIGHTLINE_COVERAGE_H

#include <sightline/output.h>

typedef struct sl_coverage sl_coverage;

typedef enum sl_coverage_table {
    SL_COVERAGE_BY_FILE,
    SL_COVERAGE_BY_FUNCTION,
    SL_COVERAGE_BY_LINE
} sl_coverage_table;

/* Zero is the default of every field but the first. */
typedef struct sl_coverage_options {
    size_t size;          /* sizeof(sl_coverage_options) */
    sl_coverage_table by; /* the table that sl_write_coverage() writes as text */
} sl_coverage_options;

typedef struct sl_ratio {
    uint64_t ran;
    uint64_t all;
} sl_ratio;

/* One file's, or the whole's. May grow. */
typedef struct sl_covered {
    const char *file; /* NULL for the whole */
    sl_ratio lines;
    sl_ratio functions;
    sl_ratio directions; /* two for each conditional branch */
} sl_covered;

/* May grow. */
typedef struct sl_covered_line {
    const char *file;
    unsigned line;
    uint64_t count;  /* of its most frequent instruction, summed over the functions that hold it */
    bool surely_ran; /* false with a count: all its instructions have conditions, which may have
                        failed */
} sl_covered_line;

/* May grow. */
typedef struct sl_covered_function {
    const char *file; /* NULL where it has no source line */
    unsigned line;
    const char *name;
    uint64_t entries; /* it can have run with none, where the trace begins inside it */
    sl_ratio instructions;
    sl_ratio directions;
} sl_covered_function;

/* May grow. */
typedef struct sl_covered_branch {
    const char *file; /* NULL where it has no source line */
    unsigned line;
    const char *function;
    uint64_t address; /* as linked */
    uint64_t taken;
    uint64_t not_taken;
} sl_covered_branch;

/* Reads the trace to its end. Free the coverage before closing the trace. */
SL_API sl_coverage *sl_coverage_make(sl_trace *trace, const sl_coverage_options *options,
                                     sl_error *error);
SL_API void sl_coverage_free(sl_coverage *coverage);

/* Each list is in order of file and line. It takes in all the code of each program or library in
 * which anything ran, and lasts as long as the coverage. */
SL_API const sl_covered *sl_coverage_total_of(const sl_coverage *coverage);
SL_API const sl_covered *sl_coverage_file_at(const sl_coverage *coverage, size_t index);
SL_API const sl_covered_line *sl_coverage_line_at(const sl_coverage *coverage, size_t index);
SL_API const sl_covered_function *sl_coverage_function_at(const sl_coverage *coverage,
                                                          size_t index);
SL_API const sl_covered_branch *sl_coverage_branch_at(const sl_coverage *coverage, size_t index);

/* As text, JSON or lcov. That fails where the code has no source lines. */
SL_API bool sl_write_coverage(const sl_coverage *coverage, sl_format format, sl_destination to,
                              sl_error *error);

#endif
