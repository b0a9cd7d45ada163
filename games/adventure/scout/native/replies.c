/* Reading what the story has printed. */

#include "module.h"

enum { DARKNESS_WITHIN = 160, LONGEST_SENTENCE = 90 };

static inline int is_space(char letter) { return letter == ' ' || letter == '\n'; }

int says_dark(const char *text, size_t size)
{
    char start[DARKNESS_WITHIN + 1];
    size = size < DARKNESS_WITHIN ? size : DARKNESS_WITHIN;
    for (size_t at = 0; at < size; at++)
        start[at] = text[at] == '-' || text[at] == '\n' ? ' ' : text[at] | 32;
    start[size] = 0;
    const char *first = start + strspn(start, " ");
    return strstr(start, "pitch black") || strstr(start, "pitch dark") ||
           strstr(start, "too dark to see") || strstr(start, "surrounded by darkness") ||
           (!strncmp(first, "darkness", 8) && (first[8] < 'a' || first[8] > 'z'));
}

FUNCTION(is_dark)
{
    char *text;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(args[0], &text, &size) < 0)
        return NULL;
    return PyBool_FromLong(says_dark(text, size));
}

FUNCTION(first_sentence)
{
    char *start, *end;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(args[0], &start, &size) < 0)
        return NULL;
    for (char *last = start + size;; start = end) {
        while (is_space(*start))
            start++;
        if (!(end = memchr(start, '\n', last - start))) {
            end = last;
            break;
        }
        char *closing = end - 1;
        while (*closing == ' ')
            closing--;
        /* Some parsers put all of their answer in brackets. */
        char next = end[strspn(end, " \n")];
        if (*start != '(' || *closing != ')' || !next || next == '>')
            break;
    }
    size = end - start;
    return PyBytes_FromStringAndSize(start, size < LONGEST_SENTENCE ? size : LONGEST_SENTENCE);
}
