"""Alloys as people hold them, in the three forms that the library takes."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable, Mapping, Sequence
from ctypes import byref
from dataclasses import dataclass, replace
from typing import Any, Union

import numpy as np
import numpy.typing as npt
import pandas as pd

from . import _library
from ._library import InputError

# A pymatgen Composition is a mapping too.
Alloy = Union[str, Mapping[Any, float]]
Alloys = Union[Alloy, Iterable[Alloy], Iterable[Sequence[float]], npt.NDArray[Any], pd.DataFrame]


@dataclass(frozen=True)
class Amounts:
    symbols: list[str]
    values: npt.NDArray[np.float64]  # [alloy][element], contiguous
    units: str = "molar"  # unless the caller states them


def _amounts(symbols: Iterable[Any], values: Any) -> Amounts:
    names = [_symbol(symbol) for symbol in symbols]
    array = np.ascontiguousarray(np.atleast_2d(values), dtype=np.float64)
    if array.ndim != 2 or array.shape[1] != len(names):
        raise InputError(f"an array of shape {array.shape} does not fit {len(names)} elements")
    return Amounts(names, array)


def _symbol(element: Any) -> str:
    return str(getattr(element, "symbol", element))


def _by_symbol(alloy: Mapping[Any, float]) -> dict[str, float]:
    """pymatgen tells an element's oxidation states apart."""
    amounts: dict[str, float] = {}
    for element, amount in alloy.items():
        amounts[_symbol(element)] = amounts.get(_symbol(element), 0) + float(amount)
    return amounts


@functools.cache
def _is_element(word: str) -> bool:
    alloy = _library.Alloy()
    try:
        _library.call("alloy_read", _library.encode(word), byref(alloy))
    except _library.Error:
        return False
    return bool(alloy.element_count == 1 and alloy.symbols[0] == word.encode())


def name_of(alloy: Alloy) -> str:
    if isinstance(alloy, str):
        return alloy
    if not isinstance(alloy, Mapping):
        raise TypeError(f"{alloy!r} is not an alloy; an array of amounts needs elements=[...]")
    amounts = _by_symbol(alloy)
    for symbol, amount in amounts.items():
        if not _is_element(symbol) or not 0 <= amount < np.inf:
            raise InputError(f"{symbol}: {amount} is not an element and its amount")
    return "".join(f"{s}{np.format_float_positional(x, trim='-')}" for s, x in amounts.items() if x)


def _of_table(table: pd.DataFrame) -> Amounts | pd.DataFrame:
    symbols = [str(column).removeprefix("x_") for column in table.columns]
    is_numeric = all(kind.kind in "fiu" for kind in table.dtypes)
    if not any(table.index.names) and is_numeric and all(map(_is_element, symbols)):
        # As in any table, a balance that was left out must not be spread over the other elements.
        return replace(_amounts(symbols, table.to_numpy(dtype=np.float64, na_value=0)), units="at")
    return table


def classify(alloys: Any, elements: Iterable[Any] | None) -> list[str] | Amounts | pd.DataFrame:
    """Names, an array of amounts, or a table that has other columns too."""
    if elements is not None:
        if isinstance(elements, str):
            elements = [symbol.strip() for symbol in elements.split(",")]
        return _amounts(elements, alloys)
    if isinstance(alloys, os.PathLike):
        raise InputError(f"a file of alloys is given as table={os.fspath(alloys)!r}")
    if isinstance(alloys, pd.DataFrame):
        return _of_table(alloys)
    if isinstance(alloys, Mapping) and any(np.ndim(amount) for amount in alloys.values()):
        return _of_table(pd.DataFrame(alloys))
    if isinstance(alloys, pd.Series) and alloys.dtype.kind in "fiu":
        alloys = alloys.fillna(0).to_dict()  # one row of a table of elements
    listed: list[Any] = [alloys] if isinstance(alloys, (str, Mapping)) else list(alloys)
    if not listed:
        return pd.DataFrame({"alloy": []})
    if all(isinstance(alloy, Mapping) for alloy in listed):
        rows = [_by_symbol(alloy) for alloy in listed]
        symbols = list({symbol: None for row in rows for symbol in row})
        return _amounts(symbols, [[row.get(symbol, 0) for symbol in symbols] for row in rows])
    # An empty cell of a column of names keeps its row.
    return [a if isinstance(a, str) else "" if pd.isna(a) is True else name_of(a) for a in listed]
