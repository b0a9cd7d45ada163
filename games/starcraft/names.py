"""What orders call the Protoss units, buildings and upgrades, and what the game's data does."""

import re


def spaced(name: str) -> str:
    """`VoidRay` is `void ray`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", name).lower()


def name_key(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _named(*names: str) -> dict[str, str]:
    return {spaced(name): name for name in names}


UNITS = _named(
    *("Probe", "Zealot", "Stalker", "Adept", "Sentry", "HighTemplar", "DarkTemplar", "Archon"),
    *("Observer", "WarpPrism", "Immortal", "Colossus", "Disruptor"),
    *("Phoenix", "Oracle", "VoidRay", "Tempest", "Carrier", "Mothership"),
)
BUILDINGS = _named(
    *("Nexus", "Pylon", "Assimilator", "Gateway", "Forge", "CyberneticsCore", "PhotonCannon"),
    *("ShieldBattery", "TwilightCouncil", "RoboticsFacility", "Stargate", "TemplarArchive"),
    *("DarkShrine", "RoboticsBay", "FleetBeacon"),
)
UPGRADES = {
    "warp gate": "WarpGateResearch",
    "charge": "Charge",
    "blink": "BlinkTech",
    "resonating glaives": "AdeptPiercingAttack",
    "ground weapons": "ProtossGroundWeaponsLevel",
    "ground armor": "ProtossGroundArmorsLevel",
    "shields": "ProtossShieldsLevel",
    "air weapons": "ProtossAirWeaponsLevel",
    "air armor": "ProtossAirArmorsLevel",
    "thermal lance": "ExtendedThermalLance",
    "gravitic boosters": "ObserverGraviticBooster",
    "gravitic drive": "GraviticDrive",
    "psionic storm": "PsiStormTech",
    "shadow stride": "DarkTemplarBlinkUpgrade",
    "anion pulse crystals": "PhoenixRangeUpgrade",
    "flux vanes": "VoidRaySpeedUpgrade",
    "tectonic destabilizers": "TempestGroundAttackUpgrade",
}
"""A name that ends in Level stands for the next of three."""
SUPPORT = ("probe", "observer", "warp prism")
"""Every other unit is a combat unit."""
SHORT = {
    "worker": "probe",
    "gas": "assimilator",
    "gate": "gateway",
    "core": "cybernetics core",
    "cannon": "photon cannon",
    "battery": "shield battery",
    "twilight": "twilight council",
    "robo": "robotics facility",
    "colossi": "colossus",
    "groundarmour": "ground armor",
    "airarmour": "air armor",
    "warpgateresearch": "warp gate",
    "storm": "psionic storm",
}


def plural(name: str) -> str:
    if name.endswith("y") and not name.endswith("ay"):
        return f"{name[:-1]}ies"
    return {"colossus": "colossi"}.get(name, name + ("es" if name.endswith(("s", "x")) else "s"))


def counted(things: dict[str, int]) -> str:
    return ", ".join(f"{n} {plural(name) if n > 1 else name}" for name, n in things.items())
