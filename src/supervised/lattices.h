/* The lattices in a description of a sample, such as "FCC + B2 + Laves". */
#pragma once

enum { INGOT_LATTICE_FCC = 1, INGOT_LATTICE_BCC = 2, INGOT_LATTICE_OTHER = 4 };

/* The sum of those that it names. An ordered phase counts as its parent. */
int ingot_lattices_named(const char *label);
