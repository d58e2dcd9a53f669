/* The fast paths for numbers, against the C library. */
#include "reading.h"

#include "base/number.h"
#include "base/random.h"

static void assert_parses_like_strtod(const char *text) {
    char *end = NULL;
    double expected = strtod(text, &end);
    double found = 0;
    if (wf_parse_number(text, '.', &found) != end || found != expected)
        fail_msg("%s read as %.17g", text, found);
}

static double random_magnitude(wf_random *random) {
    return (wf_random_unit(random) - 0.5) * pow(10, wf_random_below(random, 40) - 15);
}

static void parsing_is_correctly_rounded(void **state) {
    (void)state;
    static const char *const EDGES[] = {"0",
                                        "-0.0",
                                        ".5",
                                        "5.",
                                        "+1e3",
                                        "1e",
                                        "1e+",
                                        "1e22",
                                        "1e23",
                                        "1e-400",
                                        "1e99999999999",
                                        "9007199254740993",
                                        "9007199254740993.0",
                                        "9007199254740993.001",
                                        "4503599627370497.5",
                                        "9999999999999999999",
                                        "18446744073709551616",
                                        "0.000000000000000000000000000001"};
    for (int32_t i = 0; i < COUNT(EDGES); i++)
        assert_parses_like_strtod(EDGES[i]);
    wf_random random = wf_random_seeded(1);
    for (int32_t i = 0; i < 100000; i++) {
        char text[80];
        snprintf(text, sizeof text, i % 2 ? "%.*e" : "%.*f", wf_random_below(&random, 22),
                 random_magnitude(&random));
        assert_parses_like_strtod(text);
    }
}

static void words_are_not_numbers(void **state) {
    (void)state;
    static const char *const WORDS[] = {"", "-", ".", "e5", "inf", "nan", " 1", "--1"};
    double value = 0;
    for (int32_t i = 0; i < COUNT(WORDS); i++)
        assert_null(wf_parse_number(WORDS[i], '.', &value));
}

static void exact_text_reads_back_the_same(void **state) {
    (void)state;
    wf_random random = wf_random_seeded(2);
    for (int32_t i = 0; i < 100000; i++) {
        double near_a_power = nextafter(pow(10, i % 40 - 15), i % 80 < 40 ? 0 : INFINITY);
        double value = i < 80 ? near_a_power : random_magnitude(&random);
        wf_digits digits = wf_format_number(value, WF_EXACT);
        assert_int_equal(digits.length, strlen(digits.text));
        assert_near(strtod(digits.text, NULL), value, 0);
    }
}

static void text_is_as_short_as_it_can_be(void **state) {
    (void)state;
    assert_string_equal(wf_format_number(0.1, WF_EXACT).text, "0.1");
    assert_string_equal(wf_format_number(0.1 + 0.2, WF_EXACT).text, "0.30000000000000004");
    assert_string_equal(wf_format_number(0.1 + 0.2, 15).text, "0.3");
    assert_string_equal(wf_format_number(-1805844636773, 6).text, "-1805844636773");
    assert_string_equal(wf_format_number(9.9999999, 3).text, "10");
    assert_string_equal(wf_format_number(1.5e-9, WF_EXACT).text, "1.5e-09");
    assert_string_equal(wf_format_fixed(-0.004, 2).text, "0.00");
    assert_string_equal(wf_format_fixed(12.345678, 3).text, "12.346");
    assert_string_equal(wf_format_integer(INT64_MIN).text, "-9223372036854775808");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parsing_is_correctly_rounded),
        cmocka_unit_test(words_are_not_numbers),
        cmocka_unit_test(exact_text_reads_back_the_same),
        cmocka_unit_test(text_is_as_short_as_it_can_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
