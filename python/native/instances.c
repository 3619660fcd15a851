/* From Python's arrays, tables and paths to instances. */
#include "native.h"

/* Takes over a new reference, which may be NULL. */
static bool hold(struct borrowed *borrowed, PyObject *object) {
    bool ok = object && (borrowed->held || (borrowed->held = PyList_New(0))) &&
              PyList_Append(borrowed->held, object) == 0;
    Py_XDECREF(object);
    return ok;
}

static void *hold_memory(struct borrowed *borrowed, size_t size) {
    PyObject *bytes = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)size + 1);
    return hold(borrowed, bytes) ? PyByteArray_AsString(bytes) : NULL;
}

void release_borrowed(struct borrowed *borrowed) {
    Py_CLEAR(borrowed->held);
}

/* A copy of the list keeps its texts alive, whatever other threads do meanwhile. */
static bool borrow_texts(struct borrowed *borrowed, PyObject *list, mochila_array *array) {
    PyObject *copy = PyList_AsTuple(list);
    if (!hold(borrowed, copy))
        return false;
    Py_ssize_t count = PyTuple_Size(copy);
    const char **texts = hold_memory(borrowed, (size_t)count * sizeof *texts);
    for (Py_ssize_t i = 0; texts && i < count; i++) {
        PyObject *text = PyTuple_GetItem(copy, i);
        Py_ssize_t size = 0;
        texts[i] = text == Py_None ? "" : PyUnicode_AsUTF8AndSize(text, &size);
        if (texts[i] && strlen(texts[i]) != (size_t)size)
            PyErr_Format(PyExc_ValueError, "%.80R has a NUL in it", text);
        if (PyErr_Occurred())
            return false;
    }
    *array = (mochila_array){MOCHILA_TEXT, (size_t)count, texts};
    return texts != NULL;
}

bool borrow_array(struct borrowed *borrowed, PyObject *object, mochila_array *array) {
    *array = (mochila_array){0};
    if (object == Py_None)
        return true;
    if (PyList_Check(object))
        return borrow_texts(borrowed, object, array);
    PyObject *view = PyMemoryView_FromObject(object); /* which keeps its memory in place */
    Py_buffer buffer;
    if (!hold(borrowed, view) ||
        PyObject_GetBuffer(view, &buffer, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) < 0)
        return false;
    int kind = buffer.format[1] ? '?' : buffer.format[0];
    *array = (mochila_array){kind == 'd'   ? MOCHILA_DOUBLE
                             : kind == 'f' ? MOCHILA_FLOAT
                                           : MOCHILA_INT64,
                             (size_t)(buffer.len / buffer.itemsize), buffer.buf};
    bool is_known = kind == 'f' || (buffer.itemsize == sizeof(int64_t) && strchr("dlq", kind));
    PyBuffer_Release(&buffer);
    if (!is_known)
        PyErr_SetString(PyExc_TypeError, "an array must hold int64, float64 or float32");
    return is_known;
}

/* For an array that must be of one type, and of `size` entries unless it is None. */
static bool borrow_exactly(struct borrowed *borrowed, PyObject *object, mochila_type type,
                           size_t size, const void **at) {
    mochila_array array;
    if (!borrow_array(borrowed, object, &array))
        return false;
    *at = array.at;
    if (object != Py_None && (array.type != type || array.size != size))
        PyErr_Format(PyExc_ValueError, "%zu entries were needed, and %zu given", size, array.size);
    return !PyErr_Occurred();
}

bool borrow_table(struct borrowed *borrowed, PyObject *object, const mochila_table **table) {
    PyObject *titles, *columns;
    const char *name;
    *table = NULL;
    if (object == Py_None)
        return true;
    if (!PyArg_ParseTuple(object, "sOO!", &name, &titles, &PyList_Type, &columns))
        return false;
    size_t count = (size_t)PyList_Size(columns);
    const void *texts;
    mochila_table *made = hold_memory(borrowed, sizeof *made);
    mochila_array *arrays = made ? hold_memory(borrowed, count * sizeof *arrays) : NULL;
    bool ok = arrays && borrow_exactly(borrowed, titles, MOCHILA_TEXT, count, &texts);
    for (size_t i = 0; ok && i < count; i++)
        ok = borrow_array(borrowed, PyList_GetItem(columns, (Py_ssize_t)i), &arrays[i]);
    if (ok) {
        *made = (mochila_table){name, count, texts, arrays};
        *table = made;
    }
    return ok;
}

static void free_instance(PyObject *capsule) {
    mochila_instance_free(PyCapsule_GetPointer(capsule, INSTANCE));
}

static PyObject *hand_over(mochila_instance *instance, const mochila_error *error) {
    if (!instance)
        return PyErr_Occurred() ? NULL : raise_error(error);
    PyObject *capsule = PyCapsule_New(instance, INSTANCE, free_instance);
    if (!capsule)
        mochila_instance_free(instance);
    return capsule;
}

int to_instance(PyObject *capsule_or_none, void *instance) {
    mochila_instance **place = instance;
    *place = capsule_or_none == Py_None ? NULL : PyCapsule_GetPointer(capsule_or_none, INSTANCE);
    return capsule_or_none == Py_None || *place;
}

enum matrix_part {
    VALUES,
    CONSTANT,
    LOWER,
    UPPER,
    LOW,
    HIGH,
    COEFFICIENTS,
    PAIR_VALUES,
    STARTS,
    ITEMS,
    PAIR_ITEMS,
    ITEM_NAMES,
    RULE_NAMES,
    MATRIX_PARTS
};

static bool borrow_matrix(struct borrowed *borrowed, PyObject *parts, mochila_matrix *matrix) {
    mochila_array *const numbers[] = {&matrix->values,       &matrix->constant,   &matrix->lower,
                                      &matrix->upper,        &matrix->low,        &matrix->high,
                                      &matrix->coefficients, &matrix->pair_values};
    const void *lists[MATRIX_PARTS];
    for (enum matrix_part part = VALUES; part < STARTS; part++)
        if (!borrow_array(borrowed, PyTuple_GetItem(parts, part), numbers[part]))
            return false;
    const size_t sizes[] = {[STARTS] = matrix->rule_count + 1,
                            [ITEMS] = matrix->coefficients.size,
                            [PAIR_ITEMS] = 2 * matrix->pair_values.size,
                            [ITEM_NAMES] = matrix->values.size,
                            [RULE_NAMES] = matrix->rule_count};
    for (enum matrix_part part = STARTS; part < MATRIX_PARTS; part++)
        if (!borrow_exactly(borrowed, PyTuple_GetItem(parts, part),
                            part < ITEM_NAMES ? MOCHILA_INT64 : MOCHILA_TEXT, sizes[part],
                            &lists[part]))
            return false;
    matrix->starts = lists[STARTS];
    matrix->items = lists[ITEMS];
    matrix->pair_items = lists[PAIR_ITEMS];
    matrix->item_names = lists[ITEM_NAMES];
    matrix->rule_names = lists[RULE_NAMES];
    return true;
}

PyObject *create_matrix(PyObject *module, PyObject *arguments) {
    (void)module;
    struct run *run;
    int minimises;
    Py_ssize_t rules;
    PyObject *parts;
    if (!PyArg_ParseTuple(arguments, "O&pnO!", to_run, &run, &minimises, &rules, &PyTuple_Type,
                          &parts))
        return NULL;
    if (PyTuple_Size(parts) != MATRIX_PARTS)
        return PyErr_Format(PyExc_ValueError, "a matrix has %d parts", MATRIX_PARTS);
    struct borrowed borrowed = {0};
    mochila_matrix matrix = {minimises ? MOCHILA_MINIMIZE : MOCHILA_MAXIMIZE,
                             .rule_count = (size_t)rules};
    mochila_instance *instance = NULL;
    mochila_error error;
    if (borrow_matrix(&borrowed, parts, &matrix)) {
        PyThreadState *thread = PyEval_SaveThread();
        mochila_instance_create_matrix(&matrix, run->options, &instance, &error);
        PyEval_RestoreThread(thread);
    }
    release_borrowed(&borrowed);
    return hand_over(instance, &error);
}

PyObject *create_table(PyObject *module, PyObject *arguments) {
    (void)module;
    struct run *run;
    PyObject *given[3];
    if (!PyArg_ParseTuple(arguments, "O&OOO", to_run, &run, &given[0], &given[1], &given[2]))
        return NULL;
    struct borrowed borrowed = {0};
    const mochila_table *items, *knapsacks, *pairs;
    mochila_instance *instance = NULL;
    mochila_error error;
    if (borrow_table(&borrowed, given[0], &items) &&
        borrow_table(&borrowed, given[1], &knapsacks) &&
        borrow_table(&borrowed, given[2], &pairs)) {
        PyThreadState *thread = PyEval_SaveThread();
        mochila_instance_create_table(items, knapsacks, pairs, run->options, &instance, &error);
        PyEval_RestoreThread(thread);
    }
    release_borrowed(&borrowed);
    return hand_over(instance, &error);
}

PyObject *read_file(PyObject *module, PyObject *arguments) {
    (void)module;
    struct run *run;
    const char *path;
    if (!PyArg_ParseTuple(arguments, "O&y", to_run, &run, &path))
        return NULL;
    mochila_instance *instance;
    mochila_error error;
    PyThreadState *thread = PyEval_SaveThread();
    mochila_instance_read(path, run->options, &instance, &error);
    PyEval_RestoreThread(thread);
    return hand_over(instance, &error);
}

PyObject *instance_decimals(PyObject *module, PyObject *capsule) {
    (void)module;
    mochila_instance *instance;
    return to_instance(capsule, &instance) ? PyLong_FromLong(mochila_instance_decimals(instance))
                                           : NULL;
}

PyObject *set_start(PyObject *module, PyObject *arguments) {
    (void)module;
    struct run *run;
    mochila_instance *instance;
    PyObject *start;
    mochila_error error = {MOCHILA_OK, ""};
    if (!PyArg_ParseTuple(arguments, "O&O&O", to_run, &run, to_instance, &instance, &start))
        return NULL;
    struct borrowed borrowed = {0};
    mochila_array counts;
    if (PyBytes_Check(start))
        mochila_options_read_start(run->options, PyBytes_AsString(start), instance, &error);
    else if (borrow_array(&borrowed, start, &counts) && counts.type == MOCHILA_INT64)
        mochila_options_set_start(run->options, counts.size, counts.at, &error);
    release_borrowed(&borrowed);
    if (PyErr_Occurred())
        return NULL;
    return error.status == MOCHILA_OK ? Py_NewRef(Py_None) : raise_error(&error);
}
