/* The table of marching cubes cases against the rule for squares that defines it. */
#include "support/support.h"
#include "surface/cube_case.h"
#include "surface/parts.h"

/* The outside end of an edge, and its inside end. */
static void find_ends(uint32_t signs, uint32_t edge, uint32_t out_ends[2]) {
    const uint32_t low = edge / 3;
    const uint32_t high = low | 1U << edge % 3;
    assert_true((signs >> low ^ signs >> high) & 1);
    out_ends[signs >> low & 1] = low;
    out_ends[signs >> high & 1] = high;
}

/* Walks counter-clockwise around a face, as seen from outside its cube, from the inside end of
 * `edge` past the outside corners. Returns the edge where it comes inside again. */
static uint32_t cut_off_outside(uint32_t signs, uint32_t edge, uint32_t face) {
    const uint32_t u = 1U << (face / 2 + 1 + face % 2) % 3;
    const uint32_t v = 1U << (face / 2 + 2 - face % 2) % 3;
    const uint32_t base = face % 2 << face / 2;
    const uint32_t ring[4] = {base, base | u, base | u | v, base | v};
    uint32_t ends[2] = {0};
    find_ends(signs, edge, ends);
    uint32_t i = 0;
    while (i < 4 && (ring[i] != ends[0] || ring[(i + 3) % 4] != ends[1])) i++;
    assert_true(i < 4);
    while (!(signs >> ring[(i + 1) % 4] & 1)) i = (i + 1) % 4;
    return 3 * (ring[i] & ring[(i + 1) % 4]) + ashlari_lowest_bit(ring[i] ^ ring[(i + 1) % 4]);
}

TEST(each_segment_cuts_off_a_run_of_outside_corners) {
    for (uint32_t signs = 0; signs < 256; signs++) {
        ashlari_cube_case known;
        ashlari_cube_case_derive(signs, &known);
        uint32_t edges = 0;
        uint32_t first = 0;
        for (const uint8_t *length = known.loop_lengths; *length; first += *length++) {
            int crossings[6] = {0};
            for (uint32_t i = first; i < first + *length; i++) {
                assert_int_equal(cut_off_outside(signs, known.edges[i], known.faces[i]),
                                 known.edges[i + 1 == first + *length ? first : i + 1]);
                edges |= 1U << known.edges[i];
                crossings[known.faces[i]]++;
            }
            /* The fan's apex is on no face that the loop crosses twice. */
            assert_int_equal(crossings[known.faces[first]], 1);
            assert_int_equal(crossings[known.faces[first + *length - 1]], 1);
        }
        uint32_t crossed = 0;
        for (uint32_t edge = 0; edge < 24; edge++)
            crossed |= ((signs >> edge / 3 ^ signs >> (edge / 3 | 1U << edge % 3)) & 1) << edge;
        assert_int_equal(edges, crossed);
        assert_int_equal(first, ashlari_count_bits(crossed));
    }
}

int run_cases(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_segment_cuts_off_a_run_of_outside_corners)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
