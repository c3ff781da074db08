"""Who owes a forfeit: noting it at a game's end, finding it again, and erasing it."""

from collections.abc import Iterator

from service.app.context import Context
from service.app.records import Player
from service.chat.deployment import hashed_address
from service.features.forfeits.records import OWED_FOR, Debt, Ledger, Stake
from service.table.model import Table
from service.table.score import rated_outcome


def author_of(stake: Stake, table: Table) -> str | None:
    """The id of the stake's author, if they still have a seat."""
    return next((seat.player for seat in table.seats if seat.uid == stake.uid), None)


def note_debts(context: Context, table: Table) -> None:
    """The people placed last owe those placed first. It goes by the places that are rated."""
    state = context.records.read_state(table.code)
    if (stake := Stake.at(state)) is None or (author := author_of(stake, table)) is None:
        return
    people = {n: seat.player for n, seat in enumerate(table.seats) if seat.player}
    places = {n: place for n, place in rated_outcome(table).places.items() if n in people}
    if len(set(places.values())) < 2:
        return
    stake.winners = [n for n in places if places[n] == min(places.values())]
    stake.debtors = [n for n in places if places[n] == max(places.values())]
    stake.save(state)
    for seat in stake.debtors:
        key = hashed_address(f"{table.code}-{table.stamp}-{seat}", context.deployment.hash_key)[-12:]
        names = {people[n]: table.seats[n].name for n in (seat, *stake.winners)}
        winners = [people[n] for n in stake.winners]
        _file(context, Debt(key, stake.words, author, people[seat], winners, names, table.group), context.now)


def debts_of(context: Context, holder: str) -> Iterator[Debt]:
    """Those in a player's or a group's ledger, the latest first. Each is fetched only when it is reached."""
    ledger = context.records.get(Ledger, holder) or Ledger(holder)
    for key, since in reversed([*ledger.debts.items()]):
        if context.now - since < OWED_FOR and (debt := context.records.get(Debt, key)):
            yield debt


def strike(context: Context, debt: Debt) -> None:
    for holder in debt.holders:
        _unlist(context, holder, debt.id)
    context.records.drop(debt)


def hand_over(context: Context, player: Player, other: Player) -> None:
    """`other` has turned out to be `player`. What one owed the other is struck."""

    def now(who: str) -> str:
        return player.id if who == other.id else who

    for debt, since in _empty_ledger(context, other):
        debt.author, debt.debtor = now(debt.author), now(debt.debtor)
        debt.winners = list(dict.fromkeys(map(now, debt.winners)))
        debt.names = {now(who): name for who, name in debt.names.items()}
        if debt.debtor in debt.winners:
            strike(context, debt)
        else:
            _file(context, debt, since)


def erase(context: Context, player: Player) -> None:
    """Strike what the player wrote or owes, and what is owed to them alone."""
    for debt, since in _empty_ledger(context, player):
        if player.id in (debt.author, debt.debtor) or debt.winners == [player.id]:
            strike(context, debt)
        else:
            debt.winners.remove(player.id)
            del debt.names[player.id]
            _file(context, debt, since)


def _file(context: Context, debt: Debt, since: float) -> None:
    """Store the debt, and list it in its holders' ledgers."""
    context.records.put(debt)
    for holder in debt.holders:
        ledger = context.records.get(Ledger, holder) or Ledger(holder)
        # A change to a debt renews its expiry, so one that has lapsed may still be stored.
        listed = {key: at for key, at in ledger.debts.items() if context.now - at < 2 * OWED_FOR}
        ledger.debts = dict(sorted((listed | {debt.id: since}).items(), key=lambda each: each[1]))
        context.records.put(ledger)


def _unlist(context: Context, holder: str, key: str) -> None:
    if ledger := context.records.get(Ledger, holder):
        ledger.debts.pop(key, None)
        if not ledger.debts:
            context.records.drop(ledger)


def _empty_ledger(context: Context, player: Player) -> list[tuple[Debt, float]]:
    """Drop the player's ledger. Returns its debts that have not lapsed, each with when it arose."""
    if (ledger := context.records.get(Ledger, player.id)) is None:
        return []
    context.records.drop(ledger)
    found = []
    for key, since in ledger.debts.items():
        if (debt := context.records.get(Debt, key)) and context.now - since < OWED_FOR:
            found.append((debt, since))
        elif debt:
            strike(context, debt)
    return found
