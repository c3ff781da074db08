"""Words, rings and SMS segments in five friends' second game.

They are the friends of days.py, with a cup each except in Perudo. A word is anything between spaces with a
letter or digit in it, and each edit counts as a message.
"""

from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from benchmarks import texts
from benchmarks.figures import Figure
from service.chat.views.game_list import command_menu
from tests.support.friends import Friends, start_of
from tests.support.redis_server import running_redis
from tests.support.rig import Rig

GAMES = 6
MIA_LIMITS = {"prompts": 18, "cards": 35, "reveals": 20}
"""The most words in the median message of each kind. The other games may have a third more."""
ROWS = {
    "Mia": ("mia lives=3 cups=each", "mia lives=6 cups=each"),
    "Liar's Dice": ("liars lives=1 cups=1", "liars lives=2 cups=each"),
    "Perudo": ("perudo", "perudo"),
}
"""The options of a first game, in which the friends get their lessons, and of the game that is measured."""
_KINDS = {"prompts": "a private prompt", "cards": "the group's card", "reveals": "a post of reveals"}


class Heard(NamedTuple):
    """One game's messages, each as it was sent and again after every edit."""

    prompts: list[str]
    cards: list[str]
    reveals: list[str]
    lobbies: list[str]
    rings: int
    """Posts that made a sound in the group, other than those that mention a player with no private chat."""
    segments: int
    """To the one friend who plays by SMS."""


def words_in(text: str) -> int:
    """A word is anything between spaces with a letter or digit in it."""
    return sum(any(map(str.isalnum, word)) for word in text.split())


def limit_for(game: str, kind: str) -> int:
    return MIA_LIMITS[kind] if game == "Mia" else MIA_LIMITS[kind] * 4 // 3


def listen_to(friends: Friends, options: str) -> Heard:
    """Play one game, and sort what the bot said in it."""
    [phone] = [friend.phone for friend in friends.all if friend.phone]
    private = [friend.user.chat for friend in friends.on_telegram]
    before, texts_before = {chat: len(chat.history) for chat in (*private, friends.group)}, len(phone.inbox)
    calls_before = len(friends.rig.telegram.calls)
    friends.play(options)
    friends.read_on()

    def with_button(chats, *label_ends: str) -> list[str]:
        changes = (change for chat in chats for change in chat.history[before[chat] :])
        shown = (change for change in changes if change.kind != "delete")
        return [each.text for each in shown if any(label.endswith(label_ends) for label in each.labels)]

    # As they were sent: a card loses its mention when it is edited.
    calls = (call for call in friends.rig.telegram.calls[calls_before:] if call.method.startswith("send"))
    posts = [call.params for call in calls if str(call.params["chat_id"]) == str(friends.group.id)]
    return Heard(
        prompts=with_button(private, "Liar!", "Mia", "×"),
        cards=with_button([friends.group], "My dice"),
        reveals=with_button([friends.group], "😂"),
        lobbies=with_button([friends.group], "Join"),
        rings=sum(not (post.get("disable_notification") or "tg://user" in str(post)) for post in posts),
        segments=sum(text.segments for text in phone.inbox[texts_before:]),
    )


def measure(folder: Path, scale: float) -> list[Figure]:
    figures, heard = [], {game: list[Heard]() for game in ROWS}
    with running_redis(folder) as url:
        for game, (first, second) in ROWS.items():
            for seed in range(1, max(1, round(GAMES * scale)) + 1):
                with Rig(url, seed=seed, now=start_of(seed)) as rig:
                    friends = Friends(rig, seed)
                    friends.play(first)
                    friends.read_on()
                    heard[game].append(listen_to(friends, second))
                    friends.all[0].user.say("/help")
                    help_text = friends.all[0].user.chat.last.text
                    rig.store.redis.flushall()
            for kind, what in _KINDS.items():
                words = _median_words(heard[game], kind)
                figures.append(_at_most(f"{game}: words in {what}", words, limit_for(game, kind)))
    mia = heard["Mia"]
    return [
        *figures,
        _at_most("Mia: words in the group's lobby", _median_words(mia, "lobbies"), 35),
        _at_most("Words in /help", words_in(help_text), 60),
        _at_most("Commands in Telegram's menu", len(command_menu()), 10),
        _at_most("Mia: posts that ring in the group, in the worst game", max(each.rings for each in mia), 2),
        Figure("Mia: segments to the friend on SMS, mean", f"{mean(each.segments for each in mia):.3g}"),
        *(_segments_a_seat(options, scale) for options in ("mia", "mia cups=each")),
    ]


def _segments_a_seat(options: str, scale: float) -> Figure:
    segments = texts.segments_in_second_game(options, max(1, round(texts.GAMES * scale)))
    return _at_most(f"`{options}` by SMS alone: segments a seat, mean", segments, 32)


def _median_words(games: Sequence[Heard], kind: str) -> float:
    return median(words_in(text) for game in games for text in getattr(game, kind))


def _at_most(what: str, value: float, most: int) -> Figure:
    return Figure(what, f"{value:.3g}", f"at most {most}", value <= most)
