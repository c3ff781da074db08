"""The lobby: who is seated, the rules in force, and how to get in."""

from service.chat.buttons import Button, Keyboard
from service.chat.parser.vocabulary import word_for
from service.chat.text import Span, Text, bold, joined, lines, paragraphs, sentences
from service.chat.translator import Translator, later, worded_once
from service.chat.view_context import ViewContext
from service.chat.views.game_length import estimate, length, offers_cups
from service.chat.views.options import TIMEOUTS, option_meanings, option_rows, options_explained, preset_rows
from service.games import GAMES, game_of
from service.games.game import HouseRule
from service.table.marks import marked
from service.table.model import Duel, Table
from service.table.options import DAY, Options


def house_rules(options: Options) -> list[HouseRule]:
    """Those that are switched on."""
    offered = GAMES[options.rules.name].house_rules
    return [rule for flag, rule in offered.items() if getattr(options.rules, flag)]


@worded_once
def rules_in_force(tr: Translator, options: Options) -> Text:
    named = [tr.say(rule.name) for rule in house_rules(options)]
    return joined("; " if tr.can.metered else " · ", [*table_rules(tr, options), *named])


def table_rules(tr: Translator, options: Options) -> list[Text]:
    """The rules in force other than the house rules, each in a few words."""
    parts = GAMES[options.rules.name].describe(tr, options.rules)
    if options.cups != 1:
        parts.append(tr.say("a cup each") if options.cups == "each" else tr.say("{n} cups", n=options.cups))
    if options.timeout != "wait":
        parts.append(tr.say("{duration} a turn", duration=tr.duration(options.turn)))
    if options.timeout != "standin":
        parts.append(tr.say(TIMEOUTS[options.timeout]))
    if options.ends:
        parts.append(tr.say("last round after {duration}", duration=tr.duration(options.ends)))
    if options.sealed:
        parts.append(tr.say("uncalled dice stay secret"))
    if not options.keeps_quiet_hours:
        parts.append(tr.say("no quiet hours"))
    return parts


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


def rematch_answers(ctx: ViewContext) -> Keyboard:
    """For someone who is asked to a rematch."""
    tr = ctx.tr
    return [[ctx.button(tr.words("I'm in"), "join", "success"), ctx.button(tr.words("Not now"), "leave")]]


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


def _offered_rules(ctx: ViewContext) -> str | None:
    """The country's rules that the lobby offers, until they are in force."""
    game, preset = game_of(ctx.table), ctx.read_state.offered_rules
    is_open = (
        preset in game.local_rules and not game.presets[preset].items() <= ctx.table.options.values().items()
    )
    return preset if is_open else None


def _local_rules_offer(ctx: ViewContext) -> Text:
    """For a reader with no buttons."""
    if (preset := _offered_rules(ctx)) is None:
        return []
    tr, game = ctx.tr, game_of(ctx.table)
    return tr.say("{rules}: /set {word}.", rules=tr.words(game.local_rules[preset]), word=preset)


def _seat_note(ctx: ViewContext, number: int) -> Text:
    """What stands after a seat's name, if its player is not simply there."""
    tr, seat = ctx.tr, ctx.table.seats[number]
    if seat.left:
        return [" ", *tr.say("(left)")]
    if seat.away:
        return [" ", *tr.say("(away)")]
    if seat.level and not tr.can.metered:
        return [" 🤖 ", *tr.say("(hard)")] if seat.level == "hard" else [" 🤖"]
    return []


def lobby_keyboard(ctx: ViewContext, in_group: bool) -> Keyboard:
    tr = ctx.tr
    join = [ctx.button(tr.words("Join"), "join", "primary")] if in_group else []
    leave = ctx.button(tr.words("Leave"), "leave")
    if ctx.table.asked and ctx.read_state.is_draft:
        rows = [[ctx.button(tr.words("Ask the others"), "rematch", "success"), leave]]
    elif ctx.table.asked:
        begin = [begin_buttons(ctx)] if ctx.table.seats[1:] else []
        rows = [*rematch_answers(ctx), *begin] if in_group else [*begin, [leave]]
    elif awaits_rival(ctx.table):
        accept = [ctx.button(tr.words("Accept"), "join", "success")] if in_group else []
        rows = [[*accept, ctx.button(tr.words("Call it off"), "leave")]]
    elif offers_cups(ctx):
        rows = [[*join, leave], *([each] for each in begin_buttons(ctx))]
    else:
        rows = [[*join, *begin_buttons(ctx), leave]]
    if not ((ctx.table.duel and in_group) or ctx.read_state.options_open):
        easy, hard = tr.words("Add easy bot"), tr.words("Add hard bot")
        rows.append([ctx.button(easy, "addbot easy"), ctx.button(hard, "addbot hard")])
    if preset := _offered_rules(ctx):
        rows.append([ctx.button(tr.words(game_of(ctx.table).local_rules[preset]), f"set {preset}")])
    if ctx.read_state.options_open:
        rows += option_rows(ctx) if ctx.read_state.all_options_open else preset_rows(ctx)
    options = tr.words("Hide options") if ctx.read_state.options_open else tr.words("Options")
    rows.append([ctx.button(options, "options"), ctx.button(tr.words("Rules"), "rules")])
    if tr.can.edits:
        rows[-1] += [ctx.button(tr.words("Fair dice"), "verify")] if word_for("verify") else []
        rows.append([ctx.button(tr.words("🌙 Time zone"), "timezone")])
        rows[-1] += private_chat_button(ctx) if in_group else []
        if not (ctx.table.group or ctx.table.asked) and (share := share_button(ctx)):
            rows.insert(0, share)
    return rows


def begin_buttons(ctx: ViewContext) -> list[Button]:
    """One, or two if the table may choose its cups."""
    tr = ctx.tr
    if ctx.table.asked:
        return [ctx.button(tr.words("Begin without the others"), "begin")]
    if not offers_cups(ctx):
        return [ctx.button(tr.words("Begin"), "begin", "success")]
    each = tr.words("Begin with a cup each (about {duration})", duration=length(ctx, "each"))
    one = tr.words("Begin with one cup (about {duration})", duration=length(ctx, 1))
    return [ctx.button(each, "begin cups=each", "success"), ctx.button(one, "begin cups=1")]


def private_chat_button(ctx: ViewContext) -> list[Button]:
    """For a group's card. An inline one rings nobody, which is the better reason to open that chat."""
    link = ctx.deployment.channel(ctx.table.group or "").private_chat_link()
    label = later("🔔 Tell me my turns") if ctx.is_inline else later("My dice in private")
    return [Button(ctx.tr.words(label), url=link)] if link else []


def share_button(ctx: ViewContext) -> list[Button]:
    links = (channel.share_link(ctx.tr, ctx.table) for channel in ctx.deployment.channels.values())
    return [Button(ctx.tr.words("Share"), style="primary", url=link) for link in links if link]


def options_help(ctx: ViewContext) -> Text:
    tr = ctx.tr
    return lines(
        [*rules_in_force(tr, ctx.table.options), "."],
        tr.say("In the lobby, /set changes these:"),
        *([bold(word), ": ", *meaning] for _, word, meaning in option_meanings(ctx)),
        [bold("ends=24h"), ": ", *tr.say("last round after {duration}", duration=tr.duration(DAY))],
    )
