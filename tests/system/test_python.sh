#!/usr/bin/env bash
# The Python package as pip installs it, its notebook, and the manual's Python examples.
# shellcheck source=tests/system/common.sh
source "$(dirname "$0")/common.sh"
needed=(xarray pandas netCDF4 h5py ase mpi4py pymatgen pytest nbclient ipykernel pip)
for module in "${needed[@]}"; do
  /usr/bin/python3 -c "import importlib.util as u; assert u.find_spec('$module')" || skip "no $module"
done
/usr/bin/python3 -m venv --system-site-packages --without-pip environment
python=$scratch/environment/bin/python
export PYTHONDONTWRITEBYTECODE=1 HOME=$scratch
INGOT_BUILD=$build $python -m pip install -q --no-index "$source_folder"

echo "The package's copies of the library's structures agree with the headers."
$python - <<'END' | mpicc -fsyntax-only -I"$source_folder/include" -x c -
from ctypes import sizeof
from ingot import _library
print("#include <ingot/ingot.h>")
renamed = {"Message": "error", "Group": "option_group"}
for name, kind in vars(_library).items():
    if isinstance(kind, type) and hasattr(kind, "_fields_"):
        c = "ingot_" + renamed.get(name, name.lower())
        claims = [f"sizeof({c}) == {sizeof(kind)}"]
        claims += [f"offsetof({c}, {f}) == {getattr(kind, f).offset}" for f, _ in kind._fields_]
        print(f'_Static_assert({" && ".join(claims)}, "{c} differs in _library.py");')
END

$python -m pytest -q -p no:cacheprovider --import-mode=importlib "$source_folder/tests/python"
code_blocks python guide/python.md | $python - >/dev/null

echo "The notebook runs, and shows its pictures."
$python -m ipykernel install --prefix environment >/dev/null 2>&1
$python - "$source_folder/inputs/screening.ipynb" <<'END'
import sys, nbclient, nbformat
notebook = nbclient.execute(nbformat.read(sys.argv[1], as_version=4))
shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
assert sum("image/png" in data for data in shown) == 3
END

echo "Result files open without the package."
echo 'stages: [{name: screen, evaluate: hardness, ternary: [Al, Ti, CrFeNi], step: 5}]' >c.yaml
ingot run c.yaml >/dev/null
ingot hardness --ternary Al,Ti,CrFeNi --step 5 -o map.h5 >/dev/null
best=$(ingot export map.h5 --where in_domain=1 --sort hv_low --top 1 | tail -n 1 | cut -d, -f1)
$python - "$best" <<END
$(code_blocks python reference/formats.md)
import sys
assert trusted.nlargest(1, "hv_low").alloy.item() == sys.argv[1]
assert [name.decode() for name in names] == list(table.alloy)
stage = xarray.open_dataset("c.h5", group="stages/screen")
assert stage.hv.units == "HV" and stage.to_dataframe().equals(table)
END
