/* Building the palette, and converting MagicaVoxel's transparency to alpha. */
#include "import/vox/palette.h"

#include <math.h>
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
        for (int shade = 14; shade > 0; shade--) {
            if (shade % 3 == 0) continue;
            for (int c = 0; c < 3; c++) {
                next->rgb[c] = (uint8_t)(ramp == c || ramp == 3 ? 17 * shade : 0);
            }
            next++;
        }
    }
    ASHLARI_ASSERT(next == vox->palette + ASHLAR_VOX_COLORS);
}

ashlar_status ashlari_vox_read_palette(ashlari_vox_reader *reader, ashlari_vox_cursor *content) {
    /* Colour i is entry i - 1. The editor ignores the entry's alpha. */
    for (int color = 1; color < ASHLAR_VOX_COLORS; color++) {
        const ashlari_vox_cursor entry = ashlari_vox_take(content, 4);
        if (!entry.overrun) memcpy(reader->vox->palette[color].rgb, entry.at, 3);
    }
    return ASHLAR_OK;
}

/* In thousandths: the transparency of glass that does not state one. */
enum { DEFAULT_TRANSPARENCY = 500 };

static uint8_t alpha_of(int32_t transparency) {
    ASHLARI_ASSERT(transparency >= 0 && transparency <= 1000);
    return (uint8_t)(((1000 - transparency) * 255 + 500) / 1000);
}

static bool has_type(ashlari_vox_cursor properties, const char *wanted) {
    ashlari_vox_cursor type;
    return ashlari_vox_find(properties, "_type", &type) && ashlari_vox_equals(type, wanted);
}

/* All three keys hold transparency, whatever their names suggest. The oldest, "_weight", does so
 * only for glass. */
static int32_t transparency_of(ashlari_vox_cursor properties) {
    ashlari_vox_cursor text;
    int32_t thousandths = DEFAULT_TRANSPARENCY;
    if (ashlari_vox_find(properties, "_trans", &text) ||
        ashlari_vox_find(properties, "_alpha", &text) ||
        (has_type(properties, "_glass") && ashlari_vox_find(properties, "_weight", &text))) {
        (void)ashlari_vox_parse_fraction(text, &thousandths);
    }
    return thousandths;
}

ashlar_status ashlari_vox_read_material(ashlari_vox_reader *reader, ashlari_vox_cursor *content) {
    const int32_t id = ashlari_vox_take_int(content);
    const ashlari_vox_cursor properties = ashlari_vox_take_dict(content);
    /* Ordinary files describe 0 and 256, which no voxel can have. */
    if (id < 1 || id >= ASHLAR_VOX_COLORS) return ASHLAR_OK;
    reader->has_material[id] = true;
    reader->vox->palette[id].glass = has_type(properties, "_glass") ||
                                     has_type(properties, "_blend") ||
                                     has_type(properties, "_media");
    reader->vox->palette[id].alpha = alpha_of(transparency_of(properties));
    return ASHLAR_OK;
}

static int32_t thousandths_of(float weight) {
    if (isnan(weight) || weight < 0) return DEFAULT_TRANSPARENCY;
    return weight < 1 ? (int32_t)((double)weight * 1000 + 0.5) : 1000;
}

/* A MATT chunk begins with a colour, a type and a weight, which for glass is its transparency. */
ashlar_status ashlari_vox_read_old_material(ashlari_vox_reader *reader,
                                            ashlari_vox_cursor *content) {
    enum { GLASS = 2 };
    float weight;
    /* A chunk that is too short is ignored: the models are still usable. */
    if (content->left < 2 * sizeof(int32_t) + sizeof weight) return ASHLAR_OK;
    const int32_t id = ashlari_vox_take_int(content);
    const int32_t type = ashlari_vox_take_int(content);
    memcpy(&weight, ashlari_vox_take(content, sizeof weight).at, sizeof weight);
    if (id < 1 || id >= ASHLAR_VOX_COLORS || reader->has_material[id]) return ASHLAR_OK;
    reader->vox->palette[id].glass = type == GLASS;
    reader->vox->palette[id].alpha = alpha_of(thousandths_of(weight));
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
