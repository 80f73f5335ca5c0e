#include "physics/calphad/window.h"

#include "base/sort.h"
#include "physics/calphad/melting.h"
#include "physics/calphad/trace.h"

#include <math.h>
#include <stdlib.h>

enum { SHARES = INGOT_CALPHAD_SHARE_COUNT };

static const double usual_floor = 600;   /* K */
static const double clearance = 0.002;   /* K, kept from the solidus and the liquidus */
static const double notable_gain = 1e-5; /* of a share, that is worth another equilibrium */

typedef struct {
  double temperature, shares[SHARES];
} sample;

typedef struct {
  ingot_calphad_window *window;
  uint64_t field;
  int run;          /* how many of the samples are of the present field */
  sample recent[3]; /* the newest first */
  struct {
    double temperature, share;
  } peaks[SHARES]; /* where a share may be greater than at any sample */
} surveyor;

void ingot_calphad_window_free(ingot_calphad_window *window) {
  ingot_buffer_free(&window->memory);
  *window = (ingot_calphad_window){0};
}

static sample sample_of(const ingot_calphad_equilibrium *equilibrium) {
  sample made = {.temperature = equilibrium->temperature};
  for (int k = 0; k < equilibrium->set_count; k++) {
    const ingot_calphad_stable_set *set = &equilibrium->sets[k];
    if (!set->gas) made.shares[set->class] += set->amount;
  }
  made.shares[INGOT_CALPHAD_SHARE_ORDERED] = equilibrium->ordered;
  made.shares[INGOT_CALPHAD_SHARE_HCP] = equilibrium->hcp;
  made.shares[INGOT_CALPHAD_SHARE_B2] = equilibrium->b2;
  made.shares[INGOT_CALPHAD_SHARE_L12] = equilibrium->l12;
  return made;
}

static bool is_between(const ingot_calphad_window *window, double temperature) {
  return temperature >= window->low && temperature <= window->high;
}

/* Notes the top of the parabola through the last three samples, if it lies among them. */
static void look_for_peak(surveyor *s, int share) {
  const sample *p = s->recent;
  const double near =
      (p[1].shares[share] - p[0].shares[share]) / (p[1].temperature - p[0].temperature);
  const double far =
      (p[2].shares[share] - p[1].shares[share]) / (p[2].temperature - p[1].temperature);
  const double curvature = (far - near) / (p[2].temperature - p[0].temperature);
  if (!(curvature < 0)) return;
  const double top = (p[0].temperature + p[1].temperature - near / curvature) / 2;
  if (!(top > p[0].temperature && top < p[2].temperature) || !is_between(s->window, top)) return;
  const double value =
      p[0].shares[share] + (top - p[0].temperature) * (near + curvature * (top - p[1].temperature));
  if (value <= s->peaks[share].share) return;
  s->peaks[share].temperature = top;
  s->peaks[share].share = value;
}

static ingot_calphad_field *last_field(const ingot_calphad_window *window) {
  return (ingot_calphad_field *)window->memory.data + window->field_count - 1;
}

static ingot_status open_field(ingot_calphad_window *window, double high,
                               const ingot_calphad_equilibrium *equilibrium, ingot_error *error) {
  ingot_calphad_field field = {.high = high, .solid = true, .count = equilibrium->set_count};
  for (int k = 0; k < field.count; k++) {
    field.sets[k].phase = equilibrium->sets[k].phase;
    field.sets[k].unordered = equilibrium->sets[k].unordered;
    field.solid = field.solid && ingot_calphad_set_is_solid(&equilibrium->sets[k]);
  }
  if (window->field_count) last_field(window)->low = high;
  INGOT_TRY(ingot_buffer_append(&window->memory, &field, sizeof field, error));
  window->field_count++;
  return INGOT_OK;
}

/* The solidus and the liquidus are known better than the other boundaries. */
static double boundary_between(const ingot_calphad_window *window, double hot, double cold) {
  if (window->solidus >= cold && window->solidus <= hot) return window->solidus;
  if (window->liquidus >= cold && window->liquidus <= hot) return window->liquidus;
  return round(50 * (hot + cold)) / 100;
}

static ingot_status visit(void *context, double position, bool crossed,
                          const ingot_calphad_equilibrium *equilibrium, ingot_error *error) {
  (void)position;
  (void)crossed; /* fields also change from one stretch to the next */
  surveyor *s = context;
  ingot_calphad_window *window = s->window;
  const uint64_t field = ingot_calphad_equilibrium_field(equilibrium, false);
  const sample now = sample_of(equilibrium);
  if (!window->field_count || field != s->field) {
    const double high = boundary_between(window, s->recent[0].temperature, now.temperature);
    INGOT_TRY(open_field(window, high, equilibrium, error));
    s->field = field;
    s->run = 0;
  }
  last_field(window)->low = now.temperature;
  s->recent[2] = s->recent[1];
  s->recent[1] = s->recent[0];
  s->recent[0] = now;
  s->run++;
  for (int i = 0; i < SHARES; i++) {
    if (now.shares[i] == 0) continue;
    if (isnan(window->solvus[i]) && !(now.temperature > window->liquidus))
      window->solvus[i] = last_field(window)->high;
    if (is_between(window, now.temperature)) window->most[i] = fmax(window->most[i], now.shares[i]);
    if (s->run >= 3) look_for_peak(s, i);
  }
  return INGOT_OK;
}

/* Traces from each temperature that matters to the next. */
static ingot_status trace_stretches(ingot_calphad *engine, const double *fractions, double floor,
                                    surveyor *s, ingot_error *error) {
  const ingot_calphad_window *window = s->window;
  const double all[] = {window->liquidus, window->solidus, window->high, window->low, floor};
  double marks[INGOT_COUNT(all)];
  size_t count = 0;
  for (size_t i = 0; i < INGOT_COUNT(all); i++)
    if (!isnan(all[i])) marks[count++] = all[i];
  ingot_sort(count, marks);
  s->recent[0].temperature = marks[count - 1];
  for (size_t i = count - 1; i > 0; i--) {
    ingot_calphad_line line = {.fractions = {fractions, fractions},
                               .temperatures = {marks[i], marks[i - 1]},
                               .fine = true};
    for (int end = 0; end < 2; end++)
      if (marks[i - end] == window->solidus || marks[i - end] == window->liquidus)
        line.temperatures[end] += end ? clearance : -clearance;
    if (line.temperatures[0] > line.temperatures[1])
      INGOT_TRY(ingot_calphad_trace(engine, &line, visit, s, error));
  }
  return INGOT_OK;
}

static ingot_status climb_peaks(ingot_calphad *engine, const double *fractions, const surveyor *s,
                                ingot_error *error) {
  double *most = s->window->most;
  for (int i = 0; i < SHARES; i++) {
    if (s->peaks[i].share < most[i] + notable_gain) continue;
    ingot_calphad_equilibrium equilibrium;
    INGOT_TRY(ingot_calphad_solve(engine, fractions, s->peaks[i].temperature, &equilibrium, error));
    const sample peak = sample_of(&equilibrium);
    for (int j = 0; j < SHARES; j++) most[j] = fmax(most[j], peak.shares[j]);
  }
  for (int i = 0; i < SHARES; i++) most[i] = fmin(most[i], 1);
  return INGOT_OK;
}

ingot_status ingot_calphad_window_find(ingot_calphad *engine, const double *fractions, double low,
                                       double high, ingot_calphad_window *window,
                                       ingot_error *error) {
  ingot_buffer_clear(&window->memory);
  *window = (ingot_calphad_window){.memory = window->memory};
  INGOT_TRY(ingot_calphad_solidus(engine, fractions, &window->solidus, NULL, error));
  INGOT_TRY(
      ingot_calphad_liquidus(engine, fractions, window->solidus, &window->liquidus, NULL, error));
  INGOT_REQUIRE(!isnan(window->solidus) || !isnan(high), INGOT_FAILED,
                "the selected phases give this alloy no solidus, so its window needs limits");
  const double floor = window->solidus <= usual_floor + 1 ? window->solidus / 2 : usual_floor;
  window->low = isnan(low) ? floor : low;
  window->high = isnan(high) ? window->solidus : high;
  for (int i = 0; i < SHARES; i++) window->solvus[i] = NAN;

  surveyor s = {.window = window};
  INGOT_TRY(trace_stretches(engine, fractions, floor, &s, error));
  INGOT_TRY(climb_peaks(engine, fractions, &s, error));
  window->fields = (const ingot_calphad_field *)window->memory.data;
  for (size_t i = 0; i < window->field_count; i++) {
    const ingot_calphad_field *field = &window->fields[i];
    const ingot_calphad_field *widest = window->single;
    if (field->count == 1 && field->solid &&
        (!widest || field->high - field->low > widest->high - widest->low))
      window->single = field;
  }
  return INGOT_OK;
}
