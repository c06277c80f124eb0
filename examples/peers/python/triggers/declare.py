"""Derives a lookup's declaration from its handler's models, and refuses what the contract does."""

import re
from collections.abc import Callable
from enum import Enum
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, PlainSerializer
from pydantic.fields import FieldInfo

# bool comes first, since it is a kind of int.
WIRE_TYPES = {bool: "bool", int: "int", float: "double", str: "string"}
NUMBERS = {"int", "double"}
SNAKE_CASE = re.compile("[a-z][a-z0-9_]*")

Model = type[BaseModel]
InputField = dict[str, Any]


class RegistrationError(Exception):
    """A lookup that the contract refuses."""


def models_of(handler: Callable[..., Any]) -> tuple[Model, Model]:
    """The params and the result, from `async def f(params: P) -> tuple[bool, R]`."""
    try:
        hints = get_type_hints(handler)
    except NameError as error:
        raise RegistrationError(f"{error}; define both models at module scope") from error
    models = [*get_args(hints.pop("return", None))[1:], *hints.values()]
    if len(models) != 2 or not all(is_model(model) for model in models):
        raise RegistrationError("a handler takes one model, and returns tuple[bool, Model]")
    result, params = models
    return params, result


def is_model(hint: object) -> bool:
    return isinstance(hint, type) and issubclass(hint, BaseModel)


def params_of(model: Model) -> list[InputField]:
    if model.model_config.get("extra") == "forbid":
        raise RegistrationError('extra="forbid" would refuse unknown request keys')
    if any(field.exclude and field.is_required() for field in model.model_fields.values()):
        raise RegistrationError("no caller may set a skipped param, so it needs a default")
    fields = []
    for name, field in included(model):
        declared = declare(name, field)
        if not declared.get("required") or is_nullable(field):
            raise RegistrationError(f"param {name} is optional, but every param is required")
        if field.validation_alias != field.serialization_alias:
            raise RegistrationError(f"param {name} has a split alias; use Field(alias=...)")
        fields.append(declared)
    return fields


def result_fields_of(model: Model) -> list[InputField]:
    decorators = model.__pydantic_decorators__
    if decorators.computed_fields:
        raise RegistrationError("a computed field would be sent and not declared")
    if decorators.model_serializers or decorators.field_serializers:
        raise RegistrationError("a serializer of its own could send what is not declared")
    fields = []
    for name, field in included(model):
        declared = declare(name, field)
        is_optional = is_nullable(field) and field.default is None and not declared.get("required")
        if not is_optional and (is_nullable(field) or not field.is_required()):
            raise RegistrationError(f"result field {name}: an optional is `X | None = None`")
        fields.append(declared)
    if not fields:
        raise RegistrationError("the result declares no field")
    return fields


def included(model: Model) -> list[tuple[str, FieldInfo]]:
    fields = [(name, field) for name, field in model.model_fields.items() if not field.exclude]
    if len({wire_name(name, field) for name, field in fields}) < len(fields):
        raise RegistrationError("two fields have one wire name")
    return fields


def wire_name(name: str, field: FieldInfo) -> str:
    return field.serialization_alias or name


def declare(name: str, field: FieldInfo) -> InputField:
    name = wire_name(name, field)
    if not SNAKE_CASE.fullmatch(name):
        raise RegistrationError(f"the wire name {name!r} is not snake_case")
    extra: Any = field.json_schema_extra
    options = extra.get("manifest", {}) if isinstance(extra, dict) else {}
    actual = wire_type(name, field)
    declared = options.get("type", actual)
    if declared != actual and not {declared, actual} <= NUMBERS:
        raise RegistrationError(f"{name} is declared {declared}, but is sent as {actual}")
    is_required = field.is_required() or options.get("required") is True
    return {"name": name, "type": declared} | ({"required": True} if is_required else {})


def members(field: FieldInfo) -> tuple[Any, ...]:
    is_union = get_origin(field.annotation) in (Union, UnionType)
    return get_args(field.annotation) if is_union else (field.annotation,)


def is_nullable(field: FieldInfo) -> bool:
    return NoneType in members(field)


def wire_type(name: str, field: FieldInfo) -> str:
    scalar, *others = [member for member in members(field) if member is not NoneType] or [None]
    scalar = getattr(scalar, "__supertype__", scalar)
    for marker in field.metadata:
        if isinstance(marker, PlainSerializer):
            scalar = marker.return_type
    for base, declared in WIRE_TYPES.items():
        is_enum_of_it = isinstance(scalar, type) and issubclass(scalar, Enum)
        if not others and (scalar is base or (is_enum_of_it and issubclass(scalar, base))):
            return declared
    raise RegistrationError(f"{name} is not a flat scalar")
