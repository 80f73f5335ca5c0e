"""Python's values as the text of a command's options."""

from __future__ import annotations

import functools
import keyword
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from . import _library
from ._library import OptionType, Scope, decode


@dataclass(frozen=True)
class Option:
    name: str
    value: str  # as help shows it; empty for a switch
    type: OptionType
    repeats: bool
    scope: Scope


def keyword_of(name: str) -> str:
    """An option's name in Python."""
    word = name.replace("-", "_")
    return f"{word}_" if keyword.iskeyword(word) else word


@functools.cache
def options_of(command: str) -> dict[str, Option]:
    """A command's options by their keywords."""
    described = next(c for c in _library.commands() if decode(c.name) == command)
    found: dict[str, Option] = {}
    for group in _library.entries(described.groups, "options"):
        for option in _library.entries(group.options):
            name = decode(option.name)
            found.setdefault(
                keyword_of(name),
                Option(
                    name=name,
                    value=decode(option.value),
                    type=OptionType(option.type),
                    repeats=option.repeats,
                    scope=Scope(group.scope),
                ),
            )
    return found


def _is_single(value: object) -> bool:
    return isinstance(value, (str, os.PathLike)) or not isinstance(value, Iterable)


def _word(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return os.path.expanduser(os.fsdecode(value)) if isinstance(value, os.PathLike) else str(value)


def _text(option: Option, value: object) -> str:
    if _is_single(value):
        return _word(value)
    if isinstance(value, Mapping):
        return ",".join(f"{key}={_text(option, item)}" for key, item in value.items())
    assert isinstance(value, Iterable)
    items = list(value)
    # Help shows how an option that takes two numbers joins them: 3-5, LOW:HIGH, I/N or CM[xCM].
    joined = re.match(r"[A-Z0-9]+\[?([-:/x])[A-Z0-9]", option.value)
    is_pair = len(items) == 2 and not any("=" in str(item) for item in items)
    separator = joined[1] if joined and is_pair else ","
    return (":" if option.type == OptionType.SPAN else separator).join(map(_word, items))


def spell(option: Option, value: object) -> list[tuple[str, str | None]]:
    """The uses of an option that a value stands for."""
    if not option.value:
        if value not in (True, False):
            raise TypeError(f"{keyword_of(option.name)} must be True or False, not {value!r}")
        return [(option.name, None)] if value else []
    if option.repeats and isinstance(value, Mapping):
        return [(option.name, _text(option, {key: item})) for key, item in value.items()]
    if option.repeats and isinstance(value, Iterable) and not _is_single(value):
        return [(option.name, _word(item)) for item in value]
    return [(option.name, _text(option, value))]
