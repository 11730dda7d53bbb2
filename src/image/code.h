/* All the code images of a trace, and which of them a core sees. It is built once; after
 * sl_code_finish() any thread may read it. */
#ifndef SL_IMAGE_CODE_H
#define SL_IMAGE_CODE_H

#include "base/file.h"
#include "event/scope.h"
#include "image/elf_file.h"
#include "image/view.h"

/* Where regions overlap, the lowest rank wins, and then the one added first. */
typedef enum sl_rank {
    SL_RANK_GIVEN,      /* code that the user gave */
    SL_RANK_DUMP,       /* a dump of the core's own */
    SL_RANK_SIBLING,    /* a dump of another core of its family; never stored */
    SL_RANK_GIVEN_DATA, /* data in an ELF file, which may hold code that was copied to RAM */
    SL_RANK_HIDDEN
} sl_rank;

typedef struct sl_region {
    const sl_file *file;
    uint64_t offset;
    uint64_t address;
    uint64_t size;
    sl_rank rank;
    sl_scope scope;
    unsigned core; /* of a dump */
    sl_elf *elf;   /* NULL where the file has no symbols for this region */
    uint64_t bias; /* the address less the ELF file's own */
} sl_region;

typedef struct sl_code_core {
    unsigned family; /* cores of one family run the same system, and so lend each other code */
    unsigned twin;   /* the first core that sees exactly the same */
    /* Or NULL. A system has more outlooks than a view has room for processes, so after its cores
     * come made-up ones, each of which stands for as many outlooks as there is room for. */
    const struct sl_system *system;
    unsigned first_outlook_core;
} sl_code_core;

/* Zeroed, it is empty. */
typedef struct sl_code {
    sl_arena arena;
    sl_region *regions;
    size_t region_count;
    sl_code_core *cores;
    size_t core_count;
    sl_scope *processes; /* the context IDs and VMIDs that regions name */
    size_t process_count;
    sl_elf **elves;
    size_t elf_count;
    bool depends_on_space;
} sl_code;

void sl_code_free(sl_code *code);
bool sl_code_has_symbols(const sl_code *code);
bool sl_code_add_core(sl_code *code, unsigned family, sl_error *error);
bool sl_code_add_region(sl_code *code, const sl_region *region, sl_error *error);
/* The cores from `first_core` to the last one run `system`. */
bool sl_code_add_system(sl_code *code, const struct sl_system *system, unsigned first_core,
                        sl_error *error);
void sl_code_finish(sl_code *code);

enum { SL_MAX_SESSIONS = (1 << (32 - SL_CORE_BITS)) - 1 };

/* Stands for a core during one of its system's sessions, in sl_code_view(). */
static inline unsigned sl_core_in_session(unsigned core, size_t session)
{
    return core | (unsigned)(session + 1) << SL_CORE_BITS;
}

sl_view sl_code_view(const sl_code *code, unsigned core, const sl_context *context,
                     unsigned specials);

/* What a process of the core's system sees at a moment; and a view with nothing of the system. */
sl_view sl_code_process_view(const sl_code *code, unsigned core, int32_t pid, uint64_t moment);
sl_view sl_code_bare_view(const sl_code *code, unsigned core);

/* Addresses from `first` to `last`. */
typedef struct sl_bounds {
    uint64_t first;
    uint64_t last;
} sl_bounds;

/* Whether a stretch, which must not be empty, holds `address`. Narrows the bounds around the
 * address so that no end of the stretch lies between them. */
static inline bool sl_bounds_narrow(sl_bounds *bounds, uint64_t address, uint64_t start,
                                    uint64_t size)
{
    uint64_t last = start + (size - 1);
    if (start > address)
        bounds->last = SL_MIN(bounds->last, start - 1);
    else if (last < address)
        bounds->first = SL_MAX(bounds->first, last + 1);
    else
        *bounds = (sl_bounds){SL_MAX(bounds->first, start), SL_MIN(bounds->last, last)};
    return start <= address && address <= last;
}

/* Remembers the last look-up, which makes the next one nearby quick. Zero it to start. */
typedef struct sl_code_cursor {
    sl_view view;
    uint64_t start;
    uint64_t size; /* from `start`, the bytes for which `region` is the one seen */
    const uint8_t *bytes;
    const sl_region *region;
    struct sl_absence *absence; /* why there is no region, if that is known */
} sl_code_cursor;

/* NULL where there is no code. */
const sl_region *sl_code_seek(const sl_code *code, sl_code_cursor *cursor, sl_view view,
                              uint64_t address);

/* The same, for an address that ran: where its file is missing, that is noted for a warning. */
const sl_region *sl_code_visit(const sl_code *code, sl_code_cursor *cursor, sl_view view,
                               uint64_t address);

/* False where there is no code. */
bool sl_code_fetch(const sl_code *code, sl_code_cursor *cursor, sl_view view, uint64_t pc,
                   sl_instruction *instruction);

#endif
