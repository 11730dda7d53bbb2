/* A point: a kind of moment in a trace, as a user names it. docs/history.md has the forms. */
#ifndef SL_ANALYSIS_POINT_H
#define SL_ANALYSIS_POINT_H

#include "analysis/touch.h"
#include "image/line_starts.h"

/* A bare word or number can stand for several of these. */
enum {
    SL_POINT_EXCEPTION = 1,
    SL_POINT_ENTRY = 2,
    SL_POINT_RETURN = 4,
    SL_POINT_INSTRUCTION = 8,
    SL_POINT_MARKER = 16,
    SL_POINT_ACCESS = 32,
    SL_POINT_TRIGGER = 64,
    SL_POINT_GAP = 128,
    SL_POINT_OF_CORE = SL_POINT_EXCEPTION | SL_POINT_ENTRY | SL_POINT_RETURN | SL_POINT_INSTRUCTION
};

/* Why the occurrences of a source line may not be those that the source suggests. */
typedef struct sl_line_doubts {
    const char *files[2]; /* that both have the name; or NULL */
    bool has_parts;
    bool has_calls;
    bool has_condition;
} sl_line_doubts;

typedef struct sl_point_line {
    sl_line_starts starts;
    const sl_line_start *last_met; /* or NULL */
    uint64_t bias;                 /* of its ELF file, then */
    sl_line_doubts doubts;
} sl_point_line;

typedef struct sl_point {
    sl_lexicon *lexicon;
    const char *text;
    const char *name; /* NULL for any of its kind */
    unsigned kinds;
    bool has_number;
    uint64_t number;     /* of an exception or a marker, or an instruction's address */
    sl_point_line *line; /* or NULL. It stands in for the address */
    sl_namesakes functions;
    sl_interval addresses;
    sl_access access;
    const char *master; /* or NULL */
    bool excludes_master;
} sl_point;

bool sl_point_parse(sl_point *point, sl_lexicon *lexicon, const char *text, sl_error *error);

/* The same, for a point that can only be an access. */
bool sl_point_parse_access(sl_point *point, sl_lexicon *lexicon, const char *text, sl_error *error);

/* Any event but a range. */
bool sl_point_is_event(const sl_point *point, const sl_event *event);
bool sl_point_is_touch(const sl_point *point, const sl_touch *touch);
bool sl_point_names_master(const sl_point *point, const sl_master *master);

/* Whether an exception of this name is one that the point "fault" stands for. */
bool sl_is_fault_name(const char *name);

/* Of Cortex-M exception trace. `action` is "enter", "exit", "return", or NULL for any. */
bool sl_is_dwt_exception(const sl_event *event, const char *action);

/* Where the point is among a range's instructions, cuts the range short before the first such. */
bool sl_point_cuts_range(const sl_point *point, sl_event *range);

static inline bool sl_point_is_entry(const sl_point *point, const sl_frame *frame)
{
    return (point->kinds & SL_POINT_ENTRY) && frame->has_entry &&
           sl_namesakes_include(&point->functions, frame->function);
}

static inline bool sl_point_is_return(const sl_point *point, const sl_frame *frame, sl_exit exit)
{
    return (point->kinds & SL_POINT_RETURN) && exit <= SL_EXIT_TAIL_CALL &&
           sl_namesakes_include(&point->functions, frame->function);
}

/* A mistyped name would make `@!MASTER` fit every access, and `@MASTER` none. Where the point's
 * master has not been met, gives "no master 'X'" with the nearest names; otherwise NULL. */
const char *sl_point_absent_master(const sl_point *point);

/* After the pass: says where the point may not mean what it seems to. */
void sl_point_add_notes(const sl_point *point);

/* After the pass: fails, saying that the point never occurred and what may have been meant.
 * `present` is the kinds of point that the trace had. */
bool sl_point_fail_absent(const sl_point *point, unsigned present, sl_error *error);

/* The kinds of point that an event shows its source to have. */
unsigned sl_points_like(const sl_event *event);

bool sl_names_include(const sl_names *names, const char *name);

#define SL_CORE_ADVICE "record some with the setting 'ETM.Enable Trace=true'"
#define SL_MARKER_ADVICE "record some with the setting 'STM.Enable Trace=true'"

#endif
