"""Running a method or another command."""

from __future__ import annotations

import functools
import os
import warnings
from collections.abc import Iterable, Mapping
from ctypes import byref, c_char_p, c_int
from dataclasses import dataclass, field
from typing import Any, Protocol

import pandas as pd

from . import _alloys, _library, _tables
from ._library import Error, Handle, InputError, OptionType, Scope, c, call, decode
from ._options import options_of, spell
from ._tables import Folder, Source
from ._watch import Watch

Pairs = list[tuple[str, "str | None"]]

_CALCULATORS_KEPT = 16


class Communicator(Protocol):
    """What ingot needs of mpi4py's."""

    def py2f(self) -> int: ...
    def Get_rank(self) -> int: ...
    def bcast(self, obj: Any, root: int = ...) -> Any: ...


class IncompleteWarning(UserWarning):
    """Some rows have no result, and their `status` says why; or a picture was not drawn."""


@dataclass
class Outcome:
    table: pd.DataFrame | None = None
    text: str = ""
    remarks: list[str] = field(default_factory=list)
    verdict: Error | None = None
    failed_count: int = 0


def _spell_all(command: str, options: Mapping[str, Any], folder: Folder) -> dict[Scope, Pairs]:
    """A DataFrame stands for the file of a table, and a mapping in a list for an alloy."""

    def as_text(value: Any) -> Any:
        if isinstance(value, (list, tuple)):
            return [_alloys.name_of(v) if isinstance(v, Mapping) else as_text(v) for v in value]
        return folder.write(value) if isinstance(value, pd.DataFrame) else value

    known = options_of(command)
    pairs: dict[Scope, Pairs] = {scope: [] for scope in Scope}
    for word, value in options.items():
        if value is not None:
            pairs[known[word].scope] += spell(known[word], as_text(value))
    return pairs


def _stamps(method: str, pairs: Pairs) -> tuple[object, ...]:
    """What tells whether the files that options name have changed."""
    files = {o.name for o in options_of(method).values() if o.type == OptionType.FILE}
    paths = [value for name, value in pairs if name in files and value and os.path.exists(value)]
    return tuple((s.st_dev, s.st_ino, s.st_size, s.st_ctime_ns) for s in map(os.stat, paths))


@functools.lru_cache(maxsize=_CALCULATORS_KEPT)
def _calculator(method: str, pairs: tuple[tuple[str, str | None], ...], stamps: object) -> Handle:
    calculator = Handle("calculator_destroy")
    call("calculator_create", method.encode(), _library.make_options(pairs), byref(calculator))
    return calculator


def _in_memory(
    method: str, alloys: list[str] | _alloys.Amounts, pairs: dict[Scope, Pairs], folder: Folder
) -> Outcome:
    own = pairs[Scope.METHOD]
    calculator = _calculator(method, tuple(own), _stamps(method, own) if own else ())
    options = _library.make_options(pairs[Scope.ALLOYS], alloys if isinstance(alloys, list) else ())
    amounts = None
    if isinstance(alloys, _alloys.Amounts):
        symbols = (c_char_p * len(alloys.symbols))(*map(_library.encode, alloys.symbols))
        values = alloys.values
        amounts = byref(_library.Amounts(*values.shape, symbols, values.ctypes.data))
    frame = Handle("frame_destroy")
    with Watch() as watch:
        call("calculator_evaluate", calculator, amounts, options, watch.monitor, byref(frame))
    table = _tables.to_table(frame)
    _tables.remember(table, Source(folder, frame=frame))
    failed = c.ingot_frame_failed_count(frame)
    dropped = table.attrs.get("dropped_failures")
    verdict = Error(f"rows without a result: {failed} of {len(table)}") if failed else None
    if dropped:
        verdict = Error(f"rows that `where` left out since they have no result: {dropped}")
    return Outcome(table, remarks=watch.remarks, verdict=verdict, failed_count=failed)


def _take(made: Handle, watch: Watch) -> Outcome:
    for line in decode(c.ingot_outcome_remarks(made)).splitlines():
        watch.remark(line)
    outcome = Outcome(text=decode(c.ingot_outcome_text(made)), remarks=watch.remarks)
    try:
        call("outcome_verdict", made)
    except Error as verdict:
        outcome.verdict = verdict.with_traceback(None)
    frame = Handle("frame_destroy")
    call("outcome_frame", made, byref(frame))
    if frame:
        outcome.table = _tables.to_table(frame)
        outcome.failed_count = c.ingot_frame_failed_count(frame)
    return outcome


def _as_command(
    command: str, arguments: Iterable[str], pairs: Pairs, comm: Communicator | None
) -> Outcome | None:
    options = _library.make_options(pairs, arguments)
    made = Handle("outcome_destroy")
    world = None if comm is None else byref(c_int(comm.py2f()))
    with Watch() as watch:
        call("command_run_f", world, command.encode(), options, watch.monitor, byref(made))
    return _take(made, watch) if made else None


def _has_no_alloy(table: pd.DataFrame) -> bool:
    """Whether no row could be read as an alloy."""
    if table.empty or "alloy" not in table:
        return False
    return bool(table.filter(regex="^x_").isna().all(axis=None))


def _failure_of(outcome: Outcome | None) -> Error | None:
    """An outcome without one good row is an error; a lesser flaw is a warning."""
    if outcome is None or outcome.verdict is None:
        return None
    table = outcome.table
    message = str(outcome.verdict)
    if table is not None and outcome.failed_count:
        first = table.loc[table["status"] != "ok"].iloc[0]
        cause = ": ".join(filter(None, (first.get("alloy"), first["status"])))
        message = cause if len(table) == 1 else f"{message}; the first is {cause}"
    if table is not None and outcome.failed_count < len(table):
        warnings.warn(message, IncompleteWarning, stacklevel=5)
        return None
    unreadable = table is not None and _has_no_alloy(table)
    failure = InputError(message) if unreadable else type(outcome.verdict)(message)
    failure.table = table
    return failure


def _conclude(outcome: Outcome | None, comm: Communicator | None) -> Outcome | None:
    failure = _failure_of(outcome)
    if comm is not None:
        failure = comm.bcast(failure, root=0)
    if failure is not None:
        raise failure
    if outcome is not None and outcome.table is not None:
        outcome.table.attrs["remarks"] = outcome.remarks
        if outcome.text:
            outcome.table.attrs["text"] = outcome.text
    return outcome


def _stored(
    name: str, arguments: Iterable[str], pairs: Pairs, comm: Communicator | None, folder: Folder
) -> Outcome | None:
    """Runs a command. With plot=True, which is spelt "on", its picture is shown."""
    from ._figures import Figure

    picture = folder.new_path(".png") if ("plot", "on") in pairs else None
    pairs = [(key, picture if picture and key == "plot" else value) for key, value in pairs]
    outcome = _as_command(name, arguments, pairs, comm)
    if outcome is None:
        return None
    if picture and os.path.exists(picture):
        Figure(picture).show()
    output = dict(pairs).get("output") or ""
    if outcome.table is not None and output and not output.lower().endswith((".csv", ".xlsx")):
        _tables.remember(outcome.table, Source(folder, os.path.abspath(output)))
    return outcome


def _keep_result(pairs: Pairs, comm: Communicator | None, folder: Folder) -> Pairs:
    """Figures and arrays need the result's file. Other nodes might not see a temporary one."""
    is_needed = comm is None and not {"output", "resume"} & dict(pairs).keys()
    return [*pairs, ("output", folder.new_path(".h5"))] if is_needed else pairs


def method(
    name: str, alloys: Any, elements: Any, comm: Communicator | None, options: dict[str, Any]
) -> Any:
    """A method's table. It is made in memory unless an option, or `comm`, needs the command."""
    _library.start()
    folder = Folder()
    given = [] if alloys is None else _alloys.classify(alloys, elements)
    if isinstance(given, _alloys.Amounts):
        options = {**options, "units": options["units"] or given.units}
    pairs = _spell_all(name, options, folder)
    is_implied = alloys is None and not pairs[Scope.ALLOYS]
    needs_command = comm is not None or bool(pairs[Scope.COMMAND]) or is_implied
    if needs_command and isinstance(given, _alloys.Amounts):
        given = pd.DataFrame(given.values, columns=given.symbols)
    if isinstance(given, pd.DataFrame):
        pairs[Scope.ALLOYS].append(("table", folder.write(given)))
        given = []
    with folder.naming_tables():
        if needs_command and isinstance(given, list):
            every = _keep_result([pair for some in pairs.values() for pair in some], comm, folder)
            outcome = _conclude(_stored(name, given, every, comm, folder), comm)
        else:
            outcome = _conclude(_in_memory(name, given, pairs, folder), None)
    if outcome is None or outcome.table is None:
        return None
    # So that a column can be assigned back to the caller's table.
    is_names = isinstance(alloys, pd.Series) and isinstance(given, list)
    has_index = (is_names or isinstance(alloys, pd.DataFrame)) and not options["where"]
    if has_index and len(alloys) == len(outcome.table):
        outcome.table.index = alloys.index
    return outcome.table


def command(
    name: str, arguments: Iterable[Any], comm: Communicator | None, options: dict[str, Any]
) -> Outcome | None:
    """Any other command. An argument that is a DataFrame stands for the result behind it."""
    _library.start()
    folder = Folder()
    words = [_tables.path_of(argument) for argument in arguments]
    pairs = [pair for some in _spell_all(name, options, folder).values() for pair in some]
    if name in ("design", "merge"):
        pairs = _keep_result(pairs, comm, folder)
    with folder.naming_tables():
        return _conclude(_stored(name, words, pairs, comm, folder), comm)


def table(
    name: str, arguments: Iterable[Any], comm: Communicator | None, options: dict[str, Any]
) -> Any:
    """A command's table. It is empty if that went to a file alone."""
    outcome = command(name, arguments, comm, options)
    if outcome is None:
        return None
    return pd.DataFrame() if outcome.table is None else outcome.table
