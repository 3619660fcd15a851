/* Solving, and what a result gives. */
#include "native.h"

static void free_result(PyObject *capsule) {
    mochila_result_free(PyCapsule_GetPointer(capsule, RESULT));
}

static int to_result(PyObject *capsule, void *result) {
    return (*(mochila_result **)result = PyCapsule_GetPointer(capsule, RESULT)) != NULL;
}

PyObject *solve(PyObject *module, PyObject *arguments) {
    (void)module;
    struct run *run;
    mochila_instance *instance;
    mochila_ranks *ranks;
    PyObject *progress;
    if (!PyArg_ParseTuple(arguments, "O&O&O&O", to_run, &run, to_instance, &instance, to_ranks,
                          &ranks, &progress))
        return NULL;
    mochila_result *result;
    mochila_error error;
    run->progress = progress == Py_None ? NULL : progress;
    PyThreadState *thread = PyEval_SaveThread();
    mochila_status status = mochila_solve_on(ranks, instance, run->options, &result, &error);
    PyEval_RestoreThread(thread);
    PyObject *answer = result                 ? PyCapsule_New(result, RESULT, free_result)
                       : status == MOCHILA_OK ? Py_NewRef(Py_None)
                                              : NULL;
    if (!answer)
        mochila_result_free(result);
    return finish_run(run, answer, &error);
}

static PyObject *new_int64s(size_t count, int64_t **at) {
    PyObject *bytes = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)(count * sizeof **at));
    *at = bytes ? (void *)PyByteArray_AsString(bytes) : NULL;
    return bytes;
}

static PyObject *chosen_items(const mochila_result *result, size_t knapsacks) {
    mochila_choice choice = mochila_result_choice(result);
    int64_t *items;
    size_t count = 0;
    PyObject *bytes = new_int64s(choice.size, &items);
    for (size_t i = 0; bytes && i < choice.size; i++) {
        int64_t item = knapsacks > 1 ? choice.items[i] / (int64_t)knapsacks : choice.items[i];
        if (count == 0 || items[count - 1] != item)
            items[count++] = item;
    }
    if (bytes && PyByteArray_Resize(bytes, (Py_ssize_t)(count * sizeof *items)) < 0)
        Py_CLEAR(bytes);
    return bytes;
}

PyObject *summarise(PyObject *module, PyObject *arguments) {
    (void)module;
    mochila_result *result;
    mochila_instance *instance;
    if (!PyArg_ParseTuple(arguments, "O&O&", to_result, &result, to_instance, &instance))
        return NULL;
    size_t items = mochila_instance_items(instance),
           knapsacks = mochila_instance_knapsacks(instance);
    int64_t *counts;
    PyObject *count_bytes = new_int64s(items, &counts);
    if (!count_bytes)
        return NULL;
    mochila_result_counts(result, items, counts);
    const mochila_run *run = mochila_result_run(result);
    return Py_BuildValue("iiLLidNNsKKd", mochila_result_outcome(result),
                         mochila_result_stop(result), (long long)mochila_result_value(result),
                         (long long)mochila_result_bound(result),
                         mochila_instance_decimals(instance), mochila_result_gap(result),
                         chosen_items(result, knapsacks), count_bytes, run->method,
                         (unsigned long long)mochila_result_iterations(result),
                         (unsigned long long)run->proof_nodes, run->total_seconds);
}

PyObject *result_text(PyObject *module, PyObject *arguments) {
    (void)module;
    mochila_result *result;
    mochila_instance *instance;
    int format;
    if (!PyArg_ParseTuple(arguments, "O&O&i", to_result, &result, to_instance, &instance, &format))
        return NULL;
    char *text;
    mochila_error error;
    PyThreadState *thread = PyEval_SaveThread();
    mochila_result_text(result, instance, (mochila_format)format, &text, &error);
    PyEval_RestoreThread(thread);
    PyObject *answer = text ? PyUnicode_FromString(text) : raise_error(&error);
    free(text);
    return answer;
}

PyObject *save_result(PyObject *module, PyObject *arguments) {
    (void)module;
    mochila_result *result;
    mochila_instance *instance;
    const char *path;
    int plots;
    if (!PyArg_ParseTuple(arguments, "O&O&yp", to_result, &result, to_instance, &instance, &path,
                          &plots))
        return NULL;
    mochila_error error;
    PyThreadState *thread = PyEval_SaveThread();
    (plots ? mochila_result_plot : mochila_result_save)(result, instance, path, &error);
    PyEval_RestoreThread(thread);
    return error.status == MOCHILA_OK ? Py_NewRef(Py_None) : raise_error(&error);
}
