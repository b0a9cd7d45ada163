"""Running and jumping. native/mario.c has the same physics, and a test holds the two together.

Lengths are whole 256ths of a tile and a tick is a thirtieth of a second, so a run is the same on
every machine. Speeds and gravity are close to those of Super Mario Bros.
"""

from dataclasses import dataclass, field

from kibitz.games.levels.domains.domain import LOST, PLAYING, WON, Play
from kibitz.games.levels.grid import Grid

TILE, WIDE, TALL = 256, 192, 224
TICKS = 3
"""For which a move holds. It is `l`eft, `r`ight or `n`either, in capitals while jump is held."""
RUN, SPEED_UP, SKID = 80, 4, 8
LEAP, LIFT, GRAVITY, FALL, BOUNCE = 128, 8, 28, 144, 112
"""LIFT is the gravity on the way up for as long as jump is held."""
WALK, WAKE, FORGET = 16, 12 * TILE, 16 * TILE
"""Enemies wake when the player has come this near, and are gone when it is this far past."""
OPEN = "-oE"
_WAYS = {"l": -1, "n": 0, "r": 1}


@dataclass(slots=True)
class Body:
    x: int
    y: int
    vx: int
    vy: int = GRAVITY


@dataclass
class MarioPlay(Play):
    enemies: list[Body] = field(default_factory=list)
    grounded: bool = True
    rising: bool = False
    held: bool = False

    def __post_init__(self) -> None:
        grid = self.grid
        self._width, self._right, self._bottom = grid.width, grid.width * TILE, grid.height * TILE
        self._solid = grid.all_but(OPEN)
        self._asleep = sorted(grid.find("E"), key=lambda cell: (-(cell % grid.width), -cell))
        self._farthest = 0
        self.body = self._standing(self.at, 0)
        self.trail.append(self.at)
        self.counts.update(jumps=0, kills=0, coins=0)

    def _standing(self, cell: int, speed: int) -> Body:
        y, x = divmod(cell, self._width)
        return Body(x * TILE + (TILE - WIDE) // 2, y * TILE + TILE - TALL, speed)

    def _cell(self, x: int, y: int) -> int:
        """The top row goes on upward, so that a wall of full height cannot be jumped."""
        return (y // TILE * self._width if y > 0 else 0) + x // TILE

    def _is_solid(self, x: int, y: int) -> bool:
        if not 0 <= x < self._right:
            return True
        return y < self._bottom and self._solid[self._cell(x, y)] == 1

    def _slide(self, body: Body) -> bool:
        """Returns whether it hit something, as `_drop` does."""
        body.x += body.vx
        edge = body.x + WIDE - 1 if body.vx > 0 else body.x
        hit = self._is_solid(edge, body.y) or self._is_solid(edge, body.y + TALL - 1)
        if hit:
            body.x = (edge & -TILE) + (-WIDE if body.vx > 0 else TILE)
        return hit

    def _drop(self, body: Body) -> bool:
        body.y += body.vy
        edge = body.y + TALL - 1 if body.vy > 0 else body.y
        hit = self._is_solid(body.x, edge) or self._is_solid(body.x + WIDE - 1, edge)
        if hit:
            body.y = (edge & -TILE) + (-TALL if body.vy > 0 else TILE)
        return hit

    def _move_player(self, way: int, jump: bool) -> None:
        body = self.body
        if way:
            body.vx += way * (SKID if body.vx * way < 0 else SPEED_UP * (abs(body.vx) < RUN))
        elif self.grounded and body.vx:
            body.vx -= SPEED_UP if body.vx > 0 else -SPEED_UP
        if jump and self.grounded and not self.held:
            body.vy, self.rising = -LEAP - abs(body.vx) // 8, True
            self.counts["jumps"] += 1
        self.held = jump
        if self._slide(body):
            body.vx = 0
        hit = self._drop(body)
        if hit and body.vy < 0:
            self._take(self._cell(body.x + WIDE // 2, body.y - 1), "?Q", "X")
        self.grounded = hit and body.vy > 0
        self.rising = self.rising and jump and not hit and body.vy < 0
        body.vy = min((0 if hit else body.vy) + (LIFT if self.rising else GRAVITY), FALL)

    def _take(self, cell: int, tiles: str, left: str) -> None:
        if self.grid.tiles[cell] in tiles and cell not in self.changes:
            self.changes[cell] = left
            self.counts["coins"] += 1

    def _move_enemies(self, was: int) -> None:
        body, asleep = self.body, self._asleep
        while asleep and asleep[-1] % self._width * TILE <= self._farthest + WAKE:
            self.changes[asleep[-1]] = "-"
            self.enemies.append(self._standing(asleep.pop(), -WALK))
        enemies, self.enemies = self.enemies, []
        for enemy in enemies:
            if self._slide(enemy):
                enemy.vx = -enemy.vx
            enemy.vy = min((0 if self._drop(enemy) else enemy.vy) + GRAVITY, FALL)
            if abs(enemy.x - body.x) < WIDE and abs(enemy.y - body.y) < TALL:
                if was + TALL // 2 <= enemy.y and body.y > was:
                    body.vy, self.grounded, self.rising = -BOUNCE, False, False
                    self.counts["kills"] += 1
                    continue
                self.status = LOST
            if enemy.y < self._bottom and enemy.x > self._farthest - FORGET:
                self.enemies.append(enemy)

    def _tick(self, way: int, jump: bool) -> None:
        body, was = self.body, self.body.y
        self._move_player(way, jump)
        self._farthest = max(self._farthest, body.x)
        self._move_enemies(was)
        if 0 <= body.y + TALL // 2 < self._bottom:
            self.at = self._cell(body.x + WIDE // 2, body.y + TALL // 2)
            self._take(self.at, "o", "-")
            if self.at != self.trail[-1]:
                self.trail.append(self.at)
        if body.y >= self._bottom:
            self.status = LOST
        elif self.status == PLAYING and body.x >= self._right - TILE:
            self.status = WON

    def step(self, move: str) -> bool:
        if (way := _WAYS.get(move.lower())) is None:
            return False
        for _ in range(TICKS):
            if self.status == PLAYING:
                self._tick(way, move.isupper())
        return True

    def picture(self) -> Grid:
        middles = ((each.x + WIDE // 2, each.y + TALL // 2) for each in self.enemies)
        awake = {self._cell(x, y): "E" for x, y in middles if y < self._bottom}
        return self.grid.changed(self.changes | awake)
