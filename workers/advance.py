"""The `advance` job, under the name by which RQ stores it."""

from workers.jobs import run_job


def advance() -> None:
    run_job("advance")
