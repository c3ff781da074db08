"""`dicecup solve` checks the solved tables by best response, or rebuilds them."""

from pathlib import Path

import click

from engine.bots.liars import solved as solved_bidding
from engine.bots.liars.heads_up import all_rounds
from engine.bots.mia import solved as solved_mia
from engine.bots.mia.ladder import all_ladders

# The solvers load numpy, so they are imported where they are used and `--help` does without.


@click.command()
@click.option("--bidding", is_flag=True, help="The tables of Liar's Dice and Perudo, instead of Mia's.")
@click.option(
    "--output",
    type=click.Path(path_type=Path),
    help=f"Solve afresh and write the tables here: usually to engine/bots/mia/{solved_mia.TABLES_FILE}, "
    "and with --bidding to the folder engine/bots/liars/tables.",
)
def solve(bidding: bool, output: Path | None) -> None:
    """Check the solved tables by best response, or rebuild them."""
    if output and not (folder := output if bidding else output.parent).is_dir():
        raise click.BadParameter(f"There is no folder {str(folder)!r}.", param_hint="--output")
    if not bidding:
        _mia(output)
    elif output:
        _rebuild_bidding(output)
    else:
        _check_bidding()


def _mia(output: Path | None) -> None:
    from engine.bots.mia import solver

    if output and output.is_dir():
        raise click.BadParameter(f"{str(output)!r} is a folder; name a file.", param_hint="--output")
    tables = {}
    click.echo(f"{'rules':<30}{'opener gains':<22}exploitable by at most")
    for ladder in all_ladders():
        tables[ladder.name] = solver.solve(ladder) if output else solved_mia.shipped_tables()[ladder.name]
        least, most = solver.value_bounds(ladder, tables[ladder.name])
        click.echo(f"{ladder.name:<30}{least:.6f} to {most:.6f}  {most - least:.6f}")
    if output:
        _write(output, solved_mia.pack(tables))


def _rebuild_bidding(folder: Path) -> None:
    from engine.bots.liars import packing, solver

    for round_ in all_rounds():
        for side, strategy in solver.solve(round_).items():
            _write(folder / solved_bidding.file_name(side), packing.packed(side, strategy))
            click.echo(side.name)


def _check_bidding() -> None:
    from engine.bots.liars.best_response import BestResponse

    click.echo(f"{'round':<14}{'response':<10}wins, with cups and openers alternating")
    for round_ in all_rounds():
        responses = [BestResponse(side) for side in {round_, round_.turned}]
        share = sum(response.share_of_rounds() for response in responses) / len(responses)
        click.echo(f"{round_.name:<14}{'exact' if responses[0].exact else 'local':<10}{share:.1%}")


def _write(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise click.FileError(str(path), error.strerror) from error
