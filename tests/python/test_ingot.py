"""The installed package, against the program. tests/system/test_python.sh runs this."""

import inspect
import io
import logging
import os
import pathlib
import re
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pandas as pd
import pytest

import ingot

CANTOR = "CoCrFeMnNi"
QUICK_KKR = {"lattice": "bcc", "a": 3.3, "spin": "none", "kmesh": 8, "lmax": 2}


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def program(*words):
    return subprocess.run(["ingot", *words], stdout=subprocess.PIPE, text=True, check=True).stdout


def assert_is_printed(table, *words):
    printed = pd.read_csv(io.StringIO(program(*words, "--csv")), keep_default_na=False)
    assert list(table.columns) == list(printed.columns)
    for name in table:
        if name in table.attrs["units"]:
            expected = pd.to_numeric(printed[name], errors="coerce")
            np.testing.assert_allclose(table[name], expected, rtol=1e-8)
        else:
            assert list(table[name]) == list(printed[name].astype(str))


def test_every_command_is_a_function_with_its_options():
    for name in re.findall(r"^  ([a-z]+) ", program("--help"), re.M):
        function = getattr(ingot, name)
        keywords = {word.rstrip("_") for word in inspect.signature(function).parameters}
        options = re.findall(r"^  (?:-., |    )--([\w-]+)", program(name, "--help"), re.M)
        assert {option.replace("-", "_") for option in options} - keywords <= {"csv"}
        assert "Parameters" in function.__doc__
    with pytest.raises(TypeError, match="temprature"):
        ingot.calphad(CANTOR, temprature=1000)


def test_tables_are_those_of_the_program():
    assert_is_printed(ingot.describe([CANTOR, "NbMoTaW"]), "describe", CANTOR, "NbMoTaW")
    table = ingot.phases(ternary=["Al", "Cr", "Ni"], step=20, where=["fcc>0.1", "x_Al<0.5"])
    words = ["--ternary=Al,Cr,Ni", "--step=20", "--where=fcc>0.1", "--where=x_Al<0.5"]
    assert_is_printed(table, "phases", *words)
    table = ingot.calphad(CANTOR, temperature=np.array([800, 1000.5]))
    assert_is_printed(table, "calphad", CANTOR, "--temperature=800,1000.5")
    table = ingot.hardness(grid="Al,Co,Ni", bounds={"Al": (0, 10)}, orders=(2, 3), columns=["hv"])
    words = ["--grid=Al,Co,Ni", "--bounds=Al=0-10", "--orders=2-3", "--columns=hv"]
    assert_is_printed(table, "hardness", *words)


def test_units_and_provenance():
    table = ingot.indent("ReB2", load="500gf")
    assert table.load_n.item() == pytest.approx(4.903, abs=1e-3)
    assert table.attrs["units"]["hv_gpa"] == "GPa"
    assert table.attrs["labels"]["hv_gpa"] == "Vickers hardness"
    assert table.attrs["ingot_version"] == ingot.__version__
    assert len(table.attrs["model_sha256"]) == 64


@pytest.mark.parametrize("route", [{}, {"output": "kept.h5", "force": True}])
def test_every_form_of_an_alloy_gives_one_answer(route):
    expected = ingot.hardness(["AlCo2Ni", "Co3Ni"]).hv
    rows = [{"Al": 1, "Co": 2, "Ni": 1}, {"Co": 0.75, "Ni": 0.25}]
    forms = [
        ingot.hardness(rows, **route),
        ingot.hardness([rows[0], "Co3Ni"], **route),
        ingot.hardness(pd.DataFrame(rows), units="molar", **route),
        ingot.hardness({"x_Al": [25, 0], "x_Co": [50, 75], "x_Ni": [25, 25]}, **route),
        ingot.hardness(np.array([[1, 0], [2, 3], [1, 1]]).T, elements=["Al", "Co", "Ni"], **route),
        ingot.hardness(np.array(["AlCo2Ni", "Co3Ni"]), **route),
        ingot.hardness(pd.DataFrame({"alloy": ["AlCo2Ni", "Co3Ni"], "melt": [7, 8]}), **route),
        ingot.hardness(ingot.properties(["AlCo2Ni", "Co3Ni"]), **route),
    ]
    for table in forms:
        np.testing.assert_allclose(table.hv, expected, rtol=1e-5)
    with pytest.raises(ingot.InputError, match="total 25"):
        ingot.hardness(pd.DataFrame({"Al": [5], "Cr": [20]}), **route)
    assert ingot.hardness([], **route).empty
    weighed = ingot.properties({"Fe": 80, "Cr": 20}, units="wt", **route)
    assert weighed.x_Cr.item() == pytest.approx(0.2117, abs=1e-4)


def test_a_component_can_be_a_dict():
    spelt = ingot.properties(path=[{"Mo": 1, "W": 3}, "Nb"], step=50)
    assert spelt.equals(ingot.properties(path="MoW3,Nb", step=50))


def test_pymatgen():
    composition = pytest.importorskip("pymatgen.core.composition").Composition
    assert ingot.properties(composition("Ni3Al")).x_Al.item() == 0.25
    assert ingot.properties(composition({"Fe2+": 1, "Fe3+": 2, "Ni": 1})).x_Fe.item() == 0.75


def test_a_table_keeps_its_index_and_gives_conditions():
    melts = pd.DataFrame({"alloy": ["ReB2", "WB4"], "force": [0.49, 9.8]}, index=[12, 5])
    melts["hv"] = ingot.indent(melts, load="@force").hv_gpa
    assert melts.hv[5] == pytest.approx(ingot.indent("WB4", load=9.8).hv_gpa.item())
    assert list(ingot.properties(melts.alloy).index) == [12, 5]
    by_index = ingot.indent(melts.set_index(["alloy", "force"]), load="@force")
    assert by_index.hv_gpa["WB4", 9.8] == melts.hv[5]


def test_errors_are_exceptions_and_failed_rows_a_warning():
    with pytest.raises(ingot.InputError, match="Xx") as caught:
        ingot.hardness("CoXx")
    assert len(caught.value.table) == 1
    with pytest.warns(ingot.IncompleteWarning, match="2 of 3") as warned:
        table = ingot.hardness([CANTOR, "CoXx", None])
    assert warned[0].filename == __file__
    assert list(table.status == "ok") == [True, False, False]
    with pytest.raises(ingot.InputError, match="temperature"):
        ingot.calphad(CANTOR, temperature=-5)
    with pytest.raises(ingot.InputError, match="amount of Fe"):
        ingot.hardness({"Fe": -1, "Ni": 1})
    with pytest.raises(ingot.InputError, match="^the DataFrame: no column is headed alloy"):
        ingot.hardness(pd.DataFrame({"melt": ["a"], "note": ["b"]}))
    with pytest.raises(ValueError, match="shape"):
        ingot.hardness(np.ones((2, 3)), elements=["Co", "Ni"])
    with pytest.raises(ValueError, match="zero character"):
        ingot.hardness("Co\0Ni")
    with pytest.raises(TypeError, match="elements="):
        ingot.hardness(np.ones((2, 3)))


def test_a_changed_file_is_read_again():
    def energy(value):
        pathlib.Path("own.tdb").write_text(
            "ELEMENT VA VACUUM 0 0 0 ! ELEMENT CU FCC_A1 63.546 0 0 !\n"
            "PHASE FCC_A1 % 1 1 ! CONSTITUENT FCC_A1 :CU: !\n"
            f"PARAMETER G(FCC_A1,CU;0) 298.15 {value}; 6000 N !\n"
        )
        return ingot.calphad("Cu", tdb="own.tdb", temperature=1000).mu_Cu.item()

    assert [energy(-5), energy(-700)] == pytest.approx([-5, -700])


def test_files_and_other_commands():
    table = ingot.hardness(path=["CrFeNi", "Al"], step=10, output=pathlib.Path("path.h5"))
    pd.testing.assert_frame_equal(ingot.read("path.h5"), table)
    with pytest.raises(ingot.InputError, match="path.h5"):
        ingot.hardness(CANTOR, output="path.h5")
    best = ingot.export("path.h5", sort="hv", top=2, columns=["alloy", "hv", "density"])
    assert list(best.hv) == list(table.hv.nlargest(2))
    assert "<html" in ingot.report("path.h5").read_text().lower()
    parts = [ingot.hardness(path=["CrFeNi", "Al"], step=10, part=(i, 2)) for i in (1, 2)]
    pd.testing.assert_frame_equal(ingot.merge(*parts), table)
    assert "builtin" in ingot.data("list")
    finds = ingot.design(elements=["Co", "Cr", "Ni"], maximize="hv", method="random", count=200)
    assert finds.hv[0] == finds.hv.max()
    assert len(ingot.analyze("pearson", ingot.hardness(random="Co,Cr,Ni", count=50)))
    pathlib.Path("c.yaml").write_text("stages: [{evaluate: describe, path: [Co, Ni], step: 50}]")
    assert list(ingot.run("c.yaml").VEC) == [9, 9.5, 10]


def test_figures():
    table = ingot.hardness(ternary=["Al", "Ti", "CrFeNi"], step=20)
    assert ingot.plot(table)._repr_mimebundle_()["image/png"].startswith(b"\x89PNG")
    assert "<svg" in ingot.plot(table, show="hv_low", output="map.svg").data.decode()
    assert ingot.plot(ingot.describe(path="Co,Ni"), size=(9, 7), x_range=(0, 50)).data
    with pytest.raises(ingot.InputError, match="where"):
        ingot.plot(table[table.hv > 500])
    assert os.listdir() == ["map.svg"]


def test_arrays():
    table = ingot.kkr("Nb", dos=True, **QUICK_KKR)
    assert "dos" in ingot.array_names(table)
    dos = ingot.array(table, "dos")
    energy = dos.sel(quantity="energy_ev")
    assert energy.unit == "eV"
    assert energy.min() < -5 < 0 < energy.max()
    with pytest.raises(ingot.InputError, match="dos"):
        ingot.array(table, "nothing")


def test_supercells():
    cell = ingot.supercell({"Co": 1, "Ni": 1}, lattice="fcc", atoms=32, a=3.5)
    assert cell.get_chemical_formula() == "Co16Ni16"
    assert cell.get_volume() == pytest.approx(8 * 3.5**3)
    assert len(ingot.supercell("CoNi", lattice="fcc", atoms=32, a=3.5, count=2)) == 2
    assert not os.listdir()
    cell = ingot.supercell("CoNi3", lattice="fcc", atoms=32, a=3.5, output="cell.lmp")
    assert cell.get_chemical_formula() == "Co8Ni24"


@pytest.mark.parametrize("route", [{}, {"output": "long.h5"}])
def test_ctrl_c_stops_work_that_shows_progress(route, capsys, monkeypatch):
    monkeypatch.setattr("ingot._watch._QUIET_SECONDS", 0)
    timer = threading.Timer(0.4, os.kill, (os.getpid(), signal.SIGINT))
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        ingot.hardness(random="Co,Cr,Ni", count=1e9, where="hv<0", **route)
    assert time.monotonic() - start < 60
    assert "/1000000000 alloys" in capsys.readouterr().err
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert len(ingot.hardness(CANTOR)) == 1


def test_remarks_go_to_the_log(caplog):
    with caplog.at_level(logging.WARNING, "ingot"):
        table = ingot.hardness(path="Co,Ni", where="x_Co>0.5", columns="hv")
    assert "--where" in caplog.text
    assert "--where" in table.attrs["remarks"][-1]


def test_a_communicator_after_this_process_has_started_mpi():
    ingot.describe(CANTOR)
    script = """
from mpi4py import MPI
import ingot, pytest
comm = MPI.COMM_WORLD
table = ingot.hardness(random="Co,Cr,Ni", count=5000, comm=comm)
assert comm.size == 2 and (table is None) == (comm.rank > 0)
assert comm.rank or table.equals(ingot.hardness(random="Co,Cr,Ni", count=5000))
with pytest.raises(ingot.Error):
    ingot.hardness("Xx", comm=comm)
"""
    subprocess.run(["mpirun", "-n", "2", sys.executable, "-c", script], check=True, timeout=200)
