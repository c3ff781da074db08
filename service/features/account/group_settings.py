"""A group's time zone and language, which serve those of its members who have named none."""

from typing import Literal

from service.app.requester import Requester
from service.chat.text import Text
from service.table.commands import Signal

GroupSetting = Literal["zone", "language"]


def change(requester: Requester, setting: GroupSetting, value: str | None) -> bool:
    """Obey `/timezone group Berlin`, or say why not. `value` is None if it could not be read."""
    tr = requester.tr
    if requester.in_private:
        requester.reply(tr.say("Send that in the group that it is for."))
    elif not _may_change(requester, setting):
        requester.reply(tr.say("Only an admin, or whoever set it, can change that for the group."))
    elif value is None:
        requester.reply(tr.say("Set the group's like this: /timezone group Berlin, or /language group en."))
    else:
        _store(requester, setting, value)
        return True
    return False


def share(requester: Requester, setting: GroupSetting, value: str, how_to_change: Text) -> Text:
    """A player's own choice serves their group only if that has none yet. Returns what to tell them."""
    if requester.in_private:
        return []
    current = getattr(requester.group, setting, None)
    if current is None:
        _store(requester, setting, value)
        return requester.tr.say("It also serves those in the group who have named none.")
    return how_to_change if current != value and _may_change(requester, setting) else []


def _may_change(requester: Requester, setting: GroupSetting) -> bool:
    """An admin may, and whoever set it. If nobody is known to have, anyone may but a game's onlookers."""
    if requester.input.is_admin:
        return True
    if requester.group and (chooser := requester.group.chosen_by.get(setting)):
        return chooser == requester.player.id
    table = requester.group_table
    return table is None or bool(table.ending) or table.code in requester.player.tables


def _store(requester: Requester, setting: GroupSetting, value: str) -> None:
    group, player = requester.context.group(requester.input.group or ""), requester.player
    setattr(group, setting, value)
    group.chosen_by[setting] = player.id
    if group.id not in player.chose_for:
        player.chose_for.append(group.id)
    if (table := requester.group_table) and not table.ending:
        requester.context.signal_tables([table], Signal.REDRAW)
