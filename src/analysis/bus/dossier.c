/* The list of findings. */
#include "analysis/bus/review.h"

#include <stdlib.h>

const char *sl_bus_finding_kind_name(sl_bus_finding_kind kind)
{
    static const char *const names[] = {[SL_BUS_FINDING_WHO] = "who",
                                        [SL_BUS_FINDING_FORBIDDEN] = "forbidden",
                                        [SL_BUS_FINDING_UNMAPPED] = "unmapped",
                                        [SL_BUS_FINDING_ERROR] = "error",
                                        [SL_BUS_FINDING_UNANSWERED] = "unanswered",
                                        [SL_BUS_FINDING_RETRIES] = "retries",
                                        [SL_BUS_FINDING_RACE] = "race",
                                        [SL_BUS_FINDING_CONGESTION] = "congestion",
                                        [SL_BUS_FINDING_SLOW] = "slow",
                                        [SL_BUS_FINDING_SHARED] = "shared",
                                        [SL_BUS_FINDING_HOT] = "hot"};
    return (size_t)kind < SL_COUNT(names) ? names[kind] : "unknown";
}

static uint64_t with_kind(uint64_t key, sl_bus_finding_kind kind)
{
    return key * (SL_BUS_FINDING_HOT + 1) + kind;
}

sl_dossier *sl_find_dossier(const sl_bus_review *review, sl_bus_finding_kind kind, uint64_t a,
                            uint64_t b)
{
    uint32_t place = sl_index_find(&review->dossier_places, a, with_kind(b, kind));
    return place == SL_NOT_INDEXED ? NULL : review->dossiers[place];
}

sl_dossier *sl_dossier_of(sl_bus_review *review, sl_bus_finding_kind kind, uint64_t a, uint64_t b,
                          const sl_touch *touch)
{
    sl_lexicon *lexicon = &review->lexicon;
    sl_dossier *dossier = sl_find_dossier(review, kind, a, b);
    if (dossier || review->counts_by_kind[kind]++ >= SL_MAX_FINDINGS)
        return dossier;
    dossier = SL_NEW(lexicon, sl_dossier, 1);
    sl_dossier **slot =
        dossier ? SL_GROW(lexicon, sl_dossier *, review->dossiers, review->dossier_count) : NULL;
    if (!slot)
        return NULL;
    *dossier = (sl_dossier){
        .finding = {.kind = kind}, .touch = *touch, .order = review->dossier_count - 1};
    sl_index_set(&review->dossier_places, a, with_kind(b, kind), dossier->order,
                 &lexicon->pass->failure);
    return *slot = dossier;
}

void sl_dossier_count(sl_dossier *dossier, const sl_touch *touch)
{
    sl_bus_finding *finding = &dossier->finding;
    sl_interval touched = sl_touched(touch);
    finding->count++;
    if (!touch->bus.has_address)
        return;
    if (finding->has_addresses)
        touched = (sl_interval){SL_MIN(touched.low, finding->addresses.low),
                                SL_MAX(touched.high, finding->addresses.high)};
    finding->addresses = touched;
    finding->has_addresses = true;
}

/* The answer to `who` is the first, and is shown even if it is empty. */
static bool is_shown(const sl_dossier *dossier)
{
    return dossier->finding.count ||
           (dossier->finding.kind == SL_BUS_FINDING_WHO && !dossier->order);
}

static unsigned rank_of(const sl_dossier *dossier)
{
    const sl_bus_finding *finding = &dossier->finding;
    return !is_shown(dossier)                    ? 3
           : finding->kind == SL_BUS_FINDING_WHO ? 0
           : finding->is_fault                   ? 1
                                                 : 2;
}

static int compare_dossiers(const void *left, const void *right)
{
    const sl_dossier *a = *(sl_dossier *const *)left;
    const sl_dossier *b = *(sl_dossier *const *)right;
    if (rank_of(a) != rank_of(b))
        return rank_of(a) < rank_of(b) ? -1 : 1;
    if (a->finding.kind != b->finding.kind)
        return a->finding.kind < b->finding.kind ? -1 : 1;
    if (a->finding.kind >= SL_BUS_FINDING_RACE && a->finding.count != b->finding.count)
        return a->finding.count > b->finding.count ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* Writes come first, and the latest of them first of all, since it left the value. */
static int compare_by_time(const void *left, const void *right)
{
    const sl_charge *a = *(sl_charge *const *)left;
    const sl_charge *b = *(sl_charge *const *)right;
    if (a->blame.access != b->blame.access)
        return a->blame.access > b->blame.access ? -1 : 1;
    return a->order > b->order ? -1 : 1;
}

/* Each master's clearest comes first, so that a few rows show every party. */
static int compare_by_share(const void *left, const void *right)
{
    const sl_charge *a = *(sl_charge *const *)left;
    const sl_charge *b = *(sl_charge *const *)right;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static bool is_clearer(const sl_charge *a, const sl_charge *b)
{
    if (a->is_of_loss != b->is_of_loss)
        return a->is_of_loss;
    if (a->blame.suspect_count != b->blame.suspect_count)
        return a->blame.suspect_count - 1 < b->blame.suspect_count - 1;
    if (a->is_of_loss)
        return a->order > b->order; /* so the first two rows tend to be of one loss */
    return a->blame.count != b->blame.count ? a->blame.count > b->blame.count : a->order < b->order;
}

static void order_blames(sl_bus_finding *finding)
{
    sl_charge **charges = (sl_charge **)finding->blames;
    for (size_t i = 0; i < finding->blame_count; i++)
        for (size_t j = 0; j < finding->blame_count; j++)
            charges[i]->place += charges[j]->blame.master == charges[i]->blame.master &&
                                 is_clearer(charges[j], charges[i]);
    if (finding->blame_count)
        qsort(charges, finding->blame_count, sizeof(sl_charge *),
              finding->kind == SL_BUS_FINDING_WHO ? compare_by_time : compare_by_share);
}

static const char *subject_of(sl_bus_review *review, const sl_dossier *dossier)
{
    const sl_bus_finding *finding = &dossier->finding;
    sl_lexicon *lexicon = &review->lexicon;
    if (!finding->has_addresses || finding->kind == SL_BUS_FINDING_SLOW)
        return lexicon->pass->trace->tracks[dossier->touch.source].source.name;
    const char *variable = sl_keep_variable(lexicon, finding->addresses.low);
    if (variable)
        return variable;
    sl_put_address(&lexicon->scratch, finding->addresses.low);
    return sl_keep_scratch(lexicon);
}

void sl_dossiers_conclude(sl_bus_review *review)
{
    if (review->dossier_count)
        qsort(review->dossiers, review->dossier_count, sizeof(sl_dossier *), compare_dossiers);
    for (; review->finding_count < review->dossier_count; review->finding_count++) {
        sl_dossier *dossier = review->dossiers[review->finding_count];
        sl_bus_finding *finding = &dossier->finding;
        if (!is_shown(dossier))
            return;
        for (size_t i = 0; i < finding->blame_count; i++)
            sl_charge_conclude(review, (sl_charge *)finding->blames[i]);
        order_blames(finding);
        finding->is_sampled = finding->kind > SL_BUS_FINDING_UNMAPPED;
        finding->subject = subject_of(review, dossier);
        finding->summary = finding->summary ? finding->summary : sl_summarise(review, dossier);
    }
}
