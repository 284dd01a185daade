/* Reading mesh files, and splitting their polygons. */
#include "common/model.h"
#include "common/output.h"
#include "common/polygon.h"
#include "support/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 -0.5\n"
#define FACET(a, b, c)                                                                             \
    "facet normal 0 0 1\nouter loop\nvertex " a "\nvertex " b "\nvertex " c "\nendloop\nendfacet"  \
    "\n"
#define PLY_HEADER(format)                                                                         \
    "ply\nformat " format " 1.0\ncomment\nelement vertex 4\nproperty float x\nproperty float y\n"  \
    "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"

/* Every file here holds these two triangles. */
static const float square[2][9] = {{0, 0, 0, 1, 0, 0, 1, 2, 0}, {0, 0, 0, 1, 2, 0, 0, 2, -0.5F}};

static const char *const texts[][2] = {
    {"model.obj", SQUARE "f 1 2 3 4\n"},
    {"model.STL",
     "solid\n" FACET("0 0 0", "1 0 0", "1 2 0") FACET("0 0 0", "1 2 0", "0 2 -0.5") "endsolid\n"},
    {"model.ply", PLY_HEADER("ascii") "0 0 0\n1 0 0\n1 2 0\n0 2 -0.5\n4 0 1 2 3\n"},
};

static void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    fclose(file);
}

static model read_bytes(const char *path, const void *bytes, size_t size) {
    write_file(path, bytes, size);
    model mesh;
    ashlar_error error;
    if (!model_read(path, &mesh, &error)) fail_msg("%s: %s", path, error.message);
    remove(path);
    return mesh;
}

static void check_square(const char *path, const void *bytes, size_t size) {
    const model mesh = read_bytes(path, bytes, size);
    assert_int_equal(mesh.triangle_count, 2);
    for (int i = 0; i < 18; i++) assert_near(mesh.positions[i], square[i / 9][i % 9], 0);
    free(mesh.positions);
}

static void check_refusal(const char *path, const void *bytes, size_t size, const char *cause) {
    write_file(path, bytes, size);
    model mesh;
    ashlar_error error;
    assert_false(model_read(path, &mesh, &error));
    if (!strstr(error.message, cause)) fail_msg("\"%s\" lacks \"%s\"", error.message, cause);
    assert_null(mesh.positions);
    remove(path);
}

TEST(every_way_to_write_an_obj_face_gives_the_same_triangles) {
    const char *objs[] = {
        SQUARE "f 1 2 3 4",
        SQUARE "f 1 2 3\nf 1 3 4\n",
        SQUARE "f -4 -3 -2 -1  # relative\n",
        SQUARE "vt 0 0\nvn 0 0 1\nf 1/1/1 2//1 3/1 4/-1/-1 \r\n",
        SQUARE "f 1 2\\\n 3 \\ \r\n4\\",
        SQUARE "usemtl caf\xE9\nf 1 2 3\nf 1 3 4\n", /* A name that is not UTF-8. */
        /* Texture coordinates and normals that are absent, odd or not finite. */
        SQUARE "vn 0 0 1\no a\nf 1 2 3\no b\nf 1/1/1 3/3/1 4/4/1\nl 1 2\np 1\n",
        SQUARE "vt 0.5\nvt 1.#QNAN0 1.#QNAN0\nvn -1.#IND00 0 0\nf 1/1/1 2/2/1 3/0/1 4//9\n",
        "mtllib absent.mtl\no a\ng b \\\n c\ns off\nusemtl d\n" SQUARE "l 1 2\nF 1 2 3 4",
        "v 0.0 0 0 1\nv 1e0 0 0 .2 .3 .4\nV +1 2. 0 1 1 1 1\n\n\tv\t0 2 -5E-1 # 4\nf 1 2 3 4",
    };
    for (size_t i = 0; i < COUNT_OF(objs); i++) check_square("model.obj", objs[i], strlen(objs[i]));
}

TEST(text_formats_may_be_in_utf16_with_a_mark) {
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const size_t length = strlen(texts[i][1]);
        check_square(texts[i][0], texts[i][1], length);
        char wide[1024] = "\xFF\xFE";
        for (size_t at = 0; at < length; at++) wide[2 + 2 * at] = texts[i][1][at];
        check_square(texts[i][0], wide, 2 + 2 * length);
        check_refusal(texts[i][0], wide + 2, 2 * length, "no byte-order mark");
    }
}

TEST(text_that_is_cut_after_any_line_is_refused) {
    for (size_t i = 1; i < COUNT_OF(texts); i++) {
        const char *text = texts[i][1];
        for (const char *end = strchr(text, '\n'); end[1]; end = strchr(end + 1, '\n')) {
            check_refusal(texts[i][0], text, (size_t)(end - text) + 1, "cut short");
        }
    }
}

TEST(text_that_assimp_would_read_in_part_is_refused) {
    const char *cases[][3] = {
        {"model.stl",
         "solid\n" FACET("0 0 0", "1 0 0", "1 2 0") "endsolid\n# more\nsolid\n" FACET(
             "0 0 0", "1 2 0", "0 2 1") "endsolid\n",
         "only 1 of its 2 facets"},
        {"model.ply", PLY_HEADER("ascii") "0 0 0\n1 0 0\n1 2 0\n0 2 1\n4 0 1 2", "line 15"},
        {"model.ply", PLY_HEADER("ascii") "0 0 0\n1 0 0\n1 2 0x\n0 2 1\n4 0 1 2 3\n", "line 13"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_refusal(cases[i][0], cases[i][1], strlen(cases[i][1]), cases[i][2]);
    }
}

TEST(stl_and_ply_may_be_binary) {
    char stl[84 + 2 * 50] = "solid, though it is binary";
    stl[80] = 2;
    for (size_t i = 0; i < 2; i++) memcpy(stl + 84 + 50 * i + 12, square[i], sizeof square[i]);
    check_square("model.stl", stl, sizeof stl);
    check_refusal("model.stl", stl, sizeof stl - 1, "cut short");
    char padded[sizeof stl + 2] = {0};
    memcpy(padded, stl, sizeof stl);
    check_refusal("model.stl", padded, sizeof padded, "padded");

    output ply = {0};
    output_format(&ply, PLY_HEADER("binary_little_endian"));
    output_bytes(&ply, square[0], sizeof square[0]);
    output_bytes(&ply, square[1] + 6, sizeof(float[3]));
    output_bytes(&ply, "\4", 1);
    output_bytes(&ply, (int32_t[]){0, 1, 2, 3}, sizeof(int32_t[4]));
    check_square("model.ply", ply.data, ply.size);
    for (size_t size = 0; size < ply.size; size++) check_refusal("model.ply", ply.data, size, "");
    /* A first byte of data that looks like a part of the header's line ending. */
    ply.data[strlen(PLY_HEADER("binary_little_endian"))] = '\n';
    check_refusal("model.ply", ply.data, ply.size, "begins with the byte 10");
    free(ply.data);
}

/* The scene shows node 0. Mesh 0 is the square, and `uri` says where its buffer is. */
static output gltf_of(const char *nodes, const char *uri) {
    output json = {0};
    output_format(&json,
                  "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[%s],",
                  nodes);
    output_format(&json,
                  "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
                  "'accessors':[{'bufferView':0,'componentType':5126,'count':6,'type':'VEC3',"
                  "'min':[0,0,-0.5],'max':[1,2,0]}],"
                  "'bufferViews':[{'buffer':0,'byteLength':72}],'buffers':[{%s'byteLength':72}]}",
                  uri);
    for (size_t i = 0; i < json.size; i++) {
        if (json.data[i] == '\'') json.data[i] = '"';
    }
    output_align(&json, ' ');
    return json;
}

TEST(gltf_may_have_its_buffer_beside_it_or_inside) {
    output json = gltf_of("{'mesh':0}", "'uri':'model.bin',");
    write_file("model.bin", square, sizeof square);
    check_square("model.gltf", json.data, json.size);
    remove("model.bin");
    check_refusal("model.gltf", json.data, json.size, "model.bin");
    check_refusal("model.gltf", json.data, json.size / 2, "JSON");
    free(json.data);

    json = gltf_of("{'mesh':0}", "");
    const uint32_t size = (uint32_t)json.size;
    output glb = {0};
    output_bytes(&glb, (uint32_t[]){0x46546C67, 2, 28 + size + 72, size, 0x4E4F534A}, 20);
    output_bytes(&glb, json.data, size);
    output_bytes(&glb, (uint32_t[]){72, 0x004E4942}, 8);
    output_bytes(&glb, square, sizeof square);
    check_square("model.glb", glb.data, glb.size);
    free(json.data);
    free(glb.data);
}

TEST(each_gltf_instance_is_placed_and_a_mirrored_one_keeps_its_front) {
    const output json = gltf_of("{'translation':[10,0,0],'children':[1,2]},{'mesh':0},"
                                "{'mesh':0,'scale':[-2,1,1]}",
                                "'uri':'model.bin',");
    write_file("model.bin", square, sizeof square);
    const model mesh = read_bytes("model.gltf", json.data, json.size);
    remove("model.bin");
    assert_int_equal(mesh.triangle_count, 4);
    const double first[] = {10, 0, 0, 11, 0, 0, 11, 2, 0}, third[] = {8, 2, 0, 8, 0, 0, 10, 0, 0};
    for (int i = 0; i < 9; i++) {
        assert_near(mesh.positions[i], first[i], 0);
        assert_near(mesh.positions[18 + i], third[i], 0);
    }
    free(mesh.positions);
    free(json.data);
}

TEST(a_fault_is_named) {
    const char *cases[][2] = {
        {"", "no faces"},
        {SQUARE, "no faces"},
        {SQUARE "l 1 2", "no faces"},
        {"v 1 2", "line 1: a vertex needs 3 numbers"},
        {"\nv 1,5 2 3", "line 2: \"1,5\" has a comma"},
        {"v 1 inf 3\n" SQUARE "f 1 2 3", "not finite"},
        {"v .5 2 3", "line 1: Assimp misreads \".5\""},
        {"v 0x10 2 3", "line 1: Assimp misreads \"0x10\""},
        {SQUARE "f 01 03 04", "line 5: \"01\" is not a vertex index"},
        {SQUARE "f 1 2 3\nf 1 3", "line 6: a face needs 3 corners"},
        {SQUARE "f 1 2 3\nx 1 3 4", "line 6: \"x\" is not an OBJ statement"},
        {SQUARE "f 1 2 3\ncstype bezier", "line 6: curves"},
        {SQUARE "f 0 1 2", "index"},
        {SQUARE "f 1 2 5", "index"},
        {SQUARE "f 1 2 -5", "index"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_refusal("model.obj", cases[i][0], strlen(cases[i][0]), cases[i][1]);
    }
    char text[sizeof SQUARE + 2 * MODEL_MAX_CORNERS + 8] = SQUARE "f";
    for (size_t i = 0; i <= MODEL_MAX_CORNERS; i++) memcpy(text + sizeof SQUARE + 2 * i, " 1", 3);
    check_refusal("model.obj", text, strlen(text), "more than 1024 corners");
}

TEST(an_l_shaped_face_keeps_its_notch_from_any_first_corner) {
    for (int first = 0; first < 6; first++) {
        output obj = {0};
        output_format(&obj, "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nf");
        for (int i = 0; i < 6; i++) output_format(&obj, " %d", (first + i) % 6 + 1);
        const model mesh = read_bytes("model.obj", obj.data, obj.size);
        double area = 0;
        for (const double *p = mesh.positions; p < mesh.positions + 9 * mesh.triangle_count;
             p += 9) {
            area += fabs((p[3] - p[0]) * (p[7] - p[1]) - (p[4] - p[1]) * (p[6] - p[0])) / 2;
        }
        assert_near(area, 3, 0);
        free(mesh.positions);
        free(obj.data);
    }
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
        check_split((const double (*)[2])star, COUNT_OF(star), u, v);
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
        cmocka_unit_test(every_way_to_write_an_obj_face_gives_the_same_triangles),
        cmocka_unit_test(text_formats_may_be_in_utf16_with_a_mark),
        cmocka_unit_test(text_that_is_cut_after_any_line_is_refused),
        cmocka_unit_test(text_that_assimp_would_read_in_part_is_refused),
        cmocka_unit_test(stl_and_ply_may_be_binary),
        cmocka_unit_test(gltf_may_have_its_buffer_beside_it_or_inside),
        cmocka_unit_test(each_gltf_instance_is_placed_and_a_mirrored_one_keeps_its_front),
        cmocka_unit_test(a_fault_is_named),
        cmocka_unit_test(an_l_shaped_face_keeps_its_notch_from_any_first_corner),
        cmocka_unit_test(concave_polygons_are_covered_once),
        cmocka_unit_test(a_polygon_that_crosses_itself_keeps_its_outline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
