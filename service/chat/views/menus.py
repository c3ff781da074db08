"""Buttons for what is not a move. They are the same for every seat, so a group can share them."""

from service.chat.buttons import Keyboard, in_rows, loose_button
from service.chat.text import Text
from service.chat.views.card import vote_button
from service.chat.views.games import views_of
from service.chat.views.scene import Scene
from service.chat.voice import Voice
from service.chat.zones import zone_choices


def plan_help(scene: Scene) -> Text:
    return scene.voice.say(
        "A plan is a secret move made in advance: /plan call {example} calls that or higher, "
        "/plan auto lets the stand-in take one turn, /plan off cancels.",
        example=views_of(scene).EXAMPLE_PLAN,
    )


def more_keyboard(scene: Scene) -> Keyboard:
    voice, button = scene.voice, scene.button
    return [
        *in_rows(views_of(scene).plan_buttons(scene), 3),
        [
            button(voice.words("Play my next turn for me"), "plan auto"),
            button(voice.words("No plan"), "plan off"),
        ],
        [
            button(voice.words("I'm away"), "away"),
            button(voice.words("I'm back"), "back"),
            button(voice.words("Pause"), "pause"),
        ],
        [
            button(voice.words("Rules"), "rules"),
            button(voice.words("Time zone"), "timezone"),
            button(voice.words("Quiet hours"), "quiet"),
        ],
        [
            button(voice.words("Leave, or remove someone…"), "kick"),
            button(voice.words("End the game"), "abandon"),
        ],
    ]


def kick_keyboard(scene: Scene) -> Keyboard:
    if scene.table.game is None:
        # A lobby's seats move up when someone goes, so a second tap would remove the next.
        return []
    votes = [[vote_button(scene, seat)] for seat, lives in enumerate(scene.table.lives) if lives]
    return [*votes, [scene.button(scene.voice.words("Leave the game myself"), "leave", "danger")]]


def zone_keyboard(now: float) -> Keyboard:
    return in_rows([loose_button(label, f"timezone {zone}") for label, zone in zone_choices(now)], 5)


def quiet_keyboard(voice: Voice) -> Keyboard:
    hours = [
        loose_button(span.replace("-", "–"), f"quiet {span}") for span in ("21-7", "22-8", "23-7", "0-9")
    ]
    return [hours, [loose_button(voice.words("No quiet hours"), "quiet off")]]


def new_game_keyboard(voice: Voice) -> Keyboard:
    mia = loose_button(voice.words("Play Mia"), "new mia", "primary")
    return [[mia, loose_button(voice.words("Play Liar's Dice"), "new liars", "primary")]]
