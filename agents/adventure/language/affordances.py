"""What everyday things are for, in plain English. It only orders the menu; nothing is ruled out."""

from functools import lru_cache

from kibitz.agents.orders.commands import noun_of

_WORDS = {
    "scenery": "air area beach building ceiling cliff corner corridor distance edge end field "
    "floor fog forest grass ground hall hallway hill house island lake land light middle mountain "
    "passage passageway path rain river road roof room sand sea shore side sky street sun top "
    "trail tunnel valley wall water wind wood",
    "open": "backpack bag barrel basket bin bottle box briefcase bulkhead bureau cabinet cage "
    "canister carton case casket chest closet coffer coffin compartment container crate cupboard "
    "curtain desk door drawer dresser envelope freezer fridge furnace gate grate grating hamper "
    "hatch jar knapsack lid locker locket manhole oven package packet panel parcel pouch purse "
    "refrigerator rucksack sack safe sarcophagus satchel shutter stove suitcase tin trapdoor "
    "trunk vault vial wallet wardrobe window",
    "lock": "cabinet cage chest door gate grate grating hatch keyhole lock locker padlock safe "
    "trapdoor trunk vault",
    "door": "door gate",
    "enter": "alcove arch archway barge boat booth cab cabin canoe car cart cave closet crevice "
    "doorway elevator entrance gap hole hut lift opening pod portal raft shack shed ship taxi "
    "tent truck van wagon window",
    "climb": "chimney drainpipe fence ivy ladder ledge mast pole rope scaffold stair staircase "
    "stairway step tree trellis vine",
    "read": "advertisement book booklet brochure calendar card carving diary document engraving "
    "file gravestone guidebook inscription invitation journal label leaflet letter list log "
    "logbook magazine manual manuscript map memo message newspaper note notebook notice page "
    "pamphlet paper parchment placard plaque postcard poster printout report rune scroll sheet "
    "sign tablet tag telegram tombstone tome writing",
    "move": "bookcase boulder carpet crate curtain heap mat mattress painting picture pile rug "
    "slab tapestry",
    "push": "bell button buzzer doorbell panel pedal stud switch",
    "pull": "chain cord handle lever ring rope string",
    "turn": "crank dial faucet handle knob tap valve wheel winch",
    "device": "computer engine fan flashlight generator heater machine microphone monitor motor "
    "player printer projector pump radio recorder screen stereo switch television terminal tv",
    "light": "candle flashlight lamp lantern torch",
    "fire": "flame lighter match matchbook matches torch",
    "burn": "candle cobweb fireplace fuse kindling lamp lantern pyre stove straw torch web",
    "wear": "amulet apron armor armour badge belt boot bracelet cap cloak clothes coat costume "
    "crown dress earmuff earplug flipper glasses glove goggle gown hat helmet jacket mask "
    "necklace overall pendant ring robe scarf shirt shoe spectacle suit sweater trouser uniform "
    "vest wig",
    "key": "key keycard",
    "weapon": "axe blade club cutlass dagger gun knife mace pistol rapier sabre spear sword",
    "sharp": "axe blade clipper cutter dagger hatchet knife machete razor saw scalpel scissor "
    "shard shear sword",
    "cut": "bush cable chain cobweb cord hedge net ribbon rope string thread vine web wire",
    "heavy": "axe bar brick club crowbar hammer mallet pick pickaxe rock sledgehammer stone wrench",
    "brittle": "board crate glass ice lock mirror padlock pane seal vase window",
    "spade": "pickaxe shovel spade trowel",
    "soil": "beach dirt earth grave ground mound mud patch sand snow soil",
    "foe": "bandit bear beast brigand creature demon dog dragon dwarf elf enemy ghost giant goblin "
    "guard monster ogre orc pirate rat serpent snake spider thug troll warrior wizard wolf zombie",
    "person": "assistant attendant barman bartender beggar boy butler captain child clerk cook "
    "doctor driver farmer gentleman girl gnome guard guy hermit keeper king lady librarian maid "
    "man merchant monk nurse officer person policeman priest prince princess professor queen "
    "receptionist robot sailor salesman secretary servant shopkeeper soldier stranger teacher "
    "technician vendor waiter witch woman",
    "animal": "bear bird cat chicken cow dog donkey duck fish frog goat horse hound lion monkey "
    "mouse parrot pig pigeon puppy rabbit rat sheep squirrel wolf",
    "vessel": "altar basket bin bowl box cabinet case casket cauldron chest furnace hole hollow "
    "niche oven pot receptacle recess safe slot socket trunk urn",
    "slot": "keyhole machine meter projector reader receptacle recorder slit slot socket",
    "token": "battery card cartridge cassette coin disc disk film fuse key pass tape ticket token",
    "stand": "altar pedestal plinth scale table",
    "under": "armchair bed bench bunk carpet chair cot couch cushion desk doormat mat mattress "
    "pillow rug seat sofa stair table",
    "behind": "bookcase curtain drape hanging mirror painting picture portrait poster tapestry",
    "seat": "armchair bench chair couch seat sofa stool throne",
    "step": "barrel bench box chair crate ladder stool",
    "rummage": "ash bed bin body bone book bookcase bookshelf bush bushes closet clothes coat "
    "corpse couch debris desk dumpster fountain furniture garbage hay haystack heap jacket junk "
    "leaves nest pile pocket rack remain rubbish rubble shelf shelves skeleton sofa straw trash "
    "wastebasket",
    "eat": "apple banana berry biscuit bone bread cake candy carrot cheese chocolate cookie fish "
    "food fruit loaf lunch meal meat nut pie pill ration sandwich sausage seed steak",
    "drink": "ale beer coffee elixir juice milk potion soda tea water whisky wine",
    "fill": "bottle bucket can canteen cup flask jar jug pail",
    "water": "brook fountain lake pond pool river spring stream tap water well",
    "cord": "cable chain cord line rope string",
    "anchor": "bar beam branch hook pole post rail railing ring stake",
    "play": "drum fiddle flute guitar harmonica harp lute organ piano trumpet violin",
    "blow": "bugle horn trumpet whistle",
    "ring": "bell doorbell gong",
    "peer": "binocular keyhole microscope peephole periscope telescope window",
    "wand": "rod staff wand",
    "plant": "flower plant sapling seed seedling",
    "wind": "clock watch",
}
_SAME = ({"rug", "carpet"}, {"sack", "bag"}, {"sofa", "couch"}, {"shovel", "spade"})
_USES = {use: frozenset(words.split()) for use, words in _WORDS.items()}


@lru_cache(maxsize=4096)
def uses_of(thing: str) -> frozenset[str]:
    noun = noun_of(thing)
    forms = {
        noun,
        noun.removesuffix("s"),
        noun.removesuffix("es"),
        "box" if noun.endswith("box") else noun,
    }
    return frozenset(use for use, words in _USES.items() if forms & words)


@lru_cache(maxsize=8192)
def suits(thing: str, use: str) -> bool:
    return use in uses_of(thing)


def is_handy(thing: str) -> bool:
    return not uses_of(thing).isdisjoint(("light", "key", "weapon", "cord"))


def is_lifeless(thing: str) -> bool:
    return bool(uses_of(thing) - {"foe", "person", "animal"})


def is_like(name: str, thing: str) -> bool:
    """Whether a person may call that thing by this other noun, as a lantern is a `light`."""
    noun = noun_of(name)
    if noun in ("weapon", "food") or suits(noun, "light") or noun == "light":
        return suits(thing, {"weapon": "weapon", "food": "eat"}.get(noun, "light"))
    return any({noun, noun_of(thing)} <= each for each in _SAME)
