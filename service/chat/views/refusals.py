"""Why something was not done, and what to do instead."""

from engine.moves import Illegal
from service.chat.text import Text, sentences
from service.chat.translator import Translator, later
from service.chat.view_context import ViewContext
from service.games import GAMES, AnyGame, game_of
from service.table.events import Why
from service.table.model import Table
from service.table.options import BadOption

_REASONS: dict[Why | Illegal, str] = {
    Why.NOT_SEATED: later("You have no seat at table {code}. /join gets you one."),
    Why.ALREADY_SEATED: later("You are already seated at table {code}."),
    Why.ALREADY_BOOKED: later("You already have a seat in the rematch."),
    Why.TABLE_FULL: later("Table {code} is full."),
    Why.TOO_FEW: later("A game needs two players. Wait for a friend, or /addbot."),
    Why.TOO_FAST_FOR_TEXTS: later(
        "With an SMS player, turns must last 2 minutes or more. Anyone seated can /set turn=2m."
    ),
    Why.NOT_BEGUN: later("The game has not begun. Anyone seated may /begin."),
    Why.ALREADY_BEGUN: later("The game has already begun."),
    Why.FINISHED: later("The game at table {code} is over."),
    Why.OUT: later("You are out of this game."),
    Why.PAUSED: later("The game is paused. /resume carries on."),
    Why.NOT_PAUSED: later("The game is not paused."),
    Why.ALREADY_AWAY: later("The stand-in already has your seat. /back takes it again."),
    Why.NOT_AWAY: later("You were not away: the seat is yours."),
    Why.OLD_BUTTON: later("That button was for an earlier turn, so nothing happened."),
    Why.FOREIGN_BUTTON: later("That button is for another player's cup, so nothing happened."),
    Why.SENT_TOO_EARLY: later("That move was sent before this turn began, so it does not count."),
    Why.NOT_TOLD: later("That came before I told you of this turn, so it does not count."),
    Why.QUANTITY_FIRST: later("Tap how many first, then the face."),
    Why.KICK_WHOM: later("Remove whom? Name a player who is still in, as in /kick Ben."),
    Why.NO_MAJORITY: later("That vote could not pass: it takes two of you."),
    Why.ALREADY_VOTED: later("You have already voted for that."),
    Why.NOTHING_TO_REPEAT: later("There is nothing to repeat."),
    Why.ALREADY_ASKED: later("The claimant has been asked, and need not answer."),
    Why.REPEATED_CALL: later("That looked like the same call twice. To call this cup too, call again."),
    Why.NO_SUCH_VOTE: later("There is no such vote open."),
    Why.NOT_YOUR_VOTE: later("That vote is about you, so the others decide."),
    Why.NOT_VOTED: later("You have not voted."),
    Why.NOT_CHALLENGED: later("This duel is between two others. /duel starts one of your own."),
    Why.ENOUGH_WORDS: later("The dice are shaken enough."),
    Why.NOBODY_TO_POKE: later("Nobody else is being waited for."),
    Why.POKE_TOO_SOON: later("You can poke someone once they have had the turn for 15 minutes."),
    Why.POKE_ASLEEP: later("They are asleep, so I won't poke them."),
    Why.POKE_CANNOT_RING: later("They have no private chat with me, so tell them yourself."),
    Why.ALREADY_POKED: later("They have been nudged enough this turn."),
    Why.NOT_THE_ASKER: later("Not everyone is in yet. Only whoever asked for the rematch may begin it now."),
    Illegal.GAME_OVER: later("The game at table {code} is over."),
    Illegal.NOTHING_TO_CALL: later("There is nothing to call yet: you open this round."),
    Illegal.NO_SUCH_RANK: later("There is no such roll. Each die shows 1 to 6, as in 54."),
    Illegal.ROLL_FIRST: later("You must /roll first, or else call /liar."),
    Illegal.ALREADY_ROLLED: later("You have already rolled. Now make your claim."),
    Illegal.CALL_AFTER_ROLL: later("You have rolled, so it is too late to call. Make your claim."),
    Illegal.OPENER_BLIND: later("The opener cannot go blind. Make a claim."),
    Illegal.BLIND_IS_OFF: later("This table plays without the blind re-roll."),
    Illegal.MIA_WAS_SHOWN: later("That Mia was rolled in the open, so you can only /roll."),
    Illegal.NO_SUCH_FACE: later("There is no such face. Dice show 1 to 6."),
}

_REASONS_BY_BUTTON: dict[Why | Illegal, str] = {
    Why.TOO_FEW: later("A game needs two players. Wait for a friend, or add a bot."),
    Why.TOO_FAST_FOR_TEXTS: later(
        "An SMS player needs 2 minutes or more for a turn. Tap Options for a slower game."
    ),
    Why.NOT_BEGUN: later("The game has not begun. Tap Begin when all are in."),
    Why.PAUSED: later("The game is paused. Tap Resume to carry on."),
    Why.ALREADY_AWAY: later("The stand-in already has your seat. Tap I'm back to take it again."),
    Why.KICK_WHOM: later("Who should leave the game?"),
    Why.NOT_CHALLENGED: later("This duel is between two others."),
    Illegal.ROLL_FIRST: later("Tap Roll first, or else Liar!"),
    Illegal.MIA_WAS_SHOWN: later("That Mia was rolled in the open, so you can only tap Roll."),
}
"""For a reader who has buttons, in place of the reasons that name commands."""


def refusal(ctx: ViewContext, why: Why | Illegal | BadOption) -> Text:
    tr = ctx.tr
    if isinstance(why, BadOption):
        return bad_option(tr, why, game_of(ctx.table))
    if tr.can.buttons and why is Why.NOT_SEATED and ctx.table.game is None:
        return tr.say("You have no seat yet. Tap Join.")
    # A lobby has no buttons for removing someone.
    if tr.can.buttons and why in _REASONS_BY_BUTTON and (ctx.table.game or why is not Why.KICK_WHOM):
        return tr.say(_REASONS_BY_BUTTON[why])
    if why in _REASONS:
        return tr.say(_REASONS[why], code=ctx.table.code)
    if why is Why.BAD_PLAN:
        return tr.say(
            "That can't be claimed here. Try /plan call {example}.", example=game_of(ctx.table).example_plan
        )
    if why is Illegal.NOT_YOUR_TURN and ctx.table.has_several_cups:
        return tr.say("No cup is waiting for you. I will tell you when one is.")
    if why is Illegal.NOT_YOUR_TURN:
        return tr.say("It is not your turn: {name} is on turn.", name=ctx.name(ctx.public.turn))
    game = game_of(ctx.table)
    own = game.refusal(ctx, why) if isinstance(why, Illegal) else None
    return own or tr.say("That is not a move in {game}. /rules explains.", game=tr.words(game.title))


def why_no_dice(table: Table, seat: int | None) -> Why | None:
    """Why there is no game in play for that seat to look at, if there is none."""
    if table.ending:
        return Why.FINISHED
    if seat is None:
        return Why.NOT_SEATED
    return None if table.game else Why.NOT_BEGUN


def bad_option(tr: Translator, bad: BadOption, game: AnyGame) -> Text:
    match bad.why:
        case "unknown":
            guess = tr.say("Did you mean {word}?", word=bad.hint) if bad.hint else None
            example = tr.say("Options look like quick, lives=3 or turn=2h.")
            return sentences(tr.say("I don't know the option “{word}”.", word=bad.word), guess or example)
        case "other_game":
            other = tr.words(GAMES[bad.hint].title)
            return tr.say("“{word}” is an option of {game} only.", word=bad.word, game=other)
        case "one_cup":
            why = tr.say(game.why_one_cup)
            return tr.say(
                "“{word}” can't be combined with {other}: {why}.", word=bad.word, other=bad.hint, why=why
            )
        case "bad_value":
            return tr.say("“{word}” won't do. Allowed: {allowed}.", word=bad.word, allowed=bad.hint)
        case "conflict":
            return tr.say("“{word}” can't be combined with {other}.", word=bad.word, other=bad.hint)
