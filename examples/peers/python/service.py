"""Declares and serves lookups, as the contract describes the Python SDK."""

import asyncio
import json
import logging
import signal
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from types import NoneType
from typing import Any, TypeVar, get_args, get_type_hints

import nats
from nats.aio.msg import Msg
from pydantic import BaseModel

HANDLER_BOUND_SECONDS = 1.0
WIRE_TYPES = {int: "int", bool: "bool", str: "string", float: "double"}

Handler = Callable[[Any], Awaitable[tuple[bool, Any]]]
H = TypeVar("H", bound=Handler)
log = logging.getLogger(__name__)


def fields_of(model: type[BaseModel]) -> list[dict[str, Any]]:
    """Derives manifest fields. A type outside the contract's union raises at start-up."""
    fields = []
    for name, field in model.model_fields.items():
        members = get_args(field.annotation) or (field.annotation,)
        (scalar,) = (member for member in members if member is not NoneType)
        declared = {"name": field.alias or name, "type": WIRE_TYPES[scalar]}
        fields.append(declared | {"required": True} if field.is_required() else declared)
    return fields


@dataclass
class Lookup:
    name: str
    handler: Handler
    params: type[BaseModel]
    result: type[BaseModel]

    async def answer(self, body: bytes) -> dict[str, Any]:
        try:
            # Numbers are read as text, which keeps large ids intact.
            sent = json.loads(body, parse_int=str, parse_float=str).get("params")
            params = self.params.model_validate({} if sent is None else sent)
        except (AttributeError, ValueError):
            return {"error": "the request does not match the declaration"}
        try:
            found, result = await asyncio.wait_for(self.handler(params), HANDLER_BOUND_SECONDS)
        except Exception as error:
            log.error("%s: %r", self.name, error)
            return {"error": "the handler failed"}
        if not found:
            return {"found": False}
        return {"found": True, "fields": result.model_dump(by_alias=True, exclude_none=True)}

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

    def lookup(self, name: str) -> Callable[[H], H]:
        def register(handler: H) -> H:
            hints = get_type_hints(handler)
            _, result = get_args(hints.pop("return"))
            (params,) = hints.values()
            self.lookups.append(Lookup(name, handler, params, result))
            return handler

        return register

    def manifest(self) -> dict[str, Any]:
        return {
            "service": self.name,
            "supports_nodes": ["lookup"],
            "runtime_lookups": [
                {
                    "name": lookup.name,
                    "params": fields_of(lookup.params),
                    "result_fields": fields_of(lookup.result),
                }
                for lookup in self.lookups
            ],
        }

    async def serve(self, url: str) -> None:
        """Answers until SIGINT or SIGTERM, with a task for each request."""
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
