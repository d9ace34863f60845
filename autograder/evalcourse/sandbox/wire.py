"""Values between the grader and a student's process, as tagged JSON. Never pickle: it runs code."""

import json
import socket
import struct
from collections import Counter, defaultdict, deque, namedtuple
from collections.abc import Callable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, partial
from importlib import import_module
from typing import Any

from nlpeval.checks.judging.plain import compounds
from nlpeval.checks.values import SCALARS, Compound, Other

HEADER = struct.Struct("!I")
LARGEST_MESSAGE = 8 * 2**20


@lru_cache(64)
def _record_class(*fields: str) -> Any:
    """Making one takes a hundred times as long as reading a value."""
    return namedtuple("Record", fields, rename=True)


_BUILDERS: dict[str, Callable[[Any], Any]] = {
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "deque": deque,
    "dict": dict,
    "counter": lambda pairs: Counter(dict(pairs)),
    "defaultdict": lambda parts: defaultdict(lambda: parts[0], parts[1]),
    "namedtuple": lambda parts: _record_class(*parts[0])(*parts[1]),
    "bytes": bytes.fromhex,
    "range": lambda parts: range(*parts),
    "complex": lambda parts: complex(*parts),
    "fraction": lambda parts: Fraction(int(parts[0]), int(parts[1])),
    "decimal": lambda text: Decimal(str(text)),
    "other": lambda kind: Other(str(kind)[:80]),
    "compound": lambda parts: compounds()[parts[0]](**parts[1]),
    "array": lambda parts: import_module("numpy").array(parts[0]).reshape(parts[1])[()],
    "series": lambda parts: import_module("pandas").Series(parts[0], parts[1], name=parts[2]),
    "frame": lambda parts: import_module("pandas").DataFrame(parts[0], parts[1], parts[2]),
}


def _tagged(value: Any, refer: Callable[[Any], int]) -> Any:
    """Subclasses are read as the built-in they extend, so that an override of == stays behind."""
    kind = type(value)
    if kind in SCALARS:
        return value

    def each(items: Any) -> Any:
        if type(items) in (list, tuple) and SCALARS.issuperset(map(type, items)):
            return items
        return [item if type(item) in SCALARS else _tagged(item, refer) for item in items]

    if isinstance(value, list):
        return each(value)
    if isinstance(value, tuple):
        if hasattr(kind, "_fields"):
            return {"namedtuple": [list(kind._fields), each(value)]}
        return {"tuple": each(value)}
    if kind is dict or isinstance(value, Mapping):
        pairs = [each(pair) for pair in value.items()]
        if isinstance(value, defaultdict) and value.default_factory in (int, float):
            return {"defaultdict": [value.default_factory(), pairs]}
        return {"counter" if isinstance(value, Counter) else "dict": pairs}
    if isinstance(value, Set):
        return {"frozenset" if isinstance(value, frozenset) else "set": each(value)}
    library = kind.__module__.partition(".")[0]
    if library == "numpy" and hasattr(value, "tolist"):
        return {"array": each([value.tolist(), value.shape])}
    if library == "pandas" and kind.__name__ == "Series":
        return {"series": each([value.tolist(), list(value.index), value.name])}
    if library == "pandas" and kind.__name__ == "DataFrame":
        rows = value.astype(object).to_numpy().tolist()
        return {"frame": each([rows, list(value.index), list(value.columns)])}
    match value:
        case int() | float() | str():
            return value  # json writes the underlying number or text
        case Other():
            return {"other": value.kind}
        case Compound():
            return {"compound": each([kind.__name__, vars(value)])}
        case Fraction():
            return {"fraction": [value.numerator, value.denominator]}
        case Decimal():
            return {"decimal": str(value)}
        case complex():
            return {"complex": [value.real, value.imag]}
        case bytes():
            return {"bytes": value.hex()}
        case range():
            return {"range": [value.start, value.stop, value.step]}
        case deque():
            return {"deque": each(value)}
    return {"object": refer(value)}


def encode(message: Any, refer: Callable[[Any], int]) -> bytes:
    """One framed message. `refer` gives a number to stand for each value that is not data."""
    body = json.dumps(_tagged(message, refer), separators=(",", ":")).encode()
    if len(body) > LARGEST_MESSAGE:
        raise MemoryError("the value is too large to grade")
    return HEADER.pack(len(body)) + body


def _build(revive: Callable[[int], Any], tagged: dict[str, Any]) -> Any:
    ((tag, content),) = tagged.items()
    return revive(int(content)) if tag == "object" else _BUILDERS[tag](content)


def decode(body: bytes, revive: Callable[[int], Any]) -> Any:
    return json.loads(body, object_hook=partial(_build, revive))


class Inbox:
    """Collects a socket's bytes into messages, and keeps a part-read one across a timeout."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection, self.pending = connection, bytearray()

    def poll(self) -> bytes | None:
        """Read once; return a message if that completes one."""
        chunk = self.connection.recv(65536)
        if not chunk:
            raise EOFError
        self.pending += chunk
        if len(self.pending) < HEADER.size:
            return None
        (size,) = HEADER.unpack_from(self.pending)
        if size > LARGEST_MESSAGE or len(self.pending) > HEADER.size + size:
            raise ValueError("not a message")
        if len(self.pending) < HEADER.size + size:
            return None
        body = bytes(self.pending[HEADER.size :])
        self.pending.clear()
        return body
