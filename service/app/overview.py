"""Answers to `settings` and to questions such as `does 54 beat 11?`."""

from service.app.requester import Requester
from service.chat.buttons import loose_button
from service.chat.commands import Overview
from service.chat.parser.zones import zone_label
from service.chat.text import lines
from service.games import GAMES


def show(requester: Requester, command: Overview) -> None:
    if command.what == "settings":
        _show_settings(requester)
        return
    tr, tables = requester.tr, requester.waiting_tables or requester.tables_in_hand
    options = tables[0].options if tables else next(iter(GAMES.values())).defaults
    requester.reply_in_place(GAMES[options.rules.name].ranking(tr, options.rules))


def _show_settings(requester: Requester) -> None:
    tr, hours, none = requester.tr, requester.player.quiet_hours, requester.tr.words("not set")
    quiet = "-".join(f"{minute // 60:02}:{minute % 60:02}" for minute in hours) if hours else none
    text = lines(
        tr.say("Name: {name}", name=requester.name or none),
        tr.say("Language: English"),
        tr.say("Time zone: {zone}", zone=zone_label(tr.zone) if tr.zone else none),
        tr.say("Quiet hours: {hours}", hours=quiet),
        None if tr.can.buttons else tr.say("To change one: /name, /language, /timezone or /quiet."),
    )
    buttons = [
        [loose_button(tr.words("Name"), "name"), loose_button(tr.words("Language"), "language")],
        [loose_button(tr.words("Time zone"), "timezone"), loose_button(tr.words("Quiet hours"), "quiet")],
    ]
    if requester.player.reachable:
        requester.reply(text, buttons)
    else:
        requester.reply(requester.open_private_chat())
