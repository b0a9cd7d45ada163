/* Reading Z-machine instructions once, into the form that run.c runs.
 * Opcodes and encodings are those of the Z-Machine Standards Document 1.1, sections 4 and 14. */

#include "frotz.h"

enum op {
    DEFER, GOTO, JUMP, CALL, RETURN,
    JE, JE_ANY, JL, JG, JIN, TEST, TEST_ATTR, DEC_CHK, INC_CHK, CHECK_ARG_COUNT,
    OR, AND, ADD, SUB, MUL, DIV, MOD, COPY, LOADW, LOADB, STOREW, STOREB,
    GET_PARENT, GET_SIBLING, GET_CHILD, GET_PROP, GET_PROP_ADDR, GET_PROP_LEN,
    SET_ATTR, CLEAR_ATTR, PRINT, PRINT_RET, PRINT_PADDR, PRINT_CHAR,
    OPS
};

enum kind { CONSTANT, LOCAL, GLOBAL, STACK, KINDS };

struct operand {
    uint16_t kind;
    uint16_t value; /* A constant, a local's number or a global's address. */
};

struct instruction {
    const void *handler;      /* The code for its `form`. */
    struct instruction *link; /* Where it branches to, or what it calls, once that is known. */
    uint32_t address;
    uint32_t target;  /* An address, or 0 or 1 to return that. For a call: where its operands end. */
    uint16_t form;    /* The op, and the kinds of the first two operands. */
    uint8_t count;
    uint8_t when;     /* Branch when the condition is this. For a call: 1 drops the result. */
    struct operand in[4];
    struct operand out;
};

#define LONGEST_INSTRUCTION 16
#define FORM(op, first, second) (((op) * KINDS + (first)) * KINDS + (second))

enum trait { STORES = 1, BRANCHES = 2 };

struct meaning {
    uint8_t op, operands, traits, since_version;
};

/* By opcode number: 2OP from 0, VAR from 32, 1OP from 128 and 0OP from 176. */
enum { VAR = 32, ONE = 128, ZERO = 176 };
enum {
    Z_STORE = 13, Z_PUSH = VAR + 8, Z_PULL = VAR + 9, Z_JZ = ONE, Z_INC = ONE + 5, Z_DEC = ONE + 6,
    Z_RTRUE = ZERO, Z_RET_POPPED = ZERO + 8, Z_NEW_LINE = ZERO + 11
};
static const struct meaning MEANINGS[192] = {
    [1] = {JE, 2, BRANCHES},
    [2] = {JL, 2, BRANCHES},
    [3] = {JG, 2, BRANCHES},
    [4] = {DEC_CHK, 2, BRANCHES},
    [5] = {INC_CHK, 2, BRANCHES},
    [6] = {JIN, 2, BRANCHES},
    [7] = {TEST, 2, BRANCHES},
    [8] = {OR, 2, STORES},
    [9] = {AND, 2, STORES},
    [10] = {TEST_ATTR, 2, BRANCHES},
    [11] = {SET_ATTR, 2},
    [12] = {CLEAR_ATTR, 2},
    [Z_STORE] = {COPY, 2},
    [15] = {LOADW, 2, STORES},
    [16] = {LOADB, 2, STORES},
    [17] = {GET_PROP, 2, STORES},
    [18] = {GET_PROP_ADDR, 2, STORES},
    [20] = {ADD, 2, STORES},
    [21] = {SUB, 2, STORES},
    [22] = {MUL, 2, STORES},
    [23] = {DIV, 2, STORES},
    [24] = {MOD, 2, STORES},
    [25] = {CALL, 2, STORES, 4},
    [26] = {CALL, 2, 0, 5},
    [VAR + 0] = {CALL, 1, STORES},
    [VAR + 1] = {STOREW, 3},
    [VAR + 2] = {STOREB, 3},
    [VAR + 5] = {PRINT_CHAR, 1},
    [Z_PUSH] = {COPY, 1},
    [Z_PULL] = {COPY, 1},
    [VAR + 25] = {CALL, 1, 0, 5},
    [VAR + 31] = {CHECK_ARG_COUNT, 1, BRANCHES, 5},
    [Z_JZ] = {JE, 1, BRANCHES},
    [ONE + 1] = {GET_SIBLING, 1, STORES | BRANCHES},
    [ONE + 2] = {GET_CHILD, 1, STORES | BRANCHES},
    [ONE + 3] = {GET_PARENT, 1, STORES},
    [ONE + 4] = {GET_PROP_LEN, 1, STORES},
    [Z_INC] = {ADD, 1},
    [Z_DEC] = {SUB, 1},
    [ONE + 8] = {CALL, 1, STORES, 4},
    [ONE + 11] = {RETURN, 1},
    [ONE + 12] = {JUMP, 1},
    [ONE + 13] = {PRINT_PADDR, 1},
    [ONE + 15] = {CALL, 1, 0, 5},
    [Z_RTRUE] = {RETURN},
    [ZERO + 1] = {RETURN},
    [ZERO + 2] = {PRINT},
    [ZERO + 3] = {PRINT_RET},
    [Z_RET_POPPED] = {RETURN},
    [Z_NEW_LINE] = {PRINT_CHAR},
};

static inline struct operand variable(unsigned number)
{
    if (number >= 16)
        return (struct operand){GLOBAL, (uint16_t)(story.globals + 2 * (number - 16))};
    return (struct operand){number ? LOCAL : STACK, (uint16_t)number};
}

/* Returns the opcode's number, and leaves `at` after the operands. */
static unsigned read_operands(uint32_t *at, struct instruction *made)
{
    const uint8_t *memory = story.memory;
    unsigned first = memory[(*at)++], number, types;
    if (first < 0x80) {
        number = first & 31;
        types = (first & 0x40 ? 0x80 : 0x40) | (first & 0x20 ? 0x20 : 0x10) | 0x0f;
    } else if (first < 0xc0) {
        number = (first < 0xb0 ? ONE : ZERO) + (first & 15);
        types = (first << 2 & 0xc0) | 0x3f;
    } else {
        number = first & 63;
        types = memory[(*at)++];
    }
    for (int shift = 6; shift >= 0 && (types >> shift & 3) != 3; shift -= 2) {
        unsigned type = types >> shift & 3;
        uint16_t value = type ? memory[*at] : word_at(memory + *at);
        *at += type ? 1 : 2;
        made->in[made->count++] =
            type == 2 ? variable(value) : (struct operand){CONSTANT, value};
    }
    return number;
}

static int read_branch(uint32_t *at, struct instruction *made)
{
    unsigned first = story.memory[(*at)++];
    int offset = first & 63;
    if (!(first & 64))
        offset = ((offset << 8 | story.memory[(*at)++]) ^ 0x2000) - 0x2000;
    made->when = (uint8_t)(first >> 7);
    made->target = offset == 0 || offset == 1 ? (uint32_t)offset : *at + (uint32_t)offset - 2;
    return offset == 0 || offset == 1 || (made->target > 1 && made->target < story.size);
}

/* Restates an opcode that names a variable as one that reads and stores it. 0 if it cannot be. */
static int restate(unsigned number, struct instruction *made)
{
    struct operand named = made->in[0];
    if (named.kind != CONSTANT || named.value == 0 || named.value > 255)
        return 0;
    made->in[0] = made->out = variable(named.value);
    if (number == Z_STORE) {
        made->in[0] = made->in[1];
        made->in[1] = (struct operand){CONSTANT, 0};
    } else if (number == Z_PULL) {
        made->in[0] = variable(0);
    } else if (number == Z_INC || number == Z_DEC) {
        made->in[1] = (struct operand){CONSTANT, 1};
    }
    return 1;
}

/* Returns the next instruction's address, or 0 if play never runs on into it from here. */
static uint32_t decode(uint32_t address, struct instruction *made)
{
    *made = (struct instruction){.form = FORM(DEFER, 0, 0), .address = address};
    if (address < story.dynamic_size || address + LONGEST_INSTRUCTION > story.size ||
        story.globals + 2 * 240 > story.size)
        return 0;
    uint32_t at = address;
    unsigned number = read_operands(&at, made);
    struct meaning meaning = MEANINGS[number];
    unsigned op = meaning.op;
    if (op == JE && made->count > 2)
        op = JE_ANY;
    else if (op == CALL ? made->count < meaning.operands : made->count != meaning.operands)
        return 0;
    if (op == DEFER || story.version < meaning.since_version)
        return 0;
    if (op == CALL) {
        made->target = at;
        made->when = !(meaning.traits & STORES);
    }
    if (meaning.traits & STORES)
        made->out = variable(story.memory[at++]);
    if ((meaning.traits & BRANCHES) && !read_branch(&at, made))
        return 0;
    if (op == JUMP) {
        made->target = at + (uint32_t)(int16_t)made->in[0].value - 2;
        if (made->in[0].kind != CONSTANT || made->target < 2 || made->target >= story.size)
            return 0;
    } else if (number == Z_PUSH) {
        made->out = variable(0);
    } else if (op == PRINT || op == PRINT_RET) {
        do {
            if ((at += 2) > story.size)
                return 0;
        } while (story.memory[at - 2] < 0x80);
    } else if (number == Z_NEW_LINE) {
        made->in[0] = (struct operand){CONSTANT, 13};
    } else if (number >= ZERO) {
        made->in[0] = number == Z_RET_POPPED ? variable(0)
                                             : (struct operand){CONSTANT, number == Z_RTRUE};
    } else if (op == DEC_CHK || op == INC_CHK || op == COPY || number == Z_INC || number == Z_DEC) {
        if (!restate(number, made))
            return 0;
    }
    made->form = (uint16_t)FORM(op, made->in[0].kind, made->in[1].kind);
    return op == JUMP || op == RETURN || op == PRINT_RET ? 0 : at;
}
