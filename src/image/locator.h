/* Names for addresses. A locator serves one thread. */
#ifndef SL_IMAGE_LOCATOR_H
#define SL_IMAGE_LOCATOR_H

#include "base/text.h"
#include "image/code.h"

#include <sightline/trace.h>

/* Set the first three fields, and zero the rest. */
typedef struct sl_locator {
    const sl_code *code;
    const sl_source_map *source_maps;
    size_t source_map_count;
    sl_code_cursor cursor;
    sl_text mapped_path;
} sl_locator;

void sl_locator_free(sl_locator *locator);

static inline bool sl_is_separator(char c)
{
    return c == '/' || c == '\\';
}

/* The strings that these give last until the next call. */
const char *sl_locator_map_path(sl_locator *locator, const char *path);
sl_location sl_locator_find(sl_locator *locator, sl_view view, uint64_t address, bool with_line);

#endif
