#include "learn/border.h"

#include <lapacke.h>
#include <math.h>

enum { MOST_STEPS = 200 };

/* The loss at a border, and the quadratic that it follows while the same points stay within the
 * margin: least at the solution of matrix . border = right. */
typedef struct {
  double loss, matrix[9], right[3];
} quadratic;

static quadratic expand(size_t count, const double *x, const double *y, const double *sides,
                        ingot_border border) {
  double loss = 0;
  double xx = 0;
  double xy = 0;
  double yy = 0;
  double sx = 0;
  double sy = 0;
  double n = 0;
  double tx = 0;
  double ty = 0;
  double t = 0;
  for (size_t i = 0; i < count; i++) {
    const double shortfall = 1 - sides[i] * ingot_border_height(border, x[i], y[i]);
    /* 1 within the margin and 0 beyond it, without a branch that could not be predicted. */
    const double within = .5 + copysign(.5, shortfall);
    const double u = within * x[i];
    const double v = within * y[i];
    loss += within * shortfall * shortfall;
    xx += u * u;
    xy += u * v;
    yy += v * v;
    sx += u;
    sy += v;
    n += within;
    tx += sides[i] * u;
    ty += sides[i] * v;
    t += sides[i] * within;
  }
  const double penalty = (border.slope_x * border.slope_x + border.slope_y * border.slope_y) / 2;
  return (quadratic){.loss = loss + penalty,
                     .matrix = {xx + .5, xy, sx, xy, yy + .5, sy, sx, sy, n + 1e-12},
                     .right = {tx, ty, t}};
}

ingot_border ingot_border_fit(size_t count, const double *x, const double *y, const double *sides) {
  ingot_border border = {0};
  quadratic here = expand(count, x, y, sides, border);
  for (int step = 0; step < MOST_STEPS; step++) {
    if (LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', 3, 1, here.matrix, 3, here.right, 3)) break;
    ingot_border next = {here.right[0], here.right[1], here.right[2]};
    quadratic there = expand(count, x, y, sides, next);
    for (int halving = 0; there.loss > here.loss * (1 + 1e-12) && halving < 30; halving++) {
      next = (ingot_border){(next.slope_x + border.slope_x) / 2,
                            (next.slope_y + border.slope_y) / 2, (next.offset + border.offset) / 2};
      there = expand(count, x, y, sides, next);
    }
    border = next;
    if (here.loss - there.loss <= 1e-9 * here.loss) break;
    here = there;
  }
  return border;
}
