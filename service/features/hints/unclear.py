"""Answering text that is no command: with a guess, or with the choices that are open now."""

import re

from engine.moves import Claim
from service.app import questions
from service.app.requester import Requester
from service.chat.buttons import Keyboard, loose_button
from service.chat.commands import Answer, Command, Forget, Numbers, Unclear
from service.chat.parser import command_form, is_move, parse
from service.chat.parser.phrases import UNKNOWN
from service.chat.parser.vocabulary import vocabulary
from service.chat.parser.words import COMMANDS, OPT_OUT_KEYWORDS
from service.chat.text import Text, lines, sentences
from service.chat.translator import Translator
from service.chat.views import doubts, guides, menus
from service.chat.views.game_list import game_commands
from service.features.hints import open_choices
from service.games import GAMES, game_of
from service.table.commands import Abandon, Leave, Play
from service.table.model import Table
from service.table.votes import would_decide

_FEW_WORDS = 3


def answer_unclear(requester: Requester, command: Unclear) -> None:
    tr = requester.tr
    if (command.why == "stop" and requester.may_opt_out) or _may_mean_stop(requester):
        _explain_stop(requester)
    elif command.why in ("typo", "unsure", "split_bid"):
        _guess(requester, command)
    elif command.why in ("too_long", "several", "usage"):
        requester.hint(_what_is_unclear(tr, command))
    elif command.why == "unknown" and _is_slashed(requester):
        choices, buttons = _choices(requester)
        requester.hint(lines(_no_such_command(tr), choices), buttons)
    elif requester.player.is_stranger and requester.in_private:
        requester.hint(guides.welcome(tr, in_group=False), menus.new_game_keyboard(tr))
    elif command.why in ("unknown", "stop") and _may_be_talk(requester):
        _offer_as_talk(requester)
    else:
        choices, buttons = _choices(requester)
        trouble = None if command.why == "lost" else _what_is_unclear(tr, command)
        requester.hint(lines(trouble, choices), buttons)


def answer_without_command(requester: Requester, answer: Answer) -> None:
    """Answer a no that leaves all as it is, or a yes or no to a question that is not open."""
    tr, question = requester.tr, questions.open_question(requester, answer)
    if question and question.awaits == "yes":
        requester.player.question = None
        choices, buttons = _choices(requester) if requester.waiting_tables and not requester.tap else ([], [])
        requester.reply(lines(tr.say("All right, nothing has changed."), choices), buttons, may_post=False)
    elif requester.is_button or (requester.player.question and not question):
        requester.hint(tr.say("That question is no longer open, so nothing has changed."))
    else:
        answer_unclear(requester, UNKNOWN)


def _is_slashed(requester: Requester) -> bool:
    return command_form(requester.input.text) == "slash"


def _no_such_command(tr: Translator) -> Text:
    return tr.say("I don't know that command.")


def _what_is_unclear(tr: Translator, what: Unclear) -> Text:
    command = tr.command(what.hint)
    match what.why:
        case "typo" | "unsure":
            meant = command if what.hint in COMMANDS.values() or what.hint in GAMES else what.hint
            return tr.say("Did you mean {command}? Nothing has happened yet.", command=meant)
        case "several":
            return tr.say("That is more than one move. Which do you mean? Send just that one.")
        case "split_bid":
            return tr.say(
                "Do you mean {bid}? Send how many and the face, with a space between.", bid=what.hint
            )
        case "too_long":
            return tr.say("That is too long for me to read. Send just the move or the command.")
        case "usage" if (word := vocabulary().get(what.hint)) and word.usage:
            return tr.say(word.usage, games=game_commands(tr))
        case "usage":
            return tr.say("If you mean {command}, send just that. Nothing has happened yet.", command=command)
        case "empty":
            return tr.say("I can only read words.")
    return tr.say("I didn't understand that.")


def _guess(requester: Requester, unclear: Unclear) -> None:
    tr, guess = requester.tr, parse(f"/{unclear.hint}").command
    tables = requester.waiting_tables if is_move(guess) else requester.tables_in_hand
    table = tables[0] if len(tables) == 1 else None
    is_ruled_out = is_move(guess) and not any(_is_open(requester, each, guess) for each in tables)
    if is_ruled_out and (unclear.why == "unsure" or (unclear.why == "typo" and tables)):
        answer_unclear(requester, UNKNOWN)
    elif is_move(guess) and table is None:
        # With no one turn to tie it to, a yes could hit a claim that they never saw.
        requester.hint(_what_is_unclear(tr, unclear))
    elif doubt := _doubt(requester, guess, table):
        questions.offer_guess(requester, doubt.text, doubt.command, table)
    else:
        unknown = _no_such_command(tr) if unclear.why == "typo" and _is_slashed(requester) else None
        questions.offer_guess(
            requester, sentences(unknown, _what_is_unclear(tr, unclear)), unclear.hint, table
        )


def _doubt(requester: Requester, guess: Command, table: Table | None) -> doubts.Doubt | None:
    """For a guess that cannot be undone: a question that says what a yes would cost."""
    ctx = requester.context.view_context(table, requester.player) if table else None
    match guess:
        case Leave() if ctx:
            return doubts.leaving(ctx)
        case Abandon() if ctx:
            seat = ctx.table.seat_of(requester.player.id)
            is_final = requester.is_admin_at(ctx.table) or would_decide(ctx.table, seat, None)
            return doubts.ending(ctx, seat, "abandon", is_final)
        case Forget():
            return doubts.forgetting(requester.tr)
    return None


def _is_open(requester: Requester, table: Table, guess: Command) -> bool:
    if not isinstance(guess, Numbers | Play):
        return True
    move = game_of(table).read_numbers(guess) if isinstance(guess, Numbers) else guess.move
    view = requester.context.view_context(table, requester.player).public
    if view.hides_claims and isinstance(move, Claim) and view.can_be_claimed(move):
        # Passing over only those that are too low would give away the claim that they must remember.
        return any(isinstance(legal, Claim) for legal in view.legal_moves())
    return move in view.legal_moves()


def _choices(requester: Requester) -> tuple[Text, Keyboard]:
    tr, tables = requester.tr, requester.waiting_tables or requester.tables_in_hand
    if len(tables) != 1:
        return open_choices.at_several(tr) if tables else open_choices.at_none(tr)
    ctx = requester.context.view_context(tables[0], requester.player)
    text, buttons = open_choices.at_table(ctx, tables[0].seat_of(requester.player.id))
    # A group has them on its card, and a board shows them already.
    return text, buttons if requester.in_private and not tr.can.draws_board else []


def _may_be_talk(requester: Requester) -> bool:
    has_a_table = bool(requester.player.tables or requester.player.past_tables)
    return has_a_table and requester.in_private and not requester.input.text.startswith("/")


def _offer_as_talk(requester: Requester) -> None:
    """Offer to send the text to the table. It never goes unasked, as it may name their dice."""
    tr, player = requester.tr, requester.player
    unclear = tr.say("That is no command, so only I have seen it.")
    choices, buttons = _choices(requester)
    if not tr.can.buttons:
        requester.hint(lines(sentences(unclear, tr.say("To say it to the table, put /chat first.")), choices))
        return
    number = player.draft[0] + 1 if player.draft else 1
    player.draft = number, requester.input.text
    send = loose_button(tr.words("Send to the table"), f"send {number}", "primary")
    requester.hint(lines(unclear, choices), [[send], *buttons])


def _may_mean_stop(requester: Requester) -> bool:
    """Whether a text such as `/quit` or `end?` may be an opt-out. A carrier acts only on the bare word."""
    words = re.findall(r"\w+", requester.input.text.lower())
    is_keyword = not OPT_OUT_KEYWORDS.isdisjoint([*words, "".join(words)])
    return requester.tr.can.metered and len(words) <= _FEW_WORDS and is_keyword


def _explain_stop(requester: Requester) -> None:
    tr = requester.tr
    leaving = tr.say("To leave only your game, send /leave.") if requester.player.tables else None
    requester.reply(sentences(tr.say("To end all texts from me, send STOP and nothing else."), leaving))
