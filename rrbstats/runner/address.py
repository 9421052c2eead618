"""Where a started server answers."""

import http.client
import socket
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from rrbstats.model import UsageError

_CONNECT_SECONDS = 1.0


@dataclass(frozen=True)
class Address:
    """A TCP port, and the path to ask for if the server is ready only once it speaks HTTP."""

    host: str
    port: int
    path: str | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `9292`, `127.0.0.1:9292` or `http://127.0.0.1:9292/health`."""
        spelled = f"127.0.0.1:{text}" if text.isdecimal() else text
        try:
            parts = urlsplit(spelled if "://" in spelled else f"tcp://{spelled}")
            port = parts.port or (80 if parts.scheme == "http" else None)
            path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
            plain = text.isascii() and text.isprintable() and " " not in text
            if plain and parts.hostname and port and parts.hostname.encode("idna"):
                if parts.scheme == "http":
                    return cls(parts.hostname, port, path)
                if parts.scheme == "tcp" and path == "/":
                    return cls(parts.hostname, port)
        except ValueError:
            pass
        raise UsageError(f"--ready {text!r} is no address; give PORT, HOST:PORT or an http:// URL")

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    def is_listening(self) -> bool:
        try:
            with socket.create_connection((self.host, self.port), _CONNECT_SECONDS) as link:
                # Knocking at a free local port can connect a socket to itself.
                return bool(link.getsockname() != link.getpeername())
        except OSError:
            return False

    def is_ready(self, patience: float) -> bool:
        if self.path is None:
            return self.is_listening()
        link = http.client.HTTPConnection(self.host, self.port, timeout=patience)
        try:
            link.request("GET", self.path)
            return link.getresponse().status < http.HTTPStatus.BAD_REQUEST
        except (OSError, http.client.HTTPException):
            return False
        finally:
            link.close()

    def require_free(self) -> None:
        if self.is_listening():
            raise UsageError(
                f"{self} is already in use before --start, so another server would be measured; "
                "stop that one, or choose another port"
            )
