#!/usr/bin/env bash
# What `cmake --install` and the Debian package deliver, used from outside the checkout.
# shellcheck source=tests/system/common.sh
source "$(dirname "$0")/common.sh"
require cpack dpkg-deb dpkg-shlibdeps file man

cmake --install "$build" --prefix prefix >/dev/null
prefix=$scratch/prefix
[[ $(ldd prefix/bin/ingot) != *"$build"* ]]
prefix/bin/ingot run prefix/share/ingot/inputs/demo.yaml --dry-run
prefix/bin/ingot hardness CoCrFeNi
prefix/bin/ingot --version | grep PETSc

echo "A C program links through CMake and through pkg-config."
cp "$source_folder/tests/library/example.c" .
code_blocks cmake reference/library.md >CMakeLists.txt
cmake -S . -B client -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build client >/dev/null
client/example
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name ingot.pc)") bash -ec "$(code_blocks sh reference/library.md)"
LD_LIBRARY_PATH=$(dirname "$(find "$prefix" -name libingot.so)") ./example

echo "The manual page renders without a warning, and completion completes."
man --warnings -l prefix/share/man/man1/ingot.1 2>warnings >page
grep -q -- --ternary page
[[ ! -s warnings ]]
complete_last() {
  # shellcheck source=src/cli/completion.bash
  source prefix/share/bash-completion/completions/ingot
  COMP_WORDS=("$prefix/bin/ingot" "$@") COMP_CWORD=$#
  _ingot
  echo "${COMPREPLY[*]}"
}
[[ $(complete_last har) == hardness ]]
[[ $(complete_last hardness --ter) == --ternary ]]
[[ $(complete_last hardness --units w) == wt ]]
[[ $(complete_last train ph) == phases ]]

echo "The package names its libraries."
cpack --config "$build/CPackConfig.cmake" -B package >/dev/null
dpkg-deb -f package/ingot_*.deb Depends | grep libhdf5-openmpi | grep libpetsc | grep -q openmpi-bin
dpkg-deb -x package/ingot_*.deb unpacked
unpacked/usr/bin/ingot hardness CoCrFeNi
