/* Why a run ended: a target finds it, a capture keeps it as a word, and the questions weigh it. */
#ifndef SL_BASE_ENDING_H
#define SL_BASE_ENDING_H

#include <stdbool.h>

typedef enum sl_end_cause {
    SL_END_NONE, /* it is still running, or the capture does not say */
    SL_END_EXIT,
    SL_END_FAILURE, /* the program exited, and reported failure */
    SL_END_FAULT,
    SL_END_LIMIT,
    SL_END_STUCK,
    SL_END_TRIGGER,
    SL_END_FULL,
    SL_END_DURATION,
    SL_END_INTERRUPT,
    SL_END_COLLECT,
    SL_END_CAUSES
} sl_end_cause;

const char *sl_end_word(sl_end_cause cause);   /* such as "exit" */
const char *sl_end_clause(sl_end_cause cause); /* such as "the program exited" */

/* None for NULL, or a word of a later version. */
sl_end_cause sl_end_named(const char *word);

/* Each of these takes in the one before. */
static inline bool sl_is_crash(sl_end_cause cause)
{
    return cause == SL_END_FAULT || cause == SL_END_LIMIT || cause == SL_END_STUCK;
}

static inline bool sl_is_programs_fault(sl_end_cause cause)
{
    return sl_is_crash(cause) || cause == SL_END_FAILURE;
}

/* What --repeat-until-fail waits for. */
static inline bool sl_is_failed_run(sl_end_cause cause)
{
    return sl_is_programs_fault(cause) || cause == SL_END_TRIGGER;
}

#endif
