/* Runs a turn on Frotz's own memory and stack, faster than Frotz does.
 *
 * It does only the common instructions, and only when nothing about them is irregular. Everything
 * else, such as text, random numbers, changes to objects and all errors, is deferred to Frotz, one
 * instruction at a time. fast_turn.py loads this with ctypes; it needs no Python headers. */

#include <stdlib.h>

#include "decode.h"

/* fast_turn.py has the same fields. */
struct frotz {
    uint8_t *memory;
    uint8_t **pc;
    uint16_t **sp, **fp, *stack, *frames;
    uint8_t *opcode;
    int *halted;
    void (*step)(void), (*give_back)(uint16_t);
    uint32_t size;
};

struct fast_turn {
    struct frotz frotz;
    struct story story;
    uint32_t *index; /* For each address, its place in `code`, or 0. */
    struct instruction *code;
    uint32_t used;
};

enum { READ = 0xe4, READ_CHAR = 0xf6, HEADER = 64, STACK_WORDS = 1024, LARGEST_FRAME = 24 };
/* At which an instruction can push a frame, or pop four operands. */
enum { SAFE_DEPTHS = STACK_WORDS - LARGEST_FRAME - 4 };

/* NULL if there is no memory for it, or the story's globals run past its end. */
struct fast_turn *fast_turn_open(const struct frotz *frotz)
{
    const uint8_t *memory = frotz->memory;
    struct story story = {
        memory, frotz->size, word_at(memory + 14), word_at(memory + 12), word_at(memory + 10),
        memory[0],
    };
    if (story.globals + 2 * 240 > story.size || story.version == 6 || story.version == 7)
        return NULL;
    struct fast_turn *fast_turn = malloc(sizeof *fast_turn);
    uint32_t *index = calloc(story.size, sizeof *index);
    /* An address is decoded once, and may be followed by a GOTO. Untouched pages cost nothing. */
    struct instruction *code = calloc(2 * (size_t)story.size + 1, sizeof *code);
    if (fast_turn && index && code) {
        *fast_turn = (struct fast_turn){*frotz, story, index, code, 1};
        return fast_turn;
    }
    free(fast_turn), free(index), free(code);
    return NULL;
}

/* Decodes from an address to the end of its run, so that an instruction's successor lies after it. */
static __attribute__((noinline)) uint32_t translate(struct fast_turn *fast_turn, uint32_t address)
{
    uint32_t first = fast_turn->used;
    while (address && !fast_turn->index[address]) {
        fast_turn->index[address] = fast_turn->used;
        address = decode(&fast_turn->story, address, &fast_turn->code[fast_turn->used++]);
    }
    if (address)
        fast_turn->code[fast_turn->used++] = (struct instruction){
            .handler = HANDLER(GOTO, 0, 0), .address = address, .link = fast_turn->index[address],
        };
    return first;
}

static inline uint32_t find(struct fast_turn *fast_turn, uint32_t address)
{
    return fast_turn->index[address] ? fast_turn->index[address] : translate(fast_turn, address);
}

/* The address of the first of an object's properties that is numbered `wanted` or lower. 0 if the
 * list leaves memory. */
static inline uint32_t property(const uint8_t *memory, uint32_t end, int wide, uint32_t entry,
                                unsigned wanted)
{
    uint32_t at = word_at(memory + entry + (wide ? 12 : 7));
    if (at >= end)
        return 0;
    for (at += 1 + 2u * memory[at]; at + 3 < end;) {
        unsigned head = memory[at];
        if ((head & (wide ? 63 : 31)) <= wanted)
            return at;
        at += 2 + (!wide ? head >> 5 : head < 128 ? head >> 6 : ((memory[at + 1] - 1u) & 63) + 1);
    }
    return 0;
}

/* A frame is four words, as Frotz lays them out: the arguments, locals and kind of call; the caller's
 * frame; and the return address in two parts. The locals lie below it. */
#define RETURN_ADDRESS(fp) ((uint32_t)(fp)[3] << 9 | (fp)[2])

static inline int can_return(const uint16_t *stack, const uint16_t *sp, const uint16_t *fp,
                             uint32_t size)
{
    return sp <= fp && fp <= stack + STACK_WORDS - 4 && fp[0] >> 12 < 2 && fp[1] >= 16 &&
           fp[1] < STACK_WORDS && RETURN_ADDRESS(fp) && RETURN_ADDRESS(fp) + 1 < size;
}

#define READ_CONSTANT(operand) (operand).value
#define READ_LOCAL(operand) fp[-(int)(operand).value]
#define READ_GLOBAL(operand) word_at(memory + (operand).value)
#define READ_STACK(operand) *sp++
#define READ_ANY(operand)                                  \
    ((operand).kind == LOCAL      ? READ_LOCAL(operand)    \
     : (operand).kind == CONSTANT ? READ_CONSTANT(operand) \
     : (operand).kind == STACK    ? READ_STACK(operand)    \
                                  : READ_GLOBAL(operand))
#define PUT_WORD(at, word) (memory[at] = (uint8_t)((word) >> 8), memory[(at) + 1] = (uint8_t)(word))
#define STORE_IN(out, result)                  \
    do {                                       \
        uint16_t stored = (uint16_t)(result);  \
        if ((out).kind == STACK)               \
            *--sp = stored;                    \
        else if ((out).kind == LOCAL)          \
            fp[-(int)(out).value] = stored;    \
        else                                   \
            PUT_WORD((out).value, stored);     \
    } while (0)
#define STORE(result) STORE_IN(now->out, result)

/* An instruction changes nothing but `sp` before its last REQUIRE, so it can always be handed on. */
#define REQUIRE(condition) if (__builtin_expect(!(condition), 0)) goto defer
#define RUN(instruction)                                                            \
    do {                                                                            \
        now = (instruction);                                                        \
        sp_before = sp;                                                             \
        REQUIRE((size_t)(sp - stack - LARGEST_FRAME) <= SAFE_DEPTHS);               \
        goto *HANDLERS[now->handler];                                               \
    } while (0)
#define NEXT RUN(now + 1)
#define BRANCH(condition)                \
    do {                                 \
        if (!(condition) == !now->when) {\
            if (!now->link)              \
                goto first_branch;       \
            RUN(code + now->link);       \
        }                                \
        NEXT;                            \
    } while (0)
#define RESULT(value) STORE(value); NEXT
#define ENTRY (first_object + (a - 1u) * entry_size)
#define NEED_OBJECT REQUIRE(a - 1u < most_objects)
#define RELATIVE(which) (wide ? word_at(memory + ENTRY + 6 + 2 * (which)) : memory[ENTRY + 4 + (which)])

/* Each op has a copy for each pair of operand kinds, which spares the processor most of its guesses. */
#define ALL_SECONDS(X, op, first, ...)                                    \
    X(op, first, CONSTANT, __VA_ARGS__) X(op, first, LOCAL, __VA_ARGS__)  \
    X(op, first, GLOBAL, __VA_ARGS__) X(op, first, STACK, __VA_ARGS__)
#define TWO(X, op, ...)                                                               \
    ALL_SECONDS(X, op, CONSTANT, __VA_ARGS__) ALL_SECONDS(X, op, LOCAL, __VA_ARGS__)  \
    ALL_SECONDS(X, op, GLOBAL, __VA_ARGS__) ALL_SECONDS(X, op, STACK, __VA_ARGS__)
#define ONE_OF(X, op, ...)                                                       \
    X(op, CONSTANT, CONSTANT, __VA_ARGS__) X(op, LOCAL, CONSTANT, __VA_ARGS__)   \
    X(op, GLOBAL, CONSTANT, __VA_ARGS__) X(op, STACK, CONSTANT, __VA_ARGS__)
#define NONE(X, op, ...) X(op, CONSTANT, CONSTANT, __VA_ARGS__)
#define LABEL(op, first, second, ...) [HANDLER(op, first, second)] = &&op##_##first##_##second,
#define BODY(op, first, second, ...)   \
    op##_##first##_##second:           \
    a = READ_##first(now->in[0]);      \
    b = READ_##second(now->in[1]);     \
    __VA_ARGS__;

#define EVERY_OP(X)                                                                           \
    NONE(X, DEFER, goto defer)                                                                \
    NONE(X, GOTO, RUN(code + now->link))                                                      \
    NONE(X, JUMP, BRANCH(0))                                                                  \
    TWO(X, CALL, goto call)                                                                   \
    ONE_OF(X, RETURN, goto give_back)                                                         \
    TWO(X, JE, BRANCH(a == b))                                                                \
    TWO(X, JE_ANY, c = READ_ANY(now->in[2]); d = now->count > 3 ? READ_ANY(now->in[3]) : b;   \
        BRANCH(a == b || a == c || a == d))                                                   \
    TWO(X, JL, BRANCH((int16_t)a < (int16_t)b))                                               \
    TWO(X, JG, BRANCH((int16_t)a > (int16_t)b))                                               \
    TWO(X, JIN, NEED_OBJECT; BRANCH(RELATIVE(0) == b))                                        \
    TWO(X, TEST, BRANCH((a & b) == b))                                                        \
    TWO(X, TEST_ATTR, NEED_OBJECT; REQUIRE(b < (wide ? 48 : 32));                             \
        BRANCH(memory[ENTRY + b / 8] & 0x80 >> b % 8))                                        \
    TWO(X, DEC_CHK, STORE(--a); BRANCH((int16_t)a < (int16_t)b))                              \
    TWO(X, INC_CHK, STORE(++a); BRANCH((int16_t)a > (int16_t)b))                              \
    ONE_OF(X, CHECK_ARG_COUNT, REQUIRE(fp < stack + STACK_WORDS); BRANCH(a <= (*fp & 255)))   \
    TWO(X, OR, RESULT(a | b))                                                                 \
    TWO(X, AND, RESULT(a & b))                                                                \
    TWO(X, ADD, RESULT(a + b))                                                                \
    TWO(X, SUB, RESULT(a - b))                                                                \
    TWO(X, MUL, RESULT((uint32_t)a * b))                                                      \
    TWO(X, DIV, REQUIRE(b); RESULT((int16_t)a / (int16_t)b))                                  \
    TWO(X, MOD, REQUIRE(b); RESULT((int16_t)a % (int16_t)b))                                  \
    ONE_OF(X, COPY, RESULT(a))                                                                \
    TWO(X, LOADW, a += 2 * b; REQUIRE(a + 1u < end); RESULT(word_at(memory + a)))             \
    TWO(X, LOADB, a += b; REQUIRE(a < end); RESULT(memory[a]))                                \
    TWO(X, STOREW, c = READ_ANY(now->in[2]); a += 2 * b;                                      \
        REQUIRE(a >= HEADER && a + 1u < story.dynamic_size); PUT_WORD(a, c); NEXT)            \
    TWO(X, STOREB, c = READ_ANY(now->in[2]); a += b;                                          \
        REQUIRE(a >= HEADER && a < story.dynamic_size); memory[a] = (uint8_t)c; NEXT)         \
    ONE_OF(X, GET_PARENT, NEED_OBJECT; RESULT(RELATIVE(0)))                                   \
    ONE_OF(X, GET_SIBLING, NEED_OBJECT; c = RELATIVE(1); STORE(c); BRANCH(c))                 \
    ONE_OF(X, GET_CHILD, NEED_OBJECT; c = RELATIVE(2); STORE(c); BRANCH(c))                   \
    TWO(X, GET_PROP, goto get_prop)                                                           \
    TWO(X, GET_PROP_ADDR, goto get_prop_addr)                                                 \
    ONE_OF(X, GET_PROP_LEN, goto get_prop_len)

/* Until the story asks for input or Frotz halts. Frotz has read the next opcode's first byte. */
void fast_turn_run(struct fast_turn *fast_turn)
{
    static const void *const HANDLERS[HANDLER(OPS, 0, 0)] = {EVERY_OP(LABEL)};
    const struct frotz *frotz = &fast_turn->frotz;
    const struct story story = fast_turn->story;
    struct instruction *const code = fast_turn->code, *now;
    uint8_t *const memory = frotz->memory;
    uint16_t *const stack = frotz->stack, *sp, *fp, *sp_before, a, b, c, d;
    const int wide = story.version > 3;
    const uint32_t end = story.size < 0x10000 ? story.size : 0x10000;
    const uint32_t entry_size = wide ? 14 : 9, first_object = story.objects + (wide ? 126 : 62);
    const uint32_t room = first_object < end ? (end - first_object) / entry_size : 0;
    const uint32_t limit = wide ? 2000 : 255, most_objects = room < limit ? room : limit;
    const unsigned packing = story.version < 4 ? 1 : story.version < 8 ? 2 : 3;
    uint32_t at;

    for (;; frotz->step()) {
    resume:
        if (*frotz->halted || *frotz->opcode == READ || *frotz->opcode == READ_CHAR)
            return;
        size_t address = (size_t)(*frotz->pc - memory - 1);
        sp = *frotz->sp;
        fp = *frotz->fp;
        if (address && address < story.size && fp >= stack + 16 && fp <= stack + STACK_WORDS)
            RUN(code + find(fast_turn, (uint32_t)address));
    }

    EVERY_OP(BODY)

defer:
    *frotz->sp = sp_before;
    *frotz->fp = fp;
    *frotz->pc = memory + now->address + 1;
    *frotz->opcode = memory[now->address];
    if (*frotz->opcode != READ && *frotz->opcode != READ_CHAR)
        frotz->step();
    goto resume;

first_branch:
    if (now->target > 1) {
        now->link = find(fast_turn, now->target);
        RUN(code + now->link);
    }
    /* The instruction may have stored something, so it is too late to defer it. */
    a = (uint16_t)now->target;
    if (!can_return(stack, sp, fp, story.size)) {
        *frotz->sp = sp;
        *frotz->fp = fp;
        frotz->give_back(a);
        *frotz->opcode = *(*frotz->pc)++;
        goto resume;
    }

give_back:
    REQUIRE(can_return(stack, sp, fp, story.size));
    at = RETURN_ADDRESS(fp);
    c = fp[0] >> 12;
    sp = fp + 4;
    fp = stack + 1 + fp[1];
    --*frotz->frames;
    if (!c) {
        struct operand out = variable(&story, memory[at++]);
        STORE_IN(out, a);
    }
    RUN(code + find(fast_turn, at));

call: {
    uint16_t arguments[3] = {b};
    unsigned count = now->count - 1u;
    for (unsigned each = 1; each < count; each++)
        arguments[each] = READ_ANY(now->in[each + 1]);
    at = (uint32_t)a << packing;
    REQUIRE(a && at + 32 < story.size && memory[at] < 16);
    unsigned locals = memory[at++];
    sp -= 4;
    sp[3] = (uint16_t)(now->target >> 9);
    sp[2] = now->target & 511;
    sp[1] = (uint16_t)(fp - stack - 1);
    sp[0] = (uint16_t)(count | locals << 8 | now->when << 12);
    fp = sp;
    ++*frotz->frames;
    if (story.version < 5) {
        for (unsigned each = 0; each < locals; each++, at += 2)
            *--sp = each < count ? arguments[each] : word_at(memory + at);
    } else {
        for (unsigned each = 0; each < locals; each++)
            *--sp = each < count ? arguments[each] : 0;
    }
    RUN(code + find(fast_turn, at));
}

get_prop:
    NEED_OBJECT;
    REQUIRE((at = property(memory, end, wide, ENTRY, b)) && b - 1u < (wide ? 63 : 31));
    if ((memory[at] & (wide ? 63 : 31)) != b) {
        RESULT(word_at(memory + story.objects + 2 * (b - 1)));
    }
    RESULT(memory[at] >> (wide ? 6 : 5) ? word_at(memory + at + 1) : memory[at + 1]);

get_prop_addr:
    NEED_OBJECT;
    REQUIRE(at = property(memory, end, wide, ENTRY, b));
    RESULT((memory[at] & (wide ? 63 : 31)) != b ? 0 : at + 1 + (wide && memory[at] >= 128));

get_prop_len:
    REQUIRE(a - 1u < end);
    c = memory[a - 1];
    RESULT(1 + (!wide ? c >> 5 : c < 128 ? c >> 6 : (c - 1) & 63));
}
