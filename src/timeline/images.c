/* Gathering the code of a trace, from its captures and from the user. */
#include "image/load.h"
#include "timeline/mappings.h"
#include "timeline/trace.h"

#include <sys/stat.h>

static bool load_core(sl_code *code, const sl_core *core, unsigned capture_index, sl_error *error)
{
    /* A microcontroller beside application cores has a memory map of its own. */
    unsigned family = 2 * capture_index + (core->profile == SL_PROFILE_M);
    unsigned index = (unsigned)code->core_count;
    if (!sl_code_add_core(code, family, error))
        return false;
    for (size_t i = 0; i < core->dump_count; i++) {
        const sl_dump *dump = &core->dumps[i];
        sl_region region = {.file = dump->file,
                            .offset = dump->offset,
                            .address = dump->address,
                            .size = dump->size,
                            .rank = SL_RANK_DUMP,
                            .scope = dump->scope,
                            .core = index};
        if (!sl_code_load_dump(code, region, error))
            return false;
    }
    return true;
}

static bool load_image(sl_trace *trace, const sl_image *image, sl_error *error)
{
    const sl_file *file = sl_files_map(&trace->files, image->path, error);
    if (!file)
        return false;
    if (image->is_elf)
        return sl_code_load_elf(&trace->code, file, image->address, &trace->warnings, error);
    if (!file->size)
        return sl_fail(error, "%s: the file is empty", file->path);
    sl_region region = {.file = file,
                        .address = image->address,
                        .size = file->size,
                        .rank = SL_RANK_GIVEN,
                        .scope = {.spaces = SL_ALL_SPACES}};
    sl_warn_of_conflict(&trace->code, &region, &trace->warnings);
    return sl_code_load_dump(&trace->code, region, error);
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool sl_trace_load_code(sl_trace *trace, const sl_options *options, unsigned *first_cores,
                        sl_error *error)
{
    for (unsigned i = 0; i < trace->capture_count; i++) {
        const sl_capture *capture = &trace->captures[i];
        first_cores[i] = (unsigned)trace->code.core_count;
        for (size_t core = 0; core < capture->core_count; core++)
            if (!load_core(&trace->code, &capture->cores[core], i, error))
                return false;
        if (!load_core(&trace->code, &(sl_core){0}, i, error))
            return false;
        sl_finder finder = {.recorded = capture->system,
                            .symfs = options->symfs,
                            .code = &trace->code,
                            .files = &trace->files,
                            .warnings = &trace->warnings,
                            .error = error};
        if (capture->system && options->symfs && !is_folder(options->symfs))
            sl_warn(&trace->warnings, "image-missing",
                    "--symfs %s is not a folder, so no code is found there", options->symfs);
        if (capture->system && !sl_load_system(&finder, capture, first_cores[i]))
            return false;
    }
    for (size_t i = options->image_count; i-- > 0;)
        if (!load_image(trace, &options->images[i], error))
            return false;
    sl_code_finish(&trace->code);
    return true;
}
