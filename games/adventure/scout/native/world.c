/* What the scout reads in a copy's memory: the room, the things at hand, and what has changed. */

#include "module.h"

#include <stdarg.h>

enum { MOST_DEPTH = 8, MOST_CHILDREN = 60, MOST_WITHIN = 3 * MOST_CHILDREN, GLOBALS = 240 };
enum { PARENT, SIBLING, CHILD };
/* As `Kind` in knowledge.py. */
enum { HELD = 2, APPEARED, GONE, ENTERED, ALTERED, PUT_AWAY = 9, DROPPED };
/* As in rollout.py. */
enum { STOPPED = 1, BANNER = 2, AWAITS_KEY = 4, DARK = 8 };
enum { JERICHOS_SCORE = -1 };

static struct {
    size_t start, end, count, entry_size, attribute_size, variables_end;
    long player, outermost, room_address, score_address, score_bias;
    uint16_t pointers[GLOBALS];
    size_t pointer_count;
    uint8_t mask[0x10000]; /* The bits that count, by address. */
    uint8_t first[0x10000];
} world;

FUNCTION(describe)
{
    char *mask;
    Py_ssize_t size, pointers = PyList_Size(args[4]);
    const uint8_t *first = memory_of(args[0]);
    long start, last;
    if (!first || pointers < 0 || !number_of(args[1], &start) ||
        PyBytes_AsStringAndSize(args[2], &mask, &size) < 0 || !number_of(args[3], &world.player) ||
        !number_of(args[5], &world.outermost) || !number_of(args[6], &last) ||
        !number_of(args[7], &world.score_address) || !number_of(args[8], &world.score_bias) ||
        !number_of(args[9], &world.room_address))
        return NULL;
    if (start < 0 || pointers > GLOBALS || world.score_address + 2 > (long)story.dynamic_size ||
        world.room_address < 0 || world.room_address + 2 > (long)story.dynamic_size ||
        (size && start + size > story.dynamic_size))
        return PyErr_Format(PyExc_ValueError, "a table lies outside the story's memory");
    world.attribute_size = story.version > 3 ? 6 : 4;
    world.entry_size = story.version > 3 ? 14 : 9;
    world.count = size / world.entry_size;
    world.start = size ? start : 0, world.end = world.start + size;
    world.variables_end = (size_t)last < story.dynamic_size ? (size_t)last : story.dynamic_size;
    memcpy(world.mask + world.start, mask, size);
    memcpy(world.first, first, story.dynamic_size);
    for (world.pointer_count = 0; pointers--;) {
        size_t at = story.globals + 2 * (size_t)PyLong_AsLong(PyList_GetItem(args[4], pointers));
        if (at + 2 <= story.dynamic_size)
            world.pointers[world.pointer_count++] = (uint16_t)at;
    }
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

static inline int exists(long number) { return number > 0 && (size_t)number <= world.count; }

static inline size_t entry(long number) { return world.start + (number - 1) * world.entry_size; }

static inline long relative(const uint8_t *memory, long number, int which)
{
    if (!exists(number))
        return 0;
    const uint8_t *links = memory + entry(number) + world.attribute_size;
    return story.version > 3 ? word_at(links + 2 * which) : links[which];
}

static uint64_t attributes(const uint8_t *memory, long number)
{
    uint64_t bits = 0;
    for (size_t at = 0; exists(number) && at < world.attribute_size; at++)
        bits |= (uint64_t)(memory[entry(number) + at] & world.mask[entry(number) + at]) << 8 * at;
    return bits;
}

/* As `PlayerLocator.player`. */
static long player_in(const uint8_t *memory)
{
    if (world.pointer_count < 2)
        return world.player;
    long value = word_at(memory + world.pointers[0]);
    for (size_t each = 1; each < world.pointer_count; each++)
        if (word_at(memory + world.pointers[each]) != value)
            return world.player;
    return value;
}

static long room_of(const uint8_t *memory, long number)
{
    for (int depth = 0; depth < MOST_DEPTH; depth++) {
        long parent = relative(memory, number, PARENT);
        if (!parent || parent == world.outermost)
            break;
        number = parent;
    }
    return number;
}

static long room_in(const uint8_t *memory, long player)
{
    long room = room_of(memory, player);
    return room != player ? room : word_at(memory + world.room_address);
}

static int add_children(const uint8_t *memory, long number, long *found, int count)
{
    int most = count + MOST_CHILDREN;
    for (number = relative(memory, number, CHILD); exists(number) && count < most;
         number = relative(memory, number, SIBLING))
        found[count++] = number;
    return count;
}

static int find_within(const uint8_t *memory, long number, long *found)
{
    int count = add_children(memory, number, found, 0);
    for (int at = 0; at < count && count + MOST_CHILDREN <= MOST_WITHIN; at++)
        count = add_children(memory, found[at], found, count);
    return count;
}

static PyObject *numbers(const long *values, int count)
{
    PyObject *tuple = PyTuple_New(count);
    for (int at = 0; tuple && at < count; at++) {
        PyObject *number = PyLong_FromLong(values[at]);
        if (!number || PyTuple_SetItem(tuple, at, number) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}
#define FACT(...) numbers((long[]){__VA_ARGS__}, sizeof((long[]){__VA_ARGS__}) / sizeof(long))

/* Takes over the references to the items, any of which may be NULL. */
static PyObject *tuple_of(int count, ...)
{
    PyObject *tuple = PyTuple_New(count);
    va_list items;
    va_start(items, count);
    for (int at = 0; at < count; at++) {
        PyObject *item = va_arg(items, PyObject *);
        if (tuple && item) {
            PyTuple_SetItem(tuple, at, item);
        } else {
            Py_XDECREF(item);
            Py_CLEAR(tuple);
        }
    }
    va_end(items);
    return tuple;
}

static PyObject *children(const uint8_t *memory, long number)
{
    long found[MOST_CHILDREN];
    return numbers(found, add_children(memory, number, found, 0));
}

static long score(void)
{
    if (world.score_address == JERICHOS_SCORE)
        return frotz.get_score();
    if (!world.score_address)
        return 0;
    return (int16_t)(word_at(story.memory + world.score_address) - world.score_bias);
}

/* The address of the next byte of the object table whose bits that count differ, or its end. */
static inline size_t next_change(const uint8_t *old, const uint8_t *new, size_t at)
{
    while ((at = next_difference(old, new, at, world.end)) < world.end &&
           !((old[at] ^ new[at]) & world.mask[at]))
        at++;
    return at;
}

static int kind_of_move(const uint8_t *old, const uint8_t *new, long number, long room, long player)
{
    long parent = relative(new, number, PARENT);
    if (parent == player)
        return HELD;
    if (parent == room)
        return relative(old, number, PARENT) == player ? DROPPED : APPEARED;
    if (parent && room_of(new, parent) == room)
        return number == player ? ENTERED : PUT_AWAY;
    return GONE;
}

/* Adds the facts of what differs from both `old` and `idle`, in the room or elsewhere. */
static int add_changes(PyObject *facts, const uint8_t *old, const uint8_t *idle, const uint8_t *new,
                       long room, int nearby)
{
    long player = player_in(new);
    for (size_t at = world.start; (at = next_change(old, new, at)) < world.end;) {
        long number = (long)((at - world.start) / world.entry_size) + 1;
        at = entry(number + 1);
        long home = room_of(new, number), parent = relative(new, number, PARENT);
        int is_here = home == room || room_of(old, number) == room;
        int moved = parent != relative(old, number, PARENT) && parent != relative(idle, number, PARENT);
        if (moved && is_here == nearby) {
            int kind = kind_of_move(old, new, number, room, player);
            int has_place = kind == ENTERED || kind == PUT_AWAY;
            if (!append(facts, has_place ? FACT(kind, number, parent) : FACT(kind, number)))
                return 0;
            /* Libraries mark a thing as handled when it is first moved. */
            if (kind == HELD || kind == DROPPED || kind == PUT_AWAY)
                continue;
        }
        uint64_t now = attributes(new, number);
        uint64_t flipped = (now ^ attributes(old, number)) & (now ^ attributes(idle, number));
        /* The player's own attributes are mostly the library's notes. A door or a window may be
         * in no room, for it is seen from two: `read` gives those whose home is no thing's room. */
        int may_be_seen = home != number && home == parent;
        if (flipped && number != player && (is_here ? nearby : !nearby || may_be_seen) &&
            !append(facts, FACT(ALTERED, number, (long)flipped, (long)(now & flipped))))
            return 0;
    }
    return 1;
}

static PyObject *changes(const uint8_t *old, const uint8_t *idle, const uint8_t *new, long room,
                         int nearby)
{
    PyObject *facts = PyList_New(0);
    if (facts && !add_changes(facts, old, idle, new, room, nearby))
        Py_CLEAR(facts);
    return facts;
}

FUNCTION(changes)
{
    long room;
    const uint8_t *old = memory_of(args[0]), *new = old ? memory_of(args[1]) : NULL;
    if (!new || !number_of(args[2], &room))
        return NULL;
    const uint8_t *idle = args[3] == Py_None ? old : memory_of(args[3]);
    return idle ? changes(old, idle, new, room, args[3] == Py_None) : NULL;
}

FUNCTION(read)
{
    char *printed;
    Py_ssize_t size;
    const uint8_t *old = memory_of(args[0]), *new = story.memory;
    if (!old || PyBytes_AsStringAndSize(args[1], &printed, &size) < 0)
        return NULL;
    long player = player_in(new), room = room_in(new, player);
    int moved = room != room_in(old, player_in(old));
    PyObject *facts = moved ? PyList_New(0) : changes(old, old, new, room, 1);
    long signs = stopped * STOPPED | (strstr(printed, "**") ? BANNER : 0) |
                 (*frotz.next_opcode == READ_CHAR ? AWAITS_KEY : 0);
    if (facts && (moved || PyList_Size(facts)) && says_dark(printed, size))
        signs |= DARK;
    return tuple_of(7, engine_save(NULL), PyLong_FromLong(room), children(new, player),
                    PyLong_FromLong(*frotz.pcp - new), PyLong_FromLong(score()), facts,
                    PyLong_FromLong(signs));
}

FUNCTION(survey)
{
    struct registers saved = {0};
    const uint8_t *memory = memory_of(args[0]);
    if (!memory)
        return NULL;
    if ((size_t)PyBytes_Size(args[0]) >= story.dynamic_size + sizeof saved)
        memcpy(&saved, memory + story.dynamic_size, sizeof saved);
    long player = player_in(memory);
    return tuple_of(4, PyLong_FromLong(room_in(memory, player)), children(memory, player),
                    PyLong_FromLong(saved.pc), PyLong_FromLong(player));
}

FUNCTION(score) { return PyLong_FromLong(score()); }

static inline uint64_t mix(uint64_t value)
{
    value = (value ^ value >> 31) * 0x9e3779b97f4a7c15;
    return (value ^ value >> 29) * 0xbf58476d1ce4e5b9;
}

FUNCTION(digest)
{
    const uint8_t *old = memory_of(args[0]), *new = story.memory;
    if (!old)
        return NULL;
    struct registers saved = {0};
    if ((size_t)PyBytes_Size(args[0]) >= story.dynamic_size + sizeof saved)
        memcpy(&saved, old + story.dynamic_size, sizeof saved);
    uint64_t sum = mix(*frotz.pcp - new - saved.pc) + mix(3 * stopped);
    for (size_t at = world.start; (at = next_change(old, new, at)) < world.end; at++)
        sum += mix(at << 8 | (new[at] & world.mask[at]));
    return PyLong_FromLongLong((long long)(sum >> 8) + score());
}

static int add_variables(PyObject *found, const uint8_t *old, const uint8_t *new, size_t at, size_t end)
{
    for (; (at = next_difference(old, new, at, end)) < end; at = (at | 1) + 1)
        if (!append(found, PyLong_FromSize_t(at & ~(size_t)1)))
            return 0;
    return 1;
}

FUNCTION(variables)
{
    const uint8_t *old = memory_of(args[0]), *new = old ? memory_of(args[1]) : NULL;
    PyObject *found = new ? PyList_New(0) : NULL;
    size_t end = story.globals + 2 * GLOBALS;
    end = end < story.dynamic_size ? end : story.dynamic_size;
    if (found && !(add_variables(found, old, new, story.globals, end) &&
                   add_variables(found, old, new, world.end, world.variables_end)))
        Py_CLEAR(found);
    return found;
}

FUNCTION(progress)
{
    const uint8_t *memory = memory_of(args[0]);
    if (!memory)
        return NULL;
    /* Most entries differ by now, so this does not look for those that do. */
    long count = 0;
    const uint64_t first_bytes = ~(uint64_t)0 >> (64 - 8 * world.attribute_size);
    for (size_t at = world.start; at < world.end; at += world.entry_size) {
        uint64_t now, first, mask;
        memcpy(&now, memory + at, 8), memcpy(&first, world.first + at, 8);
        memcpy(&mask, world.mask + at, 8);
        count += __builtin_popcountll((now ^ first) & mask & first_bytes);
    }
    return PyLong_FromLong(count);
}

#define OF_AN_OBJECT                                \
    long number;                                    \
    const uint8_t *memory = memory_of(args[0]);     \
    if (!memory || !number_of(args[1], &number))    \
        return NULL

FUNCTION(room_of)
{
    OF_AN_OBJECT;
    return PyLong_FromLong(room_of(memory, number));
}

FUNCTION(children)
{
    OF_AN_OBJECT;
    return children(memory, number);
}

FUNCTION(within)
{
    OF_AN_OBJECT;
    long found[MOST_WITHIN];
    return numbers(found, find_within(memory, number, found));
}

FUNCTION(attributes)
{
    OF_AN_OBJECT;
    return PyLong_FromUnsignedLongLong(attributes(memory, number));
}

FUNCTION(scene)
{
    OF_AN_OBJECT;
    long found[MOST_WITHIN], player = player_in(memory);
    uint64_t sum = mix(number);
    for (int at = find_within(memory, number, found); at--;) {
        uint64_t is_held = relative(memory, found[at], PARENT) == player;
        sum += mix(mix(attributes(memory, found[at])) + 2 * found[at] + is_held);
    }
    return PyLong_FromLongLong((long long)(sum >> 8));
}
