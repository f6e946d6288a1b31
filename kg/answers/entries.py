"""Corrections as the TOML that a curator keeps."""

import json


def correction(kind: str, reason: str, **keys: object) -> str:
    """An entry to paste, less the keys that are empty. JSON's values are TOML's too."""
    given = {key: value for key, value in keys.items() if value not in (None, "", [])}
    lines = (f"{key} = {_written(value)}" for key, value in (given | {"reason": reason}).items())
    return "\n".join((f"[[{kind}]]", *lines))


def _written(value: object) -> str:
    """What a terminal must not be sent is spelled out as TOML spells it."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in text)
