/* How far to trust a trace, in sentences. */
#include "output/answers/answer.h"
#include "output/answers/stats.h"

#include <inttypes.h>

/* For data trace, samples and software trace, where there are no instructions to judge. */
static void put_record_verdict(const sl_stats *stats, sl_text *text)
{
    const sl_tally *total = &stats->total;
    if (total->gaps[SL_GAP_IMAGE_MISSING].count)
        sl_put(text, "No instruction could be decoded.\n");
    if (total->gaps[SL_GAP_BAD_PACKET].count || total->gaps[SL_GAP_MISALIGNED].count)
        sl_put(text, "The trace is damaged: records next to those gaps may be wrong.\n");
    else if (stats->gaps)
        sl_put(text, "Records may be missing at the gaps.\n");
    else
        sl_put(text, "There are no gaps.\n");
}

static bool clock_goes_back(const sl_trace *trace)
{
    for (size_t i = 0; i < trace->active_count; i++)
        if (trace->active[i]->feed.sink.tally.stamps.steps_back)
            return true;
    return false;
}

static bool lists_instructions(const sl_trace *trace)
{
    for (size_t i = 0; i < trace->active_count; i++)
        if (trace->active[i]->device->listed && trace->active[i]->feed.sink.tally.instructions)
            return true;
    return false;
}

void sl_put_verdict(const sl_trace *trace, const sl_stats *stats, sl_text *text)
{
    const sl_tally *total = &stats->total;
    sl_put_simulated(text, trace);
    if (total->unknown_paths)
        sl_put_format(text,
                      "In %" PRIu64
                      " place%s the trace gives no path; those instructions are not counted.\n",
                      total->unknown_paths, sl_plural(total->unknown_paths));
    if (total->records) {
        sl_put(text, "The trace holds ");
        sl_put_thousands(text, total->records);
        sl_put_format(text, " record%s of data, samples, bus traffic or software events.\n",
                      sl_plural(total->records));
    }
    if (total->gaps[SL_GAP_IMAGE_MISMATCH].count)
        sl_put(text, "Do not trust the instructions: the code image contradicts the trace.\n");
    else if (!total->instructions && total->records)
        put_record_verdict(stats, text);
    else if (!total->instructions)
        sl_put(text, "No instruction could be decoded.\n");
    else if (total->gaps[SL_GAP_BAD_PACKET].count || total->gaps[SL_GAP_MISALIGNED].count)
        sl_put(text, "The trace is damaged: instructions just before those gaps may be wrong.\n");
    else if (clock_goes_back(trace))
        sl_put(text, "The clock goes back: the trace is not one run from start to end.\n");
    else if (lists_instructions(trace))
        sl_put(text, "The instructions are a listing's, and were not checked against the code.\n");
    else if (stats->gaps)
        sl_put(text, "The code agrees with the trace between the gaps; what ran inside them is not "
                     "known.\n");
    else
        sl_put(text, "The code agrees with the trace, and there are no gaps.\n");
    if (!stats->gaps)
        sl_put_filtered(text, trace);
}
