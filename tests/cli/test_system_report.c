/* The report in headless Chromium. */
#include "shell.h"
#include "support/check.h"

#include <stdio.h>
#include <unistd.h>

#define MARKUP "</script><script>window.ran=1</script><u>'&amp;"

static void browse(const char *arguments) {
  assert_shell(0,
               "chromium --headless --disable-gpu --disable-quic --no-first-run "
               "--disable-background-networking --disable-component-update --disable-sync "
               "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile %s %s",
               geteuid() == 0 ? "--no-sandbox" : "", arguments);
}

static void read_report(const char *window) {
  assert_shell(0, "{ cat c.html; echo '<script>'; cat \"$SOURCE/tests/cli/report_reader.js\"; "
                  "echo '</script>'; } >read.html");
  char arguments[256];
  snprintf(arguments, sizeof arguments,
           "--window-size=%s --virtual-time-budget=5000 --dump-dom \"file://$PWD/read.html\" | "
           "tail -c 700",
           window);
  browse(arguments);
}

TEST(a_reader_can_sort_point_pin_and_save_and_text_stays_text) {
  test_write_file("t.csv", "alloy," MARKUP "\nFe," MARKUP "\nCu,=1+1\nAl,3\n" MARKUP ",4\n");
  test_write_file("c.yaml", "title: \"" MARKUP "\"\nstages:\n"
                            "- {evaluate: properties, ternary: [Co, Ni, Cu], step: 10}\n"
                            "- {evaluate: properties, table: t.csv}\n");
  assert_shell(1, "ingot run c.yaml");
  assert_shell(0, "ingot report c.h5");
  read_report("1366,768");
  assert_contains(shell_out,
                  "click 1 puts first Cu; click 2 puts first Al; tip Co; pinned Co; dragged 66");
  assert_contains(shell_out, "saved 3 rows under alloy,density; formula is text");
  assert_contains(shell_out, "0 elements from text; no script from text; 0 requests");
  char heading[32];
  snprintf(heading, sizeof heading, "heading %zu long", sizeof MARKUP - 1);
  assert_contains(shell_out, heading);
}

TEST(the_answer_fits_a_screen_a_page_and_a_narrow_window) {
  test_write_file("c.yaml", "stages:\n"
                            "- {evaluate: phases, random: [Al, Co, Cr, Fe, Ni, Ti], count: 500}\n"
                            "- {evaluate: hardness, where: [fcc>0.3, density<9]}\n"
                            "- {sort: hv_low, top: 8, distinct: 5}\n"
                            "- {evaluate: window}\n- {evaluate: microstructure}\n"
                            "- {evaluate: calphad, temperature: 1000C}\n"
                            "- {evaluate: strength, temperature: '25C,800C'}\n");
  assert_shell(0, "ingot run c.yaml && ingot report c.h5");
  read_report("1366,768");
  assert_contains(shell_out, "answer fits; page fits");

  /* Chromium's windows are at least 500 pixels wide, so the page itself is narrowed. */
  assert_shell(0, "cp c.html whole.html && echo '<style>html { width: 480px }</style>' >>c.html");
  read_report("480,800");
  assert_contains(shell_out, "page fits; tables are whole");
  browse("--print-to-pdf=c.pdf \"file://$PWD/whole.html\" && grep -a -c '/Type /Page$' c.pdf");
  assert_string_equal(shell_out, "1\n");
}

int main(void) {
  test_enter_scratch_folder();
  if (shell("command -v chromium") != 0) return 77;
  const struct CMUnitTest tests[] = {
      shell_test(a_reader_can_sort_point_pin_and_save_and_text_stays_text),
      shell_test(the_answer_fits_a_screen_a_page_and_a_narrow_window)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
