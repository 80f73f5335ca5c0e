"""The library's frames as DataFrames, and the results behind those."""

from __future__ import annotations

import contextlib
import csv
import ctypes
import itertools
import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from ctypes import byref, c_char_p, c_size_t, c_uint64, c_void_p
from typing import TYPE_CHECKING, Any, Union

import numpy as np
import pandas as pd

from . import _library
from ._library import Error, Handle, InputError, c, call, decode, encode

if TYPE_CHECKING:
    import xarray

Path = Union[str, "os.PathLike[str]"]
Result = Union[pd.DataFrame, Path]


class Folder:
    """A temporary folder that is made when it is needed, and removed with this object."""

    def __init__(self) -> None:
        self._path = ""
        self._count = 0

    def new_path(self, ending: str) -> str:
        if not self._path:
            self._path = tempfile.mkdtemp(prefix="ingot-")
            weakref.finalize(self, _remove, self._path, os.getpid())
        self._count += 1
        return os.path.join(self._path, f"table-{self._count}{ending}")

    def write(self, table: pd.DataFrame) -> str:
        """As CSV, in two thirds of the time that DataFrame.to_csv takes."""
        named = [name for name in table.index.names if name not in (None, *table.columns)]
        if named:
            table = table.reset_index(level=named)
        columns = [_cells(column) for _, column in table.items()]
        path = self.new_path(".csv")
        with open(path, "w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(table.columns)
            writer.writerows(zip(*columns))
        return path

    @contextlib.contextmanager
    def naming_tables(self) -> Iterator[None]:
        """An error speaks of the caller's DataFrame, and not of the file that stood for it."""
        try:
            yield
        except Error as error:
            if self._path:
                written = re.escape(self._path) + r"/table-\d+\.csv"
                error.args = (re.sub(written, "the DataFrame", str(error)),)
            raise


def _cells(column: pd.Series) -> Any:
    if column.dtype not in (np.float64, object):  # dates, for one, which pandas spells best
        column = column.astype(str).where(column.notna())
    return column.to_numpy(dtype=object, na_value="")


def _remove(path: str, owner: int) -> None:
    if os.getpid() == owner:  # and not a child of fork
        shutil.rmtree(path, ignore_errors=True)


class Source:
    """What a DataFrame came from: a result file, or a frame that is stored when that is needed."""

    def __init__(self, folder: Folder, path: str = "", frame: Handle | None = None) -> None:
        self._folder = folder
        self._path = path
        self._frame = frame

    def path(self) -> str:
        if self._frame is not None:
            self._path = self._folder.new_path(".h5")
            call("frame_store", self._frame, encode(self._path), byref(Handle("result_close")))
            self._frame = None
        return self._path


# By the id of the DataFrame. Its attrs will not do, since pandas copies and serialises them.
_sources: dict[int, Source] = {}


def remember(table: pd.DataFrame, source: Source) -> None:
    _sources[id(table)] = source
    weakref.finalize(table, _sources.pop, id(table))


def path_of(result: Result) -> str:
    if not isinstance(result, pd.DataFrame):
        return os.path.expanduser(result)
    if id(result) not in _sources:
        raise InputError(
            "this needs a result: a file, or a table just as a method, a search or `read` gave it; "
            "to choose rows, give the method where=..."
        )
    return _sources[id(result)].path()


def _copy_numbers(address: int | None, count: int) -> Any:
    values = np.empty(count)
    if count:
        ctypes.memmove(values.ctypes.data, address or 0, values.nbytes)
    return values


def _read_texts(frame: Handle, column: bytes, count: int) -> Any:
    cells = c_void_p()
    size = c_size_t()
    call("frame_texts", frame, column, byref(cells), byref(size))
    joined = str((ctypes.c_char * size.value).from_address(cells.value or 0), "utf-8", "replace")
    first = joined[: joined.find("\0") + 1]
    if len(first) * count == len(joined) and first * count == joined:  # as `status` mostly is
        return np.array([first[:-1]] * count, dtype=object)
    texts = joined.split("\0")
    texts.pop()
    return np.array(texts, dtype=object)


def to_table(frame: Handle) -> pd.DataFrame:
    count = c_size_t()
    columns = c.ingot_frame_columns(frame, byref(count))[: count.value]
    row_count = c.ingot_frame_row_count(frame)
    cells = {}
    units = {}
    labels = {}
    for column in columns:
        name = decode(column.name)
        if column.type == _library.TEXT_COLUMN:
            cells[name] = _read_texts(frame, column.name, row_count)
        else:
            cells[name] = _copy_numbers(c.ingot_frame_numbers(frame, column.name), row_count)
            units[name] = decode(column.unit)
        labels[name] = decode(column.label) or name
    table = pd.DataFrame(cells, copy=False)
    note = c_char_p()
    for n in itertools.count():
        text = c.ingot_frame_note(frame, c_size_t(n), byref(note))
        if text is None:
            break
        table.attrs[decode(note.value)] = decode(text)
    table.attrs.update(units=units, labels=labels)
    return table


def _open(result: Result) -> Handle:
    _library.start()
    opened = Handle("result_close")
    call("result_open", encode(path_of(result)), byref(opened))
    return opened


def read(path: Path) -> pd.DataFrame:
    """Read a result file. Of a campaign this is the last stage; "FILE.h5:NAME" is another."""
    return read_in(Folder(), path)


def read_in(folder: Folder, path: Path) -> pd.DataFrame:
    """The folder, in which the file may lie, stays as long as the table."""
    frame = Handle("frame_destroy")
    call("frame_read", _open(path), None, byref(frame))
    table = to_table(frame)
    remember(table, Source(folder, os.path.abspath(path_of(path))))
    return table


def _row(row: int) -> c_uint64:
    if row < 0:
        raise InputError(f"there is no row {row}; they count from 0")
    return c_uint64(row)


def array_names(result: Result, row: int = 0) -> list[str]:
    """The names of the arrays that belong to a row of a result."""
    names = ctypes.create_string_buffer(1 << 16)
    call("result_array_names", _open(result), _row(row), names, c_size_t(len(names)))
    return decode(names.value).split(", ") if names.value else []


def array(result: Result, name: str, row: int | None = 0) -> xarray.DataArray:
    """An array of a row, such as its density of states; with row=None, one of the whole result."""
    import xarray

    handle = Handle("array_destroy")
    place = c_uint64(-1) if row is None else _row(row)
    call("result_array", _open(result), place, encode(name), byref(handle))
    stored = ctypes.cast(handle, ctypes.POINTER(_library.Array)).contents
    shape = stored.shape[: stored.rank]
    values = _copy_numbers(stored.values, int(np.prod(shape))).reshape(shape)
    axes, _, entries = decode(stored.axes).partition(":")
    words = [axis.strip() for axis in axes.split(",")]
    # xarray needs distinct names, and a matrix has the same axis twice.
    dims = [f"{w}_{words[:i].count(w) + 1}" if w in words[:i] else w for i, w in enumerate(words)]
    coords: dict[str, Any] = {dims[-1]: entries.split()} if entries else {}
    unit = decode(stored.unit)
    if entries and len(unit.split()) == shape[-1]:
        coords["unit"] = (dims[-1], unit.split())
    return xarray.DataArray(values, dims=dims, coords=coords, name=name, attrs={"units": unit})
