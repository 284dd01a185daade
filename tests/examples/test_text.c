/* Text gives the same words on the same lines however it was saved. */
#include "common/text.h"
#include "common/word.h"
#include "support/support.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SUMMARY_SIZE = 512 };

static const char unmarked_message[] = "it holds zero bytes: it is UTF-16 or UTF-32 with no "
                                       "byte-order mark, or not text. Save it as UTF-8";

/* Each word with its line, as "1:a 1:b 2:c ", or else the message. */
static void summarise(const void *data, size_t size, char out[SUMMARY_SIZE]) {
    text_reader reader;
    ashlar_error error;
    *out = '\0';
    if (!text_open(data, size, &reader, &error)) {
        snprintf(out, SUMMARY_SIZE, "%s", error.message);
        return;
    }
    size_t used = 0;
    for (char *line = text_read_line(&reader); line; line = text_read_line(&reader)) {
        for (char *word = text_take_word(&line); word; word = text_take_word(&line)) {
            used += (size_t)snprintf(out + used, SUMMARY_SIZE - used, "%zu:%s ", reader.line_number,
                                     word);
        }
    }
    text_close(&reader);
}

static void assert_reads_as(const void *data, size_t size, const char *want) {
    char got[SUMMARY_SIZE];
    summarise(data, size, got);
    assert_string_equal(got, want);
}

TEST(line_endings_marks_and_spaces_make_no_difference) {
    const char *variants[] = {
        "x -1\n\ny\n",
        "x -1\n\ny",
        "x -1\r\n\r\ny\r\n",
        "x -1\r\ry\r",
        "x -1\r\n\ny\r\n",
        "\xEF\xBB\xBFx -1\n\n\xEF\xBB\xBFy\n",
        "\t x\t-1 \t\n \f\n  y  \n\n\n",
        "x\xC2\xA0-1\n\xE2\x80\xAF\ny\xE3\x80\x80\n",
        "x -1 # caf\xE9\n# all of it\ny#z\n",
    };
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        assert_reads_as(variants[i], strlen(variants[i]), "1:x 1:-1 3:y ");
    }
}

static void assert_wide_text_reads(const uint32_t *units, size_t unit_size, bool big_endian) {
    const bool marked = *units == 0xFEFF;
    uint8_t bytes[64];
    size_t size = 0;
    for (; *units; units++) {
        for (size_t i = 0; i < unit_size; i++) {
            bytes[size++] = (uint8_t)(*units >> 8 * (big_endian ? unit_size - 1 - i : i));
        }
    }
    assert_reads_as(bytes, size,
                    marked ? "1:x 1:\xC3\xA9 2:\xE2\x82\xAC\xF0\x9F\xA7\xB1 " : unmarked_message);
}

TEST(wide_encodings_become_utf8_with_a_mark_and_are_named_without) {
    const uint32_t utf16[] = {0xFEFF, 'x', 0xA0, 0xE9, '\r', '\n', 0x20AC, 0xD83E, 0xDDF1, 0};
    const uint32_t utf32[] = {0xFEFF, 'x', 0xA0, 0xE9, '\r', '\n', 0x20AC, 0x1F9F1, 0};
    for (int unmarked = 0; unmarked < 2; unmarked++) {
        for (int big_endian = 0; big_endian < 2; big_endian++) {
            assert_wide_text_reads(utf16 + unmarked, 2, big_endian);
            assert_wide_text_reads(utf32 + unmarked, 4, big_endian);
        }
    }
}

TEST(bytes_that_cannot_be_decoded_are_marked) {
    assert_reads_as("caf\xE9 \xC3\xA0 \xE2\x82", 10,
                    "1:caf" TEXT_UNDECODED " 1:\xC3\xA0 1:" TEXT_UNDECODED " ");
    assert_reads_as("\xFF\xFEx\0\n\0y", 7, "1:x 2:" TEXT_UNDECODED " ");
}

TEST(what_is_not_text_is_refused) {
    assert_reads_as("ab\nc\0d", 6, unmarked_message);
    assert_reads_as("", 0, "");
}

TEST(lines_may_be_of_any_length) {
    static char text[100000];
    memset(text, ' ', sizeof text);
    text[sizeof text - 1] = 'x';
    assert_reads_as(text, sizeof text, "1:x ");
}

TEST(numbers_are_read_whole_or_not_at_all) {
    ashlar_error error;
    double number;
    assert_true(word_parse_number("+1.5E2", &number, &error) && number == 150);
    assert_true(word_parse_number("-0.0", &number, &error) && signbit(number));
    assert_true(word_parse_number("5e-324", &number, &error) && number > 0);
    assert_true(word_parse_number("Inf", &number, &error) && isinf(number));
    const char *refused[][2] = {{"0,5", "comma"},          {"1,000", "comma"},
                                {"1.2.3", "not a number"}, {"nan", "not a number"},
                                {"2m", "not a number"},    {"1e999", "too large"}};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_false(word_parse_number(refused[i][0], &number, &error));
        assert_non_null(strstr(error.message, refused[i][1]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_endings_marks_and_spaces_make_no_difference),
        cmocka_unit_test(wide_encodings_become_utf8_with_a_mark_and_are_named_without),
        cmocka_unit_test(bytes_that_cannot_be_decoded_are_marked),
        cmocka_unit_test(what_is_not_text_is_refused),
        cmocka_unit_test(lines_may_be_of_any_length),
        cmocka_unit_test(numbers_are_read_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
