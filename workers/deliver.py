"""The `deliver` job, under the name by which RQ stores it."""

from workers.jobs import run_job


def deliver() -> None:
    run_job("deliver")
