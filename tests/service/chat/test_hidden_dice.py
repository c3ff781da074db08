"""Hidden dice have one door into messages. That each reaches only its owner is in test_secrecy.py."""

import ast
from pathlib import Path

import pytest

SERVICE = Path(__file__).parents[3] / "service"
DOOR = "chat/views/private.py"


def is_attribute(node, *names):
    return isinstance(node, ast.Attribute) and node.attr in names


def is_call_of(node, name):
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) == name


def looks_at_dice(source):
    """The lines that take a seat's view of a game, or reach round the view into the engine's state.

    `view(None)` holds no dice, and `bool(view(seat).dice)` tells no face, so both pass.
    """
    tree = ast.parse(source)
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    game_variables = {
        ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
        for node in parents
        if isinstance(node, ast.Assign | ast.NamedExpr) and is_attribute(node.value, "game")
    }

    def looks(node):
        parent = parents.get(node)
        if is_attribute(node, "view"):
            is_public = isinstance(parent, ast.Call) and ast.unparse(parent).endswith(".view(None)")
            dice = parents.get(parent)
            return not (is_public or (is_attribute(dice, "dice") and is_call_of(parents[dice], "bool")))
        if is_attribute(node, "games") and ast.unparse(node.value).endswith("cups"):
            is_viewed = isinstance(parent, ast.Subscript) and is_attribute(parents[parent], "view")
            return not (is_viewed or is_call_of(parent, "len"))
        if is_attribute(node, "cup", "cups"):
            return is_attribute(node.value, "game") or ast.unparse(node.value) in game_variables
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("engine"):
            # A function that is handed the state must name its type.
            return any(name.name in ("Game", "Mia", "Liars", "Perudo", "Cups") for name in node.names)
        return is_attribute(node, "all_dice", "open_bluffs")

    return [node.lineno for node in ast.walk(tree) if looks(node)]


def test_one_module_outside_the_referee_looks_at_hidden_dice():
    paths = {path.relative_to(SERVICE).as_posix(): path for path in SERVICE.rglob("*.py")}
    outside = {name: path for name, path in paths.items() if not name.startswith("table/")}
    found = {name: lines for name, path in outside.items() if (lines := looks_at_dice(path.read_bytes()))}
    assert list(found) == [DOOR], found


def test_no_module_borrows_the_doors_own_view():
    users = [path for path in SERVICE.rglob("*.py") if "_own_view" in path.read_text("utf-8")]
    assert users == [SERVICE / DOOR]


@pytest.mark.parametrize(
    "second_door",
    [
        "ctx.table.cups.games[0].view(seat).dice",
        "game.view(seat=0)",
        "map(game.view, seats)",
        "ctx.table.game.cup",
        "old.game.cups[seat]",
        "state = ctx.table.game; state.cup",
        "from engine.games import Game as GameState",
        "table.cups.games[cup].cups",
        "[each.cup for each in table.cups.games]",
        "table.game.all_dice()",
        "table.open_bluffs[0].dice",
    ],
)
def test_a_second_door_is_found(second_door):
    assert looks_at_dice(second_door)
