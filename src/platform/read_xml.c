/* The platform format, which docs/platforms.md describes. */
#include "platform/element.h"
#include "platform/names.h"
#include "platform/parts.h"

#include "base/bits.h"

enum { LAST_CORE = 4095, WIDEST_PORT = 1024 };

typedef struct reader {
    sl_platform *platform;
    sl_parts parts;
    sl_error *error;
} reader;

static sl_element begin(reader *r, const sl_xml *xml)
{
    return (sl_element){.xml = xml, .arena = &r->platform->arena, .error = r->error};
}

static bool read_flag(sl_element *e, const char *attribute)
{
    return sl_element_choice(e, attribute, (const char *const[]){"false", "true", NULL});
}

/* Ends the element too. */
static bool read_extent(sl_element *e, uint64_t *address, uint64_t *size, sl_certainty *certainty)
{
    *address = sl_element_number(e, sl_element_required(e, "address"), UINT64_MAX);
    *size = sl_element_number(e, sl_element_required(e, "size"), UINT64_MAX);
    *certainty = sl_element_certainty(e, "certainty");
    if (!sl_element_end(e, NULL))
        return false;
    return (*size && *size - 1 <= UINT64_MAX - *address) ||
           sl_xml_fail(e->xml, e->error, "<%s> is empty, or runs past the last address",
                       e->xml->name);
}

static bool read_region(reader *r, const sl_xml *xml)
{
    sl_element e = begin(r, xml);
    sl_memory_region region = {.name = sl_element_text(&e, sl_element_required(&e, "name")),
                               .is_reserved = sl_xml_is(xml, "reserved")};
    return read_extent(&e, &region.address, &region.size, &region.certainty) &&
           sl_platform_add_region(r->platform, region, r->error);
}

static bool read_domain(reader *r, const sl_xml *xml)
{
    sl_element e = begin(r, xml);
    const char *name = sl_element_text(&e, sl_element_required(&e, "name"));
    if (!sl_element_end(&e, NULL))
        return false;
    if (sl_platform_find_domain(r->platform, name))
        return sl_xml_fail(xml, r->error, "two domains are named '%s'", name);
    return sl_platform_add_domain(r->platform, name, r->error);
}

static bool read_stimulus(reader *r, sl_component *c, const sl_xml *parent)
{
    for (const sl_xml *xml = parent->first_child; xml; xml = xml->next) {
        if (!sl_xml_is(xml, "stimulus"))
            continue;
        if (c->kind != SL_COMPONENT_STM || c->stimulus_size)
            return sl_xml_fail(xml, r->error, "only an STM has a <%s>, and only one", xml->name);
        sl_element e = begin(r, xml);
        if (!read_extent(&e, &c->stimulus_address, &c->stimulus_size, &c->stimulus_certainty))
            return false;
    }
    return true;
}

static void read_properties(sl_element *e, sl_component *c)
{
    c->name = sl_element_text(e, sl_element_required(e, "name"));
    c->kind = (sl_component_kind)sl_element_choice(e, sl_element_required(e, "kind"),
                                                   sl_component_kind_names);
    c->line = e->xml->line;
    c->has_registers = sl_xml_value(e->xml, "address");
    c->address = sl_element_number(e, "address", UINT64_MAX);
    c->bus = (sl_bus)sl_element_choice(e, "bus", sl_bus_names);
    int core = (int)sl_element_number(e, "core", LAST_CORE);
    c->core = sl_xml_value(e->xml, "core") ? core : SL_NO_CORE;
    c->core_name = sl_element_text(e, "core-name");
    c->width = (unsigned)sl_element_number(e, "width", WIDEST_PORT);
    c->buffer_size = sl_element_number(e, "buffer-size", UINT32_MAX);
    c->burst_length = (unsigned)sl_element_number(e, "burst-length", SL_MAX_BURST);
    c->frequency = sl_element_number(e, "frequency", UINT32_MAX);
    c->address_certainty = sl_element_certainty(e, "address-certainty");
    c->layout_certainty = sl_element_certainty(e, "layout-certainty");
    c->link_certainty = sl_element_certainty(e, "link-certainty");
    c->frequency_certainty = sl_element_certainty(e, "frequency-certainty");
    c->is_assumed = read_flag(e, "assumed");
    c->skips_power_up = read_flag(e, "skip-power-up");
    c->needs_cp14 = read_flag(e, "cp14");
    c->compatible = sl_element_text(e, "compatible");
    c->note = sl_element_text(e, "note");
}

enum { UNIT_ID = 0x1E4 }; /* ETMIDR and TRCIDR1 */

/* ID registers of 0 are those of no trace unit, and would be decoded as the oldest kind's. */
static bool assume_unit(reader *r, sl_component *c, const sl_xml *xml, sl_arena *arena)
{
    if (c->kind > SL_COMPONENT_ETM4 || !c->has_registers || sl_component_register_at(c, UNIT_ID))
        return true;
    c->is_assumed = true;
    return sl_part_apply(sl_parts_find(&r->parts, sl_typical_part(c)), c, arena, r->error) &&
           sl_registers_read(c, xml, arena, r->error);
}

/* Setup goes by a trace unit's ID registers, and a capture by its kind, so they must agree. */
static bool check_architecture(reader *r, const sl_component *c, const sl_xml *xml)
{
    enum { PFT = 3 };
    uint32_t id = sl_component_read(c, UNIT_ID);
    unsigned major = sl_bits(id, 11, 8);
    sl_component_kind kind = major < PFT    ? SL_COMPONENT_ETM3
                             : major == PFT ? SL_COMPONENT_PTM
                                            : SL_COMPONENT_ETM4;
    return c->kind > SL_COMPONENT_ETM4 || !id || c->kind == kind ||
           sl_xml_fail(xml, r->error, "'%s' is of kind %s, but its ID registers say %s", c->name,
                       sl_component_kind_name(c->kind), sl_component_kind_name(kind));
}

static bool read_component(reader *r, const sl_xml *xml)
{
    sl_component *c = sl_platform_add_component(r->platform, r->error);
    if (!c)
        return false;
    sl_element e = begin(r, xml);
    read_properties(&e, c);
    const char *domain = sl_element_text(&e, "domain");
    const char *part_name = sl_element_text(&e, "part");
    if (!sl_element_end(&e, (const char *const[]){"register", "stimulus", NULL}))
        return false;
    c->domain = domain ? sl_platform_find_domain(r->platform, domain) : NULL;
    if (domain && !c->domain)
        return sl_xml_fail(xml, r->error, "no <domain> is named '%s'", domain);
    const sl_component *part = part_name ? sl_parts_find(&r->parts, part_name) : NULL;
    if (part_name && !part)
        return sl_xml_fail(xml, r->error, "no <part> is named '%s'", part_name);
    if (!c->has_registers && (part || sl_xml_child(xml, "register")))
        return sl_xml_fail(xml, r->error, "'%s' has registers, so it needs an address", c->name);
    return (!part || sl_part_apply(part, c, e.arena, r->error)) &&
           sl_registers_read(c, xml, e.arena, r->error) &&
           (part || assume_unit(r, c, xml, e.arena)) && check_architecture(r, c, xml) &&
           read_stimulus(r, c, xml);
}

static bool resolve(reader *r, const sl_xml *xml, const char *name, const sl_component **found)
{
    *found = sl_platform_find(r->platform, name);
    return *found || sl_xml_fail(xml, r->error, "no <component> is named '%s'", name);
}

static bool read_link(reader *r, const sl_xml *xml)
{
    sl_element e = begin(r, xml);
    sl_link link = {.line = xml->line};
    const char *from = sl_element_text(&e, sl_element_required(&e, "from"));
    link.from_port = (unsigned)sl_element_number(&e, "from-port", SL_MAX_PORT);
    const char *to = sl_element_text(&e, sl_element_required(&e, "to"));
    link.to_port = (unsigned)sl_element_number(&e, "to-port", SL_MAX_PORT);
    return sl_element_end(&e, NULL) && resolve(r, xml, from, &link.from) &&
           resolve(r, xml, to, &link.to) && sl_platform_add_link(r->platform, link, r->error);
}

static bool read_wires(reader *r, const sl_xml *xml)
{
    sl_element e = begin(r, xml);
    sl_cti_wire wire = {.line = xml->line};
    const char *cti = sl_element_text(&e, sl_element_required(&e, "cti"));
    wire.trigger =
        (unsigned)sl_element_number(&e, sl_element_required(&e, "trigger"), SL_MAX_TRIGGER);
    wire.signal = (sl_cti_signal)sl_element_choice(&e, sl_element_required(&e, "signal"),
                                                   sl_cti_signal_names);
    const char *component = sl_element_text(&e, "component");
    wire.number = (unsigned)sl_element_number(&e, "number", SL_MAX_TRIGGER);
    uint64_t count =
        sl_element_number(&e, "count", SL_MAX_TRIGGER + 1 - SL_MAX(wire.trigger, wire.number));
    wire.certainty = sl_element_certainty(&e, "certainty");
    if (!sl_element_end(&e, NULL) || !resolve(r, xml, cti, &wire.cti) ||
        (component && !resolve(r, xml, component, &wire.component)))
        return false;
    if (wire.cti->kind != SL_COMPONENT_CTI)
        return sl_xml_fail(xml, r->error, "'%s' is not a CTI", cti);
    if (!sl_xml_value(xml, "count"))
        count = 1;
    for (; count; count--, wire.trigger++, wire.number++)
        if (!sl_platform_add_wire(r->platform, wire, r->error))
            return false;
    return true;
}

static bool read_each(reader *r, const sl_xml *root, const char *name,
                      bool (*read)(reader *, const sl_xml *))
{
    for (const sl_xml *xml = root->first_child; xml; xml = xml->next)
        if (sl_xml_is(xml, name) && !read(r, xml))
            return false;
    return true;
}

bool sl_platform_read_xml(sl_platform *platform, const sl_xml *root, sl_error *error)
{
    static const char *const children[] = {"ram",       "reserved", "domain", "part",
                                           "component", "link",     "wire",   NULL};
    if (!sl_xml_is(root, "platform"))
        return sl_xml_fail(root, error, "is not a platform: its root is <%s>, not <platform>",
                           root->name);
    reader r = {.platform = platform, .error = error};
    sl_element e = begin(&r, root);
    platform->name = sl_element_text(&e, sl_element_required(&e, "name"));
    platform->note = sl_element_text(&e, "note");
    platform->is_device_tree = read_flag(&e, "from-device-tree");
    /* Each kind of element refers only to kinds read before it, so a file's order is free. */
    return sl_element_end(&e, children) && sl_parts_add_builtin(&r.parts, e.arena, error) &&
           sl_parts_add(&r.parts, root, e.arena, error) &&
           read_each(&r, root, "ram", read_region) &&
           read_each(&r, root, "reserved", read_region) &&
           read_each(&r, root, "domain", read_domain) &&
           read_each(&r, root, "component", read_component) &&
           read_each(&r, root, "link", read_link) && read_each(&r, root, "wire", read_wires);
}
