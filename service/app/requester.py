"""Whoever is talking to us, and the least intrusive way to answer them."""

from msgspec import Struct

from service.app.context import Context
from service.app.inputs import PlayerInput
from service.app.records import Group, Player
from service.chat.buttons import Keyboard
from service.chat.messages import Popup, Post, Secret
from service.chat.text import Text, plain, sentences
from service.chat.translator import Translator, supported_language
from service.table.names import clean_name
from service.table.options import DAY

POP_UP_LENGTH = 200


class Requester(Struct, frozen=True):
    context: Context
    said: PlayerInput
    player: Player
    group: Group | None
    """The group that they spoke in, if we have a record of it."""

    @property
    def tr(self) -> Translator:
        return self.context.tr(self.player, self.group)

    @property
    def in_private(self) -> bool:
        return self.said.group is None

    @property
    def name(self) -> str:
        return self.player.chosen_name or self.player.name

    def pop_up(self, text: Text, alert: bool = False) -> None:
        """Every tap gets exactly one of these; without a tap there is nothing to answer."""
        if (tap := self.said.tap) is not None:
            self.context.send(
                Popup(to=self.player.id, text=text, tap=tap, tapped_at=self.context.arrived, alert=alert)
            )

    def reply(self, text: Text, buttons: Keyboard | None = None, may_post: bool = True) -> None:
        """Answer in private if at all possible. Without `may_post`, a tap never causes a group post."""
        said, tr = self.said, self.tr
        fits = len(plain(text)) <= POP_UP_LENGTH
        if said.tap and fits and not buttons:
            self.pop_up(text, alert=True)
        elif self.player.reachable:
            self.pop_up([] if self.in_private else tr.say("I have answered in our private chat."))
            self.context.send(Post(to=self.player.id, text=text, buttons=buttons or []))
        elif said.tap and not may_post:
            self.pop_up(text if fits else self.open_private_chat(), alert=True)
        else:
            self.pop_up([])
            self.post(text, buttons, fleeting=True)

    def confide(self, text: Text, instead: Text) -> None:
        """Answer with a secret. If it has no private way to go, the group gets `instead`."""
        if self.said.tap:
            self.pop_up(text, alert=True)
        elif self.player.reachable:
            self.context.send(Secret(to=self.player.id, text=text))
        else:
            self.post(instead, fleeting=True)

    def announce(self, text: Text, buttons: Keyboard | None = None, may_post: bool = True) -> None:
        """Answer where the question was typed, because the others there may care too."""
        if self.said.tap or self.in_private:
            self.reply(text, buttons, may_post)
        else:
            self.post(text, buttons)

    def hint(self, text: Text, buttons: Keyboard | None = None) -> None:
        """Answer nonsense. Texts cost money, so a stranger gets one such a day."""
        player, now = self.player, self.context.now
        if self.tr.can.metered and player.is_stranger:
            if player.hinted_at is not None and now - player.hinted_at < DAY:
                return
            player.hinted_at = now
        self.reply(text, buttons, may_post=False)

    def post(self, text: Text, buttons: Keyboard | None = None, fleeting: bool = False) -> None:
        if to := self.group.address if self.group else self.said.group:
            named: Text | None = [f"{self.name}:"] if fleeting and self.name else None
            text = sentences(named, text)
            post = Post(
                to=to, topic=self.said.topic, text=text, buttons=buttons or [], fleeting=fleeting, silent=True
            )
            self.context.send(post)

    def open_private_chat(self) -> Text:
        return self.tr.say("Open a private chat with me and tap Start, and I can answer you there.")


def meet(context: Context, said: PlayerInput) -> Requester:
    """Note what the channel tells us about the sender."""
    if said.is_anonymous:
        return Requester(context, said, Player(said.sender, reachable=False), context.known_group(said.group))
    player = context.player(said.sender)
    if said.name != player.name:
        player.name = clean_name(said.name) or player.name
    player.language = supported_language(said.language) or player.language
    player.zone = said.zone or player.zone
    if said.group is None and not player.opted_out:
        player.reachable = True
    return Requester(context, said, player, context.known_group(said.group))
