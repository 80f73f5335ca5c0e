"""γ′ of three elements: an assessment carried over from four sublattices to two, and estimates."""

from __future__ import annotations

from itertools import combinations

import numpy as np
from scipy import constants

import choices
from binary import TYPICAL
from choices import ORDERINGS
from draft import ESTIMATE, Draft, rounded
from orderings import single_sublattice
from tdb import Database, Energy, Parameter, Phase

FULLY_ORDERED = 700.0  # K: cold enough that γ′ has hardly any antisites


def tetrahedra(phase: Phase) -> dict[tuple[str, ...], Parameter]:
    """The end members of a model on four sublattices, by their atoms in alphabetical order."""
    return {
        tuple(sorted(names[0] for names in p.sites[:4])): p
        for p in phase.parameters
        if p.kind == "G" and p.is_end_member and p.sites[4:] == (("VA",),)
    }


def beyond_bonds(atoms: tuple[str, ...], known: dict[tuple[str, ...], Parameter]) -> Energy:
    """A tetrahedron's energy less that of its six bonds. One of A₃B has three bonds A-B."""
    bonds = [known.get((a, a, a, b)) for a, b in combinations(atoms, 2) if a != b]
    return known[atoms].energy - Energy.total(bond.energy * (1 / 3) for bond in bonds if bond)


def add_tetrahedron(draft: Draft, atoms: tuple[str, ...], energy: Energy, label: str) -> None:
    """With the fractions u on three sublattices and v on the fourth, the tetrahedra A₂BC have the
    weight 6 u_A u_B u_C v_A + 3 u_A² (u_B v_C + u_C v_B). The squares become Redlich-Kister terms
    by 2 u_A = 1 + (u_A - u_B) - Σ u_X, over all X but A and B."""
    a = max(atoms, key=atoms.count)
    others = [element for element in atoms if element != a]
    draft.add("FCC_L12", (tuple(sorted(set(atoms))), (a,)), 0, energy * 6, label)
    for b, c in (others, others[::-1]):
        pair = (min(a, b), max(a, b))
        draft.add("FCC_L12", (pair, (c,)), 0, energy * 1.5, label)
        draft.add("FCC_L12", (pair, (c,)), 1, energy * (1.5 if a < b else -1.5), label)
        for x in sorted(set(draft.elements) - {a, b}):
            draft.add("FCC_L12", (tuple(sorted((a, b, x))), (c,)), 0, energy * -1.5, label)


def add_published(draft: Draft, compilations: dict[str, Database]) -> None:
    """The pairs' terms already hold the bonds."""
    key, name, systems = choices.L12_TERNARIES
    source = compilations[key]
    known = tetrahedra(source.phases[name])
    for atoms, parameter in known.items():
        if len(set(atoms)) == 3 and "-".join(sorted(set(atoms))) in systems.split():
            label = draft.library.refitted(draft.library.take(parameter, (), source).reference)
            value = beyond_bonds(atoms, known).at(np.array([TYPICAL], float), source.functions)[0]
            add_tetrahedron(draft, atoms, rounded(value), label)


def add_mixing(draft: Draft) -> None:
    """Gives A₃(B,C) its computed energy of mixing by a term f y_B y_C. With equal parts of B and C
    on the minority's share a of the sites, that adds f (a - a²) / 4."""
    ratios = ORDERINGS["FCC_L12"].ratios
    many, few = ratios
    for (host, first, second), wanted in choices.L12_MIXING.items():
        probe = draft.part({host, first, second}).probe()
        probe.choose(["FCC_L12"])
        x = np.zeros((3, 3))
        columns = [probe.elements.index(element) for element in (host, first, second)]
        x[:, columns] = [[many, few * part, few * (1 - part)] for part in (0, 0.5, 1)]
        energies = np.where(x > 0, probe.solve(np.full(3, FULLY_ORDERED), x).mu * x, 0).sum(axis=1)
        ideal = -few * constants.R * FULLY_ORDERED * np.log(2)
        present = energies[1] - (energies[0] + energies[2]) / 2 - ideal
        energy = rounded(4 * (wanted - present) / (few - few**2))
        for sites, part in single_sublattice(ratios, tuple(sorted((first, second)))):
            draft.add("FCC_L12", sites, 0, energy * part, ESTIMATE)
