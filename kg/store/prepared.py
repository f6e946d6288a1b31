"""Long answers that many questions start from, kept beside the generation that gave them.

Making them in a build would cost the store's size for every change, so the first reader that
needs one makes it. They go with their generation, and nothing is lost without them.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from xxhash import xxh3_64_digest, xxh3_128_hexdigest

from kg.store import recipe

_FOLDER = "prepared"
# A smaller answer is made about as quickly as it is read.
LEAST_BYTES = 30_000
MOST_BYTES = 200 << 20
_CHECKSUM = 8


def prepared(generation: str, name: str, make: Callable[[], Any]) -> Any:
    """What `make` gives, which must be plain lists, dicts, texts and numbers."""
    from msgspec import msgpack

    folder = os.path.join(generation, _FOLDER)
    path = os.path.join(folder, xxh3_128_hexdigest(f"{recipe.of_answers()} {name!a}".encode()))
    with suppress(OSError), open(path, "rb") as stream:
        checksum, packed = stream.read(_CHECKSUM), stream.read()
        if xxh3_64_digest(packed) == checksum:
            return msgpack.decode(packed)
    made = make()
    if len(packed := msgpack.encode(made)) >= LEAST_BYTES:
        # A store may be read-only, or its disk full. A torn file fails its checksum.
        with suppress(OSError):
            os.makedirs(folder, exist_ok=True)
            if len(packed) + sum(one.stat().st_size for one in os.scandir(folder)) <= MOST_BYTES:
                with open(path, "wb") as kept:
                    kept.write(xxh3_64_digest(packed) + packed)
    return made
