"""The lookups that docs/parity.md specifies."""

import asyncio

from pydantic import BaseModel, Field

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


@service.lookup("conformance_absent")
async def absent(_: NoParams) -> tuple[bool, NeverSent]:
    return False, NeverSent(never=False)


@service.lookup("conformance_echo")
async def echo(params: Scalars) -> tuple[bool, Scalars]:
    return True, params


@service.lookup("conformance_error")
async def error(_: NoParams) -> tuple[bool, NeverSent]:
    raise RuntimeError("conformance-secret")


@service.lookup("conformance_numbers")
async def numbers(params: Numbers) -> tuple[bool, Numbers]:
    return True, params


@service.lookup("conformance_optional")
async def optional(params: OptionalParams) -> tuple[bool, Optionals]:
    if not params.present:
        return True, Optionals(present=False)
    return True, Optionals(present=True, s="", i=0, d=0.0, b=False)


@service.lookup("conformance_sleep")
async def sleep(params: Pause) -> tuple[bool, Pause]:
    await asyncio.sleep(params.ms / 1000)
    return True, params
