"""Buttons for what is not a move. They are the same for every seat, so a group can share them."""

from service.chat.buttons import Button, Keyboard, in_rows, loose_button, read_button
from service.chat.parser.vocabulary import word_for
from service.chat.parser.zones import zone_choices
from service.chat.text import Text
from service.chat.translator import Translator
from service.chat.view_context import ViewContext
from service.chat.views.game_list import game_buttons
from service.games import game_of
from service.table.votes import removable

QUIET_HOURS = [(start * 60, end * 60) for start, end in ((21, 7), (22, 8), (23, 7), (0, 9))]
"""Those on offer, in minutes after midnight."""
EVERY_ZONE = "#all"
_LIKELY_ZONES = {
    *("America/Los_Angeles", "America/Chicago", "America/New_York"),
    *("Europe/London", "Europe/Berlin", "Asia/Kolkata", "Australia/Sydney"),
}
"""Their clocks are those of most people who speak one of our languages."""


def on_offer(rows: Keyboard) -> Keyboard:
    """The rows without each button whose command no feature declares. So a feature's buttons go with it."""

    def is_declared(button: Button) -> bool:
        tap = read_button(button.data)
        return tap is None or word_for(tap[1].split()[0]) is not None

    return [kept for row in rows if (kept := list(filter(is_declared, row)))]


def plan_help(ctx: ViewContext) -> Text:
    return ctx.tr.say(
        "A plan is a secret move made in advance: /plan call {example} calls that or higher, "
        "/plan auto lets the stand-in take one turn, /plan off cancels.",
        example=game_of(ctx.table).example_plan,
    )


def plan_buttons_help(tr: Translator) -> Text:
    return tr.say("Call is a secret plan: if the round gets that high, I call Liar! for you.")


def more_keyboard(ctx: ViewContext) -> Keyboard:
    tr, button = ctx.tr, ctx.button
    rows = [
        [
            button(tr.words("Poke"), "poke"),
            button(tr.words("Odds"), "odds"),
            button(tr.words("Replay"), "replay"),
        ],
        *in_rows(game_of(ctx.table).plan_buttons(ctx), 3),
        [
            button(tr.words("Play my next turn for me"), "plan auto"),
            button(tr.words("No plan"), "plan off"),
        ],
        [
            button(tr.words("I'm away"), "away"),
            button(tr.words("I'm back"), "back"),
            button(tr.words("Pause"), "pause"),
        ],
        [button(tr.words("Rules"), "rules"), button(tr.words("Fair dice"), "verify")],
        [button(tr.words("Mute talk"), "mute"), loose_button(tr.words("Settings"), "settings")],
        [
            button(tr.words("Leave, or remove someone…"), "kick"),
            button(tr.words("End the game"), "askfirst abandon"),
        ],
    ]
    return on_offer(rows)


def kick_keyboard(ctx: ViewContext, own_seat: int | None, is_admin: bool) -> Keyboard:
    if ctx.table.game is None:
        # A lobby's seats move up when someone goes, so a second tap would remove the next.
        return []
    votes = [
        [
            ctx.button(
                ctx.tr.words("Vote to remove {name}", name=ctx.names[seat]), f"askfirst kick #{seat + 1}"
            )
        ]
        for seat in removable(ctx.table, own_seat, is_admin)
    ]
    return [*votes, [ctx.button(ctx.tr.words("Leave the game myself"), "leave", "danger")]]


def zone_keyboard(tr: Translator, now: float) -> Keyboard:
    """The time now in the likeliest zones, and a button to all the others."""
    likely = [loose_button(at, f"timezone {zone}") for at, zone in zone_choices(now) if zone in _LIKELY_ZONES]
    return in_rows([*likely, loose_button(tr.words("Other…"), f"timezone {EVERY_ZONE}")], 4)


def every_zone_keyboard(now: float) -> Keyboard:
    return in_rows([loose_button(label, f"timezone {zone}") for label, zone in zone_choices(now)], 5)


def quiet_keyboard(tr: Translator) -> Keyboard:
    spans = (f"{start // 60}-{end // 60}" for start, end in QUIET_HOURS)
    hours = [loose_button(span.replace("-", "–"), f"quiet {span}") for span in spans]
    return [hours, [loose_button(tr.words("No quiet hours"), "quiet off")]]


def new_game_keyboard(tr: Translator) -> Keyboard:
    today = loose_button(tr.words("Daily bluff"), "today")
    learn = loose_button(tr.words("Teach me in two minutes"), "learn")
    return on_offer([*game_buttons(tr), [today], [learn]])
