/* How a capture came to be: for recording.ini, and for the user. */
#include "event/warnings.h"
#include "setup/record/session.h"
#include "target/board_wire.h"

#include <inttypes.h>

enum { MAX_REGIONS = 128, MAX_NAMED_SOURCES = 4, BYTES_OF_A_SYNC = 32 /* in frames, at most */ };

const char *sl_end_text(const sl_run_end *end)
{
    return end->text[0] ? end->text : sl_end_clause(end->cause);
}

static void put_fact(sl_text *text, const char *key, const char *value)
{
    if (!value)
        return;
    sl_put_format(text, "%s=", key);
    sl_put_ini_text(text, value);
    sl_put_char(text, '\n');
}

/* Gives each line a key. */
static void put_section(sl_text *text, const char *section, const char *key, const char *lines)
{
    if (lines[0])
        sl_put_format(text, "\n[%s]\n", section);
    for (size_t i = 0, size; (size = strcspn(lines, "\n")); lines += size + 1)
        sl_put_format(text, "%s%zu=%.*s\n", key, i++, (int)size, lines);
}

static void put_range(sl_text *text, const char *kind, uint64_t address, uint64_t size,
                      const char *name)
{
    sl_put_format(text, "%s 0x%" PRIX64 " 0x%" PRIX64 " ", kind, address, size);
    sl_put_ini_word(text, name && name[0] ? name : kind);
    sl_put_char(text, '\n');
}

static size_t ask_map(const sl_connection *connection, sl_wire_region regions[MAX_REGIONS])
{
    size_t count = MAX_REGIONS;
    sl_error ignored;
    return connection->kind && connection->kind->map &&
                   connection->kind->map(connection->registers.self, regions, &count, &ignored)
               ? count
               : 0;
}

static void put_memory(sl_text *text, sl_session *session)
{
    const sl_platform *platform = session->platform;
    sl_wire_region regions[MAX_REGIONS];
    size_t count = ask_map(&session->connection, regions);
    for (sl_wire_region *region = regions; region < regions + count; region++) {
        region->name[sizeof region->name - 1] = '\0';
        put_range(text, region->is_ram ? "ram" : "device", region->address, region->size,
                  region->name);
    }
    for (const sl_memory_region *region = platform->regions;
         region < platform->regions + platform->region_count; region++)
        if (region->is_reserved || !count)
            put_range(text, region->is_reserved ? "reserved" : "ram", region->address, region->size,
                      region->name);
    for (const sl_component *stm = platform->components;
         !count && stm < platform->components + platform->component_count; stm++)
        if (stm->stimulus_size)
            put_range(text, "device", stm->stimulus_address, stm->stimulus_size, stm->name);
    if (session->sink && session->sink->kind == SL_COMPONENT_ETR && session->buffer_size)
        put_range(text, "trace", session->buffer_address, session->buffer_size,
                  session->sink->name);
    sl_put(text, sl_text_string(&session->program_ranges));
}

/* Those that bear on the trace are repeated whenever it is decoded. */
static void put_warnings(sl_text *text, const sl_remarks *warnings)
{
    static const char *const lasting[] = {"source-lost",  "sink-lost",   "not-flushed",
                                          "memory-error", "bad-pointer", "image-conflict"};
    const char *heading = "\n[warnings]\n";
    for (size_t i = 0; i < warnings->count; i++) {
        for (size_t j = 0; j < SL_COUNT(lasting); j++) {
            if (strcmp(warnings->items[i].code, lasting[j]) != 0)
                continue;
            sl_put(text, heading);
            put_fact(text, lasting[j], warnings->items[i].message);
            heading = "";
        }
    }
}

static void put_pairs(sl_text *text, const sl_session *session)
{
    for (size_t i = 0; i < session->pair_count; i++) {
        const sl_clock_pair *pair = &session->pairs[i];
        sl_put_format(text, "%spair%zu=%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
                      i ? "" : "\n[clocks]\n", i, pair->ticks, pair->ns, pair->error,
                      pair->wall_ns);
    }
}

static const char *target_word(const sl_session *session)
{
    if (session->connection.kind)
        return session->connection.kind->name;
    return session->driver == &sl_dump_driver ? "ramdump" : session->target->name;
}

bool sl_session_save_facts(sl_session *session, sl_error *error)
{
    sl_text text = {0};
    sl_text memory = {0};
    sl_put_format(&text, "[recording]\nformat=%d\n", SL_RECORDING_FORMAT);
    put_fact(&text, "sightline", sl_version());
    put_fact(&text, "target", target_word(session));
    put_fact(&text, "platform", session->platform->name);
    if (session->options->repeats_until_failure)
        sl_put_format(&text, "run=%u\n", session->run + 1);
    put_fact(&text, "end", sl_end_word(session->end.cause));
    put_fact(&text, "end_text", sl_end_text(&session->end));
    put_fact(&text, "sink", session->sink ? session->sink->name : NULL);
    sl_put_format(&text, "buffer_size=%" PRIu64 "\n", session->buffer_size);
    sl_put_format(&text, "bytes=%" PRIu64 "\n", session->bytes);
    if (session->has_checksum)
        sl_put_format(&text, "crc32=0x%08" PRIX32 "\n", session->crc32);
    put_fact(&text, "fill", sl_fill_name(session->fill));
    put_fact(&text, "markers", session->markers_name);
    put_section(&text, "descriptions", "file", sl_text_string(&session->description_names));
    put_warnings(&text, &session->report->warnings);
    put_pairs(&text, session);
    put_memory(&memory, session);
    put_section(&text, "memory", "range", sl_text_string(&memory));
    text.failed |= memory.failed;
    bool done = sl_snapshot_add_text(&session->writer, "recording.ini", &text, error);
    sl_text_free(&memory);
    sl_text_free(&text);
    return done;
}

/* Of the kinds before `end`. */
static size_t count_sources(const sl_session *session, sl_component_kind end)
{
    size_t count = 0;
    for (size_t i = 0; i < session->platform->component_count; i++)
        count += session->platform->components[i].kind < end &&
                 sl_session_is_source(session, &session->platform->components[i]);
    return count;
}

static void put_sources(sl_text *text, const sl_session *session)
{
    const sl_platform *platform = session->platform;
    size_t count = count_sources(session, SL_COMPONENT_KINDS);
    if (!count || count > MAX_NAMED_SOURCES) {
        sl_put_format(text, "%zu sources", count);
        return;
    }
    for (size_t i = 0; i < platform->component_count; i++)
        if (sl_session_is_source(session, &platform->components[i]))
            sl_put_format(text, "%s%s", platform->components[i].name, --count ? ", " : "");
}

/* A program on the board ends by itself, so one that the user stopped has likely locked up. */
static bool may_have_failed(const sl_session *session)
{
    return sl_is_failed_run(session->end.cause) ||
           (session->end.cause == SL_END_INTERRUPT &&
            session->connection.kind == &sl_board_connection);
}

static void warn(sl_session *session, const char *quoted_path)
{
    const char *code;
    const char *caveat = sl_fill_caveat(session->fill, &code);
    if (sl_is_programs_fault(session->end.cause))
        sl_report_warning(session->report, SL_NOWHERE, "program-failed", "%s; %s",
                          sl_end_text(&session->end),
                          session->fill == SL_FILL_FULL ? "the buffer was full by then"
                                                        : "the capture ends there");
    if (caveat && session->bytes)
        sl_report_warning(session->report, SL_NOWHERE, code, "%s %s", session->sink->name, caveat);
    if (!session->bytes)
        sl_report_warning(session->report, SL_NOWHERE, "empty",
                          "no trace reached the buffer; 'sightline doctor %s' says why",
                          quoted_path);
    else if (!count_sources(session, SL_COMPONENT_KINDS))
        sl_report_warning(session->report, SL_NOWHERE, "no-source",
                          "no source still has its settings, so nothing can be decoded; collect "
                          "again with the --plan that 'sightline configure --json' writes");
    else if (!session->writer.dump_count && count_sources(session, SL_COMPONENT_STM))
        sl_report_warning(session->report, SL_NOWHERE, "image-missing",
                          "the capture has no code, without which instructions cannot be decoded; "
                          "give --elf, here or when decoding");
}

void sl_session_summarise(sl_session *session, const char *path)
{
    sl_text quoted = {0};
    sl_text text = {0};
    sl_put(&quoted, path[0] == '-' ? "./" : "");
    sl_put_shell_word(&quoted, path);
    const char *name = sl_text_string(&quoted);
    warn(session, name);
    if (session->end.cause == SL_END_LIMIT)
        sl_report_note(
            session->report, "limit",
            "if it had not locked up, raise the board's limit with --board limit=INSTRUCTIONS");
    sl_put(&text, "saved ");
    sl_put_thousands(&text, session->bytes);
    sl_put_format(&text, " byte%s of %strace from ", sl_plural(session->bytes),
                  session->connection.is_simulated ? "simulated " : "");
    put_sources(&text, session);
    sl_put_format(&text, " in %s", name);
    if (session->end.cause != SL_END_COLLECT && !sl_is_programs_fault(session->end.cause))
        sl_put_format(&text, "; it ended when %s", sl_end_text(&session->end));
    sl_report_note(session->report, "saved", "%s", sl_text_string(&text));
    if (session->bytes &&
        session->bytes <= BYTES_OF_A_SYNC * count_sources(session, SL_COMPONENT_KINDS))
        sl_report_note(session->report, "next",
                       "so little may be only syncs, as where a filter or a Start trigger never "
                       "matches; next: sightline doctor %s",
                       name);
    else if (session->bytes)
        sl_report_note(session->report, "next", "next: sightline %s %s, or sightline decode %s",
                       may_have_failed(session) ? "history" : "stats", name, name);
    sl_text_free(&text);
    sl_text_free(&quoted);
}
