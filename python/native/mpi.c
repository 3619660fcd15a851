/* mochila._mpi: ranks for a communicator of mpi4py's. It is apart, so that only those who give one
 * load MPI. */
#include "native.h"

#include <mochila/mochila_mpi.h>

/* A handle of Fortran's is the one kind that is a plain number in every MPI. */
static PyObject *create_ranks(PyObject *module, PyObject *arguments) {
    (void)module;
    int handle, is_started;
    mochila_ranks *ranks = NULL;
    mochila_error error = {MOCHILA_ERROR_RUN,
                           "mpi4py uses another MPI library than mochila was built with"};
    if (!PyArg_ParseTuple(arguments, "i", &handle))
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    MPI_Initialized(&is_started);
    if (is_started)
        mochila_ranks_create(MPI_Comm_f2c(handle), &ranks, &error);
    PyEval_RestoreThread(thread);
    return ranks ? PyCapsule_New(ranks, RANKS, NULL) : PyUnicode_FromString(error.message);
}

static PyObject *free_ranks(PyObject *module, PyObject *capsule) {
    (void)module;
    mochila_ranks *ranks = PyCapsule_GetPointer(capsule, RANKS);
    if (!ranks || PyCapsule_SetName(capsule, NULL) < 0)
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    int has_lost = mochila_ranks_free(ranks);
    PyEval_RestoreThread(thread);
    return PyBool_FromLong(has_lost);
}

static PyMethodDef functions[] = {{"create_ranks", create_ranks, METH_VARARGS, NULL},
                                  {"free_ranks", free_ranks, METH_O, NULL},
                                  {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "mochila._mpi", .m_methods = functions};

PyMODINIT_FUNC PyInit__mpi(void) { /* NOLINT(bugprone-reserved-identifier) */
    return PyModuleDef_Init(&definition);
}
