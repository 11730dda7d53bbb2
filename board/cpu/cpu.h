/* The board's cores, with their interrupt controller, timers, console and firmware. */
#ifndef CPU_CPU_H
#define CPU_CPU_H

#include "base/text.h"
#include "system/board.h"

/* Loads the program, before memory_finish(). A file that is no program ends the process. */
void cpu_create(board *self, const char *elf_path);
void cpu_free(board *self);

/* Returns once the clock has reached `until`, or the run has ended. How a run is sliced into calls
 * does not change it. */
void cpu_run(board *self, uint64_t until);

/* Writes a clause on how far the run has come, and where each core is. */
void cpu_put_progress(const board *self, sl_text *text);

/* What the program reported as it turned the system off; otherwise 0. */
uint32_t cpu_exit_status(const board *self);

#endif
