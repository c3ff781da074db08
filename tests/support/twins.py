"""Two worlds that differ only in their secrets. What both show alike gives none away."""

from msgspec.structs import replace

from engine.events import Claimed
from engine.mia import Mia
from service.table.events import Behind, Drawn
from tests.support.memory_table import ANNA, BEN, DAVE, WEBB

SEATED = [ANNA, BEN, DAVE, WEBB]


def with_other_secrets(app, code, observer, chance):
    """A twin with another seed, other hidden dice, and other dice behind all that was claimed before."""
    twin = app.fork()
    table = twin.table(code)

    def other(cup):
        return tuple(sorted(chance.randint(1, 6) for _ in cup))

    def changed(game):
        if not isinstance(game, Mia):
            return replace(
                game, cups=tuple(c if n == observer else other(c) for n, c in enumerate(game.cups))
            )
        return game if game.seen_by == observer is not None else replace(game, cup=other(game.cup))

    def is_known(claim):
        """Whether the observer made it, and had looked at all the dice that it is about."""
        return isinstance(claim, Claimed) and claim.seat == observer and not claim.blind

    def rewritten(entry):
        if isinstance(entry, Behind):
            return Behind(tuple(map(other, entry.dice)))
        return Drawn(other(entry.dice)) if isinstance(entry, Drawn) else entry

    table.cups = replace(table.cups, games=tuple(map(changed, table.cups.games)))
    twin.histories[code] = list(map(rewritten, twin.history(code)))
    for seed in table.seeds:
        seed.secret = chance.randbytes(32).hex()
    if not table.ending:  # The recap says who bluffed, even at a sealed table.
        table.open_bluffs = {cup: each for cup, each in table.open_bluffs.items() if is_known(each.claim)}
        table.boldest = None
        for seat in table.seats:
            seat.tally.bluffs, seat.tally.got_through = chance.randrange(9), chance.randrange(9)
    return twin


def answers(app, code, texts):
    sent = [message for text in texts for player in SEATED for message in app.say(player, text, table=code)]
    assert len(sent) >= len(texts) * len(SEATED)
    return sent
