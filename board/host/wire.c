/* The board's end of the protocol in target/board_wire.h. */
#include "cpu/cpu.h"
#include "host/run.h"
#include "system/memory.h"
#include "system/registers.h"

#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

typedef struct exchange {
    board *board;
    sl_wire_request request;
    sl_wire_reply reply;
    uint8_t *payload; /* of SL_WIRE_MAX_SIZE */
    sl_error error;
} exchange;

static void set_text(exchange *e, const char *text)
{
    e->reply.size = (uint32_t)strnlen(text, SL_WIRE_MAX_SIZE);
    memcpy(e->payload, text, e->reply.size);
}

static bool read_word(exchange *e, uint32_t *word)
{
    return debugger_read(e->board, (sl_bus)e->request.bus, e->request.address, word, &e->error);
}

static bool read_register(exchange *e)
{
    uint32_t word = 0;
    bool is_done = read_word(e, &word);
    e->reply.value = word;
    return is_done;
}

static bool write_register(exchange *e)
{
    return debugger_write(e->board, (sl_bus)e->request.bus, e->request.address,
                          (uint32_t)e->request.value, &e->error);
}

static bool read_fifo(exchange *e)
{
    if (e->request.value > SL_WIRE_MAX_SIZE / 4)
        return sl_fail(&e->error, "%" PRIu64 " words are too many for one reply", e->request.value);
    for (uint32_t word; e->reply.size < 4 * e->request.value; e->reply.size += 4) {
        if (!read_word(e, &word))
            return false;
        memcpy(e->payload + e->reply.size, &word, sizeof word);
    }
    return true;
}

static bool read_memory(exchange *e)
{
    if (e->request.value > SL_WIRE_MAX_SIZE)
        return sl_fail(&e->error, "%" PRIu64 " bytes are too many for one reply", e->request.value);
    e->reply.size = (uint32_t)e->request.value;
    return memory_read(e->board, e->request.address, e->payload, e->reply.size) ||
           sl_fail(&e->error, "the board's RAM does not hold 0x%" PRIx64 "..0x%" PRIx64,
                   e->request.address, e->request.address + e->request.value);
}

static bool tell_power(exchange *e)
{
    const device *found = registers_device(e->board, (sl_bus)e->request.bus, e->request.address);
    e->reply.value = !found || found->is_powered;
    return true;
}

static bool run(exchange *e)
{
    if (!e->board->cpu)
        return sl_fail(&e->error, "the board has no program to run");
    run_for(e->board, e->request.value);
    e->reply.value = e->board->now;
    set_text(e, e->board->ending);
    return true;
}

static bool tell_progress(exchange *e)
{
    if (!e->board->cpu)
        return sl_fail(&e->error, "the board has no program to run");
    sl_text text = {0};
    cpu_put_progress(e->board, &text);
    set_text(e, sl_text_string(&text));
    sl_text_free(&text);
    return true;
}

static bool list_memory(exchange *e)
{
    const memory_map *map = e->board->memory;
    sl_wire_region last = {0};
    for (size_t i = 0; i < map->count && e->reply.size + sizeof last <= SL_WIRE_MAX_SIZE; i++) {
        const memory_area *area = &map->areas[i];
        sl_wire_region region = {
            .address = area->address, .size = area->size, .is_ram = area->bytes != NULL};
        const sl_memory_region *declared =
            sl_platform_region(e->board->platform, area->address, area->size, false);
        snprintf(region.name, sizeof region.name, "%s",
                 !area->bytes                 ? area->window.name
                 : declared && declared->name ? declared->name
                                              : "RAM");
        if (last.address + last.size == region.address && strcmp(last.name, region.name) == 0) {
            last.size += region.size;
            e->reply.size -= (uint32_t)sizeof last;
        } else {
            last = region;
        }
        memcpy(e->payload + e->reply.size, &last, sizeof last);
        e->reply.size += sizeof last;
    }
    return true;
}

static bool answer(exchange *e)
{
    static bool (*const handlers[])(exchange *) = {
        [SL_WIRE_READ] = read_register,  [SL_WIRE_WRITE] = write_register,
        [SL_WIRE_READ_FIFO] = read_fifo, [SL_WIRE_READ_MEMORY] = read_memory,
        [SL_WIRE_POWER] = tell_power,    [SL_WIRE_RUN] = run,
        [SL_WIRE_MAP] = list_memory,     [SL_WIRE_PROGRESS] = tell_progress};
    if (e->request.kind >= SL_COUNT(handlers) || e->request.bus >= REGISTER_SPACES)
        return sl_fail(&e->error, "the board knows no request %u on bus %u", e->request.kind,
                       e->request.bus);
    return handlers[e->request.kind](e);
}

static bool receive(int socket, sl_wire_request *request)
{
    ssize_t size;
    do
        size = recv(socket, request, sizeof *request, MSG_WAITALL);
    while (size < 0 && errno == EINTR);
    return size == sizeof *request;
}

static bool send_reply(int socket, const exchange *e)
{
    return send_all(socket, &e->reply, sizeof e->reply) &&
           send_all(socket, e->payload, e->reply.size);
}

/* Ctrl-C reaches the board too, but it is the recorder that stops, and it still needs the board. */
int serve_socket(board *self, int socket)
{
    exchange e = {.board = self,
                  .reply.value = SL_WIRE_VERSION,
                  .payload = board_allocate(self, SL_WIRE_MAX_SIZE, 1)};
    signal(SIGINT, SIG_IGN);
    if (!send_reply(socket, &e))
        err(EXIT_FAILURE, "cannot serve on file descriptor %d", socket);
    while (receive(socket, &e.request)) {
        e.reply = (sl_wire_reply){0};
        e.reply.failed = !answer(&e);
        if (e.reply.failed)
            set_text(&e, e.error.message);
        e.reply.end = run_end(self);
        e.reply.exit_status = cpu_exit_status(self);
        if (!send_reply(socket, &e))
            break;
    }
    return EXIT_SUCCESS;
}
