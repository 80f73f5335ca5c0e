/* libingot (docs/reference/library.md). The caller keeps LC_NUMERIC at "C". */
#ifndef INGOT_H
#define INGOT_H

#include <ingot/alloy.h>
#include <ingot/array.h>
#include <ingot/calculator.h>
#include <ingot/command.h>
#include <ingot/evaluate.h>
#include <ingot/process.h>
#include <ingot/version.h>

#endif
