/* Colours: the default palette, RGBA chunks, and what MATL chunks say of glass. */
#include "io/vox_reader.h"

#include <stdio.h>
#include <string.h>

/* A 6 x 6 x 6 colour cube without its black, then ramps of red, green, blue and grey through the
 * multiples of 17 that the cube lacks. */
void ashlari_vox_set_default_palette(ashlar_vox *vox) {
    ashlari_vox_color *next = &vox->palette[1];
    for (int i = 0; i < 215; i++, next++) {
        const int steps[3] = {i / 36, i / 6 % 6, i % 6};
        for (int c = 0; c < 3; c++) next->rgb[c] = (uint8_t)(255 - 51 * steps[c]);
    }
    for (int ramp = 0; ramp < 4; ramp++) {
        for (int level = 14; level > 0; level--) {
            if (level % 3 == 0) continue;
            for (int c = 0; c < 3; c++) {
                next->rgb[c] = (uint8_t)(ramp == c || ramp == 3 ? 17 * level : 0);
            }
            next++;
        }
    }
}

ashlar_status ashlari_vox_read_palette(ashlari_vox_reader *reader, ashlari_vox_cursor *content) {
    /* Colour i is entry i - 1. The editor ignores the entry's alpha. */
    for (int color = 1; color < ASHLAR_VOX_COLORS; color++) {
        const ashlari_vox_cursor entry = ashlari_vox_take(content, 4);
        if (!entry.overrun) memcpy(reader->vox->palette[color].rgb, entry.at, 3);
    }
    return ASHLAR_OK;
}

static bool is_glass(ashlari_vox_cursor properties) {
    ashlari_vox_cursor type;
    return ashlari_vox_find(properties, "_type", &type) &&
           (ashlari_vox_equals(type, "_glass") || ashlari_vox_equals(type, "_blend") ||
            ashlari_vox_equals(type, "_media"));
}

/* Both keys hold transparency, whatever their names suggest. With neither, it is a half. */
static uint8_t opacity_of(ashlari_vox_cursor properties) {
    ashlari_vox_cursor text;
    int32_t thousandths = 500;
    if (ashlari_vox_find(properties, "_trans", &text) ||
        ashlari_vox_find(properties, "_alpha", &text)) {
        (void)ashlari_vox_parse_fraction(text, &thousandths);
    }
    return (uint8_t)(((1000 - thousandths) * 255 + 500) / 1000);
}

ashlar_status ashlari_vox_read_material(ashlari_vox_reader *reader, ashlari_vox_cursor *content) {
    const int32_t id = ashlari_vox_take_int(content);
    const ashlari_vox_cursor properties = ashlari_vox_take_dict(content);
    /* Ordinary files describe 0 and 256, which no voxel can have. */
    if (id < 1 || id >= ASHLAR_VOX_COLORS) return ASHLAR_OK;
    reader->vox->palette[id].glass = is_glass(properties);
    reader->vox->palette[id].alpha = opacity_of(properties);
    return ASHLAR_OK;
}

void ashlari_vox_describe_color(ashlari_vox_color color, uint32_t number,
                                ashlar_material *out_material) {
    *out_material = (ashlar_material){
        .struct_size = sizeof *out_material,
        .pass = color.glass ? ASHLAR_PASS_TRANSLUCENT : ASHLAR_PASS_OPAQUE,
        .color = {color.rgb[0], color.rgb[1], color.rgb[2], color.glass ? color.alpha : UINT8_MAX},
    };
    (void)snprintf(out_material->name, sizeof out_material->name, "vox.%u", number);
}
