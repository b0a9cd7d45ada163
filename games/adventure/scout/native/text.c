/* Typing and printing plain text, which Frotz passes through many layers a letter at a time.
 * Whatever is not plain is left to Frotz. */

#include <stdlib.h>

#include "frotz.h"

enum { READ_SLOT = READ - 0xc0, ABBREVIATIONS_SIZE = 192, NEWLINE = 13 };
enum { MOST_TEXT = 1 << 22 /* Strings beyond this many bytes in all are decoded each time. */ };

static uint32_t *places; /* For each address, where its string lies in `texts`, or 0. */
static char *texts;      /* Each is a length of two bytes, then its letters. */
static uint32_t used = 1;
static uint8_t first_abbreviations[ABBREVIATIONS_SIZE];

int open_text(void)
{
    places = calloc(story.size, sizeof *places);
    texts = malloc(MOST_TEXT);
    if (story.abbreviations + ABBREVIATIONS_SIZE > story.size)
        story.abbreviations = 0;
    memcpy(first_abbreviations, story.memory + story.abbreviations, ABBREVIATIONS_SIZE);
    return places && texts;
}

/* Frotz's `read`, less the status line of version 3, which a search has no use for. */
static void read_line(void)
{
    const char *line = frotz.next_action;
    size_t size = strspn(line, "abcdefghijklmnopqrstuvwxyz0123456789 -',.");
    uint32_t buffer = frotz.zargs[0], counted = story.version > 4;
    if (line[size] != '\n' || *frotz.zargc < 2 || !frotz.zargs[1] || buffer < HEADER ||
        buffer + size + 2 > story.dynamic_size || (counted && story.memory[buffer + 1])) {
        frotz.z_read();
        return;
    }
    memcpy(story.memory + buffer + 1 + counted, line, size);
    story.memory[buffer + 1 + (counted ? 0 : size)] = counted ? (uint8_t)size : 0;
    frotz.tokenise_line(frotz.zargs[0], frotz.zargs[1], 0, 0);
    if (counted)
        frotz.store(NEWLINE);
}

/* Does the instruction at which the story waits for input. */
void type_line(const char *line, size_t size)
{
    /* Frotz would keep the other keys for later prompts. */
    if (*frotz.next_opcode == READ_CHAR && size)
        size = 1;
    memcpy(frotz.next_action, line, size);
    strcpy(frotz.next_action + size, "\n");
    Handler usual = frotz.var_opcodes[READ_SLOT];
    frotz.var_opcodes[READ_SLOT] = read_line;
    frotz.zstep();
    frotz.var_opcodes[READ_SLOT] = usual;
    frotz.flush_buffer();
    *frotz.screen_buffer_ptr = frotz.output;
    /* A story that starts a transcript takes its file's name from here. */
    strcpy(frotz.next_action, "/dev/null\n");
}

static inline int goes_to_prose(void)
{
    return *frotz.enable_buffering && *frotz.ostream_screen && !*frotz.ostream_memory &&
           !*frotz.ostream_script;
}

static inline size_t room_left(void)
{
    return (size_t)(frotz.output + OUTPUT_SIZE - *frotz.screen_buffer_ptr);
}

/* These two return 0 if they have done nothing, and Frotz must. */
int print_character(unsigned character)
{
    if (!goes_to_prose() || (character != NEWLINE && character - 32 > 126 - 32))
        return 0;
    frotz.flush_buffer();
    if (room_left())
        *(*frotz.screen_buffer_ptr)++ = character == NEWLINE ? '\n' : (char)character;
    return 1;
}

int print_string(uint32_t address)
{
    /* Inform lets a story change its abbreviations. */
    if (!goes_to_prose() || address < story.dynamic_size || address >= story.size ||
        memcmp(first_abbreviations, story.memory + story.abbreviations, ABBREVIATIONS_SIZE))
        return 0;
    frotz.flush_buffer();
    char *start = *frotz.screen_buffer_ptr;
    uint16_t size;
    if (places[address]) {
        memcpy(&size, texts + places[address], sizeof size);
        size = size < room_left() ? size : (uint16_t)room_left();
        memcpy(start, texts + places[address] + sizeof size, size);
        *frotz.screen_buffer_ptr += size;
        return 1;
    }
    *frotz.pcp = story.memory + address;
    frotz.z_print();
    frotz.flush_buffer();
    size = (uint16_t)(*frotz.screen_buffer_ptr - start);
    if (room_left() && !*frotz.emulator_halted && used + sizeof size + size <= MOST_TEXT) {
        places[address] = used;
        memcpy(texts + used, &size, sizeof size);
        memcpy(texts + used + sizeof size, start, size);
        used += sizeof size + size;
    }
    return 1;
}
