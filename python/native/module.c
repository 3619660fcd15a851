/* The module, and the options, canceller and callbacks of a run. */
#include "native.h"

PyObject *raise_error(const mochila_error *error) {
    PyObject *errors = PyImport_ImportModule("mochila._errors");
    const char *name = error->status == MOCHILA_ERROR_INPUT ? "InputError" : "RunError";
    PyObject *type = errors ? PyObject_GetAttrString(errors, name) : NULL;
    if (type)
        PyErr_Format(type, "%s", error->message);
    Py_XDECREF(type);
    Py_XDECREF(errors);
    return NULL;
}

void keep_exception(struct run *run) {
    PyObject *type, *exception, *traceback;
    PyErr_Fetch(&type, &exception, &traceback);
    PyErr_NormalizeException(&type, &exception, &traceback);
    if (traceback)
        PyException_SetTraceback(exception, traceback);
    if (!run->exception)
        run->exception = Py_NewRef(exception);
    Py_XDECREF(type);
    Py_XDECREF(exception);
    Py_XDECREF(traceback);
    mochila_cancel(run->canceller, 0);
}

PyObject *finish_run(struct run *run, PyObject *answer, const mochila_error *error) {
    if (answer && PyErr_CheckSignals() < 0) /* or it would be raised before the answer is kept */
        keep_exception(run);
    PyObject *exception = run->exception;
    run->exception = NULL; /* whose traceback may hold the run */
    if (answer)
        return Py_BuildValue("NN", answer, exception ? exception : Py_NewRef(Py_None));
    if (exception)
        PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
    Py_XDECREF(exception);
    return PyErr_Occurred() ? NULL : raise_error(error);
}

static void note_warning(const char *message, void *context) {
    struct run *run = context;
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *text = PyUnicode_FromFormat("%s", message);
    if (!text || PyList_Append(run->warnings, text) < 0)
        keep_exception(run);
    Py_XDECREF(text);
    PyGILState_Release(state);
}

static bool tell_progress(const struct run *run, const mochila_progress *at, bool *stops) {
    PyObject *answer = PyObject_CallFunction(
        run->progress, "iLLKddidnnnnn", at->found, (long long)at->value, (long long)at->bound,
        (unsigned long long)at->iterations, at->seconds, at->seconds_left, at->improved,
        at->proof_done, (Py_ssize_t)at->points, (Py_ssize_t)at->what_ifs,
        (Py_ssize_t)at->what_ifs_done, (Py_ssize_t)at->evaluated, (Py_ssize_t)at->evaluations);
    int truth = answer ? PyObject_IsTrue(answer) : -1;
    Py_XDECREF(answer);
    *stops = truth > 0;
    return truth >= 0;
}

/* Python runs its signal handlers only when it is asked to, so this is how Ctrl-C arrives. */
static int note_progress(const mochila_progress *progress, void *context) {
    static const double SIGNAL_SECONDS = 0.05;
    struct run *run = context;
    if (!run->progress && progress->seconds < run->next_look)
        return 0;
    run->next_look = progress->seconds + SIGNAL_SECONDS;
    PyGILState_STATE state = PyGILState_Ensure();
    bool stops = false;
    if (PyErr_CheckSignals() < 0 || (run->progress && !tell_progress(run, progress, &stops)))
        keep_exception(run);
    stops |= run->exception != NULL;
    PyGILState_Release(state);
    return stops;
}

static void free_run(struct run *run) {
    if (run->problem)
        mochila_pareto_free(run->problem);
    else
        mochila_options_free(run->options);
    mochila_canceller_free(run->canceller);
    Py_XDECREF(run->warnings);
    Py_XDECREF(run->evaluate);
    Py_XDECREF(run->exception);
    free(run);
}

static void close_run(PyObject *capsule) {
    free_run(PyCapsule_GetPointer(capsule, RUN));
}

PyObject *open_run(struct run *run, PyObject *warnings) {
    mochila_error error;
    run->warnings = Py_NewRef(warnings);
    PyObject *capsule = mochila_canceller_create(&run->canceller, &error) == MOCHILA_OK
                            ? PyCapsule_New(run, RUN, close_run)
                            : raise_error(&error);
    if (!capsule) {
        free_run(run);
        return NULL;
    }
    mochila_options_set_canceller(run->options, run->canceller);
    mochila_options_on_warning(run->options, note_warning, run);
    mochila_options_on_progress(run->options, note_progress, run);
    mochila_options_start_clock(run->options);
    return capsule;
}

int to_run(PyObject *capsule, void *run) {
    return (*(struct run **)run = PyCapsule_GetPointer(capsule, RUN)) != NULL;
}

int to_ranks(PyObject *capsule_or_none, void *ranks) {
    mochila_ranks **place = ranks;
    *place = capsule_or_none == Py_None ? NULL : PyCapsule_GetPointer(capsule_or_none, RANKS);
    return capsule_or_none == Py_None || *place;
}

static PyObject *open_solve(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *warnings;
    mochila_error error;
    if (!PyArg_ParseTuple(arguments, "O!", &PyList_Type, &warnings))
        return NULL;
    struct run *run = calloc(1, sizeof *run);
    if (!run)
        return PyErr_NoMemory();
    if (mochila_options_create(&run->options, &error) == MOCHILA_OK)
        return open_run(run, warnings);
    free(run);
    return raise_error(&error);
}

static PyObject *set_option(PyObject *module, PyObject *arguments) {
    (void)module;
    struct run *run;
    const char *name, *value;
    mochila_error error;
    if (!PyArg_ParseTuple(arguments, "O&sy", to_run, &run, &name, &value))
        return NULL;
    mochila_status status = run->problem ? mochila_pareto_set(run->problem, name, value, &error)
                                         : mochila_options_set(run->options, name, value, &error);
    return status == MOCHILA_OK ? Py_NewRef(Py_None) : raise_error(&error);
}

static PyObject *cancel(PyObject *module, PyObject *capsule) {
    (void)module;
    struct run *run;
    if (!to_run(capsule, &run))
        return NULL;
    mochila_cancel(run->canceller, 0);
    return Py_NewRef(Py_None);
}

static PyObject *version(PyObject *module, PyObject *nothing) {
    (void)module, (void)nothing;
    return PyUnicode_FromString(mochila_version());
}

#define FUNCTION(name, flags) \
    { #name, name, flags, NULL }

static PyMethodDef functions[] = {FUNCTION(version, METH_NOARGS),
                                  FUNCTION(open_solve, METH_VARARGS),
                                  FUNCTION(set_option, METH_VARARGS),
                                  FUNCTION(set_start, METH_VARARGS),
                                  FUNCTION(cancel, METH_O),
                                  FUNCTION(create_matrix, METH_VARARGS),
                                  FUNCTION(create_table, METH_VARARGS),
                                  FUNCTION(read_file, METH_VARARGS),
                                  FUNCTION(instance_decimals, METH_O),
                                  FUNCTION(solve, METH_VARARGS),
                                  FUNCTION(summarise, METH_VARARGS),
                                  FUNCTION(result_text, METH_VARARGS),
                                  FUNCTION(save_result, METH_VARARGS),
                                  FUNCTION(open_pareto, METH_VARARGS),
                                  FUNCTION(load_pareto, METH_VARARGS),
                                  FUNCTION(give_vectors, METH_VARARGS),
                                  FUNCTION(solve_pareto, METH_VARARGS),
                                  {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "mochila._native", .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void) { /* NOLINT(bugprone-reserved-identifier) */
    return PyModuleDef_Init(&definition);
}
