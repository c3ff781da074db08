"""A table's options: those in force, their buttons, and what each one does."""

from functools import partial

from msgspec.structs import replace

from service.chat.buttons import Button, Keyboard, in_rows
from service.chat.text import Text, bold, joined, lines
from service.chat.translator import Translator, later, worded_once
from service.chat.view_context import Offer, ViewContext
from service.games import GAMES, game_of
from service.games.game import HouseRule
from service.table.options import DAY, Options, OptionValues

TIMEOUTS = {
    "standin": later("a stand-in plays for anyone who is late"),
    "penalty": later("being late costs a life"),
    "wait": later("nobody times out"),
}
TIMEOUT_LABELS = {"standin": later("Stand-in"), "penalty": later("Penalty"), "wait": later("Wait")}
_PACE_LABELS = {"live": later("30 s"), "day": later("4 h"), "slow": later("24 h")}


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


def _choice(ctx: ViewContext, label: str, word: str, wanted: OptionValues, off: str | None = None) -> Button:
    """A button that sets `word`. While `wanted` is in force it is ticked, and sets `off` if there is one."""
    chosen = wanted.items() <= game_of(ctx.table).values_in_force(ctx.table.options).items()
    return ctx.button(f"✓ {label}" if chosen else label, f"set {off if chosen and off else word}")


def preset_rows(ctx: ViewContext) -> Keyboard:
    """Three ways to play, which are all that most tables choose between."""
    tr, presets = ctx.tr, game_of(ctx.table).presets
    return [
        [_choice(ctx, tr.words("⚡ Right now: 30 s a turn"), "live", presets["live"])],
        [_choice(ctx, tr.words("☀️ Done in a day"), "day quick", {**presets["day"], "ends": DAY})],
        [
            _choice(
                ctx, tr.words("🐢 No hurry: 4 h a turn"), "day quick=off", {**presets["day"], "ends": None}
            )
        ],
        [ctx.button(tr.words("All options…"), "alloptions")],
    ]


def option_rows(ctx: ViewContext) -> Keyboard:
    tr, options, game, choice = ctx.tr, ctx.table.options, game_of(ctx.table), partial(_choice, ctx)
    cups = [
        choice(tr.words("One cup"), "cups=1", {"cups": 1}),
        choice(tr.words("A cup each"), "cups=each", {"cups": "each"}),
    ]
    return [
        [choice(tr.words(label), pace, game.presets[pace]) for pace, label in _PACE_LABELS.items()],
        [
            choice(tr.words(label), f"timeout={kind}", {"timeout": kind})
            for kind, label in TIMEOUT_LABELS.items()
        ],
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
        *in_rows(
            [
                choice(tr.words(rule.name), flag, {flag: True}, f"{flag}=off")
                for flag, rule in game.house_rules.items()
            ],
            2,
        ),
        *(row for offer in ctx.additions.to_options(ctx) for row in _offer_rows(offer)),
    ]


def _offer_rows(offer: Offer) -> Keyboard:
    buttons = enumerate(offer.buttons)
    return in_rows([replace(b, label=f"✓ {b.label}") if n == offer.chosen else b for n, b in buttons], 2)


def option_meanings(ctx: ViewContext) -> list[tuple[str, str, Text]]:
    """For each option: its button, what is typed for it, and what it does."""
    tr, game = ctx.tr, game_of(ctx.table)
    counts = {"lives": later("lives for each player"), "dice": later("dice for each player")}
    quick = (
        later("a day at most, with fewer lives")
        if "lives" in game.presets["quick"]
        else later("a day at most")
    )
    found = [
        ("/".join(map(tr.words, _PACE_LABELS.values())), "turn=45m", later("the time for a turn")),
        *((tr.words(label), f"timeout={kind}", TIMEOUTS[kind]) for kind, label in TIMEOUT_LABELS.items()),
        (tr.words("Quick"), "quick", quick),
        (tr.words("Quiet hours"), "quiet=on/off", later("your clock stops while you sleep")),
        (tr.words("Sealed"), "sealed", later("dice that nobody called are never shown")),
        *(
            (symbol, f"{name}=3", counts[name])
            for name, symbol in game.counts(ctx.table.options.rules).items()
        ),
    ]
    if game.defaults.rules.one_cup_rule is None:
        found.append((tr.words("A cup each"), "cups=each", later("several rounds at once, for less waiting")))
    found += [(tr.words(rule.name), flag, rule.meaning) for flag, rule in game.house_rules.items()]
    return [(label, word, tr.say(meaning)) for label, word, meaning in found]


def options_explained(ctx: ViewContext) -> Text:
    """What the ticked options do, and those that features add. `/options` explains the rest."""
    labels = {button.label for row in option_rows(ctx) for button in row}
    meanings = [(label, meaning) for label, _, meaning in option_meanings(ctx) if f"✓ {label}" in labels]
    for offer in ctx.additions.to_options(ctx):
        meanings.append(("/".join(button.label for button in offer.buttons), offer.explanation))
    hint = ctx.tr.say("Tick an option to read what it does.")
    return lines(*([bold(label), ": ", *meaning] for label, meaning in meanings), hint)


def options_help(ctx: ViewContext) -> Text:
    tr = ctx.tr
    return lines(
        [*rules_in_force(tr, ctx.table.options), "."],
        tr.say("In the lobby, /set changes these:"),
        *([bold(word), ": ", *meaning] for _, word, meaning in option_meanings(ctx)),
        [bold("ends=24h"), ": ", *tr.say("last round after {duration}", duration=tr.duration(DAY))],
    )
