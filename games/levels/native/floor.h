/* Walking on a grid that has a wall all round it, so that no step needs a check of the bounds. */
#include "search.h"

typedef struct {
    int size, steps[4];
    char *blocked;
    int *far, *order; /* Of the last flood: each cell's distance plus one, and the cells by it. */
    int reached;
} Floor;

static inline int padded(const Job *job, int cell) {
    return (cell / job->width + 1) * (job->width + 2) + cell % job->width + 1;
}

static inline int lay_floor(Job *job, Floor *floor, char wall) {
    int row = job->width + 2, size = row * (job->height + 2);
    *floor = (Floor){size, {-1, 1, -row, row}, zeroed(job, size, 1), zeroed(job, size, sizeof(int)),
                     zeroed(job, size, sizeof(int)), 0};
    if (job->spent)
        return 0;
    memset(floor->blocked, 1, size);
    for (int y = 0; y < job->height; y++)
        for (int x = 0; x < job->width; x++)
            floor->blocked[(y + 1) * row + x + 1] = job->tiles[y * job->width + x] == wall;
    return 1;
}

static inline void clear_floor(Floor *floor) {
    free(floor->blocked);
    free(floor->far);
    free(floor->order);
}

static inline void flood(Floor *floor, int start) {
    int *far = floor->far, *order = floor->order, count = 1;
    const char *blocked = floor->blocked;
    for (int at = 0; at < floor->reached; at++)
        far[order[at]] = 0;
    far[order[0] = start] = 1;
    for (int at = 0; at < count; at++)
        for (int way = 0; way < 4; way++) {
            int next = order[at] + floor->steps[way];
            if (!blocked[next] && !far[next])
                far[order[count++] = next] = far[order[at]] + 1;
        }
    floor->reached = count;
}

/* Adds the moves from `cell` to where the last flood began. It keeps straight on where it can. */
static inline void walk_back(Job *job, const Floor *floor, int cell) {
    for (int way = 0; floor->far[cell] > 1; cell += floor->steps[way]) {
        while (floor->far[cell + floor->steps[way]] != floor->far[cell] - 1)
            way = (way + 1) % 4;
        add_move(job, "lrud"[way]);
    }
}
