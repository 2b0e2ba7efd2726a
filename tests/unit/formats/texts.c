/* Writing JSON and GeoJSON, and reading records. */
#include "base/records.h"
#include "formats/geojson.h"
#include "support/check.h"

static void json_has_its_commas_escapes_and_lines(void **state) {
    Text text = {0};
    Json *json = &(Json){&text};
    json_object(json, NULL);
    json_string(json_break(json, 2), "a\"", "\\ \n\xc3\xa9");
    json_string(json, "none", NULL);
    json_compact_array(json, "list");
    json_integer(json, NULL, INT64_MIN);
    json_object(json, NULL);
    json_end(json);
    json_bool(json, NULL, true);
    json_end(json);
    JSON_REALS(json_break(json, 2), "reals", NULL, 0.1, -0.0, NAN, INFINITY);
    json_real(json, "fixed", "%.2f", 2.0 / 3);
    json_color(json, "color", 0xa0b);
    json_finish(json);
    assert_string_equal(text_string(&text),
                        "{\n  \"a\\\"\": \"\\\\ \\u000a\xc3\xa9\", \"none\": null, \"list\": "
                        "[-9223372036854775808,{},true],\n  \"reals\": [0.1, 0, null, null], "
                        "\"fixed\": 0.67, \"color\": \"#000a0b\"\n}\n");
    list_free(&text);
}

static void json_can_end_every_bracket_at_once(void **state) {
    Text text = {0};
    Json *json = &(Json){&text, true};
    json_array(json, NULL);
    json_object(json, NULL);
    json_array(json, "a");
    json_end_all(json);
    json_end_all(json);
    assert_string_equal(text_string(&text), "[{\"a\":[]}]");
    list_free(&text);
}

static void geojson_has_a_feature_to_a_line(void **state) {
    Text text = {0};
    Json *json = &(Json){&text, true};
    geojson_begin(json);
    geojson_begin_features(json, &(Frame){.crs = "EPSG:32611"});
    for (int i = 0; i < 2; i++) {
        geojson_feature(json);
        if (i)
            json_integer(json, "id", i);
        geojson_geometry(json, "Point");
        JSON_REALS(json, "coordinates", NULL, i, 2.5);
        geojson_end_feature(json);
    }
    geojson_end(json);
    assert_string_equal(text_string(&text),
                        "{\"type\":\"FeatureCollection\",\"crs\":{\"type\":\"name\","
                        "\"properties\":{\"name\":\"EPSG:32611\"}},\"features\":[\n"
                        "{\"type\":\"Feature\",\"properties\":{},\"geometry\":{\"type\":\"Point\","
                        "\"coordinates\":[0,2.5]}},\n"
                        "{\"type\":\"Feature\",\"properties\":{\"id\":1},\"geometry\":{\"type\":"
                        "\"Point\",\"coordinates\":[1,2.5]}}\n]}\n");
    list_free(&text);
}

static void fields_are_read_within_their_ranges(void **state) {
    char text[] = "1e+3 2.5 -4,5\r\n3.5 7 nan 1e30", *rest = text, *line = next_line(&rest);
    int64_t whole = 0;
    double reals[2] = {0};
    assert_true(next_integer(&line, ' ', 0, 1000, &whole) && whole == 1000);
    assert_true(next_real(&line, ' ', 2.5, 3, reals) && reals[0] == 2.5);
    assert_true(next_reals(&line, ',', 5, 2, reals) && reals[0] == -4 && reals[1] == 5);
    assert_false(next_real(&line, ' ', -1, 1, reals));
    assert_false(next_integer(&rest, ' ', 0, 9, &whole));
    assert_false(next_integer(&rest, ' ', 0, 6, &whole));
    assert_false(next_real(&rest, ' ', -INFINITY, INFINITY, reals));
    assert_false(next_integer(&rest, ' ', 0, INT64_MAX, &whole));
    assert_true(whole == 1000 && !*rest);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_has_its_commas_escapes_and_lines),
        cmocka_unit_test(json_can_end_every_bracket_at_once),
        cmocka_unit_test(geojson_has_a_feature_to_a_line),
        cmocka_unit_test(fields_are_read_within_their_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
