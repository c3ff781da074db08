"""The context while it works on one inbox: what it may consult, and what has come of its work."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from engine.dice import roller_from
from service.app.inputs import Envelope, Input
from service.app.records import Group, Player, Records
from service.chat.deployment import Deployment
from service.chat.messages import Message
from service.chat.narrator.audience import Asker, Reader, Room
from service.chat.sms import as_sms, split_into_texts
from service.chat.text import lines
from service.chat.translator import ENGLISH, Translator
from service.chat.view_context import ViewContext
from service.chat.views.guides import sms_notice
from service.table.events import News
from service.table.model import Table
from service.table.quiet import Quiet
from service.table.ruling import World


class LogEntry(Struct, frozen=True, omit_defaults=True):
    """One step in a table's life. It holds only what the whole table has seen."""

    input: str
    at: float
    moves: int = 0
    news: list[News] = []
    refused: str | None = None


@dataclass(slots=True)
class Context:
    records: Records
    deployment: Deployment
    chance: Random
    now: float
    outages: Sequence[tuple[float, float]] = ()
    envelope: Envelope | None = None
    """The input in hand; None while looking at the time."""
    messages: list[Message] = field(default_factory=list)
    forwards: list[tuple[str, Envelope]] = field(default_factory=list)
    log: list[tuple[str, LogEntry]] = field(default_factory=list)

    @property
    def arrived(self) -> float:
        return self.envelope.arrived if self.envelope else self.now

    def player(self, player_id: str) -> Player:
        player = self.records.player(player_id)
        if player is None:
            self.records.put(player := Player(player_id))
        return player

    def known_group(self, address: str | None) -> Group | None:
        group = self.records.group(address) if address else None
        return self.records.group(group.alias_of) if group and group.alias_of else group

    def group(self, address: str) -> Group:
        group = self.known_group(address)
        if group is None:
            self.records.put(group := Group(address))
        return group

    def tables_of(self, player: Player) -> list[Table]:
        return [table for code in player.tables if (table := self.records.table(code))]

    def tr(self, player: Player, group: Group | None = None) -> Translator:
        language = player.chosen_language or player.language or (group and group.language) or ENGLISH
        zone = player.chosen_zone or player.zone or (group and group.zone) or self.deployment.zone
        return Translator(language, self.deployment.channel(player.id).capabilities, zone)

    def group_voice(self, group: Group) -> Translator:
        return Translator(
            group.language or ENGLISH,
            self.deployment.channel(group.id).capabilities,
            group.zone or self.deployment.zone,
        )

    def ctx(self, table: Table, player: Player) -> ViewContext:
        return ViewContext(table, self.tr(player, self.known_group(table.group)), self.now)

    def reader(self, player_id: str, group: Group | None) -> Reader:
        player = self.records.player(player_id) or Player(player_id)
        tr, hours = self.tr(player, group), player.quiet_hours
        return Reader(
            player_id,
            tr,
            reachable=bool(player.reachable),
            in_group=group is not None and group.id in player.groups,
            quiet=Quiet(tr.zone, *hours) if tr.zone and hours else None,
        )

    def room(self, table: Table, asker: Asker | None = None) -> Room:
        group = self.known_group(table.group)
        readers = {player: self.reader(player, group) for player in table.players()}
        if not table.options.keeps_quiet_hours:
            readers = {player: replace(reader, quiet=None) for player, reader in readers.items()}
        audience = Reader(group.address, self.group_voice(group)) if group else None
        return Room(self.now, self.deployment, readers, audience, asker)

    def world(self, table: Table) -> World:
        group = self.known_group(table.group)
        return World(
            self.now,
            roller_from(self.chance),
            self.chance,
            lambda player: self.reader(player, group).quiet,
            self.outages,
            self.records.told(table.code),
            self.deployment.thinking_time,
        )

    def forward(self, code: str, what: Input) -> None:
        """Append to a table's inbox, in the same step that takes the input in hand from this one."""
        cause = self.envelope.id if self.envelope else f"clock:{self.now}"
        self.forwards.append((code, Envelope(cause, self.arrived, what)))

    def send(self, *messages: Message) -> None:
        for message in messages:
            self.messages += (
                self._as_texts(message)
                if self.deployment.channel(message.to).capabilities.metered
                else [message]
            )

    def _as_texts(self, message: Message) -> list[Message]:
        player, text = self.records.player(message.to) or Player(message.to, welcomed=True), message.text
        if player.opted_out:
            return []
        if not player.welcomed:
            player.welcomed, text = True, lines(sms_notice(self.tr(player)), text)
            message = replace(message, perishable=False)
        *firsts, last = split_into_texts(as_sms(text)) or [""]
        earlier = [
            replace(message, text=[body], buttons=[], is_notice=False, is_nudge=False) for body in firsts
        ]
        return [*earlier, replace(message, text=[last], buttons=[])]
