/* Instruction classes against llvm-mc: it disassembles many encodings, and each class is worked out
 * again from its text alone. */
#include "base/bits.h"
#include "dice.h"
#include "image/insn.h"
#include "image/operands.h"
#include "script/system.h"
#include "unit_test.h"

#include <regex.h>
#include <stdlib.h>

#define COND "(eq|ne|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?(\\.w)?"

typedef struct rule {
    const char *pattern; /* for the whole of "mnemonic operands"; the first that matches counts */
    int branch;          /* sl_branch, or UNPREDICTABLE */
    sl_special special;
} rule;

enum { UNPREDICTABLE = -1, MAX_RULES = 24 };

static const rule a64_rules[] = {
    {"(b|bc?\\.[a-z]+|cbn?z|tbn?z) .*", SL_BRANCH_JUMP, 0},
    {"bl .*", SL_BRANCH_CALL, 0},
    {"br(a[ab]z?)? .*", SL_BRANCH_INDIRECT_JUMP, 0},
    {"blr(a[ab]z?)? .*", SL_BRANCH_INDIRECT_CALL, 0},
    {"ret(a[ab])?( .*)?", SL_BRANCH_RETURN, 0},
    {"eret(a[ab])?", SL_BRANCH_EXCEPTION_RETURN, 0},
    {"isb( .*)?", 0, SL_SPECIAL_ISB},
    {"wf[ie](t .*)?", 0, SL_SPECIAL_WAIT},
    {"tstart .*", 0, SL_SPECIAL_TSTART},
    {0},
};

static const rule aarch32_rules[] = {
    {"ldm[a-z.]* pc!?, .*|wls.* pc, .*", UNPREDICTABLE, 0},
    {"(b" COND "|cbn?z|le|letp|wls|wlstp\\.[0-9]+) .*#.*", SL_BRANCH_JUMP, 0},
    {"blx?" COND " #.*", SL_BRANCH_CALL, 0},
    {"blx(ns)?" COND " .*", SL_BRANCH_INDIRECT_CALL, 0},
    {"bx(j|ns)?" COND " lr|mov" COND " pc, lr", SL_BRANCH_RETURN, 0},
    {"(bx(j|ns)?|tb[bh])" COND " .*", SL_BRANCH_INDIRECT_JUMP, 0},
    {"eret" COND "|rfe.*|ldm.*pc\\} \\^|subs" COND " pc, lr, #.*", SL_BRANCH_EXCEPTION_RETURN, 0},
    {"pop.*pc\\}|ldm[a-z.]* sp.*pc\\}|ldrt?" COND " pc, \\[sp.*", SL_BRANCH_RETURN, 0},
    {"ldm.*pc\\}|ldrt?" COND " pc, .*", SL_BRANCH_INDIRECT_JUMP, 0},
    {"isb( .*)?", 0, SL_SPECIAL_ISB},
    {"(dmb|dsb|dfb|p?ssbb)( .*)?", 0, SL_SPECIAL_BARRIER},
    {"wf[ie]" COND, 0, SL_SPECIAL_WAIT},
    {0},
};

#define ARITHMETIC "(and|eor|sub|rsb|add|adc|sbc|rsc|orr|mov|bic|mvn|lsl|lsr|asr|ror|rrx|adr)"
#define REGISTER "(r[0-9]+|sp|lr|pc)"

static const rule a32_rules[] = {
    {".* pc, .*(ls[lr]|asr|ror) " REGISTER "|(ls[lr]|asr|ror).* pc, .*, " REGISTER, UNPREDICTABLE,
     0},
    {ARITHMETIC "s" COND " pc, .*", SL_BRANCH_EXCEPTION_RETURN, 0},
    {ARITHMETIC COND " pc, .*", SL_BRANCH_INDIRECT_JUMP, 0},
    {0},
};

static const rule t32_rules[] = {
    {"(add|mov) pc, " REGISTER "(, pc)?", SL_BRANCH_INDIRECT_JUMP, 0},
    {0},
};

static const rule no_rules[] = {{0}};

/* Encodings with these bits fixed are tried besides wholly random ones. */
typedef struct region {
    uint32_t mask;
    uint32_t bits;
} region;

typedef struct subject {
    sl_isa isa;
    const char *triple;
    const char *features;
    const rule *rules[2];
    const region *regions;
} subject;

typedef struct oracle {
    const rule *rules[MAX_RULES];
    regex_t patterns[MAX_RULES];
    unsigned hits[MAX_RULES];
    size_t count;
} oracle;

static void write_encoding(FILE *file, sl_isa isa, uint32_t opcode)
{
    unsigned size = 4;
    if (isa == SL_ISA_T32) {
        size = sl_t32_size((uint16_t)(opcode >> 16));
        if (sl_t32_it_length((uint16_t)(opcode >> 16)) || (opcode & 0xFF810F00) == 0xFE010F00)
            return; /* IT and VPT would change the text of what follows */
        opcode = opcode << 16 | opcode >> 16;
    }
    for (unsigned i = 0; i < size; i++)
        fprintf(file, "%s0x%02x%s", i ? " " : "[", opcode >> 8 * i & 0xFF,
                i + 1 < size ? "" : "]\n");
}

static void write_encodings(const subject *s, const char *path)
{
    FILE *file = create_file(".", path);
    dice random = {7};
    for (const region *r = s->regions;; r++) {
        for (unsigned i = 0; i < (r->mask ? 3000U : 40000U); i++)
            write_encoding(file, s->isa, (roll(&random, UINT64_C(1) << 32) & ~r->mask) | r->bits);
        if (!r->mask)
            break;
    }
    for (uint32_t halfword = 0; s->isa == SL_ISA_T32 && halfword < 0xE800; halfword++)
        write_encoding(file, s->isa, halfword << 16);
    finish_file(file);
}

/* Cuts a line of llvm-mc's into its text and its encoding. */
static bool read_line(char *line, sl_isa isa, const char **text, uint32_t *opcode)
{
    char *encoding = strstr(line, "encoding: [");
    if (!encoding)
        return false;
    unsigned size = 0;
    *opcode = 0;
    for (char *at = strchr(encoding, '['); *at != ']' && size < 4; size++)
        *opcode |= (uint32_t)strtoul(at + 1, &at, 16) << 8 * size;
    if (isa == SL_ISA_T32 && size == 4)
        *opcode = *opcode << 16 | *opcode >> 16;
    char *end = isa == SL_ISA_A64 ? strstr(line, "//") : strchr(line, '@');
    while (end[-1] == ' ' || end[-1] == '\t')
        end--;
    *end = '\0';
    for (char *tab = line; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    *text = line + strspn(line, " ");
    return true;
}

static rule expect(oracle *o, const char *text)
{
    for (size_t i = 0; i < o->count; i++) {
        if (regexec(&o->patterns[i], text, 0, NULL, 0) == 0) {
            o->hits[i]++;
            return *o->rules[i];
        }
    }
    return (rule){0};
}

static bool has_right_details(const subject *s, const char *text, sl_insn insn)
{
    size_t size = strcspn(text, " ");
    size -= size > 2 && strncmp(text + size - 2, ".w", 2) == 0 ? 2 : 0;
    bool is_plain = (size == 1 && text[0] == 'b') || (size == 2 && strncmp(text, "bl", 2) == 0) ||
                    (size == 3 && strncmp(text, "blx", 3) == 0);
    int switches = strncmp(text, "blx", 3) != 0 ? 0 : s->isa == SL_ISA_A32 ? 1 : -1;
    long offset = strtol(strrchr(text, '#') + 1, NULL, 0);
    /* What llvm-mc's offsets leave out. */
    int pc_ahead = s->isa == SL_ISA_A32 ? 8 : s->isa == SL_ISA_T32 ? 4 : 0;
    return insn.jump == offset + pc_ahead + switches && insn.conditional == !is_plain;
}

/* The access and size that a mnemonic stands for. */
static bool has_right_transfer(const char *text, sl_isa isa, uint32_t opcode)
{
    static const struct {
        const char *prefix;
        sl_access access;
    } kinds[] = {{"ld", SL_ACCESS_READ},    {"pop", SL_ACCESS_READ},  {"vld", SL_ACCESS_READ},
                 {"vpop", SL_ACCESS_READ},  {"fldm", SL_ACCESS_READ}, {"rfe", SL_ACCESS_READ},
                 {"tbb", SL_ACCESS_READ},   {"tbh", SL_ACCESS_READ},  {"st", SL_ACCESS_WRITE},
                 {"push", SL_ACCESS_WRITE}, {"vst", SL_ACCESS_WRITE}, {"vpush", SL_ACCESS_WRITE},
                 {"fstm", SL_ACCESS_WRITE}, {"srs", SL_ACCESS_WRITE}};
    static const char *const narrow[] = {"ldr", "ldrs",  "ldrex", "lda",   "ldaex",
                                         "str", "strex", "stl",   "stlex", "tb"};
    sl_transfer found = sl_classify_transfer(
        &(sl_instruction){0, opcode, isa == SL_ISA_T32 && opcode <= 0xFFFF ? 2 : 4, (uint8_t)isa});
    sl_access access = SL_ACCESS_UNKNOWN;
    for (size_t i = 0; i < SL_COUNT(kinds); i++)
        access =
            strncmp(text, kinds[i].prefix, strlen(kinds[i].prefix)) == 0 ? kinds[i].access : access;
    unsigned size = access ? 4 : 0;
    for (size_t i = 0; i < SL_COUNT(narrow); i++) {
        const char *rest = text + strlen(narrow[i]);
        if (strncmp(text, narrow[i], strlen(narrow[i])) != 0 || strncmp(rest, "hi ", 3) == 0 ||
            strncmp(rest, "hs ", 3) == 0)
            continue;
        size = *rest == 'b' ? 1 : *rest == 'h' ? 2 : size;
    }
    return found.is_to_coprocessor ? !access : found.access == access && found.size == size;
}

static bool agrees(const subject *s, oracle *o, const char *text, uint32_t opcode)
{
    sl_insn insn = s->isa == SL_ISA_A64   ? sl_classify_a64(opcode)
                   : s->isa == SL_ISA_A32 ? sl_classify_a32(opcode)
                                          : sl_classify_t32(opcode, 0);
    rule expected = expect(o, text);
    /* Only ETMv3 traces data, and it has no A64 and no Armv8-M. */
    bool checks_transfer =
        s->isa != SL_ISA_A64 && !strstr(s->triple, "m.main") && !strstr(text, " pc,");
    bool is_direct = insn.branch && !sl_is_indirect(insn.branch);
    if (expected.branch == UNPREDICTABLE ||
        ((!checks_transfer || has_right_transfer(text, s->isa, opcode)) &&
         insn.branch == expected.branch && insn.special == expected.special &&
         (!is_direct || has_right_details(s, text, insn))))
        return true;
    print_error("%08x %s: branch %d, special %d, jump %d, conditional %d\n", opcode, text,
                insn.branch, insn.special, insn.jump, insn.conditional);
    return false;
}

static void compile_rules(oracle *o, const subject *s)
{
    for (size_t i = 0; i < 2; i++) {
        for (const rule *r = s->rules[i]; r->pattern; r++) {
            char anchored[256];
            snprintf(anchored, sizeof anchored, "^(%s)$", r->pattern);
            assert_int_equal(regcomp(&o->patterns[o->count], anchored, REG_EXTENDED | REG_NOSUB),
                             0);
            o->rules[o->count++] = r;
        }
    }
}

static void check(void **state)
{
    const subject *s = *state;
    write_encodings(s, "encodings.txt");
    /* It fails, since some encodings are not instructions. */
    run_program((const char *[]){"sh", "-c", "llvm-mc \"$@\" 2>refused.txt", "sh", "--disassemble",
                                 "--show-encoding", s->triple, s->features, "encodings.txt", NULL},
                "disassembly.txt");
    oracle o = {0};
    compile_rules(&o, s);
    FILE *file = fopen("disassembly.txt", "r");
    assert_non_null(file);
    unsigned wrong = 0;
    for (char line[512]; wrong < 20 && fgets(line, sizeof line, file);) {
        const char *text;
        uint32_t opcode;
        wrong += read_line(line, s->isa, &text, &opcode) && !agrees(s, &o, text, opcode);
    }
    fclose(file);
    for (size_t i = 0; i < o.count; i++) {
        /* The M profile returns from an exception with an ordinary branch. */
        if (!o.hits[i] &&
            !(strstr(s->triple, "m.main") && o.rules[i]->branch == SL_BRANCH_EXCEPTION_RETURN))
            fail_msg("nothing matched %s", o.rules[i]->pattern);
        regfree(&o.patterns[i]);
    }
    assert_int_equal(wrong, 0);
}

/* Debian 12's llvm-mc is too old for these; they are in the Armv9.5 and later manuals. */
static void newer_a64_branches(void **state)
{
    (void)state;
    assert_int_equal(sl_classify_a64(0xD6FF03E0).branch, SL_BRANCH_EXCEPTION_RETURN); /* TEXIT */
    assert_int_equal(sl_classify_a64(0x5500003F).branch, SL_BRANCH_RETURN); /* RETAASPPC */
    assert_int_equal(sl_classify_a64(0xD65F0BE2).branch, SL_BRANCH_RETURN); /* RETAASPPCR */
    sl_insn backward = sl_classify_a64(0x74053FE3);                         /* CBGT W3, W5, .-4 */
    assert_true(backward.branch == SL_BRANCH_JUMP && backward.conditional);
    assert_int_equal(backward.jump, -4);
}

/* The encodings of these two tests are llvm-mc's. */
static void bxaut_branches_and_autg_does_not(void **state)
{
    (void)state;
    assert_int_equal(sl_classify_t32(0xFB5ECF1D, 0).branch, SL_BRANCH_RETURN);
    assert_int_equal(sl_classify_t32(0xFB521F13, 0).branch, SL_BRANCH_INDIRECT_JUMP);
    assert_int_equal(sl_classify_t32(0xFB521F03, 0).branch, SL_BRANCH_NONE);
}

static void ldapr_only_loads(void **state)
{
    (void)state;
    sl_instruction ldapr = sl_instruction_of(0, 0xB8BFC020, SL_ISA_A64);
    sl_operand operand = sl_step_operands(&(sl_known_registers){0}, &ldapr, NULL, 0);
    assert_true(operand.reads && operand.is_ordered && !operand.writes && !operand.is_atomic);
}

static void blx_to_a32_counts_from_a_word_boundary(void **state)
{
    (void)state;
    uint64_t pc = 0x1002 | 1;
    assert_int_equal(pc + (uint64_t)sl_classify_t32(0xF000E808, 0x1002).jump, 0x1014);
}

int main(void)
{
    static const region a64[] = {{0x1C000000, 0x14000000}, {0xFE1FF000, 0xD61F0000},
                                 {0xFE1FF3FF, 0xD61F03FF}, {0xFE1FFFFF, 0xD61F03E0},
                                 {0xFFFFC000, 0xD5030000}, {0xFFFFE01F, 0xD503201F},
                                 {0xFFFFFF00, 0xD5233000}, {0}};
    static const region a32[] = {
        {0x0C00F000, 0x0000F000}, {0x0FFFFF00, 0x012FFF00}, {0x0FFFFFF8, 0x0320F000},
        {0x0FFFFFF0, 0x01600060}, {0xFFFFFF00, 0xF57FF000}, {0xFE00FFFF, 0xF8000A00},
        {0x0C00F000, 0x0400F000}, {0x0FEFFFF0, 0x01A0F000}, {0}};
    static const region t32[] = {
        {0xF8008000, 0xF0008000}, {0xFF80D001, 0xF000C001}, {0xFFCFF001, 0xF00FC001},
        {0xFF80FF00, 0xF3808F00}, {0xFFFFFFF8, 0xF3AF8000}, {0xFFFFFF00, 0xF3BF8F00},
        {0xFFF0FFE0, 0xE8D0F000}, {0xFE40FFFF, 0xE800C000}, {0xFE408000, 0xE8008000},
        {0xFE00F000, 0xF800F000}, {0xFFFFFF00, 0xF3DE8F00}, {0}};
    static subject subjects[] = {
        {SL_ISA_A64, "--triple=aarch64", "--mattr=+v8.8a,+tme,+sve", {a64_rules, no_rules}, a64},
        {SL_ISA_A32, "--triple=armv8a", "--mattr=+virtualization", {aarch32_rules, a32_rules}, a32},
        {SL_ISA_T32,
         "--triple=thumbv8a",
         "--mattr=+virtualization",
         {aarch32_rules, t32_rules},
         t32},
        {SL_ISA_T32,
         "--triple=thumbv8.1m.main",
         "--mattr=+mve,+lob,+8msecext",
         {aarch32_rules, t32_rules},
         t32},
    };
    const struct CMUnitTest tests[] = {
        {"a64", check, NULL, NULL, &subjects[0]},
        {"a32", check, NULL, NULL, &subjects[1]},
        {"t32", check, NULL, NULL, &subjects[2]},
        {"t32 of the M profile", check, NULL, NULL, &subjects[3]},
        cmocka_unit_test(newer_a64_branches),
        cmocka_unit_test(bxaut_branches_and_autg_does_not),
        cmocka_unit_test(ldapr_only_loads),
        cmocka_unit_test(blx_to_a32_counts_from_a_word_boundary),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
