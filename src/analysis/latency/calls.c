/* Functions and handlers, from their entry to their return. */
#include "analysis/latency/latency.h"

#include <stdlib.h>
#include <strings.h>

enum { MAX_OPEN_CALLS = 6 };

typedef struct open_call {
    sl_gauge *gauge;
    sl_duration duration;
} open_call;

/* Beside each frame. A function that ended in a tail call lasts until that call returns. */
typedef struct shadow {
    sl_hot_spots hot;
    open_call calls[MAX_OPEN_CALLS];
    unsigned call_count;
    bool is_handed_on; /* by a tail call, to the next frame at this depth */
    bool has_dispatched;
    sl_instant taken; /* of an exception */
    uint64_t nth;
} shadow;

typedef struct sl_shadow_stack {
    shadow *frames;
    size_t capacity;
} shadow_stack;

void sl_calls_free(sl_latency *latency)
{
    for (size_t i = 0; i < latency->shadow_count; i++)
        free(latency->shadows[i].frames);
}

static shadow *make_shadow(sl_latency *latency, const sl_stack *stack)
{
    while (latency->shadow_count <= stack->id)
        if (!SL_GROW(&latency->lexicon, shadow_stack, latency->shadows, latency->shadow_count))
            return NULL;
    shadow_stack *shadows = &latency->shadows[stack->id];
    if (shadows->capacity < stack->depth) {
        shadow *frames = realloc(shadows->frames, 2 * stack->depth * sizeof *frames);
        if (!frames) {
            sl_fail_memory(&latency->lexicon.pass->failure);
            return NULL;
        }
        memset(frames + shadows->capacity, 0,
               (2 * stack->depth - shadows->capacity) * sizeof *frames);
        *shadows = (shadow_stack){frames, 2 * stack->depth};
    }
    return &shadows->frames[stack->depth - 1];
}

static shadow *top_shadow(const sl_latency *latency, const sl_stack *stack)
{
    return &latency->shadows[stack->id].frames[stack->depth - 1];
}

static void add_heat(sl_hot_spots *hot, struct sl_hot_spot heat)
{
    struct sl_hot_spot *coolest = hot->spots;
    for (struct sl_hot_spot *spot = hot->spots; spot < hot->spots + SL_HOT_SPOTS; spot++) {
        if (spot->pc.address == heat.pc.address && spot->pc.is_known) {
            spot->instructions += heat.instructions;
            return;
        }
        coolest = spot->instructions < coolest->instructions ? spot : coolest;
    }
    uint64_t cancelled = SL_MIN(coolest->instructions, heat.instructions);
    for (size_t i = 0; i < SL_HOT_SPOTS; i++)
        hot->spots[i].instructions -= cancelled;
    if (heat.instructions > cancelled)
        *coolest = (struct sl_hot_spot){heat.pc, heat.instructions - cancelled};
}

static struct sl_hot_spot hottest_of(const sl_hot_spots *hot)
{
    struct sl_hot_spot hottest = hot->spots[0];
    for (size_t i = 1; i < SL_HOT_SPOTS; i++)
        hottest = hot->spots[i].instructions > hottest.instructions ? hot->spots[i] : hottest;
    return hottest;
}

bool sl_is_chosen_exception(const sl_latency *latency, const char *name, unsigned number)
{
    const char *choice = latency->options.handler;
    size_t size = strlen(name) - strlen("[]");
    uint64_t chosen;
    if (!choice)
        return false;
    return sl_wants_all(choice) || (sl_parse_number(choice, &chosen) && chosen == number) ||
           (strlen(choice) == size && strncasecmp(name + 1, choice, size) == 0) ||
           strcasecmp(name, choice) == 0;
}

static bool is_chosen_exception(const sl_latency *latency, const sl_function *function)
{
    return sl_is_chosen_exception(latency, function->name, function->exception);
}

static sl_gauge *gauge_of_function(sl_latency *latency, const sl_function *function)
{
    bool is_exception = function->kind == SL_FUNCTION_EXCEPTION;
    bool is_wanted = is_exception ? is_chosen_exception(latency, function)
                                  : sl_wants_all(latency->options.function) ||
                                        sl_namesakes_include(&latency->functions, function) ||
                                        sl_namesakes_include(&latency->handlers, function);
    sl_measure_kind kind = is_exception ? SL_MEASURE_HANDLER : SL_MEASURE_FUNCTION;
    sl_gauge *gauge = is_wanted ? sl_gauge_of(latency, kind, function->id, 0) : NULL;
    if (gauge) {
        gauge->measure.name = function->name;
        gauge->is_wanted = true;
    }
    return gauge;
}

/* The function that an interrupt was for: the one asked about, or the first called by a pointer. */
static void note_dispatch(sl_latency *latency, const sl_tracker *core, const sl_instant *now)
{
    const sl_stack *stack = core->stack;
    const sl_function *function = sl_stack_top(stack)->function;
    unsigned branch = latency->cores[core->source].last_branch;
    bool is_named = sl_namesakes_include(&latency->handlers, function);
    if (!is_named && branch != SL_BRANCH_INDIRECT_CALL)
        return;
    size_t depth = stack->depth;
    while (depth && !sl_frame_is_exception(&stack->frames[depth - 1]))
        depth--;
    if (!depth)
        return;
    const sl_frame *exception = &stack->frames[depth - 1];
    shadow *taken = &latency->shadows[stack->id].frames[depth - 1];
    if (taken->has_dispatched || !exception->has_entry ||
        (!is_named &&
         !(exception->function->is_interrupt && is_chosen_exception(latency, exception->function))))
        return;
    taken->has_dispatched = true;
    sl_gauge *gauge =
        sl_gauge_of(latency, SL_MEASURE_DISPATCH, exception->function->id, function->id);
    if (!gauge)
        return;
    if (!gauge->measure.name) {
        sl_put_format(&latency->lexicon.scratch, "%s to %s", exception->function->name,
                      function->name);
        gauge->measure.name = sl_keep_scratch(&latency->lexicon);
    }
    gauge->is_wanted = true;
    sl_pc stopped = {exception->return_address, exception->view,
                     exception->return_address != SL_NO_ADDRESS};
    sl_gauge_add(
        latency, gauge,
        &(sl_duration){.start = taken->taken, .end = *now, .nth = taken->nth, .pc = stopped});
}

static sl_pc caller_of(const sl_stack *stack, const sl_frame *frame)
{
    uint64_t address = sl_frame_is_exception(frame) ? frame->return_address : frame->site;
    return (sl_pc){address, stack->depth > 1 ? frame[-1].view : frame->view,
                   address != SL_NO_ADDRESS};
}

void sl_calls_enter(sl_latency *latency, const sl_tracker *core, const sl_frame *frame)
{
    shadow *top = make_shadow(latency, core->stack);
    if (!top)
        return;
    if (!top->is_handed_on) {
        top->hot = (sl_hot_spots){0};
        top->call_count = 0;
    }
    top->is_handed_on = top->has_dispatched = false;
    if (!frame->has_entry)
        return;
    top->taken = sl_instant_at(latency, core, &frame->entered);
    sl_gauge *gauge = gauge_of_function(latency, frame->function);
    top->nth = gauge ? ++gauge->starts : 0;
    if (gauge && top->call_count < MAX_OPEN_CALLS)
        top->calls[top->call_count++] =
            (open_call){gauge,
                        {.start = top->taken,
                         .nth = top->nth,
                         .pc = caller_of(core->stack, frame),
                         .is_return_address = !sl_frame_is_exception(frame)}};
    if (!sl_frame_is_exception(frame) && latency->options.handler)
        note_dispatch(latency, core, &top->taken);
}

void sl_calls_run(sl_latency *latency, const sl_tracker *core, const sl_event *piece)
{
    if (core->stack->depth)
        add_heat(&top_shadow(latency, core->stack)->hot,
                 (struct sl_hot_spot){{piece->range.start, piece->view, true}, piece->range.count});
}

void sl_calls_leave(sl_latency *latency, const sl_tracker *core, const sl_stack *stack,
                    sl_exit exit)
{
    shadow *top = top_shadow(latency, stack);
    top->is_handed_on = exit == SL_EXIT_TAIL_CALL;
    if (top->is_handed_on)
        return;
    for (unsigned i = 0; exit == SL_EXIT_LOST && i < top->call_count; i++)
        top->calls[i].gauge->cut_short++;
    for (unsigned i = 0; exit == SL_EXIT_RETURN && i < top->call_count; i++) {
        sl_duration *duration = &top->calls[i].duration;
        duration->end = sl_instant_at(latency, core, &core->now);
        /* What ran before a tail call is none of the callee's. */
        uint64_t before =
            duration->start.moment.instructions - top->calls[0].duration.start.moment.instructions;
        duration->hottest = hottest_of(&top->hot);
        duration->hottest.instructions = sl_minus(duration->hottest.instructions, before);
        sl_gauge_add(latency, top->calls[i].gauge, duration);
    }
    for (size_t i = 0; stack->depth > 1 && i < SL_HOT_SPOTS; i++)
        if (top->hot.spots[i].instructions)
            add_heat(&top[-1].hot, top->hot.spots[i]);
}
