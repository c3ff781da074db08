"""The lobby: who is seated, the rules in force, and how to get in."""

from engine.liars import LiarsRules
from service.chat.buttons import Button, Keyboard, in_rows
from service.chat.readers import Venue
from service.chat.text import Span, Text, bold, joined, lines, paragraphs, sentences
from service.chat.views.games import GAME_VIEWS, title, views_of
from service.chat.views.scene import Scene
from service.chat.voice import Voice, later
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


def house_rules(voice: Voice, options: Options) -> list[Text]:
    described = GAME_VIEWS[options.rules.name].HOUSE_RULES
    return [voice.say(meaning) for flag, meaning in described.items() if getattr(options.rules, flag)]


def rules_in_force(voice: Voice, options: Options) -> Text:
    rules = options.rules
    parts: list[Text | None] = []
    if isinstance(rules, LiarsRules):
        parts.append(voice.count("{n} die each", "{n} dice each", rules.dice))
    if not (isinstance(rules, LiarsRules) and rules.classic):
        parts.append(voice.count("{n} life", "{n} lives", rules.lives))
    if options.timeout != "wait":
        parts.append(voice.say("{duration} a turn", duration=voice.duration(options.turn)))
    if not (voice.by_text and options.timeout == "standin"):
        parts.append(voice.say(_TIMEOUTS[options.timeout]))
    if options.ends:
        parts.append(voice.say("last round after {duration}", duration=voice.duration(options.ends)))
    if not options.quiet:
        parts.append(voice.say("no quiet hours"))
    return joined("; " if voice.by_text else " · ", [*parts, *house_rules(voice, options)])


def estimate(scene: Scene) -> Text:
    readers = (scene.players.get(seat.player or "") for seat in scene.table.seats)
    seconds = expected_seconds(
        scene.table, [reader.quiet if reader else None for reader in readers], scene.now
    )
    length = scene.voice.duration(max(60, seconds), units=1)
    return scene.voice.say("⏱ Expect about {duration}.", duration=length)


def invitations(scene: Scene, venue: Venue) -> Text:
    voice, code = scene.voice, scene.table.code
    ways = []
    if link := None if scene.table.group else venue.telegram_link(code):
        ways.append(voice.say("Join on Telegram: {link}", link=Span(link, "link", link)))
    if venue.sms_number:
        ways.append(
            voice.say(
                "Join by SMS: text {words} and your name to {number}",
                words=Span(f"JOIN {code}", "code"),
                number=venue.sms_number,
            )
        )
    if venue.browser_url and (venue.browser_is_public or voice.medium == "screen"):
        link = f"{venue.browser_url}/?join={code}"
        ways.append(voice.say("Join in a browser: {link}", link=Span(link, "link", link)))
    return lines(*ways)


def next_step(scene: Scene) -> Text:
    if len(scene.table.seats) < 2:
        return scene.voice.say("Waiting for a second player. /addbot seats a computer.")
    return scene.voice.say("Anyone seated may /begin.")


def lobby_text(scene: Scene, venue: Venue, zone_unknown: bool) -> Text:
    voice, table = scene.voice, scene.table
    game = title(voice, table.options.rules)
    seated = voice.say(
        "Seated: {names}.", names=", ".join(seat_label(scene, n) for n in range(len(table.seats)))
    )
    if voice.by_text:
        invite = voice.say("Friends text /join {code} and their name to this number.", code=table.code)
        return lines(
            sentences(voice.say("{game}, table {code}.", game=game, code=table.code), seated),
            sentences([*rules_in_force(voice, table.options), "."], estimate(scene)),
            invite if len(table.seats) < 2 else None,
            next_step(scene),
            voice.say("/rules explains the game."),
        )
    no_zone = voice.say("🌙 Tap Time zone, and the clock will stop while you sleep.")
    return paragraphs(
        lines(voice.say("🎲 {game} · table {code}", game=bold(game), code=Span(table.code, "code")), seated),
        lines(rules_in_force(voice, table.options), estimate(scene)),
        invitations(scene, venue),
        lines(no_zone if zone_unknown and table.options.keeps_quiet_hours else None, next_step(scene)),
    )


def seat_label(scene: Scene, number: int) -> str:
    voice, seat, name = scene.voice, scene.table.seats[number], scene.names[number]
    if seat.left:
        return voice.words("{name} (left)", name=name)
    if seat.away:
        return voice.words("{name} (away)", name=name)
    if seat.level and not voice.by_text:
        return voice.words("{name} 🤖 (hard)", name=name) if seat.level == "hard" else f"{name} 🤖"
    return name


def lobby_keyboard(scene: Scene, venue: Venue, in_group: bool) -> Keyboard:
    voice = scene.voice
    begin = scene.button(voice.words("Begin"), "begin", "success")
    leave = scene.button(voice.words("Leave"), "leave")
    rows = [
        [scene.button(voice.words("Join"), "join", "primary"), begin, leave] if in_group else [begin, leave],
        [
            scene.button(voice.words("Add easy bot"), "addbot easy"),
            scene.button(voice.words("Add hard bot"), "addbot hard"),
        ],
    ]
    if scene.table.telling.options_open:
        rows += _option_rows(scene)
    options = voice.words("Hide options") if scene.table.telling.options_open else voice.words("Options")
    rows.append([scene.button(options, "options"), scene.button(voice.words("Rules"), "rules")])
    if voice.medium == "chat":
        rows[-1].append(scene.button(voice.words("Time zone"), "timezone"))
    if in_group and (link := venue.telegram_link("dice")):
        rows.append([Button(voice.words("Get my dice in private"), url=link)])
    return rows


def _option_rows(scene: Scene) -> Keyboard:
    voice, options = scene.voice, scene.table.options

    def choice(label: str, word: str, off: str | None = None) -> Button:
        chosen = apply_options(options, [word]) == options
        return scene.button(f"✓ {label}" if chosen else label, f"set {off if chosen and off else word}")

    rows = [
        [
            choice(voice.words("30 s"), "live"),
            choice(voice.words("4 h"), "day"),
            choice(voice.words("24 h"), "slow"),
        ],
        [
            choice(voice.words("Stand-in"), "timeout=standin"),
            choice(voice.words("Penalty"), "timeout=penalty"),
            choice(voice.words("Wait"), "timeout=wait"),
        ],
        [
            choice(voice.words("Quick"), "quick", "quick=off"),
            choice(voice.words("Quiet hours"), "quiet=on", "quiet=off"),
        ],
    ]
    if not (isinstance(options.rules, LiarsRules) and options.rules.classic):
        rows.append([choice(f"♥{n}", f"lives={n}") for n in range(1, 7)])
    if isinstance(options.rules, LiarsRules):
        rows.append([choice(f"🎲{n}", f"dice={n}") for n in range(1, LiarsRules.max_dice + 1)])
    flags = [flag for flag in _HOUSE_RULE_BUTTONS if flag in views_of(scene).HOUSE_RULES]
    return rows + in_rows([choice(voice.words(flag), flag, f"{flag}=off") for flag in flags], 3)


def options_help(scene: Scene) -> Text:
    voice = scene.voice
    return lines(
        [*rules_in_force(voice, scene.table.options), "."],
        voice.say(
            "In the lobby, /set changes these: quick, day, slow, turn=45m, lives=3, ends=24h, timeout=wait, "
            "quiet=off, {rules}.",
            rules=", ".join(views_of(scene).HOUSE_RULES),
        ),
    )
