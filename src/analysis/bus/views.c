/* Several monitors can see one access: a NoC probe or two, and then a DDR channel. Each monitor's
 * view of a master is drawn up apart, and only the fullest is kept, so that nothing counts twice.
 */
#include "analysis/bus/review.h"

/* The channels, and the cores' data traces, each see accesses that the others do not. */
bool sl_is_part_of_view(const sl_touch *touch)
{
    return touch->type == SL_EVENT_DDR || touch->type == SL_EVENT_DATA;
}

uint64_t sl_view_of(const sl_touch *touch)
{
    return (uint64_t)(sl_is_part_of_view(touch) ? 0 : touch->source) << 8 | touch->type;
}

static bool are_of_same_accesses(const sl_dossier *a, const sl_dossier *b)
{
    return a->finding.kind == b->finding.kind && a->group == b->group && a->touch.master &&
           a->touch.master == b->touch.master && a->touch.bus.access == b->touch.bus.access &&
           (a->touch.type != b->touch.type || a->touch.type == SL_EVENT_NOC);
}

static unsigned detail_of(const sl_dossier *dossier)
{
    return dossier->touch.type == SL_EVENT_DATA ? 2 : dossier->touch.type == SL_EVENT_DDR;
}

static bool is_fuller(const sl_dossier *a, const sl_dossier *b)
{
    if (a->finding.count != b->finding.count)
        return a->finding.count > b->finding.count;
    return detail_of(a) != detail_of(b) ? detail_of(a) > detail_of(b) : a->order < b->order;
}

static void add_to_answer(sl_bus_review *review, sl_dossier *answer, sl_dossier *part)
{
    sl_bus_finding *finding = &answer->finding;
    for (size_t i = 0; i < part->finding.blame_count; i++) {
        const sl_blame **slot =
            SL_GROW(&review->lexicon, const sl_blame *, finding->blames, finding->blame_count);
        if (slot)
            *slot = part->finding.blames[i];
    }
    finding->count += part->finding.count;
    finding->unlisted += part->finding.unlisted;
    answer->tally += part->tally;
    part->finding.count = 0;
}

void sl_views_conclude(sl_bus_review *review)
{
    sl_dossier **all = review->dossiers;
    for (size_t i = 0; i < review->dossier_count; i++)
        for (size_t j = 0;
             all[i]->finding.kind <= SL_BUS_FINDING_UNMAPPED && j < review->dossier_count; j++)
            if (are_of_same_accesses(all[i], all[j]) && is_fuller(all[j], all[i]))
                all[i]->finding.count = 0;
    for (size_t i = 1; i < review->dossier_count; i++)
        if (all[i]->finding.kind == SL_BUS_FINDING_WHO && all[i]->finding.count)
            add_to_answer(review, all[0], all[i]);
}
