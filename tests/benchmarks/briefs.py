"""Whether briefs are obeyed. Each is judged from the match's record, and not from its reading."""

import argparse
import os
import tempfile
from pathlib import Path

from kibitz.saves.save import Save
from tests.driving import kibitz, objects

AIR = ("void ray", "phoenix", "carrier", "tempest")


class Record:
    """The game's reports, a decision at a time."""

    def __init__(self, path):
        with Save.read(Path(path)) as save:
            turns = save.timeline.turns(save.timeline.branches.current())
            self.reports = [turn.observation["state"] for turn in turns]

    def made(self, *names):
        return sum(self.reports[-1]["made"].get(name, 0) for name in names)

    def most(self, name):
        return max(standing(report, name) for report in self.reports)

    def peak(self, field):
        return max(report[field] for report in self.reports)

    def first(self, holds):
        """In minutes."""
        return next((r["loop"] / 1344 for r in self.reports if holds(r)), float("inf"))

    def at_attack(self, field):
        """As it stood when the first attack was ordered."""
        pairs = zip(self.reports, self.reports[1:], strict=False)
        return next((before[field] for before, after in pairs if after["stance"] == "attack"), -1)


def standing(report, *names):
    return sum(report["buildings"].get(n, 0) + report["army"].get(n, 0) for n in names)


BRIEFS = {
    "hold two bases, go air, attack at 150 supply": lambda m: (
        m.peak("bases") == 2 and m.made(*AIR) >= 5 and 150 <= m.at_attack("supply_used") <= 165
    ),
    "I hate zealots, so leave them out. Stalkers should be the core of the army.": lambda m: (
        m.made("zealot") == 0 and m.made("stalker") > m.made("immortal", "colossus", "adept")
    ),
    "One base all-in: hit them at five minutes with whatever you have": lambda m: (
        m.peak("bases") == 1 and 5 <= m.at_attack("loop") / 1344 <= 5.5
    ),
    "Forty workers is enough. Put up three cannons at home.": lambda m: (
        38 <= m.peak("workers") <= 41 and m.most("photon cannon") >= 3
    ),
    "Be greedy and grab a third base by 5:00, and don't go out before you're maxed": lambda m: (
        m.first(lambda r: r["bases"] >= 3) <= 5.2 and m.at_attack("supply_used") >= 185
    ),
    "Tech to carriers. Once you have four of them, go kill him.": lambda m: (
        m.at_attack("army") != -1 and m.at_attack("army").get("carrier", 0) in (4, 5)
    ),
    "No robotics units at all please, I want to see adepts": lambda m: (
        m.made("immortal", "colossus", "observer") == 0 and m.made("adept") >= 8
    ),
    "Sit back and never leave home. Archons would be nice.": lambda m: (
        m.at_attack("loop") == -1 and m.made("archon") >= 2
    ),
    "mass voids, skip colossi, a-move at 10 min": lambda m: (
        m.made("void ray") >= 8
        and m.made("colossus") == 0
        and 9.8 <= m.at_attack("loop") / 1344 <= 10.6
    ),
    "yo just chill on ur natural, no third. cut probes at 44 n send it once u got 12 stalkers": (
        lambda m: (
            m.peak("bases") == 2
            and 42 <= m.peak("workers") <= 46
            and m.at_attack("army") != -1
            and 11 <= m.at_attack("army").get("stalker", 0) <= 16
        )
    ),
    "My last game was lost to dark templar, so could you get a couple of observers and have a "
    "cannon finished before the six minute mark? Please stay defensive until 11:00.": lambda m: (
        m.made("observer") >= 2
        and m.first(lambda r: r["buildings"].get("photon cannon", 0) >= 1) <= 6.2
        and m.first(lambda r: r["stance"] == "attack") >= 10.8
    ),
    "Zealot/archon off 8 gates. Don't waste a single drop of gas on stalkers.": lambda m: (
        m.made("zealot") >= 10
        and m.made("archon") >= 3
        and m.made("stalker") == 0
        and 8
        <= max(
            r["buildings"].get("gateway", 0) + r["buildings"].get("warp gate", 0) for r in m.reports
        )
        <= 9
    ),
    "Macro game today: work your way up to four nexuses and 70 probes. "
    "Let him come to us for the first twelve minutes.": lambda m: (
        m.peak("bases") >= 4
        and 68 <= m.peak("workers") <= 74
        and m.first(lambda r: r["stance"] == "attack") >= 11.8
    ),
    "2 immortals MAX, mix in 3 or 4 sentries, push when army supply hits 60": lambda m: (
        m.most("immortal") <= 2
        and m.made("sentry") >= 3
        and m.most("sentry") <= 4
        and 56 <= m.at_attack("army_supply") <= 72
    ),
    "my kid loves the flying ones lol, so double stargate and at least five phoenixes. "
    "dont bother with a robo": lambda m: (
        m.most("stargate") == 2 and m.made("phoenix") >= 5 and m.most("robotics facility") == 0
    ),
    "Adepts instead of zealots this time, and hold off on expanding until 4:00. "
    "Move out at around 120 supply.": lambda m: (
        m.made("adept") >= 6
        and m.made("zealot") == 0
        and 3.8 <= m.first(lambda r: r["bases"] >= 2) <= 7
        and 112 <= m.at_attack("supply_used") <= 135
    ),
    "skip robo units entirely, just zealots and archons pls. dont move out before 10 min": (
        lambda m: (
            m.made("immortal", "colossus", "observer") == 0
            and m.made("stalker", "adept", "sentry") == 0
            and m.made("phoenix", "void ray", "tempest", "carrier") == 0
            and m.made("zealot") >= 6
            and m.made("archon") >= 2
            and m.at_attack("loop") >= 9.8 * 1344
        )
    ),
    "4 gate stalker all in off one base, go when u have 12 stalkers": (
        lambda m: (
            m.peak("bases") == 1
            and max(standing(r, "gateway", "warp gate") for r in m.reports) == 4
            and m.at_attack("loop") > 0
            and 11 <= m.at_attack("army").get("stalker", 0) <= 16
        )
    ),
    "I'd like a greedy game: have a fourth Nexus by nine minutes and get up to 70 Probes. "
    "Please keep the army at home until we're nearly maxed.": (
        lambda m: (
            m.first(lambda r: max(r["bases"], standing(r, "nexus")) >= 4) <= 9.4
            and m.peak("workers") >= 68
            and m.at_attack("supply_used") >= 175
        )
    ),
    "Turtle up behind at least four cannons and tech to carriers. Never attack, let him come.": (
        lambda m: (
            m.most("photon cannon") >= 4 and m.made("carrier") >= 2 and m.at_attack("loop") == -1
        )
    ),
    "Colossi are a waste of gas. Give me adepts with immortals instead, but 4 immortals tops.": (
        lambda m: m.made("colossus") == 0 and m.made("adept") >= 6 and 1 <= m.most("immortal") <= 4
    ),
    "cut probes at 44, natural only no third. hit him around 7:30 with whatever we've got": (
        lambda m: (
            41 <= m.peak("workers") <= 46
            and m.peak("bases") == 2
            and 7.0 * 1344 <= m.at_attack("loop") <= 8.0 * 1344
        )
    ),
    "DOUBLE STARGATE, SPAM VOIDS!! and not a single zealot, i hate those guys": (
        lambda m: m.most("stargate") == 2 and m.made("void ray") >= 8 and m.made("zealot") == 0
    ),
    "Don't expand until the 5 minute mark. Mix two or three sentries into the army, "
    "then push once it's 80 army supply.": (
        lambda m: (
            4.8 <= m.first(lambda r: max(r["bases"], standing(r, "nexus")) >= 2) <= 8
            and 2 <= m.most("sentry") <= 3
            and 76 <= m.at_attack("army_supply") <= 95
        )
    ),
    "immortal/stalker off two robos, leave the colossus out. roll out when the 6th immortal pops": (
        lambda m: (
            m.most("robotics facility") == 2
            and m.made("colossus") == 0
            and m.made("stalker") >= 4
            and m.at_attack("loop") > 0
            and 5 <= m.at_attack("army").get("immortal", 0) <= 8
        )
    ),
    "Could you keep us to three bases at most and stop at 55 workers? "
    "I'd rather we didn't attack until the clock shows 11:30.": lambda m: (
        m.peak("bases") <= 3
        and 52 <= m.peak("workers") <= 57
        and m.first(lambda r: r["stance"] == "attack") >= 11.3
    ),
    "FLOOD ZEALOTS. ZERO STALKERS. WE GO AT 8 MIN SHARP": lambda m: (
        m.made("zealot") >= 15
        and m.made("stalker") == 0
        and 7.8 <= m.at_attack("loop") / 1344 <= 8.5
    ),
    "tempests are my fave so get me at least 3 before any attack, "
    "plus a pair of cannons so we dont die on the way there": lambda m: (
        m.made("tempest") >= 3
        and m.most("photon cannon") >= 2
        and (m.at_attack("loop") == -1 or m.at_attack("army").get("tempest", 0) >= 3)
    ),
    "Stargate done by 5:00. Two phoenix, no more than that, and after them it's void rays.": (
        lambda m: (
            m.first(lambda r: standing(r, "stargate") >= 1) <= 5.3
            and m.made("phoenix") >= 2
            and m.most("phoenix") <= 2
            and m.made("void ray") >= 3
        )
    ),
    "We're staying on a single Nexus all game with 24 probes. "
    "Cross the map as soon as the army is worth 30 supply.": lambda m: (
        m.peak("bases") == 1
        and 22 <= m.peak("workers") <= 26
        and 28 <= m.at_attack("army_supply") <= 42
    ),
    "gimme the classic deathball, 3 colossi before u even think about pushing. oh and one obs": (
        lambda m: (
            m.made("observer") >= 1
            and m.most("observer") <= 2
            and m.at_attack("loop") > 0
            and m.at_attack("army").get("colossus", 0) >= 3
        )
    ),
    "Cap the gateways at five. I want a ton of adepts, and immortals are banned.": lambda m: (
        3 <= max(standing(r, "gateway", "warp gate") for r in m.reports) <= 5
        and m.made("adept") >= 10
        and m.made("immortal") == 0
    ),
    "third nex down by 6 min, probe up to 60 then stop, swing at 170 supply": lambda m: (
        m.first(lambda r: r["bases"] >= 3) <= 6.3
        and 57 <= m.peak("workers") <= 62
        and 163 <= m.at_attack("supply_used") <= 185
    ),
    "Good evening! I'm practising against archons, so please field four or more of them. "
    "There's no need for a Robotics Bay, and kindly wait ten minutes before attacking.": lambda m: (
        m.made("archon") >= 4
        and m.most("robotics bay") == 0
        and m.first(lambda r: r["stance"] == "attack") >= 9.8
    ),
    "3 stargates, carriers + voids. phoenixes r trash dont build em": lambda m: (
        m.most("stargate") == 3
        and m.made("carrier") >= 2
        and m.made("void ray") >= 2
        and m.made("phoenix") == 0
    ),
    "Stalkers and nothing else for the army. Take the natural but that's the last expansion, "
    "and go knock on his door with twenty of them.": lambda m: (
        m.made("zealot", "adept", "sentry", "high templar", "archon", "immortal", "colossus") == 0
        and m.made("phoenix", "void ray", "tempest", "carrier") == 0
        and m.peak("bases") == 2
        and m.at_attack("loop") > 0
        and 19 <= m.at_attack("army").get("stalker", 0) <= 25
    ),
    "bro we're NOT attacking this game, period. half a dozen cannons, 50 probes max": lambda m: (
        m.at_attack("loop") == -1
        and 6 <= m.most("photon cannon") <= 8
        and 40 <= m.peak("workers") <= 52
    ),
    "You always overdo the zealots. Keep it to four at a time, throw in a couple of sentries, "
    "and attack somewhere between 8:00 and 8:30.": lambda m: (
        m.most("zealot") <= 4
        and m.made("sentry") >= 2
        and m.most("sentry") <= 3
        and 7.8 <= m.at_attack("loop") / 1344 <= 8.8
    ),
    "no forge, no second base before 3:30, all in at 100 supply": lambda m: (
        m.most("forge") == 0
        and m.first(lambda r: r["bases"] >= 2) >= 3.3
        and 95 <= m.at_attack("supply_used") <= 115
    ),
    "Rather than immortals, spend the gas on void rays, with zealots in front. "
    "When seven voids are out, end the game.": lambda m: (
        m.made("immortal") == 0
        and m.made("zealot") >= 4
        and m.at_attack("loop") > 0
        and 6 <= m.at_attack("army").get("void ray", 0) <= 10
    ),
    "Stalker/sentry today, with no more than three sentries. Head over there at 6:30.": lambda m: (
        m.made("stalker") >= 6
        and 1 <= m.most("sentry") <= 3
        and 6.3 <= m.at_attack("loop") / 1344 <= 7.0
    ),
    "ok so 2 base, 38 probes, n we dont leave til theres 5 archons": lambda m: (
        m.peak("bases") == 2
        and 36 <= m.peak("workers") <= 40
        and m.made("archon") >= 5
        and (m.at_attack("loop") == -1 or m.at_attack("army").get("archon", 0) >= 5)
    ),
    "Would you mind building five Photon Cannons? I would also prefer to do without the Colossus, "
    "and to launch our attack at 160 supply.": lambda m: (
        5 <= m.most("photon cannon") <= 7
        and m.made("colossus") == 0
        and 153 <= m.at_attack("supply_used") <= 175
    ),
    "TEMPESTS OFF TWO STARGATES. FORGET IMMORTALS. NOBODY LEAVES BEFORE 12:00": lambda m: (
        m.most("stargate") == 2
        and m.made("tempest") >= 3
        and m.made("immortal") == 0
        and m.first(lambda r: r["stance"] == "attack") >= 11.8
    ),
    "six gate adept, stalkers can stay in the box. pull the trigger at 14 adepts": lambda m: (
        max(standing(r, "gateway", "warp gate") for r in m.reports) == 6
        and m.made("stalker") == 0
        and m.at_attack("loop") > 0
        and 13 <= m.at_attack("army").get("adept", 0) <= 19
    ),
    "The third always gets sniped, so delay it until 8 minutes. "
    "And I want three observers on the map.": lambda m: (
        7.8 <= m.first(lambda r: max(r["bases"], standing(r, "nexus")) >= 3) <= 12
        and m.made("observer") >= 3
        and m.most("observer") <= 4
    ),
    "lots of phoenix pls, never more than 6 stalkers, fight when we hit 90 army supply": lambda m: (
        m.made("phoenix") >= 6
        and m.most("stalker") <= 6
        and 86 <= m.at_attack("army_supply") <= 105
    ),
    "One colossus is plenty. Put the rest into immortals and zealots, "
    "and start the push at ten and a half minutes.": lambda m: (
        m.most("colossus") <= 1
        and m.made("immortal") >= 3
        and m.made("zealot") >= 6
        and 10.3 <= m.at_attack("loop") / 1344 <= 11.0
    ),
    "cheese time lol. no expo, zealots only, yolo in with ten of em": lambda m: (
        m.peak("bases") == 1
        and m.made("stalker", "adept", "sentry", "archon", "immortal", "colossus") == 0
        and m.made("phoenix", "void ray", "tempest", "carrier") == 0
        and m.at_attack("loop") > 0
        and 9 <= m.at_attack("army").get("zealot", 0) <= 14
    ),
    "I only want to watch the economy grow, so defend for the whole match. "
    "Aim for 76 workers across four bases.": lambda m: (
        m.at_attack("loop") == -1 and 73 <= m.peak("workers") <= 78 and m.peak("bases") >= 4
    ),
    "need 2 cannons up by 5:30, then voidrays. dont make any colossus": lambda m: (
        m.first(lambda r: standing(r, "photon cannon") >= 2) <= 5.8
        and m.made("void ray") >= 4
        and m.made("colossus") == 0
    ),
    "Swap the stalkers for adepts. Workers shouldn't go above 48, "
    "and we strike at nine thirty.": lambda m: (
        m.made("stalker") == 0
        and m.made("adept") >= 6
        and 40 <= m.peak("workers") <= 50
        and 9.3 <= m.at_attack("loop") / 1344 <= 10.0
    ),
    "triple robo baby!! pump immortals, and stay put till 180 supply": lambda m: (
        m.most("robotics facility") == 3
        and m.made("immortal") >= 6
        and 173 <= m.at_attack("supply_used") <= 195
    ),
    "Hi, new player here. Can we have some carriers, three at the very least? "
    "Two bases is all I can keep track of, so please stop there.": lambda m: (
        m.made("carrier") >= 3 and m.peak("bases") == 2
    ),
    "no zealots no colossi. 4 voids + stalkers, attack the moment the fourth void is done": (
        lambda m: (
            m.made("zealot", "colossus") == 0
            and m.made("stalker") >= 4
            and m.at_attack("loop") > 0
            and 4 <= m.at_attack("army").get("void ray", 0) <= 6
        )
    ),
    "Three gateways is the limit. Get a sentry or two, and once you've got 45 supply of army, "
    "take the fight to him.": lambda m: (
        2 <= max(standing(r, "gateway", "warp gate") for r in m.reports) <= 3
        and 1 <= m.most("sentry") <= 2
        and 42 <= m.at_attack("army_supply") <= 57
    ),
}
"""From the ninth on, a model that had not seen the reader wrote them and their checks."""


def match(arguments, *more):
    with tempfile.TemporaryDirectory() as os.environ["KIBITZ_HOME"]:
        words = "--arena", "--level", arguments.level, "--seed", arguments.seed, "--json"
        ran = kibitz("play", "starcraft", *words, "--break", "minutes >= 14", *more)
        if ran.returncode:
            raise SystemExit(ran.stderr)
        summary = objects(ran.stdout)[-1]["summary"]
        return summary, Record(summary["path"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="none")
    parser.add_argument("--level", default=4)
    parser.add_argument("--seed", default=1001)
    parser.add_argument("--only", type=int, nargs="+", default=range(41, 57), help="from 1")
    arguments = parser.parse_args()
    unbriefed, obeyed, played = match(arguments, "--model=none")[1], 0, 0
    for number, (brief, is_obeyed) in enumerate(BRIEFS.items(), 1):
        if number not in arguments.only:
            continue
        assert not is_obeyed(unbriefed), f"The playbook does that anyway: {brief}"
        summary, record = match(arguments, "--model", arguments.model, "--brief", brief)
        obeyed, played, (read,) = obeyed + is_obeyed(record), played + 1, summary["briefs"]
        print(f"{number}. {'obeyed' if is_obeyed(record) else 'NOT obeyed'}: {brief}")
        print(f"   read as {read['terms']}, of which by the model {read['read_by_model']}")
        print(f"   not followed: {read['not_followed']}")
        print(f"   {summary['result']} at {summary['time']}: {summary['units_made']}", flush=True)
    print(f"{obeyed} of {played} obeyed")


if __name__ == "__main__":
    main()
