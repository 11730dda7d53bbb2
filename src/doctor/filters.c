/* Reading a source's filters back from its registers. */
#include "doctor/case.h"

#include <inttypes.h>
#include <stdio.h>

enum { ETM3_ALWAYS = 0x6F, ETM4_ALWAYS = 1, PAIRS = 8 };

static void start_item(sl_text *text)
{
    sl_put(text, text->size ? "; " : "");
}

/* ETMv4 counts its comparators from 0, and the others from 1. */
static uint64_t address_of(const sl_examination *c, const sl_component *etm, unsigned n)
{
    char low[24];
    char high[24];
    bool is_v4 = etm->kind >= SL_COMPONENT_ETM4;
    snprintf(low, sizeof low, is_v4 ? "TRCACVR%u" : "ETMACVR%u", n + !is_v4);
    snprintf(high, sizeof high, "TRCACVR%uHI", n);
    return sl_case_wide(c, etm, low, high);
}

static void put_ranges(const sl_examination *c, const sl_component *etm, uint32_t pairs,
                       const char *verb, sl_text *text)
{
    for (unsigned pair = 0; pair < PAIRS; pair++) {
        if (!sl_bit(pairs, pair))
            continue;
        uint64_t last = address_of(c, etm, 2 * pair + 1);
        start_item(text);
        sl_put_format(text, "%s 0x%" PRIx64 "..0x%" PRIx64, verb, address_of(c, etm, 2 * pair),
                      last + (etm->kind >= SL_COMPONENT_ETM4 && last != UINT64_MAX));
    }
}

static void put_points(const sl_examination *c, const sl_component *etm, uint32_t points,
                       sl_text *text)
{
    for (unsigned n = 0; n < 2 * PAIRS; n++) {
        if (!sl_bit(points, n))
            continue;
        start_item(text);
        sl_put_format(text, "starts at 0x%" PRIx64, address_of(c, etm, n));
    }
}

static uint32_t value_of(const sl_examination *c, const sl_component *component, const char *name)
{
    return (uint32_t)sl_case_wide(c, component, name, "");
}

static void put_number(sl_text *text, const char *words, uint32_t value)
{
    start_item(text);
    sl_put_format(text, "%s 0x%" PRIx32, words, value);
}

static void describe_etm4(const sl_examination *c, const sl_component *etm, sl_text *text)
{
    uint32_t view = value_of(c, etm, "TRCVICTLR");
    uint32_t ranges = value_of(c, etm, "TRCVIIECTLR");
    uint32_t access = value_of(c, etm, "TRCACATR0");
    put_ranges(c, etm, ranges, "includes only", text);
    put_ranges(c, etm, ranges >> 16, "excludes", text);
    put_points(c, etm, value_of(c, etm, "TRCVISSCTLR"), text);
    if (sl_bit(access, 2))
        put_number(text, "needs the context ID", value_of(c, etm, "TRCCIDCVR0"));
    if (sl_bit(access, 3))
        put_number(text, "needs a VMID, with TRCACATR0", access);
    uint32_t barred = sl_bits(view, 23, 20) | sl_bits(view, 19, 16);
    if (barred) {
        start_item(text);
        sl_put(text, "leaves out");
    }
    for (unsigned level = 0; level < 4; level++)
        if (sl_bit(barred, level))
            sl_put_format(text, "%s EL%u", barred & sl_low_mask(level) ? "," : "", level);
    if (sl_bits(view, 7, 0) != ETM4_ALWAYS)
        put_number(text, "waits for a trigger, in sequencer state", value_of(c, etm, "TRCSEQSTR"));
}

static void describe_etm3(const sl_examination *c, const sl_component *etm, sl_text *text)
{
    uint32_t control = value_of(c, etm, "ETMTECR1");
    uint32_t access = value_of(c, etm, "ETMACTR1");
    put_ranges(c, etm, control, sl_bit(control, 24) ? "excludes" : "includes only", text);
    if (sl_bit(control, 25))
        put_points(c, etm, value_of(c, etm, "ETMTSSCR"), text);
    if (sl_bits(access, 9, 8))
        put_number(text, "needs the context ID", value_of(c, etm, "ETMCIDCVR1"));
    if (sl_bits(access, 15, 10))
        put_number(text, "needs a mode or a VMID, with ETMACTR1", access);
    if (value_of(c, etm, "ETMTEEVR") != ETM3_ALWAYS)
        put_number(text, "waits for a trigger, in sequencer state", value_of(c, etm, "ETMSQR"));
}

static void describe_probe(const sl_examination *c, const sl_component *probe, sl_text *text)
{
    int64_t window = sl_case_register(c, probe, "Filter0_WindowSize");
    if (!value_of(c, probe, "Filter0_Opcode"))
        return;
    if (window >= 0 && window < 63) {
        uint64_t base = sl_case_wide(c, probe, "Filter0_AddrBaseLow", "Filter0_AddrBaseHigh");
        sl_put_format(text, "includes 0x%" PRIx64 "..0x%" PRIx64, base,
                      base + (UINT64_C(1) << window));
    }
    if (value_of(c, probe, "Filter0_RouteIdMask"))
        put_number(text, "needs the master", value_of(c, probe, "Filter0_RouteIdBase"));
}

/* Linux does not show a trace unit's comparators. */
static void describe_settings(const sl_examination *c, const sl_component *etm, sl_text *text)
{
    for (size_t i = 0; i < c->recording->setting_count; i++) {
        const sl_saved_setting *setting = &c->recording->settings[i];
        /* A stop point lets through all that comes before it. */
        if (sl_is_filter_of(setting, etm->name) && !strstr(setting->name, ".Stop At")) {
            start_item(text);
            sl_put_format(text, "has %s = %s", setting->name, setting->value);
        }
    }
}

bool sl_describe_filters(const sl_examination *c, const sl_component *source, sl_text *text)
{
    if (sl_case_register(c, source, "TRCVICTLR") >= 0)
        describe_etm4(c, source, text);
    else if (sl_case_register(c, source, "ETMTECR1") >= 0 &&
             sl_case_register(c, source, "ETMACVR1") >= 0)
        describe_etm3(c, source, text);
    else if (source->kind == SL_COMPONENT_NOC_PROBE)
        describe_probe(c, source, text);
    else
        describe_settings(c, source, text);
    return text->size;
}
