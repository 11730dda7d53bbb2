/* Reading all of a program's code, to set what ran beside what could have. */
#include "analysis/coverage/coverage.h"
#include "image/layout.h"

#define NO_FILE UINT32_MAX

enum { ALWAYS = 0xE }; /* an A32 condition */
enum { RECENT_LINES = 8 };

typedef struct source_line {
    uint32_t file;
    unsigned line;
} source_line;

typedef struct function_state {
    uint32_t place; /* in the coverage, plus one */
    source_line opening;
    bool has_own_line;
} function_state;

typedef struct reader {
    sl_coverage *coverage;
    sl_error *error;
    const sl_elf *elf;
    const sl_executed *executed; /* by address */
    size_t executed_count;
    size_t next_executed;
    sl_arena scratch;
    sl_layout layout;
    sl_index lines; /* by function and line */
    sl_index files; /* by libdw's pointer */
    const char **paths;
    size_t path_count;
    function_state *functions; /* by symbol */
    bool *is_done;             /* by executed instruction */
    source_line
        recent[RECENT_LINES]; /* of the function's last instructions that have no condition */
    size_t recent_count;
} reader;

/* The path as the user has mapped it, in memory that lasts. */
static uint32_t keep_file(reader *r, const char *file)
{
    uint32_t id = file ? sl_index_find(&r->files, (uintptr_t)file, 0) : NO_FILE;
    if (!file || id != SL_NOT_INDEXED)
        return id;
    const char *path = sl_arena_printf(&r->coverage->arena, r->error, "%s",
                                       sl_locator_map_path(&r->coverage->trace->locator, file));
    const char **slot = path ? SL_APPEND(&r->scratch, r->paths, r->path_count, r->error) : NULL;
    if (!slot || !sl_index_set(&r->files, (uintptr_t)file, 0, r->path_count - 1, r->error))
        return NO_FILE;
    *slot = path;
    return (uint32_t)r->path_count - 1;
}

static uint32_t find_file(reader *r, uint64_t address, unsigned *line)
{
    sl_elf *elf = (sl_elf *)r->elf;
    return keep_file(r, sl_lines_find(&elf->lines, elf->handle, address, line));
}

static sl_covered_function *find_function(reader *r, const sl_symbol *symbol)
{
    sl_coverage *coverage = r->coverage;
    sl_elf *elf = (sl_elf *)r->elf;
    function_state *state = &r->functions[symbol - elf->symbols.items];
    if (state->place)
        return &coverage->functions[state->place - 1];
    sl_covered_function *function =
        SL_APPEND(&coverage->arena, coverage->functions, coverage->function_count, r->error);
    if (!function)
        return NULL;
    uint32_t file = find_file(r, symbol->start, &function->line);
    function->file = file == NO_FILE ? NULL : r->paths[file];
    function->name = symbol->name;
    state->place = (uint32_t)coverage->function_count;
    state->opening.file = keep_file(
        r, sl_lines_find_opening(&elf->lines, elf->handle, symbol->start, &state->opening.line));
    return function;
}

/* A function stands at its first line with code, and not at one that was inlined into it. */
static void note_own_line(reader *r, const sl_symbol *symbol, sl_covered_function *function,
                          source_line at)
{
    function_state *state = &r->functions[symbol - r->elf->symbols.items];
    if (at.file != state->opening.file || at.line < state->opening.line ||
        (state->has_own_line && at.line >= function->line))
        return;
    function->file = r->paths[at.file];
    function->line = at.line;
    state->has_own_line = true;
}

static void add_to_line(reader *r, const sl_symbol *symbol, source_line at, uint64_t count,
                        bool is_sure)
{
    sl_coverage *coverage = r->coverage;
    uint64_t where = (uint64_t)at.file << 32 | at.line;
    uint32_t id = sl_index_find(&r->lines, symbol->start, where);
    sl_covered_line *line = id != SL_NOT_INDEXED ? &coverage->lines[id]
                                                 : SL_APPEND(&coverage->arena, coverage->lines,
                                                             coverage->line_count, r->error);
    if (!line ||
        !sl_index_set(&r->lines, symbol->start, where, (size_t)(line - coverage->lines), r->error))
        return;
    *line = (sl_covered_line){r->paths[at.file], at.line, SL_MAX(line->count, count),
                              line->surely_ran || (is_sure && count)};
}

static void add_branch(reader *r, sl_covered_function *function, sl_covered_branch branch)
{
    sl_coverage *coverage = r->coverage;
    sl_covered_branch *added =
        SL_APPEND(&coverage->arena, coverage->branches, coverage->branch_count, r->error);
    if (added)
        *added = branch;
    function->directions.all += 2;
    function->directions.ran += (uint64_t)(branch.taken != 0) + (branch.not_taken != 0);
}

/* Compilers mix the instructions of several lines. The test is the nearest line up to the body. */
static source_line find_test(const reader *r, source_line body)
{
    source_line best = r->recent_count ? r->recent[(r->recent_count - 1) % RECENT_LINES] : body;
    unsigned nearest = 0;
    for (size_t i = 0; i < SL_MIN(r->recent_count, RECENT_LINES); i++) {
        source_line at = r->recent[i];
        if (at.file == body.file && at.line <= body.line && at.line > nearest) {
            best = at;
            nearest = at.line;
        }
    }
    return best;
}

static void add_instruction(reader *r, const sl_instruction *instruction, bool is_in_it_block,
                            sl_executed ran)
{
    uint64_t address = instruction->address;
    const sl_symbol *symbol = sl_symbols_find(&r->elf->symbols, address);
    sl_covered_function *function = symbol ? find_function(r, symbol) : NULL;
    r->coverage->unnamed += !symbol && ran.count;
    if (!function)
        return;
    function->instructions.all++;
    function->instructions.ran += ran.count != 0;
    function->entries += address == symbol->start ? ran.count : 0;
    sl_insn insn = sl_classify(instruction);
    uint64_t target = address + (uint64_t)(int64_t)insn.jump;
    /* A loop can lead back to the first instruction. */
    if (insn.branch == SL_BRANCH_JUMP && target == symbol->start)
        function->entries -= SL_MIN(function->entries, ran.taken);

    bool is_conditional = is_in_it_block || insn.conditional ||
                          (instruction->isa == SL_ISA_A32 && instruction->opcode >> 28 < ALWAYS);
    /* A call or a return with a condition is the body of an `if`, which ran only when it was taken.
     * The two directions are the test's. */
    bool is_body =
        insn.branch && is_conditional && instruction->isa != SL_ISA_A64 &&
        (insn.branch != SL_BRANCH_JUMP || target < symbol->start || target >= symbol->end);
    source_line at;
    at.file = find_file(r, address, &at.line);
    r->recent_count = address == symbol->start ? 0 : r->recent_count;
    if (at.file != NO_FILE) {
        note_own_line(r, symbol, function, at);
        /* An IT instruction has the line of what it governs. */
        bool is_it = sl_it_length(instruction);
        add_to_line(r, symbol, at,
                    is_it     ? 0
                    : is_body ? ran.taken
                              : ran.count,
                    insn.branch || !is_conditional);
        if (!is_conditional && !is_it)
            r->recent[r->recent_count++ % RECENT_LINES] = at;
    }
    at = is_body && at.file != NO_FILE ? find_test(r, at) : at;
    if (insn.branch && is_conditional)
        add_branch(r, function,
                   (sl_covered_branch){at.file == NO_FILE ? NULL : r->paths[at.file], at.line,
                                       symbol->name, address, ran.taken, ran.count - ran.taken});
}

/* Addresses must not go down between calls. */
static sl_executed take_executed(reader *r, uint64_t address)
{
    size_t *at = &r->next_executed;
    while (*at < r->executed_count && r->executed[*at].address < address)
        ++*at;
    if (*at == r->executed_count || r->executed[*at].address != address)
        return (sl_executed){0};
    r->is_done[*at] = true;
    return r->executed[*at];
}

static void read_code(reader *r, uint64_t address, uint64_t end, sl_isa isa)
{
    sl_instruction instruction;
    for (unsigned governed = 0;
         address < end && !r->error->kind && sl_elf_fetch(r->elf, address, isa, &instruction);
         address += instruction.size) {
        add_instruction(r, &instruction, governed, take_executed(r, address));
        unsigned starts = sl_it_length(&instruction);
        governed = starts ? starts : governed - (governed != 0);
    }
}

static void read_section(reader *r, const sl_elf_part *section)
{
    r->next_executed = 0;
    for (uint64_t at = section->address, end; at - section->address < section->size; at = end) {
        sl_isa isa;
        end = section->address + section->size;
        if (sl_layout_at(&r->layout, at, &isa, &end))
            read_code(r, at, end, isa);
    }
}

/* Code can run where the symbols promise none. */
static void add_strays(reader *r)
{
    for (size_t i = 0; i < r->executed_count; i++) {
        const sl_executed *ran = &r->executed[i];
        sl_instruction instruction;
        if (r->is_done[i])
            continue;
        if (sl_elf_fetch(r->elf, ran->address, ran->isa, &instruction))
            add_instruction(r, &instruction, false, *ran);
        else
            r->coverage->unnamed++;
    }
}

bool sl_coverage_add_program(sl_coverage *coverage, const sl_executed *executed, size_t count,
                             sl_error *error)
{
    const sl_elf *elf = executed->elf;
    reader r = {.coverage = coverage,
                .error = error,
                .elf = elf,
                .executed = executed,
                .executed_count = count};
    r.functions = sl_arena_array(&r.scratch, elf->symbols.count, sizeof *r.functions, error);
    r.is_done = sl_arena_array(&r.scratch, count, sizeof *r.is_done, error);
    if (r.functions && r.is_done && sl_layout_read(&r.layout, elf, &r.scratch, error)) {
        for (size_t i = 0; i < elf->code_section_count; i++)
            read_section(&r, &elf->code_sections[i]);
        add_strays(&r);
    }
    sl_index_free(&r.lines);
    sl_index_free(&r.files);
    sl_arena_free(&r.scratch);
    return !error->kind;
}
