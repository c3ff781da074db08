"""`/help`, made of what each feature's words declare."""

from service.chat.buttons import Keyboard, in_rows, loose_button
from service.chat.parser.vocabulary import Topic, Word, menu_words, vocabulary
from service.chat.text import Text, bold, lines, paragraphs
from service.chat.translator import Translator, later
from service.chat.views.game_list import game_commands

TOPICS: dict[Topic, str] = {
    "lobby": later("Lobby"),
    "moves": later("Moves"),
    "table": later("Table"),
    "friends": later("Friends"),
    "settings": later("Settings"),
}
"""Each title is typed too, so the parser's files list it under `topics`."""


def help_page(tr: Translator, topic: str) -> tuple[Text, Keyboard]:
    """That topic's commands or, with no topic, the few that everyone needs. Both lead on to the topics."""
    listed = [word for word in vocabulary().values() if word.help]
    titles = {name: tr.words(title) for name, title in TOPICS.items() if any(w.topic == name for w in listed)}
    buttons = in_rows(
        [loose_button(title, f"help {name}") for name, title in titles.items() if name != topic], 3
    )
    if topic in titles:
        page = (_line(tr, word) for word in listed if word.topic == topic)
        return lines([bold(titles[topic])], *page), buttons
    first_page = lines(
        tr.say("🎲 {games} opens a table.", games=game_commands(tr)),
        *(_line(tr, word) for word in menu_words() if word.name != "help"),
    )
    if tr.can.buttons:
        return paragraphs(first_page, tr.say("More commands, by topic:")), buttons
    topics = tr.either([title.lower() for title in titles.values()])
    return lines(first_page, tr.say("For more, send /help and a topic: {topics}.", topics=topics)), []


def _line(tr: Translator, word: Word) -> Text:
    return [f"{tr.command(word.name)}: ", *tr.say(word.help)]
