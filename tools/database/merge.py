"""Merges the binary assessments into ingot's database (docs/database.md)."""

from __future__ import annotations

import argparse
import re
import sys
from itertools import combinations
from pathlib import Path

import choices
import gamma_prime
import ternary
from assessment import Assessment
from binary import Binary, atoms_only
from calibrate import calibrate
from choices import METALS, ORDERINGS, SOLUTIONS, STRUCTURES
from compounds import add_compounds
from draft import ESTIMATE, Draft, Library, rounded
from observed import read_observations, report
from orderings import order_bcc, order_fcc
from refit import refit
from tdb import Database, Parameter, Phase
from validate import answers, compare_binaries, cross_validate

HEADING = """\
The built-in database of ingot: {elements}.

Written by tools/database/merge.py; docs/database.md has the method and the
limits. Do not edit it.

The binary parameters are those of the assessments cited, as collected by
B. Hallstedt, The SGTE collection of binary datasets, Calphad 89 (2025) 102833,
under CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/). Ternary ones
are from the assessments cited, as compiled in his cast iron and high-entropy
alloy databases. They were changed: put on common sublattice models, and
refitted where a label ends in _R or is REFIT. Parameters labelled ESTIMATE or
FITTED were never assessed. This file is under CC BY 4.0 too.
"""
SUPERSTRUCTURE = 300  # J/mol: a pure element in a superstructure lies this far above its lattice

Pair = tuple[str, str]


def read_sources(data: Path) -> tuple[dict[Pair, Database], dict[str, Database]]:
    """The assessment of each pair, and the compilations."""
    compilations = {key: Database(data / path) for key, path in choices.COMPILATIONS.items()}
    sources = {}
    for pair in combinations(sorted(METALS), 2):
        prefix = "".join(element.capitalize() for element in pair)
        (path,) = (data / "thermo" / "binaries").glob(f"{prefix}-*.tdb")
        sources[pair] = Database(path)
    return sources, compilations


def declare_solution(draft: Draft, name: str, sources: dict[Pair, Database]) -> None:
    pure: dict[tuple[str, str], Parameter] = {}
    for pair, source in sources.items():
        alias = next((a for a in SOLUTIONS[name].aliases if a in source.phases), "")
        if not alias or choices.HOSTS.get(name, pair[0]) not in pair:
            continue
        for parameter in source.phases[alias].parameters:
            sites = atoms_only(parameter, 1)
            if sites and len(sites[0]) == 1 and sites[0][0] in pair:
                key = (parameter.kind, sites[0][0])
                pure[key] = pure.get(key) or draft.library.take(parameter, sites, source)
    elements = tuple(sorted({element for _, element in pure}))
    draft.declare(Phase(name, (1,), (elements,), magnetic=SOLUTIONS[name].magnetic))
    for parameter in pure.values():
        draft.put(name, parameter)


def declare_structure(draft: Draft, name: str) -> None:
    structure = STRUCTURES[name]
    lists = structure.sites.split(":")
    sites = tuple(tuple(sorted(re.findall(r"\w+", names))) for names in lists)
    draft.declare(Phase(name, structure.ratios, sites))
    for element in set(sites[0]).intersection(*sites):
        if structure.lattice:
            energy = draft.energy(structure.lattice, ((element,),)) + rounded(SUPERSTRUCTURE)
        else:
            excess = METALS[element].laves * (1 if name.startswith("LAVES") else 0.5)
            energy = draft.library.standard[element] + rounded(excess)
        corner = ((element,),) * len(sites)
        draft.put(name, Parameter("G", corner, 0, energy * sum(structure.ratios), ESTIMATE))


def declare_phases(sources: dict[Pair, Database]) -> Draft:
    """The common models, with the pure elements."""
    draft = Draft(Library())
    for source in sources.values():
        draft.library.add_elements(source)
    for name in SOLUTIONS:
        declare_solution(draft, name, sources)
    for name, ordering in ORDERINGS.items():
        parent = draft.phases[ordering.parent]
        sites = parent.sites * 2
        draft.declare(
            Phase(name, ordering.ratios, sites, magnetic=parent.magnetic, parent=parent.name)
        )
    for name in STRUCTURES:
        declare_structure(draft, name)
    return draft


def merge_pair(
    bare: Draft, pair: Pair, source: Database, compilations: dict[str, Database]
) -> Binary:
    binary = Binary(bare, Assessment(pair, source), compilations)
    order_bcc(binary)
    order_fcc(binary)
    add_compounds(binary)
    for name, misfit in refit(binary).items():
        print(f"{'-'.join(pair)}: {name} misses by {misfit:.0f} J/mol", file=sys.stderr)
    return binary


def complete(
    draft: Draft, mixing: dict[frozenset[str], float], compilations: dict[str, Database]
) -> None:
    for name, structure in STRUCTURES.items():
        if len(structure.ratios) > 2:
            ternary.complete_end_members(draft, name, mixing)
    ternary.add_published(draft, compilations)
    ternary.add_asymmetry(draft)
    gamma_prime.add_published(draft, compilations)
    gamma_prime.add_mixing(draft)
    ternary.add_heusler(draft, mixing)


def merge(data: Path) -> Draft:
    sources, compilations = read_sources(data)
    bare = declare_phases(sources)
    draft = bare.part(set(METALS))
    mixing = {}
    for pair, source in sources.items():
        binary = merge_pair(bare, pair, source, compilations)
        draft.update(binary.draft)
        mixing[frozenset(pair)] = binary.mixing
    complete(draft, mixing, compilations)
    return draft


def text_of(draft: Draft) -> str:
    return draft.text(HEADING.format(elements=" ".join(e.capitalize() for e in draft.elements)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of outside data")
    parser.add_argument("output", type=Path, help="the TDB file to write")
    parser.add_argument("--unfitted", type=Path, help="also write the database before the fit")
    parser.add_argument("--check", action="store_true", help="compare each binary with its source")
    parser.add_argument("--folds", type=int, default=0, help="score the fit on unseen systems")
    arguments = parser.parse_args()
    merged = merge(arguments.data)
    if arguments.unfitted:
        arguments.unfitted.write_text(text_of(merged))
    alloys = read_observations(arguments.data / "phases_measured", merged.elements)
    fitted = calibrate(merged, alloys)
    arguments.output.write_text(text_of(fitted))
    print("Before the fit:", report(alloys, answers(merged, alloys)), sep="\n")
    print("On the alloys of the fit:", report(alloys, answers(fitted, alloys)), sep="\n")
    if arguments.folds:
        held_out = cross_validate(merged, alloys, arguments.folds)
        print("On unseen systems:", report(alloys, held_out), sep="\n")
    if arguments.check:
        compare_binaries(fitted, read_sources(arguments.data)[0])


if __name__ == "__main__":
    main()
