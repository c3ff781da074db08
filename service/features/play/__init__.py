"""Playing: opening a lobby, and every command that the referee rules on."""

from typing import Any

from engine.moves import Blind, Call, Calza, Roll
from service.app.feature import CommandSpec, Feature
from service.chat.commands import Command, Numbers, Open, SetOptions, Show
from service.chat.parser.opening import read_new
from service.chat.parser.vocabulary import Word
from service.chat.translator import later
from service.features.play import lobbies, orders, reading
from service.features.play.doubts import doubt_at
from service.table import commands
from service.table.model import Table


def _ruled(struct: type[Command], *words: Word, **routing: Any) -> CommandSpec[Any]:
    """A command whose handler is the referee."""
    return CommandSpec[Any](struct, words, at_table=orders.run_table_command, **routing)


def _is_lobby(table: Table, player: str, command: Command) -> bool:
    return table.game is None


def _waits_for_another(table: Table, player: str, command: Command) -> bool:
    return table.status == "playing" and any(turn.seat != table.seat_of(player) for turn in table.turns)


def _changes_presence(table: Table, player: str, command: Command) -> bool:
    seat = table.seat_of(player) or 0
    return bool(table.lives[seat]) and table.seats[seat].away == isinstance(command, commands.Back)


_LOBBY = [
    CommandSpec(
        Open,
        [
            Word(
                later("/new"),
                text=read_new,
                opens_table=True,
                usage=later("To open a table: {games}, with any options after it."),
            )
        ],
        run=lobbies.open_table,
        at_table=lobbies.open_in_group,
        needs_table=lambda requester, command: requester.group_table is not None,
        seeks="main",
    ),
    _ruled(
        commands.Join,
        Word(
            later("/join"),
            text=reading.read_join,
            deep_link=reading.read_invitation,
            help=later("Take a seat"),
            topic="lobby",
        ),
        fits=_is_lobby,
        seeks="main",
    ),
    _ruled(
        commands.AddBot,
        Word(
            later("/addbot"),
            commands.AddBot(),
            reading.read_add_bot,
            manner="harmless",
            usage=later("Try /addbot easy or /addbot hard."),
            help=later("Seat a computer player"),
            topic="lobby",
        ),
        fits=_is_lobby,
    ),
    _ruled(
        SetOptions,
        Word(
            later("/set"),
            text=reading.read_set,
            usage=later("In the lobby, options are changed like this: /set lives=3 turn=2h."),
            help=later("Change the options"),
            topic="lobby",
        ),
        fits=_is_lobby,
    ),
    _ruled(commands.UseOptions),
    _ruled(
        commands.Shake,
        Word(
            "/shake",
            usage=later("Send one word with it, as in /shake banana."),
            help=later("Mix a word of mine into the dice"),
            topic="lobby",
        ),
        fits=_is_lobby,
    ),
    _ruled(
        commands.Begin,
        Word(
            later("/begin"),
            commands.Begin(),
            reading.read_begin,
            reading.refuse_negative_cups,
            manner="harmless",
            usage=later("Try /begin, /begin cups=each or /begin cups=1."),
            help=later("Deal the first round"),
            topic="lobby",
        ),
        fits=_is_lobby,
    ),
]
_MOVES = [
    _ruled(
        commands.Play,
        Word(later("/liar"), commands.Play(Call()), help=later("Call the last claim a lie"), topic="moves"),
        Word(
            later("/roll"),
            commands.Play(Roll()),
            text=reading.read_shake,
            help=later("Believe it and roll, in Mia"),
            topic="moves",
        ),
        Word(later("/blind"), commands.Play(Blind()), help=later("Roll again unseen, in Mia"), topic="moves"),
        Word(
            later("/calza"),
            commands.Play(Calza()),
            help=later("Call a bid exactly right, in Perudo"),
            topic="moves",
        ),
    ),
    _ruled(
        Numbers,
        Word(
            later("/say"),
            phrase=reading.read_say,
            usage=later("In Mia, claim a roll: /say 54, or /say mia."),
            help=later("Claim a roll, as in /say 54"),
            topic="moves",
        ),
        Word(
            later("/bid"),
            phrase=reading.read_bid,
            usage=later("In Liar's Dice, bid how many and then the face: /bid 3 5 is three fives."),
            help=later("Bid, as in /bid 3 5 for three fives"),
            topic="moves",
        ),
    ),
    _ruled(commands.SayMyDice, Word(later("/truth"), commands.SayMyDice())),
    _ruled(commands.HoldQuantity, Word("/qty", phrase=reading.read_quantity)),
    _ruled(commands.BidFace, Word("/face", phrase=reading.read_bid_face)),
    _ruled(commands.Again, Word(later("/again"), commands.Again())),
    _ruled(
        commands.PlanCall,
        Word(
            later("/plan"),
            Show("plan"),
            reading.read_plan,
            manner="harmless",
            usage=later("Try /plan call 65 in Mia, /plan call 4 5 in Liar's Dice, /plan auto or /plan off."),
            help=later("Make a secret move in advance"),
            topic="moves",
        ),
    ),
    _ruled(commands.PlanAuto),
    _ruled(commands.PlanOff),
]
_PRESENCE = [
    _ruled(
        commands.Away,
        Word(later("/away"), commands.Away(), help=later("Let a stand-in play for me")),
        fits=_changes_presence,
    ),
    _ruled(
        commands.Back,
        Word(later("/back"), commands.Back(), help=later("Take my seats back")),
        fits=_changes_presence,
    ),
    _ruled(
        commands.Poke,
        Word(later("/poke"), commands.Poke(), help=later("Poke whoever is on turn"), topic="friends"),
        fits=_waits_for_another,
    ),
    _ruled(commands.Pause, Word(later("/pause"), commands.Pause(), help=later("Stop every clock"))),
    _ruled(
        commands.Resume,
        Word(later("/resume"), commands.Resume(), manner="harmless", help=later("Carry on after a pause")),
        fits=lambda table, player, command: table.paused,
    ),
    _ruled(
        commands.Leave, Word(later("/leave"), commands.Leave(), help=later("Leave the game")), doubt=doubt_at
    ),
    CommandSpec(
        commands.Kick,
        [Word(later("/kick"), text=reading.read_kick, help=later("Vote to remove someone"))],
        at_table=orders.kick,
        doubt=doubt_at,
        may_be_anonymous=True,
        heeds_admins=True,
    ),
    _ruled(
        commands.Abandon,
        Word(later("/abandon"), commands.Abandon(), help=later("Vote to end the game")),
        doubt=doubt_at,
        may_be_anonymous=True,
        heeds_admins=True,
    ),
    _ruled(
        commands.CastVote,
        Word(
            later("/vote"),
            phrase=reading.read_vote,
            usage=later("Try /vote yes, /vote no or /vote withdraw."),
        ),
        doubt=doubt_at,
    ),
]

FEATURE = Feature(commands=[*_LOBBY, *_MOVES, *_PRESENCE], after_step=orders.after_step)
