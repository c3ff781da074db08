"""The `dicecup` command."""

import gc
from importlib import import_module

import click

# Each command's module, and its line in `--help`. A module is imported only when its command is run, as
# the libraries are slow to load.
_COMMANDS = {
    "serve": ("processes", "Run the web server and the workers together."),
    "web": ("processes", "Run a web process. Needs REDIS_URL."),
    "worker": ("processes", "Run a worker process. Needs REDIS_URL."),
    "release": ("processes", "Check the store, and register with Telegram. Needs REDIS_URL."),
    "play": ("play", "Play against the computer."),
    "doctor": ("doctor", "Check settings, store, token, webhook and workers."),
    "tables": ("admin", "List open tables and those finished in the last day."),
    "close": ("admin", "End a table, and tell its players."),
    "block": ("admin", "Ignore a player, on all their devices."),
    "unblock": ("admin", "Listen to a blocked sender again."),
    "usage": ("reports", "Show games, players, messages and SMS segments by day."),
    "failed": ("reports", "List the inputs that raised an error and were set aside."),
    "export": ("backup", "Save every game to a file."),
    "import": ("backup", "Restore an export."),
    "verify": ("verify", "Check a finished game's dice against its seal."),
    "arena": ("arena", "Measure computer players against each other."),
    "solve": ("solve", "Check the solved tables by best response, or rebuild them."),
}
_WHILE_IMPORTING, _AFTERWARDS = 0, 50_000
"""Thresholds of the garbage collector; 0 is off. Importing makes many objects and no garbage."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        members = vars(import_module(f"workers.cli.{_COMMANDS[cmd_name][0]}")).values()
        gc.freeze()
        gc.set_threshold(_AFTERWARDS)
        return next(each for each in members if isinstance(each, click.Command) and each.name == cmd_name)

    def invoke(self, ctx: click.Context) -> object:
        gc.set_threshold(_WHILE_IMPORTING)
        from redis import RedisError

        from service.config import SettingsError
        from service.logs import redact
        from service.store.backend import StoreError

        try:
            return super().invoke(ctx)
        except (SettingsError, StoreError) as error:
            raise click.ClickException(str(error)) from None
        except RedisError as error:
            raise click.ClickException(f"Redis failed: {redact(str(error))}") from None
        except MemoryError:
            pass  # Reported below, once the traceback has let go of what filled the memory.
        raise click.ClickException("This machine has too little memory for that.")


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="dicecup")
def main() -> None:
    """Mia, Liar's Dice and Perudo with friends, over Telegram, SMS or a browser."""
