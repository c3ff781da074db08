"""The lobby: who is seated, the rules in force, and how to get in."""

from service.chat.buttons import Button, Keyboard, in_rows
from service.chat.text import Span, Text, bold, joined, lines, paragraphs, sentences
from service.chat.translator import Translator, later
from service.chat.view_context import ViewContext
from service.chat.views.game_length import estimate, length, offers_cups
from service.chat.views.proof import dice_promise
from service.games import GAMES, game_of
from service.table.model import Duel
from service.table.options import Options, OptionValues

_TIMEOUTS = {
    "standin": later("a stand-in plays for anyone who is late"),
    "penalty": later("being late costs a life"),
    "wait": later("nobody times out"),
}


def house_rules(tr: Translator, options: Options) -> list[Text]:
    described = GAMES[options.rules.name].house_rules
    return [tr.say(meaning) for flag, meaning in described.items() if getattr(options.rules, flag)]


def rules_in_force(tr: Translator, options: Options) -> Text:
    parts = GAMES[options.rules.name].describe(tr, options.rules)
    if options.cups != 1:
        parts.append(tr.say("a cup each") if options.cups == "each" else tr.say("{n} cups", n=options.cups))
    if options.timeout != "wait":
        parts.append(tr.say("{duration} a turn", duration=tr.duration(options.turn)))
    if not (tr.can.metered and options.timeout == "standin"):
        parts.append(tr.say(_TIMEOUTS[options.timeout]))
    if options.ends:
        parts.append(tr.say("last round after {duration}", duration=tr.duration(options.ends)))
    if options.sealed:
        parts.append(tr.say("sealed: dice that nobody called are never shown"))
    if not options.keeps_quiet_hours:
        parts.append(tr.say("no quiet hours"))
    return joined("; " if tr.can.metered else " · ", [*parts, *house_rules(tr, options)])


def invitations(ctx: ViewContext, on_board: bool = False) -> Text:
    duel = ctx.table.duel
    if duel and duel.player and ctx.deployment.channel(duel.player).capabilities.edits:
        return []  # The rival has the Accept button.
    channels = (
        each for each in ctx.deployment.channels.values() if not (on_board and each.capabilities.draws_lobby)
    )
    return lines(*(channel.invitation(ctx.tr, ctx.table) for channel in channels))


def next_step(ctx: ViewContext) -> Text:
    table = ctx.table
    if table.duel and len(table.seats) == 1:
        return _challenge(ctx, table.duel)
    if table.begins_at is not None:
        time = ctx.tr.moment(table.begins_at, ctx.now, with_day=False)
        return ctx.tr.say("☀️ Today's table begins at {time}, if two have joined by then.", time=time)
    if len(ctx.table.seats) < 2:
        return ctx.tr.say("Waiting for a second player. /addbot seats a computer.")
    if not offers_cups(ctx):
        return ctx.tr.say("Anyone seated may /begin.")
    if ctx.tr.can.buttons:
        why = ctx.tr.say("With a cup each, several rounds go round at once, so nobody waits long.")
        return sentences(ctx.tr.say("Anyone seated may /begin."), why)
    return ctx.tr.say("Anyone may /begin cups=each or /begin cups=1.")


def _challenge(ctx: ViewContext, duel: Duel) -> Text:
    tr, name = ctx.tr, ctx.name(0)
    if not duel.name:
        return tr.say("⚔️ {name} wants a duel. It begins as soon as someone accepts.", name=name)
    rival = Span(duel.name, "mention", duel.player) if duel.player else bold(duel.name)
    return tr.say(
        "⚔️ {name} challenges {rival} to a duel. It begins as soon as they accept.", name=name, rival=rival
    )


def lobby_text(ctx: ViewContext, zone_unknown: bool, with_pitch: bool = True) -> Text:
    tr, table = ctx.tr, ctx.table
    game = tr.words(game_of(table).title)
    seated = tr.say("Seated: {names}.", names=", ".join(seat_label(ctx, n) for n in range(len(table.seats))))
    seated = seated if table.seats else tr.say("Nobody is seated yet.")
    if tr.can.metered:
        invite = tr.say("Friends text /join {code} and their name to this number.", code=table.code)
        return lines(
            sentences(tr.say("{game}, table {code}.", game=game, code=table.code), seated),
            tr.say(game_of(table).pitch) if with_pitch else None,
            sentences([*rules_in_force(tr, table.options), "."], estimate(ctx)),
            local_rules_offer(ctx),
            invite if len(table.seats) < 2 else None,
            next_step(ctx),
            tr.say("/rules explains the game."),
        )
    no_zone = tr.say("🌙 Tap Time zone, and the clock will stop while you sleep.")
    return paragraphs(
        lines(
            tr.say("🎲 {game} · table {code}", game=bold(game), code=Span(table.code, "code")),
            tr.say(game_of(table).pitch),
            seated,
        ),
        lines(rules_in_force(tr, table.options), estimate(ctx), local_rules_offer(ctx)),
        options_explained(ctx) if ctx.read_state.options_open and tr.can.edits else None,
        invitations(ctx),
        lines(no_zone if zone_unknown and table.options.keeps_quiet_hours else None, next_step(ctx)),
        dice_promise(ctx),
    )


def _offered_rules(ctx: ViewContext) -> str | None:
    """The country's rules that the lobby offers, until they are in force."""
    game, preset = game_of(ctx.table), ctx.read_state.offered_rules
    is_open = (
        preset in game.local_rules and not game.presets[preset].items() <= ctx.table.options.values().items()
    )
    return preset if is_open else None


def local_rules_offer(ctx: ViewContext) -> Text:
    if (preset := _offered_rules(ctx)) is None:
        return []
    tr, game = ctx.tr, game_of(ctx.table)
    label = tr.words(game.local_rules[preset])
    if not tr.can.buttons:
        return tr.say("{rules}: /set {word}.", rules=label, word=preset)
    meanings = joined("; ", (tr.say(game.house_rules[rule]) for rule in game.presets[preset]))
    return [bold(label), ": ", *meanings, "."]


def seat_label(ctx: ViewContext, number: int) -> str:
    tr, seat, name = ctx.tr, ctx.table.seats[number], ctx.names[number]
    if seat.left:
        return tr.words("{name} (left)", name=name)
    if seat.away:
        return tr.words("{name} (away)", name=name)
    if seat.level and not tr.can.metered:
        return tr.words("{name} 🤖 (hard)", name=name) if seat.level == "hard" else f"{name} 🤖"
    return name


def lobby_keyboard(ctx: ViewContext, in_group: bool) -> Keyboard:
    tr = ctx.tr
    join = [ctx.button(tr.words("Join"), "join", "primary")] if in_group else []
    leave = ctx.button(tr.words("Leave"), "leave")
    if ctx.table.duel and len(ctx.table.seats) == 1:
        accept = [ctx.button(tr.words("Accept"), "join", "success")] if in_group else []
        rows = [[*accept, ctx.button(tr.words("Call it off"), "leave")]]
    elif offers_cups(ctx):
        each = tr.words("Begin with a cup each (about {duration})", duration=length(ctx, "each"))
        one = tr.words("Begin with one cup (about {duration})", duration=length(ctx, 1))
        rows = [
            [*join, leave],
            [ctx.button(each, "begin cups=each", "success")],
            [ctx.button(one, "begin cups=1")],
        ]
    else:
        rows = [[*join, ctx.button(tr.words("Begin"), "begin", "success"), leave]]
    if not (ctx.table.duel and in_group):
        easy, hard = tr.words("Add easy bot"), tr.words("Add hard bot")
        rows.append([ctx.button(easy, "addbot easy"), ctx.button(hard, "addbot hard")])
    if preset := _offered_rules(ctx):
        rows.append([ctx.button(tr.words(game_of(ctx.table).local_rules[preset]), f"set {preset}")])
    if ctx.read_state.options_open:
        rows += _option_rows(ctx)
    options = tr.words("Hide options") if ctx.read_state.options_open else tr.words("Options")
    rows.append([ctx.button(options, "options"), ctx.button(tr.words("Rules"), "rules")])
    if tr.can.edits:
        rows[-1].append(ctx.button(tr.words("Time zone"), "timezone"))
    if in_group and (link := ctx.deployment.channel(ctx.table.group or "").private_chat_link()):
        rows.append([Button(tr.words("Get my dice in private"), url=link)])
    return rows


def _option_rows(ctx: ViewContext) -> Keyboard:
    tr, options, game = ctx.tr, ctx.table.options, game_of(ctx.table)
    values = options.values()
    for rule, overruled in game.overruling.items():
        values |= overruled if values[rule] else {}

    def choice(label: str, word: str, wanted: OptionValues, off: str | None = None) -> Button:
        chosen = wanted.items() <= values.items()
        return ctx.button(f"✓ {label}" if chosen else label, f"set {off if chosen and off else word}")

    paces = {"live": tr.words("30 s"), "day": tr.words("4 h"), "slow": tr.words("24 h")}
    timeouts = {"standin": tr.words("Stand-in"), "penalty": tr.words("Penalty"), "wait": tr.words("Wait")}
    cups = [
        choice(tr.words("One cup"), "cups=1", {"cups": 1}),
        choice(tr.words("A cup each"), "cups=each", {"cups": "each"}),
    ]
    return [
        [choice(label, pace, game.presets[pace]) for pace, label in paces.items()],
        [choice(label, f"timeout={kind}", {"timeout": kind}) for kind, label in timeouts.items()],
        [
            choice(tr.words("Quick"), "quick", game.presets["quick"], "quick=off"),
            choice(tr.words("Quiet hours"), "quiet=on", {"quiet": True}, "quiet=off"),
            choice(tr.words("Sealed"), "sealed", {"sealed": True}, "sealed=off"),
        ],
        *(
            [choice(f"{symbol}{n}", f"{name}={n}", {name: n}) for n in range(1, 7)]
            for name, symbol in game.counts(options.rules).items()
        ),
        *in_rows(cups if game.defaults.rules.one_cup_rule is None else []),
        *in_rows([choice(tr.words(rule), rule, {rule: True}, f"{rule}=off") for rule in game.house_rules], 3),
    ]


def option_meanings(ctx: ViewContext) -> list[tuple[str, str, Text]]:
    """For each option: its button, what is typed for it, and what it does."""
    tr, game = ctx.tr, game_of(ctx.table)
    counts = {"lives": later("lives for each player"), "dice": later("dice for each player")}
    quick = (
        later("a day at most, with fewer lives")
        if "lives" in game.presets["quick"]
        else later("a day at most")
    )
    paces = "/".join((tr.words("30 s"), tr.words("4 h"), tr.words("24 h")))
    found = [
        (paces, "turn=45m", later("the time for a turn")),
        (tr.words("Stand-in"), "timeout=standin", _TIMEOUTS["standin"]),
        (tr.words("Penalty"), "timeout=penalty", _TIMEOUTS["penalty"]),
        (tr.words("Wait"), "timeout=wait", _TIMEOUTS["wait"]),
        (tr.words("Quick"), "quick", quick),
        (tr.words("Quiet hours"), "quiet=on", later("your clock stops while you sleep")),
        (tr.words("Sealed"), "sealed", later("dice that nobody called are never shown")),
        *(
            (symbol, f"{name}=3", counts[name])
            for name, symbol in game.counts(ctx.table.options.rules).items()
        ),
    ]
    if game.defaults.rules.one_cup_rule is None:
        found.append((tr.words("A cup each"), "cups=each", later("several rounds at once, for less waiting")))
    found += [(tr.words(rule), rule, meaning) for rule, meaning in game.house_rules.items()]
    return [(label, word, tr.say(meaning)) for label, word, meaning in found]


def options_explained(ctx: ViewContext) -> Text:
    return lines(*([bold(label), ": ", *meaning] for label, _, meaning in option_meanings(ctx)))


def options_help(ctx: ViewContext) -> Text:
    tr = ctx.tr
    return lines(
        [*rules_in_force(tr, ctx.table.options), "."],
        tr.say("In the lobby, /set changes these:"),
        *([bold(word), ": ", *meaning] for _, word, meaning in option_meanings(ctx)),
    )
