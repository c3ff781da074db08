"""Read-only JSON for the page's screens. Opening one changes nothing, so it is open for its reader alone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from random import Random
from typing import Any, Literal

from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from service import pictures
from service.app.context import Context
from service.app.feature import Viewer
from service.app.records import Player
from service.app.step import world_of
from service.app.storage import person_at
from service.channels.browser import CAPABILITIES, wire
from service.channels.browser.headers import PRIVATE
from service.channels.browser.visitors import language_of, translator_for
from service.chat.deployment import Deployment
from service.chat.messages import BoardReveal
from service.chat.pictures import Picture
from service.chat.text import Text, lines, plain
from service.chat.translator import Translator
from service.chat.view_context import ViewContext
from service.chat.views import choices, guides, refusals
from service.chat.views.board import named_house_rules, reveals_after
from service.chat.views.options import rules_in_force, table_rules
from service.chat.views.result_picture import result_picture
from service.features import FEATURES
from service.games import GAMES, game_of
from service.intake import STORE_ERRORS
from service.store.store import Store
from service.table.commands import Join
from service.table.events import refusal_in
from service.table.model import Status, Table
from service.table.referee import referee
from service.table.ruling import Order

_MOST_REMATCHES_FOLLOWED = 100


class Invitation(Struct):
    """What someone with a table's code may know before they sit down."""

    code: str
    """That of the latest rematch, if the table has had one."""
    title: str
    pitch: str
    status: Status | Literal["closed"]
    names: list[str]
    rules: Text
    progress: Text
    """Where the table stands, and what joining would mean or why it cannot be done."""
    offer: str | None
    """The label of the button that joins, unless that would be refused."""


class RulePoint(Struct):
    meaning: str
    name: str | None = None
    """Set for a house rule."""


class Rules(Struct):
    title: str
    text: Text
    in_force: Text = []
    points: list[RulePoint] = []
    """The same as `in_force`, one by one."""


@dataclass(frozen=True)
class _Reader:
    request: Request
    context: Context
    address: str
    player: Player
    tr: Translator
    may_try: Callable[[Request, str], bool]

    def try_code(self, code: str) -> None:
        """Count a guess at a table's code, and refuse one too many."""
        if not self.may_try(self.request, code):
            raise HTTPException(429, self.tr.words("That was too many wrong codes. Try again in an hour."))

    def own_table(self) -> Table:
        table = self.context.records.table(code := self.request.path_params["code"])
        if table is None or self.player.id not in table.players():
            self.try_code(code)
            raise HTTPException(404, self.tr.words("That table is gone."))
        return table

    def view_context(self) -> ViewContext:
        return self.context.view_in(self.tr, self.own_table(), self.player)


class Screens:
    def __init__(
        self,
        store: Store,
        deployment: Deployment,
        address_of: Callable[[Request], str],
        may_try: Callable[[Request, str], bool],
    ) -> None:
        """`may_try` counts a guess at a table's code."""
        self._store, self._deployment = store, deployment
        self._address_of, self._may_try = address_of, may_try

    def routes(self) -> list[BaseRoute]:
        picture = Route("/browser/tables/{code}/picture", self._endpoint(_picture, _as_jpeg))
        return [picture, *(Route(path, self._endpoint(screen)) for path, screen in SCREENS.items())]

    def _endpoint(
        self, screen: Callable[[_Reader], object], answer: Callable[[Any], Response] = wire.response
    ) -> Callable[[Request], Response]:
        def respond(request: Request) -> Response:
            try:
                return answer(screen(self._reader(request)))
            except STORE_ERRORS:
                tr = translator_for(request)
                raise HTTPException(503, tr.words("That cannot be shown just now. Try again.")) from None

        return respond

    def _reader(self, request: Request) -> _Reader:
        address, records = self._address_of(request), self._store.directory.records()
        player = person_at(records, address) or Player(address)
        language, zone = player.chosen_language or language_of(request), player.chosen_zone or player.zone
        context = Context(records, self._deployment, FEATURES, Random(), self._store.clock())
        tr = Translator(language, CAPABILITIES, zone)
        return _Reader(request, context, address, player, tr, self._may_try)


def _invitation(reader: _Reader) -> Invitation:
    tr, records, code = reader.tr, reader.context.records, reader.request.path_params["code"][:8]
    reader.try_code(code)
    if (table := records.table(code) if code.isalnum() else None) is None:
        text = tr.words("There is no table {code}. Check the code with whoever opened it.", code=code)
        raise HTTPException(404, text)
    for _ in range(_MOST_REMATCHES_FOLLOWED):
        rematch = records.table(table.rematch) if table.rematch else None
        if rematch is None or rematch.circle != table.circle:
            break
        table = rematch
    game, names = game_of(table), [seat.name for seat in table.staying()]
    status: Status | Literal["closed"] = "closed" if table.ending and not table.game else table.status
    rules = rules_in_force(tr, table.options)
    progress, offer = _what_joining_does(reader, table)
    ctx = reader.context.view_in(tr, table, reader.player)
    progress = lines(progress, ctx.additions.to_lobby(ctx) if status == "lobby" else None)
    title, pitch = tr.words(game.title), tr.words(game.pitch)
    return Invitation(table.code, title, pitch, status, names, rules, progress, offer)


def _what_joining_does(reader: _Reader, table: Table) -> tuple[Text, str | None]:
    """An invitation's `progress` and `offer`. The referee is asked, and its ruling is thrown away."""
    tr, context = reader.tr, reader.context
    # Whoever is challenged by name may have yet to type it.
    name = table.duel.name if table.duel else ""
    after, events = referee(table, Order(Join(), reader.player.id, name), world_of(context, table))
    if table.ending and not table.game:
        return tr.say("This table is closed."), None
    if refused := refusal_in(events):
        ctx = ViewContext(table, tr, context.now, context.deployment, context.records.read_state(table.code))
        return refusals.refusal(ctx, refused.why), None
    if table.ending:
        return tr.say("The game is over."), tr.words("Join for the rematch")
    if table.game:
        return tr.say("The game is under way."), tr.words("Watch, and play in the rematch")
    if after.game:
        return tr.say("A duel. It begins as soon as you accept."), tr.words("Accept and begin")
    return tr.say("The game has not begun."), tr.words("Take a seat")


def _settings(reader: _Reader) -> list[choices.ChoiceGroup]:
    return choices.setting_groups(reader.tr, reader.player.quiet_hours, reader.player.mutes_all)


def _of_feature(screen: Callable[[Viewer], object]) -> Callable[[_Reader], object]:
    @wraps(screen)
    def show(reader: _Reader) -> object:
        table = reader.own_table() if "code" in reader.request.path_params else None
        key = reader.request.path_params.get("key", "")
        return screen(Viewer(reader.context, reader.address, reader.player, reader.tr, table, key))

    return show


def _games_rules(reader: _Reader) -> Rules:
    if (game := GAMES.get(reader.request.path_params["game"])) is None:
        raise HTTPException(404, reader.tr.words("There is no such game."))
    return Rules(reader.tr.words(game.title), guides.rules_text(reader.tr, game.defaults))


def _tables_rules(reader: _Reader) -> Rules:
    tr, table = reader.tr, reader.own_table()
    title, options = tr.words(game_of(table).title), table.options
    points = [RulePoint(plain(rule)) for rule in table_rules(tr, options)]
    points += [RulePoint(meaning, name) for name, meaning in named_house_rules(tr, table)]
    return Rules(title, guides.rules_at(tr, table), rules_in_force(tr, options), points)


def _choices(reader: _Reader) -> list[choices.ChoiceGroup]:
    """A lobby's options, or a game's menu."""
    ctx = reader.view_context()
    seat = ctx.table.seat_of(reader.player.id)
    if seat is None or ctx.table.ending:
        return []
    return choices.menu_groups(ctx, seat) if ctx.table.game else choices.option_groups(ctx)


def _lobby_menu(reader: _Reader) -> list[choices.ChoiceGroup]:
    ctx = reader.view_context()
    seat = ctx.table.seat_of(reader.player.id)
    return [] if seat is None or ctx.table.status != "lobby" else choices.lobby_groups(ctx, seat)


def _reveals(reader: _Reader) -> list[BoardReveal]:
    ctx = reader.view_context()
    return reveals_after(ctx, reader.context.story(ctx.table), reader.request.path_params["seen"])


def _picture(reader: _Reader) -> Picture:
    ctx = reader.view_context()
    if not (ctx.table.ending and (picture := result_picture(ctx, reader.context.story(ctx.table)))):
        raise HTTPException(404, reader.tr.words("Only a game that was played to its end has a picture."))
    return picture


def _as_jpeg(picture: Picture) -> Response:
    return Response(pictures.draw(picture).result(), headers=PRIVATE, media_type="image/jpeg")


SCREENS: dict[str, Callable[[_Reader], object]] = {
    "/browser/settings": _settings,
    "/browser/rules/{game}": _games_rules,
    "/browser/invitations/{code}": _invitation,
    "/browser/tables/{code}/rules": _tables_rules,
    "/browser/tables/{code}/choices": _choices,
    "/browser/tables/{code}/lobby": _lobby_menu,
    "/browser/tables/{code}/reveals/{seen:int}": _reveals,
    **{f"/browser/{path}": _of_feature(screen) for path, screen in FEATURES.screens.items()},
}
"""By path. The scripts are type-checked against each function's return annotation."""
