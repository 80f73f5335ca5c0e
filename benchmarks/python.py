"""CPU time of the Python package beside the program: one alloy a call, and a million at once.

Needs the package installed, and `ingot` on PATH.
"""

from __future__ import annotations

import functools
import itertools
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import ingot

ELEMENTS = ["Al", "Co", "Cr", "Fe", "Ni"]
MILLION = 1_000_000
QUICK_METHODS: dict[str, dict[str, Any]] = {
    "properties": {},
    "describe": {},
    "hardness": {},
    "strength": {},
    "phases": {},
    "microstructure": {},
    "calphad": {"temperature": 1073},
    "indent": {},
    "weigh": {},
    "window": {},
    "solidify": {},
}


def seconds(work: Callable[[], object]) -> float:
    def spent() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.thread_time() + children.ru_utime + children.ru_stime

    start = spent()
    work()
    return spent() - start


def program(*words: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = ["ingot", "hardness", *words, "-o", f"{folder}/scan.h5"]
        subprocess.run(command, check=True, capture_output=True)


def one_alloy() -> None:
    metals = [*ELEMENTS, "Mn", "Nb"]
    others = ["".join(four) for four in itertools.combinations(metals, 4)]
    same = [f"Al{0.02 * i:.2f}CoCrFeNi" for i in range(1, 41)]
    print("median ms a call: with the same elements, with other elements each time")
    for name, options in QUICK_METHODS.items():
        method = functools.partial(getattr(ingot, name), **options)
        times = [[seconds(functools.partial(method, a)) for a in some] for some in (same, others)]
        print(f"{name:15}", *(f"{1e3 * np.median(some):6.2f}" for some in times))


def a_million() -> None:
    amounts = np.random.default_rng(0).dirichlet(np.ones(len(ELEMENTS)), MILLION)
    hardness = getattr(ingot, "hardness")  # noqa: B009 (the functions are generated)
    drawn = seconds(lambda: program("--random", ",".join(ELEMENTS), "--count", str(MILLION)))
    print(f"a million alloys, as a share of the command's {drawn:.2f} s")
    print(f"random   {seconds(lambda: hardness(random=ELEMENTS, count=MILLION)) / drawn:.2f}")
    print(f"array    {seconds(lambda: hardness(amounts, elements=ELEMENTS)) / drawn:.2f}")
    table = hardness(amounts, elements=ELEMENTS)[["alloy", "hv"]]
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        table.to_csv(file.name, index=False)
        read = seconds(lambda: program("--table", file.name))
    print(f"and of its {read:.2f} s for a table of names")
    print(f"names    {seconds(lambda: hardness(table.alloy)) / read:.2f}")
    print(f"table    {seconds(lambda: hardness(table)) / read:.2f}")


if __name__ == "__main__":
    one_alloy()
    a_million()
