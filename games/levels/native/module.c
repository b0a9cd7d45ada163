/* The solvers as a Python module. _solvers.pyi says what each takes and gives. */
#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "search.h"

enum { MOST_CELLS = 8192, MOST_ACROSS = 512 };

static int is_sound(Job *job, Py_ssize_t size, int end) {
    if (job->width < 1 || job->width > MOST_ACROSS || size > MOST_CELLS || size % job->width ||
        job->start < 0 || job->start >= size || end < 0 || end >= size) {
        PyErr_SetString(PyExc_ValueError, "the level's size, or a cell, is out of range");
        return 0;
    }
    job->height = (int)size / job->width;
    return 1;
}

static PyObject *take_moves(Job *job) {
    PyObject *moves = PyUnicode_FromStringAndSize(job->moves ? job->moves : "", job->length);
    free(job->moves);
    return moves;
}

static PyObject *route(PyObject *module, PyObject *arguments) {
    Job job = {0};
    Py_ssize_t size;
    int end;
    if (!PyArg_ParseTuple(arguments, "y#iii", &job.tiles, &size, &job.width, &job.start, &end) ||
        !is_sound(&job, size, end))
        return NULL;
    int answer = find_route(&job, end);
    if (answer == SOLVED)
        return take_moves(&job);
    free(job.moves);
    return answer == GAVE_UP ? PyErr_NoMemory() : Py_NewRef(Py_None);
}

static PyObject *longest(PyObject *module, PyObject *arguments) {
    Job job = {0};
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "y#i", &job.tiles, &size, &job.width) || !is_sound(&job, size, 0))
        return NULL;
    if (find_longest(&job) == SOLVED)
        return Py_BuildValue("iN", job.start, take_moves(&job));
    free(job.moves);
    return PyErr_NoMemory();
}

/* With no `solve`, it is Lode Runner's. Other threads run meanwhile, so the screen stays alive. */
static PyObject *search(PyObject *arguments, int (*solve)(Job *)) {
    Job job = {0};
    Py_ssize_t size;
    char missed[MOST_CELLS] = {0};
    int answer;
    if (!PyArg_ParseTuple(arguments, "y#iild", &job.tiles, &size, &job.width, &job.start,
                          &job.most_work, &job.deadline) || !is_sound(&job, size, 0))
        return NULL;
    job.deadline += now();
    Py_BEGIN_ALLOW_THREADS
    answer = solve ? solve(&job) : solve_runner(&job, missed);
    Py_END_ALLOW_THREADS
    PyObject *solved = answer == GAVE_UP ? Py_None : answer == SOLVED ? Py_True : Py_False;
    return Py_BuildValue(solve ? "ONl" : "ONly#", solved, take_moves(&job), job.work, missed, size);
}

static PyObject *sokoban(PyObject *module, PyObject *arguments) {
    return search(arguments, solve_sokoban);
}

static PyObject *mario(PyObject *module, PyObject *arguments) {
    return search(arguments, solve_mario);
}

static PyObject *runner(PyObject *module, PyObject *arguments) {
    return search(arguments, NULL);
}

static PyMethodDef methods[] = {
    {"route", route, METH_VARARGS, NULL},   {"longest", longest, METH_VARARGS, NULL},
    {"sokoban", sokoban, METH_VARARGS, NULL}, {"mario", mario, METH_VARARGS, NULL},
    {"runner", runner, METH_VARARGS, NULL}, {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_solvers", .m_methods = methods};

PyMODINIT_FUNC PyInit__solvers(void) {
    return PyModuleDef_Init(&definition);
}
