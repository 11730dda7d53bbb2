/* From a core's events to the places where it arrives. */
#include "analysis/stack/tracker.h"

/* An M-profile exception that follows another at once has such a value for a return address. */
#define FIRST_EXCEPTION_RETURN_CODE UINT64_C(0xFF000000)

static void take_time(sl_moment *moment, const sl_event *event)
{
    moment->clock = event->clock;
    moment->clock_max = event->clock_max;
    moment->timing = event->timing;
}

/* Frames that end did so at `now`, and those that begin do so at the event. */
static bool prepare_arrival(sl_tracker *core, const sl_event *event)
{
    core->arrival = core->now;
    take_time(&core->arrival, event);
    return core->is_following || sl_tracker_start(core);
}

static bool arrive_at(sl_tracker *core, sl_view view, uint64_t address)
{
    sl_place *place = &core->place;
    if (!place->function || place->view != view || address < place->first ||
        address > place->last) {
        const sl_place *found =
            sl_function_at(&core->pass->functions, view, address, &core->pass->failure);
        if (!found)
            return false;
        *place = *found;
        core->has_kernel_stacks |= address >> 63;
    }
    core->address = address;
    sl_arrive(core);
    return !core->pass->failure.kind;
}

/* Cuts a range after the last instruction that starts at or before `last`. */
static void cut_range(const sl_tracker *core, sl_event *event, uint64_t last)
{
    sl_range *range = &event->range;
    sl_range piece = {.start = range->start, .end = range->start, .isa = range->isa};
    sl_code_cursor cursor = {0};
    sl_instruction instruction;
    while (piece.end <= last && piece.count < range->count &&
           sl_code_fetch(&core->pass->trace->code, &cursor, event->view,
                         piece.end | (range->isa == SL_ISA_T32), &instruction)) {
        piece.end += instruction.size;
        piece.count++;
    }
    if (piece.count && piece.count < range->count)
        *range = piece;
}

static sl_due due_after(const sl_tracker *core, const sl_range *range)
{
    static const sl_due dues[] = {[SL_BRANCH_CALL] = SL_DUE_CALL,
                                  [SL_BRANCH_INDIRECT_JUMP] = SL_DUE_JUMP,
                                  [SL_BRANCH_INDIRECT_CALL] = SL_DUE_CALL,
                                  [SL_BRANCH_RETURN] = SL_DUE_RETURN,
                                  [SL_BRANCH_EXCEPTION_RETURN] = SL_DUE_EXCEPTION_RETURN};
    sl_due due = range->taken ? dues[range->branch] : SL_DUE_NOTHING;
    const sl_stack *stack = core->stack;
    /* An M-profile handler ends with an ordinary return. */
    if (due == SL_DUE_RETURN && stack->depth > 1 && sl_is_m_profile(core) &&
        sl_frame_is_exception(&stack->frames[stack->depth - 2]))
        return SL_DUE_EXCEPTION_RETURN;
    return due;
}

static void run_piece(sl_tracker *core, const sl_event *piece)
{
    SL_TELL(core, ran, piece)
    core->now.instructions += piece->range.count;
    core->now.cycles_are_exact = false;
    core->site = piece->range.end;
}

/* A range can run on from one function into the next. */
static void run_in_pieces(sl_tracker *core, sl_event rest)
{
    while (rest.range.end - 1 > core->place.last) {
        sl_event piece = rest;
        cut_range(core, &piece, core->place.last);
        if (piece.range.count == rest.range.count)
            break;
        run_piece(core, &piece);
        rest.range.start = piece.range.end;
        rest.range.count -= piece.range.count;
        core->arrival = core->now;
        if (!arrive_at(core, rest.view, rest.range.start))
            return;
    }
    run_piece(core, &rest);
}

/* What the image has in the place of a rewritten vector belongs to some unrelated function. */
static void name_vector(sl_tracker *core, const sl_event *event)
{
    const sl_range *range = &event->range;
    sl_pass *pass = core->pass;
    if (!sl_may_be_vector(range))
        return;
    core->surprises++;
    core->place = (sl_place){sl_function_of_vector(&pass->functions, &pass->failure), range->start,
                             range->end - 1, range->start, event->view};
}

static void take_range(sl_tracker *core, const sl_event *event)
{
    /* A vector that was rewritten at run time can be a bare exception return in the image. */
    const sl_stack *stack = core->stack;
    if (core->is_at_vector && core->due == SL_DUE_EXCEPTION_RETURN && stack->depth > 1 &&
        stack->frames[stack->depth - 2].return_address != event->range.start)
        core->due = SL_DUE_NOTHING;
    core->is_at_vector = false;
    if (SL_UNLIKELY(event->range.branch == SL_BRANCH_EXCEPTION_RETURN))
        name_vector(core, event);
    if (!prepare_arrival(core, event) || !arrive_at(core, event->view, event->range.start))
        return;
    core->now = core->arrival;
    SL_TELL(core, event, event)
    if (SL_UNLIKELY(event->range.end - 1 > core->place.last))
        run_in_pieces(core, *event);
    else
        run_piece(core, event);
    core->due = due_after(core, &event->range);
    core->is_indirect = event->range.branch == SL_BRANCH_INDIRECT_CALL;
    core->is_at_vector &= event->range.count == 1 && event->range.isa == SL_ISA_A32 &&
                          core->due == SL_DUE_EXCEPTION_RETURN;
}

/* Under a filter, trace can go off or end with a return, whose target is never seen. That is as
 * sure as any other if it ends a handler, or if no caller is known that the target could
 * contradict. */
void sl_return_out_of_sight(sl_tracker *core)
{
    const sl_stack *stack = core->stack;
    if (core->due == SL_DUE_EXCEPTION_RETURN && !core->is_at_vector && sl_handler_base(stack))
        sl_end_handler(core);
    else if (core->due == SL_DUE_RETURN && stack->depth == 1 &&
             stack->frames->return_address == SL_NO_ADDRESS &&
             !sl_frame_is_exception(stack->frames))
        sl_leave_to(core, core->stack, 0, SL_EXIT_RETURN);
}

static void take_break(sl_tracker *core, const sl_event *event)
{
    SL_TELL(core, event, event)
    if (event->type == SL_EVENT_GAP && event->gap.cause == SL_GAP_TRACE_OFF)
        sl_return_out_of_sight(core);
    sl_tracker_forget(core, SL_EXIT_LOST);
    SL_TELL(core, broken, event)
}

/* Settles what was due where the exception says where it led, and otherwise keeps it for later. */
static sl_frame interrupt(sl_tracker *core, const sl_event *event)
{
    uint64_t address = event->exception.return_address;
    if (event->exception.has_return_address &&
        !(sl_is_m_profile(core) && address >= FIRST_EXCEPTION_RETURN_CODE)) {
        if (core->due || (core->stack->depth && address != core->site))
            arrive_at(core, event->view, address);
        return (sl_frame){.return_address = address, .site = core->site};
    }
    if (core->due == SL_DUE_EXCEPTION_RETURN && sl_handler_base(core->stack)) {
        sl_resumption chained = sl_end_handler(core);
        return (sl_frame){
            .return_address = chained.address, .site = chained.site, .due = (uint8_t)chained.due};
    }
    if (core->due == SL_DUE_EXCEPTION_RETURN)
        sl_leave_to(core, core->stack, 0, SL_EXIT_UNWOUND);
    return (sl_frame){.return_address = SL_NO_ADDRESS,
                      .site = core->site,
                      .due = core->due < SL_DUE_EXCEPTION_RETURN ? (uint8_t)core->due : 0};
}

static void take_exception(sl_tracker *core, const sl_event *event)
{
    sl_pass *pass = core->pass;
    if (strcmp(event->exception.name, "Reset") == 0) {
        take_break(core, event);
        return;
    }
    if (!prepare_arrival(core, event))
        return;
    sl_frame frame = interrupt(core, event);
    core->now = core->arrival;
    SL_TELL(core, event, event)
    frame.function = sl_function_of_exception(&pass->functions, &event->exception, &pass->failure);
    frame.view = event->view;
    frame.has_entry = true;
    sl_push_frame(core, frame);
    core->due = SL_DUE_HANDLER;
    core->is_at_vector = false;
}

static void take_annotation(sl_tracker *core, const sl_event *event)
{
    if (event->type == SL_EVENT_CYCLES) {
        core->has_cycles = true;
        core->now.cycles += event->cycles.count;
        core->now.cycles_are_exact = event->cycles.has_count;
    } else if (event->type == SL_EVENT_CONTEXT) {
        sl_note_context(core, &event->context);
    } else if (event->type == SL_EVENT_EXCEPTION_RETURN && core->due >= SL_DUE_JUMP &&
               core->due != SL_DUE_HANDLER) {
        core->due = SL_DUE_EXCEPTION_RETURN;
    }
    SL_TELL(core, event, event)
}

void sl_tracker_take(sl_tracker *core, const sl_event *event)
{
    if (event->type == SL_EVENT_RANGE)
        take_range(core, event);
    else if (event->type == SL_EVENT_EXCEPTION)
        take_exception(core, event);
    else if (event->type == SL_EVENT_GAP || event->type == SL_EVENT_UNKNOWN_PATH ||
             (event->type == SL_EVENT_TRANSACTION &&
              event->transaction.state == SL_TRANSACTION_FAIL))
        take_break(core, event);
    else
        take_annotation(core, event);
}
