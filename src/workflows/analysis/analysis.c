#include "workflows/analysis/analysis.h"

#include "base/parallel.h"

#include <string.h>
#include <strings.h>

enum { MOST_DRAWN = 1000000 };

const ingot_option ingot_analysis_options[] = {
    {"where", "CONDITION", "only rows such as 'x_Al<0.2'; may be given again", .repeats = true},
    {"keep-outside", NULL, "also use rows whose in_domain is 0"},
    {"count", "N", "rows drawn at random (default: 100000; 5000 for shap and pairs)",
     .type = INGOT_OPTION_INTEGER, .lowest = 1, .highest = MOST_DRAWN},
    {"seed", "S", "of that draw", .type = INGOT_OPTION_INTEGER, .fallback = "1", .lowest = 0,
     .highest = INGOT_OPTION_LARGEST_WHOLE},
    {"show", "A,B", "the outputs to study; for pca, tsne and phase-triangle, what colours"},
    {"set", "NAME", "whose descriptors: phases, hardness or indent (default: the result's own)"},
    {"descriptors", "A,B", "pearson, pca, pairs: only these descriptors or columns"},
    {"top", "N", "shap, pairs: how many features or pairs are listed and drawn",
     .type = INGOT_OPTION_INTEGER, .lowest = 1, .highest = 10000},
    {"model", "FILE", "shap: the model behind the result, unless it is the built-in one"},
    {"background", "CONDITION", "shap: the rows to compare with, such as 'fcc>0.9'",
     .repeats = true},
    {"background-count", "N", "shap: how many of them", .type = INGOT_OPTION_INTEGER,
     .fallback = "50", .lowest = 1, .highest = 100000},
    {"permutations", "N", "shap: orders a background row, with over 8 features",
     .type = INGOT_OPTION_INTEGER, .fallback = "1", .lowest = 1, .highest = 10000},
    {"mark", "WHAT", "tsne: a condition, a table or an alloy to mark; may be given again",
     .repeats = true},
    {"perplexity", "P", "tsne: the size of a neighbourhood", .type = INGOT_OPTION_NUMBER,
     .fallback = "30", .lowest = 2, .highest = 200},
    {0}};

static const struct {
  const char *name;
  ingot_analysis_analyser *run;
  const char *options; /* which of the particular ones it takes */
} analyses[] = {
    {"pearson", ingot_analysis_run_pearson, " set descriptors "},
    {"pca", ingot_analysis_run_pca, " set descriptors "},
    {"shap", ingot_analysis_run_shap, " top model background background-count permutations "},
    {"pairs", ingot_analysis_run_pairs, " set descriptors top "},
    {"tsne", ingot_analysis_run_tsne, " set mark perplexity "},
    {"phase-triangle", ingot_analysis_run_triangle, " set "}};

static ingot_status check_options(size_t chosen, const ingot_options *options, ingot_error *error) {
  for (const ingot_option *option = ingot_analysis_options; option->name; option++) {
    char word[40];
    bool particular = false;
    snprintf(word, sizeof word, " %s ", option->name);
    for (size_t i = 0; i < INGOT_COUNT(analyses); i++)
      particular |= !!strstr(analyses[i].options, word);
    INGOT_REQUIRE(!ingot_options_has(options, option->name) || !particular ||
                      strstr(analyses[chosen].options, word),
                  INGOT_BAD_INPUT, "%s has no use for --%s", analyses[chosen].name, option->name);
  }
  return INGOT_OK;
}

static ingot_status run(size_t chosen, ingot_analysis *analysis, ingot_error *error) {
  const char *caveat = ingot_result_note(analysis->result, "caveat");
  INGOT_TRY(analyses[chosen].run(analysis, error));
  return caveat && *caveat ? ingot_figure_remark(&analysis->figure, error, "%s", caveat) : INGOT_OK;
}

ingot_status ingot_analysis_run(const char *name, ingot_analysis *analysis, ingot_error *error) {
  size_t chosen = 0;
  while (chosen < INGOT_COUNT(analyses) && strcasecmp(name, analyses[chosen].name) != 0) chosen++;
  INGOT_REQUIRE(chosen < INGOT_COUNT(analyses), INGOT_BAD_INPUT,
                "'%.40s' is none of pearson, pca, shap, pairs, tsne and phase-triangle", name);
  INGOT_TRY(check_options(chosen, analysis->options, error));
  analysis->figure = (ingot_figure){.options = analysis->options};
  const bool works =
      ingot_rank(analysis->comm) == 0 || analyses[chosen].run == ingot_analysis_run_shap;
  return ingot_agree(analysis->comm, works ? run(chosen, analysis, error) : INGOT_OK, error);
}

void ingot_analysis_free(ingot_analysis *analysis) {
  ingot_table_free(&analysis->table);
  ingot_table_free(&analysis->summary);
  ingot_figure_free(&analysis->figure);
}
