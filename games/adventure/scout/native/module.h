/* What the parts of the Python module share. engine.pyi says what each function takes and gives. */
#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "frotz.h"

#define FUNCTIONS(X)                                                                            \
    /* copy.c */                                                                                \
    X(attach, 4) X(begin, 2) X(spend, 1) X(announce, 2) X(step, 2) X(save, 0) X(pack, 1)        \
    X(unpack, 1)                                                                                \
    /* world.c */                                                                               \
    X(describe, 10) X(read, 2) X(survey, 1) X(score, 0) X(digest, 1) X(changes, 4)               \
    X(variables, 2) X(room_of, 2) X(children, 2) X(within, 2) X(attributes, 2) X(progress, 1)   \
    X(scene, 2)                                                                                 \
    /* replies.c */                                                                             \
    X(is_dark, 1) X(first_sentence, 1)                                                          \
    /* paths.c */                                                                               \
    X(distances, 2) X(path, 4)
#define FUNCTION(name) PyObject *engine_##name(PyObject *const *args)
#define DECLARE(name, count) FUNCTION(name);
FUNCTIONS(DECLARE)

/* A position is the story's dynamic memory, then these, then the part of the stack in use. */
struct registers {
    int64_t pc, sp, fp, frames, opcode, window, to_screen, random, interval, counter;
};

/* These set an exception if they return NULL or 0. */
const uint8_t *memory_of(PyObject *position);
int number_of(PyObject *number, long *value);
/* Takes over the reference to the item, which may be NULL. */
int append(PyObject *list, PyObject *item);

/* The last step ended before the story asked for more, or was not taken. */
extern int stopped;
int says_dark(const char *text, size_t size);

/* The first address from `at` at which two memories differ, or `end`. */
static inline size_t next_difference(const uint8_t *a, const uint8_t *b, size_t at, size_t end)
{
    for (uint64_t x[4], y[4]; at + sizeof x <= end; at += sizeof x) {
        memcpy(x, a + at, sizeof x), memcpy(y, b + at, sizeof y);
        if ((x[0] ^ y[0]) | (x[1] ^ y[1]) | (x[2] ^ y[2]) | (x[3] ^ y[3]))
            break;
    }
    while (at < end && a[at] == b[at])
        at++;
    return at;
}
