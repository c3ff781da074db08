"""The lobby: who is seated, the rules in force, and how to get in."""

from engine.liars import LiarsRules
from service.chat.buttons import Button, Keyboard, in_rows
from service.chat.deployment import Deployment
from service.chat.text import Span, Text, bold, joined, lines, paragraphs, sentences
from service.chat.translator import Translator, later
from service.chat.view_context import ViewContext
from service.games import GAME_VIEWS, title, views_of
from service.table.estimate import expected_seconds
from service.table.options import Options, apply_options

_TIMEOUTS = {
    "standin": later("a stand-in plays for anyone who is late"),
    "penalty": later("being late costs a life"),
    "wait": later("nobody times out"),
}
# In English a house rule's button shows the word that is typed for it.
_HOUSE_RULE_BUTTONS = (
    later("survivor"),
    later("atleast"),
    later("higher"),
    later("noblind"),
    later("lille"),
    later("norepeat"),
    later("wild"),
    later("classic"),
)


def house_rules(tr: Translator, options: Options) -> list[Text]:
    described = GAME_VIEWS[options.rules.name].HOUSE_RULES
    return [tr.say(meaning) for flag, meaning in described.items() if getattr(options.rules, flag)]


def rules_in_force(tr: Translator, options: Options) -> Text:
    rules = options.rules
    parts: list[Text | None] = []
    if isinstance(rules, LiarsRules):
        parts.append(tr.count("{n} die each", "{n} dice each", rules.dice))
    if not (isinstance(rules, LiarsRules) and rules.classic):
        parts.append(tr.count("{n} life", "{n} lives", rules.lives))
    if options.timeout != "wait":
        parts.append(tr.say("{duration} a turn", duration=tr.duration(options.turn)))
    if not (tr.can.metered and options.timeout == "standin"):
        parts.append(tr.say(_TIMEOUTS[options.timeout]))
    if options.ends:
        parts.append(tr.say("last round after {duration}", duration=tr.duration(options.ends)))
    if not options.quiet:
        parts.append(tr.say("no quiet hours"))
    return joined("; " if tr.can.metered else " · ", [*parts, *house_rules(tr, options)])


def estimate(ctx: ViewContext) -> Text:
    readers = (ctx.players.get(seat.player or "") for seat in ctx.table.seats)
    seconds = expected_seconds(ctx.table, [reader.quiet if reader else None for reader in readers], ctx.now)
    length = ctx.tr.duration(max(60, seconds), units=1)
    return ctx.tr.say("⏱ Expect about {duration}.", duration=length)


def invitations(ctx: ViewContext, deployment: Deployment, on_board: bool = False) -> Text:
    channels = (
        each for each in deployment.channels.values() if not (on_board and each.capabilities.draws_lobby)
    )
    return lines(*(channel.invitation(ctx.tr, ctx.table) for channel in channels))


def next_step(ctx: ViewContext) -> Text:
    if len(ctx.table.seats) < 2:
        return ctx.tr.say("Waiting for a second player. /addbot seats a computer.")
    return ctx.tr.say("Anyone seated may /begin.")


def lobby_text(ctx: ViewContext, deployment: Deployment, zone_unknown: bool) -> Text:
    tr, table = ctx.tr, ctx.table
    game = title(tr, table.options.rules)
    seated = tr.say("Seated: {names}.", names=", ".join(seat_label(ctx, n) for n in range(len(table.seats))))
    if tr.can.metered:
        invite = tr.say("Friends text /join {code} and their name to this number.", code=table.code)
        return lines(
            sentences(tr.say("{game}, table {code}.", game=game, code=table.code), seated),
            sentences([*rules_in_force(tr, table.options), "."], estimate(ctx)),
            invite if len(table.seats) < 2 else None,
            next_step(ctx),
            tr.say("/rules explains the game."),
        )
    no_zone = tr.say("🌙 Tap Time zone, and the clock will stop while you sleep.")
    return paragraphs(
        lines(tr.say("🎲 {game} · table {code}", game=bold(game), code=Span(table.code, "code")), seated),
        lines(rules_in_force(tr, table.options), estimate(ctx)),
        invitations(ctx, deployment),
        lines(no_zone if zone_unknown and table.options.keeps_quiet_hours else None, next_step(ctx)),
    )


def seat_label(ctx: ViewContext, number: int) -> str:
    tr, seat, name = ctx.tr, ctx.table.seats[number], ctx.names[number]
    if seat.left:
        return tr.words("{name} (left)", name=name)
    if seat.away:
        return tr.words("{name} (away)", name=name)
    if seat.level and not tr.can.metered:
        return tr.words("{name} 🤖 (hard)", name=name) if seat.level == "hard" else f"{name} 🤖"
    return name


def lobby_keyboard(ctx: ViewContext, deployment: Deployment, in_group: bool) -> Keyboard:
    tr = ctx.tr
    begin = ctx.button(tr.words("Begin"), "begin", "success")
    leave = ctx.button(tr.words("Leave"), "leave")
    rows = [
        [ctx.button(tr.words("Join"), "join", "primary"), begin, leave] if in_group else [begin, leave],
        [
            ctx.button(tr.words("Add easy bot"), "addbot easy"),
            ctx.button(tr.words("Add hard bot"), "addbot hard"),
        ],
    ]
    if ctx.table.telling.options_open:
        rows += _option_rows(ctx)
    options = tr.words("Hide options") if ctx.table.telling.options_open else tr.words("Options")
    rows.append([ctx.button(options, "options"), ctx.button(tr.words("Rules"), "rules")])
    if tr.can.edits:
        rows[-1].append(ctx.button(tr.words("Time zone"), "timezone"))
    if in_group and (link := deployment.channel(ctx.table.group or "").private_chat_link()):
        rows.append([Button(tr.words("Get my dice in private"), url=link)])
    return rows


def _option_rows(ctx: ViewContext) -> Keyboard:
    tr, options = ctx.tr, ctx.table.options

    def choice(label: str, word: str, off: str | None = None) -> Button:
        chosen = apply_options(options, [word]) == options
        return ctx.button(f"✓ {label}" if chosen else label, f"set {off if chosen and off else word}")

    rows = [
        [
            choice(tr.words("30 s"), "live"),
            choice(tr.words("4 h"), "day"),
            choice(tr.words("24 h"), "slow"),
        ],
        [
            choice(tr.words("Stand-in"), "timeout=standin"),
            choice(tr.words("Penalty"), "timeout=penalty"),
            choice(tr.words("Wait"), "timeout=wait"),
        ],
        [
            choice(tr.words("Quick"), "quick", "quick=off"),
            choice(tr.words("Quiet hours"), "quiet=on", "quiet=off"),
        ],
    ]
    if not (isinstance(options.rules, LiarsRules) and options.rules.classic):
        rows.append([choice(f"♥{n}", f"lives={n}") for n in range(1, 7)])
    if isinstance(options.rules, LiarsRules):
        rows.append([choice(f"🎲{n}", f"dice={n}") for n in range(1, LiarsRules.max_dice + 1)])
    flags = [flag for flag in _HOUSE_RULE_BUTTONS if flag in views_of(ctx).HOUSE_RULES]
    return rows + in_rows([choice(tr.words(flag), flag, f"{flag}=off") for flag in flags], 3)


def options_help(ctx: ViewContext) -> Text:
    tr = ctx.tr
    return lines(
        [*rules_in_force(tr, ctx.table.options), "."],
        tr.say(
            "In the lobby, /set changes these: quick, day, slow, turn=45m, lives=3, ends=24h, timeout=wait, "
            "quiet=off, {rules}.",
            rules=", ".join(views_of(ctx).HOUSE_RULES),
        ),
    )
