/* Colours, and the materials that they become. */
#include "import/vox/vox_checks.h"

#include <math.h>

static ashlar_material material_of(const ashlar_vox *vox, uint32_t color) {
    ashlar_material material = {.struct_size = sizeof material};
    assert_ok(ashlar_vox_get_material(vox, color, &material));
    return material;
}

/* As 0xRRGGBBAA. */
static uint32_t rgba_of(const ashlar_vox *vox, uint32_t color) {
    const ashlar_material material = material_of(vox, color);
    uint32_t rgba = 0;
    for (int c = 0; c < 4; c++) rgba = rgba << 8 | material.color[c];
    return rgba;
}

TEST(a_file_without_a_palette_has_the_default_one) {
    vox_file file = vox_begin(150);
    ashlar_vox *vox = vox_accept(&file);
    const uint32_t want[][2] = {{1, 0xFFFFFFFF},   {2, 0xFFFFCCFF},   {7, 0xFFCCFFFF},
                                {37, 0xCCFFFFFF},  {215, 0x000033FF}, {216, 0xEE0000FF},
                                {218, 0xBB0000FF}, {225, 0x110000FF}, {226, 0x00EE00FF},
                                {236, 0x0000EEFF}, {250, 0x888888FF}, {255, 0x111111FF}};
    for (size_t i = 0; i < COUNT_OF(want); i++) {
        assert_int_equal(rgba_of(vox, want[i][0]), want[i][1]);
    }
    ashlar_vox_destroy(vox);
}

TEST(a_color_is_the_entry_before_its_index_whatever_imap_says) {
    vox_file file = vox_begin(150);
    vox_add_palette(&file);
    vox_begin_chunk(&file, "IMAP");
    for (int i = 0; i < 256; i++) vox_put(&file, &(uint8_t){(uint8_t)(255 - i)}, 1);
    vox_end_chunk(&file);
    ashlar_vox *vox = vox_accept(&file);
    assert_int_equal(rgba_of(vox, 1), 0x00FF07FF);
    assert_int_equal(rgba_of(vox, 255), 0xFE0107FF);
    assert_int_equal(material_of(vox, 1).pass, ASHLAR_PASS_OPAQUE);
    assert_string_equal(material_of(vox, 255).name, "vox.255");
    ashlar_vox_destroy(vox);
}

TEST(glass_is_translucent_with_its_opacity_as_alpha) {
    const struct {
        const char *properties;
        ashlar_pass pass;
        uint8_t alpha;
    } cases[] = {
        {"_type=_glass;_alpha=0.8;_ior=0.3", ASHLAR_PASS_TRANSLUCENT, 51},
        {"_alpha=0.9;_trans=0.20001;_type=_blend", ASHLAR_PASS_TRANSLUCENT, 204},
        {"_type=_media", ASHLAR_PASS_TRANSLUCENT, 128},
        {"_type=_glass;_trans=0,8", ASHLAR_PASS_TRANSLUCENT, 51},
        {"_type=_glass;_trans=7", ASHLAR_PASS_TRANSLUCENT, 0},
        {"_type=_glass;_trans=clear", ASHLAR_PASS_TRANSLUCENT, 128},
        {"_type=_glass;_weight=0.8;_rough=0.1", ASHLAR_PASS_TRANSLUCENT, 51},
        {"_weight=1;_type=_glass;_alpha=0.2", ASHLAR_PASS_TRANSLUCENT, 204},
        {"_type=_media;_weight=1", ASHLAR_PASS_TRANSLUCENT, 128},
        {"_type=_diffuse;_weight=1", ASHLAR_PASS_OPAQUE, 255},
        {"_type=_metal;_trans=0.5", ASHLAR_PASS_OPAQUE, 255},
        {"", ASHLAR_PASS_OPAQUE, 255},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        vox_file file = vox_begin(200);
        vox_add_material(&file, 5, cases[i].properties);
        vox_add_palette(&file);
        ashlar_vox *vox = vox_accept(&file);
        assert_int_equal(material_of(vox, 5).pass, cases[i].pass);
        assert_int_equal(material_of(vox, 5).color[3], cases[i].alpha);
        ashlar_vox_destroy(vox);
    }
}

TEST(materials_0_and_256_change_no_color) {
    vox_file file = vox_begin(200);
    const int32_t ids[] = {0, 256, 257, -1, INT32_MAX};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        vox_add_material(&file, ids[i], "_type=_glass");
        vox_add_old_material(&file, ids[i], 2, 0.5F);
    }
    ashlar_vox *vox = vox_accept(&file);
    for (uint32_t color = 1; color < ASHLAR_VOX_COLORS; color++) {
        assert_int_equal(material_of(vox, color).pass, ASHLAR_PASS_OPAQUE);
    }
    ashlar_vox_destroy(vox);
}

TEST(only_visible_colors_count_as_used) {
    vox_file file = vox_sample();
    ashlar_vox *vox = vox_accept(&file);
    const uint8_t want[ASHLAR_VOX_COLORS] = {[1] = 1, [2] = 1};
    uint8_t used[ASHLAR_VOX_COLORS];
    assert_ok(ashlar_vox_get_used_colors(vox, used));
    assert_memory_equal(used, want, sizeof want);
    ashlar_vox_destroy(vox);
}

TEST(accessors_check_their_arguments) {
    vox_file file = vox_sample();
    ashlar_vox *vox = vox_accept(&file);
    ashlar_material material = {.struct_size = sizeof material};
    ashlar_box box;
    assert_refused(ashlar_vox_get_material(vox, 0, &material));
    assert_refused(ashlar_vox_get_material(vox, 256, &material));
    assert_refused(ashlar_vox_get_material(NULL, 1, &material));
    assert_refused(ashlar_vox_get_material(vox, 1, &(ashlar_material){0}));
    assert_refused(ashlar_vox_get_bounds(vox, 2, &box));
    assert_refused(ashlar_vox_get_bounds(vox, ASHLAR_UP_Y, NULL));
    assert_refused(ashlar_vox_get_used_colors(vox, NULL));
    ashlar_vox_destroy(vox);
    ashlar_vox_destroy(NULL);
}

TEST(glass_in_a_matt_chunk_is_translucent_too) {
    const struct {
        int32_t type;
        float weight;
        uint8_t alpha;
    } cases[] = {{2, 0.75F, 64}, {2, 0.8F, 51},  {2, 1, 0},      {2, INFINITY, 0}, {2, NAN, 128},
                 {2, -1, 128},   {0, 0.5F, 255}, {1, 0.5F, 255}, {3, 0.5F, 255}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        vox_file file = vox_begin(150);
        vox_add_old_material(&file, 17, cases[i].type, cases[i].weight);
        vox_add_palette(&file);
        vox_begin_chunk(&file, "MATT");
        vox_put_int(&file, 17);
        vox_end_chunk(&file);
        ashlar_vox *vox = vox_accept(&file);
        assert_int_equal(material_of(vox, 17).pass,
                         cases[i].type == 2 ? ASHLAR_PASS_TRANSLUCENT : ASHLAR_PASS_OPAQUE);
        assert_int_equal(material_of(vox, 17).color[3], cases[i].alpha);
        assert_int_equal(material_of(vox, 16).pass, ASHLAR_PASS_OPAQUE);
        ashlar_vox_destroy(vox);
    }
}

TEST(matl_outranks_matt_in_either_order) {
    vox_file file = vox_begin(150);
    vox_add_old_material(&file, 1, 2, 0.5F);
    vox_add_material(&file, 1, "_type=_metal");
    vox_add_material(&file, 2, "_type=_glass;_trans=0.8");
    vox_add_old_material(&file, 2, 0, 1);
    ashlar_vox *vox = vox_accept(&file);
    assert_int_equal(material_of(vox, 1).color[3], 255);
    assert_int_equal(material_of(vox, 2).color[3], 51);
    ashlar_vox_destroy(vox);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_without_a_palette_has_the_default_one),
        cmocka_unit_test(a_color_is_the_entry_before_its_index_whatever_imap_says),
        cmocka_unit_test(glass_is_translucent_with_its_opacity_as_alpha),
        cmocka_unit_test(materials_0_and_256_change_no_color),
        cmocka_unit_test(only_visible_colors_count_as_used),
        cmocka_unit_test(accessors_check_their_arguments),
        cmocka_unit_test(glass_in_a_matt_chunk_is_translucent_too),
        cmocka_unit_test(matl_outranks_matt_in_either_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
