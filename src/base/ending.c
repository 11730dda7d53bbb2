#include "base/ending.h"

#include <string.h>

static const struct {
    const char *word;
    const char *clause;
} ends[SL_END_CAUSES] = {
    [SL_END_EXIT] = {"exit", "the program exited"},
    [SL_END_FAILURE] = {"failure", "the program failed"},
    [SL_END_FAULT] = {"fault", "the program faulted"},
    [SL_END_LIMIT] = {"limit", "the program reached the board's limit of instructions"},
    [SL_END_STUCK] = {"stuck", "no core could go on"},
    [SL_END_TRIGGER] = {"trigger", "a trigger stopped the buffer"},
    [SL_END_FULL] = {"full", "the buffer filled up"},
    [SL_END_DURATION] = {"duration", "the duration was over"},
    [SL_END_INTERRUPT] = {"interrupt", "the user stopped it"},
    [SL_END_COLLECT] = {"collect", "the trace was collected"},
};

const char *sl_end_word(sl_end_cause cause)
{
    return ends[cause].word;
}

const char *sl_end_clause(sl_end_cause cause)
{
    return ends[cause].clause;
}

sl_end_cause sl_end_named(const char *word)
{
    for (sl_end_cause cause = SL_END_EXIT; word && cause < SL_END_CAUSES; cause++)
        if (strcmp(word, ends[cause].word) == 0)
            return cause;
    return SL_END_NONE;
}
