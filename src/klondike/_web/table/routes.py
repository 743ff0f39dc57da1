"""What the server answers. It remembers no game."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from klondike._config.model import Config
from klondike._deals.choice import ChosenPosition
from klondike._deals.forms.json import position_in_json
from klondike._deals.numberings import NUMBERINGS
from klondike._game.errors import InputError
from klondike._web.frames import layout_of
from klondike._web.table import slow_answers
from klondike._web.table.kept_deals import keep
from klondike._web.table.requests import MOST_BYTES, Entry, SavedGame, Turn, Upload, Wish
from klondike._web.table.turns import answer_turn
from klondike._web.table.workers import Answer, UnavailableError, Workers

Asked = TypeVar("Asked", bound=BaseModel)
Endpoint = Callable[[Request], Awaitable[Response]]


def new_app(config: Config, is_stopping: Callable[[], bool]) -> Starlette:
    workers = Workers()

    async def choices(_: Request) -> Response:
        return JSONResponse(_choices(config))

    async def turn(request: Request) -> Response:
        asked = await _read(request, Turn)
        return JSONResponse(answer_turn(asked, config.rules_of(asked.address.variant)))

    async def entry(request: Request) -> Response:
        asked = await _read(request, Entry)
        rules = config.rules_of(asked.variant)
        position = position_in_json(asked.position).checked(rules)
        return JSONResponse({"kept": keep(ChosenPosition(position, "Your game", None), rules)})

    def slow(path: str, kind: type[Asked], work: Callable[[Asked, Config], Answer]) -> Route:
        async def endpoint(request: Request) -> Response:
            async def is_abandoned() -> bool:
                return is_stopping() or await request.is_disconnected()

            asked = await _read(request, kind)
            return JSONResponse(await workers.run(partial(work, asked, config), is_abandoned))

        return Route(path, endpoint, methods=["POST"])

    routes = [
        Route("/api/choices", choices),
        Route("/api/turn", turn, methods=["POST"]),
        Route("/api/entry", entry, methods=["POST"]),
        slow("/api/advice", SavedGame, slow_answers.advice),
        slow("/api/verdict", SavedGame, slow_answers.verdict),
        slow("/api/replay", SavedGame, slow_answers.replay_page),
        slow("/api/winnable", Wish, slow_answers.winnable_deal),
        slow("/api/upload", Upload, slow_answers.uploaded_deal),
        Mount("/cards", StaticFiles(packages=[("klondike._web", "cards")])),
        Mount("/", StaticFiles(packages=[("klondike._web.table", "page")], html=True)),
    ]
    refusals = {InputError: 400, ClientDisconnect: 400, UnavailableError: 503}
    handlers = {kind: partial(_refuse, status) for kind, status in refusals.items()}
    return Starlette(routes=routes, exception_handlers=handlers, max_body_size=MOST_BYTES)


def _choices(config: Config) -> dict[str, Any]:
    rules = {name: variant.rules for name, variant in config.variants.items()}
    variants = {
        name: {
            "rules": f"{each}, {each.scoring.name} scoring",
            "isClassic": each.is_classic,
            "layout": layout_of(each),
        }
        for name, each in rules.items()
    }
    return {"variants": variants, "numberings": list(NUMBERINGS), "mostBytes": MOST_BYTES}


async def _read(request: Request, kind: type[Asked]) -> Asked:
    try:
        return kind.model_validate_json(await request.body())
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        where = ".".join(map(str, fault["loc"])) or "the request"
        raise InputError(f"{where}: {fault['msg']}") from error


async def _refuse(status: int, _: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error)}, status)
