/* The functions that a trace touches, numbered from 0 as they are first met. The same function in
 * several captures or processes is one. What is here lasts until sl_functions_free(). */
#ifndef SL_ANALYSIS_FUNCTIONS_H
#define SL_ANALYSIS_FUNCTIONS_H

#include "base/index.h"
#include "base/suggest.h"
#include "image/code.h"
#include "image/range.h"

typedef enum sl_function_kind {
    SL_FUNCTION_SYMBOL,
    SL_FUNCTION_TARGET,   /* has no symbol, but was called: "0x8000_1000" */
    SL_FUNCTION_NAMELESS, /* the rest of an image's code without symbols: "[boot.bin]" */
    SL_FUNCTION_EXCEPTION /* stands for an exception in a stack: "[IRQ]" */
} sl_function_kind;

typedef struct sl_function {
    const char *name;
    const char *image;              /* the file's name without its folder, or NULL */
    const struct sl_function *home; /* what sl_function_at() gives for its code */
    uint64_t address;               /* where it was first met, for sl_locator_find() with `view` */
    sl_view view;
    uint32_t id;
    sl_function_kind kind;
    uint16_t exception; /* its number */
    bool is_interrupt;  /* an exception that the code it stopped did not cause */
} sl_function;

/* The addresses from `first` to `last` all lie in `function`. */
typedef struct sl_place {
    const sl_function *function;
    uint64_t first;
    uint64_t last;
    uint64_t entry; /* the function's first instruction, or SL_NO_ADDRESS */
    sl_view view;
} sl_place;

#define SL_NO_ADDRESS UINT64_MAX

enum { SL_PLACE_BITS = 12 };

/* Set `code`, and zero the rest. */
typedef struct sl_functions {
    const sl_code *code;
    sl_arena arena;
    sl_function **items; /* by id */
    size_t count;
    size_t target_count;
    sl_index index;
    sl_code_cursor cursor;
    sl_place *recent;
} sl_functions;

void sl_functions_free(sl_functions *functions);

/* These give NULL only where memory runs out. A place lasts until the next call. */
const sl_place *sl_function_at(sl_functions *functions, sl_view view, uint64_t address,
                               sl_error *error);
const sl_function *sl_function_called_at(sl_functions *functions, const sl_place *place,
                                         uint64_t address, sl_error *error);
const sl_function *sl_function_of_exception(sl_functions *functions, const sl_exception *exception,
                                            sl_error *error);
const sl_function *sl_function_of_symbol(sl_functions *functions, const sl_elf *elf,
                                         const sl_symbol *symbol, sl_error *error);

/* "[vector]", for a range that is one A32 instruction in a table at either usual address. */
const sl_function *sl_function_of_vector(sl_functions *functions, sl_error *error);

static inline bool sl_may_be_vector(const sl_range *range)
{
    uint64_t table = range->start & ~UINT64_C(0x1F);
    return range->count == 1 && range->isa == SL_ISA_A32 && (!table || table == 0xFFFF0000);
}

/* Static functions can share a name. */
enum { SL_MAX_NAMESAKES = 16 };

typedef struct sl_namesakes {
    const sl_function *items[SL_MAX_NAMESAKES];
    size_t count;
} sl_namesakes;

/* Finds the functions with this name or alias, whether or not they ran. Where there is none it
 * fails, with the nearest names, or with how to give symbols if the trace has none. */
bool sl_functions_named(sl_functions *functions, const char *name, sl_namesakes *found,
                        sl_error *error);

/* Offers the name of every function. */
void sl_functions_suggest(sl_functions *functions, sl_suggestions *nearest);

static inline bool sl_namesakes_include(const sl_namesakes *namesakes, const sl_function *function)
{
    for (size_t i = 0; i < namesakes->count; i++)
        if (namesakes->items[i] == function)
            return true;
    return false;
}

/* What to tell a user whose trace has none. */
#define SL_NOTHING_FOLLOWED \
    "No instruction could be followed: the warnings say why, and --elf FILE gives missing code.\n"
#define SL_LINE_ADVICE "build the program with -g, and give it with --elf FILE"

#endif
