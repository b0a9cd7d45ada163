/* Breadth-first search of the map, which is a dict of rooms, each a dict of commands to rooms. */

#include "module.h"

/* A room's number is a word of the story's memory. The references are the map's own. */
static struct arrival {
    PyObject *room, *command;
    int from, distance;
} queue[0x10000];
static uint32_t seen[0x10000], search;

static int is_blocked(PyObject *blocked, PyObject *room, PyObject *command)
{
    PyObject *exit = PyTuple_Pack(2, room, command);
    int found = exit ? PySequence_Contains(blocked, exit) : -1;
    Py_XDECREF(exit);
    return found;
}

/* Fills the queue until the goal is its last room, or no more can be reached. Returns its length,
 * or 0 on an error. */
static int spread(PyObject *exits, PyObject *start, long goal, PyObject *blocked)
{
    long number;
    int count = 1, blocks = blocked ? PyObject_IsTrue(blocked) : 0;
    if (blocks < 0 || !number_of(start, &number))
        return 0;
    seen[(uint16_t)number] = ++search;
    queue[0] = (struct arrival){start, NULL, 0, 0};
    for (int next = 0; next < count; next++) {
        PyObject *ways = PyDict_GetItem(exits, queue[next].room), *command, *room;
        for (Py_ssize_t at = 0; ways && PyDict_Next(ways, &at, &command, &room);) {
            if (!number_of(room, &number))
                return 0;
            if (seen[(uint16_t)number] == search)
                continue;
            int shut = blocks ? is_blocked(blocked, queue[next].room, command) : 0;
            if (shut < 0)
                return 0;
            if (shut)
                continue;
            seen[(uint16_t)number] = search;
            queue[count++] = (struct arrival){room, command, next, queue[next].distance + 1};
            if (number == goal)
                return count;
        }
    }
    return count;
}

FUNCTION(distances)
{
    int count = spread(args[0], args[1], LONG_MIN, NULL);
    PyObject *rooms = count ? PyDict_New() : NULL;
    for (int at = 1; rooms && at < count; at++) {
        PyObject *distance = PyLong_FromLong(queue[at].distance);
        if (!distance || PyDict_SetItem(rooms, queue[at].room, distance) < 0)
            Py_CLEAR(rooms);
        Py_XDECREF(distance);
    }
    return rooms;
}

FUNCTION(path)
{
    long goal;
    int count = number_of(args[2], &goal) ? spread(args[0], args[1], goal, args[3]) : 0;
    PyObject *path = count ? PyList_New(0) : NULL;
    if (!path || PyLong_AsLong(queue[count - 1].room) != goal)
        return path;
    for (int at = count - 1; path && at; at = queue[at].from)
        if (!append(path, PyTuple_Pack(2, queue[at].command, queue[at].room)))
            Py_CLEAR(path);
    if (path)
        PyList_Reverse(path);
    return path;
}
