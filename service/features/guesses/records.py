"""The guesses at one table. They hold nothing of the dice: a guess is judged only once those are public."""

from msgspec import Struct

from service.chat.read_state import TableState
from service.table.marks import handle_of

MOST_GUESSERS = 40
"""At one table. Every move there reads all their guesses."""


class Guesser(Struct, omit_defaults=True):
    uid: str
    name: str
    said_lie: list[int] = []
    said_true: list[int] = []
    """Both hold claims, each by its number in the table's news."""
    score: tuple[int, int] | None = None
    """Once the game is over: how many guesses were right, of those that could be judged."""

    def guess_at(self, claim: int) -> bool | None:
        """Whether they took the claim to be true. None if they made no guess."""
        return True if claim in self.said_true else False if claim in self.said_lie else None

    def add(self, claim: int, is_true: bool) -> None:
        (self.said_true if is_true else self.said_lie).append(claim)

    def judge(self, truths: dict[int, bool]) -> None:
        """Set the score. `truths` has the claims whose dice are public."""
        judged = [claim for claim in (*self.said_lie, *self.said_true) if claim in truths]
        self.score = sum(self.guess_at(claim) == truths[claim] for claim in judged), len(judged)

    def take_over(self, other: "Guesser") -> None:
        """`other` has turned out to be this guesser. A claim at which the two differed counts for neither."""
        lies, truths = {*self.said_lie, *other.said_lie}, {*self.said_true, *other.said_true}
        self.said_lie, self.said_true = sorted(lies - truths), sorted(truths - lies)


class Guesses(TableState):
    kind = "guesses"

    guessers: list[Guesser] = []

    def of(self, handles: list[str]) -> Guesser | None:
        """The guesser who is the player with those handles."""
        return next((each for each in self.guessers if handle_of(each.uid) in handles), None)
