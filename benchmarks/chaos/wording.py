"""All of the service's wording that the run relies on. Where it can, it reads buttons and boards instead."""

import re

TABLE = re.compile(r"[Tt]able ([A-Z2-9]{4,6})\b")
ENDED = re.compile(r"wins!|the win!")
ON_TURN = re.compile(r"👉 (\w+)")
"""On a group's card."""
OWN_DICE = "Your dice"
DICE = re.compile(rf"(?:(?:(\w+) cup: )?Round (\d+)\. )?{OWN_DICE}: ([\d \ufe0f\u20e3]+)")
COLOURS = ("Red", "Blue", "Green", "Yellow", "Purple", "Orange")
TEXTED_PROMPT = re.compile(r"(?:Reply|You open: reply) (?!STOP|/?LINK)(.*)")
LINK_CODE = re.compile(r"LINK ([A-Z0-9]{6,12})\b")
LINKED = "Linked"

ANNOUNCEMENT = re.compile("[🔔🏆]|needs 21|needs Mia|time and loses|says calza")
"""A group's post about the end of a round or a game. It must hold the phrases below."""
RESULT = ["🏆"]


def mia_call(caller: str, shown: int) -> list[str]:
    return ["🔔", caller, f"was {shown}"]


def failed_roll_for_mia(shown: int) -> list[str]:
    return ["21", f" {shown}"]


def count(caller: str, found: int, is_calza: bool = False, is_true: bool = False) -> list[str]:
    verdict = "Found" if is_calza or not found else "True:" if is_true else "Only"
    return ["says calza" if is_calza else "🔔", caller, f"{verdict} {found} "]


def penalty(player: str) -> list[str]:
    return [player, "time and loses"]
