/* Names written as formulas, with amounts after symbols and bracketed groups. A group either shares
 * its amount among its members, as in (CoCrNi)94Al6, or multiplies them, as in Ca(OH)2. */
#include "chem/elements.h"
#include "chem/formula_parts.h"

#include <math.h>

enum { GROUP = -1 };

/* Percentages that are printed to one decimal miss 100 by no more than this. */
static const double rounding_of_total = 0.15;

/* An element or a group. A group's members follow it, up to `end`. */
typedef struct item {
  int element;
  bool written, padded, has_metal, has_nonmetal;
  bool multiplied; /* a group whose amount already counts all its atoms */
  double amount;
  struct item *end;
} item;

/* The members of one group, or of the whole name. */
typedef struct {
  double total;
  int unwritten, with_metal;
  const item *bare; /* an element without an amount */
} level;

static bool is_nonmetal(int z) {
  enum { H = 1, B = 5, F = 9, P = 15, CL = 17 };
  return z == H || (z >= B && z <= F) || (z >= P && z <= CL);
}

/* Reads items into the places after `group`, up to the token that closes it. */
static ingot_status parse_members(const ingot_token **next, item *group, ingot_error *error) {
  item *member = group + 1;
  for (; (*next)->kind != INGOT_TOKEN_END && (*next)->kind != INGOT_TOKEN_CLOSE;
       member = member->end) {
    const ingot_token *token = (*next)++;
    INGOT_REQUIRE(token->kind != INGOT_TOKEN_AMOUNT, INGOT_BAD_INPUT,
                  "the amount %g follows no element; amounts come after symbols, as in Al0.5CoCr",
                  token->amount);
    if (token->kind == INGOT_TOKEN_SYMBOL) {
      const bool nonmetal = is_nonmetal(token->element);
      *member = (item){.element = token->element,
                       .amount = 1,
                       .has_metal = !nonmetal,
                       .has_nonmetal = nonmetal,
                       .end = member + 1};
    } else {
      *member = (item){.element = GROUP, .amount = 1};
      INGOT_TRY(parse_members(next, member, error));
      ++*next;
    }
    if ((*next)->kind == INGOT_TOKEN_AMOUNT) {
      member->written = true;
      member->padded = (*next)->padded;
      member->amount = (*next)++->amount;
    }
    group->has_metal |= member->has_metal;
    group->has_nonmetal |= member->has_nonmetal;
  }
  INGOT_REQUIRE(member > group + 1, INGOT_BAD_INPUT, "the brackets are empty");
  group->end = member;
  return INGOT_OK;
}

/* Looks through brackets that hold only another group. */
static item *innermost(item *group, bool whole_name) {
  while (group[1].element == GROUP && group[1].end == group->end &&
         (whole_name || !group[1].written))
    group++;
  return group;
}

static level survey(const item *group) {
  level members = {0};
  for (const item *member = group + 1; member < group->end; member = member->end) {
    members.total += member->amount;
    members.unwritten += !member->written;
    members.with_metal += member->has_metal;
    if (!member->written && member->element != GROUP) members.bare = member;
  }
  return members;
}

static bool totals_a_whole(double total) {
  return ingot_amounts_total(total, 1) || ingot_amounts_total(total, 100);
}

static const char *name_of(const item *member) {
  return member->element == GROUP ? "the group" : ingot_element_symbol(member->element);
}

/* Multiplies the groups of a level out if that brings it nearer to 100 or 1 than sharing does, and
 * to within 1%, as in (TiVNb)31.66Zr5 or (Fe40Mn20Cr20Ni20)0.97Al3. Inner levels come first. */
static void multiply_out(item *group) {
  double total = 0;
  bool possible = true;
  for (item *member = group + 1; member < group->end; member = member->end) {
    double inside = 1;
    if (member->element == GROUP) {
      item *inner = innermost(member, false);
      multiply_out(inner);
      inside = survey(inner).total;
      possible &= member->written && (member->amount < 1 || !ingot_amounts_total(inside, 100));
    }
    total += member->amount * inside;
  }
  const level shared = survey(group);
  const bool whole =
      shared.unwritten ? fabs(total - 100) <= rounding_of_total : totals_a_whole(total);
  if (!possible || !whole || ingot_amounts_misfit(total) >= ingot_amounts_misfit(shared.total))
    return;
  for (item *member = group + 1; member < group->end; member = member->end) {
    if (member->element != GROUP) continue;
    member->amount *= survey(innermost(member, false)).total;
    member->multiplied = true;
  }
}

static ingot_status check_suspect(const item *member, const level *around, ingot_units units,
                                  ingot_error *error) {
  INGOT_REQUIRE(!member->padded || ingot_amounts_total(around->total, 100), INGOT_BAD_INPUT,
                "the amount of %s has a leading zero, so a point may be lost; write %g or 0.%g",
                name_of(member), member->amount, member->amount);
  const bool large = member->amount > 5 && member->has_metal;
  /* In Zr55Cu30Al10Ni4Nb, ratios and percentages give the same alloy. */
  const bool readings_agree = fabs(around->total - 100) <= rounding_of_total;
  INGOT_REQUIRE(!large || !around->bare || readings_agree || units == INGOT_MOLAR, INGOT_BAD_INPUT,
                "%g of %s may be a percentage or a molar ratio; give every element an amount "
                "(%s1 for a ratio) or --units molar, or write percentages as in Al20(CoCrFeNi)80 "
                "or Ti-6Al-4V wt.%%",
                member->amount, name_of(member), name_of(around->bare));
  return INGOT_OK;
}

static ingot_status decide_sharing(const item *group, double inside, const level *around,
                                   bool *shares, ingot_error *error) {
  *shares = true;
  const double outside = around->total - group->amount;
  /* Beside percentages, an amount up to 1 may be their factor, as in (Fe50Mn50)0.95Al3. */
  const bool may_be_factor = ingot_amounts_total(inside, 100) && group->amount <= 1 &&
                             !totals_a_whole(around->total) && !around->bare;
  INGOT_REQUIRE(
      !ingot_amounts_total(inside, 1) || group->amount >= 1 || around->unwritten || outside < 1 ||
          fabs(100 * group->amount + outside - 100) > rounding_of_total,
      INGOT_BAD_INPUT,
      "the group's %g may be a fraction beside percentages, or a molar ratio; write %g for "
      "the first, or drop the brackets and give each element its amount",
      group->amount, 100 * group->amount);
  if (group->multiplied || (totals_a_whole(inside) && !may_be_factor)) return INGOT_OK;
  const bool sublattice = !group->has_nonmetal && around->with_metal == 1 &&
                          (outside >= 1 || ingot_amounts_total(outside, 1));
  *shares = sublattice || (around->unwritten == 0 && totals_a_whole(around->total));
  INGOT_REQUIRE(*shares != group->has_nonmetal && !may_be_factor, INGOT_BAD_INPUT,
                "the group may share its amount (%g mol in all) or be multiplied by it (%g "
                "mol); to share, make its inside total 1, as in (Co0.5Ni0.5)%g, and to multiply, "
                "drop the brackets and give each element its amount",
                group->amount, group->amount * inside, group->amount);
  return INGOT_OK;
}

static ingot_status add_members(item *group, const level *members, ingot_units units,
                                ingot_composition *alloy, ingot_error *error) {
  for (item *member = group + 1; member < group->end; member = member->end) {
    INGOT_TRY(check_suspect(member, members, units, error));
    const double amount = member->amount;
    if (member->element != GROUP) {
      INGOT_TRY(ingot_composition_add(alloy, member->element, amount, error));
      continue;
    }
    if (amount == 0) continue;
    INGOT_REQUIRE(
        units != INGOT_WEIGHT_PERCENT, INGOT_BAD_INPUT,
        "in wt.%% a group may hold masses or atoms; give each element its own percentage");
    item *inner = innermost(member, false);
    const level inside = survey(inner);
    bool shares;
    INGOT_TRY(decide_sharing(member, inside.total, members, &shares, error));
    ingot_composition part = {0};
    INGOT_TRY(add_members(inner, &inside, units, &part, error));
    if (shares) INGOT_TRY_AT(ingot_composition_normalise(&part, error), "in a group");
    for (int i = 0; i < part.element_count; i++)
      INGOT_TRY(ingot_composition_add(alloy, part.elements[i], amount * part.fractions[i], error));
  }
  return INGOT_OK;
}

/* Makes a first item without an amount the balance, if all the others have one. */
static ingot_status settle_percentages(item *name, ingot_error *error) {
  const level members = survey(name);
  item *first = name + 1;
  const bool has_balance = !first->written && members.unwritten == 1;
  if (!has_balance && members.bare && fabs(members.total - 100) <= rounding_of_total)
    return INGOT_OK;
  const double total = members.total - has_balance;
  INGOT_TRY(ingot_formula_check_percentages(total, has_balance, error));
  INGOT_REQUIRE(has_balance || members.unwritten == 0, INGOT_BAD_INPUT,
                "with a unit, every element needs its percentage, except one balance");
  if (!has_balance) return INGOT_OK;
  first->amount = 100 - total;
  first->written = true;
  return INGOT_OK;
}

ingot_status ingot_formula_add_groups(const ingot_tokens *tokens, ingot_units units,
                                      ingot_composition *alloy, ingot_error *error) {
  item items[INGOT_NAME_MAX_LENGTH + 1];
  items[0] = (item){.element = GROUP, .amount = 1};
  const ingot_token *next = tokens->at;
  INGOT_TRY(parse_members(&next, items, error));
  item *name = innermost(items, true);
  for (const item *group = items; group <= name; group++)
    INGOT_REQUIRE(group->amount > 0, INGOT_BAD_INPUT, "every amount is zero");
  multiply_out(name);
  if (ingot_units_are_percent(units)) INGOT_TRY(settle_percentages(name, error));
  const level members = survey(name);
  return add_members(name, &members, units, alloy, error);
}
