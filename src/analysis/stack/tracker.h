/* What the tracker's files share. */
#ifndef SL_ANALYSIS_STACK_TRACKER_H
#define SL_ANALYSIS_STACK_TRACKER_H

#include "analysis/pass.h"

/* Calls one function of each consumer that has it. */
#define SL_TELL(core, what, ...)                                   \
    for (size_t i_ = 0; i_ < (core)->pass->consumer_count; i_++) { \
        sl_consumer *consumer_ = (core)->pass->consumers[i_];      \
        if (consumer_->what && !(core)->pass->failure.kind)        \
            consumer_->what(consumer_, core, __VA_ARGS__);         \
    }

#define SL_TRACKED_EVENTS                                                                     \
    (SL_KEEP(SL_EVENT_UNKNOWN_PATH) | SL_KEEP(SL_EVENT_EXCEPTION) |                           \
     SL_KEEP(SL_EVENT_EXCEPTION_RETURN) | SL_KEEP(SL_EVENT_CONTEXT) | SL_KEEP(SL_EVENT_GAP) | \
     SL_KEEP(SL_EVENT_TRANSACTION))

/* tracker.c: from events to arrivals. */
void sl_tracker_take(sl_tracker *core, const sl_event *event);
void sl_return_out_of_sight(sl_tracker *core);

/* runs.c. The ranges that consumers then see may hold loops, and have no time. */
void sl_tracker_take_run(sl_tracker *core, sl_view view, sl_run run);

/* frames.c. "Here" is the instruction in hand. */
void sl_push_frame(sl_tracker *core, sl_frame frame);
void sl_leave_to(sl_tracker *core, sl_stack *stack, size_t depth, sl_exit exit);
void sl_enter_here(sl_tracker *core, uint64_t return_address);
void sl_meet_here(sl_tracker *core, uint64_t return_address);
void sl_replace_top(sl_tracker *core, bool is_tail_call);

/* Makes the top frame the function that is here, where nothing was called or returned from. */
void sl_go_on_here(sl_tracker *core);

/* The depth of the stack up to its innermost exception, that included; or 0. */
size_t sl_handler_base(const sl_stack *stack);

static inline bool sl_runs_here(const sl_tracker *core, const sl_frame *frame)
{
    return frame && frame->function->home == core->place.function;
}

static inline bool sl_is_named_here(const sl_tracker *core)
{
    return core->place.function->kind == SL_FUNCTION_SYMBOL;
}

static inline bool sl_is_m_profile(const sl_tracker *core)
{
    return core->track->feed.decoder->m_profile;
}

/* arrive.c: what was due has led here. */
void sl_arrive(sl_tracker *core);

/* Leaves the innermost exception and its handler, and says where it was to go on. */
sl_resumption sl_end_handler(sl_tracker *core);

/* tasks.c. */
bool sl_tracker_start(sl_tracker *core);
void sl_tracker_forget(sl_tracker *core, sl_exit exit);
void sl_note_context(sl_tracker *core, const sl_context *context);

/* Makes `next` the running task, or a new one if it is NULL. `resumption` may be NULL. */
void sl_switch_task(sl_tracker *core, sl_stack *next, const sl_resumption *resumption);

/* The waiting task that an exception return to here would resume, or NULL. */
sl_stack *sl_find_preempted(const sl_tracker *core);

/* The one that a return to here belongs to, with the depth of the frame that returns. */
sl_stack *sl_find_yielded(const sl_tracker *core, size_t *depth);

/* See "Late switches" in tasks.c. */
void sl_note_resumption(sl_tracker *core, uint64_t address);
const sl_resumption *sl_late_resumption(const sl_tracker *core);
void sl_restore_shed_frames(sl_tracker *core);

#endif
