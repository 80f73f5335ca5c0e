#include "plot/ruler.h"

#define MINUS "\u2212"
static const double slack = 1e-6; /* of a step: a tick this near an end belongs to the range */

ingot_plot_extent ingot_plot_extent_empty(bool log) {
  return (ingot_plot_extent){
      .log = log, .tight = {INFINITY, -INFINITY}, .loose = {INFINITY, -INFINITY}};
}

static void widen(double range[2], double low, double high) {
  if (low < range[0]) range[0] = low;
  if (high > range[1]) range[1] = high;
}

void ingot_plot_extent_add(ingot_plot_extent *extent, double value, bool tight) {
  if (!ingot_plot_is_drawable(value) || (extent->log && value <= 0)) return;
  if (extent->log) value = log10(value);
  widen(tight ? extent->tight : extent->loose, value, value);
}

void ingot_plot_extent_merge(ingot_plot_extent *extent, const ingot_plot_extent *other) {
  widen(extent->tight, other->tight[0], other->tight[1]);
  widen(extent->loose, other->loose[0], other->loose[1]);
}

bool ingot_plot_range_is_flat(double low, double high) {
  return high - low <= fmax(1e-11 * fabs(high), 1e-290);
}

double ingot_plot_round_step(double least) {
  const double power = pow(10, floor(log10(least)));
  const double lead = least / power * (1 - 1e-9);
  return power * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);
}

static void choose_range(const ingot_plot_axis *axis, const ingot_plot_extent *extent, double *low,
                         double *high) {
  ingot_plot_extent given = ingot_plot_extent_empty(axis->log);
  ingot_plot_extent_add(&given, axis->low, true);
  ingot_plot_extent_add(&given, axis->high, true);
  if (given.tight[0] < given.tight[1]) extent = &given;

  *low = fmin(extent->tight[0], extent->loose[0]);
  *high = fmax(extent->tight[1], extent->loose[1]);
  if (*low > *high) {
    *low = 0;
    *high = 1;
  } else if (ingot_plot_range_is_flat(*low, *high)) {
    const double pad = axis->log ? 0.5 : fabs(*low) > 1e-280 ? 0.1 * fabs(*low) : 1;
    *low -= pad;
    *high += pad;
  } else {
    const double pad = 0.05 * (*high - *low);
    /* Bars stand on the frame, however short one of them is. */
    if (*low != 0 || extent->loose[0] == 0) *low = fmin(*low, extent->loose[0] - pad);
    if (*high != 0 || extent->loose[1] == 0) *high = fmax(*high, extent->loose[1] + pad);
  }
}

/* With just the digits that tell multiples of `step` apart, up to `largest`. */
static ingot_status spell(double value, double step, double largest, ingot_arena *arena,
                          const char **name, ingot_error *error) {
  const char *sign = value < 0 ? MINUS : "";
  const int last = (int)floor(log10(step) + 1e-9);
  const int first = (int)floor(log10(largest) + 1e-9);
  if (first < 6 && first > -5)
    return ingot_arena_print(arena, name, error, "%s%.*f", sign, last < 0 ? -last : 0, fabs(value));
  if (value == 0) return ingot_arena_print(arena, name, error, "0");
  return ingot_arena_print(arena, name, error, "%s%.*f\u00D710" INGOT_PLOT_SUPER("%s%d"), sign,
                           first > last ? first - last : 0, fabs(value) / pow(10, first),
                           first < 0 ? MINUS : "", first < 0 ? -first : first);
}

static void ends_of(const ingot_plot_ruler *ruler, double *low, double *high) {
  *low = fmin(ruler->start, ruler->end);
  *high = fmax(ruler->start, ruler->end);
  if (ruler->log) {
    *low = pow(10, fmax(*low, -300));
    *high = pow(10, fmin(*high, 300));
  }
}

ingot_status ingot_plot_ruler_divide(ingot_plot_ruler *ruler, double step, ingot_arena *arena,
                                     ingot_error *error) {
  double low, high;
  ends_of(ruler, &low, &high);
  const double first = ceil(low / step - slack);
  const double last = floor(high / step + slack);
  ruler->tick_count = (size_t)fmax(last - first + 1, 0);
  INGOT_ALLOCATE(arena, ruler->ticks, ruler->tick_count + 1);
  const double largest = fmax(fmax(fabs(first), fabs(last)), 1) * step;
  for (size_t i = 0; i < ruler->tick_count; i++) {
    ingot_plot_tick *tick = &ruler->ticks[i];
    tick->value = (first + i) * step;
    INGOT_TRY(spell(tick->value, step, largest, arena, &tick->name, error));
  }
  return INGOT_OK;
}

/* Labels at powers of ten, and at 2 and 5 times them where there is room. */
static ingot_status divide_decades(ingot_plot_ruler *ruler, double wanted, ingot_arena *arena,
                                   ingot_error *error) {
  const double low = fmin(ruler->start, ruler->end);
  const double high = fmax(ruler->start, ruler->end);
  const int stride = (int)ceil((high - low) / (wanted + 2));
  const bool plain = low > -3.5 && high < 4.5;
  const bool between = high - low < (plain ? fmax(wanted / 2, 2) : 2);
  INGOT_ALLOCATE(arena, ruler->ticks, 9 * (size_t)(high - low + 3));
  for (int power = (int)floor(low); power <= high + slack; power++)
    for (int lead = 1; lead <= (stride == 1 ? 9 : 1); lead++) {
      const double place = power + log10(lead);
      const double unit = pow(10, power);
      if (place < low - slack || place > high + slack || power % stride) continue;
      ingot_plot_tick *tick = &ruler->ticks[ruler->tick_count++];
      tick->value = lead * unit;
      if (lead != 1 && !(between && (lead == 2 || lead == 5))) continue;
      const char *factor = lead == 1 ? "" : lead == 2 ? "2\u00D7" : "5\u00D7";
      INGOT_TRY(plain ? spell(tick->value, unit, 1, arena, &tick->name, error)
                      : ingot_arena_print(arena, &tick->name, error,
                                          "%s10" INGOT_PLOT_SUPER("%s%d"), factor,
                                          power < 0 ? MINUS : "", power < 0 ? -power : power));
    }
  return INGOT_OK;
}

static ingot_status name_ticks(const ingot_plot_axis *axis, ingot_arena *arena,
                               ingot_plot_ruler *ruler, ingot_error *error) {
  INGOT_ALLOCATE(arena, ruler->ticks, axis->name_count);
  for (size_t i = 0; i < axis->name_count; i++) {
    const double value = axis->positions ? axis->positions[i] : (double)i;
    const double share = ingot_plot_ruler_share(ruler, value);
    if (share >= -slack && share <= 1 + slack)
      ruler->ticks[ruler->tick_count++] = (ingot_plot_tick){.value = value, .name = axis->names[i]};
  }
  return INGOT_OK;
}

ingot_status ingot_plot_ruler_make(const ingot_plot_axis *axis, const ingot_plot_extent *extent,
                                   double wanted, ingot_arena *arena, ingot_plot_ruler *ruler,
                                   ingot_error *error) {
  ingot_plot_extent spanned = *extent;
  if (axis->name_count && !axis->positions) {
    spanned.loose[0] = INFINITY;
    spanned.loose[1] = -INFINITY;
    widen(spanned.tight, -0.5, (double)axis->name_count - 0.5);
  }
  for (size_t i = 0; axis->positions && i < axis->name_count; i++)
    ingot_plot_extent_add(&spanned, axis->positions[i], true);
  double low, high;
  choose_range(axis, &spanned, &low, &high);
  *ruler = (ingot_plot_ruler){
      .start = axis->reversed ? high : low, .end = axis->reversed ? low : high, .log = axis->log};

  if (axis->bare) return INGOT_OK;
  if (axis->name_count) return name_ticks(axis, arena, ruler, error);
  if (axis->log && high - low >= 1) return divide_decades(ruler, wanted, arena, error);
  ends_of(ruler, &low, &high);
  const double step = ingot_plot_round_step(fmax(high - low, 1e-300) / (1.4 * wanted));
  return ingot_plot_ruler_divide(ruler, axis->whole ? fmax(step, 1) : step, arena, error);
}
