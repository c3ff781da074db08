"""`dicecup play`: a game in the terminal, through the real queues and workers on a throwaway store."""

import itertools
import logging
import os
import sys
import time
from collections.abc import Sequence
from dataclasses import replace

import click
from rich.console import Console

from service.app.inputs import PlayerInput
from service.channels.registry import Settings
from service.channels.terminal import TERMINAL
from service.channels.terminal.sender import TerminalSender
from service.chat.addresses import address
from service.chat.commands import Open
from service.chat.parser import parse
from service.games import GAMES
from service.logs import set_up_logging
from service.store.connection import throwaway_backend
from service.wiring import Service
from workers.supervisor import workers_running

_ME = address(TERMINAL, "me")
_THINKING_TIME = 0.6


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar=f"[{'|'.join(GAMES)}] [OPTION...]")
@click.option("--bots", type=click.IntRange(1, 7), default=2, show_default=True, help="How many rivals.")
@click.option(
    "--level", type=click.Choice(["easy", "hard"], case_sensitive=False), default="easy", show_default=True
)
def play(words: tuple[str, ...], bots: int, level: str) -> None:
    """Play against the computer. Options are a table's, as in `play mia lives=3 cups=each`."""
    request = parse(f"/new {' '.join(words)}").command
    if isinstance(request, Open) and request.game:
        game, options = request.game, request.options
    else:
        game, options = next(iter(GAMES)), words
    if bots >= (seats := GAMES[game].defaults.rules.max_seats):
        raise click.BadParameter(f"{game} has room for {seats - 1} rivals.", param_hint="--bots")
    # Not the host's settings: this game must not touch their store or their bot.
    settings = Settings.model_construct(rate_limits=False)
    set_up_logging(settings, logging.WARNING)
    with throwaway_backend() as backend:
        session = _Session(Service(settings, backend, default_host=""))  # It listens nowhere.
        with workers_running(session.service):
            if not session.open(game, options, bots, level):
                sys.exit(2)
            session.play()


class _Session:
    def __init__(self, service: Service) -> None:
        self.service, self._console = service, Console(highlight=False)
        self._screen, self._ids = TerminalSender(self._console), itertools.count()
        self._is_typed = sys.stdin.isatty()
        service.senders[TERMINAL] = lambda: self._screen
        service.deployment = replace(
            service.deployment, thinking_time=_THINKING_TIME if self._is_typed else 0
        )

    def open(self, game: str, options: Sequence[str], bots: int, level: str) -> bool:
        self._screen.held = lobby = list[str]()
        self._say(f"/new {game} {' '.join(options)}")
        for _ in range(bots if self._screen.board else 0):
            self._say(f"/addbot {level}")
        board, self._screen.held = self._screen.board, None
        if board is None:
            click.echo("\n".join(lobby), err=True)
            return False
        rivals = ", ".join(seat.name for seat in board.seats[1:])
        self._console.print(f"{board.title} against {rivals}.", markup=False)
        self._console.print(f"{GAMES[board.game].moves_help} Also: rules, status, help, quit.", markup=False)
        self._say("/begin")
        return True

    def play(self) -> None:
        while (board := self._screen.board) and board.status != "finished" and board.me is not None:
            line = self._read_line(next((cup.name for cup in board.cups if cup.is_shown), ""))
            if line is None or line.strip(" /.!").lower() in ("quit", "exit", "q"):
                self._console.print("Game left unfinished.")
                return
            if line:
                self._say(line)

    def _read_line(self, cup: str) -> str | None:
        """The next line that the player types, or None at the end of the input."""
        try:
            if self._is_typed:
                return input(f"{cup}> ").strip()
            line = sys.stdin.buffer.readline()
        except (EOFError, KeyboardInterrupt):
            return None
        return line.decode("utf-8-sig", errors="replace").strip() if line else None

    def _say(self, text: str) -> None:
        """Send the player's line, and wait until a cup waits for them again, or none ever will."""
        self._screen.catch_up()
        name = os.environ.get("USER", "").capitalize() or "Player"
        self.service.intake.hear(
            address(TERMINAL, next(self._ids)), PlayerInput(sender=_ME, text=text, name=name)
        )
        while not self._is_settled():
            time.sleep(0.005)

    def _is_settled(self) -> bool:
        # In this order: an input's messages are queued before it leaves its inbox.
        if any(self.service.store.usage.backlog([TERMINAL]).values()):
            return False
        board = self._screen.board
        return board is None or board.status != "playing" or board.is_my_turn or board.me is None
