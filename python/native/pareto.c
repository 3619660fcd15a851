/* Searches for a front. */
#include "native.h"

static bool call_evaluator(const struct run *run, size_t count, const float *variables,
                           float *objectives) {
    size_t size = count * mochila_pareto_variables(run->problem) * sizeof *variables;
    size_t wanted = count * mochila_pareto_objectives(run->problem);
    PyObject *copy = PyByteArray_FromStringAndSize((const char *)variables, (Py_ssize_t)size);
    PyObject *answer = copy ? PyObject_CallFunction(run->evaluate, "N", copy) : NULL;
    struct borrowed borrowed = {0};
    mochila_array array;
    bool ok = answer && borrow_array(&borrowed, answer, &array);
    if (ok && (array.type != MOCHILA_FLOAT || array.size != wanted)) {
        PyErr_Format(PyExc_ValueError, "%zu objectives were needed", wanted);
        ok = false;
    }
    if (ok)
        memcpy(objectives, array.at, wanted * sizeof *objectives);
    release_borrowed(&borrowed);
    Py_XDECREF(answer);
    return ok;
}

static int evaluate(size_t count, const float *variables, float *objectives, void *context) {
    struct run *run = context;
    PyGILState_STATE state = PyGILState_Ensure();
    bool ok = !run->exception && call_evaluator(run, count, variables, objectives);
    if (PyErr_Occurred())
        keep_exception(run);
    bool is_interrupted =
        !ok && PyErr_GivenExceptionMatches(run->exception, PyExc_KeyboardInterrupt);
    PyGILState_Release(state);
    return is_interrupted ? MOCHILA_PARETO_CANCEL : !ok;
}

static bool create_problem(struct run *run, PyObject *function, PyObject *lower, PyObject *upper,
                           size_t objectives) {
    struct borrowed borrowed = {0};
    mochila_array lows, highs;
    mochila_error error = {MOCHILA_ERROR_INPUT, "the bounds must be floats of one length"};
    if (function == Py_None)
        mochila_pareto_create_empty(&run->problem, &error);
    else if (borrow_array(&borrowed, lower, &lows) && borrow_array(&borrowed, upper, &highs) &&
             lows.type == MOCHILA_FLOAT && highs.type == MOCHILA_FLOAT && lows.size == highs.size)
        mochila_pareto_create(lows.size, objectives, lows.at, highs.at, evaluate, run,
                              &run->problem, &error);
    release_borrowed(&borrowed);
    if (!run->problem && !PyErr_Occurred())
        raise_error(&error);
    return run->problem != NULL;
}

PyObject *open_pareto(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *warnings, *function = Py_None, *lower = Py_None, *upper = Py_None;
    Py_ssize_t objectives = 0;
    if (!PyArg_ParseTuple(arguments, "O!|OOOn", &PyList_Type, &warnings, &function, &lower, &upper,
                          &objectives))
        return NULL;
    struct run *run = calloc(1, sizeof *run);
    if (!run)
        return PyErr_NoMemory();
    if (!create_problem(run, function, lower, upper, (size_t)objectives)) {
        free(run);
        return NULL;
    }
    run->evaluate = Py_NewRef(function);
    run->options = mochila_pareto_options(run->problem);
    return open_run(run, warnings);
}

PyObject *load_pareto(PyObject *module, PyObject *arguments) {
    (void)module;
    struct run *run;
    PyObject *source, *knapsack_table;
    if (!PyArg_ParseTuple(arguments, "O&OO", to_run, &run, &source, &knapsack_table))
        return NULL;
    struct borrowed borrowed = {0};
    const char *path = PyBytes_Check(source) ? PyBytes_AsString(source) : NULL;
    const mochila_table *items, *knapsacks;
    mochila_error error = {MOCHILA_OK, ""};
    if (borrow_table(&borrowed, path ? Py_None : source, &items) &&
        borrow_table(&borrowed, knapsack_table, &knapsacks)) {
        PyThreadState *thread = PyEval_SaveThread();
        if (items)
            mochila_pareto_load_table(run->problem, items, knapsacks, &error);
        else
            mochila_pareto_load(run->problem, path, &error);
        PyEval_RestoreThread(thread);
    }
    release_borrowed(&borrowed);
    if (PyErr_Occurred())
        return NULL;
    return error.status == MOCHILA_OK ? Py_NewRef(Py_None) : raise_error(&error);
}

PyObject *give_vectors(PyObject *module, PyObject *arguments) {
    (void)module;
    struct run *run;
    PyObject *vectors;
    Py_ssize_t columns;
    int evaluates;
    if (!PyArg_ParseTuple(arguments, "O&Onp", to_run, &run, &vectors, &columns, &evaluates))
        return NULL;
    struct borrowed borrowed = {0};
    mochila_array array;
    mochila_error error = {MOCHILA_ERROR_INPUT, ""};
    size_t width = mochila_pareto_variables(run->problem);
    snprintf(error.message, sizeof error.message,
             "%s needs a row of %zu variables for each solution", evaluates ? "evaluate" : "start",
             width);
    if (borrow_array(&borrowed, vectors, &array) && array.type == MOCHILA_FLOAT && width > 0 &&
        (size_t)columns == width)
        (evaluates ? mochila_pareto_evaluate
                   : mochila_pareto_start)(run->problem, array.size / width, array.at, &error);
    release_borrowed(&borrowed);
    if (PyErr_Occurred())
        return NULL;
    return error.status == MOCHILA_OK ? Py_NewRef(Py_None) : raise_error(&error);
}

static mochila_status write_json(mochila_front *front, const mochila_pareto *problem, char **text,
                                 mochila_error *error) {
    size_t size;
    FILE *file = open_memstream(text, &size);
    *error = (mochila_error){MOCHILA_ERROR_RUN, "out of memory"};
    if (file)
        mochila_front_write(front, problem, MOCHILA_FORMAT_JSON, file, error);
    if (file && fclose(file) != 0)
        *error = (mochila_error){MOCHILA_ERROR_RUN, "out of memory"};
    return error->status;
}

PyObject *solve_pareto(PyObject *module, PyObject *arguments) {
    (void)module;
    struct run *run;
    mochila_ranks *ranks;
    PyObject *progress;
    if (!PyArg_ParseTuple(arguments, "O&O&O", to_run, &run, to_ranks, &ranks, &progress))
        return NULL;
    mochila_front *front;
    mochila_error error;
    char *text = NULL;
    run->progress = progress == Py_None ? NULL : progress;
    PyThreadState *thread = PyEval_SaveThread();
    bool ok = mochila_pareto_solve_on(ranks, run->problem, &front, &error) == MOCHILA_OK &&
              (!front || write_json(front, run->problem, &text, &error) == MOCHILA_OK);
    mochila_front_free(front);
    PyEval_RestoreThread(thread);
    PyObject *answer = ok ? Py_BuildValue("z", text) : NULL;
    free(text);
    return finish_run(run, answer, &error);
}
