/* The copy of the story: putting it in a position, typing a command, and saving where that led. */

#include "module.h"

#include <dlfcn.h>
#include <sys/time.h>

enum { SCREEN_WIDTH = 0x21, NARROW = 40, LINE_LIMIT = 198, STEPS_PER_ALARM = 32 };
enum { MOST_BANS = 2 /* A command that has brought Frotz down in so many places is tried nowhere. */ };
enum { LARGEST_POSITION = 0x10000 + sizeof(struct registers) + 2 * STACK_WORDS };

struct frotz frotz;
struct story story;
int stopped;

/* command_page.py reads it. */
static struct page {
    int64_t place, steps_left;
    char command[1024];
} *page;

static PyObject *stepper, *banned;
static long left;
static struct itimerval alarm_after;
static uint8_t original[0x10000], scratch[2 * LARGEST_POSITION];

FUNCTION(attach)
{
    void *library = PyLong_AsVoidPtr(args[0]);
    page = PyLong_AsVoidPtr(args[1]);
    double seconds = PyFloat_AsDouble(args[2]);
    if (PyErr_Occurred())
        return NULL;
    if (story.memory)
        return PyErr_Format(PyExc_RuntimeError, "a story is attached already");
#define FIND(type, name, ...)                              \
    if (!(*(void **)&frotz.name = dlsym(library, #name)))  \
        return PyErr_Format(PyExc_OSError, "Frotz has no " #name);
    FROTZ_SYMBOLS(FIND, FIND)
    frotz.dumb_clear_screen();
    frotz.output = *frotz.screen_buffer_ptr;
    uint8_t *memory = *frotz.zmp;
    story = (struct story){
        memory, (uint32_t)*frotz.story_size, word_at(memory + 14), word_at(memory + 12),
        word_at(memory + 10), word_at(memory + 24), memory[0],
    };
    memcpy(original, memory, story.dynamic_size);
    alarm_after.it_value = (struct timeval){(long)seconds, (long)(seconds * 1e6) % 1000000};
    stepper = Py_NewRef(args[3]);
    return open_runner() && open_text() ? Py_NewRef(Py_None) : PyErr_NoMemory();
}

FUNCTION(begin)
{
    if (!number_of(args[0], &left))
        return NULL;
    Py_XDECREF(banned);
    banned = Py_NewRef(args[1]);
    setitimer(ITIMER_PROF, &alarm_after, NULL);
    Py_RETURN_NONE;
}

FUNCTION(spend)
{
    long steps;
    return number_of(args[0], &steps) ? PyLong_FromLong(left -= steps) : NULL;
}

/* Writes the command where the scout will find it if it hangs. 0 if it is banned, -1 on error. */
static int note_command(const uint8_t *memory, PyObject *command)
{
    Py_ssize_t size;
    const char *text = PyUnicode_AsUTF8AndSize(command, &size);
    if (!text)
        return -1;
    if ((size_t)size >= sizeof page->command)
        return 0;
    page->place = word_at(memory + story.globals);
    page->steps_left = left;
    memcpy(page->command, text, size);
    page->command[size] = '\n';
    PyObject *places = banned && PyDict_Size(banned) ? PyDict_GetItem(banned, command) : NULL;
    if (!places)
        return 1;
    PyObject *place = PyLong_FromLong(page->place);
    int found = place ? PyDict_Contains(places, place) : -1;
    Py_XDECREF(place);
    return found < 0 ? -1 : !found && PyDict_Size(places) < MOST_BANS;
}

FUNCTION(announce)
{
    const uint8_t *memory = memory_of(args[0]);
    int allowed = memory ? note_command(memory, args[1]) : -1;
    setitimer(ITIMER_PROF, &alarm_after, NULL);
    return allowed < 0 ? NULL : PyBool_FromLong(allowed);
}

static int restore(const uint8_t *position, size_t size)
{
    struct registers saved;
    size_t stack_at = story.dynamic_size + sizeof saved;
    if (size >= stack_at)
        memcpy(&saved, position + story.dynamic_size, sizeof saved);
    if (size < stack_at || saved.sp < 0 || size - stack_at != 2 * (size_t)(STACK_WORDS - saved.sp)) {
        PyErr_SetString(PyExc_ValueError, "not a position of the attached story");
        return 0;
    }
    memcpy(story.memory, position, story.dynamic_size);
    memcpy(frotz.stack + saved.sp, position + stack_at, size - stack_at);
    /* Later stories draw the status line themselves, a space at a time. */
    if (story.version > 3)
        story.memory[SCREEN_WIDTH] = NARROW;
    *frotz.pcp = story.memory + saved.pc;
    *frotz.sp = frotz.stack + saved.sp;
    *frotz.fp = frotz.stack + saved.fp;
    *frotz.frame_count = (uint16_t)saved.frames;
    *frotz.next_opcode = (uint8_t)saved.opcode;
    *frotz.ostream_screen = (int)saved.to_screen;
    frotz.setRng(saved.random, (int)saved.interval, (int)saved.counter);
    if (*frotz.cwin != saved.window) {
        frotz.zargs[0] = (uint16_t)saved.window;
        frotz.z_set_window();
    }
    return 1;
}

/* Gives `printed` back, unless the stepper's method raises. */
static PyObject *stop(const char *method, PyObject *printed)
{
    stopped = 1;
    PyObject *result = printed ? PyObject_CallMethod(stepper, method, NULL) : NULL;
    if (!result)
        Py_CLEAR(printed);
    Py_XDECREF(result);
    return printed;
}

FUNCTION(step)
{
    if (left <= 0)
        return PyObject_CallMethod(stepper, "on_spent", NULL);
    if (--left % STEPS_PER_ALARM == 0)
        setitimer(ITIMER_PROF, &alarm_after, NULL);
    const uint8_t *position = memory_of(args[0]);
    int allowed = position ? note_command(position, args[1]) : -1;
    if (allowed < 0 || !restore(position, PyBytes_Size(args[0])))
        return NULL;
    Py_ssize_t size;
    const char *line = PyUnicode_AsUTF8AndSize(args[1], &size);
    if (!allowed || size > LINE_LIMIT)
        return stop("on_banned", PyBytes_FromString(""));
    PyObject *latin = NULL;
    if (size != PyUnicode_GetLength(args[1])) {
        if (!(latin = PyUnicode_AsEncodedString(args[1], "latin-1", "replace")))
            return NULL;
        line = PyBytes_AsString(latin), size = PyBytes_Size(latin);
    }
    type_line(line, size);
    Py_XDECREF(latin);
    run_turn();
    frotz.flush_buffer();
    PyObject *printed =
        PyBytes_FromStringAndSize(frotz.output, *frotz.screen_buffer_ptr - frotz.output);
    *frotz.screen_buffer_ptr = frotz.output;
    stopped = 0;
    if (*frotz.emulator_halted || *frotz.ostream_script || *frotz.ostream_memory)
        return stop("on_stop", printed);
    return printed;
}

FUNCTION(save)
{
    ptrdiff_t sp = *frotz.sp - frotz.stack;
    sp = sp < 0 ? 0 : sp > STACK_WORDS ? STACK_WORDS : sp;
    struct registers now = {
        *frotz.pcp - story.memory, sp, *frotz.fp - frotz.stack, *frotz.frame_count,
        *frotz.next_opcode, *frotz.cwin, *frotz.ostream_screen, frotz.getRngA(),
        frotz.getRngInterval(), frotz.getRngCounter(),
    };
    size_t stack_size = 2 * (size_t)(STACK_WORDS - sp);
    PyObject *position = PyBytes_FromStringAndSize(NULL, story.dynamic_size + sizeof now + stack_size);
    if (position) {
        char *at = PyBytes_AsString(position);
        memcpy(at, story.memory, story.dynamic_size);
        memcpy(at + story.dynamic_size, &now, sizeof now);
        memcpy(at + story.dynamic_size + sizeof now, frotz.stack + sp, stack_size);
    }
    return position;
}

/* Packed, a position is a list of patches to the memory at the opening, then the rest as it is.
 * A patch is a byte with a bit for each of 8 places that it changes, the first one's address, and
 * the new bytes. A zero ends the list. */
FUNCTION(pack)
{
    const uint8_t *memory = memory_of(args[0]);
    if (!memory)
        return NULL;
    size_t end = story.dynamic_size, rest = PyBytes_Size(args[0]) - end;
    if (rest > LARGEST_POSITION - 0x10000)
        return PyErr_Format(PyExc_ValueError, "not a position of the attached story");
    uint8_t *out = scratch;
    for (size_t at = 0; (at = next_difference(memory, original, at, end)) < end;) {
        uint8_t *bits = out;
        *out++ = 0, *out++ = (uint8_t)(at >> 8), *out++ = (uint8_t)at;
        for (unsigned bit = 1; bit < 256 && at < end; bit *= 2, at++)
            if (memory[at] != original[at])
                *bits |= bit, *out++ = memory[at];
    }
    *out++ = 0;
    memcpy(out, memory + end, rest);
    return PyBytes_FromStringAndSize((char *)scratch, out + rest - scratch);
}

FUNCTION(unpack)
{
    char *packed;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(args[0], &packed, &size) < 0)
        return NULL;
    const uint8_t *in = (uint8_t *)packed, *end = in + size;
    memcpy(scratch, original, story.dynamic_size);
    while (end - in > 3 + 8 && *in) {
        unsigned bits = *in, at = word_at(in + 1);
        for (in += 3; bits; bits /= 2, at++)
            if (bits & 1)
                scratch[at] = *in++;
    }
    if (in == end || *in++ || end - in > LARGEST_POSITION)
        return PyErr_Format(PyExc_ValueError, "not a packed position");
    memcpy(scratch + story.dynamic_size, in, end - in);
    return PyBytes_FromStringAndSize((char *)scratch, story.dynamic_size + (end - in));
}
