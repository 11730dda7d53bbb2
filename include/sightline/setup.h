/* From settings to a checked plan of register steps. */
#ifndef SIGHTLINE_SETUP_H
#define SIGHTLINE_SETUP_H

#include <sightline/platform.h>

typedef struct sl_plan sl_plan;

/* Fixed, since it comes in arrays. */
typedef struct sl_settings {
    const char *text; /* the path of an XML file, or BLOCK.NAME=VALUE */
    bool is_file;
} sl_settings;

/* Zero is the default of every field but the first. */
typedef struct sl_plan_options {
    size_t size;                 /* sizeof(sl_plan_options) */
    const sl_settings *settings; /* the later wins */
    size_t settings_count;
    const sl_image *images; /* ELF files, whose symbols may stand for addresses */
    size_t image_count;
    bool has_pid; /* trace this Linux process alone */
    uint32_t pid;
} sl_plan_options;

/* Touches no hardware. Bad settings still give a plan, with problems and no steps. The platform
 * must outlive the plan. */
SL_API sl_plan *sl_plan_make(const sl_platform *platform, const sl_plan_options *options,
                             sl_error *error);
SL_API void sl_plan_free(sl_plan *plan);

/* A note, such as how long the buffer lasts, is no fault, and may have several lines. */
SL_API const char *sl_plan_problem_at(const sl_plan *plan, size_t index);
SL_API const sl_warning *sl_plan_warning_at(const sl_plan *plan, size_t index);
SL_API const sl_warning *sl_plan_note_at(const sl_plan *plan, size_t index);

/* Runs a plan on the log target, which programs nothing: as text, a line for each step; as JSON,
 * the whole plan. Fails if the plan has a problem. */
SL_API bool sl_write_plan(const sl_plan *plan, sl_format format, sl_destination to,
                          sl_error *error);

/* Every setting of a platform at its default, as a settings file. */
SL_API bool sl_write_template(const sl_platform *platform, sl_destination to, sl_error *error);

/* Every setting of every kind of component, as Markdown. */
SL_API bool sl_write_settings_reference(sl_destination to, sl_error *error);

#endif
