"""The service's routes."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from html import escape
from pathlib import Path
from string import Template

from allennlp.predictors import Predictor
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    ProcessCollector,
    generate_latest,
)
from starlette.exceptions import HTTPException as AnyHttpException

import srl_plugins
from srl_plugins.corpus import Roleset
from srl_plugins.predictors import FramesPredictor
from srl_plugins.reports.frame_page import KEY, STYLE
from srl_plugins.reports.frame_rows import DOUBTFUL_BELOW
from srl_plugins.server._metrics import Measured
from srl_plugins.server._schema import PROBLEMS, Output, Problem, request_body
from srl_plugins.server._service import Service
from srl_plugins.server._sites import SiteGuard
from srl_plugins.server._traffic import Traffic
from srl_plugins.server.settings import Settings
from srl_plugins.server.steps import steps_of

_STATIC = Path(__file__).with_name("static")
_PAGE_HEADERS = {"Content-Security-Policy": "default-src 'self'; img-src data:"}


def make_app(predictor: Predictor, settings: Settings, traffic: Traffic) -> FastAPI:
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    service = Service(steps_of(predictor), settings, traffic, registry)
    glossary = predictor.pipeline.glossary if isinstance(predictor, FramesPredictor) else None
    lexicon = glossary.lexicon if glossary else None

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        for lane in service.lanes:
            lane.start()
        yield
        for lane in service.lanes:
            lane.stop()

    # FastAPI's own documentation pages load their scripts from elsewhere.
    app = FastAPI(
        title=settings.title,
        version=srl_plugins.__version__,
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
    )
    if settings.allowed_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.allowed_origins,
            allow_methods=["GET", "POST"],
            allow_headers=["Content-Type"],
            expose_headers=["Retry-After"],
        )
    app.add_middleware(SiteGuard, settings=settings)
    app.add_middleware(Measured, registry=registry)

    @app.exception_handler(AnyHttpException)
    async def problem(_: Request, error: AnyHttpException) -> Response:
        content = json.dumps({"message": error.detail})
        return Response(content, error.status_code, error.headers, "application/json")

    @app.exception_handler(Exception)
    async def failure(_: Request, error: Exception) -> Response:
        return JSONResponse({"message": f"The service failed ({type(error).__name__})."}, 500)

    @app.post(
        "/predict", response_model=Output, responses=PROBLEMS, openapi_extra=request_body(False)
    )
    async def predict(request: Request, rows: bool = False) -> Response:
        """The frames of one input. With `rows`, the answer also has them as a table's rows."""
        return await service.answer(request, is_batch=False, with_rows=rows)

    @app.post(
        "/predict_batch",
        response_model=list[Output],
        responses=PROBLEMS,
        openapi_extra=request_body(True),
    )
    async def predict_batch(request: Request, rows: bool = False) -> Response:
        """A record for each input. That of a bad one has an `error`."""
        return await service.answer(request, is_batch=True, with_rows=rows)

    @app.get("/rolesets/{name}", responses={404: {"model": Problem}})
    async def roleset(name: str) -> Roleset:
        """What the model's frame files say of a roleset such as `sell.01`."""
        if found := lexicon and lexicon.get(name):
            return found
        raise HTTPException(404, "The model's frame files have no such roleset.")

    @app.get("/health", responses={503: {"model": Problem}})
    async def health() -> dict[str, str]:
        """Whether the model is ready."""
        if not all(lane.is_running for lane in service.lanes):
            raise HTTPException(503, "The model's worker has stopped.")
        return {"status": "ready"}

    @app.get("/metrics", response_class=Response)
    async def metrics() -> Response:
        """Requests, latency, batch size and queue length, for Prometheus."""
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    _add_page(app, settings, glossary.language if glossary else "en")
    return app


def _add_page(app: FastAPI, settings: Settings, language: str) -> None:
    if settings.static_dir:
        app.mount("/", StaticFiles(directory=settings.static_dir, html=True))
        return
    template = Template((_STATIC / "page.html").read_text(encoding="utf-8"))
    fields = json.dumps(list(settings.field_names))
    html = template.substitute(
        title=escape(settings.title),
        fields=escape(fields),
        key=KEY,
        doubtful_below=DOUBTFUL_BELOW,
        language=escape(language),
    )

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return HTMLResponse(html, headers=_PAGE_HEADERS)

    @app.get("/static/frames.css", include_in_schema=False)
    async def style() -> Response:
        return Response(STYLE, media_type="text/css")

    app.mount("/static", StaticFiles(directory=_STATIC))
