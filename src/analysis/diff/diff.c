/* Takes an inventory of each run, pairs their traits, and ranks the differences. */
#include "analysis/diff/diff.h"

#include "base/options.h"

#include <stdlib.h>

enum { MAX_OF_A_KIND = 200 };

/* Each further difference of a kind counts for this much of the last, so that the first rows show
 * several sides of a fault. */
#define FADING 0.85

const char *sl_difference_kind_name(sl_difference_kind kind)
{
    static const char *const names[] = {[SL_DIFFERENCE_END] = "end",
                                        [SL_DIFFERENCE_EXCEPTION] = "exception",
                                        [SL_DIFFERENCE_FUNCTION] = "function",
                                        [SL_DIFFERENCE_MARKER] = "marker",
                                        [SL_DIFFERENCE_ADDRESS] = "address",
                                        [SL_DIFFERENCE_FINDING] = "finding",
                                        [SL_DIFFERENCE_PATH] = "path",
                                        [SL_DIFFERENCE_LATENCY] = "latency",
                                        [SL_DIFFERENCE_BANDWIDTH] = "bandwidth",
                                        [SL_DIFFERENCE_COUNTER] = "counter",
                                        [SL_DIFFERENCE_SETTING] = "setting"};
    return (size_t)kind < SL_COUNT(names) ? names[kind] : "unknown";
}

void sl_diff_add(sl_diff *diff, sl_difference difference, double weight)
{
    difference.summary = sl_keep_scratch(diff->lexicon);
    sl_ranked *added = SL_GROW(diff->lexicon, sl_ranked, diff->differences, diff->count);
    if (added)
        *added = (sl_ranked){.difference = difference, .weight = weight, .order = diff->count};
}

/* What comes last of all tells the outcome, which the user knows. */
/* Causes come before their effects: from 1 at the start of a run, down to a half at its end. */
static double earliness(const sl_inventory *run, uint64_t position)
{
    double share = (double)position / (double)(run->position + 1);
    return share > 0.97 ? 0.5 : 1 - share / 4;
}

double sl_novelty(const sl_diff *diff, const sl_inventory *run, uint64_t position)
{
    return earliness(run, position) * (run == &diff->bad ? 1 : 0.8);
}

sl_difference sl_only_in(const sl_diff *diff, const sl_inventory *run, sl_difference_kind kind,
                         const char *name, uint64_t count, const char *unit)
{
    bool is_bad = run == &diff->bad;
    return (sl_difference){.kind = kind,
                           .change = is_bad ? SL_ONLY_IN_BAD : SL_ONLY_IN_GOOD,
                           .name = name,
                           .unit = unit,
                           .good = is_bad ? 0 : count,
                           .bad = is_bad ? count : 0};
}

static void pair_traits(sl_diff *diff)
{
    for (size_t i = 0; i < diff->good.trait_count; i++) {
        sl_trait *good = diff->good.traits[i];
        uint32_t id = sl_index_find(&diff->bad.by_key, good->key, good->value);
        if (id == SL_NOT_INDEXED)
            continue;
        good->twin = diff->bad.traits[id];
        good->twin->twin = good;
    }
}

static int compare_weights(const void *left, const void *right)
{
    const sl_ranked *a = left;
    const sl_ranked *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static void rank(sl_diff *diff)
{
    size_t counts[SL_DIFFERENCE_SETTING + 1] = {0};
    double faded[SL_COUNT(counts)];
    size_t kept = 0;
    if (!diff->count)
        return;
    qsort(diff->differences, diff->count, sizeof(sl_ranked), compare_weights);
    for (size_t i = 0; i < diff->count; i++) {
        sl_ranked ranked = diff->differences[i];
        sl_difference_kind kind = ranked.difference.kind;
        faded[kind] = counts[kind]++ ? faded[kind] * FADING : 1;
        ranked.weight *= faded[kind];
        if (counts[kind] <= MAX_OF_A_KIND)
            diff->differences[kept++] = ranked;
    }
    diff->count = kept;
    qsort(diff->differences, diff->count, sizeof(sl_ranked), compare_weights);
    for (unsigned kind = 0; kind < SL_COUNT(counts); kind++)
        if (counts[kind] > MAX_OF_A_KIND)
            sl_add_note(diff->lexicon,
                        "of %zu differences of the kind '%s', only the first %d are kept",
                        counts[kind], sl_difference_kind_name(kind), MAX_OF_A_KIND);
}

static bool has_content(const sl_diff *diff, sl_error *error)
{
    return diff->good.trait_count || diff->bad.trait_count || diff->good.review->has_accesses ||
           diff->bad.review->has_accesses ||
           sl_fail(error,
                   "%s and %s have no instructions, markers, bus events or samples to compare; "
                   "'sightline doctor' says why",
                   diff->good.pass.trace->captures[0].path, diff->bad.pass.trace->captures[0].path);
}

static bool compare(sl_diff *diff, sl_error *error)
{
    diff->lexicon = &diff->bad.lexicon;
    diff->text = &diff->lexicon->scratch;
    pair_traits(diff);
    sl_compare_setups(diff);
    sl_find_pacers(diff);
    sl_compare_counts(diff);
    diff->first_turn = sl_first_turn(diff);
    sl_compare_addresses(diff);
    sl_compare_findings(diff);
    sl_compare_latencies(diff);
    sl_compare_bandwidths(diff);
    sl_compare_paths(diff);
    sl_compare_ends(diff);
    sl_compare_settings(diff);
    sl_note_lengths(diff);
    rank(diff);
    const sl_error *failure =
        diff->good.pass.failure.kind ? &diff->good.pass.failure : &diff->bad.pass.failure;
    if (failure->kind)
        *error = *failure;
    return !failure->kind;
}

sl_diff *sl_diff_make(sl_trace *good, sl_trace *bad, const sl_diff_options *options,
                      sl_error *error)
{
    sl_diff *diff = calloc(1, sizeof *diff);
    if (!diff) {
        sl_fail_memory(error);
        return NULL;
    }
    if (SL_COPY_OPTIONS(&diff->options, options, error) &&
        sl_inventory_take(&diff->good, good, diff->options.maps, diff->options.map_count, error) &&
        sl_inventory_take(&diff->bad, bad, diff->options.maps, diff->options.map_count, error) &&
        has_content(diff, error) && compare(diff, error))
        return diff;
    sl_diff_free(diff);
    return NULL;
}

void sl_diff_free(sl_diff *diff)
{
    if (!diff)
        return;
    sl_inventory_free(&diff->good);
    sl_inventory_free(&diff->bad);
    free(diff);
}

const sl_difference *sl_difference_at(const sl_diff *diff, size_t index)
{
    return index < diff->count ? &diff->differences[index].difference : NULL;
}

const char *sl_diff_note_at(const sl_diff *diff, size_t index)
{
    return index < diff->lexicon->note_count ? diff->lexicon->notes[index] : NULL;
}
