"""`allennlp serve`, with the flags of allennlp-server."""

import argparse
import logging
import socket
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from allennlp.commands import Subcommand
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import SigTermReceived

from srl_plugins.archive.ready_models import DEFAULT_MODEL
from srl_plugins.commands.common import SrlCommand, add_device_option, at_least
from srl_plugins.commands.predict import load_predictor
from srl_plugins.predictors import FramesPredictor
from srl_plugins.server.settings import Settings

_NEEDED = ("fastapi", "uvicorn", "prometheus_client")


@Subcommand.register("serve", exist_ok=True)
class Serve(SrlCommand):
    """Serve a model over HTTP, with a page to try it on."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument
        add("--archive-path", dest="archive_file", default=DEFAULT_MODEL, help="the model to serve")
        add("--predictor", help="a registered predictor; by default the model's own")
        add("--predictor-args", default="", help="a JSON object, as for predict")
        add("--weights-file", help="weights in place of the archive's")
        add_device_option(parser)
        add("-o", "--overrides", default="", help="changes to the archive's config, as JSON")
        add(
            "--static-dir",
            type=Path,
            help="a folder with an index.html to serve in place of our page",
        )
        add("--title", default=Settings.title, help="of the page")
        add("--field-name", action="append", help="an input's key for the page; may be repeated")
        add("--host", default=Settings.host, help="the address to listen on")
        add("-p", "--port", type=int, default=8000, help="0 takes any that is free")
        add(
            "--allow-host",
            type=_host_name,
            action="append",
            default=[],
            help="a name by which a proxy serves it, such as srl.example.org; may be repeated",
        )
        add(
            "--allow-origin",
            type=_origin,
            action="append",
            default=[],
            help="another site whose pages may call the service; may be repeated",
        )
        add(
            "--max-body-bytes",
            type=at_least(1),
            default=Settings.max_body_bytes,
            help="of a request",
        )
        add("--max-queue", type=at_least(1), default=Settings.max_queue, help="requests under way")

    def run(self, args: argparse.Namespace) -> None:
        if not all(map(find_spec, _NEEDED)):
            raise ConfigurationError(
                "The service needs the extra 'serve'. "
                "Run: pip install fastapi uvicorn prometheus-client"
            )
        from srl_plugins.server._server import Server

        if args.static_dir and not args.static_dir.is_dir():
            raise ConfigurationError(f"{args.static_dir} is no folder.")
        with _bound(args.host, args.port) as listener:
            predictor = load_predictor(args)
            logging.getLogger("srl_plugins.predictors").setLevel(logging.ERROR)  # they quote inputs
            if isinstance(
                predictor, FramesPredictor
            ):  # the first call sets up tokenizer and kernels
                predictor.predict_batch_json([{"text": "Owls hunt mice."}])
            settings = Settings(
                title=args.title,
                field_names=args.field_name or Settings.field_names,
                static_dir=args.static_dir,
                host=args.host,
                allowed_hosts=args.allow_host,
                allowed_origins=args.allow_origin,
                max_body_bytes=args.max_body_bytes,
                max_queue=args.max_queue,
            )
            server = Server(predictor, settings)
            listener.listen(server.config.backlog)
            host = f"[{args.host}]" if ":" in args.host else args.host
            print(
                f"Serving {args.archive_file} at http://{host}:{listener.getsockname()[1]}/",
                flush=True,
            )
            with suppress(KeyboardInterrupt, SigTermReceived):  # raised again once all is answered
                server.run([listener])


def _host_name(value: str) -> str:
    """The name alone, also of a whole address."""
    if name := urlsplit(value if "//" in value else f"//{value}").hostname:
        return name.removesuffix(".")
    raise argparse.ArgumentTypeError("give a name such as srl.example.org")


def _origin(value: str) -> str:
    """A site as a browser names it: without a path or its scheme's usual port."""
    if value in ("*", "null"):
        return value
    url = urlsplit(value.lower())
    if not (url.scheme and url.netloc):
        raise argparse.ArgumentTypeError("give a site such as https://example.org")
    usual_port = {"http": ":80", "https": ":443"}.get(url.scheme, "")
    return f"{url.scheme}://{url.netloc.removesuffix(usual_port)}"


def _bound(host: str, port: int) -> socket.socket:
    """Takes the port before the model loads, so that a mistake shows at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise ConfigurationError(f"Cannot listen on {host}, port {port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
