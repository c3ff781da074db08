"""What the work on one inbox may consult, and where its effects are collected."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING

from msgspec import Struct, field
from msgspec.structs import replace

from service.app.effects import Effects
from service.app.inputs import Envelope, Input, SeatSignal, TableSignal
from service.app.records import Device, Group, Player
from service.app.storage import Records, person_at
from service.chat.addresses import channel_of
from service.chat.deployment import Deployment
from service.chat.messages import Card, Message, Popup, TakeBack, Unlinked
from service.chat.narrator.audience import DeviceState, Reader, Recipient
from service.chat.narrator.where import reader_at
from service.chat.sms import as_sms, split_into_texts
from service.chat.text import Span, bold, has_mention, lines
from service.chat.translator import ENGLISH, Translator
from service.chat.view_context import ViewContext
from service.chat.views.guides import sms_notice
from service.table.commands import Signal
from service.table.history import Entry
from service.table.marks import marked, unmarked
from service.table.model import Table
from service.table.opening import identify_players
from service.table.quiet import Quiet
from service.table.ruling import Outages

if TYPE_CHECKING:
    from service.app.feature import Features


class Context(Struct):
    records: Records
    deployment: Deployment
    features: "Features"
    chance: Random
    now: float
    outages: Mapping[str, Outages] = {}
    """By channel prefix. Those of the whole service are under the empty one."""
    envelope: Envelope | None = None
    """The input in hand; None when a timer has fired."""
    effects: Effects = field(default_factory=Effects)
    proven_until: Mapping[str, float] = {}
    """For a timer: up to when each watched channel is known to have brought us all of its input."""

    @property
    def arrived(self) -> float:
        return self.envelope.arrived if self.envelope else self.now

    def known_player_at(self, address: str) -> Player | None:
        return person_at(self.records, address)

    def player_at(self, address: str) -> Player:
        if player := self.known_player_at(address):
            return player
        first = self.records.player(address)
        player = (
            Player(first.plays_as, linked=[Device(address)]) if first and first.plays_as else Player(address)
        )
        if trace := self.trace_at(address):
            self.records.drop(trace)
            player = replace(trace.trace(player.id, self.now), linked=player.linked)
            # Only a restore leaves any of these.
            player.mutes_all, player.muted = trace.mutes_all, trace.muted
            player.former_handles = trace.former_handles
        self.records.put(player)
        return player

    def trace_at(self, address: str) -> Player | None:
        """What is left of a player who was forgotten, or of a stranger who opted out."""
        hashed = self.deployment.hashed(address)
        trace = self.records.player(hashed)
        if trace is None and (old := self.records.player(self.deployment.format_2_hash(address))):
            self.records.drop(old)
            self.records.put(trace := replace(old, id=hashed))
        return trace

    def has_opted_out(self, address: str) -> bool:
        if player := self.known_player_at(address):
            return player.opted_out if address == player.address else player.device(address).opted_out
        trace = self.trace_at(address)
        return trace is not None and trace.opted_out

    def player(self, player_id: str) -> Player:
        player = self.records.player(player_id)
        if player is None:
            self.records.put(player := Player(player_id))
        return player

    def voice_of(self, player: Player) -> str:
        """All that the player may be muted under, joined by commas: their handles, and format 2's hash."""
        return ",".join([*player.handles, self.deployment.format_2_hash(player.id)])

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

    def history(self, code: str) -> list[Entry]:
        return [*self.records.history(code), *(entry for of, entry in self.effects.history if of == code)]

    def story(self, table: Table) -> Sequence[Entry]:
        """All that is known of a game. One begun in format 1 has no history, but only its latest news."""
        return self.history(table.code) if table.seeds else self.records.read_state(table.code).story

    def translator(self, player: Player, group: Group | None = None, address: str = "") -> Translator:
        """For their device at that address, or else the one used last."""
        return Translator(
            player.chosen_language or player.language or (group and group.language) or ENGLISH,
            self.deployment.channel(address or player.address).capabilities,
            self._zone_of(player, group),
            bool(player.chosen_zone or player.zone),
            len(player.tables),
        )

    def lacks_zone(self, player_id: str, group: Group | None) -> bool:
        """Whether the player wants quiet hours, and has none because no time zone is known."""
        player = self.records.player(player_id)
        return bool(player and player.quiet_hours and self._zone_of(player, group) is None)

    def quiet_of(self, player_id: str, group: Group | None) -> Quiet | None:
        player = self._person(player_id)
        zone, hours = self._zone_of(player, group), player.quiet_hours
        return Quiet(zone, *hours) if zone and hours else None

    def _zone_of(self, player: Player, group: Group | None) -> str | None:
        return player.chosen_zone or player.zone or (group and group.zone) or self.deployment.zone

    def _person(self, player_id: str) -> Player:
        player = self.records.player(player_id) or Player(player_id)
        if player.plays_as and not player.linked:  # It has just been linked, and has yet to give up its seat.
            return self.known_player_at(player_id) or player
        return player

    def group_translator(self, group: Group) -> Translator:
        can = self.deployment.channel(group.address).capabilities
        return Translator(
            group.language or ENGLISH, can, group.zone or self.deployment.zone, is_own_zone=False
        )

    def identify_seats(self, table: Table) -> None:
        """Give each seat its player's `uid`, with which views mark the name."""
        if table.duel and table.duel.player and not table.duel.uid:
            self.player(table.duel.player)  # Whoever is challenged may have no record yet.
        identify_players(table, self._uid_of)

    def _uid_of(self, player_id: str) -> str:
        player = self.records.player(player_id)
        return player.own_uid() if player else ""

    def view_context(self, table: Table, player: Player) -> ViewContext:
        self.identify_seats(table)
        group = self.known_group(table.group)
        ctx = self.view_in(self.translator(player, group), table, player)
        ctx.group_name = group.name if group else ""
        return ctx.for_seat(table.seat_of(player.id))

    def view_in(self, tr: Translator, table: Table, reader: Player | None = None) -> ViewContext:
        """The table in that wording, and from no seat. It leaves out the talk that the reader has muted."""
        read_state, hears = self.records.read_state(table.code), reader.hears if reader else bool
        return ViewContext(
            table, tr, self.now, self.deployment, read_state, additions=self.features.additions, hears=hears
        )

    def is_texted(self, player_id: str) -> bool:
        """Whether the player's turns are told by SMS, whichever device they took their seat with."""
        player = self.records.player(player_id)
        address = self.recipient(player_id, None).address if player and player.linked else player_id
        return self.deployment.channel(address).capabilities.metered

    def has_screen(self, player_id: str) -> bool:
        """Whether a device of theirs draws the table."""
        player = self.records.player(player_id)
        if not (player and player.linked):
            return self.deployment.channel(player_id).capabilities.draws_board
        return any(self.deployment.channel(each.address).capabilities.draws_board for each in player.linked)

    def reader(
        self,
        player_id: str,
        group: Group | None,
        is_acting: bool = False,
        is_awake: bool = False,
        keeps_quiet_hours: bool = True,
    ) -> Reader:
        """The player's devices, as the narrator sees them. Whoever `is_acting` is told at the one in hand."""
        player = self._person(player_id)
        hours = player.quiet_hours if keeps_quiet_hours else None
        if not player.linked:
            return reader_at(
                [self._recipient_at(player, player.id, player.reachable, group, hours, is_awake)]
            )
        devices = [
            replace(
                self._recipient_at(player, each.address, each.reachable, group, hours, is_awake),
                state="attended" if is_acting else self._state(each),
            )
            for each in (player.devices if is_acting else _by_preference(player))
        ]
        return reader_at(devices, in_hand=is_acting)

    def recipient(self, player_id: str, group: Group | None, is_acting: bool = False) -> Recipient:
        """The device that the player's turns are told at."""
        return self.reader(player_id, group, is_acting).rung_at

    def _state(self, device: Device) -> DeviceState:
        if device.missed_notice:
            return "unattended"
        is_screen = self.deployment.channel(device.address).capabilities.draws_board
        return self.records.screen_state(device.address, self.now) if is_screen else "attended"

    def _recipient_at(
        self,
        player: Player,
        address: str,
        reachable: bool | None,
        group: Group | None,
        hours: tuple[int, int] | None,
        is_awake: bool,
    ) -> Recipient:
        tr, in_group = self.translator(player, group, address), False
        if group and group.id in player.groups:
            channel = self.deployment.channel(group.id)
            # An inline message rings nobody and scrolls away, so their own chat tells them all.
            in_group = channel_of(address) == channel.prefix and not (
                reachable and channel.is_inline(group.id)
            )
        return Recipient(
            address,
            tr,
            reachable=bool(reachable),
            in_group=in_group,
            quiet=Quiet(tr.zone, *hours) if tr.zone and hours else None,
            is_awake=is_awake,
            hears=player.hears if player.mutes_all or player.muted else bool,
            taught=player.taught,
            has_played=player.has_played,
        )

    def forward(self, code: str, what: Input) -> None:
        """Append to a table's inbox, in the same step that takes the input in hand from this one."""
        cause = self.envelope.id if self.envelope else f"clock:{self.now}"
        self.effects.forwards.append((code, Envelope(cause, self.arrived, what)))

    def signal_seats(self, codes: Iterable[str], player: Player, signal: Signal, name: str = "") -> None:
        for code in codes:
            self.forward(code, SeatSignal(player=player.id, signal=signal, name=name))

    def signal_tables(self, tables: Iterable[Table], signal: Signal) -> None:
        for table in tables:
            self.forward(table.code, TableSignal(signal=signal))

    def clear_screens(self, devices: Iterable[Device]) -> None:
        """Have those of the devices that draw the table drop all that they show."""
        for device in devices:
            if self.deployment.channel(device.address).capabilities.draws_board:
                self.send(Unlinked(to=device.address, text=[]))

    def send(self, *messages: Message) -> None:
        for message in messages:
            channel = self.deployment.channel(message.to)
            if not channel.is_group(message.to):
                message = self._for_its_reader(message)
            elif channel.is_inline(message.to) and not isinstance(message, Card):
                continue  # Nothing can be posted there.
            elif has_mention(message.text):
                message = replace(message, text=[self._mentioning(each, message.to) for each in message.text])
            if channel.capabilities.metered and not isinstance(message, TakeBack):
                self.effects.messages += self._as_texts(message)
            else:
                self.effects.messages.append(message)

    def _for_its_reader(self, message: Message) -> Message:
        """A private message, tied to the person whose address it is now."""
        if type(message) in (Popup, Unlinked) or not (reader := self.known_player_at(message.to)):
            return message
        has_fallback = (message.is_notice or message.is_nudge) and len(reader.linked) > 1
        return replace(message, reader=reader.handle, has_fallback=has_fallback)

    def _mentioning(self, piece: str | Span, group: str) -> str | Span:
        """A mention is made to name the person's device in that group. Name and address can be erased."""
        if isinstance(piece, str) or piece.style != "mention":
            return piece
        person = self.known_player_at(piece.ref) or Player(piece.ref)
        name = person.marked(unmarked(piece.text))
        for address in (each.address for each in person.devices):
            if channel_of(address) == channel_of(group):
                return Span(name, "mention", marked(address, self.deployment.hashed(address)))
        return bold(name)

    def _as_texts(self, message: Message) -> list[Message]:
        player, text = self.known_player_at(message.to) or Player(message.to, welcomed=True), message.text
        if self.has_opted_out(message.to):
            return []
        if not player.device(message.to).welcomed:
            player.change_device(message.to, welcomed=True)
            text = lines(sms_notice(self.translator(player, address=message.to)), text)
            message = replace(message, perishable=False, expendable=False, is_first_text=True)
        *firsts, last = split_into_texts(as_sms(text)) or [""]
        if firsts:
            # A backlog keeps only the latest expendable message, which would be the end without its start.
            message = replace(message, expendable=False)
        earlier = [
            replace(message, text=[body], buttons=[], is_notice=False, is_nudge=False) for body in firsts
        ]
        return [*earlier, replace(message, text=[last], buttons=[])]


def _by_preference(player: Player) -> list[Device]:
    """The device chosen for notices, and then the one used last. A Mini App stands just before its chat."""
    devices = sorted(player.devices, key=lambda each: each.address != player.notified_at)
    places = {each.address: n for n, each in enumerate(devices)}
    return sorted(
        devices, key=lambda each: min(places[each.address], places.get(each.part_of or "", 99) - 0.5)
    )
