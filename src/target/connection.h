/* An open way to a chip's registers and memory. A kind of target has a row in connection.c. */
#ifndef SL_TARGET_CONNECTION_H
#define SL_TARGET_CONNECTION_H

#include "base/ending.h"
#include "target/target.h"

#include <sightline/target.h>

typedef struct sl_run_end {
    sl_end_cause cause;
    char text[256]; /* a clause, such as "the program exited"; empty for the cause's usual one */
} sl_run_end;

typedef struct sl_connection_request {
    const sl_target_options *options;
    const char *platform; /* for the board: a built-in name or a file */
    const char *program;  /* for the board: its ELF file, or NULL */
} sl_connection_request;

typedef struct sl_connection sl_connection;
struct sl_wire_region;

/* `self` is the connection's `registers.self`. Those marked optional may be NULL. */
typedef struct sl_connection_kind {
    const char *name;
    const char *form; /* as the user writes it */
    /* Fills in `registers` and `is_simulated`. `close` follows even where it fails. */
    bool (*open)(sl_connection *connection, const sl_connection_request *request, sl_error *error);
    void (*close)(void *self);
    bool (*read_memory)(void *self, uint64_t address, uint8_t *into, size_t size, sl_error *error);
    /* Optional. Fails, saying how to mend it, for a bus that it has no way to. */
    bool (*reaches)(void *self, sl_bus bus, sl_error *error);
    /* Optional. Reads one register `count` times. */
    bool (*read_fifo)(void *self, const sl_bank *bank, sl_reg reg, uint32_t *words, size_t count,
                      sl_error *error);
    /* Optional. Reads the registers at `offsets`, faster than one by one. */
    bool (*read_many)(void *self, const sl_bank *bank, const uint32_t *offsets, uint32_t *values,
                      size_t count, sl_error *error);
    /* Optional: for a target that knows without touching the component. */
    bool (*ask_power)(void *self, const sl_bank *bank, bool *is_on, sl_error *error);
    /* Optional: for a target whose cores we run. `elapsed` gets their time so far, in ns. */
    bool (*run)(void *self, uint64_t ns, uint64_t *elapsed, sl_run_end *end, sl_error *error);
    /* Comes with `run`. Gives a clause that lasts until the next call, or NULL. */
    const char *(*progress)(void *self, sl_error *error);
    /* Optional: for a simulated one that runs by itself. `starts` sets it going. */
    bool (*watch)(void *self, bool starts, sl_run_end *end, sl_error *error);
    /* Optional. Fills in up to `*count` parts of the cores' address space, and their count. */
    bool (*map)(void *self, struct sl_wire_region *regions, size_t *count, sl_error *error);
} sl_connection_kind;

struct sl_connection {
    const sl_connection_kind *kind;
    sl_target registers;
    bool is_simulated;
    bool has_rom_address;
    uint64_t rom_address;
    bool allows_unverified; /* always, where it is simulated */
    bool is_lost;           /* the last failure was of the connection, not of a component */
};

/* NULL for a name that is not a target with registers, as log and sysfs are not. */
const sl_connection_kind *sl_connection_kind_of(const char *name);

/* The connection must stay where it is until it is closed. */
bool sl_connection_open(sl_connection *connection, const sl_connection_request *request,
                        sl_error *error);
void sl_connection_close(sl_connection *connection); /* a zeroed one too */

/* Fails, naming the component, where its bus is out of reach or its address is not allowed. */
bool sl_connection_check(const sl_connection *connection, const sl_bank *bank, sl_error *error);

/* Errors name the component and the register. */
bool sl_connection_read(const sl_connection *connection, const sl_bank *bank, sl_reg reg,
                        uint32_t *value, sl_error *error);
bool sl_connection_write(const sl_connection *connection, const sl_bank *bank, sl_reg reg,
                         uint32_t value, sl_error *error);
bool sl_connection_read_fifo(const sl_connection *connection, const sl_bank *bank, sl_reg reg,
                             uint32_t *words, size_t count, sl_error *error);

/* For the kinds. */
extern const sl_connection_kind sl_board_connection, sl_devmem_connection, sl_openocd_connection;
enum { SL_BUSES = SL_BUS_VENDOR + 1 };
extern const char *const sl_bus_words[SL_BUSES];

/* The user's VALUE for each bus, or NULL. */
bool sl_read_bus_options(const sl_target_options *options, const char *values[SL_BUSES],
                         sl_error *error);

/* From an sl_wire_end. */
void sl_set_board_end(sl_run_end *end, uint32_t wire_end, uint32_t exit_status);

#endif
