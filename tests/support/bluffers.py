"""People who play the daily bluff in a `MemoryApp`, knowing only what their messages say."""

import re

from service.chat.buttons import read_button
from service.chat.messages import Panel, Popup
from service.chat.text import plain
from tests.support.memory_app import GROUP

_CLAIM = re.compile(r"^(?:🤖 )?(.+) needed (\d\d) or higher, says (\w+)\.(.*)$", re.MULTILINE)


class Friend:
    def __init__(self, app, number, name, **details):
        self.app, self.id, self.name, self.details = app, f"tg:{number}", name, details
        self.panel = None
        self.say("/start")

    def say(self, text, **details):
        """Returns the words of all that it brings them. `sent` holds the messages, a group's too."""
        self.sent = self.app.say(self.id, text, name=self.name, **self.details | details)
        own = [message for message in self.sent if message.to == self.id]
        self.panel = next((message for message in own if isinstance(message, Panel)), self.panel)
        return "\n".join(plain(message.text) for message in own if message.text)

    def press(self, button, **details):
        return self.say(read_button(button.data)[1], tap="tap", is_button=True, **details)

    def tap(self, label):
        return self.press(next(button for button in self.buttons if button.label.lstrip("✓") == label))

    @property
    def text(self):
        return plain(self.panel.text)

    @property
    def buttons(self):
        return [button for row in self.panel.buttons for button in row]

    @property
    def pop_up(self):
        return next(plain(message.text) for message in self.sent if isinstance(message, Popup))

    @property
    def claim(self):
        """The one to judge: who, what they had to match, what they say, and their talk. Else None."""
        found = _CLAIM.search(self.text)
        return found and (found[1], int(found[2]), int(found[3].replace("Mia", "21")), found[4].strip(" “”"))

    @property
    def roll(self):
        return int(re.search(r"You rolled (\d\d)", self.text)[1])

    def begin(self, in_group=True):
        return self.say("/today", group=GROUP, group_name="Pub") if in_group else self.say("/today")

    def judge_all(self):
        """Believe every claim that is left. Returns them."""
        claims = []
        while self.claim:
            claims.append(self.claim)
            self.tap("True")
        return claims

    def play(self, claim="66", in_group=True):
        self.begin(in_group)
        claims = self.judge_all()
        self.tap(claim)
        return claims
