/* This machine as the subject. The calls are made by a worker process, so that this one is left to
 * keep the log and the time, and to see the worker die or hang. */
#include "base/options.h"
#include "event/time.h"
#include "pmu/kernel.h"
#include "pmu/stress/run.h"
#include "pmu/stress/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 10,
    SETTLING_MS = 100, /* events are freed a little after they are closed */
    KERNEL_WARNING = 4 /* KERN_WARNING */
};

typedef struct machine {
    int kernel_log; /* or -1 */
    int socket;
    pid_t worker; /* 0 once it is gone, or given up */
} machine;

static bool is_complaint(const char *message)
{
    static const char *const signs[] = {
        "WARNING:",         "BUG:",   "Oops",           "Internal error",
        "Unable to handle", "LOCKUP", "detected stall", "blocked for more than",
        "nobody cared"};
    for (size_t i = 0; i < SL_COUNT(signs); i++)
        if (strstr(message, signs[i]))
            return true;
    return false;
}

/* A record is `PRIORITY,...;MESSAGE`. EPIPE says that some were overwritten. */
static void read_kernel_log(const machine *m, sl_stress_finding *finding)
{
    char record[8192];
    ssize_t size;
    while (m->kernel_log >= 0 && finding->verdict != SL_STRESS_COMPLAINED &&
           ((size = read(m->kernel_log, record, sizeof record - 1)) > 0 ||
            (size < 0 && errno == EPIPE))) {
        record[SL_MAX(size, 0)] = '\0';
        record[strcspn(record, "\n")] = '\0';
        const char *message = strchr(record, ';');
        if (message && strtoul(record, NULL, 10) % 8 <= KERNEL_WARNING && is_complaint(message)) {
            finding->verdict = SL_STRESS_COMPLAINED;
            snprintf(finding->text, sizeof finding->text, "the kernel logged \"%.200s\"",
                     message + 1);
        }
    }
}

static bool start(void *self, sl_error *error)
{
    machine *m = self;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return sl_fail(error, "cannot make a socket pair: %s", strerror(errno));
    pid_t parent = getpid();
    m->worker = fork();
    if (m->worker == 0) {
        close(ends[0]);
        sl_stress_serve(ends[1], parent);
    }
    if (m->worker < 0) {
        sl_fail(error, "cannot start a process: %s", strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    m->socket = ends[0];
    return m->worker > 0;
}

static bool has_ended(const machine *m, uint64_t seconds, int *status)
{
    for (uint64_t end = sl_pmu_now() + seconds * SL_NS_PER_SECOND; sl_pmu_now() < end;
         poll(NULL, 0, 2))
        if (waitpid(m->worker, status, WNOHANG) != 0)
            return true;
    return false;
}

static void give_up(machine *m, sl_stress_finding *finding)
{
    int status;
    kill(m->worker, SIGKILL);
    finding->verdict = SL_STRESS_HUNG;
    snprintf(finding->text, sizeof finding->text, "no answer came for %d s%s", PATIENCE_SECONDS,
             has_ended(m, 1, &status) ? "" : ", and the process cannot be killed");
    m->worker = 0;
}

static void await_end(machine *m, bool is_expected, sl_stress_finding *finding)
{
    int status = 0;
    if (!has_ended(m, PATIENCE_SECONDS, &status)) {
        give_up(m, finding);
    } else if (status || !is_expected) {
        finding->verdict = SL_STRESS_DIED;
        snprintf(finding->text, sizeof finding->text, "the calling process died (%s)",
                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
    }
    m->worker = 0;
}

static int make(void *self, const sl_call *call, sl_stress_finding *finding)
{
    machine *m = self;
    int answer = -1;
    struct pollfd socket = {.fd = m->socket, .events = POLLIN};
    send(m->socket, call, sizeof *call, MSG_NOSIGNAL);
    if (TEMP_FAILURE_RETRY(poll(&socket, 1, PATIENCE_SECONDS * 1000)) <= 0)
        give_up(m, finding);
    else if (recv(m->socket, &answer, sizeof answer, 0) != sizeof answer)
        await_end(m, false, finding);
    read_kernel_log(m, finding);
    return answer;
}

static void finish(void *self, sl_stress_finding *finding)
{
    machine *m = self;
    close(m->socket);
    sl_stress_finding last = {0};
    if (m->worker)
        await_end(m, true, &last);
    poll(NULL, 0, SETTLING_MS);
    read_kernel_log(m, &last);
    if (last.verdict > finding->verdict)
        *finding = last;
}

static void read_boot_id(sl_subject *subject)
{
    FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");
    if (file && fscanf(file, "%39s", subject->boot_id) != 1)
        subject->boot_id[0] = '\0';
    if (file)
        fclose(file);
}

static bool stress_machine(const sl_stress_options *options, sl_stress_outcome *result,
                           sl_error *error)
{
    if (!sl_stress_check(options, error))
        return false;
    machine m = {.kernel_log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC)};
    if (m.kernel_log >= 0)
        lseek(m.kernel_log, 0, SEEK_END);
    else
        sl_tell_warning(
            &options->listener, "stress-unwatched",
            "cannot read /dev/kmsg (%s), so the kernel's warnings will go unseen; run as root",
            strerror(errno));
    sl_subject subject = {
        start, make, finish, &m, (unsigned)SL_MAX(sysconf(_SC_NPROCESSORS_CONF), 1), ""};
    read_boot_id(&subject);
    bool done = sl_stress_subject(&subject, options, result, error);
    if (m.kernel_log >= 0)
        close(m.kernel_log);
    return done;
}

struct sl_stress {
    sl_stress_outcome outcome;
    sl_stress_result result;
};

static sl_stress_result result_of(const sl_stress_outcome *outcome)
{
    return (sl_stress_result){.verdict = outcome->verdict,
                              .finding = outcome->verdict ? outcome->finding : NULL,
                              .is_interrupted = outcome->is_interrupted,
                              .calls = outcome->calls,
                              .trials = outcome->trials,
                              .tallies = outcome->tallies,
                              .tally_count = outcome->trials ? 0 : SL_CALL_KINDS};
}

sl_stress *sl_stress_make(const sl_stress_options *options, sl_error *error)
{
    sl_stress_options own;
    sl_stress *stress = calloc(1, sizeof *stress);
    if (!stress) {
        sl_fail_memory(error);
    } else if (SL_COPY_OPTIONS(&own, options, error) &&
               stress_machine(&own, &stress->outcome, error)) {
        stress->result = result_of(&stress->outcome);
        return stress;
    }
    free(stress);
    return NULL;
}

void sl_stress_free(sl_stress *stress)
{
    free(stress);
}

const sl_stress_result *sl_stress_result_of(const sl_stress *stress)
{
    return &stress->result;
}
