"""The `dicecup` command."""

import gc
from importlib import import_module

import click

# Imported on demand: each command needs only some of the libraries, which are slow to load.
_COMMANDS = {
    "serve": "workers.cli.processes",
    "web": "workers.cli.processes",
    "worker": "workers.cli.processes",
    "release": "workers.cli.processes",
    "play": "workers.cli.play",
    "doctor": "workers.cli.doctor",
    "tables": "workers.cli.admin",
    "close": "workers.cli.admin",
    "block": "workers.cli.admin",
    "unblock": "workers.cli.admin",
    "usage": "workers.cli.reports",
    "failed": "workers.cli.reports",
    "export": "workers.cli.backup",
    "import": "workers.cli.backup",
    "verify": "workers.cli.verify",
    "arena": "workers.cli.arena",
    "solve": "workers.cli.arena",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        gc.set_threshold(50_000)  # Importing makes many objects and no garbage.
        members = vars(import_module(_COMMANDS[cmd_name])).values()
        return next(each for each in members if isinstance(each, click.Command) and each.name == cmd_name)

    def invoke(self, ctx: click.Context) -> object:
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
