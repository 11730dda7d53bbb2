/* From symptoms to their causes, for a capture or a live target. */
#ifndef SIGHTLINE_DOCTOR_H
#define SIGHTLINE_DOCTOR_H

#include <sightline/platform.h>

typedef struct sl_diagnosis sl_diagnosis;

/* May grow. */
typedef struct sl_diagnosis_finding {
    const char *code;    /* stable, such as "funnel-port-off" */
    const char *symptom; /* such as "No trace" */
    const char *cause;
    const char *fix;
    const char *const *sources; /* the names of those that it affects */
    size_t source_count;
    const char *const *evidence;
    size_t evidence_count;
} sl_diagnosis_finding;

/* The options name one capture; all of it is checked, whatever they select. Trace that cannot be
 * decoded is a finding; only a capture that cannot be read is an error. */
SL_API sl_diagnosis *sl_diagnose_capture(const sl_options *options, sl_error *error);

/* Reads the registers of whatever has power, and writes none. */
SL_API sl_diagnosis *sl_diagnose_target(const sl_platform *platform,
                                        const sl_target_options *target, sl_error *error);
SL_API void sl_diagnosis_free(sl_diagnosis *diagnosis);

/* A note is no fault: it says what was seen or not checked. */
SL_API const sl_diagnosis_finding *sl_diagnosis_finding_at(const sl_diagnosis *diagnosis,
                                                           size_t index);
SL_API const char *sl_diagnosis_note_at(const sl_diagnosis *diagnosis, size_t index);

SL_API bool sl_write_diagnosis(const sl_diagnosis *diagnosis, sl_format format, sl_destination to,
                               sl_error *error);

#endif
