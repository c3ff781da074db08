"""The one way back from a loss of data, be it an import, a failover or a restart of Redis.

Whoever notices the loss notes the moment that the store is at, in `keys.RESTORING`. From then on no timer
fires, no message is sent, and input that arrived after that moment waits. The `advance` job takes the steps
below, each once all that came before it has been worked on:

1. The input that was waiting in the restored store is applied, as it was the first time.
2. The withdrawals that the store had known and lost are applied again (service/app/withdrawals.py),
   and each feature's `on_restore` runs.
3. Every open table gets `Signal.RESTORED`, and deals its rounds again.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import cast

from msgspec.structs import replace

from service.app.inputs import Envelope, Input, TableSignal, Withdrawal
from service.app.withdrawals import muted_in_format_2
from service.chat.deployment import Deployment, is_hashed
from service.store import keys, withdrawals
from service.store.codec import short_id, write_envelope
from service.store.store import Store
from service.table.commands import Signal

_TABLES_AT_ONCE = 1000
_SILENCING = ("opted_out", "forgotten", "unlinked")
"""After these, nothing that the restored store has queued for the address may go."""


def take_next_step(store: Store, deployment: Deployment) -> None:
    """For when the inputs of the last step have all been worked on. Several workers may try at once."""
    stored = cast(dict[bytes, bytes], store.redis.hgetall(keys.RESTORING))
    state = {name.decode(): value.decode() for name, value in stored.items()}
    if not state:
        return
    at, step, after = float(state["at"]), state.get("step", ""), state["after"]
    listed: Sequence[Withdrawal] = ()
    owed: Sequence[Withdrawal] = ()
    inputs: Sequence[tuple[str, Input]] = ()
    next_step = next_after = ""
    signal = TableSignal(signal=Signal.RESTORED, at=at)
    if step == "":
        listed = withdrawals.owed(store.redis)
        owed = list(_with_addresses(store, deployment, listed))
        known_as = muted_in_format_2(store.directory.players(), deployment)
        last_first: list[Input] = [signal, *reversed(owed), *known_as]
        inputs, next_step = [(keys.WITHDRAWALS_INBOX, each) for each in last_first], "tables"
    elif step == "tables":
        tables = list(islice(store.directory.tables(after), _TABLES_AT_ONCE))
        inputs = [(table.code, signal) for table in tables if not table.ending]
        next_step, next_after = ("tables", tables[-1].code) if len(tables) == _TABLES_AT_ONCE else ("end", "")
    store.scripts.run(
        "recover",
        id=state.get("id", ""),
        step=step,
        after=after,
        inputs=[(inbox, write_envelope(Envelope(f"own:{short_id()}", at, what))) for inbox, what in inputs],
        silenced=[each.address for each in owed if each.address and each.what in _SILENCING],
        reapplied=list(map(withdrawals.member_of, listed)),
        next_step=next_step,
        next_after=next_after,
    )


def _with_addresses(store: Store, deployment: Deployment, owed: Sequence[Withdrawal]) -> Iterator[Withdrawal]:
    """A withdrawal holds only a hash, so its address is looked for among those that the store has."""
    # Those that an import took from the records of the replaced store came with their addresses.
    owed = [each if is_hashed(each.who) else replace(each, who=deployment.hashed(each.who)) for each in owed]
    wanted, addresses = {each.who for each in owed}, {}
    for player in store.directory.players() if owed else ():
        for address in (device.address for device in player.devices if not is_hashed(player.id)):
            if (who := deployment.hashed(address)) in wanted:
                addresses[who] = address
    return (replace(each, address=addresses.get(each.who, "")) for each in owed)
