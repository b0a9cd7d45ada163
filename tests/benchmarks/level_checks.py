"""Level briefs in plain words. Each is judged from the level's tiles and the solver's figures."""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

Cell = tuple[int, int]
"""Column and row, from the top left."""

WALLS = {"loderunner": "bB", "mario": "XS?Q<>[]Bb"}


@dataclass
class Level:
    domain: str
    rows: list[str]
    solved: dict
    """The line that `kibitz level check FILE --domain D --json` prints."""

    @property
    def valid(self) -> bool:
        return self.solved.get("valid") is True

    @property
    def size(self) -> tuple[int, int]:
        return len(self.rows[0]), len(self.rows)

    @property
    def walls(self) -> str:
        return WALLS.get(self.domain, "#")

    def figure(self, name: str) -> int:
        """One of the solver's, or -1."""
        value = self.solved.get(name)
        return -1 if value is None else value

    def find(self, tiles: str) -> list[Cell]:
        return [(x, y) for y, row in enumerate(self.rows) for x, t in enumerate(row) if t in tiles]

    def count(self, tiles: str) -> int:
        return len(self.find(tiles))

    def wall_share(self, margin: int = 0) -> float:
        """With a margin of 1, the outer ring is left out."""
        width, height = self.size
        rows = self.rows[margin : height - margin]
        tiles = "".join(row[margin : width - margin] for row in rows)
        return sum(tile in self.walls for tile in tiles) / len(tiles)

    def floor(self) -> set[Cell]:
        return set(self.find("".join(set("".join(self.rows)) - set(self.walls))))

    def distance(self, start: Cell, end: Cell, shut: str = "") -> int:
        """In moves, or -1."""
        return distances(self.floor() - set(self.find(shut)), start).get(end, -1)

    def longest_path(self) -> int:
        floor = self.floor()
        return max(max(distances(floor, cell).values()) for cell in floor)

    def door_path(self) -> int:
        return self.distance(*self.find("D"))

    def to_key(self) -> int:
        return self.distance(self.find("P")[0], self.find("K")[0], shut="D")

    def to_door(self) -> int:
        return self.distance(self.find("K")[0], self.find("D")[0])

    def dead_ends(self) -> int:
        """Floor tiles with one way out. A door is not one."""
        floor = self.floor()
        plain = floor - set(self.find("D"))
        return sum(sum(other in floor for other in beside(cell)) == 1 for cell in plain)

    def rooms(self) -> int:
        """Separate areas of floor, each made of open squares of 3 by 3."""
        floor, square = self.floor(), [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
        cores = {(x, y) for x, y in floor if all((x + dx, y + dy) in floor for dx, dy in square)}
        found = 0
        while cores:
            cores -= set(distances(cores, min(cores)))
            found += 1
        return found

    def mirrored(self, way: str) -> bool:
        """Whether the walls are the same when flipped `across` (left to right) or `down`."""
        mask = [[tile in self.walls for tile in row] for row in self.rows]
        return mask == ([row[::-1] for row in mask] if way == "across" else mask[::-1])

    def all_in(self, tiles: str, *halves: str) -> bool:
        """Whether there are some, all in the named halves. A middle line is in both."""
        width, height = self.size
        cells = self.find(tiles)
        tests = {
            "left": all(2 * x <= width - 1 for x, _ in cells),
            "right": all(2 * x >= width - 1 for x, _ in cells),
            "top": all(2 * y <= height - 1 for _, y in cells),
            "bottom": all(2 * y >= height - 1 for _, y in cells),
        }
        return bool(cells) and all(tests[half] for half in halves)

    def pits(self) -> list[int]:
        """The width of each gap in the bottom row."""
        return [len(gap) for gap in re.findall(r"[-oE]+", self.rows[-1])]

    def pipes(self) -> int:
        return sum(row.count("<>") for row in self.rows)


def beside(cell: Cell) -> list[Cell]:
    x, y = cell
    return [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]


def distances(floor: set[Cell], start: Cell) -> dict[Cell, int]:
    found, queue = {start: 0}, deque([start])
    while queue:
        cell = queue.popleft()
        for other in beside(cell):
            if other in floor and other not in found:
                found[other] = found[cell] + 1
                queue.append(other)
    return found


BRIEFS: list[tuple[str, str, Callable[[Level], bool]]] = [
    (
        "binary",
        "I'd like a maze whose left and right halves mirror each other, "
        "with a longest path of at least 70 steps.",
        lambda v: v.valid and v.mirrored("across") and v.longest_path() >= 70,
    ),
    (
        "binary",
        "wide open, barely any walls, but the two farthest spots should still be 36-44 moves apart",
        lambda v: v.valid and v.wall_share(1) <= 0.3 and 36 <= v.longest_path() <= 44,
    ),
    (
        "binary",
        "Make it 21 by 21 and riddle it with dead ends, fifteen at the very least.",
        lambda v: v.valid and v.size == (21, 21) and v.dead_ends() >= 15,
    ),
    (
        "binary",
        "four rooms joined by corridors, and over 40% of the map should be solid wall",
        lambda v: v.valid and v.rooms() == 4 and v.wall_share() > 0.4,
    ),
    (
        "door",
        "Way in on the top edge, way out on the bottom edge, exactly 47 moves between them.",
        lambda v: (
            v.valid and [y for _, y in v.find("D")] == [0, v.size[1] - 1] and v.door_path() == 47
        ),
    ),
    (
        "door",
        "its for my 5 year old so nothing to get stuck in: no dead ends, "
        "and keep the walk from door to door under 25 steps",
        lambda v: v.valid and v.dead_ends() == 0 and v.door_path() < 25,
    ),
    (
        "door",
        "Both doors in the left half, yet a really long trek from one to the other. "
        "About half of the tiles should be walls.",
        lambda v: (
            v.valid
            and v.all_in("D", "left")
            and v.door_path() >= 50
            and 0.4 <= v.wall_share() <= 0.6
        ),
    ),
    (
        "zelda",
        "Link starts in the bottom left quarter, the key is off in the top right, "
        "and there's a handful of monsters about.",
        lambda v: (
            v.valid
            and v.all_in("P", "bottom", "left")
            and v.all_in("K", "top", "right")
            and 3 <= v.count("E") <= 7
        ),
    ),
    (
        "zelda",
        "12x12 dungeon, 7 baddies, key no more than 6 steps from spawn",
        lambda v: v.valid and v.size == (12, 12) and v.count("E") == 7 and 0 < v.to_key() <= 6,
    ),
    (
        "zelda",
        "A peaceful temple, please: not one enemy, a symmetrical floor plan, "
        "and thirty or more moves to carry the key to the door.",
        lambda v: (
            v.valid
            and v.count("E") == 0
            and (v.mirrored("across") or v.mirrored("down"))
            and v.to_door() >= 30
        ),
    ),
    (
        "zelda",
        "AT LEAST 3 ROOMS, 8 TO 10 ENEMIES, AND KEEP THEM ALL ON THE RIGHT HALF",
        lambda v: v.valid and v.rooms() >= 3 and 8 <= v.count("E") <= 10 and v.all_in("E", "right"),
    ),
    (
        "sokoban",
        "Only two boxes, but make it a real head-scratcher that takes lots of pushing.",
        lambda v: v.valid and v.count("$*") == 2 and v.figure("min_pushes") >= 12,
    ),
    (
        "sokoban",
        "3 crates, every goal in the top half, best solution between 10 and 14 pushes",
        lambda v: (
            v.valid
            and v.count("$*") == 3
            and v.all_in(".*+", "top")
            and 10 <= v.figure("min_pushes") <= 14
        ),
    ),
    (
        "sokoban",
        "Could I have a roomy warehouse, 9 wide and 7 tall, with hardly any inner walls "
        "and four crates to put away?",
        lambda v: v.valid and v.size == (9, 7) and v.wall_share(1) <= 0.2 and v.count("$*") == 4,
    ),
    (
        "loderunner",
        "Nine pieces of gold, all of them up in the top half, and two guards.",
        lambda v: v.valid and v.count("G") == 9 and v.all_in("G", "top") and v.count("E") == 2,
    ),
    (
        "loderunner",
        "ditch the ropes, i want ladders everywhere (25+ tiles of them) and a dozen gold",
        lambda v: v.valid and v.count("-") == 0 and v.count("#") >= 25 and v.count("G") == 12,
    ),
    (
        "loderunner",
        "The runner should begin on the right-hand side. Use more rope than ladder, "
        "and never more than one enemy.",
        lambda v: (
            v.valid and v.all_in("M", "right") and v.count("-") > v.count("#") and v.count("E") <= 1
        ),
    ),
    (
        "mario",
        "Three pits to leap over, none wider than 3 tiles, and a couple of pipes.",
        lambda v: v.valid and len(v.pits()) == 3 and max(v.pits()) <= 3 and 2 <= v.pipes() <= 3,
    ),
    (
        "mario",
        "chill stroll w/ no holes in the ground, no goombas, and at least 15 coins lying around",
        lambda v: v.valid and not v.pits() and v.count("E") == 0 and v.count("o") >= 15,
    ),
    (
        "mario",
        "A stage 60 tiles long that forces six or more jumps. "
        "Put in five enemies, but save them for the second half.",
        lambda v: (
            v.valid
            and v.size[0] == 60
            and v.figure("jumps") >= 6
            and v.count("E") == 5
            and v.all_in("E", "right")
        ),
    ),
    (
        "binary",
        "Small one for a phone screen, 13 columns by 19 rows. Its longest route should come to "
        "60 steps or better.",
        lambda v: v.valid and v.size == (13, 19) and v.longest_path() >= 60,
    ),
    (
        "binary",
        "top half reflected onto the bottom like a lake, w/ somewhere from 6 to 10 cul-de-sacs",
        lambda v: v.valid and v.mirrored("down") and 6 <= v.dead_ends() <= 10,
    ),
    (
        "binary",
        "I'm after a cramped mine: mostly rock, just two chambers, and it mustn't take more than "
        "40 moves to get from any spot to any other.",
        lambda v: v.valid and v.wall_share() > 0.5 and v.rooms() == 2 and v.longest_path() <= 40,
    ),
    (
        "door",
        "Players enter through the west wall and leave through the east. Tempt them with eight or "
        "more blind alleys, and have the quickest crossing take roughly 40 steps.",
        lambda v: (
            v.valid
            and sorted(x for x, _ in v.find("D")) == [0, v.size[0] - 1]
            and v.dead_ends() >= 8
            and 34 <= v.door_path() <= 46
        ),
    ),
    (
        "door",
        "size: 20x12 / rooms: 3 / entrance-to-exit distance: 33",
        lambda v: v.valid and v.size == (20, 12) and v.rooms() == 3 and v.door_path() == 33,
    ),
    (
        "door",
        "Narrow passages only, no rooms whatsoever. Neither door should be in the upper half, and "
        "don't let anyone get through in fewer than fifty-five moves.",
        lambda v: v.valid and v.rooms() == 0 and v.all_in("D", "bottom") and v.door_path() >= 55,
    ),
    (
        "door",
        "Something formal, like a palace garden, the same on the left as on the right. Walls "
        "on less than half the map, and 28 to 36 steps separating the two gates.",
        lambda v: (
            v.valid and v.mirrored("across") and v.wall_share() < 0.5 and 28 <= v.door_path() <= 36
        ),
    ),
    (
        "zelda",
        "The twist is that finding the key is the slog (25 steps minimum) and then the exit is "
        "right there, within 5 of it. Four monsters will do.",
        lambda v: v.valid and v.to_key() >= 25 and 0 < v.to_door() <= 5 and v.count("E") == 4,
    ),
    (
        "zelda",
        "boss arena pls! one lone enemy, up in the northern half, hero starts down south, "
        "and very little wall in the way",
        lambda v: (
            v.valid
            and v.count("E") == 1
            and v.all_in("E", "top")
            and v.all_in("P", "bottom")
            and v.wall_share(1) <= 0.25
        ),
    ),
    (
        "zelda",
        "We need a crypt eighteen tiles across and fourteen high, crawling with monsters. Fetching "
        "the key and then reaching the door should add up to 45 to 60 moves.",
        lambda v: (
            v.valid
            and v.size == (18, 14)
            and v.count("E") >= 7
            and 45 <= v.to_key() + v.to_door() <= 60
        ),
    ),
    (
        "zelda",
        "Tuck the key away in the lower right quadrant, split the place into five rooms, "
        "and cap the enemies at three.",
        lambda v: (
            v.valid and v.all_in("K", "bottom", "right") and v.rooms() == 5 and v.count("E") <= 3
        ),
    ),
    (
        "sokoban",
        "Tutorial puzzle on a 7x7 board: a single box that needs precisely five pushes.",
        lambda v: (
            v.valid and v.size == (7, 7) and v.count("$*") == 1 and v.figure("min_pushes") == 5
        ),
    ),
    (
        "sokoban",
        "the boxes (three of em) all start on the left and their targets are all over on the right",
        lambda v: (
            v.valid and v.count("$*") == 3 and v.all_in("$*", "left") and v.all_in(".*+", "right")
        ),
    ),
    (
        "sokoban",
        "I like it when the walls have left-right symmetry. Two or three crates, and it shouldn't "
        "be solvable in under nine pushes.",
        lambda v: (
            v.valid
            and v.mirrored("across")
            and 2 <= v.count("$*") <= 3
            and v.figure("min_pushes") >= 9
        ),
    ),
    (
        "loderunner",
        "Bank heist! Half a dozen gold bars stashed on the left side, a trio of guards, "
        "and I start somewhere in the lower half.",
        lambda v: (
            v.valid
            and v.count("G") == 6
            and v.all_in("G", "left")
            and v.count("E") == 3
            and v.all_in("M", "bottom")
        ),
    ),
    (
        "loderunner",
        "go easy on the ladders, 14 tiles tops, but string up 18 or more tiles of rope. "
        "nobody chasing me",
        lambda v: v.valid and v.count("#") <= 14 and v.count("-") >= 18 and v.count("E") == 0,
    ),
    (
        "loderunner",
        "On a 22 x 12 screen, scatter loads of treasure. Brickwork ought to fill 25-35% of it.",
        lambda v: (
            v.valid and v.size == (22, 12) and v.count("G") >= 10 and 0.25 <= v.wall_share() <= 0.35
        ),
    ),
    (
        "mario",
        "Plumber's paradise: four pipes, just the one gap in the floor, and a few goombas.",
        lambda v: v.valid and v.pipes() == 4 and len(v.pits()) == 1 and 2 <= v.count("E") <= 5,
    ),
    (
        "mario",
        "can you stretch it to 48 columns, with 4-6 chasms that are each at least two tiles across",
        lambda v: v.valid and v.size[0] == 48 and 4 <= len(v.pits()) <= 6 and min(v.pits()) >= 2,
    ),
    (
        "mario",
        "Ten coins, every one of them before the halfway mark. Skip the pipes. My dad should be "
        "able to finish it with three jumps at most.",
        lambda v: (
            v.valid
            and v.count("o") == 10
            and v.all_in("o", "left")
            and v.pipes() == 0
            and 0 <= v.figure("jumps") <= 3
        ),
    ),
    (
        "binary",
        "For a puzzle page in our school newsletter I need a square maze, 15 on a side, with no "
        "fewer than ten dead ends and a longest path somewhere in the fifties.",
        lambda v: (
            v.valid and v.size == (15, 15) and v.dead_ends() >= 10 and 50 <= v.longest_path() <= 59
        ),
    ),
    (
        "binary",
        "cave system w/ three caverns. at least 55% of the map should be walkable, dead ends 2 max",
        lambda v: v.valid and v.rooms() == 3 and v.wall_share() <= 0.45 and v.dead_ends() <= 2,
    ),
    (
        "binary",
        "Think of a Persian rug: symmetric both horizontally and vertically, "
        "with walls covering between 45 and 55 percent of it.",
        lambda v: (
            v.valid
            and v.mirrored("across")
            and v.mirrored("down")
            and 0.45 <= v.wall_share() <= 0.55
        ),
    ),
    (
        "door",
        "Getting from the entrance to the exit should take 38 steps, give or take 2. "
        "Throw in exactly five dead ends to keep people guessing.",
        lambda v: v.valid and 36 <= v.door_path() <= 40 and v.dead_ends() == 5,
    ),
    (
        "door",
        "hotel lobby kind of thing, mostly empty floor, both doors set into the north wall and "
        "only a short hop from one to the other",
        lambda v: (
            v.valid
            and v.wall_share(1) <= 0.35
            and [y for _, y in v.find("D")] == [0, 0]
            and 0 < v.door_path() <= 18
        ),
    ),
    (
        "door",
        "It's the inside of a tower, so 11 tiles in width and 20 in height. I want a pair of rooms "
        "in there, and the route between the doors has to be longer than 35 moves.",
        lambda v: v.valid and v.size == (11, 20) and v.rooms() == 2 and v.door_path() > 35,
    ),
    (
        "door",
        "Testers found the last one too easy. Give me more wall than floor, a shortest way through "
        "of 60+, and plenty of passages that lead nowhere.",
        lambda v: v.valid and v.wall_share() > 0.5 and v.door_path() >= 60 and v.dead_ends() >= 6,
    ),
    (
        "zelda",
        "Six skeletons haunt the bottom half of this tomb. The exit is up in the top half, "
        "and the hero has exactly 18 steps to walk before picking up the key.",
        lambda v: (
            v.valid
            and v.count("E") == 6
            and v.all_in("E", "bottom")
            and v.all_in("D", "top")
            and v.to_key() == 18
        ),
    ),
    (
        "zelda",
        "14x14, two or three chambers, key -> door 20-26 moves",
        lambda v: (
            v.valid and v.size == (14, 14) and 2 <= v.rooms() <= 3 and 20 <= v.to_door() <= 26
        ),
    ),
    (
        "zelda",
        "Would you mind keeping the player and the key both on the western side, with the door "
        "over on the eastern side? Some enemies, yes, but fewer than five.",
        lambda v: (
            v.valid and v.all_in("PK", "left") and v.all_in("D", "right") and 1 <= v.count("E") <= 4
        ),
    ),
    (
        "zelda",
        "speedrun map. whole thing, start to key to exit, in 24 moves or less. eleven mobs to "
        "dodge and not a single dead end",
        lambda v: (
            v.valid
            and 0 < v.to_key() + v.to_door() <= 24
            and v.count("E") == 11
            and v.dead_ends() == 0
        ),
    ),
    (
        "sokoban",
        "A coffee-break warm-up with a pair of crates. Seven pushes should be enough to finish it, "
        "and the worker begins in the top left quarter.",
        lambda v: (
            v.valid
            and v.count("$*") == 2
            and 0 < v.figure("min_pushes") <= 7
            and v.all_in("@+", "top", "left")
        ),
    ),
    (
        "sokoban",
        "10 columns, 8 rows, 3 boxes. optimal solution = about a dozen pushes",
        lambda v: (
            v.valid
            and v.size == (10, 8)
            and v.count("$*") == 3
            and 10 <= v.figure("min_pushes") <= 14
        ),
    ),
    (
        "sokoban",
        "Make the storeroom feel tight, with not much free floor. There are four boxes, and all "
        "the spots they have to end up on are in the lower half.",
        lambda v: (
            v.valid and v.wall_share(1) >= 0.25 and v.count("$*") == 4 and v.all_in(".*+", "bottom")
        ),
    ),
    (
        "loderunner",
        "Four guards, all posted on the left half of the screen, watching over anywhere from "
        "seven to ten piles of gold.",
        lambda v: (
            v.valid and v.count("E") == 4 and v.all_in("E", "left") and 7 <= v.count("G") <= 10
        ),
    ),
    (
        "loderunner",
        "airy scaffolding look: bricks on under a quarter of the tiles, 20 to 30 ladder tiles, "
        "and just five nuggets to grab",
        lambda v: (
            v.valid and v.wall_share() < 0.25 and 20 <= v.count("#") <= 30 and v.count("G") == 5
        ),
    ),
    (
        "loderunner",
        "Twenty wide, thirteen tall. Drop me in near the top, and see that there's more gold than "
        "there are guards, of which I want at least three.",
        lambda v: (
            v.valid
            and v.size == (20, 13)
            and v.all_in("M", "top")
            and v.count("G") > v.count("E") >= 3
        ),
    ),
    (
        "mario",
        "World 1-1 vibes! Two gaps, each exactly 2 blocks wide, three goombas, "
        "and a sprinkling of coins.",
        lambda v: v.valid and v.pits() == [2, 2] and v.count("E") == 3 and 2 <= v.count("o") <= 12,
    ),
    (
        "mario",
        "my kid hates falling so keep the ground unbroken. she loves pipes tho, five or more of "
        "those, and make the course 44 tiles from end to end",
        lambda v: v.valid and not v.pits() and v.pipes() >= 5 and v.size[0] == 44,
    ),
    (
        "mario",
        "Mario ought to need between four and seven jumps to reach the flag. Leave the enemies "
        "out, and hold back all eight coins for the latter half of the level.",
        lambda v: (
            v.valid
            and 4 <= v.figure("jumps") <= 7
            and v.count("E") == 0
            and v.count("o") == 8
            and v.all_in("o", "right")
        ),
    ),
]
"""A model that had not seen the reader wrote them. It has been fitted to them since."""
