/* The variables and functions of Jericho's Frotz that the scout uses. A process holds one Frotz. */

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { READ = 0xe4, READ_CHAR = 0xf6, HEADER = 64, STACK_WORDS = 1024 };
enum { OUTPUT_SIZE = 8191 /* Frotz drops whatever is printed beyond this. */ };

/* Each has the name that it has in Frotz. */
#define FROTZ_SYMBOLS(VARIABLE, FUNCTION)                                                    \
    VARIABLE(uint8_t *, zmp) VARIABLE(long, story_size) VARIABLE(uint8_t *, pcp)             \
    VARIABLE(uint16_t, stack) VARIABLE(uint16_t *, sp) VARIABLE(uint16_t *, fp)              \
    VARIABLE(uint16_t, frame_count) VARIABLE(uint8_t, next_opcode) VARIABLE(uint16_t, zargs) \
    VARIABLE(int, zargc) VARIABLE(int, emulator_halted) VARIABLE(int, cwin)                  \
    VARIABLE(int, ostream_screen) VARIABLE(int, ostream_script)                              \
    VARIABLE(int, ostream_memory) VARIABLE(int, enable_buffering)                            \
    VARIABLE(char, next_action) VARIABLE(char *, screen_buffer_ptr)                          \
    VARIABLE(Handler, var_opcodes)                                                           \
    FUNCTION(void, zstep, void) FUNCTION(void, ret, uint16_t) FUNCTION(void, store, uint16_t)\
    FUNCTION(void, flush_buffer, void) FUNCTION(void, dumb_clear_screen, void)               \
    FUNCTION(void, z_print, void) FUNCTION(void, z_read, void)                               \
    FUNCTION(void, z_set_window, void) FUNCTION(short, get_score, void)                      \
    FUNCTION(void, tokenise_line, uint16_t, uint16_t, uint16_t, int)                         \
    FUNCTION(long, getRngA, void) FUNCTION(int, getRngInterval, void)                        \
    FUNCTION(int, getRngCounter, void) FUNCTION(void, setRng, long, int, int)

typedef void (*Handler)(void);
#define AS_VARIABLE(type, name) type *name;
#define AS_FUNCTION(result, name, ...) result (*name)(__VA_ARGS__);
extern struct frotz {
    FROTZ_SYMBOLS(AS_VARIABLE, AS_FUNCTION)
    char *output; /* The start of what the turn has printed. `screen_buffer_ptr` is its end. */
} frotz;

extern struct story {
    uint8_t *memory;
    uint32_t size, dynamic_size, globals, objects, abbreviations, version;
} story;

static inline uint16_t word_at(const uint8_t *at) { return (uint16_t)(at[0] << 8 | at[1]); }

/* run.c */
int open_runner(void);
void run_turn(void);

/* text.c */
int open_text(void);
void type_line(const char *line, size_t size);
int print_string(uint32_t address);
int print_character(unsigned character);
