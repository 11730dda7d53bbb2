/* What a device tree leaves to ID registers: which ETM or TMC a node is, and what it can do. We
 * have no hardware to ask, so we take a typical part, and mark the component as assumed. */
#include "platform/tree.h"

#include "base/bits.h"

static const struct typical {
    const char *part;
    uint64_t buffer_size;
} typical[SL_COMPONENT_KINDS] = {
    [SL_COMPONENT_ETM3] = {"etm3.5", 0},
    [SL_COMPONENT_PTM] = {"cortex-a15-ptm", 0},
    [SL_COMPONENT_ETM4] = {"cortex-a53-etm", 0},
    [SL_COMPONENT_STM] = {"stm", 0},
    [SL_COMPONENT_FUNNEL] = {"funnel", 0},
    [SL_COMPONENT_REPLICATOR] = {"replicator", 0},
    [SL_COMPONENT_ETF] = {"etf", 32 << 10},
    [SL_COMPONENT_ETR] = {"etr", 0},
    [SL_COMPONENT_TMC_ETB] = {"tmc-etb", 32 << 10},
    [SL_COMPONENT_ETB] = {"etb", 8 << 10},
    [SL_COMPONENT_TPIU] = {"tpiu", 0},
    [SL_COMPONENT_CTI] = {"cti", 0},
};

static bool has_ptm(const sl_tree *tree, const sl_component *c)
{
    static const char *const cores[] = {"Cortex-A9", "Cortex-A12", "Cortex-A15", "Cortex-A17",
                                        "qcom,krait"};
    for (size_t i = 0; c->core_name && i < SL_COUNT(cores); i++)
        if (strcmp(c->core_name, cores[i]) == 0)
            return true;
    return strstr(sl_tree_name(tree, tree->nodes[c->index]), "ptm");
}

/* An ETR's only output is to a CATU, which translates its addresses. */
static bool passes_trace_on(const sl_platform *platform, const sl_component *c)
{
    for (size_t i = 0; i < platform->link_count; i++)
        if (platform->links[i].from == c &&
            strcmp(platform->links[i].to->compatible, "arm,coresight-catu") != 0)
            return true;
    return false;
}

static sl_component_kind kind_of_tmc(const sl_tree *tree, const sl_component *c)
{
    int node = tree->nodes[c->index];
    const char *name = sl_tree_name(tree, node);
    if (passes_trace_on(tree->platform, c))
        return SL_COMPONENT_ETF;
    if (sl_tree_has(tree, node, "iommus") || sl_tree_has(tree, node, "arm,scatter-gather"))
        return SL_COMPONENT_ETR;
    if (strstr(name, "etf"))
        return SL_COMPONENT_ETF;
    return strstr(name, "etb") ? SL_COMPONENT_TMC_ETB : SL_COMPONENT_ETR;
}

/* The property is one less than the length. Linux too ignores a value that does not fit. */
static unsigned burst_length(const sl_tree *tree, int node)
{
    uint32_t size;
    return sl_tree_cell(tree, node, "arm,max-burst-size", 0, &size) && size < SL_MAX_BURST
               ? size + 1
               : 0;
}

const char *sl_typical_part(const sl_component *c)
{
    bool is_a9 = c->core_name && strcmp(c->core_name, "Cortex-A9") == 0;
    return c->kind == SL_COMPONENT_PTM && is_a9 ? "cortex-a9-ptm" : typical[c->kind].part;
}

bool sl_tree_assume_parts(const sl_tree *tree)
{
    sl_arena *arena = &tree->platform->arena;
    sl_parts parts = {0};
    if (!sl_parts_add_builtin(&parts, arena, tree->error))
        return false;
    for (size_t i = 0; i < tree->node_count; i++) {
        sl_component *c = &tree->platform->components[i];
        if (c->kind == SL_COMPONENT_ETM3 && has_ptm(tree, c))
            c->kind = SL_COMPONENT_PTM;
        if (c->kind == SL_COMPONENT_ETF)
            c->kind = kind_of_tmc(tree, c);
        if (c->kind == SL_COMPONENT_ETR)
            c->burst_length = burst_length(tree, tree->nodes[i]);
        c->skips_power_up = sl_tree_has(tree, tree->nodes[i], "qcom,skip-power-up");
        c->needs_cp14 = sl_tree_has(tree, tree->nodes[i], "arm,cp14");
        if (!c->has_registers || !typical[c->kind].part)
            continue;
        c->is_assumed = true;
        c->buffer_size = typical[c->kind].buffer_size;
        if (!sl_part_apply(sl_parts_find(&parts, sl_typical_part(c)), c, arena, tree->error))
            return false;
    }
    return true;
}
