"""The FastAPI application."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, FastAPI
from starlette.middleware.gzip import GZipMiddleware
from starlette.routing import Match
from starlette.types import ASGIApp, Receive, Scope, Send

from catlab.live.lab import Lab
from catlab.settings import Settings
from catlab.store.home import Home
from catlab.web import assets
from catlab.web.access import Guard
from catlab.web.bodies import LimitBodies
from catlab.web.context import WrongCodes
from catlab.web.failures import Refusal, explain_failures

# Modules of web/routes. Building a route takes milliseconds, so the lab's own come first.
LAB_ROUTES = (
    "pages",
    "runs",
    "thumbnails",
    "insights",
    "verdicts",
    "flow",
    "neuron",
    "patches",
    "units",
    "exports",
    "datasets",
    "encoder",
    "features",
    "held_pictures",
    "teach_it",
    "lead",
    "pairing",
    "teacher",
)
OTHER_ROUTES = (
    "imports",
    "camera",
    "student",
    "photos",
    "wall",
    "board",
    "questions",
    "answers",
    "lesson",
    "notebook",
    "homework",
)


def _routers(modules: Iterable[str]) -> list[APIRouter]:
    return [import_module(f"catlab.web.routes.{name}").router for name in modules]


_lab_routers = [assets.router, *_routers(LAB_ROUTES)]


class _App(FastAPI):
    """It starts with the lab's routes, and adds the others when a request fits none of those."""

    _whole = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._whole and scope["type"] == "http" and not self._has_route(scope):
            await asyncio.to_thread(_routers, OTHER_ROUTES)  # runs play on meanwhile
            self._complete()
        await super().__call__(scope, receive, send)

    def openapi(self) -> dict[str, Any]:
        self._complete()
        return super().openapi()

    def _has_route(self, scope: Scope) -> bool:
        return any(route.matches(dict(scope))[0] is Match.FULL for route in self.routes)

    def _complete(self) -> None:
        if not self._whole:
            for router in _routers(OTHER_ROUTES):
                self.include_router(router)
            self._whole = True


class CompressPages:
    """Pages and static files only: frames hardly shrink, and streams would pay on every event."""

    def __init__(self, app: ASGIApp) -> None:
        self._plain = app
        self._compressed = GZipMiddleware(app, compresslevel=6)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._plain if scope.get("path", "").startswith("/api/") else self._compressed
        await app(scope, receive, send)


def create_app(settings: Settings) -> FastAPI:
    home = Home(settings.home)
    lab = Lab(home)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        # What the first page will ask for gets ready while the browser opens.
        warming = asyncio.gather(lab.work(home.datasets.all), return_exceptions=True)
        try:
            async with lab.running():
                yield
                warming.cancel()
                with suppress(asyncio.CancelledError):
                    await warming
        finally:
            home.close()

    app = _App(
        title="catlab",
        version=version("catlab"),
        lifespan=lifespan,
        docs_url=None,  # both viewers load their scripts from another host
        redoc_url=None,
        responses={"4XX": {"model": Refusal}, 507: {"model": Refusal}},
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.lab = lab
    app.state.pairing = {}
    app.state.settings = settings
    app.state.wrong_codes = WrongCodes()
    app.state.key = (settings.key or home.host_key()) if settings.share else None
    for router in _lab_routers:
        app.include_router(router)
    explain_failures(app)
    app.add_middleware(CompressPages)
    app.add_middleware(LimitBodies)
    app.add_middleware(Guard, settings=settings, key=app.state.key)
    return app
