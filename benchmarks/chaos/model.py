"""The default rules of Mia and Liar's Dice, written afresh for the checker, with nothing from the engine."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from benchmarks.chaos import wording
from benchmarks.chaos.timeouts import Timeout

LADDER = [31, 32, 41, 42, 43, 51, 52, 53, 54, 61, 62, 63, 64, 65, 11, 22, 33, 44, 55, 66, 21]
MIA = 21
DICE_EACH = 5
REPEAT_WITHIN = 5.0
TURNS_SKIPPED = 1000
"""By a restore, so that no button of an undone turn fits a later one."""
_BIDS = ("BidPlaced", "PalificoBid")
MOVES = ("Rolled", "RolledForMia", "Claimed", "CupLifted", *_BIDS, "CupsLifted", "CalzaCalled")
_STARTS_A_STEP = (*MOVES, "Penalised", "TimedOut")
_CHANGES_NOTHING = ("FellAsleep", "OutOfReach", "Forced")


class BrokenRule(Exception):
    pass


def require(condition: object, problem: str) -> None:
    if not condition:
        raise BrokenRule(problem)


def dice_of(rank: int) -> tuple[int, ...]:
    return tuple(sorted(divmod(rank, 10)))


@dataclass(eq=False)
class Cup:
    number: int
    round: int = 0
    seat: int = 0
    """Whom it waits for."""
    claim: list | None = None
    has_rolled: bool = False
    mia_is_shown: bool = False
    is_to_be_dealt: bool = True


@dataclass
class Turn:
    number: int
    cup: Cup
    began: float
    follows_call: bool
    quantity: int | None = None


class Model:
    """One table. `allows` judges a command; `follow` takes the news and raises if it breaks a rule.

    Each kind of news has a method: `CupLifted` has `_on_cup_lifted`.
    """

    def __init__(
        self, game: str, lives: int, on_timeout: str, cups: int, opener: str, first_turn: int
    ) -> None:
        self.game, self.starting_lives, self.on_timeout = game, lives, on_timeout
        self.seats: list[str | None] = [opener]
        """None is a computer player."""
        self.lives: list[int] = []
        self.away: set[int] = set()
        self.cups = [Cup(number) for number in range(cups)]
        self.turns: dict[int, Turn] = {}
        """By seat."""
        self.now, self.moves, self.is_over = 0.0, 0, False
        self.holdings: dict[tuple[int, int, int], set[tuple[float, int]]] = defaultdict(set)
        """By cup, round and seat: the time and the move at which it looked at new dice."""
        self.seen = Counter[str]()
        """The rarer things that have happened."""
        self.revealed: list[tuple[int, int, int, tuple[int, ...]]] = []
        """Cup, round, seat and dice."""
        self.announcements: list[list[str]] = []
        """For each round, the phrases that the group's post about it must hold."""
        self.rounds_of_turns: dict[int, tuple[int, int]] = {}
        """By a turn's number, its cup and round."""
        self.timeouts: list[Timeout] = []
        self._waiting: list[Cup] = []
        self._moved: list[Cup] = []
        self._called_at: dict[int, float] = {}
        self._turns_begun, self._caller = first_turn - 1, None

    def turn_of(self, player: str) -> Turn | None:
        return self.turns.get(self.seats.index(player)) if player in self.seats else None

    def may_repeat_a_call(self, player: str, sent_at: float) -> bool:
        """Whether a call by a player on turn could be their last one again, meant for another cup."""
        turn = self.turn_of(player)
        is_soon = sent_at < self._called_at.get(turn.cup.seat, -math.inf) + REPEAT_WITHIN
        return len(self.cups) > 1 and (turn.follows_call or is_soon)

    def allows(self, player: str, command: str, for_turn: int | None) -> bool:
        verb, *numbers = command.split()
        if verb in ("join", "addbot", "begin"):
            return not self.lives and (player in self.seats) != (verb == "join")
        turn = self.turn_of(player)
        if self.is_over or turn is None or (for_turn or turn.number) < turn.number:
            return False
        cup = turn.cup
        match verb, *map(int, numbers):
            case ("roll",):
                return not cup.has_rolled
            case ("liar",):
                return cup.claim is not None and not cup.has_rolled
            case ("calza",):
                return self._may_say_calza(cup)
            case ("blind",):
                return cup.has_rolled and cup.claim is not None
            case ("truth",):
                return cup.has_rolled and cup.claim is None  # The players use it only to open.
            case "say", rank:
                return cup.has_rolled and _is_high_enough(cup, rank)
            case "qty", quantity:
                return self._has_raise(cup, quantity)
            case "face", face:
                return turn.quantity is not None and self._is_raise(cup, [turn.quantity, face])
            case "bid", quantity, face:
                return self._is_raise(cup, [quantity, face])
        raise BrokenRule(f"the checker does not know the command {command!r}")

    def obey(self, player: str, command: str, news: list[list]) -> None:
        """For a command that `allows` has passed: the news must be of that very move, in that seat's cup."""
        verb, *words = command.split()
        if news and news[0][0] == "CameBack":
            self.follow(news[:1])
            news = news[1:]
        numbers, turn = list(map(int, words)), self.turn_of(player)
        if verb in ("join", "addbot"):
            self.seats.append(player if verb == "join" else None)
        elif verb == "qty":
            turn.quantity = numbers[0]
        seat, claim, quantity = (turn.cup.seat, turn.cup.claim, turn.quantity) if turn else (None,) * 3
        expected = {
            "begin": [["Dealt", 1]],
            "roll": [["Rolled", seat], ["RolledForMia", seat]],
            "liar": [["CupLifted", seat], ["CupsLifted", seat]],
            "say": [["Claimed", seat, *numbers, False]],
            "truth": [["Claimed", seat]],
            "blind": [["Claimed", seat, claim and claim[2], True]],
            "calza": [["CalzaCalled", seat]],
            "face": [[name, seat, [quantity, *numbers]] for name in _BIDS],
            "bid": [[name, seat, numbers] for name in _BIDS],
        }.get(verb, [])
        is_as_asked = any(news and news[0][: len(start)] == start for start in expected)
        require(is_as_asked if expected else not news, f"{command!r} led to {news}")
        require(not (turn and news) or news[0][-2] == turn.cup.number, f"{command!r} hit another cup")
        if verb == "truth":
            self._reveal(turn.cup, seat, dice_of(news[0][2]))
        self.follow(news, chosen=True)

    def follow(self, news: list[list], chosen: bool = False) -> None:
        """Unless the first move is `chosen` by its player, it is forced, a computer's or a stand-in's."""
        for name, *fields, number, by_stand_in in news:
            cup = self.cups[number]
            if name in _STARTS_A_STEP:
                self._hand_out_turns()
            if name in MOVES:
                require(self.lives and not self.is_over and fields[0] == cup.seat, f"{name} out of turn")
                is_automatic = cup.seat in self.away if by_stand_in else self.seats[cup.seat] is None
                is_due = (chosen or is_automatic) and self.turns[cup.seat].cup is cup
                require(is_due or self._is_forced(cup), f"nobody asked for {name}")
                self.moves += 1
            chosen = False
            if name not in _CHANGES_NOTHING:
                step = getattr(self, "_on" + re.sub("(?=[A-Z])", "_", name).lower(), None)
                require(step, f"unexpected news: {name}")
                step(cup, *fields)
        self._hand_out_turns()

    def _hand_out_turns(self) -> None:
        """Cups that have moved join the back of the line, and each seat's turn is for its first."""
        if self.is_over or not self._moved:
            return
        require(not any(cup.is_to_be_dealt for cup in self.cups), "a cup was not dealt again")
        moved, old, self.turns = list(dict.fromkeys(self._moved)), self.turns, {}
        self._waiting = [cup for cup in self._waiting if cup not in moved] + moved
        for cup in self._waiting:
            if cup.seat in old and old[cup.seat].cup not in moved:
                self.turns[cup.seat] = old[cup.seat]
            elif cup.seat not in self.turns:
                self._turns_begun += 1
                self.rounds_of_turns[self._turns_begun] = cup.number, cup.round
                follows_call = cup.seat == self._caller and cup is not moved[0]
                self.turns[cup.seat] = Turn(self._turns_begun, cup, self.now, follows_call)
        self._moved, self._caller = [], None

    def _is_forced(self, cup: Cup) -> bool:
        if self.game == "mia":
            return cup.mia_is_shown
        return not (self._has_raise(cup, sum(self._hand_sizes())) or self._may_say_calza(cup))

    def _hand_sizes(self) -> list[int]:
        return [DICE_EACH * bool(left) for left in self.lives]

    def _counts_for(self, die: int, face: int) -> bool:
        return die == face

    def _may_say_calza(self, cup: Cup) -> bool:
        return False

    def _is_raise(self, cup: Cup, bid: list[int]) -> bool:
        return 1 <= bid[0] <= sum(self._hand_sizes()) and (cup.claim is None or bid > cup.claim[2])

    def _has_raise(self, cup: Cup, quantity: int) -> bool:
        return any(self._is_raise(cup, [quantity, face]) for face in range(1, 7))

    def _live_seat_from(self, seat: int) -> int:
        count = len(self.seats)
        return next(n % count for n in range(seat, seat + count) if self.lives[n % count])

    def _pass_on(self, cup: Cup, claim: list) -> None:
        cup.claim, cup.has_rolled, cup.seat = claim, False, self._live_seat_from(cup.seat + 1)
        self._moved.append(cup)

    def _reveal(self, cup: Cup, seat: int, dice: tuple[int, ...]) -> None:
        self.revealed.append((cup.number, cup.round, seat, dice))

    def _lose(self, cup: Cup, seat: int, cost: int) -> None:
        self.lives[seat] = max(0, self.lives[seat] - cost)
        cup.seat = seat
        for each in [cup] if self.lives[seat] else self.cups:
            each.is_to_be_dealt = True

    def _must_end(self) -> bool:
        return 0 in self.lives if self.game == "mia" else sum(map(bool, self.lives)) < 2

    def _on_dealt(self, cup: Cup, number: int, opener: int) -> None:
        self.lives = self.lives or [self.starting_lives] * len(self.seats)
        require(cup.is_to_be_dealt and number == cup.round + 1, f"round {number} dealt out of order")
        require(not self._must_end(), "play went on past the end")
        require(number == 1 or opener == self._live_seat_from(cup.seat), "the wrong seat opened")
        cup.round, cup.seat, cup.claim, cup.has_rolled = number, opener, None, self.game == "mia"
        cup.mia_is_shown = cup.is_to_be_dealt = False
        self._moved.append(cup)
        holders = [opener] if self.game == "mia" else [n for n, left in enumerate(self.lives) if left]
        for seat in holders:
            self.holdings[cup.number, number, seat].add((self.now, self.moves))

    def _on_rolled(self, cup: Cup, seat: int) -> None:
        require(not cup.has_rolled and cup.claim[2] != MIA, "a roll that was not due")
        cup.has_rolled = True
        self.holdings[cup.number, cup.round, seat].add((self.now, self.moves))

    def _on_claimed(self, cup: Cup, seat: int, rank: int, blind: bool) -> None:
        require(cup.has_rolled and _is_high_enough(cup, rank), f"an illegal claim of {rank}")
        require(not blind or (cup.claim and rank == cup.claim[2]), "an illegal blind claim")
        self._pass_on(cup, ["Claimed", seat, rank, blind])

    def _on_rolled_for_mia(self, cup: Cup, seat: int, shown: int) -> None:
        require(cup.claim and cup.claim[2] == MIA, "a roll for a Mia that nobody claimed")
        if shown == MIA:
            cup.mia_is_shown = True
            self._pass_on(cup, ["Claimed", seat, MIA, False])
        else:
            self.announcements.append(wording.failed_roll_for_mia(shown))
            self._lose(cup, seat, 1)

    def _on_cup_lifted(self, cup: Cup, caller: int, claim: list, shown: int, loser: int, cost: int) -> None:
        require(claim[:-2] == cup.claim and not (cup.has_rolled or cup.mia_is_shown), "an illegal call")
        _, claimant, rank, blind = cup.claim
        is_true = LADDER.index(shown) >= LADDER.index(rank) if blind else shown == rank
        require((loser, cost) == (caller if is_true else claimant, 1 + (rank == MIA)), "a misjudged call")
        if not blind:
            self._reveal(cup, claimant, dice_of(shown))
        self.announcements.append(wording.mia_call(self.seats[caller] or "", shown))
        self._caller, self._called_at[caller] = caller, self.now
        self._lose(cup, loser, cost)

    def _on_bid_placed(self, cup: Cup, seat: int, bid: list[int]) -> None:
        require(self._is_raise(cup, bid), f"an illegal bid of {bid}")
        self._pass_on(cup, ["BidPlaced", seat, bid])

    def _on_cups_lifted(
        self, cup: Cup, caller: int, claim: list, hands: list, count: int, loser: int
    ) -> None:
        self._lift_all(cup, claim, hands, count)
        _, bidder, (quantity, _) = cup.claim
        require(loser == (caller if count >= quantity else bidder), "a misjudged call")
        self.announcements.append(wording.count(self.seats[caller] or "", count, is_true=count >= quantity))
        self._caller, self._called_at[caller] = caller, self.now
        self._lose(cup, loser, 1)

    def _lift_all(self, cup: Cup, claim: list, hands: list, count: int) -> None:
        require(claim[:-2] == cup.claim, "an illegal call")
        require(list(map(len, hands)) == self._hand_sizes(), "dice are missing")
        face = cup.claim[2][1]
        require(count == sum(self._counts_for(die, face) for hand in hands for die in hand), "a miscount")
        for seat, hand in enumerate(hands):
            if hand:
                self._reveal(cup, seat, tuple(sorted(hand)))

    def _on_knocked_out(self, _: Cup, seat: int) -> None:
        require(not self.lives[seat], "a seat with lives left was knocked out")

    def _on_voided(self, _: Cup, numbers: list[int]) -> None:
        require(all(self.cups[n].is_to_be_dealt for n in numbers), "a round was voided for no reason")

    def _on_game_over(self, _: Cup, winners: list[int]) -> None:
        humans_left = any(player and left for player, left in zip(self.seats, self.lives, strict=True))
        require(self._must_end() or not humans_left, "the game ended early")
        most = max(self.lives)
        require(winners == [n for n, left in enumerate(self.lives) if left == most], "wrong winners")
        self.is_over = True

    def _ran_out(self, seat: int, on_timeout: str) -> None:
        turn = self.turns.get(seat)
        is_waited_for = turn and self.seats[seat] and seat not in self.away and not self.is_over
        require(is_waited_for, "a timeout of a seat that nobody waited for")
        require(on_timeout == self.on_timeout, f"a timeout brought a {on_timeout}")
        self.timeouts.append(Timeout(self.seats[seat], turn.number, turn.began, self.now))
        turn.began = self.now  # If the table sleeps on this turn, it must be told and given anew.

    def _on_timed_out(self, _: Cup, seat: int) -> None:
        self._ran_out(seat, "standin")
        self.away.add(seat)

    def _on_penalised(self, cup: Cup, seat: int) -> None:
        """It costs one life, and the seat's other cups are dealt again to its neighbour."""
        self._ran_out(seat, "penalty")
        require(self.turns[seat].cup is cup, "a penalty in the wrong cup")
        self.announcements.append(wording.penalty(self.seats[seat]))
        for other in (each for each in self.cups if each.seat == seat and each is not cup):
            other.seat, other.is_to_be_dealt = seat + 1, True
        self._lose(cup, seat, 1)

    def _on_came_back(self, _: Cup, seat: int) -> None:
        require(seat in self.away, "a seat came back that was not away")
        self.away.remove(seat)

    def _on_restored(self, _: Cup, at: float) -> None:
        self._turns_begun += TURNS_SKIPPED
        self.seen["games dealt again after a loss or a failover"] += 1
        for cup in self.cups:
            cup.is_to_be_dealt = True


def _is_high_enough(cup: Cup, rank: int) -> bool:
    return rank in LADDER[LADDER.index(cup.claim[2]) if cup.claim else 0 :]
