"""`/language`, for a player or for their group."""

from babel import Locale
from msgspec.structs import replace

from service.app.requester import Requester
from service.chat.buttons import loose_button
from service.chat.parser.spelling import fold
from service.chat.text import sentences
from service.chat.translator import LANGUAGES, language_name, supported_language
from service.features.account import group_settings
from service.table.commands import Signal


def set_own(requester: Requester, value: str) -> None:
    context, player, language = requester.context, requester.player, _find(value)
    if language is None:
        _ask(requester)
        return
    player.chosen_language = language
    if context.has_screen(player.id):
        tables = map(context.records.table, [*player.tables, *player.past_tables])
        context.signal_tables(filter(None, tables), Signal.REDRAW)
    how = requester.tr.say("To change the group's too, send /language group {code} there.", code=language)
    shared = group_settings.share(requester, "language", language, how)
    requester.reply(sentences(requester.tr.say("From now on I speak English."), shared))


def set_for_group(requester: Requester, value: str) -> None:
    if group_settings.change(requester, "language", language := _find(value)) and language:
        requester.reply_in_place(replace(requester.tr, language=language).say("From now on I speak English."))


def _ask(requester: Requester) -> None:
    tr, offered = requester.tr, ", ".join(f"{code} ({language_name(code)})" for code in LANGUAGES)
    how = tr.say("I speak {languages}. Choose like this: /language en.", languages=offered)
    buttons = [loose_button(language_name(code), f"language {code}") for code in LANGUAGES]
    requester.reply(tr.say("Which language?") if requester.is_button else how, [buttons])


def _find(value: str) -> str | None:
    """The language with that code, or with that name in any of ours."""
    by_name = {
        fold(Locale(code).get_language_name(other) or code): code for code in LANGUAGES for other in LANGUAGES
    }
    return supported_language(value) or by_name.get(fold(value))
