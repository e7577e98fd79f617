"""The web server, whose end no client can put off."""

import asyncio
import socket

import uvicorn
from allennlp.predictors import Predictor

from srl_plugins.server._app import make_app
from srl_plugins.server._traffic import Traffic
from srl_plugins.server.settings import Settings

# For the last bytes of answers to leave, once no request is under way.
_LINGER_SECONDS = 2.0


class Server(uvicorn.Server):
    def __init__(self, predictor: Predictor, settings: Settings) -> None:
        self._traffic = Traffic(settings)
        app = make_app(predictor, settings, self._traffic)
        super().__init__(uvicorn.Config(app, log_config=None, access_log=False))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """uvicorn's own waits for every upload, and for every client to read its answer."""
        self._traffic.stop_receiving()
        dropping = asyncio.create_task(self._drop_lingering_connections())
        await super().shutdown(sockets)
        dropping.cancel()

    async def _drop_lingering_connections(self) -> None:
        while True:
            was_idle = not self._traffic.requests
            await asyncio.sleep(_LINGER_SECONDS)
            if was_idle and not self._traffic.requests:
                for connection in list(self.server_state.connections):
                    connection.transport.abort()
