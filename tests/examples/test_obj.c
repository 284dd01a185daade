/* Reading OBJ files, and splitting their polygons. */
#include "common/obj.h"
#include "common/polygon.h"
#include "support/support.h"

#include <math.h>
#include <string.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 -0.5\n"

TEST(every_way_to_write_a_face_gives_the_same_triangles) {
    const char *texts[] = {
        SQUARE "f 1 2 3 4",
        SQUARE "f 1 2 3\nf 1 3 4\n",
        SQUARE "f -4 -3 -2 -1  # relative\n",
        SQUARE "vt 0 0\nvn 0 0 1\nf 1/1/1 2//1 3/1 4/-1/-1 \r\n",
        SQUARE "f 1 2\\\n 3 \\ \r\n4\\",
        SQUARE "f 1 2 3\nusemtl \x95\x5C\nf 1 3 4\n", /* A name in Shift JIS. */
        "mtllib absent.mtl\no a\ng b \\\n c\ns off\nusemtl d\n" SQUARE "l 1 2\nF 1 2 3 4",
        "v 0 0 0 1\nv 1e0 0 0 .2 .3 .4\nV +1 2. 0 1 1 1 1\n\n\tv\t0 2 -5E-1\nf 1 2 3 4",
    };
    const double positions[] = {0, 0, 0, 1, 0, 0, 1, 2, 0, 0, 2, -0.5};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        obj_mesh mesh;
        ashlar_error error;
        if (!obj_parse(texts[i], strlen(texts[i]), &mesh, &error)) fail_msg("%s", error.message);
        assert_int_equal(mesh.vertex_count, 4);
        assert_int_equal(mesh.triangle_count, 2);
        assert_memory_equal(mesh.positions, positions, sizeof positions);
        assert_memory_equal(mesh.indices, indices, sizeof indices);
        obj_free(&mesh);
    }
}

static void check_refusal(const char *text, const char *cause) {
    obj_mesh mesh;
    ashlar_error error;
    assert_false(obj_parse(text, strlen(text), &mesh, &error));
    if (!strstr(error.message, cause)) fail_msg("\"%s\" lacks \"%s\"", error.message, cause);
    assert_null(mesh.positions);
}

TEST(a_fault_is_named_with_its_line) {
    check_refusal("", "no faces");
    check_refusal(SQUARE, "no faces");
    check_refusal("v 1 2", "line 1: a vertex has 3 numbers");
    check_refusal("v 1 2 3 4 5", "not 5");
    check_refusal("\nv 1,5 2 3", "line 2: \"1,5\" has a comma");
    check_refusal("v 1 inf 3", "not finite");
    check_refusal("v 1 2 3 v 4 5 6", "not a number");
    check_refusal(SQUARE "f 1 2", "line 5: a face needs 3 corners");
    check_refusal(SQUARE "f 0 1 2", "count from 1");
    check_refusal(SQUARE "f 1 2 5/1", "no vertex 5; 4 come before");
    check_refusal(SQUARE "f 1 2 -5", "no vertex -5");
    check_refusal(SQUARE "f 1 2 99999999999999999999", "no vertex 9999");
    check_refusal(SQUARE "f 1 2 3.5", "not a vertex number");
    check_refusal(SQUARE "f 1 2 3/1,4/1", "not a vertex number");
    check_refusal(SQUARE "cstype bspline", "export them as polygons");
    check_refusal("solid cube", "\"solid\" is not an OBJ statement");

    char text[sizeof SQUARE + 2 * OBJ_MAX_CORNERS + 8] = SQUARE "f";
    for (size_t i = 0; i <= OBJ_MAX_CORNERS; i++) memcpy(text + sizeof SQUARE + 2 * i, " 1", 3);
    check_refusal(text, "more than 1024 corners");
}

/* Triangles that all wind the polygon's way, and add up to its area, cover it once. */
static void check_split(const double (*points)[2], size_t count, int u, int v) {
    double positions[32][3] = {{0}};
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        const double *next = points[(i + 1) % count];
        area += points[i][0] * next[1] - points[i][1] * next[0];
        positions[i][u] = points[i][0];
        positions[i][v] = points[i][1];
    }
    for (size_t first = 0; first < count; first++) {
        uint32_t corners[32], indices[30][3];
        for (size_t i = 0; i < count; i++) corners[i] = (uint32_t)((first + i) % count);
        polygon_split(&positions[0][0], corners, count, &indices[0][0]);
        double covered = 0;
        for (size_t i = 0; i < count - 2; i++) {
            const double *a = points[indices[i][0]], *b = points[indices[i][1]];
            const double *c = points[indices[i][2]];
            covered += fabs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
        }
        assert_near(covered, fabs(area), 1e-9);
    }
}

TEST(concave_polygons_are_covered_once) {
    const double comb[][2] = {{0, 0}, {2, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1},
                              {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};
    const double frame[][2] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0},
                               {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}};
    test_random random = {1};
    for (int round = 0; round < 60; round++) {
        const int u = round % 3, v = (u + 1 + round / 3 % 2) % 3;
        double star[20][2];
        for (int i = 0; i < 20; i++) {
            const double radius = random_real(&random, 0.1, 5);
            star[i][0] = radius * cos(i * 0.314);
            star[i][1] = radius * sin(i * 0.314);
        }
        check_split((const double(*)[2])star, COUNT_OF(star), u, v);
        check_split(comb, COUNT_OF(comb), u, v);
        check_split(frame, COUNT_OF(frame), u, v);
    }
}

/* However it is split, the triangles have the polygon's outline, so a closed mesh stays closed. */
TEST(a_polygon_that_crosses_itself_keeps_its_outline) {
    enum { COUNT = 12 };
    test_random random = {2};
    for (int round = 0; round < 200; round++) {
        double positions[3 * COUNT];
        uint32_t corners[COUNT], indices[COUNT - 2][3];
        int runs[COUNT][COUNT] = {{0}};
        for (int i = 0; i < 3 * COUNT; i++) positions[i] = random_int(&random, 0, 4);
        for (uint32_t i = 0; i < COUNT; i++) {
            corners[i] = i;
            runs[(i + 1) % COUNT][i]++;
        }
        polygon_split(positions, corners, COUNT, &indices[0][0]);
        for (int i = 0; i < 3 * (COUNT - 2); i++) {
            runs[indices[i / 3][i % 3]][indices[i / 3][(i + 1) % 3]]++;
        }
        for (int i = 0; i < COUNT * COUNT; i++) {
            assert_int_equal(runs[i / COUNT][i % COUNT], runs[i % COUNT][i / COUNT]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_write_a_face_gives_the_same_triangles),
        cmocka_unit_test(a_fault_is_named_with_its_line),
        cmocka_unit_test(concave_polygons_are_covered_once),
        cmocka_unit_test(a_polygon_that_crosses_itself_keeps_its_outline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
