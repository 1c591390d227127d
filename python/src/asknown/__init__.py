"""Asknown is memory for AI agents that you can question later. This is the client of its server."""

from asknown.client import AsyncClient, Client
from asknown.errors import AsknownError, AsknownWarning, Step

__all__ = ["AsknownError", "AsknownWarning", "AsyncClient", "Client", "Step"]
