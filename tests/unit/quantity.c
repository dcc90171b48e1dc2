/* The number that a phrase states. */
#include "unit.h"

#include "guard/quantity.h"

static bool equals(const char *phrase, const char *numeral) {
    Number number = number_parse(text_of(numeral));
    return quantity_equals(text_of(phrase), &number);
}

static void a_clear_phrase_has_its_own_number(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        /* The phrase, its number, and a likely mistake. */
        {"-$5", "-5", "5"},
        {"$-5", "-5", "5"},
        {"USD -5", "-5", "5"},
        {"−5", "-5", "5"},
        {"–5 °C", "-5", "5"},
        {"minus 5", "-5", "5"},
        {"Negative five", "-5", "5"},
        {"(5.00)", "-5", "5"},
        {"($1,200)", "-1200", "1200"},
        {"5 (approx.)", "5", "-5"},
        {"3-pack", "3", "-3"},
        {"1.5 million", "1.5e6", "1.5"},
        {"$2bn", "2e9", "2"},
        {"3k", "3000", "3"},
        {"3 kg", "3", "3000"},
        {"1.8 m", "1.8", "1800000"},
        {"2 dozen", "24", "2"},
        {"a dozen eggs", "12", "1"},
        {"half a dozen", "6", "12"},
        {"twenty-one", "21", "20"},
        {"two hundred", "200", "2"},
        {"one million two hundred and five thousand and six", "1205006", "1000000"},
        {"zero", "0", "1"},
        {"15%", "0.15", "1.5"},
        {"15 percent", "15", "1500"},
        {"1/2", "0.5", "1"},
        {"1,200", "1200", "1.2"},
        {"0,125", "0.125", "125"},
        {"12,50 €", "12.5", "1250"},
        {"1.200,50", "1200.5", "1.2"},
        {"1 200 000", "1200000", "1"},
        {"$.50", "0.5", "50"},
        {"No.5", "5", "0.5"},
        {"007", "7", "1e999999999"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!quantity_is_stated(text_of(cases[i][0])) || !equals(cases[i][0], cases[i][1]) ||
            equals(cases[i][0], cases[i][2]))
            fail_msg("%s is misread", cases[i][0]);
}

static void an_unclear_phrase_has_none(void **state) {
    (void)state;
    static const char *const phrases[] = {
        "3-5",         "3 boxes of 5", "5M",      "$5 m",  "5-",     "B-5",
        "(5)",         "<5",           "5万",     "5½",    "5/0",    "5 and a half",
        "three fifty", "a few dozen",  "5 cents", "5.0.0", "€5.000", "hundreds",
    };
    static const char *const numerals[] = {"5", "-5", "3", "0", "12", "53", "5000", "5e6"};
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        for (size_t j = 0; j < COUNT_OF(numerals); j++)
            if (!quantity_is_stated(text_of(phrases[i])) || equals(phrases[i], numerals[j]))
                fail_msg("%s may become %s", phrases[i], numerals[j]);
}

static void other_words_state_none(void **state) {
    (void)state;
    assert_false(quantity_is_stated(TEXT("a few")));
    assert_false(quantity_is_stated(TEXT("n/a - not known")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clear_phrase_has_its_own_number),
        cmocka_unit_test(an_unclear_phrase_has_none),
        cmocka_unit_test(other_words_state_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
