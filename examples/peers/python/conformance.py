"""The lookups that docs/parity.md specifies."""

import asyncio
import json
from collections import Counter

from pydantic import BaseModel, ConfigDict, Field

from triggers import Service

service = Service("conformance_python")


class NoParams(BaseModel):
    pass


class NeverSent(BaseModel):
    never: bool


class Scalars(BaseModel):
    s: str
    i: int
    d: float
    b: bool


class OptionalParams(BaseModel):
    present: bool


class Optionals(BaseModel):
    present: bool
    s: str | None = None
    i: int | None = None
    d: float | None = None
    b: bool | None = None


class Numbers(BaseModel):
    """Each number under the other's declaration."""

    i: float = Field(json_schema_extra={"manifest": {"type": "int"}})
    d: int = Field(json_schema_extra={"manifest": {"type": "double"}})


class Pause(BaseModel):
    ms: int


class Renamed(BaseModel):
    origin: str = Field(alias="from")
    tenant_name: str


class SkippedParams(BaseModel):
    note: str = Field(default="", exclude=True)


class Seen(BaseModel):
    seen: str
    secret: str = Field(exclude=True)


class Run(BaseModel):
    id: str
    ms: int


class Runs(BaseModel):
    runs: int


class Declared(BaseModel):
    """This SDK refuses a computed field, and a serializer of the model's own."""

    model_config = ConfigDict(extra="allow")

    manifest: str
    own_name: bool = Field(serialization_alias="written_name")


runs: Counter[str] = Counter()


@service.lookup("conformance_absent")
async def absent(_: NoParams) -> tuple[bool, NeverSent]:
    return False, NeverSent(never=False)


@service.lookup("conformance_declared")
async def declared(_: NoParams) -> tuple[bool, Declared]:
    fields = {"manifest": json.dumps(service.manifest()), "own_name": True, "extra": True}
    return True, Declared.model_validate(fields)


@service.lookup("conformance_echo")
async def echo(params: Scalars) -> tuple[bool, Scalars]:
    return True, params


@service.lookup("conformance_error")
async def error(_: NoParams) -> tuple[bool, NeverSent]:
    raise RuntimeError("conformance-secret")


@service.lookup("conformance_fails_once")
async def fails_once(params: Run) -> tuple[bool, Runs]:
    runs[params.id] += 1
    if runs[params.id] == 1:
        await asyncio.sleep(params.ms / 1000)
        raise RuntimeError("the first run fails")
    return True, Runs(runs=runs[params.id])


@service.lookup("conformance_numbers")
async def numbers(params: Numbers) -> tuple[bool, Numbers]:
    return True, params


@service.lookup("conformance_optional")
async def optional(params: OptionalParams) -> tuple[bool, Optionals]:
    if not params.present:
        return True, Optionals(present=False)
    return True, Optionals(present=True, s="", i=0, d=0.0, b=False)


@service.lookup("conformance_renamed")
async def renamed(params: Renamed) -> tuple[bool, Renamed]:
    return True, params


@service.lookup("conformance_skipped")
async def skipped(params: SkippedParams) -> tuple[bool, Seen]:
    return True, Seen(seen=params.note, secret="conformance-secret")


@service.lookup("conformance_sleep")
async def sleep(params: Pause) -> tuple[bool, Pause]:
    await asyncio.sleep(params.ms / 1000)
    return True, params
