/* The names that a question uses and its answer gives: of code, variables, markers and bus masters.
 * It also holds the answer's memory. Where that runs out, the pass fails, and the functions here
 * give NULL or an empty string. */
#ifndef SL_ANALYSIS_LEXICON_H
#define SL_ANALYSIS_LEXICON_H

#include "analysis/pass.h"
#include "analysis/when.h"
#include "image/objects.h"

typedef struct sl_translation {
    uint64_t virtual;
    uint64_t physical;
    uint64_t size;
} sl_translation;

/* The same one on every bus that gives it the same name. */
typedef struct sl_master {
    const char *name;
    unsigned index; /* from 0 */
    unsigned number;
    int core; /* or -1 */
    bool is_named;
} sl_master;

enum { SL_MAX_MASTERS = 1024 };

typedef struct sl_lexicon {
    sl_pass *pass;
    sl_arena arena;
    sl_objects objects;
    sl_translation *translations;
    size_t translation_count;
    sl_master **masters;
    size_t master_count;
    sl_index master_places;
    const char **notes; /* what the answer leaves out or allows for */
    size_t note_count;
    sl_text scratch; /* see sl_keep_scratch() */
} sl_lexicon;

/* Free it even where this fails. */
bool sl_lexicon_begin(sl_lexicon *lexicon, sl_pass *pass, const char *const *maps, size_t map_count,
                      sl_error *error);
void sl_lexicon_free(sl_lexicon *lexicon);

#define SL_NEW(lexicon, type, count) \
    ((type *)sl_arena_array(&(lexicon)->arena, count, sizeof(type), &(lexicon)->pass->failure))

/* Adds a zeroed item to an array, and gives its address. */
#define SL_GROW(lexicon, type, array, count)                                      \
    ((type *)sl_arena_append(&(lexicon)->arena, &(array), &(count), sizeof(type), \
                             &(lexicon)->pass->failure))

/* Gives a lasting copy of what was written to `scratch`, and empties that. */
const char *sl_keep_scratch(sl_lexicon *lexicon);
const char *sl_keep_core_name(sl_lexicon *lexicon, unsigned source);

SL_PRINTF(2) void sl_add_note(sl_lexicon *lexicon, const char *format, ...);

/* Keeps what sl_put_advice() writes. */
const char *sl_advice_for(sl_lexicon *lexicon, sl_source_role role, const char *otherwise);

/* "the trace", with what it leaves out and no warning tells of: for saying that it lacks a thing.
 */
const char *sl_keep_extent(sl_lexicon *lexicon);

/* The address of an instruction, with the view that it ran in. */
typedef struct sl_pc {
    uint64_t address;
    sl_view view;
    bool is_known;
} sl_pc;

sl_site sl_site_at(sl_lexicon *lexicon, sl_pc pc);

/* The call that returns to `pc`. */
sl_site sl_site_before(sl_lexicon *lexicon, sl_pc pc);

/* Gives the first instruction of a range, and takes it off. False at the end, or with no code. */
bool sl_take_instruction(const sl_code *code, sl_code_cursor *cursor, sl_event *range,
                         sl_instruction *instruction);
sl_pc sl_last_instruction(const sl_code *code, const sl_event *range);

/* One line of a listing: an instruction, or the range that it becomes where there is no code. */
bool sl_is_listed_instruction(const sl_trace *trace, const sl_event *event);

/* The text that a listing gives an instruction, or else `otherwise`. */
const char *sl_listed_instruction(const sl_trace *trace, const sl_event *event,
                                  const char *otherwise);

/* With no map at all, the two kinds of address are the same. */
uint64_t sl_physical(const sl_lexicon *lexicon, uint64_t virtual);
bool sl_is_translated(const sl_lexicon *lexicon, uint64_t physical);
const sl_object *sl_variable_holding(const sl_lexicon *lexicon, uint64_t physical,
                                     uint64_t *offset);

/* "table+0x8", or NULL. */
const char *sl_keep_variable(sl_lexicon *lexicon, uint64_t physical);

/* Reads ADDRESS, START..END, START+SIZE or a variable, as physical addresses. */
bool sl_parse_addresses(const sl_lexicon *lexicon, const char *text, sl_interval *addresses,
                        sl_error *error);

/* Of a bus event or of data trace; NULL where it is not known, or is past the limit. */
const sl_master *sl_master_of(sl_lexicon *lexicon, const sl_event *event);

/* A write to an STM or ITM port. It is named by its value, or else by its channel. */
typedef struct sl_marker {
    const char *name; /* or NULL */
    const char *channel_name;
    uint64_t value;
    bool has_value;
    bool is_variable; /* only its channel has a name, so its values are data */
} sl_marker;

bool sl_marker_of(const sl_trace *trace, const sl_event *event, sl_marker *marker);
void sl_put_marker(sl_text *text, const sl_marker *marker);

/* The same in every trace for markers that sl_put_marker() writes alike. */
uint64_t sl_marker_key(const sl_marker *marker);

#endif
