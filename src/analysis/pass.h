/* One pass over a trace, which tracks each core's call stacks and feeds any number of consumers.
 *
 *     sl_pass pass;
 *     if (sl_pass_begin(&pass, trace, error)) {
 *         ... look up names in pass.functions, and sl_pass_add() each consumer ...
 *         done = sl_pass_run(&pass, error);
 *     }
 *     sl_pass_free(&pass);
 *
 * Functions and stacks last until sl_pass_free(), and so a result that keeps them owns its pass,
 * or is made by someone who does. */
#ifndef SL_ANALYSIS_PASS_H
#define SL_ANALYSIS_PASS_H

#include "analysis/stack/stack.h"

/* Why a frame ends. Only after the first two is its duration known. */
typedef enum sl_exit {
    SL_EXIT_RETURN,    /* an exception, and its handler's frames, end so at the exception return */
    SL_EXIT_TAIL_CALL, /* or any jump or fall into another function, which is entered next */
    SL_EXIT_UNWOUND,   /* a longjmp, or the like, passed over it */
    SL_EXIT_LOST,      /* at a gap, a reset or a limit, or where the trace contradicts the stack */
    SL_EXIT_END
} sl_exit;

/* Embed it as the first member of the consumer's own state. Each function may be NULL. One that
 * fails fills in the pass's `failure`, which stops the pass soon after. */
typedef struct sl_consumer sl_consumer;
struct sl_consumer {
    /* Each event of each source, in time order. For a range, the stack is that of its first
     * instruction and `now` is just before it. For an exception or a gap, it is what they cut. */
    void (*event)(sl_consumer *self, const sl_tracker *core, const sl_event *event);

    /* After that, the range again, cut where it runs on into another function. Each piece is the
     * top frame's, and is not yet counted in `now`. */
    void (*ran)(sl_consumer *self, const sl_tracker *core, const sl_event *piece);

    /* `frame` has just become the top of the core's stack. A handler's first instruction is the
     * first piece after an exception's frame. */
    void (*enter)(sl_consumer *self, const sl_tracker *core, sl_frame *frame);

    /* The top frame of `stack` is about to go, at `now`. The stack may be a waiting task's. */
    void (*leave)(sl_consumer *self, const sl_tracker *core, const sl_stack *stack, sl_exit exit);

    /* The core's stack is now another task's. `from` is NULL at the start and after a gap. */
    void (*switched)(sl_consumer *self, const sl_tracker *core, const sl_stack *from);

    /* Nothing can be joined across this point of the core's trace: a gap, an unknown path, a
     * failed transaction or a reset. Every frame has been left. */
    void (*broken)(sl_consumer *self, const sl_tracker *core, const sl_event *cause);

    /* Every frame has been left, and the trace's counts and warnings are complete. */
    void (*finish)(sl_consumer *self);

    /* A consumer that has this and is alone gets most of the flow here, and passes to the tracker
     * only what it has not met before. It gets no times, and of other events only `brief`. */
    void (*runs)(sl_consumer *self, sl_tracker *core, const sl_event *runs);
    uint32_t brief;
};

enum { SL_MAX_CONSUMERS = 16 };

#define SL_CYCLES_SETTING "--set 'ETM.Cycle Counts=true'"
#define SL_STAMPS_SETTING "--set 'ETM.Timestamps=true'"

typedef struct sl_pass {
    sl_trace *trace;
    sl_functions functions;
    sl_tracker *cores; /* one for each source, whether or not it traces a core */
    sl_stack **stacks; /* by id */
    size_t stack_count;
    sl_error failure;
    bool is_done;      /* a consumer that is alone may set this, to have the rest only skimmed */
    bool is_finishing; /* the frames that leave now are those that the trace ended in */

    sl_arena arena;
    sl_index contexts;
    sl_consumer *consumers[SL_MAX_CONSUMERS];
    size_t consumer_count;
} sl_pass;

/* The trace must be unread, and opened for ranges. Free the pass even where this fails. */
bool sl_pass_begin(sl_pass *pass, sl_trace *trace, sl_error *error);
void sl_pass_add(sl_pass *pass, sl_consumer *consumer);
bool sl_pass_run(sl_pass *pass, sl_error *error);
void sl_pass_free(sl_pass *pass);

/* Takes one event, as sl_pass_run() does with each; and ends the pass. */
void sl_pass_take(sl_pass *pass, const sl_event *event);
void sl_pass_finish(sl_pass *pass);

static inline bool sl_traces_code(const sl_track *track)
{
    return track->feed.decoder && track->feed.decoder->follows_code;
}

bool sl_trace_is_simulated(const sl_trace *trace);

/* The first recorded setting that filters a core, or NULL. Trace that goes off for good, or comes
 * on late, has no gap to show that. */
const sl_saved_setting *sl_trace_filter(const sl_trace *trace);
void sl_put_setting(sl_text *text, const sl_saved_setting *setting);

/* Writes what to do for want of events from a source of this role: widen the selection where that
 * may be the cause, and else `otherwise`. */
void sl_put_advice(sl_text *text, const sl_trace *trace, sl_source_role role,
                   const char *otherwise);

/* Writes "Core0", or the source's name where that does not tell it from the others. */
void sl_put_core_name(sl_text *text, const sl_track *track);

#endif
