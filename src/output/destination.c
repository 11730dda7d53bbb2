#include "output/destination.h"

#include "capture/writer.h"

bool sl_destination_open(sl_outfile *out, const sl_files *const *inputs, sl_destination to,
                         sl_error *error)
{
    for (; to.path && *inputs; inputs++)
        if (sl_files_contain(*inputs, to.path))
            return sl_fail(error, "will not write %s: it is one of the inputs", to.path);
    return (!to.path || sl_snapshot_check_spared(to.path, error)) &&
           sl_outfile_open(out, to.path, to.fd, error);
}

bool sl_destination_write(sl_outfile *out, sl_text *text, sl_error *error)
{
    size_t size = text->size;
    text->size = 0;
    return text->failed ? sl_fail_memory(error) : sl_outfile_write(out, text->bytes, size, error);
}

bool sl_write_whole(sl_text *text, const sl_files *const *inputs, sl_destination to,
                    sl_error *error)
{
    sl_outfile out;
    bool done = sl_destination_open(&out, inputs, to, error) &&
                sl_outfile_close(&out, sl_destination_write(&out, text, error), error);
    sl_text_free(text);
    return done;
}

bool sl_check_text_or_json(sl_format format, sl_error *error)
{
    return format == SL_FORMAT_TEXT || format == SL_FORMAT_JSON ||
           sl_fail_as(error, SL_ERROR_USAGE, "this is written as text or as JSON");
}
