/* What the answer to every question holds. */
#ifndef SL_OUTPUT_ANSWERS_ANSWER_H
#define SL_OUTPUT_ANSWERS_ANSWER_H

#include "analysis/pass.h"
#include "output/destination.h"
#include "timeline/trace.h"

/* The members `simulated` and `warnings`. */
void sl_json_put_provenance(sl_text *text, const sl_trace *trace);

/* A line that says so, if the capture is simulated. */
void sl_put_simulated(sl_text *text, const sl_trace *trace);

/* Another, if a filter was recorded. */
void sl_put_filtered(sl_text *text, const sl_trace *trace);

/* Writes a text that was made in one piece, never over one of the trace's files; and frees it. */
bool sl_write_answer(sl_text *text, const sl_trace *trace, sl_destination to, sl_error *error);

#endif
