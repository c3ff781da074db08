"""`dicecup verify`. It needs no settings and no store, as it is run by players."""

import json
import re

import click
import msgspec

from engine import fair_dice
from engine.dice import Dice
from engine.fair_dice import MOST_WORDS
from service.table.history import Proof, SeedProof, has_true_words
from workers.cli.printing import counted, printable

LARGEST_FILE = 4_000_000
_SHA_256 = re.compile(r"[0-9a-f]{64}")
_WORD = re.compile(r"[^\s\ud800-\udfff]{1,32}")
"""With no spaces, or two lists of words could roll the same dice."""
_DICE_SHOWN = 12


class _Fault(click.ClickException):
    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


@click.command()
@click.argument("file")
def verify(file: str) -> None:
    """Check a finished game's dice against its seal. FILE is the game's proof, or - for standard input."""
    proof = _read(file)
    seeds = [*proof.earlier, proof]
    for number, seed in enumerate(seeds, 1):
        if fault := _fault_in(seed):
            which = f" at seed {number} of {len(seeds)}" if proof.earlier else ""
            raise _Fault(f"The proof fails{which}: {fault}")
    if any(seed.words != proof.words for seed in seeds):
        raise _Fault("The proof fails: its seeds have different words.")
    if not has_true_words(proof):
        raise _Fault("The proof fails: its shaken words are not those in the dice.")
    if not any(seed.rolls for seed in seeds):
        raise _Fault("The proof fails: it has no rolls.")
    for number, seed in enumerate(seeds, 1):
        if number > 1:
            click.echo("The game was then restored from a backup, and went on with a new seed.")
        rolls = counted(len(seed.rolls), "roll")
        click.echo(f"The proof holds for {rolls}, from the seed with this commitment:\n  {seed.commitment}")
    words = " ".join([*proof.words[: len(proof.words) - len(proof.shaken)], *proof.shaken])
    click.echo(printable(f"Shaken with: {words}") if words else "Nobody shook in a word.")
    click.echo("If the table showed that seal and those words before the deal, nobody changed these dice.")


def _read(file: str) -> Proof:
    try:
        with click.open_file(file, "rb") as stream:
            content = stream.read(LARGEST_FILE + 1)
    except OSError as error:
        raise _Fault(f"Cannot read {file}: {error.strerror}.") from None
    if len(content) > LARGEST_FILE:
        raise _Fault(f"{file} is too large to be a proof: it has over {LARGEST_FILE:,} bytes.")
    try:
        return msgspec.convert(json.loads(content), Proof)
    except msgspec.ValidationError as error:
        raise _Fault(f"{file} is not a proof: {error}.") from None
    except (ValueError, RecursionError) as error:
        raise _Fault(f"{file} is not JSON ({error}). Save the proof again, unchanged.") from None


def _fault_in(proof: SeedProof) -> str | None:
    for name, value in (("commitment", proof.commitment), ("seed", proof.seed)):
        if not _SHA_256.fullmatch(value):
            return f"the {name} must be 64 of the characters 0-9 and a-f."
    if (actual := fair_dice.commitment(proof.seed)) != proof.commitment:
        return f"the seed does not fit the commitment. Its SHA-256 is {actual}."
    if len(proof.words) > MOST_WORDS or not all(map(_WORD.fullmatch, proof.words)):
        return f"there can be {MOST_WORDS} words at most, each of 1 to 32 characters with no space."
    rolls_due = fair_dice.rolls_due(proof.seed, proof.words, proof.rolls)
    for counter, (dice, due) in enumerate(zip(proof.rolls, rolls_due, strict=True)):
        if not dice:
            return f"roll {counter + 1} has no dice."
        if dice != due:
            return (
                f"roll {counter + 1} is {_shown(dice)}, but the seed and the words give {_shown(due)}. "
                "A die, a word or the order of the rolls was changed."
            )
    if (found := sum(map(len, proof.rolls))) != proof.dice:
        return f"it says that {proof.dice} dice were rolled, but its rolls hold {found}."
    return None


def _shown(dice: Dice) -> str:
    faces = (str(face) if 1 <= face <= 6 else "?" for face in dice[:_DICE_SHOWN])
    return " ".join(faces) + " ..." * (len(dice) > _DICE_SHOWN)
