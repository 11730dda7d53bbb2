/* Reading a point, and explaining one that is not found. */
#include "analysis/point.h"

#include "base/ending.h"

#include <ctype.h>
#include <strings.h>

static const struct form {
    const char *word;
    unsigned kind;
    sl_access access;
    bool needs_name;
} forms[] = {
    {"exception", SL_POINT_EXCEPTION, SL_ACCESS_UNKNOWN, false},
    {"marker", SL_POINT_MARKER, SL_ACCESS_UNKNOWN, false},
    {"trigger", SL_POINT_TRIGGER, SL_ACCESS_UNKNOWN, false},
    {"gap", SL_POINT_GAP, SL_ACCESS_UNKNOWN, false},
    {"function", SL_POINT_ENTRY, SL_ACCESS_UNKNOWN, true},
    {"return", SL_POINT_RETURN, SL_ACCESS_UNKNOWN, true},
    {"pc", SL_POINT_INSTRUCTION, SL_ACCESS_UNKNOWN, true},
    {"read", SL_POINT_ACCESS, SL_ACCESS_READ, true},
    {"write", SL_POINT_ACCESS, SL_ACCESS_WRITE, true},
    {"access", SL_POINT_ACCESS, SL_ACCESS_UNKNOWN, true},
};

static bool start(sl_point *point, sl_lexicon *lexicon, const char *text, sl_error *error)
{
    text = sl_arena_printf(&lexicon->arena, error, "%s", text);
    if (!text)
        return false;
    *point = (sl_point){.lexicon = lexicon, .text = text, .name = text};
    size_t size = strcspn(text, ":");
    for (const struct form *form = forms; form < forms + SL_COUNT(forms); form++) {
        if (strlen(form->word) != size || strncasecmp(text, form->word, size) != 0 ||
            (form->needs_name && !text[size]) || (text[size] && text[size + 1] == ':'))
            continue;
        point->kinds = form->kind;
        point->access = form->access;
        point->name = text[size] ? text + size + 1 : NULL;
    }
    point->has_number = point->name && sl_parse_number(point->name, &point->number);
    return !point->name || point->name[0] ||
           sl_fail_as(error, SL_ERROR_USAGE, "'%s' needs a name or a number", text);
}

/* Answers write a place in a variable as "table+0x8", which as a range is its first 8 bytes. */
static void note_size_like_offset(const sl_point *point, const char *range)
{
    uint64_t offset;
    const sl_object *variable = sl_variable_holding(point->lexicon, point->addresses.low, &offset);
    uint64_t size = point->addresses.high - point->addresses.low + 1;
    size_t length = strcspn(range, "+");
    if (variable && range[length] && size < variable->size && strlen(variable->name) == length &&
        strncmp(range, variable->name, length) == 0)
        sl_add_note(point->lexicon,
                    "'%s' is the first %ju byte%s of %s; for the place at that offset, give 0x%jx",
                    range, (uintmax_t)size, sl_plural(size), variable->name,
                    (uintmax_t)point->addresses.high + 1);
}

static bool finish_access(sl_point *point, sl_error *error)
{
    int size = (int)strcspn(point->name, "@");
    const char *range = sl_arena_printf(&point->lexicon->arena, error, "%.*s", size, point->name);
    if (point->name[size]) {
        point->excludes_master = point->name[size + 1] == '!';
        point->master = point->name + size + 1 + point->excludes_master;
    }
    point->kinds |= SL_POINT_ACCESS;
    if (!range || !sl_parse_addresses(point->lexicon, range, &point->addresses, error))
        return false;
    note_size_like_offset(point, range);
    return true;
}

bool sl_point_parse_access(sl_point *point, sl_lexicon *lexicon, const char *text, sl_error *error)
{
    if (!start(point, lexicon, text, error))
        return false;
    if (point->kinds != SL_POINT_ACCESS)
        *point = (sl_point){.lexicon = lexicon, .text = point->text, .name = point->text};
    return finish_access(point, error);
}

static bool finish_line(sl_point *point, sl_error *error)
{
    sl_lexicon *lexicon = point->lexicon;
    sl_trace *trace = lexicon->pass->trace;
    point->kinds = SL_POINT_INSTRUCTION;
    point->line = sl_arena_array(&lexicon->arena, 1, sizeof *point->line, error);
    return point->line &&
           sl_find_line_starts(&point->line->starts, point->name, trace->code.elves,
                               trace->code.elf_count, &trace->locator, &lexicon->arena, error);
}

/* The code that SYMBOL or SYMBOL+OFFSET names, as answers write it; or NULL. */
static const sl_object *code_named(const sl_point *point, uint64_t *offset)
{
    sl_lexicon *lexicon = point->lexicon;
    size_t size = strcspn(point->name, "+");
    *offset = 0;
    if (point->name[size] && !sl_parse_number(point->name + size + 1, offset))
        return NULL;
    sl_put_bytes(&lexicon->scratch, point->name, size);
    const sl_object *object = sl_object_named(&lexicon->objects, sl_keep_scratch(lexicon), NULL);
    return object && object->is_code ? object : NULL;
}

static bool finish_code(sl_point *point, sl_error *error)
{
    uint64_t offset;
    const sl_object *object = code_named(point, &offset);
    if (!object)
        return sl_fail_as(error, SL_ERROR_USAGE,
                          "'%s' needs an address, FILE:LINE, or a symbol of code with any +OFFSET",
                          point->text);
    for (const sl_object *other = object; other;
         other = sl_object_named(&point->lexicon->objects, object->name, other))
        if (other->address != object->address)
            return sl_fail(error, "'%s' is at both 0x%jx and 0x%jx; give the address", object->name,
                           (uintmax_t)object->address, (uintmax_t)other->address);
    point->kinds = SL_POINT_INSTRUCTION;
    point->number = object->address + offset;
    return true;
}

/* Exceptions and the lines of text channels have no list of names, so they take what is left. */
static bool finish_bare_word(sl_point *point, sl_error *error)
{
    sl_lexicon *lexicon = point->lexicon;
    const sl_markers *markers = &lexicon->pass->trace->markers;
    const sl_object *object = sl_object_named(&lexicon->objects, point->name, NULL);
    sl_error absent;
    uint64_t offset;
    if (sl_names_include(&markers->values, point->name) ||
        sl_names_include(&markers->channels, point->name) ||
        (point->has_number && sl_name_of(&markers->values, point->number))) {
        point->kinds = SL_POINT_MARKER;
    } else if (sl_functions_named(&lexicon->pass->functions, point->name, &point->functions,
                                  &absent)) {
        point->kinds = SL_POINT_ENTRY;
    } else if (code_named(point, &offset)) {
        return finish_code(point, error);
    } else if (sl_is_source_line(point->name)) {
        return finish_line(point, error);
    } else if (object || isdigit((unsigned char)point->name[0]) || strpbrk(point->name, "+@") ||
               strstr(point->name, "..")) {
        point->kinds = point->has_number ? SL_POINT_INSTRUCTION : 0;
        return finish_access(point, error);
    } else {
        point->kinds = SL_POINT_EXCEPTION | SL_POINT_MARKER;
    }
    return true;
}

bool sl_point_parse(sl_point *point, sl_lexicon *lexicon, const char *text, sl_error *error)
{
    if (!start(point, lexicon, text, error))
        return false;
    if (point->kinds == SL_POINT_ACCESS)
        return finish_access(point, error);
    if (point->kinds & (SL_POINT_ENTRY | SL_POINT_RETURN))
        return sl_functions_named(&lexicon->pass->functions, point->name, &point->functions, error);
    if (point->kinds == SL_POINT_INSTRUCTION && !point->has_number)
        return (sl_is_source_line(point->name) ? finish_line : finish_code)(point, error);
    return point->kinds || finish_bare_word(point, error);
}

const char *sl_point_absent_master(const sl_point *point)
{
    sl_lexicon *lexicon = point->lexicon;
    sl_suggestions nearest = {.typed = point->master};
    if (!point->master)
        return NULL;
    for (size_t i = 0; i < lexicon->master_count; i++) {
        if (sl_point_names_master(point, lexicon->masters[i]))
            return NULL;
        sl_suggest(&nearest, lexicon->masters[i]->name);
    }
    sl_put_format(&lexicon->scratch, "no master '%s'", point->master);
    sl_put_suggestions(&lexicon->scratch, &nearest);
    return sl_keep_scratch(lexicon);
}

void sl_point_add_notes(const sl_point *point)
{
    const char *absent = point->excludes_master ? sl_point_absent_master(point) : NULL;
    if (absent)
        sl_add_note(point->lexicon, "'%s' leaves nothing out, having met %s", point->text, absent);
    sl_line_doubts doubts = point->line ? point->line->doubts : (sl_line_doubts){0};
    if (doubts.files[0])
        sl_add_note(point->lexicon,
                    "'%s' stands for both %s and %s; for one, give more of its path", point->text,
                    doubts.files[0], doubts.files[1]);
    if (doubts.has_parts)
        sl_add_note(point->lexicon,
                    "the compiler has copied or split '%s', and each part that runs counts as an "
                    "occurrence; for one part, give its address",
                    point->text);
    if (doubts.has_condition)
        sl_add_note(point->lexicon,
                    "'%s' starts with an instruction that has a condition, and counts even where "
                    "that failed; build with -O0, or give a function that it calls",
                    point->text);
    if (doubts.has_calls)
        sl_add_note(point->lexicon,
                    "one occurrence of '%s' makes several calls; if it is a loop that the "
                    "compiler unrolled, give the function that it calls",
                    point->text);
}

static void offer_names(const sl_point *point, sl_suggestions *nearest)
{
    const sl_lexicon *lexicon = point->lexicon;
    const sl_markers *markers = &lexicon->pass->trace->markers;
    sl_functions *functions = &lexicon->pass->functions;
    for (size_t i = 0; (point->kinds & SL_POINT_MARKER) && i < markers->values.count; i++)
        sl_suggest(nearest, markers->values.items[i].name);
    for (size_t i = 0; (point->kinds & SL_POINT_MARKER) && i < markers->channels.count; i++)
        sl_suggest(nearest, markers->channels.items[i].name);
    for (size_t i = 0; (point->kinds & SL_POINT_EXCEPTION) && i < functions->count; i++) {
        const char *name = functions->items[i]->name;
        if (functions->items[i]->kind != SL_FUNCTION_EXCEPTION)
            continue;
        sl_put_bytes(&point->lexicon->scratch, name + 1, strlen(name) - strlen("[]"));
        sl_suggest(nearest, sl_keep_scratch(point->lexicon));
    }
    if (point->name != point->text)
        return;
    sl_functions_suggest(functions, nearest);
    for (size_t i = 0; i < lexicon->objects.count; i++)
        sl_suggest(nearest, lexicon->objects.items[i].name);
    if (strlen(point->name) > strlen("exception") / 2)
        sl_suggest(nearest, "exception");
}

static bool is_unknown_name(const sl_point *point)
{
    const sl_markers *markers = &point->lexicon->pass->trace->markers;
    return (point->kinds & (SL_POINT_EXCEPTION | SL_POINT_MARKER)) && point->name &&
           !point->has_number && !sl_names_include(&markers->values, point->name) &&
           !sl_names_include(&markers->channels, point->name);
}

static void put_unknown_name(sl_text *text, const sl_point *point, unsigned present)
{
    const sl_trace *trace = point->lexicon->pass->trace;
    bool is_bare = point->name == point->text;
    sl_suggestions nearest = {.typed = point->name};
    offer_names(point, &nearest);
    sl_put_format(text, "%s has no %s '%s'", sl_keep_extent(point->lexicon),
                  is_bare                           ? "marker, symbol or exception"
                  : point->kinds == SL_POINT_MARKER ? "marker"
                                                    : "exception",
                  point->name);
    sl_put_suggestions(text, &nearest);
    if (is_bare && (present & SL_POINT_OF_CORE) && !sl_code_has_symbols(&trace->code))
        sl_put(text, "; it has no symbols at all: " SL_SYMBOL_ADVICE);
    else if (is_bare && (present & SL_POINT_INSTRUCTION))
        sl_put(text, "; for a function that was inlined, give FILE:LINE");
    if ((point->kinds & present & SL_POINT_MARKER) && !trace->markers.values.count)
        sl_put(text, "; its markers have no names: give them with --markers FILE");
}

static void put_absent(sl_text *text, const sl_point *point, unsigned present)
{
    bool is_bare_number = point->has_number && point->name == point->text;
    if (point->kinds == SL_POINT_EXCEPTION && !point->name)
        sl_put_format(text, "%s has no exception", sl_keep_extent(point->lexicon));
    else
        sl_put_format(text, "'%s' does not occur in %s", point->text,
                      sl_keep_extent(point->lexicon));
    if (is_bare_number && (present & ~point->kinds & SL_POINT_MARKER))
        sl_put_format(text, " as an address; for a marker's value, give marker:%s", point->text);
    const char *absent = point->excludes_master ? NULL : sl_point_absent_master(point);
    if (absent)
        sl_put_format(text, ", which has %s", absent);
    else if ((point->kinds & present & SL_POINT_ACCESS) && !is_bare_number)
        sl_put(text, "; " SL_UNSEEN_ADVICE);
}

/* A fault that no handler took, or a trigger from outside the cores, leaves no event. */
static const char *recorded_end(const sl_point *point, sl_end_cause cause)
{
    const sl_trace *trace = point->lexicon->pass->trace;
    const sl_recording *recording = &trace->captures[0].recording;
    return sl_end_named(recording->end) == cause && !sl_trace_is_narrowed(trace)
               ? recording->end_text
               : NULL;
}

bool sl_point_fail_absent(const sl_point *point, unsigned present, sl_error *error)
{
    unsigned lacking = point->kinds & present ? 0 : point->kinds;
    sl_text text = {0};
    bool is_fault = is_unknown_name(point) && (point->kinds & SL_POINT_EXCEPTION) &&
                    strcasecmp(point->name, "fault") == 0;
    const char *end = is_fault                           ? recorded_end(point, SL_END_FAULT)
                      : point->kinds == SL_POINT_TRIGGER ? recorded_end(point, SL_END_TRIGGER)
                                                         : NULL;
    if (is_fault && !(present & SL_POINT_EXCEPTION))
        lacking = SL_POINT_EXCEPTION;
    if (end && !(lacking & SL_POINT_OF_CORE))
        sl_put_format(&text,
                      "the run ended when %s, but that left no event in %s; for what led to the "
                      "end, use history without --before",
                      end, sl_keep_extent(point->lexicon));
    else if (is_fault && !lacking)
        sl_put_format(&text, "%s has no fault; for any exception, give 'exception'",
                      sl_keep_extent(point->lexicon));
    else if (!is_fault && is_unknown_name(point) && (!lacking || point->name == point->text))
        put_unknown_name(&text, point, present);
    else if (lacking & SL_POINT_OF_CORE)
        sl_put_format(&text, "'%s' needs instruction trace, and there is none; %s", point->text,
                      sl_advice_for(point->lexicon, SL_SOURCE_CORE, SL_CORE_ADVICE));
    else if (lacking & SL_POINT_MARKER)
        sl_put_format(&text, "'%s' needs STM or ITM trace, and there is none; %s", point->text,
                      sl_advice_for(point->lexicon, SL_SOURCE_SOFTWARE, SL_MARKER_ADVICE));
    else if (lacking & SL_POINT_ACCESS)
        sl_put_format(&text, "'%s' needs bus or data trace, and there is none; %s", point->text,
                      sl_advice_for(point->lexicon, SL_SOURCE_BUS, SL_BUS_ADVICE));
    else
        put_absent(&text, point, present);
    sl_fail(error, "%s", sl_text_string(&text));
    sl_text_free(&text);
    return false;
}
