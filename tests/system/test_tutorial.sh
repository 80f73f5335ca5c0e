#!/usr/bin/env bash
# Every command of the tutorial, as it is printed.
# shellcheck source=tests/system/common.sh
source "$(dirname "$0")/common.sh"

code_blocks yaml guide/tutorial.md >shortlist.yaml
bash -ex <(code_blocks sh guide/tutorial.md)
for picture in map why front energy order; do [[ -s $picture.png ]]; done

# The campaign finds what the commands found, and compares the surrogate with the engine.
[[ $(ingot export shortlist.h5 | sed -n 2p | cut -d, -f1) == $(sed -n 2p winner.csv | tr -d '\r') ]]
grep -q 'a phase fraction differs by more than 0.05 in [0-5] of 5 rows' shortlist.html
