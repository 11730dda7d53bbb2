/* Filling the capture's folder. */
#include "base/checksum.h"
#include "event/markers.h"
#include "event/time.h"
#include "platform/write_xml.h"
#include "setup/record/saved_plan.h"
#include "setup/record/session.h"

static bool save_markers(sl_session *session, sl_error *error)
{
    if (!session->options->markers)
        return true;
    const sl_file *file = sl_files_map(&session->files, session->options->markers, error);
    if (file && sl_markers_read(&(sl_markers){0}, file, &session->arena, error))
        session->markers_name = sl_snapshot_copy(&session->writer, "markers", file, error);
    return session->markers_name;
}

static bool save_descriptions(sl_session *session, sl_error *error)
{
    for (size_t i = 0; i < session->options->description_count; i++) {
        const sl_file *file =
            sl_files_map(&session->files, session->options->descriptions[i], error);
        const char *name =
            file ? sl_snapshot_copy(&session->writer, "description", file, error) : NULL;
        if (!name)
            return false;
        sl_put_format(&session->description_names, "%s\n", name);
    }
    return true;
}

static void put_platform(sl_text *text, sl_session *session)
{
    sl_put_platform_xml(text, session->platform);
}

static void put_settings(sl_text *text, sl_session *session)
{
    if (session->plan)
        sl_put_resolved_settings(text, session->plan);
    else if (session->saved)
        sl_put(text, sl_text_string(&session->saved->settings));
}

static void put_command(sl_text *text, sl_session *session)
{
    const sl_record_options *options = session->options;
    for (size_t i = 0; i < options->command_line_count; i++) {
        sl_put_shell_word(text, options->command_line[i]);
        sl_put_char(text, i + 1 < options->command_line_count ? ' ' : '\n');
    }
}

static void put_note(sl_text *text, sl_session *session)
{
    if (session->options->note)
        sl_put_format(text, "%s\n", session->options->note);
}

static void put_state(sl_text *text, sl_session *session)
{
    sl_put_state(text, &session->state);
}

/* No file is made for an empty text. */
static bool save_text(sl_session *session, const char *name, void (*put)(sl_text *, sl_session *),
                      sl_error *error)
{
    sl_text text = {0};
    put(&text, session);
    bool done =
        (!text.size && !text.failed) || sl_snapshot_add_text(&session->writer, name, &text, error);
    sl_text_free(&text);
    return done;
}

bool sl_session_save_inputs(sl_session *session, sl_error *error)
{
    if (session->options->clock_hz > SL_MAX_CLOCK_HZ)
        return sl_fail_as(error, SL_ERROR_USAGE, "a clock frequency above 16 GHz, the limit");
    return sl_session_save_images(session, error) && save_markers(session, error) &&
           save_descriptions(session, error) &&
           save_text(session, "platform.xml", put_platform, error) &&
           save_text(session, "settings.txt", put_settings, error) &&
           save_text(session, "command.txt", put_command, error) &&
           save_text(session, "note.txt", put_note, error);
}

static bool save_buffer(sl_session *session, sl_error *error)
{
    sl_outfile file;
    return sl_outfolder_add(&session->writer.folder, SL_TRACE_FILE, &file, error) &&
           sl_outfile_close(&file, session->driver->drain(session, &file, error), error);
}

/* It tells a file that was damaged later. A capture can do without. */
static void take_checksum(sl_session *session)
{
    sl_error ignored;
    const char *path = sl_arena_printf(&session->arena, &ignored, "%s/" SL_TRACE_FILE,
                                       session->writer.folder.temporary);
    const sl_file *file = path ? sl_files_open(&session->files, path, &ignored) : NULL;
    session->has_checksum = file && sl_file_crc32(file, &session->crc32, &ignored);
}

/* The buffer is read last, since reading may empty it: what can fail for want of room has then
 * been written. */
bool sl_session_save_trace(sl_session *session, sl_error *error)
{
    const sl_driver *driver = session->driver;
    if (!driver->inspect(session, error) || (driver->stop && !driver->stop(session, error)) ||
        !save_text(session, "state.ini", put_state, error) ||
        !sl_session_save_dumped_code(session, error) || !sl_session_save_linux(session, error) ||
        !sl_session_save_index(session, error) || !sl_session_save_facts(session, error))
        return false;
    sl_buffer_fill fill = session->fill;
    uint64_t bytes = session->bytes;
    if (!save_buffer(session, error))
        return false;
    take_checksum(session);
    return sl_session_save_facts(session, error) ||
           (fill == session->fill && bytes == session->bytes);
}
