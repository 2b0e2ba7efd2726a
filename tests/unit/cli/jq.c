/* Running jq. */
#include <string.h>

#include "cli/jq.h"
#include "support/check.h"

static void a_filter_gets_its_input_and_its_argument_as_text(void **state) {
    Text output = {0};
    assert_succeeds(
        jq_run((Jq){".[$argument]", "\"); $(x"}, "{\"\\\"); $(x\": \"found\"}", &output));
    assert_string_equal(text_string(&output), "found\n");
    list_free(&output);
}

static void files_and_modules_come_from_the_pipelines(void **state) {
    assert_string_equal(jq_lines((Jq){"studio.jq"}, "{\"legend\": \"l.json\"}", ""),
                        "\n\n\nl.json\n\n");
    assert_string_equal(
        jq_lines((Jq){"include \"schema\"; [inputs] | tojson", .streams = true}, "[7]", ""),
        "[[[0],7],[[0]]]\n");
}

static void a_failure_is_one_line_and_is_not_output(void **state) {
    Text output = {0};
    const Status status = jq_run((Jq){"error(\"no\\nmore\")"}, "1", &output);
    assert_true(status.failed && starts_with(status.cause, "jq failed: ") &&
                ends_with(status.cause, ": no"));
    assert_int_equal(output.count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_filter_gets_its_input_and_its_argument_as_text),
        cmocka_unit_test(files_and_modules_come_from_the_pipelines),
        cmocka_unit_test(a_failure_is_one_line_and_is_not_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
