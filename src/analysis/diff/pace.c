/* Runs of unequal length. No one factor relates their counts: start-up is the same in both, and a
 * loop after it is not. So a count is held to the pace of what goes on at the same time, which is
 * the ratio of the bad run's count to the good one's. */
#include "analysis/diff/diff.h"
#include "base/ending.h"

#include <stdlib.h>

enum { MAX_PACERS = 512, LEAST_COUNT = 3, LAST_STEPS = 8 };

#define TOLERANCE 0.2

static double pace_of(const sl_trait *good)
{
    return (double)good->twin->count / (double)good->count;
}

static bool is_level(const sl_trait *good)
{
    return sl_contrast((double)good->count, (double)good->twin->count) < 0.07;
}

static bool is_regular(const sl_trait *trait)
{
    return trait->count >= LEAST_COUNT &&
           (double)trait->longest_pause <= 0.6 * (double)(trait->last - trait->first);
}

static bool is_even(const sl_trait *trait)
{
    return 4 * trait->shortest_pause * (trait->count - 1) >= trait->last - trait->first;
}

static uint64_t middle_of(const sl_trait *trait)
{
    return trait->first + (trait->last - trait->first) / 2;
}

/* Whether it goes on for much of the run that has more of it, as a program's main loop does. */
static bool is_major(const sl_diff *diff, const sl_trait *good)
{
    bool is_more = good->twin->count > good->count;
    const sl_trait *trait = is_more ? good->twin : good;
    return is_regular(trait) &&
           4 * (trait->last - trait->first) >= (is_more ? &diff->bad : &diff->good)->position;
}

static bool sets_pace(const sl_diff *diff, const sl_trait *good)
{
    if (good->kind > SL_TRAIT_ADDRESS || !diff->compares[good->kind] || !good->twin ||
        good->name == sl_stack_name)
        return false;
    if (is_level(good))
        return is_regular(good) && is_regular(good->twin);
    return good->count > 1 && good->twin->count > 1 && is_major(diff, good);
}

static int compare_counts(const void *left, const void *right)
{
    const sl_trait *a = *(const sl_trait *const *)left;
    const sl_trait *b = *(const sl_trait *const *)right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return a->id < b->id ? -1 : 1;
}

static int compare_paces(const void *left, const void *right)
{
    double a = pace_of(*(const sl_trait *const *)left);
    double b = pace_of(*(const sl_trait *const *)right);
    return a != b ? (a > b) - (a < b) : compare_counts(left, right);
}

static bool is_active_at(const sl_trait *trait, uint64_t position)
{
    uint64_t period = (trait->last - trait->first) / (trait->count - 1);
    return position + period >= trait->first && position <= trait->last + period;
}

/* Whether the two go on together in both runs. A short loop just before the main one does not. */
static bool keeps_company(const sl_trait *pacer, const sl_trait *good)
{
    const sl_trait *a = pacer->twin;
    const sl_trait *b = good->twin;
    return 2 * sl_minus(SL_MIN(a->last, b->last), SL_MAX(a->first, b->first)) >=
           SL_MIN(a->last - a->first, b->last - b->first);
}

/* The median of the others that go on at this position of the good run; but if one of them has
 * the same count in both runs, that shows the two to be of one length here. NULL if none does. */
static const sl_trait *pacer_at(const sl_diff *diff, const sl_trait *good, uint64_t position)
{
    const sl_trait *active[MAX_PACERS];
    size_t count = 0;
    for (size_t i = 0; i < diff->pacer_count; i++) {
        const sl_trait *pacer = diff->pacers[i];
        if (pacer == good || !is_active_at(pacer, position) || !keeps_company(pacer, good))
            continue;
        if (is_level(pacer))
            return pacer;
        active[count++] = pacer;
    }
    if (!count)
        return NULL;
    const sl_trait *low = active[(count - 1) / 2];
    const sl_trait *high = active[count / 2];
    return sl_contrast(pace_of(low), 1) < sl_contrast(pace_of(high), 1) ? low : high;
}

typedef struct paces {
    double least;
    double most;
    double error; /* a loop that is cut off anywhere has one round more or less */
    bool is_known;
} paces;

static paces paces_around(const sl_diff *diff, const sl_trait *good)
{
    uint64_t positions[] = {good->first, middle_of(good), good->last};
    paces found = {0};
    for (size_t i = 0; i < SL_COUNT(positions); i++) {
        const sl_trait *pacer = pacer_at(diff, good, positions[i]);
        double pace = pacer ? pace_of(pacer) : 1;
        found.least = i && found.least < pace ? found.least : pace;
        found.most = SL_MAX(found.most, pace);
        found.is_known |= pacer != NULL;
        if (pacer && pace != 1)
            found.error = SL_MAX(found.error, 1 / (double)SL_MIN(pacer->count, pacer->twin->count));
    }
    /* Bursts may be start-up's, which is the same however long the run. */
    if (!is_even(good) && !is_even(good->twin)) {
        found.least = SL_MIN(found.least, 1);
        found.most = SL_MAX(found.most, 1);
    }
    return found;
}

bool sl_keeps_pace(sl_diff *diff, const sl_trait *good, double *expected)
{
    const sl_trait *bad = good->twin;
    if (good->count == bad->count)
        return true;
    paces around = paces_around(diff, good);
    if (!around.is_known && SL_MIN(good->count, bad->count) > 1 && is_major(diff, good))
        return true;
    /* One of several loops in a row, which all grow alike. */
    if (!around.is_known && diff->main_loop && is_regular(good) &&
        sl_contrast(pace_of(good), pace_of(diff->main_loop)) < TOLERANCE / 2)
        return true;
    /* Interrupts come when they will, and a capture's start cuts off a call or two. */
    bool is_loose = around.error > 0 || good->is_in_handler || sl_was_cut_off(&diff->good) ||
                    sl_was_cut_off(&diff->bad);
    double slack = is_loose ? 1 : 0;
    double factor = 1 + TOLERANCE + around.error;
    double count = (double)good->count;
    double actual = (double)bad->count;
    bool is_more = actual > count * around.most;
    *expected = count * (is_more ? around.most : around.least);
    return is_more ? actual <= (count + slack) * around.most * factor + slack
                   : actual >= (count - slack) * around.least / factor - slack;
}

static bool marks_length(sl_diff *diff, const sl_trait *pacer)
{
    const sl_trait *beside = pacer_at(diff, pacer, middle_of(pacer));
    double expected;
    return !is_level(pacer) && !(beside && is_level(beside)) &&
           sl_keeps_pace(diff, pacer, &expected);
}

static bool shows_rounds_better(const sl_trait *a, const sl_trait *b)
{
    if (is_even(a) != is_even(b))
        return is_even(a);
    return a->kind != b->kind ? a->kind < b->kind : a->id < b->id;
}

void sl_find_pacers(sl_diff *diff)
{
    diff->pacers = SL_NEW(diff->lexicon, const sl_trait *, diff->good.trait_count + 1);
    if (!diff->pacers)
        return;
    for (size_t i = 0; i < diff->good.trait_count; i++)
        if (sets_pace(diff, diff->good.traits[i]))
            diff->pacers[diff->pacer_count++] = diff->good.traits[i];
    qsort(diff->pacers, diff->pacer_count, sizeof(sl_trait *), compare_counts);
    diff->pacer_count = SL_MIN(diff->pacer_count, MAX_PACERS);
    qsort(diff->pacers, diff->pacer_count, sizeof(sl_trait *), compare_paces);
    for (size_t i = 0; i < diff->pacer_count; i++)
        if ((!diff->main_loop || shows_rounds_better(diff->pacers[i], diff->main_loop)) &&
            marks_length(diff, diff->pacers[i]))
            diff->main_loop = diff->pacers[i];
}

static bool has_end(const sl_inventory *run, sl_end_cause cause)
{
    return sl_end_named(sl_inventory_recording(run)->end) == cause;
}

static bool was_stopped(const sl_inventory *run)
{
    return has_end(run, SL_END_DURATION) || has_end(run, SL_END_INTERRUPT) ||
           sl_inventory_recording(run)->fill == SL_FILL_FULL;
}

bool sl_has_wrapped(const sl_inventory *run)
{
    return sl_inventory_recording(run)->fill == SL_FILL_WRAPPED;
}

bool sl_was_cut_off(const sl_inventory *run)
{
    return was_stopped(run) || sl_has_wrapped(run);
}

/* A run that hangs does little, but it takes its time. */
static bool stopped_before(const sl_inventory *run, const sl_inventory *other,
                           const sl_trait *trait)
{
    uint64_t time = sl_minus(sl_time_of(&trait->when), sl_time_of(&other->began));
    bool is_timed = trait->when.unit && trait->when.unit == run->began.unit;
    return was_stopped(run) && trait->first + trait->first / 16 >= run->position &&
           (!is_timed || time + time / 8 >= sl_inventory_duration(run));
}

/* What the bad run leaves out just before its trigger may be the fault, so this must be well after.
 */
static bool triggered_before(const sl_diff *diff, const sl_trait *good)
{
    return has_end(&diff->bad, SL_END_TRIGGER) && !has_end(&diff->good, SL_END_TRIGGER) &&
           good->first > diff->bad.position + diff->bad.position / 8;
}

/* Whether it first comes in a round of the main loop that the other run does not have. */
static bool is_in_later_round(const sl_trait *loop, const sl_trait *trait)
{
    double rounds = (double)loop->twin->count / (double)loop->count;
    return trait->first <= loop->last &&
           (double)trait->first > (double)loop->first + rounds * (double)(loop->last - loop->first);
}

/* What the bad run does beyond the good one's length still counts, since it may be the fault; but
 * not its orderly end, nor a mere branch. */
static bool is_too_late(const sl_diff *diff, const sl_inventory *run, const sl_trait *trait)
{
    const sl_trait *loop = diff->main_loop;
    if (run == &diff->good)
        return stopped_before(&diff->bad, run, trait) || triggered_before(diff, trait) ||
               (loop && is_in_later_round(loop, trait));
    if (loop && trait->kind == SL_TRAIT_WAY && !diff->count && is_in_later_round(loop->twin, trait))
        return true;
    return has_end(run, SL_END_EXIT) && stopped_before(&diff->good, run, trait) &&
           (!loop || trait->first > loop->twin->last);
}

/* The ends of the runs line up. However much a wrapped capture holds, the start is not in it. */
static bool is_too_early(const sl_inventory *run, const sl_inventory *other, const sl_trait *trait)
{
    return sl_has_wrapped(other) && (run->position - trait->last > other->position ||
                                     (!sl_has_wrapped(run) && trait->last < run->position / 2));
}

bool sl_ends_run(const sl_inventory *run, const sl_trait *exception)
{
    if (has_end(run, SL_END_LIMIT) || has_end(run, SL_END_STUCK))
        return strcmp(exception->name, "[Debug halt]") == 0;
    return (has_end(run, SL_END_EXIT) || has_end(run, SL_END_FAILURE)) &&
           strcmp(exception->name, "[Call]") == 0 && run->position - exception->first <= LAST_STEPS;
}

bool sl_is_out_of_reach(sl_diff *diff, const sl_inventory *run, const sl_trait *trait)
{
    const sl_inventory *other = sl_other_run(diff, run);
    bool is_beyond = is_too_late(diff, run, trait) || is_too_early(run, other, trait);
    diff->unreached += is_beyond && trait->kind < SL_TRAIT_REGION;
    if (is_beyond && !diff->unreached_name)
        diff->unreached_name = trait->name;
    return is_beyond;
}

void sl_note_lengths(sl_diff *diff)
{
    double good = (double)diff->good.position;
    double bad = (double)diff->bad.position;
    const sl_trait *loop = diff->main_loop;
    if (loop && loop->name)
        sl_add_note(
            diff->lexicon,
            "the runs are of unequal length, which is allowed for: %s comes %ju times in the "
            "good one and %ju in the bad",
            loop->name, (uintmax_t)loop->count, (uintmax_t)loop->twin->count);
    else if ((loop || !diff->count) && good > 0 && bad > 0 && sl_contrast(good, bad) > 0.1)
        sl_add_note(diff->lexicon,
                    "the bad run is %.3g times as long as the good one, which is allowed for",
                    bad / good);
    if (diff->unreached)
        sl_add_note(diff->lexicon,
                    "%zu of one run's functions, markers and addresses lie beyond what the "
                    "other's capture covers, and are not compared%s%s",
                    diff->unreached, diff->unreached_name ? "; one is " : "",
                    diff->unreached_name ? diff->unreached_name : "");
}
