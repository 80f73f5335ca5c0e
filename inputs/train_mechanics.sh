#!/bin/sh
# Remakes a built-in model from the published tables under $INGOT_DATA, using only the collections
# that state a licence (docs/validation/hardness.md, docs/validation/strength.md).
#
#   inputs/train_mechanics.sh hardness -o src/methods/hardness/model/built_in.h5 --force
#   inputs/train_mechanics.sh strength -o src/methods/strength/built_in.h5 --force --solidus-alloys 30000
#
# $INGOT is the command, such as "mpirun -n 2 build/ingot".
set -eu
method=$1
shift
tables=$(mktemp -d)
trap 'rm -r "$tables"' EXIT

# Films and ribbons have the route "other". With `room`, only tests at 298 K are kept. A
# hardness gets its unit, so that the very hard ones are not left out as slips.
select_rows() {
  awk -F, -v OFS=, -v room="${3:-}" '
    NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; print; next }
    ("collection" in at) && $at["collection"] ~ /^(Sisyphus|Li2024|Wen2019)$/ { next }
    ("processing" in at) && $at["processing"] == "other" { next }
    room && ("T_K" in at) && $at["T_K"] != 298 { next }
    "HV" in at { $at["HV"] = $at["HV"] " HV" }
    { print }' "$INGOT_DATA/$1" >"$tables/$2"
}

case $method in
hardness) hardness_option=--data ;;
strength) hardness_option=--hardness-data ;;
*) echo "usage: $0 hardness|strength OPTION..." >&2 && exit 2 ;;
esac
for table in hardness_218.csv hardness_extra.csv hardness_processed.csv strength/hardness_more.csv; do
  select_rows "$table" "${table#*/}" room
  set -- "$@" "$hardness_option" "$tables/${table#*/}"
done
if [ "$method" = hardness ]; then
  select_rows strength/yield_strength.csv yield_strength.csv room
  set -- "$@" --yield-data "$tables/yield_strength.csv" --scope 'alloys at room temperature'
else
  select_rows strength/yield_strength.csv yield_strength.csv
  select_rows strength/ductility.csv ductility.csv
  set -- "$@" --data "$tables/yield_strength.csv" --ductility-data "$tables/ductility.csv"
fi
${INGOT:-ingot} train "$method" "$@"
