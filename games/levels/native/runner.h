/* Lode Runner's moves, as domains/loderunner.py has them, and the graph of states that they make. */
#include "search.h"

enum { MOST_HOLES = 23, HOLE_REACH = 6, MOVES = 7, MOST_GOLD = 256 };
enum { LEFT, RIGHT, UP, DOWN, DIG_LEFT, DIG_RIGHT, WAIT };

typedef struct {
    Job *job;
    Set states; /* Each is the runner's cell, then the open holes in order, ended by 0. */
    int *next; /* For each state and move, the state that follows, or -1. */
    size_t room;
    int *gold; /* For each cell, the number of its gold, from 1. */
} Graph;

static inline int step_of(const Job *job, int move) {
    return move == LEFT ? -1 : move == RIGHT ? 1 : move == UP ? -job->width : job->width;
}

int find_tour(Graph *graph, int gold_count, char *missed);
