"""What everyday things are for, in plain English. It only orders the menu; nothing is ruled out."""

from functools import lru_cache

_WORDS = {
    "scenery": "air beach building ceiling cliff corner corridor distance edge end field floor fog "
    "forest grass ground hall hallway hill house island lake land light middle mountain passage "
    "passageway path rain river road roof room sand sea shore side sky street sun top trail tunnel "
    "valley wall water wind wood",
    "open": "bag barrel basket bin bottle box briefcase cabinet case casket chest closet coffin "
    "crate cupboard desk door drawer envelope fridge gate grate hatch jar lid locker "
    "oven package parcel pouch purse safe sack suitcase tin trapdoor trunk wallet wardrobe "
    "window",
    "lock": "cabinet chest door gate grate hatch lock locker padlock safe trapdoor trunk",
    "enter": "boat car cave doorway elevator entrance gap hole hut lift opening portal tent window",
    "climb": "chimney fence ladder pole rope stair staircase stairway step tree vine",
    "read": "book card diary inscription journal label letter log manual map newspaper note "
    "notebook notice page paper parchment plaque poster scroll sign writing",
    "move": "boulder carpet curtain heap mat mattress painting picture pile rug tapestry",
    "push": "bell button panel switch",
    "pull": "chain cord handle lever rope",
    "turn": "crank dial knob tap valve wheel",
    "light": "candle flashlight lamp lantern torch",
    "wear": "amulet armor armour boot cloak coat glove goggle hat helmet jacket mask ring robe",
    "key": "key keycard",
    "weapon": "axe blade club cutlass dagger gun knife mace pistol rapier sabre spear sword",
    "foe": "bandit bear beast brigand creature demon dog dragon dwarf enemy ghost giant goblin "
    "guard monster ogre orc pirate rat serpent snake spider troll warrior wizard wolf zombie",
    "person": "assistant attendant barman boy captain clerk cook doctor girl guard keeper king "
    "lady man merchant officer person priest queen sailor servant soldier woman",
    "vessel": "altar basket bin bowl box cabinet case casket chest hole receptacle safe slot "
    "socket trunk urn",
    "under": "bed bench bunk carpet chair couch cushion desk doormat mat pillow rug sofa table",
    "rummage": "bed bin body bushes corpse debris desk furniture hay heap junk leaves pile "
    "rubbish rubble shelf shelves straw trash",
    "eat": "apple biscuit bread cake cheese food fruit loaf lunch meal meat pie ration sandwich",
    "drink": "ale beer juice milk tea water wine",
    "fill": "bottle bucket can canteen cup flask jar jug pail",
    "water": "brook fountain lake pond pool river spring stream tap water well",
    "cord": "cable chain cord line rope string",
    "anchor": "bar beam branch hook pole post rail railing ring stake",
}
_USES = {use: frozenset(words.split()) for use, words in _WORDS.items()}


@lru_cache(maxsize=4096)
def uses_of(thing: str) -> frozenset[str]:
    noun = thing.rpartition(" ")[2]
    forms = {noun, noun.removesuffix("s"), "box" if noun.endswith("box") else noun}
    return frozenset(use for use, words in _USES.items() if forms & words)


def suits(thing: str, use: str) -> bool:
    return use in uses_of(thing)


def is_handy(thing: str) -> bool:
    return not uses_of(thing).isdisjoint(("light", "key", "weapon", "cord"))


def is_lifeless(thing: str) -> bool:
    return bool(uses_of(thing) - {"foe", "person"})
