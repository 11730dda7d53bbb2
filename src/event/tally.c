#include "event/tally.h"

#include "event/time.h"

static void merge_stamps(sl_stamp_tally *stamps, const sl_stamp_tally *later)
{
    if (!later->count)
        return;
    if (!stamps->count)
        stamps->first = stamps->last = later->first;
    stamps->changes += later->changes + (later->first != stamps->last);
    stamps->steps_back += later->steps_back + (later->first < stamps->last);
    stamps->count += later->count;
    stamps->last = later->last;
}

static void merge_gaps(sl_gap_tally *gaps, const sl_gap_tally *later)
{
    if (!gaps->count)
        gaps->first = later->first;
    gaps->count += later->count;
    gaps->branches += later->branches;
    gaps->instructions += later->instructions;
}

static void add_gap(sl_tally *tally, const sl_gap *gap)
{
    uint64_t branches = gap->unit == SL_LOST_BRANCHES ? gap->lost : 0;
    uint64_t instructions = gap->unit == SL_LOST_INSTRUCTIONS ? gap->lost : 0;
    tally->lost_messages += gap->unit == SL_LOST_MESSAGES ? gap->lost : 0;
    merge_gaps(&tally->gaps[gap->cause], &(sl_gap_tally){1, branches, instructions, *gap});
    if (gap->cause == SL_GAP_IMAGE_MISSING && gap->has_from)
        sl_address_set_add(&tally->missing_code, (sl_address_span){gap->from, gap->from, 1});
}

void sl_tally_add(sl_tally *tally, const sl_event *event)
{
    if (sl_is_stamp(event))
        sl_tally_stamp(&tally->stamps, event->clock);
    switch (event->type) {
    case SL_EVENT_RANGE:
        tally->instructions += event->range.count;
        break;
    case SL_EVENT_INSTRUCTION:
        tally->instructions++;
        break;
    case SL_EVENT_UNKNOWN_PATH:
        tally->unknown_paths++;
        break;
    case SL_EVENT_EXCEPTION:
        tally->exceptions++;
        break;
    case SL_EVENT_CYCLES:
        tally->cycles += event->cycles.count;
        break;
    case SL_EVENT_DATA:
    case SL_EVENT_SAMPLE:
    case SL_EVENT_COUNTER:
    case SL_EVENT_STM:
    case SL_EVENT_ITM:
    case SL_EVENT_DWT:
    case SL_EVENT_TEXT:
    case SL_EVENT_DDR:
    case SL_EVENT_PCIE:
    case SL_EVENT_NOC:
    case SL_EVENT_MESSAGE:
        tally->records++;
        break;
    case SL_EVENT_GAP:
        add_gap(tally, &event->gap);
        break;
    case SL_EVENT_PACKET:
        tally->packets++;
        break;
    default:
        break;
    }
}

void sl_tally_merge(sl_tally *tally, const sl_tally *later)
{
    tally->syncs += later->syncs;
    tally->packets += later->packets;
    tally->instructions += later->instructions;
    tally->unknown_paths += later->unknown_paths;
    tally->exceptions += later->exceptions;
    tally->records += later->records;
    tally->messages += later->messages;
    tally->bad_messages += later->bad_messages;
    tally->message_bytes += later->message_bytes;
    tally->lost_messages += later->lost_messages;
    tally->changed_vectors += later->changed_vectors;
    tally->cycles += later->cycles;
    merge_stamps(&tally->stamps, &later->stamps);
    for (unsigned cause = 0; cause < SL_GAP_CAUSES; cause++)
        merge_gaps(&tally->gaps[cause], &later->gaps[cause]);
    sl_address_set_merge(&tally->missing_code, &later->missing_code);
}
