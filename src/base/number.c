#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a word's lowest byte comes first");

/* The eight decimal digits of `number`, one a byte, by halving the lanes three times. The factors
 * are 2^20 / 100 and 2^10 / 10, rounded up, which divide exactly at these sizes. */
static uint64_t spread_digits(uint64_t number) {
  const uint64_t fours = number / 10000 | (number % 10000) << 32;
  const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007FU;
  const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  const uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000FU;
  return tens | (twos - 10 * tens) << 8;
}

/* Writes nine significant digits, of which the first stands for 10^exponent. Whole words, cut
 * afterwards, spare the branches that would otherwise take most of the time. */
static char *write_fixed(uint32_t whole, int exponent, char *text) {
  const uint64_t rest = spread_digits(whole % 100000000);
  const uint64_t letters = rest | 0x3030303030303030U;
  const int significant = rest ? 9 - __builtin_clzll(rest) / 8 : 1;
  if (exponent < 0) {
    memcpy(text, "0.00000", 8);
    text += 1 - exponent;
  }
  text[0] = (char)('0' + whole / 100000000);
  memcpy(text + 1, &letters, 8);
  if (exponent < 0) return text + significant;
  if (significant <= exponent + 1) return text + exponent + 1;
  const uint64_t decimals = letters >> 8 * (exponent & 7);
  text[exponent + 1] = '.';
  memcpy(text + exponent + 2, &decimals, 8);
  return text + significant + 1;
}

static size_t write_slowly(double value, int digits, char *text) {
  return (size_t)snprintf(text, INGOT_NUMBER_SIZE, "%.*g", digits, value);
}

size_t ingot_number_write(double value, int digits, char *text) {
  const double size = fabs(value);
  const int sign = signbit(value) != 0;
  text[0] = '-';
  if (size == 0) {
    memcpy(text + sign, "0", 2);
    return (size_t)sign + 1;
  }
  if (!(size >= 1e-4 && size < 1e9) || digits < 9) return write_slowly(value, digits, text);
  int exponent = (size >= 10) - (size < 1) - (size < 1e-1) - (size < 1e-2) - (size < 1e-3);
  while (exponent > 0 && size >= powers[exponent + 1]) exponent++;

  /* The product is rounded once, so it tells which way to round unless it is next to a tie. */
  const double scaled = size * powers[digits - 1 - exponent];
  int64_t whole = (int64_t)(scaled + 0.5);
  if (fabs(scaled - (double)whole) >= 0.5 - scaled * DBL_EPSILON)
    return write_slowly(value, digits, text);
  if (digits > 9) {
    const int64_t surplus = (int64_t)powers[digits - 9];
    if (whole % surplus != 0) return write_slowly(value, digits, text);
    whole /= surplus;
  }
  if (whole == 1000000000) {
    whole /= 10;
    exponent++;
  }
  if (exponent == 9) return write_slowly(value, digits, text);
  char *end = write_fixed((uint32_t)whole, exponent, text + sign);
  *end = '\0';
  return (size_t)(end - text);
}
