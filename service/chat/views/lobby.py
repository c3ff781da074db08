"""The lobby in words: who is seated, the rules in force, and how to get in."""

from service.chat.text import Span, Text, bold, joined, lines, paragraphs, sentences
from service.chat.translator import later
from service.chat.view_context import ViewContext
from service.chat.views.game_length import estimate, offers_cups
from service.chat.views.options import (
    options_explained,
    rules_in_force,
)
from service.games import game_of
from service.table.marks import marked
from service.table.model import Duel, Table


def invitations(ctx: ViewContext, on_board: bool = False) -> Text:
    duel = ctx.table.duel
    if duel and ctx.table.asked:
        return []
    if duel and duel.player and ctx.deployment.channel(duel.player).capabilities.edits:
        return []  # The rival has the Accept button.
    channels = (
        each for each in ctx.deployment.channels.values() if not (on_board and each.capabilities.draws_lobby)
    )
    return lines(*(channel.invitation(ctx.tr, ctx.table) for channel in channels))


def next_step(ctx: ViewContext) -> Text:
    """What the lobby waits for, and what its reader can do about that."""
    tr, is_alone = ctx.tr, len(ctx.table.seats) < 2
    if awaited := _awaited(ctx):
        return awaited
    if tr.can.buttons:
        return (
            tr.say("Wait for a friend, or add a bot.") if is_alone else tr.say("Tap Begin when all are in.")
        )
    if is_alone:
        return tr.say("Wait for a friend, or /addbot.")
    if offers_cups(ctx):
        return tr.say("Anyone may /begin cups=each or /begin cups=1.")
    return tr.say("Anyone seated may /begin.")


def awaits_rival(table: Table) -> bool:
    return table.duel is not None and len(table.seats) == 1


def _awaited(ctx: ViewContext) -> Text:
    """For a table that begins by itself: at a duel's answer, or at a set time."""
    table = ctx.table
    if table.asked:
        return _rematch(ctx)
    if table.duel and awaits_rival(table):
        return _challenge(ctx, table.duel)
    if table.begins_at is not None:
        time = ctx.tr.moment(table.begins_at, ctx.now, with_day=False)
        return ctx.tr.say("☀️ Today's table begins at {time}, if two have joined by then.", time=time)
    return []


def _rematch(ctx: ViewContext) -> Text:
    tr, table = ctx.tr, ctx.table
    name, names = ctx.name(table.asker), tr.listed([[seat.marked_name] for seat in table.asked])
    if ctx.read_state.is_draft:
        how = None if tr.can.edits else tr.say("/set changes options, /rematch asks the others.")
        return sentences(tr.say("🔁 {name} is setting up a rematch.", name=name), how)
    asks = tr.say("🔁 {name} wants a rematch. Waiting for {names}.", name=name, names=names)
    return sentences(asks, tr.say("{name} may /begin now.", name=name) if len(table.seats) > 1 else None)


def _challenge(ctx: ViewContext, duel: Duel) -> Text:
    tr, name = ctx.tr, ctx.name(0)
    if not duel.name:
        return tr.say("⚔️ {name} wants a duel, a game for two. The first to accept plays.", name=name)
    rival = Span(marked(duel.name, duel.uid), "mention" if duel.player else "bold", duel.player or "")
    return tr.say(
        "⚔️ {name} challenges {rival} to a duel. It begins as soon as they accept.", name=name, rival=rival
    )


def _seated(ctx: ViewContext) -> Text:
    names = joined(", ", ([ctx.name(n), *_seat_note(ctx, n)] for n in range(len(ctx.table.seats))))
    return ctx.tr.say("Seated: {names}.", names=names) if names else ctx.tr.say("Nobody is seated yet.")


def texted_lobbies(ctx: ViewContext, names_table: bool = True, knows_game: bool = False) -> list[Text]:
    """The lobby by SMS, from its fullest wording to its barest."""
    tr, table, game = ctx.tr, ctx.table, game_of(ctx.table)
    title, pitch = tr.words(game.title), tr.say(game.pitch)
    heading: Text = (
        tr.say("{game}, table {code}.", game=title, code=table.code) if names_table else [f"{title}."]
    )
    invite = tr.say("Friends text /join {code} and their name to this number.", code=table.code)
    start = lines(_seated(ctx), [*rules_in_force(tr, table.options), "."])
    end = lines(
        ctx.additions.to_lobby(ctx),
        _local_rules_offer(ctx),
        invite if len(table.seats) < 2 and not table.asked else None,
        next_step(ctx),
    )
    facts, hint = lines(sentences(start, estimate(ctx)), end), tr.say("/rules explains the game.")
    if knows_game:
        return [sentences(heading, facts), sentences(heading, lines(start, end))]
    return [
        lines(sentences(heading, pitch), facts, hint),
        lines(sentences(heading, pitch), facts),
        lines(sentences(heading, facts), hint),
    ]


def lobby_text(ctx: ViewContext) -> Text:
    tr, table = ctx.tr, ctx.table
    if tr.can.metered:
        return texted_lobbies(ctx)[0]
    game, code = game_of(table), Span(table.code, "code")
    title = bold(tr.words(game.title))
    awaited = _awaited(ctx)
    heading = later("🎲 {game} · table {code}") if awaited else later("🎲 {game}: who's in? · table {code}")
    # A group has read the pitch by the time that a second player sits down.
    has_pitch = not table.group or (len(table.seats) < 2 and not awaited)
    # One seat says little of the length, and with a choice of cups each Begin button has its own.
    has_estimate = not ((table.group and has_pitch) or (tr.can.buttons and offers_cups(ctx)))
    return paragraphs(
        lines(
            tr.say(heading, game=title, code=code),
            awaited,
            tr.say(game.pitch) if has_pitch else None,
            _seated(ctx),
            joined(" · ", [rules_in_force(tr, table.options), estimate(ctx) if has_estimate else None]),
            ctx.additions.to_lobby(ctx),
            None if tr.can.buttons else _local_rules_offer(ctx),
        ),
        options_explained(ctx) if ctx.read_state.all_options_open and tr.can.edits else None,
        invitations(ctx),
        None if tr.can.buttons or awaited else next_step(ctx),
    )


def offered_rules(ctx: ViewContext) -> str | None:
    """The country's rules that the lobby offers, until they are in force."""
    game, preset = game_of(ctx.table), ctx.read_state.offered_rules
    is_open = (
        preset in game.local_rules and not game.presets[preset].items() <= ctx.table.options.values().items()
    )
    return preset if is_open else None


def _local_rules_offer(ctx: ViewContext) -> Text:
    """For a reader with no buttons."""
    if (preset := offered_rules(ctx)) is None:
        return []
    tr, game = ctx.tr, game_of(ctx.table)
    return tr.say("{rules}: /set {word}.", rules=tr.words(game.local_rules[preset]), word=preset)


def _seat_note(ctx: ViewContext, number: int) -> Text:
    """What stands after a seat's name, if its player is not simply there."""
    tr, seat = ctx.tr, ctx.table.seats[number]
    if seat.away:
        return [" ", *tr.say("(away)")]
    if seat.level and not tr.can.metered:
        return [" 🤖 ", *tr.say("(hard)")] if seat.level == "hard" else [" 🤖"]
    return []
