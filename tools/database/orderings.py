"""A pair's terms of B2 and L1₂: published ones on two sublattices, or else estimates."""

from __future__ import annotations

from itertools import permutations, product

import numpy as np

import choices
from assessment import HULL_TEMPERATURES
from binary import TYPICAL, Binary, atoms_only, names_system
from choices import ORDERINGS
from draft import ESTIMATE, rounded
from tdb import Array, Database, Energy, Phase, Sites, weight


def single_sublattice(
    ratios: tuple[float, ...], pair: tuple[str, ...]
) -> list[tuple[Sites, float]]:
    """The terms of Σ a_s f(y_s), an ordering energy that leaves the disordered state stationary
    however many elements there are."""
    anything: tuple[str, ...] = ("*",)
    return [((pair, anything), ratios[0]), ((anything, pair), ratios[1])]


def ordering_to_hull(binary: Binary, name: str, sites: Sites, height: float) -> Energy:
    """The ordering energy that puts a fully ordered state that far above the hull."""
    parent, ratios, _ = ORDERINGS[name]
    x = {names[0]: ratio for names, ratio in zip(sites, ratios, strict=True)}
    y = np.array([[x[element] for element in binary.pair]])
    disordered = Energy.total(
        p.energy * float(weight(p.sites, p.order, y, list(binary.pair)))
        for p in binary.draft.parameters[parent].values()
        if p.kind == "G"
    )
    disordered -= Energy.total(binary.library.standard[e] * share for e, share in x.items())
    cold, hot = (
        binary.library.value(binary.hull(sites, ratios) - disordered, t) + height
        for t in HULL_TEMPERATURES
    )
    return rounded(min((cold + hot) / 2, 0))


def order_bcc(binary: Binary) -> None:
    source = binary.assessment.source
    own = (source, source.phases["B2_BCC"]) if "B2_BCC" in source.phases else None
    if not any(
        phase.name in ("B2_BCC", "BCC_4SL", "CUZR_B2") for phase in binary.assessment.phases
    ):
        binary.guessed.append("BCC_B2")
    published = binary.metastable("BCC_B2") or own
    if published and any(binary.own(published[1])):
        for parameter in binary.own(published[1]):
            if sites := atoms_only(parameter, 2):
                binary.draft.put("BCC_B2", binary.library.take(parameter, sites, published[0]))
        return
    ordered = ((binary.pair[0],), (binary.pair[1],))
    attraction = min(binary.library.value(binary.interaction("BCC_A2"), TYPICAL), 0)
    bond = rounded(choices.B2_SHARE * attraction)
    heights = [h for h, s in choices.B2_ABOVE_HULL.items() if names_system(s, binary.elements)]
    if heights or "BCC_B2" not in binary.guessed:
        bond = ordering_to_hull(binary, "BCC_B2", ordered, max(heights, default=0)) * 2
    for sites in (ordered, ordered[::-1]):
        binary.draft.add("BCC_B2", sites, 0, bond, ESTIMATE)


def order_fcc(binary: Binary) -> None:
    source = binary.assessment.source
    own = next((p for p in source.phases.values() if p.name in ("FCC_4SL", "L12_FCC")), None)
    left_out = names_system(choices.L12_LEFT_OUT, binary.elements)
    if own not in binary.assessment.phases or left_out:
        binary.guessed.append("FCC_L12")
    if left_out:
        return
    published = binary.metastable("FCC_L12") or ((source, own) if own else None)
    if published and any(binary.own(published[1])):
        first = next(binary.own(published[1]))
        label = binary.library.refitted(binary.library.take(first, (), published[0]).reference)
        for order, energy in enumerate(project_l12(binary, *published)):
            add_l12(binary, order, energy, label)
        return
    for height, listing in choices.L12_ABOVE_HULL.items():
        for many, few in permutations(binary.pair):
            if f"{many}-{few}" in listing.split():
                energy = ordering_to_hull(binary, "FCC_L12", ((many,), (few,)), height)
                add_l12(binary, 0, energy * (-16 / 3), ESTIMATE)


def add_l12(binary: Binary, order: int, energy: Energy, reference: str) -> None:
    for sites, share in single_sublattice(ORDERINGS["FCC_L12"].ratios, binary.pair):
        binary.draft.add("FCC_L12", sites, order, energy * share, reference)


def project_l12(binary: Binary, source: Database, phase: Phase) -> list[Energy]:
    """The series f = y_A y_B Σ f_k (y_A - y_B)^k whose Σ a_s f(y_s) - f(x) is nearest to the
    source's ordering energy."""
    grid = np.array(list(product(np.linspace(0, 1, 11), repeat=2)))
    y = np.stack([grid, 1 - grid], axis=-1)
    ratios = ORDERINGS["FCC_L12"].ratios
    mean = np.repeat(np.einsum("s,nse->ne", ratios, y)[:, None], 2, axis=1)
    spread = [0, 0, 0, 1] if len(phase.ratios) > 3 else [0, 1]

    def change(sites: Sites, order: int, rows: list[int]) -> Array:
        pair = list(binary.pair)
        return weight(sites, order, y[:, rows], pair) - weight(sites, order, mean[:, rows], pair)

    temperatures = np.array(HULL_TEMPERATURES, float)
    target = np.zeros((len(grid), 2))
    for parameter in binary.own(phase):
        sites = parameter.sites[: len(spread)]
        for image in set(permutations(sites)) if phase.suffix == "F" else [sites]:
            if parameter.kind == "G":
                values = parameter.energy.at(temperatures, source.functions)
                target += np.outer(change(image, parameter.order, spread), values)
    terms = single_sublattice(ratios, binary.pair)
    basis = [np.sum([a * change(s, k, [0, 1]) for s, a in terms], axis=0) for k in range(3)]
    series = np.linalg.lstsq(np.column_stack(basis), target, rcond=None)[0]
    slopes = (series[:, 1] - series[:, 0]) / (temperatures[1] - temperatures[0])
    return [
        rounded(cold - slope * temperatures[0], slope)
        for cold, slope in zip(series[:, 0], slopes, strict=True)
    ]
