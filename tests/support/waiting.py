"""Waiting in real time, for what another thread or process does."""

import time

PATIENCE = 60
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.005, 0.05


class WaitedInVain(AssertionError):
    pass


def until(condition, patience=PATIENCE, pause=time.sleep, explain=str):
    """Returns the first true result of `condition()`. If none comes, the error quotes `explain()`.

    It asks less often as time passes, so that a long wait leaves the cores to those it waits for.
    """
    began = time.monotonic()
    while not (found := condition()):
        waited = time.monotonic() - began
        if waited > patience:
            raise WaitedInVain(f"Waited {patience} s in vain. {explain()}")
        pause(min(_SHORTEST_PAUSE + waited / 4, _LONGEST_PAUSE))
    return found
