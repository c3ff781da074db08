"""Whoever is talking to us, and the least intrusive way to answer them."""

from msgspec import Struct

from service.app.context import Context
from service.app.inputs import PlayerInput
from service.app.records import Group, Player
from service.chat.buttons import Keyboard, Target
from service.chat.commands import Answer, Command, OptOut, Parsed, Talk, Unclear
from service.chat.messages import POP_UP_LENGTH, Popup, Post, Secret
from service.chat.parser import parse
from service.chat.pictures import Picture
from service.chat.question import Question
from service.chat.text import Text, plain, sentences
from service.chat.translator import ENGLISH, Translator, supported_language
from service.table.model import Table
from service.table.names import clean_name
from service.table.options import DAY

HINTS_IN_A_ROW = 3
WRONG_CODES_AN_HOUR = 5


class Requester(Struct):
    context: Context
    input: PlayerInput
    player: Player
    group: Group | None
    """The group that they spoke in, if we have a record of it."""
    _parsed: Parsed | None = None

    @property
    def parsed(self) -> Parsed:
        if self._parsed is None:
            self._parsed = self._parse()
        return self._parsed

    def _parse(self) -> Parsed:
        text = self.input.text
        if self.input.is_talk:
            return Parsed(Talk(text))
        parsed = parse(text) if self.is_button else parse(text, self._languages)
        if parsed.in_sentence and not any(
            table.waits_for(self.player.id) for table in self._own(parsed.code)
        ):
            parsed = Parsed(Unclear("unknown"))
        return (
            Parsed(Talk(text)) if self.input.replies_to_card and self._is_remark(parsed.command) else parsed
        )

    @property
    def _is_request(self) -> bool:
        return self.context.features.specs[type(self.parsed.command)].is_request

    def _is_remark(self, command: Command) -> bool:
        if isinstance(command, Answer):
            return self.player.question is None or self.player.question.awaits != "yes"
        is_unknown = isinstance(command, Unclear) and command.why in ("unknown", "too_long", "lost", "stop")
        return is_unknown or isinstance(command, OptOut)

    @property
    def _languages(self) -> tuple[str, ...]:
        """Those in which a word of theirs may be a move. Commands are English for everyone."""
        used = (
            self.player.chosen_language,
            self.player.language,
            self.group.language if self.group else None,
        )
        return tuple(sorted({ENGLISH, *filter(None, used)}))

    @property
    def tables_in_hand(self) -> list[Table]:
        """The open tables of theirs that this input may be about."""
        return self._own(self.parsed.code)

    @property
    def waiting_tables(self) -> list[Table]:
        return [table for table in self.tables_in_hand if table.waits_for(self.player.id)]

    def _own(self, code: str | None) -> list[Table]:
        tables, target = self.context.tables_of(self.player), self.input.target
        if code := target.code if target else code or self.input.table:
            return [table for table in tables if table.code == code]
        topic = self.input.topic
        return [t for t in tables if self.in_private or (self.is_in_group_of(t) and t.topic == topic)]

    @property
    def is_button(self) -> bool:
        """An input that was queued in format 1 has no `is_button`."""
        return bool(self.input.is_button or self.input.tap or self.input.target)

    @property
    def may_opt_out(self) -> bool:
        """Not of a group's posts, nor of a screen that they have opened themselves."""
        return self.in_private and not self.tr.can.draws_board

    def is_admin_at(self, table: Table) -> bool:
        return (self.input.is_admin and self.is_in_group_of(table)) or table.group in self.input.admin_of

    @property
    def group_table(self) -> Table | None:
        """The latest table of the group and topic that they spoke in, finished or not."""
        code = self.group and self.group.tables.get(self.input.topic or 0)
        table = self.context.records.table(code) if code else None
        return table if table and self.group and table.group == self.group.id else None

    @property
    def tap(self) -> str | None:
        """The id of the pop-up that their channel expects."""
        tap, channel = self.input.tap, self.context.deployment.channel
        return tap if tap is not None and channel(self.player.address).capabilities.pop_ups else None

    def is_in_group_of(self, table: Table) -> bool:
        return self.group is not None and self.group.id == table.group

    @property
    def tr(self) -> Translator:
        return self.context.translator(self.player, self.group)

    @property
    def in_private(self) -> bool:
        return self.input.group is None

    @property
    def is_inline(self) -> bool:
        """Whether this came from an inline message, beside which nothing can be posted."""
        return self.context.deployment.is_inline(self.input.group)

    @property
    def name(self) -> str:
        return self.player.shown_name

    def pop_up(self, text: Text, alert: bool = False, opens_chat: bool = False) -> None:
        """Every tap gets exactly one of these; without a tap there is nothing to answer.

        With `opens_chat` it takes them to our private chat. So does a card that can no longer be edited.
        """
        if (tap := self.tap) is not None:
            to, context = self.player.address, self.context
            opens_chat |= self.group is not None and self.group.is_lost
            url = context.deployment.channel(to).private_chat_link() if opens_chat else None
            context.send(Popup(to=to, text=text, tap=tap, tapped_at=context.arrived, alert=alert, url=url))

    def reply(self, text: Text, buttons: Keyboard | None = None, may_post: bool = True) -> None:
        """Answer in private if at all possible. Without `may_post`, a tap never causes a group post."""
        self._answer(text, buttons, may_post, expendable=not self._is_request)

    def _answer(self, text: Text, buttons: Keyboard | None, may_post: bool, expendable: bool) -> None:
        tr = self.tr
        fits = fits_pop_up(text)
        if self.tap and fits and not buttons:
            self.pop_up(text, alert=True)
        elif self.player.reachable:
            self.pop_up([] if self.in_private else tr.say("I have answered in our private chat."))
            self.context.send(
                Post(to=self.player.address, text=text, buttons=buttons or [], expendable=expendable)
            )
        elif self.tap and self.is_inline and (may_post or not fits):
            self.pop_up(self.open_private_chat(self._is_request or bool(buttons)), opens_chat=True)
        elif self.tap and not may_post:
            self.pop_up(text if fits else self.open_private_chat(self._is_request), alert=True)
        else:
            self.pop_up([])
            self.post(text, buttons, fleeting=True)

    def acknowledge(self, text: Text) -> None:
        """In private, and with no sound."""
        self.pop_up(text)
        if not self.tap:
            self.context.send(Post(to=self.player.address, text=text, silent=True, expendable=True))

    def reply_in_secret(self, text: Text, instead: Text) -> None:
        """Answer with a secret. If it has no private way to go, the group gets `instead`."""
        if self.tap:
            self.pop_up(text, alert=True)
        elif self.player.reachable:
            self.context.send(Secret(to=self.player.address, text=text))
        else:
            self.post(instead, fleeting=True)

    def reply_in_place(self, text: Text, buttons: Keyboard | None = None, may_post: bool = True) -> None:
        """Answer where the question was typed, because the others there may care too."""
        if self.tap or self.in_private:
            self.reply(text, buttons, may_post)
        else:
            self.post(text, buttons)

    @property
    def gets_pictures(self) -> bool:
        """A tap in a group gets only words."""
        return self.tr.can.shows_pictures and (self.in_private or not self.tap)

    def show(
        self, picture: Picture | None, text: Text, buttons: Keyboard | None = None, may_post: bool = True
    ) -> None:
        """`reply_in_place`, under a picture where the channel has them."""
        if not (picture and self.gets_pictures):
            self.reply_in_place(text, buttons, may_post)
        elif self.in_private:
            self.pop_up([])
            self.context.send(Post(to=self.player.address, text=text, buttons=buttons or [], picture=picture))
        else:
            self.post(text, buttons, picture=picture)

    def hint(self, text: Text, buttons: Keyboard | None = None) -> bool:
        """Answer nonsense. Texts cost money, and a phone may answer each by itself: so a stranger gets
        one such a day, and a player a few in a row. Returns whether it was sent."""
        player, now = self.player, self.context.now
        if self.tr.can.metered and player.is_stranger:
            if player.hinted_at is not None and now - player.hinted_at < DAY:
                return False
            player.hinted_at = now
        elif self.tr.can.metered:
            player.unanswerable += 1
            if player.unanswerable > HINTS_IN_A_ROW:
                return False
            if player.unanswerable == HINTS_IN_A_ROW:
                text = sentences(text, self.tr.say("I won't answer again until you send a command."))
        self._answer(text, buttons, may_post=False, expendable=True)
        return True

    def post(
        self,
        text: Text,
        buttons: Keyboard | None = None,
        fleeting: bool = False,
        picture: Picture | None = None,
    ) -> None:
        if to := self.group.address if self.group else self.input.group:
            named: Text | None = [f"{self.player.marked(self.name)}:"] if fleeting and self.name else None
            text = sentences(named, text)
            post = Post(
                to=to,
                topic=self.input.topic,
                text=text,
                buttons=buttons or [],
                fleeting=fleeting,
                silent=True,
                expendable=True,
                picture=picture,
            )
            self.context.send(post)

    def may_guess_code(self) -> bool:
        """If they have tried too many wrong ones, they are told so."""
        self.player.wrong_codes = self.player.recent_wrong_codes(self.context.now)
        if len(self.player.wrong_codes) < WRONG_CODES_AN_HOUR:
            return True
        self.hint(self.tr.say("That was too many wrong codes. Try again in an hour."))
        return False

    def open_private_chat(self, answers_there: bool = True) -> Text:
        """Words that ask them to open one. With `answers_there`, their input is obeyed once they have."""
        if answers_there:
            target, table = self.input.target, self.group_table
            code = self.parsed.code or (target.code if target else self.input.table or (table and table.code))
            asked, now = self.input.text.lstrip(" /"), self.context.now
            about = Target(code, "", 0) if code else None
            self.player.question = Question(asked, now, awaits="private_chat", lasts=DAY, about=about)
        return self.tr.say("Open a private chat with me and tap Start, and I can answer you there.")


def fits_pop_up(text: Text) -> bool:
    return len(plain(text)) <= POP_UP_LENGTH


def requester_of(context: Context, received: PlayerInput) -> Requester:
    """Note what the channel tells us about the sender."""
    if received.is_anonymous:
        return Requester(
            context, received, Player(received.sender, reachable=False), context.known_group(received.group)
        )
    player = context.player_at(received.sender)
    player.use_device(received.sender)
    player.note_use(received.device_kind, context.now)
    if received.name != player.name:
        player.name = clean_name(received.name) or player.name
    player.username = player.username if received.username is None else received.username
    player.language = supported_language(received.language) or player.language
    is_guess = player.linked and context.deployment.channel(received.sender).capabilities.metered
    # A phone number only hints at a zone, and must not undo what a browser of theirs has said.
    player.zone = (player.zone or received.zone) if is_guess else (received.zone or player.zone)
    if received.group is None and not player.opted_out:
        player.reachable = True
    if (group := context.known_group(received.group)) and received.group_name not in ("", group.name):
        group.name = clean_name(received.group_name)
    if group and received.circle:
        group.circle = received.circle
    return Requester(context, received, player, group)
