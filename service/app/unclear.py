"""Answering text that is no command, and not for ever where each answer costs money."""

import re

from service.app.requester import Requester
from service.chat.buttons import loose_button
from service.chat.commands import Unclear
from service.chat.parser.words import OPT_OUT_KEYWORDS
from service.chat.text import sentences
from service.chat.views import guides, menus, refusals

_FEW_WORDS = 3


def answer_unclear(requester: Requester, command: Unclear) -> None:
    tr = requester.tr
    if tr.can.metered and _may_mean_stop(requester.input.text):
        leaving = tr.say("To leave only your game, send /leave.") if requester.player.tables else None
        requester.reply(sentences(tr.say("To end all texts from me, send STOP and nothing else."), leaving))
    elif command.why in ("unknown", "empty") and requester.player.is_stranger and requester.in_private:
        requester.hint(guides.welcome(tr, in_group=False), menus.new_game_keyboard(tr))
    elif command.why == "unknown" and requester.in_private and _has_a_table(requester):
        _offer_as_talk(requester)
    else:
        requester.hint(refusals.unclear(tr, command))


def _has_a_table(requester: Requester) -> bool:
    return bool(
        requester.player.tables or requester.player.past_tables
    ) and not requester.input.text.startswith("/")


def _offer_as_talk(requester: Requester) -> None:
    """It is never passed on unasked, as it may name their dice."""
    tr, player = requester.tr, requester.player
    unclear = tr.say("That is no command, so only I have seen it.")
    commands = tr.say("/status shows your table, and /help what I understand.")
    if not tr.can.buttons:
        requester.hint(sentences(unclear, tr.say("To say it to the table, put /chat first."), commands))
        return
    number = player.draft[0] + 1 if player.draft else 1
    player.draft = number, requester.input.text
    send = loose_button(tr.words("Send to the table"), f"send {number}", "primary")
    requester.hint(sentences(unclear, commands), [[send]])


def _may_mean_stop(text: str) -> bool:
    """As `/quit` or `end?` may. The carrier acts only on a bare keyword."""
    words = re.findall(r"\w+", text.lower())
    return len(words) <= _FEW_WORDS and not OPT_OUT_KEYWORDS.isdisjoint([*words, "".join(words)])
