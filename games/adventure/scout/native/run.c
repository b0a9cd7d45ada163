/* Runs a turn on Frotz's own memory and stack, faster than Frotz does.
 *
 * It does only the common instructions, and only when nothing about them is irregular. Everything
 * else, such as windows, random numbers, moving objects and all errors, is deferred to Frotz, one
 * instruction at a time. */

#include <stdlib.h>

#include "decode.h"

enum { LARGEST_FRAME = 24 };
/* Like Frotz, this looks at the stack's depth when it calls, and not when it pushes or pops. */
#define IS_SAFE(sp) ((size_t)((sp) - stack - LARGEST_FRAME) <= STACK_WORDS - LARGEST_FRAME)

static uint32_t *places; /* For each address, its place in `decoded`, or 0. */
static struct instruction *decoded;
static uint32_t used = 1;
static const void *const *handlers;
static struct instruction *callers[STACK_WORDS]; /* By the frame's place. They may be out of date. */

int open_runner(void)
{
    places = calloc(story.size, sizeof *places);
    /* An address is decoded once, and may be followed by a GOTO. Untouched pages cost nothing. */
    decoded = calloc(2 * (size_t)story.size + 1, sizeof *decoded);
    return places && decoded;
}

/* Decodes from an address to the end of its run, so that an instruction's successor lies after it. */
static __attribute__((noinline)) struct instruction *translate(uint32_t address)
{
    uint32_t first = used;
    while (address && !places[address]) {
        places[address] = used;
        address = decode(address, &decoded[used++]);
    }
    if (address)
        decoded[used++] = (struct instruction){
            .form = FORM(GOTO, 0, 0), .address = address, .link = decoded + places[address],
        };
    for (uint32_t each = first; each < used; each++)
        decoded[each].handler = handlers[decoded[each].form];
    return decoded + first;
}

static inline struct instruction *find(uint32_t address)
{
    return places[address] ? decoded + places[address] : translate(address);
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
#define RUN(instruction) goto *(now = (instruction))->handler
#define NEXT RUN(now + 1)
#define BRANCH(condition)                \
    do {                                 \
        if (((condition) != 0) == now->when) { \
            if (!now->link)              \
                goto first_branch;       \
            RUN(now->link);       \
        }                                \
        NEXT;                            \
    } while (0)
#define RESULT(value) STORE(value); NEXT
#define ENTRY (first_object + (a - 1u) * entry_size)
#define NEED_OBJECT REQUIRE(a - 1u < most_objects)
#define NEED_ATTRIBUTE NEED_OBJECT; REQUIRE(b < (wide ? 48 : 32))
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
#define LABEL(op, first, second, ...) [FORM(op, first, second)] = &&op##_##first##_##second,
#define BODY(op, first, second, ...)   \
    op##_##first##_##second:           \
    sp_before = sp;                    \
    a = READ_##first(now->in[0]);      \
    b = READ_##second(now->in[1]);     \
    __VA_ARGS__;

#define EVERY_OP(X)                                                                           \
    NONE(X, DEFER, goto defer)                                                                \
    NONE(X, GOTO, RUN(now->link))                                                      \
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
    TWO(X, TEST_ATTR, NEED_ATTRIBUTE; BRANCH(memory[ENTRY + b / 8] & 0x80 >> b % 8))          \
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
        REQUIRE(a >= HEADER && a + 1u < dynamic_size); PUT_WORD(a, c); NEXT)            \
    TWO(X, STOREB, c = READ_ANY(now->in[2]); a += b;                                          \
        REQUIRE(a >= HEADER && a < dynamic_size); memory[a] = (uint8_t)c; NEXT)         \
    ONE_OF(X, GET_PARENT, NEED_OBJECT; RESULT(RELATIVE(0)))                                   \
    ONE_OF(X, GET_SIBLING, NEED_OBJECT; c = RELATIVE(1); STORE(c); BRANCH(c))                 \
    ONE_OF(X, GET_CHILD, NEED_OBJECT; c = RELATIVE(2); STORE(c); BRANCH(c))                   \
    TWO(X, SET_ATTR, NEED_ATTRIBUTE; memory[ENTRY + b / 8] |= 0x80 >> b % 8; NEXT)            \
    TWO(X, CLEAR_ATTR, NEED_ATTRIBUTE; memory[ENTRY + b / 8] &= ~(0x80 >> b % 8); NEXT)       \
    NONE(X, PRINT, REQUIRE(print_string(now->address + 1)); NEXT)                             \
    NONE(X, PRINT_RET, REQUIRE(can_return(stack, sp, fp, size));                        \
        REQUIRE(print_string(now->address + 1)); print_character(13); a = 1; goto give_back)  \
    ONE_OF(X, PRINT_PADDR, REQUIRE(print_string((uint32_t)a << packing)); NEXT)               \
    ONE_OF(X, PRINT_CHAR, REQUIRE(print_character(a)); NEXT)                                  \
    TWO(X, GET_PROP, goto get_prop)                                                           \
    TWO(X, GET_PROP_ADDR, goto get_prop_addr)                                                 \
    ONE_OF(X, GET_PROP_LEN, goto get_prop_len)

/* Until the story asks for input or Frotz halts. Frotz has read the next opcode's first byte. */
void run_turn(void)
{
    static const void *const HANDLERS[FORM(OPS, 0, 0)] = {EVERY_OP(LABEL)};
    struct instruction *now;
    uint8_t *const memory = story.memory;
    uint16_t *const stack = frotz.stack, *sp, *fp, *sp_before, a, b, c, d;
    const int wide = story.version > 3;
    const uint32_t end = story.size < 0x10000 ? story.size : 0x10000;
    const uint32_t entry_size = wide ? 14 : 9, first_object = story.objects + (wide ? 126 : 62);
    const uint32_t room = first_object < end ? (end - first_object) / entry_size : 0;
    const uint32_t limit = wide ? 2000 : 255, most_objects = room < limit ? room : limit;
    const unsigned packing = story.version < 4 ? 1 : story.version < 8 ? 2 : 3;
    const uint32_t size = story.size, dynamic_size = story.dynamic_size;
    uint32_t at;
    handlers = HANDLERS;

    for (;; frotz.zstep()) {
    resume:
        if (*frotz.emulator_halted || *frotz.next_opcode == READ || *frotz.next_opcode == READ_CHAR)
            return;
        size_t address = (size_t)(*frotz.pcp - memory - 1);
        sp = *frotz.sp;
        fp = *frotz.fp;
        if (address && address < size && IS_SAFE(sp) && fp >= stack + 16 && fp <= stack + STACK_WORDS)
            RUN(find((uint32_t)address));
    }

    EVERY_OP(BODY)

defer:
    *frotz.sp = sp_before;
    *frotz.fp = fp;
    *frotz.pcp = memory + now->address + 1;
    *frotz.next_opcode = memory[now->address];
    if (*frotz.next_opcode != READ && *frotz.next_opcode != READ_CHAR)
        frotz.zstep();
    goto resume;

first_branch:
    if (now->target > 1) {
        now->link = find(now->target);
        RUN(now->link);
    }
    /* The instruction may have stored something, so it is too late to defer it. */
    a = (uint16_t)now->target;
    if (!can_return(stack, sp, fp, size)) {
        *frotz.sp = sp;
        *frotz.fp = fp;
        frotz.ret(a);
        *frotz.next_opcode = *(*frotz.pcp)++;
        goto resume;
    }

give_back:
    REQUIRE(can_return(stack, sp, fp, size));
    at = RETURN_ADDRESS(fp);
    c = fp[0] >> 12;
    now = callers[fp - stack];
    sp = fp + 4;
    fp = stack + 1 + fp[1];
    --*frotz.frame_count;
    if (now && now->target == at && now->when == c) {
        if (!c)
            STORE(a);
        NEXT;
    }
    if (!c) {
        struct operand out = variable(memory[at++]);
        STORE_IN(out, a);
    }
    RUN(find(at));

call: {
    uint16_t arguments[3] = {b};
    unsigned count = now->count - 1u;
    for (unsigned each = 1; each < count; each++)
        arguments[each] = READ_ANY(now->in[each + 1]);
    at = (uint32_t)a << packing;
    REQUIRE(IS_SAFE(sp) && at >= dynamic_size && at + 32 < size && memory[at] < 16);
    unsigned locals = memory[at++];
    sp -= 4;
    sp[3] = (uint16_t)(now->target >> 9);
    sp[2] = now->target & 511;
    sp[1] = (uint16_t)(fp - stack - 1);
    sp[0] = (uint16_t)(count | locals << 8 | now->when << 12);
    fp = sp;
    callers[fp - stack] = now;
    ++*frotz.frame_count;
    if (story.version < 5) {
        for (unsigned each = 0; each < locals; each++, at += 2)
            *--sp = each < count ? arguments[each] : word_at(memory + at);
    } else {
        for (unsigned each = 0; each < locals; each++)
            *--sp = each < count ? arguments[each] : 0;
    }
    if (now->in[0].kind != CONSTANT)
        RUN(find(at));
    RUN(now->link ? now->link : (now->link = find(at)));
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
