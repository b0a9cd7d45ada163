/* Shortest paths, and the exact longest of them. A tile is 0 where nobody can walk. */
#include "floor.h"

int find_route(Job *job, int end) {
    Floor floor;
    int found = 0, start = padded(job, job->start);
    if (lay_floor(job, &floor, 0)) {
        flood(&floor, padded(job, end));
        if ((found = floor.far[start] > 0))
            walk_back(job, &floor, start);
    }
    clear_floor(&floor);
    return job->spent ? GAVE_UP : found;
}

/* A flood bounds how far every other cell's farthest can be. So only a few cells need a flood of
   their own: by turns one that may lie on the rim, and one that may lie in the middle (Takes and
   Kosters, 2011). The path's first cell is left in `job->start`. */
int find_longest(Job *job) {
    Floor floor;
    lay_floor(job, &floor, 0);
    int *most = zeroed(job, floor.size, sizeof(int)), *least = zeroed(job, floor.size, sizeof(int));
    int best = -1, from = 0, to = 0;
    for (int first = 0; first < floor.size && !job->spent; first++) {
        if (floor.blocked[first] || most[first])
            continue;
        for (int cell = first, turn = 0; cell; turn++) {
            flood(&floor, cell);
            int farthest = floor.order[floor.reached - 1], span = floor.far[farthest] - 1;
            int rim = 0, middle = 0;
            if (span > best)
                best = span, from = cell, to = farthest;
            for (int at = 0; at < floor.reached; at++) {
                int each = floor.order[at], far = floor.far[each] - 1;
                int at_least = far > span - far ? far : span - far;
                if (!most[each] || span + far < most[each])
                    most[each] = span + far;
                if (at_least > least[each])
                    least[each] = at_least;
                if (most[each] > best && (!rim || most[each] >= most[rim]))
                    rim = each;
                if (most[each] > least[each] && (!middle || least[each] < least[middle]))
                    middle = each;
            }
            cell = rim && middle && turn > 1 && turn % 2 == 0 ? middle : rim;
        }
    }
    job->start = -1;
    if (best >= 0 && !job->spent) {
        int start = from < to ? from : to, row = job->width + 2;
        flood(&floor, from + to - start);
        walk_back(job, &floor, start);
        job->start = (start / row - 1) * job->width + start % row - 1;
    }
    free(most);
    free(least);
    clear_floor(&floor);
    return job->spent ? GAVE_UP : SOLVED;
}
