/* The JSON text patcher: by example, and on texts that are damaged at random. */
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "studio/patch.h"
#include "support/check.h"

static const char LEGEND[] =
    "\xef\xbb\xbf{\r\n\t\"_note\": \"a \\\"k\\\": [1, {\",\r\n\t\"classes\": [\r\n"
    "\t\t{ \"name\": \"sea\", \"k\" : 1.50 },\r\n\t\t{\"k\":2e-1,\"deep\":[[],{}]}\r\n\t]\r\n}\r\n";

static void gives(const char *text, const char *pointer, const char *value, const char *wanted) {
    Text patched = {0};
    const Status status = patch_json(text, strlen(text), pointer, value, &patched);
    assert_string_equal(status.failed ? status.cause : text_string(&patched), wanted);
    list_free(&patched);
}

static void refuses(const char *text, const char *pointer, const char *value, const char *cause) {
    Text patched = {0};
    const Status status = patch_json(text, strlen(text), pointer, value, &patched);
    assert_true(status.failed && strstr(status.cause, cause) && patched.count == 0);
}

static void only_the_value_changes(void **state) {
    char wanted[sizeof LEGEND];
    const char *old = strstr(LEGEND, "2e-1");
    snprintf(wanted, sizeof wanted, "%.*s0.75%s", (int)(old - LEGEND), LEGEND, old + 4);
    gives(LEGEND, "/classes/1/k", " 0.75\n", wanted);
    gives(LEGEND, "/classes/0/k", "1.50", LEGEND);
    gives(" 1 ", "", "[2]", " [2] ");
}

static void keys_are_compared_as_they_read(void **state) {
    gives("{\"\\u006b\":1}", "/k", "2", "{\"\\u006b\":2}");
    gives("{\"\\u00e9\\u20ac\\ud83d\\uDE00\":1}", "/é€😀", "2",
          "{\"\\u00e9\\u20ac\\ud83d\\uDE00\":2}");
    gives("{\"a\\/b~\":1,\"\":2}", "/a~1b~0", "3", "{\"a\\/b~\":3,\"\":2}");
    gives("{\"kk\":1,\"k\\u0000\":1,\"k\":1}", "/k", "2", "{\"kk\":1,\"k\\u0000\":1,\"k\":2}");
}

static void a_new_member_is_laid_out_like_the_last(void **state) {
    gives("{\r\n\t\"a\" : 1\r\n}", "/b", "2", "{\r\n\t\"a\" : 1,\r\n\t\"b\" : 2\r\n}");
    gives("{\"a\":1,\"b\":2}", "/c\"", "3", "{\"a\":1,\"b\":2,\"c\\\"\":3}");
    gives("[1]", "/-", "2", "[1, 2]");
    gives("[ ]", "/-", "2", "[2]");
    gives("{}", "/a/b/-", "1", "{ \"a\": { \"b\": [1] } }");
}

static void removing_takes_one_comma(void **state) {
    gives("[1, 2, 3]", "/0", NULL, "[2, 3]");
    gives("[1, 2, 3]", "/1", NULL, "[1, 3]");
    gives("{\n \"a\": 1,\n \"b\": [2]\n}", "/b", NULL, "{\n \"a\": 1\n}");
    gives("{ \"a\": 1 }", "/a", NULL, "{}");
    gives("{ \"a\": 1 }", "/b/c", NULL, "{ \"a\": 1 }");
}

static void bad_input_is_refused(void **state) {
    static const char *const broken[] = {"",    "{",     "[1,]",      "{\"a\"}",    "01",  "1.",
                                         "-",   "1e",    "\"\\x\"",   "nul",        "1 2", "\"\n\"",
                                         "[1}", "{1:2}", "\"\\u12\"", "1, \"b\": 2"};
    for (int i = 0; i < COUNT_OF(broken); i++) {
        refuses(broken[i], "", "1", "the text is not JSON");
        refuses("{}", "/a", broken[i], "the new value is not JSON");
    }
    refuses("{\"a\":1,\"\\u0061\":2}", "/a", "3", "given twice");
    refuses("[1]", "/1", "2", "no item 1");
    refuses("[1]", "/-1", "2", "no member");
    refuses("{\"a\":1}", "/a/b", "2", "not an object");
    refuses("{}", "a", "1", "pointer");
    refuses("{}", "/a~", "1", "pointer");
    refuses("{}", "", NULL, "cannot be removed");
}

static void nesting_has_a_limit(void **state) {
    char deep[2 * PATCH_MAX_DEPTH + 3] = {0};
    memset(deep, '[', PATCH_MAX_DEPTH + 1);
    memset(deep + PATCH_MAX_DEPTH + 1, ']', PATCH_MAX_DEPTH + 1);
    refuses(deep, "", "1", "nested");
    deep[2 * PATCH_MAX_DEPTH + 1] = 0;
    gives(deep + 1, "", "1", "1");
    refuses("[]", "/-", deep + 1, "nested");
}

/* Each text is a heap block with no NUL, so that the sanitizers see any read past it. */
static void whatever_is_accepted_stays_json(void **state) {
    static const char letters[] = "{}[]\",:\\u0-e. \0t";
    static const char *const pointers[] = {"/classes/0/k", "/classes/-", "/classes/1/deep/0/-",
                                           "/x/y"};
    int accepted = 0;
    for (int32_t round = 0; round < 20000; round++) {
        const size_t length =
            round % 8 ? strlen(LEGEND) : hash_at(1, round, 0) % strlen(LEGEND) + 1;
        char *text = memcpy(malloc(length), LEGEND, length);
        for (int i = 0; i <= round % 3; i++)
            text[hash_at(2, round, i) % length] = letters[hash_at(3, round, i) % sizeof letters];
        const char *pointer = pointers[hash_at(4, round, 0) % 4];
        Text once = {0}, again = {0};
        if (!patch_json(text, length, pointer, round % 5 ? "[true]" : NULL, &once).failed) {
            assert_false(patch_json(once.items, (size_t)once.count, "", "0", &again).failed);
            accepted++;
        }
        list_free(&once);
        list_free(&again);
        free(text);
    }
    assert_in_range(accepted, 500, 15000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_value_changes),
        cmocka_unit_test(keys_are_compared_as_they_read),
        cmocka_unit_test(a_new_member_is_laid_out_like_the_last),
        cmocka_unit_test(removing_takes_one_comma),
        cmocka_unit_test(bad_input_is_refused),
        cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(whatever_is_accepted_stays_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
