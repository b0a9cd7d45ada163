/* Whether one run can take all the gold. It is tried with no digging, then with more and more holes
   open at once. "Unsolvable" needs a proof: either a runner who may pass through every brick that
   could ever be dug fails too, or every state there is has been seen. */
#include "runner.h"

static char tile_at(const Job *job, int x, int y) {
    return x < 0 || y < 0 || x >= job->width || y >= job->height ? 'B' : job->tiles[y * job->width + x];
}

static int is_hole(const uint16_t *state, int cell) {
    while (*++state)
        if (*state == cell)
            return 1;
    return 0;
}

static int is_blocked(const Job *job, const uint16_t *state, int x, int y) {
    char tile = tile_at(job, x, y);
    return tile == 'B' || (tile == 'b' && !is_hole(state, y * job->width + x));
}

static int holds(char tile) {
    return tile == '#' || tile == '-';
}

static void arrive(const Job *job, uint16_t *state, int x, int y) {
    int width = job->width, kept = 1, each = 1;
    while (!holds(tile_at(job, x, y)) && tile_at(job, x, y + 1) != '#' && !is_blocked(job, state, x, y + 1))
        y++;
    state[0] = (uint16_t)(y * width + x);
    for (; state[each]; each++)
        if (abs(state[each] % width - x) <= HOLE_REACH && abs(state[each] / width - y) <= HOLE_REACH)
            state[kept++] = state[each];
    while (kept < each)
        state[kept++] = 0;
}

/* A second hole is of use beside another, where the bricks are more than one deep. */
static int is_worth_digging(const Job *job, const uint16_t *state, int x, int y) {
    int width = job->width, beside = 0;
    for (const uint16_t *hole = state + 1; *hole; hole++)
        beside |= abs(*hole % width - x) <= 1 && abs(*hole / width - y) <= 1;
    return beside && (tile_at(job, x, y - 1) == 'b' || tile_at(job, x - 1, y + 1) == 'b' ||
                      tile_at(job, x, y + 1) == 'b' || tile_at(job, x + 1, y + 1) == 'b');
}

/* Returns whether the move changes the state. `pruned` is set if a legal one is left out. */
static int make_move(const Job *job, uint16_t *state, int move, int most, int choosy, int *pruned) {
    int x = state[0] % job->width, y = state[0] / job->width, holes = 0;
    while (state[holes + 1])
        holes++;
    if (move == WAIT) {
        if (!holes || is_hole(state, state[0]))
            return 0;
        memset(state + 1, 0, 2 * holes);
        return 1;
    }
    if (move < DIG_LEFT) {
        int to_x = x + (move == RIGHT) - (move == LEFT), to_y = y + (move == DOWN) - (move == UP);
        if (is_blocked(job, state, to_x, to_y) || (move == UP && tile_at(job, x, y) != '#'))
            return 0;
        arrive(job, state, to_x, to_y);
        return 1;
    }
    x += move == DIG_LEFT ? -1 : 1;
    int cell = (y + 1) * job->width + x;
    if (tile_at(job, x, y + 1) != 'b' || is_hole(state, cell) || is_blocked(job, state, x, y) ||
        holds(tile_at(job, x, y)))
        return 0;
    if (holes >= most || (choosy && holes && !is_worth_digging(job, state, x, y + 1))) {
        *pruned = 1;
        return 0;
    }
    for (; holes && state[holes] > cell; holes--)
        state[holes + 1] = state[holes];
    state[holes + 1] = (uint16_t)cell;
    return 1;
}

/* Returns whether the graph has every state that there is. It spends half of the work that is left
   at most, since a part of the graph may be enough. */
static int explore(Graph *graph, int most, int choosy) {
    Job *job = graph->job;
    Set *states = &graph->states;
    uint16_t state[MOST_HOLES + 2] = {0};
    long limit = job->work + (job->most_work - job->work) / 2;
    int pruned = 0;
    empty(states);
    states->words = most + 1;
    arrive(job, state, job->start % job->width, job->start / job->width);
    enter(job, states, state);
    for (size_t at = 0; at < states->count; at++) {
        int go_on = job->work < limit && can_afford(job, 1 + most / 6);
        if (job->spent || !make_room(job, &graph->next, &graph->room, at + 1, MOVES * sizeof(int)))
            return 0;
        pruned |= !go_on;
        for (int move = 0; move < MOVES; move++) {
            memcpy(state, key_of(states, at), 2 * states->words);
            state[states->words] = 0;
            int moved = go_on && make_move(job, state, move, most, choosy, &pruned);
            graph->next[at * MOVES + move] = moved ? enter(job, states, state) : -1;
        }
    }
    return !pruned;
}

static int may_enter(const Job *job, int x, int y) {
    char tile = tile_at(job, x, y), above = tile_at(job, x, y - 1);
    return tile != 'B' && (tile != 'b' || (above != 'B' && !holds(above)));
}

/* Every cell that a run from `start` could touch, and more. */
static void overestimate(const Job *job, int start, char *seen, int *order) {
    int count = 1;
    memset(seen, 0, job->width * job->height);
    seen[order[0] = start] = 1;
    for (int at = 0; at < count; at++) {
        int x = order[at] % job->width, y = order[at] / job->width;
        char here = tile_at(job, x, y), below = tile_at(job, x, y + 1);
        int stands = holds(here) || below == '#' || below == 'b' || below == 'B';
        int open[4] = {stands && may_enter(job, x - 1, y), stands && may_enter(job, x + 1, y),
                       here == '#' && may_enter(job, x, y - 1), may_enter(job, x, y + 1)};
        for (int move = 0; move < 4; move++)
            if (open[move] && !seen[order[at] + step_of(job, move)])
                seen[order[count++] = order[at] + step_of(job, move)] = 1;
    }
}

/* Marks with 1 the gold that is out of reach, or else with 2 two pieces that exclude each other. */
static int is_hopeless(Job *job, const int *cells, int count, char *missed) {
    int size = job->width * job->height, hopeless = 0, *order = zeroed(job, size, sizeof(int));
    char *seen = zeroed(job, size, 1), *leads = zeroed(job, count * count, 1);
    if (!job->spent) {
        overestimate(job, job->start, seen, order);
        for (int each = 0; each < count; each++)
            hopeless |= missed[cells[each]] = !seen[cells[each]];
    }
    for (int one = 0; one < count && !hopeless && !job->spent; one++) {
        overestimate(job, cells[one], seen, order);
        for (int other = 0; other < count && !hopeless; other++) {
            leads[one * count + other] = seen[cells[other]];
            if ((hopeless = other < one && !seen[cells[other]] && !leads[other * count + one]))
                missed[cells[one]] = missed[cells[other]] = 2;
        }
    }
    free(order), free(seen), free(leads);
    return hopeless;
}

int solve_runner(Job *job, char *missed) {
    static const int holes[] = {0, 1, 3, 6, 10, 15, MOST_HOLES};
    int size = job->width * job->height, cells[MOST_GOLD], count = 0, answer = GAVE_UP;
    Graph graph = {.job = job, .gold = zeroed(job, size, sizeof(int))};
    for (int cell = 0; cell < size && !job->spent; cell++)
        if (job->tiles[cell] == 'G' && !(job->spent = count == MOST_GOLD))
            cells[count++] = cell, graph.gold[cell] = count;
    if (!job->spent && is_hopeless(job, cells, count, missed))
        answer = UNSOLVABLE;
    for (int each = 0; each < count && answer == GAVE_UP; each++)
        missed[cells[each]] = 1;
    for (int tier = 0; tier < 7 && answer == GAVE_UP && !job->spent; tier++) {
        int whole = explore(&graph, holes[tier], holes[tier] < MOST_HOLES);
        int found = !job->spent && find_tour(&graph, count, missed);
        answer = job->spent ? GAVE_UP : found ? SOLVED : whole ? UNSOLVABLE : GAVE_UP;
    }
    empty(&graph.states);
    free(graph.next), free(graph.gold);
    return answer;
}
