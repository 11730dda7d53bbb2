#include "output/answers/answer.h"

#include "analysis/pass.h"
#include "output/json.h"

void sl_json_put_provenance(sl_text *text, const sl_trace *trace)
{
    sl_json_bool_member(text, "simulated", sl_trace_is_simulated(trace));
    sl_json_open_member(text, "warnings", '[');
    sl_json_put_warnings(text, trace->warnings.items, trace->warnings.count);
    sl_put_char(text, ']');
}

void sl_put_simulated(sl_text *text, const sl_trace *trace)
{
    if (sl_trace_is_simulated(trace))
        sl_put(text, "This capture is simulated: it did not come from hardware.\n");
}

void sl_put_filtered(sl_text *text, const sl_trace *trace)
{
    const sl_saved_setting *filter = sl_trace_filter(trace);
    if (!filter)
        return;
    sl_put(text, "The trace is filtered by ");
    sl_put_setting(text, filter);
    sl_put(text, ": more may have run than is shown.\n");
}

bool sl_write_answer(sl_text *text, const sl_trace *trace, sl_destination to, sl_error *error)
{
    return sl_write_whole(text, (const sl_files *[]){&trace->files, NULL}, to, error);
}
