/* What the searches share: a budget, growing arrays, a set of states and a priority queue. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { UNSOLVABLE, SOLVED, GAVE_UP };

typedef struct {
    const char *tiles;
    int width, height, start;
    long work, most_work, next_look;
    double deadline;
    int spent; /* No work, time or memory is left. */
    char *moves; /* The answer, which the caller frees. */
    size_t length, room;
} Job;

int find_route(Job *job, int end);
int find_longest(Job *job);
int solve_sokoban(Job *job);
int solve_mario(Job *job);
int solve_runner(Job *job, char *missed);

static inline double now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static inline int can_afford(Job *job, long work) {
    job->work += work;
    if (job->work >= job->next_look) {
        job->next_look = job->work + 2048;
        job->spent |= now() > job->deadline;
    }
    job->spent |= job->work > job->most_work;
    return !job->spent;
}

static inline void *zeroed(Job *job, size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    job->spent |= !memory;
    return memory;
}

/* `array` is the address of the pointer. On failure the array is as it was. */
static inline int make_room(Job *job, void *array, size_t *room, size_t count, size_t size) {
    if (count <= *room)
        return 1;
    void *memory;
    memcpy(&memory, array, sizeof memory);
    if (!(memory = realloc(memory, (2 * count + 64) * size))) {
        job->spent = 1;
        return 0;
    }
    memcpy(array, &memory, sizeof memory);
    *room = 2 * count + 64;
    return 1;
}

static inline void add_move(Job *job, char move) {
    if (make_room(job, &job->moves, &job->room, job->length + 1, 1))
        job->moves[job->length++] = move;
}

/* Moves are found from the last to the first. */
static inline void reverse_moves(Job *job, size_t first) {
    for (size_t last = job->length; first + 1 < last; first++, last--) {
        char move = job->moves[first];
        job->moves[first] = job->moves[last - 1];
        job->moves[last - 1] = move;
    }
}

/* Keys of `words` 16-bit words, numbered in the order in which they came. */
typedef struct {
    size_t words, count, room, slots;
    uint16_t *keys;
    uint32_t *index;
} Set;

static inline uint16_t *key_of(const Set *set, size_t number) {
    return set->keys + number * set->words;
}

static inline uint32_t *slot_of(const Set *set, const uint16_t *key) {
    uint64_t hash = 0;
    for (size_t at = 0; at < set->words; at++)
        hash = (hash + key[at]) * 0x9E3779B97F4A7C15u;
    for (size_t at = (size_t)(hash >> 32);; at++) {
        uint32_t *slot = set->index + (at & (set->slots - 1));
        if (!*slot || !memcmp(key_of(set, *slot - 1), key, 2 * set->words))
            return slot;
    }
}

/* The key's number, or -1 with no memory. It was new if `count` has grown. */
static inline int enter(Job *job, Set *set, const uint16_t *key) {
    if (2 * set->count >= set->slots) {
        size_t slots = set->slots ? 4 * set->slots : 256;
        uint32_t *index = zeroed(job, slots, sizeof *index);
        if (!index)
            return -1;
        free(set->index);
        set->index = index, set->slots = slots;
        for (size_t number = 0; number < set->count; number++)
            *slot_of(set, key_of(set, number)) = (uint32_t)number + 1;
    }
    uint32_t *slot = slot_of(set, key);
    if (!*slot) {
        if (!make_room(job, &set->keys, &set->room, set->count + 1, 2 * set->words))
            return -1;
        memcpy(key_of(set, set->count), key, 2 * set->words);
        *slot = (uint32_t)++set->count;
    }
    return (int)*slot - 1;
}

static inline void empty(Set *set) {
    free(set->keys);
    free(set->index);
    *set = (Set){.words = set->words};
}

/* The lowest rank comes out first, and of equal ranks the highest number. */
typedef struct {
    uint64_t *items;
    size_t count, room;
} Queue;

static inline void push(Job *job, Queue *queue, uint32_t rank, uint32_t number) {
    if (!make_room(job, &queue->items, &queue->room, queue->count + 1, sizeof *queue->items))
        return;
    uint64_t item = (uint64_t)rank << 32 | (uint32_t)~number;
    size_t at = queue->count++;
    for (; at && queue->items[(at - 1) / 2] > item; at = (at - 1) / 2)
        queue->items[at] = queue->items[(at - 1) / 2];
    queue->items[at] = item;
}

static inline int pop(Queue *queue) {
    uint64_t *items = queue->items, first = items[0], last = items[--queue->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < queue->count; at = child) {
        child += child + 1 < queue->count && items[child + 1] < items[child];
        if (items[child] >= last)
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return (int)~(uint32_t)first;
}
