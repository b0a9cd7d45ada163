/* The A* player. The physics is that of domains/physics.py, number for number, and every run found
   here is replayed there. A tile is '#' if solid, 'E' if an enemy starts on it. */
#include "search.h"

enum { TILE = 256, WIDE = 192, TALL = 224, TICKS = 3 };
enum { RUN = 80, SPEED_UP = 4, SKID = 8, LEAP = 128, LIFT = 8, GRAVITY = 28, FALL = 144 };
enum { BOUNCE = 112, WALK = 16, WAKE = 12 * TILE, FORGET = 16 * TILE };
/* In the units of distance. The estimate counts for more than the time spent, which makes the
   search quick; a jump has a price, so that none is made for nothing. */
enum { STEP_COST = RUN * TICKS / 3, JUMP_COST = 3 * TILE };

typedef struct {
    int x, y, vx, vy;
} Body;

typedef struct {
    Body body;
    int parent, cost, farthest, woken, first_enemy, enemies;
    char grounded, held, rising, move;
} Node;

typedef struct {
    Job *job;
    int *spawns, spawn_count;
    Node *nodes;
    Body *enemies;
    size_t node_room, enemy_room, enemy_count;
} Course;

static int is_solid(const Job *job, int x, int y) {
    if (x < 0 || x >= job->width * TILE)
        return 1;
    return y < job->height * TILE && job->tiles[(y < 0 ? 0 : y / TILE) * job->width + x / TILE] == '#';
}

/* Each returns whether the body hit something. */
static int slide(const Job *job, Body *body) {
    int x = body->x + body->vx, edge = body->vx > 0 ? x + WIDE - 1 : x;
    int hit = is_solid(job, edge, body->y) || is_solid(job, edge, body->y + TALL - 1);
    body->x = !hit ? x : body->vx > 0 ? (edge & -TILE) - WIDE : (edge & -TILE) + TILE;
    return hit;
}

static int drop(const Job *job, Body *body) {
    int y = body->y + body->vy, edge = body->vy > 0 ? y + TALL - 1 : y;
    int hit = is_solid(job, body->x, edge) || is_solid(job, body->x + WIDE - 1, edge);
    body->y = !hit ? y : body->vy > 0 ? (edge & -TILE) - TALL : (edge & -TILE) + TILE;
    return hit;
}

static void pull(Body *body, int hit, int gravity) {
    body->vy = (hit ? 0 : body->vy) + gravity;
    body->vy = body->vy > FALL ? FALL : body->vy;
}

static Body standing(const Job *job, int cell, int speed) {
    int x = cell % job->width * TILE + (TILE - WIDE) / 2;
    return (Body){x, cell / job->width * TILE + TILE - TALL, speed, GRAVITY};
}

static void move_player(const Job *job, Node *node, int way, int jump) {
    Body *body = &node->body;
    if (way)
        body->vx += way * (body->vx * way < 0 ? SKID : abs(body->vx) < RUN ? SPEED_UP : 0);
    else if (node->grounded && body->vx)
        body->vx -= body->vx > 0 ? SPEED_UP : -SPEED_UP;
    if (jump && node->grounded && !node->held)
        body->vy = -LEAP - abs(body->vx) / 8, node->rising = 1, node->cost += JUMP_COST;
    node->held = (char)jump;
    if (slide(job, body))
        body->vx = 0;
    int hit = drop(job, body);
    node->grounded = hit && body->vy > 0;
    node->rising = node->rising && jump && !hit && body->vy < 0;
    pull(body, hit, node->rising ? LIFT : GRAVITY);
}

/* Returns whether the player lives. */
static int tick(const Course *course, Node *node, Body *enemies, int way, int jump) {
    const Job *job = course->job;
    Body *body = &node->body;
    int was = body->y, kept = 0;
    move_player(job, node, way, jump);
    node->farthest = body->x > node->farthest ? body->x : node->farthest;
    while (node->woken < course->spawn_count &&
           course->spawns[node->woken] % job->width * TILE <= node->farthest + WAKE)
        enemies[node->enemies++] = standing(job, course->spawns[node->woken++], -WALK);
    for (int each = 0; each < node->enemies; each++) {
        Body enemy = enemies[each];
        if (slide(job, &enemy))
            enemy.vx = -enemy.vx;
        pull(&enemy, drop(job, &enemy), GRAVITY);
        if (abs(enemy.x - body->x) < WIDE && abs(enemy.y - body->y) < TALL) {
            if (was + TALL / 2 > enemy.y || body->y <= was)
                return 0;
            body->vy = -BOUNCE, node->grounded = node->rising = 0;
        } else if (enemy.y < job->height * TILE && enemy.x > node->farthest - FORGET)
            enemies[kept++] = enemy;
    }
    node->enemies = kept;
    return body->y < job->height * TILE;
}

/* States that are nearly the same count as one. `blur` says how nearly, in bits. Speeds must
   stay finer than one move's gain, or a run-up would count as standing still. */
static void describe(const Node *node, const Body *enemies, int blur, uint16_t *key) {
    const Body *body = &node->body;
    key[0] = (uint16_t)(body->x >> blur);
    key[1] = (uint16_t)((body->y + 16 * TILE) >> blur << 3 | node->grounded << 2 | node->held << 1 | node->rising);
    key[2] = (uint16_t)((body->vx + RUN) >> (blur - 4) << 8 | (body->vy + 2 * LEAP) >> (blur - 1));
    key[3] = 0;
    for (int each = 0; each < node->enemies; each++)
        if (abs(enemies[each].x - body->x) < 3 * TILE && abs(enemies[each].y - body->y) < 4 * TILE)
            key[3] = (uint16_t)(key[3] * 31 + enemies[each].x / TILE + 1);
}

/* Leaves the number of the node that got farthest in `best`. */
static int search(Course *course, int blur, int *best) {
    Job *job = course->job;
    Set seen = {.words = 4};
    Queue queue = {0};
    uint16_t key[4] = {0xFFFF};
    int goal = (job->width - 1) * TILE, finished = 0;
    course->nodes[0] = (Node){.body = standing(job, job->start, 0), .grounded = 1};
    course->enemy_count = 0, *best = 0;
    if (enter(job, &seen, key) == 0)
        push(job, &queue, 0, 0);
    while (queue.count && !job->spent && !finished) {
        int parent = pop(&queue);
        for (int move = 0; move < 6 && !finished; move++) {
            Node node = course->nodes[parent];
            int way = 1 - move % 3, jump = move >= 3, alive = 1;
            size_t known = seen.count, most = course->enemy_count + course->spawn_count + 1;
            if (jump && !node.rising && (!node.grounded || node.held))
                continue;
            if (!can_afford(job, 1 + node.enemies / 4) ||
                !make_room(job, &course->enemies, &course->enemy_room, most, sizeof(Body)) ||
                !make_room(job, &course->nodes, &course->node_room, known + 1, sizeof node))
                break;
            Body *enemies = course->enemies + course->enemy_count;
            memcpy(enemies, course->enemies + node.first_enemy, node.enemies * sizeof(Body));
            for (int each = 0; each < TICKS && alive && node.body.x < goal; each++)
                alive = tick(course, &node, enemies, way, jump);
            if (!alive)
                continue;
            describe(&node, enemies, blur, key);
            key[0] = node.body.x >= goal ? 0xFFFE : key[0];
            if (enter(job, &seen, key) != (int)known)
                continue;
            node.parent = parent, node.move = "rnlRNL"[move], node.cost += STEP_COST;
            node.first_enemy = (int)course->enemy_count, course->enemy_count += node.enemies;
            course->nodes[known] = node;
            finished = node.body.x >= goal;
            if (finished || (node.grounded && node.body.x > course->nodes[*best].body.x))
                *best = (int)known;
            push(job, &queue, node.cost + goal - node.body.x + 2 * (RUN - node.body.vx), (uint32_t)known);
        }
    }
    empty(&seen);
    free(queue.items);
    return finished;
}

/* If the level is not finished, the moves lead to the farthest place that the player stood on. */
int solve_mario(Job *job) {
    Course course = {.job = job, .spawns = zeroed(job, job->width * job->height, sizeof(int))};
    int finished = 0, best, farthest = -1;
    make_room(job, &course.nodes, &course.node_room, 1, sizeof(Node));
    for (int x = 0; x < job->width && !job->spent; x++)
        for (int y = 0; y < job->height; y++)
            if (job->tiles[y * job->width + x] == 'E')
                course.spawns[course.spawn_count++] = y * job->width + x;
    for (int blur = 7; blur >= 6 && !finished && !job->spent; blur--) {
        finished = search(&course, blur, &best);
        if (course.nodes[best].body.x <= farthest)
            continue;
        farthest = course.nodes[best].body.x, job->length = 0;
        for (; best; best = course.nodes[best].parent)
            add_move(job, course.nodes[best].move);
        reverse_moves(job, 0);
    }
    free(course.spawns), free(course.nodes), free(course.enemies);
    return job->spent ? GAVE_UP : finished;
}
