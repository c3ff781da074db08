"""What one seat is told in private. All that it is owed goes into one message: a letter."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.events import BidPlaced, Claimed, Dealt, KnockedOut, Penalised, Rolled
from service.chat.addresses import BROWSER, channel_of
from service.chat.buttons import Keyboard
from service.chat.messages import Card, Message, Post, Secret
from service.chat.readers import Asker, Reader, Room
from service.chat.text import Text, bold, lines, paragraphs, sentences
from service.chat.texting import with_catch_up
from service.chat.views import card, lobby, private
from service.chat.views.games import claim_label
from service.chat.views.recap import recap, recap_keyboard
from service.chat.views.scene import Scene
from service.chat.views.story import ends_round, story_line
from service.table.events import (
    AskedAgain,
    CameBack,
    FellAsleep,
    Finished,
    News,
    Nudge,
    Paused,
    Refused,
    Repeated,
    Seated,
    TableEvent,
    TimedOut,
    TurnNotice,
    Voted,
)
from service.table.model import Table
from service.table.quiet import Quiet

STORY_TOLD = 12


def to_seat(table: Table, seat: int, events: Sequence[TableEvent], room: Room) -> list[Message]:
    reader = room.players[table.seats[seat].player or ""]
    if not reader.reachable:
        table.telling.heard[seat] = table.telling.total
        table.telling.owed.pop(seat, None)
        return []
    asker = room.asker if room.asker and room.asker.player == reader.address else None
    letter = _Letter(Scene(table, reader.voice, room.now, room.players), seat, reader, asker, events, room)
    return letter.in_lobby() if table.game is None and not table.ending else letter.in_game()


@dataclass
class _Letter:
    scene: Scene
    seat: int
    reader: Reader
    asker: Asker | None
    events: Sequence[TableEvent]
    room: Room

    @property
    def table(self) -> Table:
        return self.scene.table

    @property
    def answer(self) -> Text:
        return self.asker.answer if self.asker else []

    @property
    def wants_table(self) -> bool:
        return self.asker is not None and self.asker.wants_table

    @property
    def follows_group(self) -> bool:
        """The group tells them the news. Someone who writes to us in private hears the outcome there too."""
        return self.reader.in_group and not (self.asker and self.asker.in_private)

    @property
    def quiet(self) -> Quiet | None:
        # A screen disturbs nobody, and whoever wrote to us is awake.
        return None if self.asker or self.reader.voice.medium == "screen" else self.reader.quiet

    @property
    def sleeps(self) -> bool:
        return self.quiet is not None and self.quiet.covers(self.room.now)

    def in_lobby(self) -> list[Message]:
        scene, voice, to, code = self.scene, self.reader.voice, self.reader.address, self.table.code
        joined = [event.seat for event in self.events if isinstance(event, Seated)]
        is_new = self.seat in joined or self.wants_table
        text = self.answer
        if others := [seat for seat in joined if seat != self.seat]:
            # A text costs money, so only whoever is gathering the table hears of each arrival.
            gathers = voice.by_text and self.seat == 0 and not self.table.group and not self.sleeps
            if not text and (gathers or voice.medium == "screen"):
                arrival = voice.say("{name} joins table {code}.", name=scene.name(others[0]), code=code)
                text = sentences(arrival, lobby.next_step(scene) if gathers else None)
        in_full = (
            lobby.lobby_text(scene, self.room.venue, voice.zone is None) if self.events or is_new else []
        )
        # A browser draws the lobby from its board.
        if voice.medium != "chat" and is_new and channel_of(to) != BROWSER:
            text = lines(text, in_full)
        messages: list[Message] = [Post(to=to, table=code, text=text)] if text else []
        changed = any(not isinstance(event, Refused) for event in self.events)
        if voice.medium == "chat" and (self.wants_table or (changed and not self.reader.in_group)):
            buttons = lobby.lobby_keyboard(scene, self.room.venue, in_group=False)
            messages.append(Card(to=to, table=code, text=in_full, buttons=buttons, fresh=is_new, silent=True))
        return messages

    def in_game(self) -> list[Message]:
        telling, now = self.table.telling, self.room.now
        owed = telling.owed.get(self.seat)
        if not self._has_something_to_say() and (owed is None or owed > now):
            if (
                self.follows_group
                and owed is None
                and not self.sleeps
                and not self.table.seats[self.seat].away
            ):
                telling.heard[self.seat] = telling.total
            return []
        if (later := self._held_until()) is not None:
            telling.owed[self.seat] = later
            return []
        messages = [*self._closed_lobby(), *self._write()]
        telling.heard[self.seat] = telling.total
        telling.owed.pop(self.seat, None)
        return messages

    @cached_property
    def _unheard(self) -> list[News]:
        telling = self.table.telling
        count = telling.total - telling.heard.get(self.seat, 0)
        return telling.story[-count:] if count else []

    @cached_property
    def _ping(self) -> TurnNotice | Nudge | None:
        return next(
            (e for e in self.events if isinstance(e, TurnNotice | Nudge) and e.seat == self.seat), None
        )

    @cached_property
    def _has_new_dice(self) -> bool:
        if self.table.ending or self.table.seats[self.seat].away:
            return False
        dealt = Rolled(self.seat) in self.events or any(isinstance(event, Dealt) for event in self._unheard)
        return dealt and bool(self.scene.view(self.seat).dice)

    @cached_property
    def _on_turn(self) -> bool:
        table = self.table
        return (
            table.status == "playing"
            and table.waits_for(self.reader.address)
            and not table.seats[self.seat].away
        )

    @cached_property
    def _gets_prompt(self) -> bool:
        asks_anew = (Rolled(self.seat), CameBack(self.seat))
        is_due = any(isinstance(event, Repeated) or event in asks_anew for event in self.events)
        return self._on_turn and bool(self._ping or self.wants_table or is_due)

    @cached_property
    def _personal_news(self) -> list[News]:
        """What a player must not miss, even if they follow the rest in the group or pay for every text."""
        return list(filter(self._is_personal, self._unheard))

    def _is_personal(self, event: News) -> bool:
        match event:
            case AskedAgain():
                return event.claimant == self.seat
            case Voted() if self.reader.voice.by_text and self.seat in self.table.present_humans():
                # Their turn, which would bring the news, may be the very thing that is stuck.
                opened = (vote for vote in self.table.votes if vote.voters == [event.seat])
                return self.seat not in (event.seat, event.target) and any(opened)
        return event in (TimedOut(self.seat), Penalised(self.seat), KnockedOut(self.seat), Paused(None))

    def _has_something_to_say(self) -> bool:
        if self.answer or self.wants_table or self._gets_prompt:
            return True
        if self.follows_group:
            missed_a_round = self.sleeps and any(map(ends_round, self._unheard))
            is_playing = self.table.lives[self.seat] and not self.table.seats[self.seat].away
            timed_out = any(not isinstance(event, KnockedOut) for event in self._personal_news)
            return self._has_new_dice or timed_out or bool(missed_a_round and is_playing)
        # A text cannot arrive silently, and after three of them the last call has said what a timeout brings.
        by_text = self.reader.voice.by_text
        if Finished() in self.events or any(
            not (by_text and isinstance(e, TimedOut)) for e in self._personal_news
        ):
            return True
        if self.asker or self.reader.voice.medium == "screen":
            return bool(self._unheard)
        return bool(self._unheard) and not by_text and not self.table.seats[self.seat].away

    def _held_until(self) -> float | None:
        if self.quiet and self.sleeps:
            return self.quiet.wakes_at(self.room.now)
        turn = self.table.turn
        if turn is None or turn.auto_at is None or self.table.status != "playing":
            return None
        if self.answer or self.wants_table or self.reader.voice.medium == "screen":
            return None
        # A run of automatic moves is told as one. Whoever has just moved would notice a pause, though,
        # and could tell from it that the next player has a plan.
        next_seat = self.table.seats[turn.seat]
        return None if self.asker and next_seat.player and not next_seat.away else turn.auto_at

    def _closed_lobby(self) -> list[Message]:
        """Take the buttons off a private lobby card."""
        was_lobby = self.table.game is None or any(
            isinstance(e, Dealt) and e.round == 1 for e in self._unheard
        )
        if self.reader.voice.medium != "chat" or self.reader.in_group or not was_lobby:
            return []
        return [
            Card(to=self.reader.address, table=self.table.code, text=card.heading(self.scene), is_last=True)
        ]

    def _write(self) -> list[Message]:
        table, voice = self.table, self.reader.voice
        story = self._story()
        closing, buttons = self._closing(bool(story))
        if voice.by_text:
            text = with_catch_up(self.answer, story, closing)
        elif voice.medium == "screen":
            # A screen keeps the table's talk apart from what only its owner may see.
            talk = [*story, closing] if table.ending else story
            public: list[Message] = [
                Post(to=self.reader.address, table=table.code, text=t) for t in talk if t
            ]
            text = paragraphs(self.answer, None if table.ending else closing)
            return [*public, self._secret(text, [], False)] if text else public
        else:
            text = paragraphs(self.answer, _as_paragraphs(story), closing)
        return [self._secret(text, buttons, bool(story or self.answer or self._has_new_dice))] if text else []

    def _story(self) -> list[Text]:
        news, owed, quiet = self._unheard, self.table.telling.owed.get(self.seat), self.reader.quiet
        slept = owed is not None and quiet is not None and quiet.covers(owed - 1)
        if (
            self.follows_group
            and not (slept and any(map(ends_round, news)))
            and CameBack(self.seat) not in news
        ):
            news = self._personal_news
        prompt_follows = self._gets_prompt and self.reader.voice.medium != "screen"
        if prompt_follows and news and isinstance(news[-1], Claimed | BidPlaced | Dealt):
            # The prompt itself names the round and the standing claim.
            news = news[:-1]
        outdated = (CameBack(self.seat), None if self.table.status == "asleep" else FellAsleep())
        told = (self._line(event) for event in news if event not in outdated)
        return [line for line in told if line][-STORY_TOLD:]

    def _line(self, event: News) -> Text | None:
        voice = self.reader.voice
        if (
            self.asker
            and event in self.events
            and isinstance(event, Claimed | BidPlaced)
            and event.seat == self.seat
        ):
            return voice.say("You say {claim}.", claim=bold(claim_label(voice, event)))
        return story_line(self.scene, event)

    def _closing(self, has_story: bool) -> tuple[Text, Keyboard]:
        scene, seat, table = self.scene, self.seat, self.table
        if table.ending:
            was_told = Finished() not in self.events and seat not in table.telling.owed
            return ([], []) if was_told and not self.wants_table else (recap(scene), recap_keyboard(scene))
        if self._gets_prompt:
            nudge = self._ping if isinstance(self._ping, Nudge) else None
            return private.prompt(scene, seat, self._tells_claim(), nudge), private.prompt_keyboard(scene)
        away = table.seats[seat].away
        if self.wants_table:
            return private.status(scene, seat), card.table_buttons(scene, away, with_dice=False)
        if away:
            back = scene.button(scene.voice.words("I'm back"), "back", "success")
            hint = scene.voice.say("/back takes your seat at table {code} again.", code=table.code)
            return (hint, [[back]]) if TimedOut(seat) in self._unheard else ([], [])
        waiting = private.waiting_line(scene) if has_story and scene.voice.medium != "screen" else None
        return lines(waiting, private.dice_report(scene, seat) if self._has_new_dice else None), []

    def _tells_claim(self) -> bool:
        if not self.scene.hides_claims:
            return True
        listened = self.table.telling.listened
        is_due = isinstance(self._ping, TurnNotice) or any(isinstance(e, Repeated) for e in self.events)
        if is_due and self.seat not in listened:
            listened.append(self.seat)
            return True
        return False

    def _secret(self, text: Text, buttons: Keyboard, outlives_turn: bool) -> Secret:
        is_asked = any(isinstance(event, AskedAgain | Paused) for event in self._personal_news)
        is_urgent = self._ping is not None or is_asked or Finished() in self.events
        return Secret(
            to=self.reader.address,
            table=self.table.code,
            turn=self.table.turn_number,
            text=text,
            buttons=buttons,
            silent=not (is_urgent or self.answer),
            perishable=self._gets_prompt and (self.reader.voice.by_text or not outlives_turn),
            is_notice=isinstance(self._ping, TurnNotice),
            is_nudge=isinstance(self._ping, Nudge),
            quiet=self.quiet,
        )


def _as_paragraphs(story: list[Text]) -> Text:
    """One line an event, with air around those that take several."""
    text: Text = []
    for before, line in zip([None, *story], story, strict=False):
        if before is not None:
            text.append("\n\n" if "\n" in before or "\n" in line else "\n")
        text += line
    return text
