/* What a description says besides its messages: framing, enumerations, ports and registers. */
#include "decode/described/compiler.h"
#include "decode/protocol.h"

#include <ctype.h>

enum { MAX_DECLARATIONS = 1024, MAX_VALUES = 4096 };

/* A name is written into listings, and must be read back from them. */
static const char *take_name(sl_compiler *c)
{
    const char *name = sl_xml_value(c->at, "name");
    for (const char *at = name; *at; at++) {
        if (*at != ',' && *at != ':' && !iscntrl((unsigned char)*at))
            continue;
        sl_refuse(c, "a name cannot hold a comma, a colon or a control character");
        return NULL;
    }
    return name;
}

static bool take_root(sl_compiler *c)
{
    sl_description *d = c->description;
    int event = SL_EVENT_MESSAGE - SL_EVENT_DDR;
    int is_big = 0;
    int is_own = 0;
    d->may_have_frames = true;
    if (!(d->name = take_name(c)) || !sl_take_choice(c, "event", "ddr pcie noc message", &event) ||
        !sl_take_choice(c, "byte-order", "little big", &is_big) ||
        !sl_take_choice(c, "clock", "system own", &is_own) ||
        !sl_take_flag(c, "frames", &d->may_have_frames))
        return false;
    d->event = (sl_event_type)(SL_EVENT_DDR + event);
    d->is_big_endian = is_big;
    d->has_own_clock = is_own;
    d->modules = sl_xml_value(c->at, "module") ? sl_xml_value(c->at, "module") : d->name;
    d->chip = sl_xml_value(c->at, "chip");
    d->version = sl_xml_value(c->at, "version");
    d->unverified = sl_xml_value(c->at, "unverified");
    return true;
}

static bool take_beats(sl_compiler *c, sl_message_framing *framing)
{
    int log_size = 0;
    int is_high = 0;
    if (!sl_take_choice(c, "beat-bytes", "1 2 4", &log_size))
        return false;
    framing->size = 1U << log_size;
    uint64_t data_bits = 8 * framing->size - 2;
    bool done = sl_take_number(c, "data-bits", 1, data_bits, &data_bits) &&
                sl_take_choice(c, "mseo", "low high", &is_high) &&
                sl_take_flag(c, "begins-idle", &framing->begins_idle);
    framing->data_bits = (unsigned)data_bits;
    framing->has_high_mseo = is_high;
    return done;
}

static bool take_framing(sl_compiler *c)
{
    static const char *const own_attributes[] = {[SL_FIXED] = "kind size realign",
                                                 [SL_LENGTH] = "kind align realign",
                                                 [SL_PACKED] = "kind align realign",
                                                 [SL_NEXUS] =
                                                     "kind beat-bytes data-bits mseo begins-idle"};
    sl_message_framing *framing = &c->description->framing;
    int kind = 0;
    if (!sl_take_choice(c, "kind", "fixed length packed nexus", &kind))
        return false;
    framing->kind = (unsigned)kind;
    for (size_t i = 0; i < c->at->attribute_count; i++)
        if (!strcasestr(own_attributes[kind], c->at->attributes[i].name))
            return sl_refuse(c, "this kind of framing has no %s; it takes: %s",
                             c->at->attributes[i].name, own_attributes[kind]);
    if (kind == SL_NEXUS)
        return take_beats(c, framing);
    uint64_t size = kind != SL_FIXED;
    if (!sl_take_number(c, kind == SL_FIXED ? "size" : "align", 1, SL_MAX_PACKET, &size) ||
        !sl_take_flag(c, "realign", &framing->realigns))
        return false;
    framing->size = (unsigned)size;
    if (framing->realigns && size > SL_REALIGN_REACH)
        return sl_refuse(c, "realign is for messages of up to %d bytes", SL_REALIGN_REACH);
    return size || sl_refuse(c, "fixed records need size=\"BYTES\"");
}

static bool take_pattern(sl_compiler *c, sl_pattern *pattern)
{
    const char *text = sl_xml_value(c->at, "bytes");
    if (c->description->framing.kind == SL_NEXUS)
        return sl_refuse(c, "Nexus beats mark their own ends and idles, and take no pattern");
    for (const char *at = text; *at; at += strspn(at, " ")) {
        at += at[0] == '0' && (at[1] | 0x20) == 'x' ? 2 : 0;
        uint64_t byte;
        if (!isxdigit((unsigned char)at[0]) || !isxdigit((unsigned char)at[1]) ||
            !sl_parse_number((char[]){'0', 'x', at[0], at[1], '\0'}, &byte) ||
            pattern->size == SL_MAX_PATTERN)
            return sl_refuse(c, "\"%.100s\" is not up to %d bytes in hexadecimal, as in \"ff 7f\"",
                             text, SL_MAX_PATTERN);
        pattern->bytes[pattern->size++] = (uint8_t)byte;
        at += 2;
    }
    return true;
}

static bool take_sync(sl_compiler *c)
{
    sl_message_framing *framing = &c->description->framing;
    return take_pattern(c, &framing->sync) && sl_take_flag(c, "resets", &framing->sync_resets);
}

static bool take_idle(sl_compiler *c)
{
    return take_pattern(c, &c->description->framing.idle);
}

static bool take_header(sl_compiler *c)
{
    c->header = c->at;
    return true;
}

static bool take_group(sl_compiler *c)
{
    const sl_xml **group =
        sl_arena_append(c->arena, &c->groups, &c->group_count, sizeof(sl_xml *), c->error);
    if (group)
        *group = c->at;
    return group;
}

static bool take_enumeration(sl_compiler *c)
{
    sl_enumeration *names = SL_APPEND(c->arena, c->enumerations, c->enumeration_count, c->error);
    sl_value_name *values = NULL;
    if (!names)
        return false;
    names->name = sl_xml_value(c->at, "name");
    for (c->at = c->at->first_child; c->at; c->at = c->at->next) {
        sl_number_set numbers;
        const char *name = take_name(c);
        if (!name || !sl_parse_set(c, sl_xml_value(c->at, "number"), NULL, &numbers))
            return false;
        for (const sl_span64 *span = numbers.spans; span < numbers.spans + numbers.count; span++) {
            if (names->count == MAX_VALUES)
                return sl_refuse(c, "more than %d values, the limit", MAX_VALUES);
            sl_value_name *value = SL_APPEND(c->arena, values, names->count, c->error);
            if (!value)
                return false;
            *value = (sl_value_name){span->first, span->last, name};
        }
    }
    names->values = values;
    return true;
}

static bool take_port(sl_compiler *c)
{
    sl_description *d = c->description;
    uint64_t number = 0;
    const char *name = take_name(c);
    if (!name || !sl_take_number(c, "number", 0, SL_MAX_PORTS - 1, &number))
        return false;
    for (size_t i = 0; i < d->port_count; i++)
        if (d->ports[i].number == number)
            return sl_refuse(c, "%s has this number already", d->ports[i].name);
    sl_port *port = SL_APPEND(c->arena, d->ports, d->port_count, c->error);
    if (port)
        *port = (sl_port){name, (unsigned)number};
    return port;
}

static bool take_register(sl_compiler *c)
{
    sl_description *d = c->description;
    sl_monitor_setting setting = {.register_name = sl_xml_value(c->at, "name"),
                                  .has_preset = sl_xml_value(c->at, "default")};
    uint64_t offset;
    if (!sl_take_number(c, "offset", 0, UINT32_MAX, &offset) ||
        !sl_take_number(c, "default", 0, UINT32_MAX, &setting.preset))
        return false;
    for (c->at = c->at->first_child; c->at; c->at = c->at->next) {
        if (d->setting_count == SL_MAX_SETTINGS)
            return sl_refuse(c, "more than %d fields of registers, the limit", SL_MAX_SETTINGS);
        sl_monitor_setting *added = SL_APPEND(c->arena, d->settings, d->setting_count, c->error);
        if (!added)
            return false;
        *added = setting;
        added->name = sl_arena_printf(c->arena, c->error, "%s.%s", setting.register_name,
                                      sl_xml_value(c->at, "name"));
        if (!added->name || !sl_take_bits(c, 32, &added->low, &added->width) ||
            !sl_take_enumeration(c, &added->names))
            return false;
    }
    return true;
}

/* Elements without a name come once, and those with one once for each. */
static bool check_is_first(sl_compiler *c)
{
    const char *name = sl_xml_value(c->at, "name");
    unsigned count = 0;
    for (const sl_xml *other = c->root->first_child; other != c->at; other = other->next) {
        if (++count == MAX_DECLARATIONS)
            return sl_refuse(c, "more than %d elements in <description>, the limit",
                             MAX_DECLARATIONS);
        if (sl_xml_is(other, c->at->name) &&
            (!name || strcmp(sl_xml_value(other, "name"), name) == 0))
            return sl_refuse(c, "line %u has this <%s> already", other->line, other->name);
    }
    return true;
}

static bool take_message_name(sl_compiler *c)
{
    return take_name(c);
}

bool sl_compile_declarations(sl_compiler *c)
{
    /* Each may refer to those before it. */
    static const struct {
        const char *name;
        bool (*take)(sl_compiler *c);
    } kinds[] = {
        {"framing", take_framing}, {"sync", take_sync},         {"idle", take_idle},
        {"header", take_header},   {"group", take_group},       {"enum", take_enumeration},
        {"port", take_port},       {"register", take_register}, {"message", take_message_name}};
    c->at = c->root;
    if (!sl_xml_child(c->root, "framing") || !sl_xml_child(c->root, "message"))
        return sl_refuse(c, "a description needs a <framing> and at least one <message>");
    if (!take_root(c))
        return false;
    for (size_t i = 0; i < SL_COUNT(kinds); i++) {
        for (const sl_xml *child = c->root->first_child; child; child = child->next) {
            c->at = child;
            if (sl_xml_is(child, kinds[i].name) && (!check_is_first(c) || !kinds[i].take(c)))
                return false;
        }
    }
    return true;
}
