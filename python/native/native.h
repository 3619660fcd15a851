/* mochila._native: the C library for the Python package, through the stable ABI. It converts and
 * decides nothing; mochila/_native.pyi describes its functions. */
#pragma once

#define Py_LIMITED_API 0x030b0000
#include <Python.h>

#include <mochila/mochila_pareto.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Each handle of the library is in a capsule of one of these names. */
#define RUN "mochila.run"
#define INSTANCE "mochila.instance"
#define RESULT "mochila.result"
#define RANKS "mochila.ranks"

/** What one call of the package gives the library: its options, or its problem for a front. */
struct run {
    mochila_options *options;
    mochila_pareto *problem; /* which owns the options, or NULL */
    mochila_canceller *canceller;
    PyObject *warnings;            /* a list */
    PyObject *progress, *evaluate; /* callables, or NULL */
    PyObject *exception;           /* the first that Python raised while the library ran */
    double next_look;              /* for signals, in the run's seconds */
};

/** Raises the library's error, and returns NULL. */
PyObject *raise_error(const mochila_error *error);

/** With the GIL: takes over the exception that is set, and cancels the run. */
void keep_exception(struct run *run);

/** Gives (answer, the kept exception or None), and takes over `answer`. Without one it raises. */
PyObject *finish_run(struct run *run, PyObject *answer, const mochila_error *error);

/** Makes a capsule of a run with a canceller and callbacks, and takes over the run. */
PyObject *open_run(struct run *run, PyObject *warnings);

/* Converters for "O&". */
int to_run(PyObject *capsule, void *run);
int to_instance(PyObject *capsule_or_none, void *instance);
int to_ranks(PyObject *capsule_or_none, void *ranks);

/** Python's arrays as the library's. It holds them until it is released. */
struct borrowed {
    PyObject *held; /* a list, or NULL while it is empty */
};

/** From None, a list of texts and Nones, or a flat buffer of int64, float64 or float32. */
bool borrow_array(struct borrowed *borrowed, PyObject *object, mochila_array *array);

/** From (name, titles, columns). `*table` becomes NULL for None. */
bool borrow_table(struct borrowed *borrowed, PyObject *object, const mochila_table **table);
void release_borrowed(struct borrowed *borrowed);

PyObject *create_matrix(PyObject *module, PyObject *arguments);
PyObject *create_table(PyObject *module, PyObject *arguments);
PyObject *read_file(PyObject *module, PyObject *arguments);
PyObject *instance_decimals(PyObject *module, PyObject *capsule);
PyObject *set_start(PyObject *module, PyObject *arguments);

PyObject *solve(PyObject *module, PyObject *arguments);
PyObject *summarise(PyObject *module, PyObject *arguments);
PyObject *result_text(PyObject *module, PyObject *arguments);
PyObject *save_result(PyObject *module, PyObject *arguments);

PyObject *open_pareto(PyObject *module, PyObject *arguments);
PyObject *load_pareto(PyObject *module, PyObject *arguments);
PyObject *give_vectors(PyObject *module, PyObject *arguments);
PyObject *solve_pareto(PyObject *module, PyObject *arguments);
