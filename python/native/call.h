/* One call into the library: without the GIL, open to Ctrl-C, and ending in an exception. */
#ifndef SPLATRAY_PYTHON_CALL_H
#define SPLATRAY_PYTHON_CALL_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <splatray/io.h>

typedef struct {
    PyThreadState *thread;
    double next_check; /* for signals, in seconds */
    spr_error error;
} native_call;

/* Releases the GIL. */
void call_begin(native_call *call);
/* Runs Python's signal handlers now and then. False once one has raised. */
bool call_may_continue(native_call *call);
spr_progress call_progress(native_call *call);
/* Takes the GIL back. False, with an exception set, unless `status` is SPR_OK. */
bool call_end(native_call *call, spr_status status);

/* Whether this thread is running a signal handler from within a call. */
bool call_is_suspended(void);

/* None, or NULL after a failure. */
static inline PyObject *none_if(bool succeeded) { return succeeded ? Py_NewRef(Py_None) : NULL; }

#endif
