"""Devices are linked, unlinked, recycled, blocked, silenced, forgotten and restored at random.

A model says whose each address is. No dice may go to any other, and nothing erased may stay in the store.
"""

from itertools import count
from random import Random

import pytest

from service.app.storage import person_at
from service.chat.messages import Board, Secret
from service.chat.text import plain
from service.store import keys
from service.store.importing import restore
from tests.support.browser import Visitor
from tests.support.rig import MINUTE
from tests.support.stored import lasting_keys_holding, take_export


class Town:
    """A person is their name. Each plays at a table of their own, against one friend who has a browser."""

    def __init__(self, rig, seed):
        self.rig, self.chance, self.friend = rig, Random(seed), Visitor(rig, "Friend")
        phones = [rig.twilio.phone(f"+1202555012{n}") for n in range(4)]
        users = [rig.telegram.user("Someone") for _ in range(2)]
        pages = [Visitor(rig) for _ in range(2)]
        self.say = {
            **{f"sms:{each.number}": each.text for each in phones},
            **{f"tg:{each.id}": each.say for each in users},
            **{each.player: lambda text, page=each: page.post(text=text) for each in pages},
        }
        self.owner, self.owner_of_table, self.stopped, self.erased = {}, {}, set(), set()
        self.names, self.backup = (f"Zed{n}x" for n in count()), None
        self.dice_sent, self.leaks = 0, []
        for lane in ("sms", "tg", "web"):
            self._watch(rig.send_loop.senders[lane])

    def _watch(self, sender):
        send = sender.send_with

        async def watched(message, memos):
            outcome = await send(message, memos)
            has_dice = message.dice if isinstance(message, Board) else isinstance(message, Secret)
            if has_dice and outcome.kind == "sent" and message.to != self.friend.player:
                self.dice_sent += 1
                is_owners = self.owner.get(message.to, "nobody") == self.owner_of_table.get(message.table)
                if not is_owners or message.to in self.stopped:
                    self.leaks.append(message)
            return outcome

        sender.send_with = watched

    def stored_at(self, address):
        return person_at(self.rig.store.directory.records(), address)

    def devices(self, name):
        return [address for address, owner in self.owner.items() if owner == name]

    def speaker(self, name):
        """A device of theirs that may link and unlink the others, if one is in use."""
        own = self.devices(name)
        usable = [each for each in own if not is_phone(each)] or own
        return self.pick([each for each in usable if each not in self.stopped])

    def pick(self, options):
        return self.chance.choice(options) if options else None

    def take_up(self, name):
        """A free device, which is theirs from now on."""
        if address := self.pick([each for each in self.say if each not in self.owner]):
            if is_phone(address):
                self.say[address]("START")
            self.stopped.discard(address)
            self.erased.discard(address)
            self.owner[address] = name
        return address

    def give_up(self, address):
        del self.owner[address]
        self.erased.add(address)

    def arrive(self):
        if address := self.take_up(name := next(self.names)):
            self.say[address](f"/name {name}")
            self.play(name, address)

    def play(self, name, address):
        if address in self.stopped:
            return
        say, rig, player = self.say[address], self.rig, self.stored_at(address)
        if not player.tables:
            say("/mia quiet=off")
            [code] = self.stored_at(address).tables
            self.owner_of_table[code], rig.chance.opener = name, 0
            self.friend.say(f"/join {code}")
            say("/shake " + name)
            say("/begin")
            return
        table = rig.table(player.tables[0])
        move = "roll" if table.game.claims and len(table.game.claims) < 2 else "liar"
        for text in (move, "say 65"):
            (say if table.waits_for(player.id) else self.friend.say)(f"/{text} {table.code}")

    def play_in_an_outage(self, name, address):
        self.rig.twilio.fail_next(503, to=address.removeprefix("sms:"))
        self.play(name, address)
        if address not in self.stopped:
            self.say[address]("/status")

    def link(self, name, address):
        if (own := self.speaker(name)) and (new := self.take_up(name)):
            self.say[own]("/link")
            self.say[new](f"LINK {self.stored_at(own).link_code}")
            self.say[own]("/link yes")
            assert self.stored_at(new).chosen_name == name

    def unlink(self, name, address):
        if len(self.devices(name)) > 1 and (own := self.speaker(name)):
            self.give_up(address)
            self.say[own](f"/unlink {self.stored_at(address).device(address).number}")

    def recycle(self, name, address):
        """The number passes to a stranger, who says so, or wants to be rid of us."""
        if not is_phone(address):
            return
        is_last = len(self.devices(name)) == 1
        self.give_up(address)
        if is_last or address in self.stopped or self.chance.random() < 0.5:
            self.stopped.add(address)
            self.say[address]("STOP")
            self.say[address]("forget me")
            self.erased |= {name} if is_last else set()
        else:
            self.say[address]("Sorry, wrong number")

    def opt_out(self, name, address):
        if is_phone(address):
            self.stopped ^= {address}
            self.say[address]("STOP" if address in self.stopped else "START")

    def block(self, name, address):
        self.rig.store.blocks.block(address)
        for each in self.devices(name):
            self.say[each]("/chat unwelcome")
        assert not any("unwelcome" in plain(line.text) for line in self.friend.update.lines)
        assert self.rig.store.blocks.unblock(self.pick(self.devices(name)))

    def forget(self, name, address):
        """They ask on one device after another, until it is done."""
        for each in self.devices(name):
            if is_phone(each):
                self.give_up(each)
            self.say[each]("/forget all")
            if not any(map(self.stored_at, self.devices(name))):
                break
        for each in self.devices(name):
            self.give_up(each)
        self.erased.add(name)

    def restore(self, name, address):
        if self.backup is None:
            self.backup = take_export(self.rig.store)
            return
        refused, before = self.rig.telegram.refusals, len(self.rig.telegram.refusals)
        restore(self.rig.store, self.backup, before_replacing=lambda: None)
        self.rig.store.heartbeat.beat("worker")
        self.rig.store.redis.hdel(keys.HEARTBEAT, "up_until", "worker")  # Or the clock's leaps are outages.
        self.rig.wait(MINUTE)
        # The backup cannot know that a prompt has lost its buttons since, so they are taken off once more.
        refused[before:] = [call for call in refused[before:] if not took_off_no_buttons(call)]
        # What was linked since the backup is lost. Nothing that the store says gives an address an owner.
        known = {each: player.chosen_name for each in self.owner if (player := self.stored_at(each))}
        self.owner = {each: owner for each, owner in self.owner.items() if known.get(each) == owner}
        self.backup = None

    def check(self, *_):
        self.rig.wait(20 * MINUTE)
        assert lasting_keys_holding(self.rig, *self.erased) == []

    def step(self):
        if len(set(self.owner.values())) < 2:
            self.arrive()
        address = self.pick(list(self.owner))
        parting = [self.unlink, self.recycle, self.opt_out, self.forget]
        others = [self.play, self.link, self.link, self.restore]
        action = self.chance.choice([*parting, *others * 2, self.recycle, self.block, self.check])
        if action in parting and is_phone(address):
            self.play_in_an_outage(self.owner[address], address)  # So that dice are waiting for it.
        action(self.owner[address], address)
        self.rig.wait(self.chance.choice([0, MINUTE]))
        assert not self.leaks


def took_off_no_buttons(call):
    takes_off = call.method == "editMessageReplyMarkup" and "reply_markup" not in call.params
    return takes_off and "not modified" in call.error


def is_phone(address):
    return address.startswith("sms:")


@pytest.mark.parametrize("seed", [1])
def test_dice_go_to_their_owner_alone_and_nothing_erased_stays(new_rig, seed):
    with new_rig(browser=True, seed=seed) as rig:
        town = Town(rig, seed)
        for _ in range(60):
            town.step()
        town.check()
        assert not town.leaks and town.dice_sent > 10 and town.erased
