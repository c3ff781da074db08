"""The app with its records in memory and no channels: fast enough for thousands of random steps."""

import pickle
from collections import deque
from dataclasses import replace
from functools import cache
from random import Random

import msgspec

from engine.moves import Bid, Blind, Call, Calza, Claim, Roll
from service.app.context import Context
from service.app.dispatch import handle_input, handle_timer
from service.app.inputs import Envelope, PlayerInput, ReachChange
from service.app.storage import Records, next_look
from service.channels.registry import Settings, channels_for
from service.chat.deployment import Deployment
from service.chat.read_state import ReadState
from service.chat.view_context import ViewContext
from service.features import FEATURES
from service.table.marks import unmarked
from service.table.model import Table
from service.table.ruling import NoticeState
from tests.support.rig import PredictableDice, at

GROUP = "tg:-100"
_SETTINGS = Settings.model_construct(
    twilio_from_number="+12025550100", public_url="https://dicecup.example", browser=True
)
DEPLOYMENT = Deployment(channels_for(_SETTINGS, "127.0.0.1"))
DEPLOYMENT.channels["tg"].bot_name = "dicecup_bot"
_decoder = cache(msgspec.json.Decoder)


def as_sent(message):
    """The message as a sender gets it, with no marks on its names."""
    return _decoder(type(message)).decode(unmarked(msgspec.json.encode(message).decode()))


def typed(move):
    match move:
        case Claim(rank):
            return f"say {rank}"
        case Bid(quantity, face):
            return f"bid {quantity} {face}"
    return {Roll(): "roll", Call(): "liar", Blind(): "blind", Calza(): "calza"}[move]


class MemoryApp(Records):
    def __init__(self, seed):
        self.chance, self.now = Random(seed), at("2027-01-12 12:00")
        self.dice, self.histories = PredictableDice(self.chance), {}
        self.stored, self.read_states, self.delivered, self.log = {}, {}, {}, []
        self._lent = set()
        self.screens = {}
        """By address, the state of each page that is not in view."""

    def fork(self):
        return pickle.loads(pickle.dumps(self))  # Several times as fast as `deepcopy`.

    def _get(self, *key):
        self._lent.add(key)
        return self.stored.get(key)

    def table(self, code):
        return self._get(Table, code)

    def get(self, kind, record_id):
        return self._get(kind, record_id)

    def ranked(self, kind, ranking, count):
        found = [each for each in self.stored.values() if type(each) is kind and each.rank.ranking == ranking]
        self._lent.update(map(self._key, found))
        return found

    def history(self, code):
        return self.histories.get(code, [])

    def put(self, record):
        self._lent.add(self._key(record))
        self.stored[self._key(record)] = record

    def drop(self, record):
        del self.stored[self._key(record)]

    def read_state(self, code):
        return self.read_states.setdefault(code, ReadState())

    def view_context(self, table, tr):
        return ViewContext(table, tr, self.now, DEPLOYMENT, self.read_state(table.code))

    def notices(self, code):
        return self.delivered.get(code, {})

    def screen_state(self, address, now):
        return self.screens.get(address, "attended")

    def _key(self, record):
        return type(record), record.code if isinstance(record, Table) else record.id

    def tables(self):
        return [record for record in self.stored.values() if isinstance(record, Table)]

    def say(self, player, text, **details):
        return self.take(PlayerInput(sender=player, text=text, **details))

    def take(self, what):
        """Returns the messages that come of an input."""
        if isinstance(what, PlayerInput):
            inbox = what.target.code if what.target else what.group or what.sender
        else:
            inbox = what.address if isinstance(what, ReachChange) else what.group
        return self._work(lambda context: handle_input(context, inbox, Envelope("input", self.now, what)))

    def wait(self, seconds):
        """Returns the messages, each with the time that it was made."""
        end, made = self.now + seconds, []
        for _ in range(5000):
            due, code = min(self._timers(), default=(end + 1, ""))
            if due > end:
                self.now = end
                return made
            self.now = max(self.now, due + 1e-6)
            made += [
                (self.now, sent)
                for sent in self._work(lambda context, code=code: handle_timer(context, code))
            ]
        raise AssertionError(f"a timer keeps firing: {self.table(code)}")

    def _timers(self):
        yield from ((next_look(table, self.read_state(table.code)), table.code) for table in self.tables())
        timed = (record for record in self.stored.values() if type(record) in FEATURES.timers)
        yield from ((record.due_at, record.timer) for record in timed if record.due_at)

    def _work(self, first_step):
        context = Context(self, replace(DEPLOYMENT, dice=self.dice), FEATURES, self.chance, self.now)
        first_step(context)
        waiting = deque()
        while waiting := waiting + deque(context.effects.forwards):
            context.effects.forwards = []
            handle_input(context, *waiting.popleft())
        for message in context.effects.messages:
            if message.is_notice:
                of_table = self.delivered.setdefault(message.table, {})
                sent = of_table[message.turn].sent if message.turn in of_table else self.now
                of_table[message.turn] = NoticeState(sent, message.notice, self.now)
        self._save()
        self.log += context.effects.log
        for code, entry in context.effects.history:
            self.histories.setdefault(code, []).append(entry)
        self.as_queued = context.effects.messages
        return [as_sent(message) for message in self.as_queued]

    def _save(self):
        """Whatever may have changed goes through JSON, as it would in the store."""
        while self._lent:
            if record := self.stored.get(key := self._lent.pop()):
                self.stored[key] = _decoder(type(record)).decode(msgspec.json.encode(record))
