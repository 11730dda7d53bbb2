/* The board target: sightline-board as a child process. board_wire.h has the protocol. */
#include "base/bits.h"
#include "base/file.h"
#include "target/board_wire.h"
#include "target/channel.h"
#include "target/connection.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define BOARD_PROGRAM "sightline-board"

enum { REPLY_DEADLINE_MS = 60 * 1000, EXIT_PATIENCE_MS = 5000, BOARD_FD = 3, EXIT_USAGE = 2 };

typedef struct board {
    sl_connection *connection;
    int fd;
    pid_t child; /* or 0 */
    sl_wire_reply reply;
    char bytes[SL_WIRE_MAX_SIZE + 1]; /* of the reply, terminated */
} board;

static bool lose(board *b, const sl_error *cause, sl_error *error)
{
    b->connection->is_lost = true;
    shutdown(b->fd, SHUT_RDWR);
    int status = sl_reap(b->child, EXIT_PATIENCE_MS);
    b->child = 0;
    if (WIFSIGNALED(status))
        return sl_fail(error, "lost the board: %s (%s)", cause->message,
                       strsignal(WTERMSIG(status)));
    return sl_fail_as(error, WEXITSTATUS(status) == EXIT_USAGE ? SL_ERROR_USAGE : SL_ERROR_FAILED,
                      BOARD_PROGRAM " exited with status %d", WEXITSTATUS(status));
}

/* `request` is NULL for the reply that the board starts with. */
static bool ask(board *b, const sl_wire_request *request, sl_error *error)
{
    if (!b->child)
        return sl_fail(error, "the board is gone");
    uint64_t deadline = sl_milliseconds_now() + REPLY_DEADLINE_MS;
    sl_error cause;
    if ((request && !sl_channel_send(b->fd, request, sizeof *request, deadline, &cause)) ||
        !sl_channel_receive(b->fd, &b->reply, sizeof b->reply, deadline, &cause) ||
        (b->reply.size > SL_WIRE_MAX_SIZE && !sl_fail(&cause, "its reply is too long")) ||
        !sl_channel_receive(b->fd, b->bytes, b->reply.size, deadline, &cause))
        return lose(b, &cause, error);
    b->bytes[b->reply.size] = '\0';
    return !b->reply.failed || sl_fail(error, "%s", b->bytes);
}

static bool ask_for_bytes(board *b, sl_wire_request request, void *into, size_t size,
                          sl_error *error)
{
    if (!ask(b, &request, error))
        return false;
    if (b->reply.size != size)
        return sl_fail(error, "the board sent %u bytes, not %zu", b->reply.size, size);
    memcpy(into, b->bytes, size);
    return true;
}

static sl_wire_request at_register(sl_wire_kind kind, const sl_bank *bank, uint32_t offset,
                                   uint64_t value)
{
    return (sl_wire_request){kind, bank->bus, bank->base + offset, value};
}

static bool read_word(void *self, const sl_bank *bank, sl_reg reg, uint32_t *value, sl_error *error)
{
    board *b = self;
    sl_wire_request request = at_register(SL_WIRE_READ, bank, reg.offset, 0);
    bool done = ask(b, &request, error);
    *value = (uint32_t)b->reply.value;
    return done;
}

static bool write_word(void *self, const sl_bank *bank, sl_reg reg, uint32_t value, sl_error *error)
{
    sl_wire_request request = at_register(SL_WIRE_WRITE, bank, reg.offset, value);
    return ask(self, &request, error);
}

static bool read_fifo(void *self, const sl_bank *bank, sl_reg reg, uint32_t *words, size_t count,
                      sl_error *error)
{
    return ask_for_bytes(self, at_register(SL_WIRE_READ_FIFO, bank, reg.offset, count), words,
                         count * sizeof *words, error);
}

static bool read_memory(void *self, uint64_t address, uint8_t *into, size_t size, sl_error *error)
{
    for (size_t done = 0, piece; done < size; done += piece) {
        piece = SL_MIN(size - done, SL_WIRE_MAX_SIZE);
        sl_wire_request request = {SL_WIRE_READ_MEMORY, SL_BUS_SYSTEM, address + done, piece};
        if (!ask_for_bytes(self, request, into + done, piece, error))
            return false;
    }
    return true;
}

static bool ask_power(void *self, const sl_bank *bank, bool *is_on, sl_error *error)
{
    board *b = self;
    sl_wire_request request = at_register(SL_WIRE_POWER, bank, 0, 0);
    bool done = ask(b, &request, error);
    *is_on = b->reply.value;
    return done;
}

static bool run(void *self, uint64_t ns, uint64_t *elapsed, sl_run_end *end, sl_error *error)
{
    board *b = self;
    if (!ask(b, &(sl_wire_request){.kind = SL_WIRE_RUN, .value = ns}, error))
        return false;
    *elapsed = b->reply.value;
    sl_set_board_end(end, b->reply.end, b->reply.exit_status);
    if (sl_is_crash(end->cause))
        snprintf(end->text, sizeof end->text, "%.*s", (int)sizeof end->text - 1, b->bytes);
    return true;
}

static const char *progress(void *self, sl_error *error)
{
    board *b = self;
    return ask(b, &(sl_wire_request){.kind = SL_WIRE_PROGRESS}, error) ? b->bytes : NULL;
}

static bool map(void *self, sl_wire_region *regions, size_t *count, sl_error *error)
{
    board *b = self;
    if (!ask(b, &(sl_wire_request){.kind = SL_WIRE_MAP}, error))
        return false;
    *count = SL_MIN(*count, b->reply.size / sizeof *regions);
    memcpy(regions, b->bytes, *count * sizeof *regions);
    return true;
}

/* The one beside this program belongs to the same build. Failing that, PATH is searched. */
static const char *find_program(sl_arena *arena, sl_error *error)
{
    char own[PATH_MAX] = "";
    if (readlink("/proc/self/exe", own, sizeof own - 1) < 0)
        return BOARD_PROGRAM;
    const char *beside =
        sl_arena_printf(arena, error, "%.*s" BOARD_PROGRAM, (int)(sl_base_name(own) - own), own);
    return !beside || access(beside, X_OK) == 0 ? beside : BOARD_PROGRAM;
}

static const char **make_arguments(const sl_connection_request *request, sl_arena *arena,
                                   sl_error *error)
{
    const sl_target_options *options = request->options;
    const char **words =
        (const char **)sl_arena_array(arena, options->board_option_count + 8, sizeof *words, error);
    size_t count = 0;
    if (!words || !(words[count++] = find_program(arena, error)))
        return NULL;
    for (size_t i = 0; i < options->board_option_count; i++)
        if (!(words[count++] = sl_arena_printf(arena, error, "--%s", options->board_options[i])))
            return NULL;
    words[count++] = "--platform";
    words[count++] = request->platform ? request->platform : "ls2085a";
    words[count++] = "--socket";
    words[count++] = "3"; /* BOARD_FD */
    words[count++] = request->program ? "--" : NULL;
    words[count] = request->program;
    return words;
}

/* Ctrl-C reaches the whole process group, and the board must outlive it to give up its trace. */
static int spawn(board *b, const char **words, int its_fd)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    sigaddset(&blocked, SIGTERM);
    sigaddset(&blocked, SIGHUP);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, its_fd, BOARD_FD);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int fault = posix_spawnp(&b->child, words[0], &actions, &attributes, (char **)words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return fault;
}

static bool start(board *b, const char **words, sl_error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return sl_fail(error, "cannot start the board: %s", strerror(errno));
    b->fd = ends[0];
    int fault = spawn(b, words, ends[1]);
    close(ends[1]);
    if (fault == ENOENT)
        return sl_fail(error, BOARD_PROGRAM " is neither beside this program nor on PATH; it is "
                                            "built where Unicorn is installed (libunicorn-dev)");
    if (fault)
        return sl_fail(error, "cannot start %s: %s", words[0], strerror(fault));
    return ask(b, NULL, error) &&
           (b->reply.value == SL_WIRE_VERSION ||
            sl_fail(error, "%s is of another version of sightline", words[0]));
}

static bool open_board(sl_connection *connection, const sl_connection_request *request,
                       sl_error *error)
{
    for (size_t i = 0; i < request->options->board_option_count; i++) {
        const char *option = request->options->board_options[i];
        if (option[0] == '=' || !strchr(option, '='))
            return sl_fail_as(error, SL_ERROR_USAGE, "--board needs NAME=VALUE, not '%s'", option);
    }
    board *b = calloc(1, sizeof *b);
    if (!b)
        return sl_fail_memory(error);
    b->connection = connection;
    b->fd = -1;
    connection->registers = (sl_target){.self = b, .read = read_word, .write = write_word};
    connection->is_simulated = true;
    sl_arena arena = {0};
    const char **words = make_arguments(request, &arena, error);
    bool done = words && start(b, words, error);
    sl_arena_free(&arena);
    return done;
}

static void close_board(void *self)
{
    board *b = self;
    if (b->fd >= 0)
        close(b->fd);
    if (b->child)
        sl_reap(b->child, EXIT_PATIENCE_MS);
    free(b);
}

const sl_connection_kind sl_board_connection = {
    .name = "board",
    .form = "board",
    .open = open_board,
    .close = close_board,
    .read_memory = read_memory,
    .read_fifo = read_fifo,
    .ask_power = ask_power,
    .run = run,
    .progress = progress,
    .map = map,
};
