#include "call.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

static const double signal_interval = 0.05;

static _Thread_local bool suspended;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void call_begin(native_call *call) {
    call->next_check = seconds_now() + signal_interval;
    call->thread = PyEval_SaveThread();
}

bool call_may_continue(native_call *call) {
    const double now = seconds_now();
    if (now < call->next_check) return true;
    call->next_check = now + signal_interval;
    /* Only the main thread handles signals. Another must not ask for the GIL here: while Python
     * shuts down, that ends the thread, under the feet of the threads that share its work. */
    if (gettid() != getpid() || suspended) return true;

    PyEval_RestoreThread(call->thread);
    suspended = true;
    const bool raised = PyErr_CheckSignals() < 0;
    suspended = false;
    call->thread = PyEval_SaveThread();
    return !raised;
}

bool call_is_suspended(void) { return suspended; }

static bool report(void *call, double done) {
    (void)done;
    return call_may_continue(call);
}

spr_progress call_progress(native_call *call) { return (spr_progress){report, call}; }

/* The library's message quotes the system's. */
static PyObject *file_exception(const char *message) {
    if (strstr(message, strerror(ENOENT))) return PyExc_FileNotFoundError;
    return strstr(message, strerror(EACCES)) ? PyExc_PermissionError : PyExc_OSError;
}

static PyObject *exception_for(spr_status status, const char *message) {
    switch (status) {
    case SPR_BAD_ARGUMENT:
    case SPR_BAD_FILE:
    case SPR_OVER_LIMIT: return PyExc_ValueError;
    case SPR_FILE_ERROR: return file_exception(message);
    case SPR_UNSUPPORTED: return PyExc_NotImplementedError;
    case SPR_NO_MEMORY: return PyExc_MemoryError;
    default: return PyExc_RuntimeError;
    }
}

bool call_end(native_call *call, spr_status status) {
    PyEval_RestoreThread(call->thread);
    if (PyErr_Occurred()) return false; /* by a signal handler */
    if (status == SPR_OK) return true;
    PyErr_Format(exception_for(status, call->error.message), "%s", call->error.message);
    return false;
}
