"""What docs/architecture.md promises and import-linter cannot see."""

import ast
import pkgutil
import re
from pathlib import Path

import pytest

from service.channels.registry import CHANNELS
from service.games import GAMES

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def nodes():
    """The source's names, attributes, subscripts and constants, each with its file."""
    return [
        (name, node)
        for folder in ("service", "workers")
        for name in (path.relative_to(ROOT).as_posix() for path in (ROOT / folder).rglob("*.py"))
        for node in ast.walk(ast.parse((ROOT / name).read_bytes()))
        if isinstance(node, (ast.Name, ast.Attribute, ast.Subscript, ast.Constant))
    ]


def places(nodes, is_found, but_for):
    """The rule must find something where that is allowed, or it could find nothing anywhere."""
    found = [f"{path}:{node.lineno}" for path, node in nodes if is_found(node)]
    elsewhere = [place for place in found if not place.startswith(but_for)]
    assert len(elsewhere) < len(found)
    return elsewhere


@pytest.mark.parametrize(
    "name",
    [
        "service.chat.parser:parse",
        "service.table.referee:referee",
        "workers.cli:main",
        "workers.advance:advance",
        "workers.deliver:deliver",
    ],
)
def test_the_fixed_names_import_and_are_documented(name):
    assert callable(pkgutil.resolve_name(name))
    assert re.search(name.replace(":", "[.:]"), (ROOT / "docs/architecture.md").read_text("utf-8"))


def test_shared_code_never_asks_which_game_it_is(nodes):
    own_events = {"Claimed", "BidPlaced", "CupLifted", "CupsLifted", "RolledForMia", "ClaimedTooLow"}

    def names_a_game(node):
        return getattr(node, "id", None) in own_events or (
            isinstance(node, ast.Constant) and node.value in GAMES
        )

    assert (
        places(
            nodes,
            names_a_game,
            but_for=("service/games/", "service/chat/parser/words.py", "service/channels/browser/words.py"),
        )
        == []
    )


def test_shared_code_never_asks_which_channel_it_is(nodes):
    prefixes = {channel.prefix for channel in CHANNELS} - {"web"}  # Also a process, and a command.

    def names_a_channel(node):
        if isinstance(node, ast.Attribute):
            return node.attr.startswith(("telegram", "twilio", "browser"))
        return isinstance(node, ast.Constant) and str(node.value).rstrip(":") in prefixes

    assert places(nodes, names_a_channel, but_for=("service/channels/", "workers/cli/play.py")) == []


def test_only_the_table_package_assigns_to_a_table(nodes):
    def assigns(node):
        if not isinstance(node, (ast.Attribute, ast.Subscript)) or isinstance(node.ctx, ast.Load):
            return False
        return re.match(r"(\w+\.)?(table|seat|turn|previous)\.", ast.unparse(node))

    assert places(nodes, assigns, but_for=("service/table/",)) == []
