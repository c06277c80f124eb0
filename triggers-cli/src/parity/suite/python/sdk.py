"""Connects the suite to your SDK. `triggers parity suite` keeps your edits to this file."""

from collections.abc import Callable
from typing import Any

from triggers import Service


def register(handler: Callable[..., Any]) -> Callable[[], dict[str, Any]]:
    """Registers the handler with a new service, and returns what builds that one's manifest."""
    svc = Service("suite")
    svc.lookup("case")(handler)
    return svc.manifest
