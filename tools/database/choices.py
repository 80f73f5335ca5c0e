"""Every choice that the merge makes (docs/database.md). Energies are in J/mol of atoms.

To add a metal, give it a row in METALS and put its binary assessments beside the others. Its
compounds stay as their sources have them until STRUCTURES names them.
"""

from __future__ import annotations

from typing import NamedTuple


class Metal(NamedTuple):
    radius: float  # in Å, for twelve neighbours
    laves: float  # the energy of the pure element as a Laves phase; half of it in other compounds
    kind: str  # its chemical kin


# The energies are those that the assessments take from first principles, rounded.
METALS = {
    "AL": Metal(1.432, 15000, "Al Si"),
    "CO": Metal(1.252, 16000, "Co Ni"),
    "CR": Metal(1.282, 27500, "Cr Mo W"),
    "CU": Metal(1.278, 19000, "Cu"),
    "FE": Metal(1.274, 14710, "Mn Fe"),
    "HF": Metal(1.580, 32100, "Ti Zr Hf"),
    "MN": Metal(1.304, 7000, "Mn Fe"),
    "MO": Metal(1.400, 36400, "Cr Mo W"),
    "NB": Metal(1.468, 16500, "V Nb Ta"),
    "NI": Metal(1.246, 18900, "Co Ni"),
    "SI": Metal(1.319, 47000, "Al Si"),
    "TA": Metal(1.467, 9400, "V Nb Ta"),
    "TI": Metal(1.462, 15000, "Ti Zr Hf"),
    "V": Metal(1.346, 12300, "V Nb Ta"),
    "W": Metal(1.408, 43800, "Cr Mo W"),
    "ZR": Metal(1.602, 20800, "Ti Zr Hf"),
}

# The multicomponent databases, by the names that the tables below use.
COMPILATIONS = {"mpea": "calphad/mpea-02b.tdb", "iron": "thermo/iron4cd.TDB"}


class Solution(NamedTuple):
    aliases: tuple[str, ...]  # its names in the sources; the first that a source has counts
    magnetic: tuple[float, float] | None = None


SOLUTIONS = {
    "LIQUID": Solution(("LIQUID",)),
    "FCC_A1": Solution(("FCC_A1", "A1_FCC"), (-3, 0.28)),
    "BCC_A2": Solution(("A2_4SL", "BCC_A2", "A2_BCC"), (-1, 0.4)),
    "HCP_A3": Solution(("HCP_A3", "A3_HCP"), (-3, 0.28)),
    "CBCC_A12": Solution(("CBCC_A12",), (-3, 0.28)),
    "CUB_A13": Solution(("CUB_A13",)),
    "DIAMOND_A4": Solution(("DIAMOND_A4",)),
}

# The other solutions take only the elements that dissolve in them in a binary with this one.
HOSTS = {"CBCC_A12": "MN", "CUB_A13": "MN", "DIAMOND_A4": "SI"}

# Stable only far below 600 K.
LEFT_OUT = {"OMEGA_C32"}


class Ordering(NamedTuple):
    parent: str
    ratios: tuple[float, float]
    sources: str  # a pattern for the names of the source phases, disordered ones too


ORDERINGS = {
    "BCC_B2": Ordering("BCC_A2", (0.5, 0.5), "BCC_A2|B2_BCC|BCC_4SL|CUZR_B2"),
    "FCC_L12": Ordering("FCC_A1", (0.75, 0.25), r"FCC_A1|L12_FCC|FCC_4SL(/0|/1)?"),
}

# Where no source orders a pair, B2 gets this share of a negative bcc interaction.
B2_SHARE = 0.2

# Or else the ordered end member lies this far above the pair's stable solids.
B2_ABOVE_HULL = {
    3000: "NI-ZR HF-NI CU-HF CU-TI CO-V",
    8000: "FE-ZR FE-HF CO-NB CO-TA CO-SI NI-SI MN-SI NI-V",
    14000: "NB-NI NI-TA",
}
L12_ABOVE_HULL = {  # the first is the majority
    2000: "NI-TI CO-TA CO-W",
    6000: "NI-V NI-TA NI-HF NI-ZR CO-NB CO-MO NI-MO NI-W",
    9000: "NI-NB",
}
# Al-Fe orders fcc only to describe the carbide Fe₃AlC. Without carbon, that would turn ferritic
# alloys of Fe, Al and Ni into γ′.
L12_LEFT_OUT = "AL-FE"
# The compilation, its phase, and the ternary systems whose γ′ is more than the sum of its bonds.
L12_TERNARIES = ("mpea", "FCC_4SL", "AL-CR-NI")
# The energy of A₃(B,C) with equal parts of B and C, above the mean of A₃B and A₃C. It is from
# `ingot kkr --sublattices Ni,Ni,Ni,Al0.5Ti0.5 --lattice fcc --spin none` and its end members.
L12_MIXING = {("NI", "AL", "TI"): -1950}

# The Heusler phase X₂YZ is the mean of the B2 phases XY and XZ, and gains this share of the bcc
# interaction enthalpy of its second neighbours Y and Z.
HEUSLER_SITES = ("CO CU FE NI", "HF MN NB TA TI V ZR", "AL SI")
HEUSLER_SHARE = 0.07


class Structure(NamedTuple):
    """One model for the compounds that share a crystal structure."""

    ratios: tuple[int, ...]
    sites: str  # what belongs on each sublattice and, after a slash, what is an antisite there
    sources: str  # a pattern for the source phases, written as ALNI:AL3NI_D011
    penalty: float = 6000  # how far above the hull an end member lies that no source has
    lattice: str = ""  # the solution that it is a superstructure of, if any


SMALL = "AL CO CR CU FE MN NI SI V"
LARGE = "HF NB TA TI ZR"
EARLY = "CR HF MO NB TA TI V W ZR"
LAVES = f"{SMALL} MO W / {LARGE} : {LARGE} MO W / CO CR FE MN V"

STRUCTURES = {
    "LAVES_C14": Structure((2, 1), LAVES, r".*C14.*", 3000),
    "LAVES_C15": Structure((2, 1), LAVES, r".*C15(_LAVES)?", 3000),
    "LAVES_C36": Structure(
        (2, 1), f"CO CR FE MO NI / {LARGE} : {LARGE} / CO CR FE MO", r".*C36.*", 3000
    ),
    "SIGMA": Structure(
        (10, 4, 16),
        "AL CO FE MN NI SI / MO NB TA V : CR MO NB TA TI V W :"
        " CR MO NB TA TI V W AL CO FE MN NI SI",
        r"(?!CONI).*:SIGMA_D8B",
        4000,
    ),
    "MU": Structure(
        (7, 4, 2),
        "CO FE MN NI / CR MO NB TA : MO NB TA W : MO NB TA W CO FE MN NI / CR",
        r".*_D85",
        4000,
    ),
    "M3X_A15": Structure(
        (3, 1),
        "CR MO NB TA TI V W / AL SI : AL CO SI / CR MO NB V",
        r"(?!NIV).*_A15",
    ),
    "M5SI3_D88": Structure((5, 3), f"{EARLY} FE MN : AL SI", r".*_D88", 4000),
    "M5SI3_D8M": Structure((5, 3), f"{EARLY} / SI : AL SI / NB W", r".*_D8M", 4000),
    "M5SI3_D8L": Structure((5, 3), f"{EARLY} : SI", r".*_D8L", 4000),
    "M3SI": Structure((3, 1), f"{LARGE} : SI", r".*:(NB3SI|SITA3|SITI3|SIZR3)"),
    "M3SI2_D5A": Structure((3, 2), "HF NB TI ZR : SI", r".*_D5A"),
    "M5SI4": Structure((5, 4), "HF NB TI ZR : SI", r".*:(HF5SI4|SI4TI5|SI4ZR5_ALPHA)"),
    "MSI_B27": Structure((1, 1), "HF TI ZR : SI", r".*_B27"),
    "MSI_B20": Structure((1, 1), "CO CR FE MN NI / SI : SI / CO", r".*_B20"),
    "MSI2_C40": Structure((1, 2), "CR MO NB TA TI V W / SI : SI / CR", r"(?!ALW).*_C40"),
    "MSI2_C11B": Structure((1, 2), "MO W : SI", r".*SI.*_C11B"),
    "MSI2_C49": Structure((1, 2), "HF ZR : SI", r".*_C49"),
    "MSI2_C1": Structure((1, 2), "CO NI : SI", r".*_C1"),
    "M2SI_C37": Structure((2, 1), "CO FE NI / SI : SI / CO", r".*_C37"),
    "M2X_C16": Structure((2, 1), "HF TA TI ZR / CO NI : AL CO FE NI SI / TA ZR", r"(?!ALCU).*_C16"),
    "TI2NI_E93": Structure(
        (2, 1), "HF TI ZR / CO NI : CO FE NI / HF TI", r".*:(COTI2|NITI2|COHF2|FEHF2)", 3000
    ),
    "M2CU_C11B": Structure((2, 1), "HF TI ZR : CU", r".*:(CUTI2|CUHF2|CUZR2_HT)"),
    "MX_B33": Structure((1, 1), "HF ZR : AL CO NI SI", r".*_B33"),
    "AL3M_D022": Structure((3, 1), f"AL / NB TI : {LARGE} V / AL", r"AL..?:AL3.*_D022", 3000),
    "AL3M_D023": Structure((3, 1), "AL : HF TI ZR", r".*:AL3.*_D023", 3000),
    "M2AL3": Structure((2, 3), "HF ZR : AL", r".*:AL3(HF|ZR)2"),
    "M4AL3": Structure((4, 3), "HF TI ZR : AL", r".*:AL3(HF|ZR)4"),
    "M3AL2": Structure((3, 2), "HF ZR : AL", r".*:AL2(HF|ZR)3"),
    "AL12M": Structure((12, 1), "AL : MN MO W", r".*:AL12(MN|MO|W)"),
    "AL5M": Structure((5, 1), "AL : MO W", r".*:AL5(MO|W)"),
    "TI3AL_D019": Structure(
        (3, 1), "TI HF NB V ZR / AL : AL / TI", r"ALTI:ALM3_D019", 8000, "HCP_A3"
    ),
    "TIAL_L10": Structure(
        (1, 1), "TI CR HF MN NB TA V ZR / AL : AL / TI", r".*_L10", 8000, "FCC_A1"
    ),
    "MNNI_L10": Structure((1, 1), "MN / NI : NI / MN", r"MNNI:FCC_4SL/2", lattice="FCC_A1"),
    "CO3M_D019": Structure(
        (3, 1), "CO NI / V : MO V W / CO", r"CO(MO|W):.*_D019|COV:HCP_4SL/1", 3000, "HCP_A3"
    ),
    "NI3TI_D024": Structure((3, 1), "NI CO : TI NB TA / NI", r".*_D024", 3000, lattice="HCP_A3"),
    "NI3M_D0A": Structure((3, 1), "NI CO / NB : MO NB TA TI W / NI", r".*_D0A", 4000),
    "NI3M_D022": Structure((3, 1), "NI : NB TA V", r".*:NI3.*_D022", 2000),
    "NI4M_D1A": Structure((4, 1), "NI : MO W", r".*_D1A"),
    "NI8M": Structure((8, 1), "NI : NB TA", r".*:(NBNI8|NI8X)"),
    "X5M_C15B": Structure((5, 1), "CO CU NI / ZR : HF ZR", r"(?!CUZR).*_C15B", 3000),
    "X7M2": Structure((7, 2), "CO NI : HF NB TA ZR", r".*:(NI7ZR2|HF2NI7|CO7NB2|CO7TA2)", 3000),
    "X23M6_D8A": Structure((23, 6), "CO FE : HF ZR", r".*_D8A", 2000),
    "X10M7": Structure((10, 7), "CU NI : HF ZR", r".*:(NI10ZR7|HF7NI10|CU10HF7|CU10ZR7)"),
    "CO11M2": Structure((11, 2), "CO : HF ZR", r".*:CO11(HF|ZR)2"),
    "CU51M14": Structure((51, 14), "CU : HF ZR", r".*:CU51(HF|ZR)14"),
    "CU8M3": Structure((8, 3), "CU : HF ZR", r".*:CU8(HF|ZR)3"),
    "NI21M8": Structure((21, 8), "NI : HF ZR", r".*:(NI21ZR8|HF8NI21)"),
    "NI11M9": Structure((11, 9), "NI : HF ZR", r".*:(NI11ZR9|HF9NI11)"),
}

# Some assessments bring a solid back, or split the melt, far above their own liquidus, where an
# alloy with tungsten is still solid. From these temperatures on, a solution's interactions stay
# constant, and a compound's energy rises by HOT_SLOPE for each kelvin.
HELD_ABOVE = {
    ("AL", "CO"): {"LIQUID": 2400},
    ("AL", "HF"): {"LIQUID": 2550},
    ("AL", "NB"): {"BCC_A2": 2800},
    ("CO", "SI"): {"LIQUID": 2000, "CO2SI_BETA": 1800},
    ("FE", "SI"): {"LIQUID": 1900},
    ("NI", "SI"): {"LIQUID": 1900},
    ("NI", "TI"): {"NI3TI_D024": 1700},
}
HOT_SLOPE = 100

# Source phases that are never stable, and whose parameters the estimates stand in for.
UNUSED = "CONI:SIGMA_D8B"

# A Laves end member that no source has lies higher by this times (r_B/r_A - 1.225)², where the
# radius ratio is below that of touching spheres. Silicon, which does not pack, pays more.
LAVES_IDEAL_RATIO = 1.225
LAVES_MISFIT = 350_000
LAVES_SILICON = 25_000
POLYTYPE_STEP = 500  # above the pair's assessed polytype

# Whose ternary terms each phase takes; the first compilation that has a system counts.
# A list names the systems, and "" takes all.
TERNARIES = {
    "LIQUID": {"mpea": ("LIQUID", ""), "iron": ("LIQUID", "")},
    "FCC_A1": {"mpea": ("FCC_A1", ""), "iron": ("FCC_A1", "")},
    "BCC_A2": {"mpea": ("BCC_A2", ""), "iron": ("BCC_A2", "")},
    "HCP_A3": {"mpea": ("HCP_A3", ""), "iron": ("HCP_A3", "")},
    "CBCC_A12": {"mpea": ("CBCC_A12", ""), "iron": ("CBCC_A12", "")},
    "CUB_A13": {"mpea": ("CUB_A13", ""), "iron": ("CUB_A13", "")},
    "BCC_B2": {"mpea": ("B2_BCC", "")},
    "SIGMA": {
        "mpea": ("SIGMA_D8B", ""),
        "iron": ("SIGMA_D8B", "CR-FE-MO CR-FE-SI CR-FE-V CR-MO-NI CR-NI-SI FE-MO-NI"),
    },
    "LAVES_C14": {"iron": ("C14_LAVES", "")},
    "LAVES_C15": {"iron": ("C15_LAVES", "")},
}

# The solutions whose unassessed ternary systems get Chou's extrapolation, and its least term.
ASYMMETRIC = ("LIQUID", "FCC_A1", "BCC_A2")
SMALLEST_ASYMMETRY = 6000

# Whose metastable binary terms those ternary terms rest on.
METASTABLE = {
    "BCC_B2": {"mpea": ("B2_BCC", "AL-MN CO-CR CO-NI")},
    "FCC_L12": {"mpea": ("FCC_4SL", "AL-CO AL-CR AL-MN CR-NI FE-MN")},
    "SIGMA": {"mpea": ("SIGMA_D8B", "AL-CR CR-NI"), "iron": ("SIGMA_D8B", "MO-NI")},
}

# An estimated end member with atoms on n wrong sublattices lies at least n² times this higher.
ANTISITE = 10_000
BARRED = (
    400_000  # for a mole of sites: the cost of an antisite that the pair's source does not have
)


class Spreads(NamedTuple):
    """The standard deviations of the parts that a fitted ternary term has in common with all of its
    phase, with those of an element on the same sublattice, with those of a pair, and with none.
    The last three come again for what metals of one kind have in common."""

    all: float
    element: float
    pair: float
    own: float


SOLUTION_SPREADS = Spreads(4000, 5000, 9000, 18000)
INTERACTION_SPREADS = Spreads(4000, 4000, 6000, 8000)
RARE_SPREADS = Spreads(2000, 2000, 3000, 4000)  # of compounds that few alloys come near
END_MEMBER_SPREADS = Spreads(2000, 2000, 3000, 4000)

# The phases whose unassessed ternary terms are fitted to observed alloys.
FITTED = {
    "FCC_A1": SOLUTION_SPREADS,
    "BCC_A2": SOLUTION_SPREADS,
    "LAVES_.*": INTERACTION_SPREADS,
    "SIGMA": END_MEMBER_SPREADS,
    "MU": END_MEMBER_SPREADS,
    "M3X_A15": INTERACTION_SPREADS,
    "M5SI3_D88": RARE_SPREADS,
    "M2SI_C37": INTERACTION_SPREADS,
    "NI3TI_D024": INTERACTION_SPREADS,
    "NI3M_D0A": INTERACTION_SPREADS,
}
# The solutions of these metals were checked in all their ternary systems, also where that led to no
# term. They are not fitted, nor is any system that has a published term in one of its solutions.
CHECKED_TERNARIES = {"CO", "CR", "FE", "MN", "NI"}
SMALLEST_FITTED = 300  # a smaller term is left out
LABEL_WEIGHTS = {"fcc": 1.0, "bcc": 1.0, "intermetallic": 1.0, "laves": 0.5, "sigma": 0.5}
WARM_ANNEAL = 1100  # K
ANNEALED_WEIGHTS = (0.5, 0.1)  # of a warm and a cool anneal, beside a casting
MANY_ALLOYS = 20  # in one system: from here on each counts less
MARGIN_SCALE = 750  # the driving force at which a label's odds are e to one
WRONG_LABELS = 0.03
SOLID_SPREAD = 1000  # how far the Gibbs energy of each alloy is expected to move
MELT_SPREAD = 500  # and the margin of its first melt; 10 J/mol is about a kelvin

# One observation is required, and not weighed: up to its solidus, the first alloy has beside its B2
# a disordered bcc phase, of about the second composition. Its margin is to be this, and this sure.
TWO_BCC_ALLOY = {"AL": 0.2, "CO": 0.2, "CR": 0.2, "FE": 0.2, "NI": 0.2}
TWO_BCC_SECOND = {"AL": 0.11, "CO": 0.21, "CR": 0.34, "FE": 0.23, "NI": 0.11}
TWO_BCC_TEMPERATURE = 1690  # K
TWO_BCC_MARGIN = (40, 10)

STEPS = (0.7, 0.7, 0.7, 0.5)  # the share of each linearised fit that is taken
