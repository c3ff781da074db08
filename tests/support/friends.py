"""Five simulated friends. They move some time after they are pinged, and miss a ping now and then."""

import heapq
import itertools
from dataclasses import dataclass, field
from random import Random

from engine import bots
from engine.moves import Bid, Blind, Call, Calza, Claim, Roll
from service.table.quiet import DEFAULT_HOURS, Quiet
from tests.support.memory_app import typed
from tests.support.rig import DAY, HOUR, MINUTE, at, begin_label, card_in, code_on, posts_in

BERLIN, NEW_YORK = (Quiet(zone, *DEFAULT_HOURS) for zone in ("Europe/Berlin", "America/New_York"))
MISSES_A_PING, IS_UP_AT_NIGHT = 0.1, 0.03
USUAL_DELAY, BETWEEN_CUPS = 12 * MINUTE, 8


def tap_move(user, message, move):
    if isinstance(move, Bid):
        user.tap(message, f"{move.quantity}×")
        user.tap(message, f"{' ⚀⚁⚂⚃⚄⚅'[move.face]} {move.face}")
    elif isinstance(move, Claim):
        user.tap(message, "Mia" if move.rank == 21 else str(move.rank))
    else:
        user.tap(message, {Roll(): "Roll", Call(): "Liar!", Calza(): "Calza", Blind(): "Blind re-roll"}[move])


def start_of(seed):
    """Steps of the golden ratio spread any number of games evenly round the clock."""
    return at("2027-01-12 00:00") + seed * (5**0.5 - 1) / 2 % 1 * DAY


def answers_at(now, chance, usual_delay=USUAL_DELAY):
    """None for a ping that is missed."""
    return now + chance.lognormvariate(0, 1) * usual_delay if chance.random() > MISSES_A_PING else None


def after_sleep(moment, quiet, chance):
    if quiet.covers(moment) and chance.random() > IS_UP_AT_NIGHT:
        return quiet.wakes_at(moment) + chance.uniform(5, 60) * MINUTE
    return moment


def visit(table_now, seat):
    """The turns of one visit. It ends when nothing waits but a round that its own last move began."""
    cup = None
    while (turn := table_now().turn_of(seat)) and turn.cup != cup:
        yield turn
        cup = turn.cup


@dataclass(eq=False)
class Friend:
    name: str
    quiet: Quiet
    habit: str
    user: object = None
    phone: object = None
    turns_before_silence: float = float("inf")
    acted_at: set = field(default_factory=set)
    read: int = 0
    turns_taken: int = 0
    """By hand, in this game."""

    @property
    def id(self):
        return f"sms:{self.phone.number}" if self.phone else f"tg:{self.user.id}"


@dataclass(frozen=True)
class Approach:
    """A direct message, text or mention that was not the answer to something its reader did."""

    friend: Friend
    at: float
    is_loud: bool
    is_on_turn: bool

    @property
    def is_at_night(self):
        return self.friend.quiet.covers(self.at)

    @property
    def follows_action(self):
        """Its reader did something in the quarter of an hour before, and so is known to be up."""
        return any(0 <= self.at - moment <= 15 * MINUTE for moment in self.friend.acted_at)


@dataclass(frozen=True)
class Visit:
    friend: Friend
    began: float
    ended: float


class Friends:
    def __init__(self, rig, seed):
        self.rig, self.chance, self.approaches = rig, Random(seed), []
        self.all = [
            Friend("Anna", BERLIN, "private buttons"),
            Friend("Ben", BERLIN, "types in the group"),
            Friend("Cleo", NEW_YORK, "group buttons"),
            Friend("Dave", NEW_YORK, "texts", phone=rig.twilio.phone("+12125550123", "Dave")),
            Friend("Emil", BERLIN, "private buttons"),
        ]
        self.on_telegram = [friend for friend in self.all if not friend.phone]
        self.group, *users = rig.friends(*(friend.name for friend in self.on_telegram), started=False)
        self.group.privacy_mode = True
        for friend, user in zip(self.on_telegram, users, strict=True):
            friend.user = user
            friend.acted_at.add(rig.clock.now)
            if friend.habit != "group buttons":
                user.start()
        users[0].say("/timezone Berlin", self.group)
        users[2].say("/timezone New York", self.group)
        self._agenda, self._order, self._group_read = [], itertools.count(), 0

    def play(self, options):
        """Plays one game. Returns its table, and how many seconds it took."""
        rig, (opener, *others) = self.rig, self.on_telegram
        for friend in self.all:
            friend.acted_at.add(rig.clock.now)
            friend.turns_taken = 0
        self.visits, self._visitor = [], None
        opener.user.say(f"/new {options}", self.group)
        self.code = code_on(card_in(self.group))
        for friend in others:
            friend.user.tap(card_in(self.group), "Join")
        self.all[3].phone.text(f"JOIN {self.code} Dave")
        self.all[4].turns_before_silence, self._agenda, began = self.chance.randrange(3), [], rig.clock.now
        opener.user.tap(card_in(self.group), begin_label(card_in(self.group), "cups=each" in options))

        while not (table := self._look_around()).ending:
            assert rig.clock.now - began < 30 * DAY, "the game is stuck"
            due = rig.next_due()
            if self._agenda and self._agenda[0][0] < due:
                moment, _, friend = heapq.heappop(self._agenda)
                rig.clock.now = max(rig.clock.now, moment)
                self._act(friend)
            else:
                rig.clock.now = max(rig.clock.now, due) + 0.001
                rig.settle()
        return table, rig.clock.now - began

    def read_on(self):
        """Take note of what was held back until the morning after the game."""
        self.rig.wait(DAY / 2)
        self._look_around()

    def _look_around(self):
        table, now = self.rig.table(self.code), self.rig.clock.now
        posts, self._group_read = posts_in(self.group, self._group_read), len(self.group.history)
        for seat, friend in zip(table.seats, self._seated(table), strict=True):
            if friend.phone:
                new, friend.read = (
                    [(t.sent_at, True) for t in friend.phone.inbox[friend.read :]],
                    len(friend.phone.inbox),
                )
            else:
                chat = friend.user.chat
                got = posts_in(chat, friend.read) + [
                    post for post in posts if friend.user.id in post.mentions
                ]
                new, friend.read = (
                    [(message.sent_at, not message.silent) for message in got],
                    len(chat.history),
                )
            is_on_turn = table.waits_for(friend.id)
            self.approaches += [
                Approach(friend, sent, loud, is_on_turn) for sent, loud in new if sent not in friend.acted_at
            ]
            is_expected = any(each is friend for *_, each in self._agenda)
            if is_expected or friend.turns_before_silence <= 0:
                continue
            if seat.away:
                self._expect(friend, now + self.chance.uniform(1, 6) * HOUR)
            # The prompt that ends a visit may be an edit, which is seen as a new message would be.
            elif (new or friend is self._visitor) and is_on_turn:
                self._expect(friend, answers_at(now, self.chance))
        self._visitor = None
        return table

    def _seated(self, table):
        return [next(friend for friend in self.all if friend.id == seat.player) for seat in table.seats]

    def _expect(self, friend, moment):
        if moment is not None:
            moment = after_sleep(moment, friend.quiet, self.chance)
            heapq.heappush(self._agenda, (moment, next(self._order), friend))

    def _act(self, friend):
        friend.acted_at.add(self.rig.clock.now)
        table = self.rig.table(self.code)
        seat = table.seat_of(friend.id)
        if table.seats[seat].away:
            friend.phone.text("BACK") if friend.phone else friend.user.tap(card_in(self.group), "I'm back")
            return
        friend.turns_before_silence -= table.waits_for(friend.id)
        began = self.rig.clock.now
        for n, turn in enumerate(visit(lambda: self.rig.table(self.code), seat)):
            if n:
                self.rig.wait(BETWEEN_CUPS)
                friend.acted_at.add(self.rig.clock.now)
            self._take_turn(friend, turn)
            self._visitor = friend
        self.visits.append(Visit(friend, began, self.rig.clock.now))
        if friend.name == "Ben" and table.options.rules.name == "mia" and self.chance.random() < 0.3:
            friend.user.say("/plan call 65")

    def _take_turn(self, friend, turn):
        table, is_taken = self.rig.table(self.code), False
        while (current := table.turn_of(turn.seat)) and current.number == turn.number:
            if current.auto_at:  # Their plan has this cup.
                self.rig.wait_until(current.auto_at + 0.001)
                break
            view, moves = table.cups.games[turn.cup].view(turn.seat), table.moves
            self._make(friend, bots.choose("easy", view, table.notes, self.chance))
            table, is_taken = self.rig.table(self.code), True
            assert table.moves > moves, f"{friend.name}'s move was refused"
        friend.turns_taken += is_taken

    def _make(self, friend, move):
        if friend.phone:
            friend.phone.text(typed(move).removeprefix("say ").removeprefix("bid ").upper())
        elif friend.habit == "types in the group":
            friend.user.say(f"/{typed(move)}", self.group)
        elif friend.habit == "group buttons":
            tap_move(friend.user, card_in(self.group), move)
        else:
            prompt = next(message for message in reversed(friend.user.chat.bot_messages) if message.labels)
            tap_move(friend.user, prompt, move)
