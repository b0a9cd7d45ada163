/* A walk through a graph of states that passes all the gold. Drops are one-way, so the order matters:
   the graph is cut into parts within which one can go anywhere, and the tour always goes for the
   nearest gold after which the rest can still be had. */
#include "runner.h"

enum { WORDS = MOST_GOLD / 64, DEEPEST = 2000 };

typedef struct {
    uint64_t words[WORDS];
} Gold;

typedef struct {
    Gold inside, ahead, failed_with;
    int first, last, has_failed; /* Its states are `members[first]` up to `members[last]`. */
} Part;

typedef struct {
    Graph *graph;
    Gold all;
    int *part_of, *members;
    Part *parts;
    size_t part_count, room;
} Tour;

static Gold with(Gold gold, Gold more) {
    for (int each = 0; each < WORDS; each++)
        gold.words[each] |= more.words[each];
    return gold;
}

static int covers(Gold gold, Gold other) {
    Gold both = with(gold, other);
    return !memcmp(&both, &gold, sizeof gold);
}

static Gold gold_on_fall(const Graph *graph, int top, int state) {
    Gold gold = {{0}};
    for (int cell = top; cell <= *key_of(&graph->states, state); cell += graph->job->width)
        if (graph->gold[cell])
            gold.words[(graph->gold[cell] - 1) / 64] |= (uint64_t)1 << (graph->gold[cell] - 1) % 64;
    return gold;
}

static Gold gold_on(const Graph *graph, int edge) {
    if (edge % MOVES >= DIG_LEFT)
        return (Gold){{0}};
    int top = *key_of(&graph->states, edge / MOVES) + step_of(graph->job, edge % MOVES);
    return gold_on_fall(graph, top, graph->next[edge]);
}

/* The parts that it leads to are closed already. */
static void close_part(Tour *tour, int first, int last) {
    const Graph *graph = tour->graph;
    Part part = {.first = first, .last = last};
    if (!make_room(graph->job, &tour->parts, &tour->room, tour->part_count + 2, sizeof part))
        return;
    int number = (int)++tour->part_count;
    for (int at = first; at < last; at++)
        tour->part_of[tour->members[at]] = number;
    for (int at = first; at < last; at++)
        for (int edge = tour->members[at] * MOVES, end = edge + MOVES; edge < end; edge++) {
            if (graph->next[edge] < 0)
                continue;
            int other = tour->part_of[graph->next[edge]];
            Gold gold = gold_on(graph, edge);
            if (other == number)
                part.inside = with(part.inside, gold);
            part.ahead = with(part.ahead, other == number ? gold : with(gold, tour->parts[other].ahead));
        }
    tour->parts[number] = part;
}

/* Tarjan's strongly connected components, with a stack of its own. */
static void find_parts(Tour *tour) {
    Job *job = tour->graph->job;
    size_t count = tour->graph->states.count;
    struct { int place, low, move, parent; } *visits = zeroed(job, count, sizeof *visits);
    int *stack = zeroed(job, count + 1, sizeof(int)), height = 0, closed = 0;
    for (int state = 0; !job->spent;) {
        if (!visits[state].place)
            stack[++height] = state, visits[state].place = visits[state].low = height;
        if (visits[state].move < MOVES) {
            int next = tour->graph->next[state * MOVES + visits[state].move++];
            if (next >= 0 && !visits[next].place)
                visits[next].parent = state, state = next;
            else if (next >= 0 && !tour->part_of[next] && visits[next].place < visits[state].low)
                visits[state].low = visits[next].place;
            continue;
        }
        int parent = visits[state].parent, first = closed;
        if (visits[state].low == visits[state].place) {
            while (height >= visits[state].place)
                tour->members[closed++] = stack[height--];
            close_part(tour, first, closed);
        } else if (visits[state].low < visits[parent].low)
            visits[parent].low = visits[state].low;
        if (!state)
            break;
        state = parent;
    }
    free(visits), free(stack);
}

static int can_finish(Tour *tour, int state, Gold had, int depth) {
    const Graph *graph = tour->graph;
    Part *part = tour->parts + tour->part_of[state];
    if (covers(had = with(had, part->inside), tour->all))
        return 1;
    if (!covers(with(had, part->ahead), tour->all) || (part->has_failed && covers(part->failed_with, had)))
        return 0;
    graph->job->spent |= depth > DEEPEST;
    can_afford(graph->job, 1 + (part->last - part->first) / 16);
    for (int at = part->first; at < part->last && !graph->job->spent; at++)
        for (int edge = tour->members[at] * MOVES, end = edge + MOVES; edge < end; edge++) {
            int next = graph->next[edge];
            if (next >= 0 && tour->part_of[next] != tour->part_of[state] &&
                can_finish(tour, next, with(had, gold_on(graph, edge)), depth + 1))
                return 1;
        }
    part->has_failed = 1, part->failed_with = had;
    return 0;
}

/* Adds the moves to the next gold, and returns the state there. `came_by` is zero, before and after. */
static int go_for_gold(Tour *tour, int start, Gold *had, int *order, int *came_by) {
    const Graph *graph = tour->graph;
    int count = 1, found = -1;
    came_by[order[0] = start] = -1;
    for (int at = 0; at < count && found < 0; at++)
        for (int edge = order[at] * MOVES, end = edge + MOVES; edge < end && found < 0; edge++) {
            int next = graph->next[edge];
            if (next < 0)
                continue;
            Gold gold = gold_on(graph, edge);
            if (!covers(*had, gold))
                found = can_finish(tour, next, with(*had, gold), 0) ? edge : -1;
            else if (!came_by[next])
                came_by[order[count++] = next] = edge + 1;
        }
    size_t first = graph->job->length;
    for (int edge = found; edge >= 0; edge = came_by[edge / MOVES] - 1)
        add_move(graph->job, "lrud<>."[edge % MOVES]);
    reverse_moves(graph->job, first);
    for (int at = 0; at < count; at++)
        came_by[order[at]] = 0;
    if (found >= 0)
        *had = with(*had, gold_on(graph, found));
    return found < 0 ? -1 : graph->next[found];
}

/* Gold that some walk reaches is taken off `missed`. */
int find_tour(Graph *graph, int gold_count, char *missed) {
    Job *job = graph->job;
    size_t count = graph->states.count;
    Tour tour = {.graph = graph, .part_of = zeroed(job, count, sizeof(int)),
                 .members = zeroed(job, count, sizeof(int))};
    int *order = zeroed(job, count, sizeof(int)), *came_by = zeroed(job, count, sizeof(int)), state = -1;
    for (int each = 0; each < gold_count; each++)
        tour.all.words[each / 64] |= (uint64_t)1 << each % 64;
    find_parts(&tour);
    if (!job->spent) {
        Gold had = gold_on_fall(graph, job->start, 0), ahead = with(had, tour.parts[tour.part_of[0]].ahead);
        for (int cell = 0; cell < job->width * job->height; cell++)
            if (graph->gold[cell] && ahead.words[(graph->gold[cell] - 1) / 64] >> (graph->gold[cell] - 1) % 64 & 1)
                missed[cell] = 0;
        state = can_finish(&tour, 0, had, 0) ? 0 : -1;
        while (state >= 0 && !covers(had, tour.all))
            state = go_for_gold(&tour, state, &had, order, came_by);
    }
    free(tour.part_of), free(tour.members), free(tour.parts), free(order), free(came_by);
    return state >= 0;
}
