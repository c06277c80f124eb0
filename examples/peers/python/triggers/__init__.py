"""Declares and serves lookups, as the contract describes the Python SDK.

It is written from the contract, for tests; it is not that SDK.
"""

from triggers.declare import RegistrationError
from triggers.service import Service

__all__ = ["RegistrationError", "Service"]
