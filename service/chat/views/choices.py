"""Options, a table's menu and a player's settings as explained choices, for a screen that has room."""

from msgspec import Struct
from msgspec.structs import replace

from service.chat.buttons import Button, loose_button
from service.chat.parser.zones import clock_label
from service.chat.text import Text, plain, sentences
from service.chat.translator import LANGUAGES, Translator, language_name, later
from service.chat.view_context import ViewContext
from service.chat.views import board_lobby, private
from service.chat.views.doubts import price_of_ending
from service.chat.views.game_length import pace_note, whole_game
from service.chat.views.lobby_keys import begin_buttons
from service.chat.views.menus import QUIET_HOURS
from service.chat.views.options import TIMEOUT_LABELS
from service.games import game_of
from service.table.options import DAY, OptionValues
from service.table.votes import removable

_TIMEOUTS = {
    "standin": later("The computer plays for them until they are back."),
    "penalty": later("They lose a life."),
    "wait": later("Nothing happens, and the table waits."),
}
_COUNTS = {
    "lives": (later("Lives"), later("Whoever is wrong in a call loses one. Fewer make a shorter game.")),
    "dice": (later("Dice"), later("How many each player starts with.")),
}


class Choice(Struct, omit_defaults=True):
    button: Button
    is_chosen: bool | None = None
    """None for something that is done, and not chosen."""
    explanation: str = ""
    question: str = ""
    """To be asked first, as it cannot be undone."""
    is_disabled: bool = False


class ChoiceGroup(Struct):
    heading: str
    explanation: Text
    choices: list[Choice]


def option_groups(ctx: ViewContext) -> list[ChoiceGroup]:
    tr, options, game = ctx.tr, ctx.table.options, game_of(ctx.table)
    values = game.values_in_force(options)

    def choice(label: str, word: str, wanted: OptionValues, explanation: str = "") -> Choice:
        return Choice(ctx.button(label, f"set {word}"), wanted.items() <= values.items(), explanation)

    def switch(label: str, name: str, explanation: str) -> Choice:
        is_on = bool(values[name])
        return Choice(ctx.button(label, f"set {name}={'off' if is_on else 'on'}"), is_on, explanation)

    paces = [
        choice(tr.words("30 s"), "live", game.presets["live"]),
        choice(tr.words("5 min"), "turn=5m", {"turn": 5 * 60}),
        choice(tr.words("4 h"), "day", game.presets["day"]),
        choice(tr.words("24 h"), "slow", game.presets["slow"]),
    ]
    counts = [
        ChoiceGroup(
            tr.words(_COUNTS[name][0]),
            tr.say(_COUNTS[name][1]),
            [choice(str(n), f"{name}={n}", {name: n}) for n in range(1, 7)],
        )
        for name in game.counts(options.rules)
    ]
    quiet = switch(tr.words("Quiet hours"), "quiet", tr.words("A player's clock stops while they sleep."))
    if not replace(options, quiet=True).keeps_quiet_hours:
        quiet = Choice(
            quiet.button, False, tr.words("They do not apply to turns this short."), is_disabled=True
        )
    local_rules = [
        choice(tr.words(label), name, game.presets[name]) for name, label in game.local_rules.items()
    ]
    groups = [
        ChoiceGroup(tr.words("Time for a turn"), sentences(whole_game(ctx), pace_note(ctx)), paces),
        *counts,
        ChoiceGroup(tr.words("Local rules"), [], local_rules),
        ChoiceGroup(
            tr.words("House rules"),
            [],
            [
                switch(tr.words(rule.name), flag, tr.words(rule.meaning))
                for flag, rule in game.house_rules.items()
            ],
        ),
        ChoiceGroup(
            tr.words("Cups"),
            tr.say("With a cup each, several rounds go round at once, so nobody waits long."),
            [
                choice(tr.words("One cup"), "cups=1", {"cups": 1}),
                choice(tr.words("A cup each"), "cups=each", {"cups": "each"}),
            ]
            if game.defaults.rules.one_cup_rule is None
            else [],
        ),
        ChoiceGroup(
            tr.words("When someone is late"),
            [],
            [
                choice(tr.words(label), f"timeout={kind}", {"timeout": kind}, tr.words(_TIMEOUTS[kind]))
                for kind, label in TIMEOUT_LABELS.items()
            ],
        ),
        ChoiceGroup(
            tr.words("Length of the game"),
            tr.say("When the time is up, one last round is played."),
            [
                choice(tr.words("No limit"), "ends=off", {"ends": None}),
                choice(tr.words("24 h"), "ends=24h", {"ends": DAY}),
            ],
        ),
        ChoiceGroup(
            tr.words("Nights and secrets"),
            [],
            [
                quiet,
                switch(
                    tr.words("Sealed"),
                    "sealed",
                    tr.words("Dice that nobody called are never shown, so they cannot be checked either."),
                ),
            ],
        ),
    ]
    for heading, explanation, buttons, chosen in ctx.additions.to_options(ctx):
        offered = [Choice(button, n == chosen) for n, button in enumerate(buttons)]
        groups.append(ChoiceGroup(heading, explanation, offered))
    return [group for group in groups if group.choices]


def lobby_groups(ctx: ViewContext, seat: int) -> list[ChoiceGroup]:
    """What a seat can do in a lobby, apart from its next step."""
    tr, table, groups = ctx.tr, ctx.table, []
    if table.has_room and not table.duel:
        bots = {"addbot easy": tr.words("Add easy bot"), "addbot hard": tr.words("Add hard bot")}
        offered = [Choice(ctx.button(label, command)) for command, label in bots.items()]
        groups.append(ChoiceGroup(tr.words("Computer players"), [], offered))
    if len(table.seats) > 1 and not (table.asked or board_lobby.is_to_begin(table, seat)):
        question = tr.words("Deal now? Whoever comes later must wait for the rematch.")
        offered = [Choice(each, question=question) for each in begin_buttons(ctx)]
        groups.append(ChoiceGroup(tr.words("Tired of waiting?"), [], offered))
    return groups


def menu_groups(ctx: ViewContext, seat: int) -> list[ChoiceGroup]:
    """What a seat can do in a game, apart from its moves."""
    tr, table, button = ctx.tr, ctx.table, ctx.button
    is_playing = bool(table.lives[seat])
    plans = [*game_of(table).plan_buttons(ctx), button(tr.words("Play my next turn for me"), "plan auto")]
    plans += [button(tr.words("No plan"), "plan off")] if table.seats[seat].plan else []
    plan = ChoiceGroup(
        tr.words("Plan ahead"),
        sentences(
            tr.say("A plan is a secret move, made when your turn comes."), private.plan_status(ctx, seat)
        ),
        [Choice(each) for each in plans],
    )
    away = Choice(button(tr.words("I'm away"), "away"), None, tr.words("A stand-in plays for you meanwhile."))
    pause = Choice(button(tr.words("Pause"), "pause"), None, tr.words("Every clock at the table stops."))
    breaks = [Choice(button(tr.words("I'm back"), "back")) if table.seats[seat].away else away] * is_playing
    breaks.append(Choice(button(tr.words("Resume"), "resume")) if table.paused else pause)
    return [
        *([plan] if is_playing else []),
        ChoiceGroup(tr.words("Take a break"), [], breaks),
        _ending_group(ctx, seat),
    ]


def _ending_group(ctx: ViewContext, seat: int) -> ChoiceGroup:
    tr = ctx.tr
    leave = Choice(
        ctx.button(tr.words("Leave the game myself"), "leave", "danger"),
        question=tr.words("Leave this game for good?"),
    )
    price = plain(price_of_ending(ctx, seat, range(len(ctx.table.seats))))
    end = Choice(
        ctx.button(tr.words("End the game"), "abandon", "danger"),
        question=price
        or tr.words("Vote to end this game? With a majority it ends at once, and nobody wins."),
    )
    removals = [
        Choice(
            ctx.button(tr.words("Vote to remove {name}", name=name), f"kick #{other + 1}"),
            question=tr.words("Vote to remove {name}? With a majority they are out at once.", name=name),
        )
        for other, name in enumerate(ctx.names)
        if other in removable(ctx.table, seat)
    ]
    return ChoiceGroup(
        tr.words("Leave or end"),
        tr.say("Ending the game or removing someone takes a majority."),
        [leave, end, *removals],
    )


def setting_groups(tr: Translator, quiet_hours: tuple[int, int] | None, is_muted: bool) -> list[ChoiceGroup]:
    return [
        ChoiceGroup(
            tr.words("Language"),
            [],
            [
                Choice(loose_button(language_name(code), f"language {code}"), code == tr.language)
                for code in LANGUAGES
            ],
        ),
        ChoiceGroup(
            tr.words("Quiet hours"),
            tr.say("In these hours your clock stops, and nothing calls you."),
            [
                *(
                    Choice(loose_button(_span(hours), f"quiet {_span(hours, '-')}"), hours == quiet_hours)
                    for hours in dict.fromkeys([*QUIET_HOURS, *filter(None, [quiet_hours])])
                ),
                Choice(loose_button(tr.words("No quiet hours"), "quiet off"), quiet_hours is None),
            ],
        ),
        ChoiceGroup(
            tr.words("Talk"),
            [],
            [
                Choice(
                    loose_button(tr.words("Mute talk"), "unmute" if is_muted else "mute"),
                    is_muted,
                    tr.words("You get no table talk, at any table."),
                )
            ],
        ),
    ]


def _span(hours: tuple[int, int], dash: str = "–") -> str:
    return dash.join(map(clock_label, hours))
