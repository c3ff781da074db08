"""`hard` at Mia: the solved strategy, bent towards the best reply to what each rival seems to do."""

from operator import add
from random import Random

from msgspec.structs import replace

from engine.bots.mia.ladder import ladder_for
from engine.bots.mia.outlook import Outlook
from engine.bots.mia.solved import CERTAIN, shipped_tables
from engine.bots.mia.styles import Forecast, forecasts
from engine.bots.notes import Notes, updated
from engine.bots.weights import pick
from engine.events import Claimed, CupLifted, GameEvent, Rolled, RolledForMia
from engine.mia import MiaView, rank_of
from engine.moves import Call, Move, Roll

_TEMPERATURE = 0.02
"""In lives. Moves that are this close are mixed as the solved strategy mixes them, which hides the dice."""
_LEAST_LEANING = 0.02 * CERTAIN
"""The leaning towards a move that the solved strategy never makes."""


def learn(notes: Notes, before: MiaView, event: GameEvent) -> Notes:
    """Every claim, and every choice to call or roll, is evidence. A call also shows who lied."""
    match event:
        case Claimed(seat):
            made = _forecast(before, (*before.claims, event))
            chances = list(map(add, made.made_true, made.made_false))
            return replace(notes, claiming=updated(notes.claiming, seat, chances))
        case Rolled(seat) | RolledForMia(seat) if not before.mia_shown:
            chances = [1 - called for called in _forecast(before, before.claims).called]
            return replace(notes, calling=updated(notes.calling, seat, chances))
        case CupLifted(caller, claim, _, loser):
            made = _forecast(before, before.claims)
            found = made.made_true if loser == caller else made.made_false
            chances = [x / (t + f) for x, t, f in zip(found, made.made_true, made.made_false, strict=True)]
            return Notes(
                updated(notes.claiming, claim.seat, chances), updated(notes.calling, caller, made.called)
            )
    return notes


def _forecast(view: MiaView, claims: tuple[Claimed, ...]) -> Forecast:
    ladder = ladder_for(view.rules)
    rung, place = ladder.locate(claims)
    return forecasts(ladder, rung)[place]


def play(view: MiaView, notes: Notes, chance: Random) -> Move:
    if view.mia_shown:
        return Roll()
    ladder, outlook = ladder_for(view.rules), Outlook(view, notes)
    policy = shipped_tables()[ladder.name]
    if view.rolled:
        rung, held = ladder.rung(view.claims), view.rules.height(rank_of(view.dice))
        offers = ladder.offers[rung]
        leanings = [weight + _LEAST_LEANING / len(offers) for weight in policy[rung].offers[held]]
        return offers[pick(outlook.offer_values(rung, held), _TEMPERATURE, chance, leanings)].move
    rung, place = ladder.locate(view.claims)
    calls = policy[rung].calls[place]
    leanings = [calls + _LEAST_LEANING, CERTAIN - calls + _LEAST_LEANING]
    return Roll() if pick(outlook.answer_values(rung, place), _TEMPERATURE, chance, leanings) else Call()
