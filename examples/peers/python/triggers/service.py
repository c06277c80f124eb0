"""Registers handlers, and answers their requests over NATS."""

import asyncio
import json
import logging
import signal
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import nats
from nats.aio.msg import Msg
from pydantic import BaseModel

from triggers.declare import RegistrationError, models_of, params_of, result_fields_of

HANDLER_BOUND_SECONDS = 1.0

Handler = Callable[[Any], Awaitable[tuple[bool, Any]]]
H = TypeVar("H", bound=Handler)
log = logging.getLogger(__name__)


@dataclass
class Lookup:
    name: str
    handler: Handler
    params: type[BaseModel]
    result: type[BaseModel]
    declaration: dict[str, Any]

    async def answer(self, body: bytes) -> dict[str, Any]:
        try:
            # Numbers are read as text, which keeps large ids intact.
            sent = json.loads(body, parse_int=str, parse_float=str).get("params")
            params = self.params.model_validate(self.declared_among({} if sent is None else sent))
        except (AttributeError, ValueError):
            return {"error": "the request does not match the declaration"}
        try:
            found, result = await asyncio.wait_for(self.handler(params), HANDLER_BOUND_SECONDS)
        except Exception as error:
            log.error("%s: %r", self.name, error)
            return {"error": "the handler failed"}
        if not found:
            return {"found": False}
        # A result may hold more than is declared: extra fields, or those of a subclass.
        declared = set(self.result.model_fields)
        fields = result.model_dump(include=declared, by_alias=True, exclude_none=True)
        return {"found": True, "fields": fields}

    def declared_among(self, sent: dict[str, Any]) -> dict[str, Any]:
        """`exclude=True` only keeps a field out of a dump. Pydantic would let a caller set it."""
        names = {param["name"] for param in self.declaration["params"]}
        return {name: value for name, value in sent.items() if name in names}

    async def respond(self, request: Msg) -> None:
        reply = await self.answer(request.data)
        try:
            body = json.dumps(reply, separators=(",", ":"), allow_nan=False)
        except ValueError:
            body = '{"error":"the result cannot be encoded"}'
        await request.respond(body.encode())


class Service:
    def __init__(self, name: str) -> None:
        self.name = name
        self.lookups: list[Lookup] = []
        self.refusals: list[str] = []

    def lookup(self, name: str) -> Callable[[H], H]:
        """Registers a handler. A refusal is quiet here, and loud in `manifest` and `serve`."""

        def register(handler: H) -> H:
            try:
                params, result = models_of(handler)
                fields = {"params": params_of(params), "result_fields": result_fields_of(result)}
                self.lookups.append(Lookup(name, handler, params, result, {"name": name} | fields))
            except RegistrationError as error:
                self.refusals.append(f"lookup {name!r}: {error}")
            return handler

        return register

    def manifest(self) -> dict[str, Any]:
        if self.refusals:
            raise RegistrationError("\n".join(self.refusals))
        return {
            "service": self.name,
            "supports_nodes": ["lookup"],
            "runtime_lookups": [lookup.declaration for lookup in self.lookups],
        }

    async def serve(self, url: str) -> None:
        """Answers until SIGINT or SIGTERM, with a task for each request."""
        self.manifest()
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        running: set[asyncio.Task[None]] = set()

        async def start(lookup: Lookup, request: Msg) -> None:
            task = asyncio.create_task(lookup.respond(request))
            running.add(task)
            task.add_done_callback(running.discard)

        connection = await nats.connect(url)
        subscriptions = [
            await connection.subscribe(
                f"triggers.v2.service.{self.name}.lookup.{lookup.name}",
                queue=f"triggers-sdk-lookup-{self.name}-{lookup.name}",
                cb=partial(start, lookup),
            )
            for lookup in self.lookups
        ]
        # The first flush's ping can overtake buffered subscriptions; the second cannot.
        await connection.flush()
        await connection.flush()
        print(f"serving {self.name}", flush=True)

        await stop.wait()
        for subscription in subscriptions:
            await subscription.drain()  # type: ignore[no-untyped-call]
        await asyncio.gather(*running)
        await connection.drain()
