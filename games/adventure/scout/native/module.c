/* The engine as a Python module. */

#include "module.h"

const uint8_t *memory_of(PyObject *position)
{
    char *bytes;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(position, &bytes, &size) < 0)
        return NULL;
    if (story.memory && size >= story.dynamic_size)
        return (const uint8_t *)bytes;
    PyErr_SetString(PyExc_ValueError, "not a position of the attached story");
    return NULL;
}

int number_of(PyObject *number, long *value)
{
    return (*value = PyLong_AsLong(number)) != -1 || !PyErr_Occurred();
}

int append(PyObject *list, PyObject *item)
{
    int done = item && PyList_Append(list, item) == 0;
    Py_XDECREF(item);
    return done;
}

#define CHECKED(name, count)                                                                  \
    static PyObject *checked_##name(PyObject *module, PyObject *const *args, Py_ssize_t given) \
    {                                                                                         \
        if (given != count)                                                                   \
            return PyErr_Format(PyExc_TypeError, #name " takes " #count " arguments");        \
        if (!story.memory && engine_##name != engine_attach)                                  \
            return PyErr_Format(PyExc_RuntimeError, "no story is attached");                  \
        return engine_##name(args);                                                           \
    }
FUNCTIONS(CHECKED)

#define ENTRY(name, count) {#name, (PyCFunction)(Handler)checked_##name, METH_FASTCALL, NULL},
static PyMethodDef methods[] = {FUNCTIONS(ENTRY){NULL, NULL, 0, NULL}};
static struct PyModuleDef module = {PyModuleDef_HEAD_INIT, "engine", NULL, -1, methods};

PyMODINIT_FUNC PyInit_engine(void) { return PyModule_Create(&module); }
