/* The fewest pushes, by A*. Its estimate is the cheapest matching of crates to goals, which never
   overshoots, so the first solution is a best one. A state is the sorted crates, then the player. */
#include "floor.h"

enum { MOST = 255, NEVER = 30000, SETTLED = 0x8000, WALL = 1, CRATE = 2 };

typedef struct {
    int parent;
    uint16_t pushes;
    char way;
} Node;

typedef struct {
    int row[MOST + 1], column[MOST + 1], owner[MOST + 1]; /* Counted from 1. */
} Matching;

typedef struct {
    Job *job;
    Floor floor;
    int count;
    char *goal, *alive;
    int16_t *pulls; /* For each cell, the pushes from it to each goal on an empty floor. */
    Set seen;
    Queue queue;
    Node *nodes;
    size_t room;
} Warehouse;

static void measure_goal(Warehouse *house, int goal, int which) {
    const Floor *floor = &house->floor;
    int16_t *pulls = house->pulls + which;
    int n = house->count, *order = house->floor.order, count = 1;
    for (int cell = 0; cell < floor->size; cell++)
        pulls[cell * n] = NEVER;
    pulls[(order[0] = goal) * n] = 0;
    for (int at = 0; at < count; at++) {
        house->alive[order[at]] = 1;
        for (int way = 0; way < 4; way++) {
            int step = floor->steps[way], next = order[at] + step;
            if (!floor->blocked[next] && !floor->blocked[next + step] && pulls[next * n] == NEVER)
                pulls[(order[count++] = next) * n] = pulls[order[at] * n] + 1;
        }
    }
}

/* One step of the Hungarian method: finds a goal for a crate that has none. */
static void assign(const Warehouse *house, Matching *match, const uint16_t *crates, int crate) {
    int n = house->count, slack[MOST + 1], via[MOST + 1], goal = 0;
    char used[MOST + 1];
    for (int each = 0; each <= n; each++)
        slack[each] = INT32_MAX, used[each] = 0;
    match->owner[0] = crate;
    do {
        int owner = match->owner[goal], least = INT32_MAX, next = 0;
        const int16_t *costs = house->pulls + crates[owner - 1] * n;
        used[goal] = 1;
        for (int each = 1; each <= n; each++) {
            if (used[each])
                continue;
            int cost = costs[each - 1] - match->row[owner] - match->column[each];
            if (cost < slack[each])
                slack[each] = cost, via[each] = goal;
            if (slack[each] < least)
                least = slack[each], next = each;
        }
        for (int each = 0; each <= n; each++) {
            if (used[each])
                match->row[match->owner[each]] += least, match->column[each] -= least;
            else
                slack[each] -= least;
        }
        goal = next;
    } while (match->owner[goal]);
    for (; goal; goal = via[goal])
        match->owner[goal] = match->owner[via[goal]];
}

static int cost_of(const Warehouse *house, const Matching *match, const uint16_t *crates) {
    int n = house->count, cost = 0;
    for (int goal = 1; goal <= n; goal++)
        cost += house->pulls[crates[match->owner[goal] - 1] * n + goal - 1];
    return cost;
}

static int match_all(const Warehouse *house, Matching *match, const uint16_t *crates) {
    for (int each = 0; each <= house->count; each++)
        match->row[each] = match->column[each] = match->owner[each] = 0;
    for (int crate = 1; crate <= house->count; crate++)
        assign(house, match, crates, crate);
    return cost_of(house, match, crates);
}

static int rematch(const Warehouse *house, const Matching *old, const uint16_t *crates, int moved) {
    Matching match;
    for (int each = 0; each <= house->count; each++) {
        match.row[each] = old->row[each], match.column[each] = old->column[each];
        match.owner[each] = old->owner[each] == moved ? 0 : old->owner[each];
    }
    assign(house, &match, crates, moved);
    return cost_of(house, &match, crates);
}

/* Whether a crate can never move again. `astray` is set if one that is stuck is off its goal. */
static int is_frozen(Warehouse *house, int cell, int *astray, int *patience) {
    char *blocked = house->floor.blocked;
    int frozen = --*patience > 0, found = !house->goal[cell];
    blocked[cell] = WALL;
    for (int way = 1; way < 4 && frozen; way += 2) {
        int one = cell - house->floor.steps[way], other = cell + house->floor.steps[way];
        frozen = blocked[one] == WALL || blocked[other] == WALL ||
                 (!house->alive[one] && !house->alive[other]) ||
                 (blocked[one] == CRATE && is_frozen(house, one, &found, patience)) ||
                 (blocked[other] == CRATE && is_frozen(house, other, &found, patience));
    }
    blocked[cell] = CRATE;
    *astray |= frozen && found;
    return frozen;
}

static void set_crates(Warehouse *house, const uint16_t *crates, char what) {
    for (int each = 0; each < house->count; each++)
        house->floor.blocked[crates[each]] = what;
}

/* The state's number if it is new or this way to it is shorter, else -1. */
static int reach(Warehouse *house, const uint16_t *state, Node node) {
    size_t known = house->seen.count;
    int number = enter(house->job, &house->seen, state);
    if (number < 0 || !make_room(house->job, &house->nodes, &house->room, known + 1, sizeof node))
        return -1;
    if ((size_t)number < known && house->nodes[number].pushes <= node.pushes)
        return -1;
    house->nodes[number] = node;
    return number;
}

static void try_push(Warehouse *house, uint16_t *state, const Matching *match, int which, Node node) {
    char *blocked = house->floor.blocked;
    int n = house->count, from = state[which], to = from + house->floor.steps[(int)node.way];
    int astray = 0, patience = 200, at = 0;
    blocked[from] = 0;
    is_frozen(house, to, &astray, &patience);
    blocked[from] = CRATE, blocked[to] = 0;
    if (astray)
        return;
    uint16_t next[MOST + 1];
    for (int each = 0; each < n; each++)
        if (each != which)
            next[at++] = state[each];
    for (; at && next[at - 1] > to; at--)
        next[at] = next[at - 1];
    next[at] = (uint16_t)to, next[n] = (uint16_t)from;
    int number = reach(house, next, node);
    if (number < 0)
        return;
    state[which] = (uint16_t)to;
    int left = rematch(house, match, state, which + 1), total = left + node.pushes;
    state[which] = (uint16_t)from;
    can_afford(house->job, 1 + n * n / 64);
    if (left < NEVER)
        push(house->job, &house->queue, (uint32_t)total << 16 | (uint32_t)left, number);
}

/* Returns whether the state is the solved one. */
static int expand(Warehouse *house, int number) {
    Floor *floor = &house->floor;
    int n = house->count, corner = floor->size, left = 1;
    uint16_t state[MOST + 1], pushes = house->nodes[number].pushes;
    memcpy(state, key_of(&house->seen, number), 2 * (n + 1));
    set_crates(house, state, CRATE);
    flood(floor, state[n]);
    for (int at = 0; at < floor->reached; at++)
        corner = floor->order[at] < corner ? floor->order[at] : corner;
    /* States that differ only by where the player has walked to are one. */
    state[n] = (uint16_t)(corner | SETTLED);
    Matching match;
    if (reach(house, state, (Node){number, pushes, 0}) >= 0 && (left = match_all(house, &match, state)))
        for (int which = 0; which < n; which++)
            for (int way = 0; way < 4; way++) {
                int step = floor->steps[way], to = state[which] + step;
                if (floor->far[to - 2 * step] && !floor->blocked[to] && house->alive[to])
                    try_push(house, state, &match, which, (Node){number, pushes + 1, (char)way});
            }
    set_crates(house, state, 0);
    house->job->spent |= pushes >= NEVER;
    can_afford(house->job, 1 + floor->reached / 32 + n * n * n / 256);
    return !left;
}

static void write_moves(Warehouse *house, int number) {
    Job *job = house->job;
    for (; number; number = house->nodes[number].parent) {
        Node node = house->nodes[number];
        const uint16_t *before = key_of(&house->seen, node.parent);
        size_t first = job->length;
        set_crates(house, before, CRATE);
        flood(&house->floor, key_of(&house->seen, number)[house->count] - house->floor.steps[(int)node.way]);
        walk_back(job, &house->floor, before[house->count]);
        add_move(job, "LRUD"[(int)node.way]);
        reverse_moves(job, first);
        set_crates(house, before, 0);
    }
    reverse_moves(job, 0);
}

/* The level must have as many goals as crates. */
int solve_sokoban(Job *job) {
    Warehouse house = {.job = job};
    uint16_t state[MOST + 1], goals[MOST + 1];
    int n = 0, found = 0, solved = 0;
    for (int cell = 0; cell < job->width * job->height; cell++) {
        char tile = job->tiles[cell];
        if ((tile == '$' || tile == '*') && n++ < MOST)
            state[n - 1] = (uint16_t)padded(job, cell);
        if ((tile == '.' || tile == '*' || tile == '+') && found++ < MOST)
            goals[found - 1] = (uint16_t)padded(job, cell);
    }
    if (n > MOST || n != found)
        return n == found ? GAVE_UP : UNSOLVABLE;
    lay_floor(job, &house.floor, '#');
    house.count = n, house.seen.words = n + 1;
    house.goal = zeroed(job, house.floor.size, 1), house.alive = zeroed(job, house.floor.size, 1);
    house.pulls = zeroed(job, (size_t)house.floor.size * n, sizeof *house.pulls);
    if (!job->spent) {
        Matching match;
        for (int each = 0; each < n; each++)
            house.goal[goals[each]] = 1, measure_goal(&house, goals[each], each);
        state[n] = (uint16_t)padded(job, job->start);
        if (match_all(&house, &match, state) < NEVER && reach(&house, state, (Node){0}) == 0)
            push(job, &house.queue, 0, 0);
    }
    while (house.queue.count && !job->spent && !solved) {
        int number = pop(&house.queue);
        if ((solved = expand(&house, number)))
            job->spent = 0, write_moves(&house, number);
    }
    clear_floor(&house.floor);
    empty(&house.seen);
    free(house.goal), free(house.alive), free(house.pulls), free(house.nodes), free(house.queue.items);
    return job->spent ? GAVE_UP : solved;
}
