/* The public reads of an open image: its information, materials, cells and extras. */
#include "frozen/image.h"

#include "base/sized.h"

ashlar_status ashlar_frozen_get_info(const ashlar_frozen *frozen, ashlar_frozen_info *out_info) {
    if (!frozen || !ASHLARI_CAN_WRITE_SIZED(ashlar_frozen_info, out_info))
        return ASHLAR_ERROR_ARGUMENT;
    const ashlari_frozen_header *header = &frozen->header;
    const ashlar_frozen_info info = {.up = header->up,
                                     .cell_size = header->cell_size,
                                     .size = (uint64_t)header->words * 4,
                                     .cells = header->bounds,
                                     .leaf_count = header->leaf_count,
                                     .background_count = header->background_count};
    ashlari_write_sized(out_info, &info, sizeof info);
    return ASHLAR_OK;
}

void ashlari_frozen_describe(const ashlar_frozen *frozen, ashlar_material_id id,
                             ashlar_material *out_material) {
    const ashlari_frozen_material *material = ashlari_frozen_traits(frozen, id);
    *out_material =
        (ashlar_material){.struct_size = sizeof *out_material,
                          .pass = material->pass,
                          .layers = material->layers ? material->layers : ASHLAR_LAYER_NONE,
                          .nav_cost = 1};
    if (!material->definition) return;
    const ashlari_frozen_definition *definition = ashlari_frozen_at(frozen, material->definition);
    memcpy(out_material->name, definition->name, sizeof definition->name);
    memcpy(out_material->textures, definition->textures, sizeof definition->textures);
    memcpy(out_material->color, material->color, sizeof material->color);
    memcpy(out_material->boxes, ashlari_frozen_boxes(frozen, material),
           definition->box_count * sizeof(ashlar_material_box));
    out_material->cull_group = definition->cull_group;
    out_material->layers = definition->layers;
    out_material->nav_flags = definition->nav_flags;
    out_material->nav_cost = definition->nav_cost;
    out_material->box_count = definition->box_count;
    out_material->flags = definition->flags;
    const ashlari_frozen_extension *extension = ashlari_frozen_extension_of(frozen, id);
    if (!extension) return;
    memcpy((char *)out_material + ASHLARI_FROZEN_FIELDS_FROM, extension->fields,
           sizeof extension->fields);
    if (out_material->model_quad_count) out_material->model = (const void *)(extension + 1);
}

ashlar_status ashlar_frozen_get_material(const ashlar_frozen *frozen, ashlar_material_id id,
                                         ashlar_material *out_material) {
    if (!frozen || id == ASHLAR_UNKNOWN || !ASHLARI_CAN_WRITE_SIZED(ashlar_material, out_material))
        return ASHLAR_ERROR_ARGUMENT;
    ashlar_material material;
    ashlari_frozen_describe(frozen, id, &material);
    ashlari_write_sized(out_material, &material, sizeof material);
    return ASHLAR_OK;
}

ASHLARI_INLINE ashlari_slot view_of_cell(const ashlar_frozen *frozen, const int32_t cell[3]) {
    int32_t chunk[3];
    ashlari_chunk_of(cell, chunk);
    return ashlari_frozen_view(frozen, chunk);
}

ashlar_status ashlar_frozen_get_cell(const ashlar_frozen *frozen, const int32_t cell[3],
                                     ashlar_material_id *out_material) {
    if (!out_material) return ASHLAR_ERROR_ARGUMENT;
    const bool valid = frozen && ashlari_is_cell(cell);
    *out_material =
        valid ? ashlari_frozen_cell(frozen, view_of_cell(frozen, cell), ashlari_cell_index(cell))
              : ASHLAR_UNKNOWN;
    return valid ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_frozen_get_cell_batch(const ashlar_frozen *frozen, const int32_t *cells,
                                           size_t count, ashlar_material_id *out_materials) {
    if (count > 0 && !out_materials) return ASHLAR_ERROR_ARGUMENT;
    bool valid = frozen && (cells || count == 0);
    for (size_t i = 0; i < count && valid; i++)
        valid = ashlar_frozen_get_cell(frozen, cells + 3 * i, &out_materials[i]) == ASHLAR_OK;
    for (size_t i = 0; i < count && !valid; i++) out_materials[i] = ASHLAR_UNKNOWN;
    return valid ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_frozen_get_channel(const ashlar_frozen *frozen, const int32_t cell[3],
                                        ashlar_channel channel, uint8_t *out_value) {
    if (out_value) *out_value = 0;
    if (!frozen || !ashlari_is_cell(cell) || channel >= ASHLARI_CHANNEL_COUNT || !out_value)
        return ASHLAR_ERROR_ARGUMENT;
    const ashlari_frozen_leaf *leaf = ashlari_frozen_leaf_of(view_of_cell(frozen, cell));
    const uint32_t entry = leaf ? leaf->channels[channel] : 0;
    *out_value = ashlari_is_branch(entry)
                     ? ((const uint8_t *)ashlari_frozen_at(frozen, entry))[ashlari_cell_index(cell)]
                     : (uint8_t)ashlari_tile_value(entry);
    return ASHLAR_OK;
}

ashlar_status ashlar_frozen_get_game_bytes(const ashlar_frozen *frozen, const int32_t chunk[3],
                                           const void **out_bytes, size_t *out_size) {
    if (out_bytes) *out_bytes = NULL;
    if (out_size) *out_size = 0;
    if (!frozen || !ashlari_is_chunk(chunk) || !out_bytes || !out_size)
        return ASHLAR_ERROR_ARGUMENT;
    const ashlari_slot view = ashlari_frozen_view(frozen, chunk);
    if (view == ASHLARI_UNKNOWN_TILE) return ASHLAR_ERROR_UNKNOWN_SPACE;
    const ashlari_frozen_leaf *leaf = ashlari_frozen_leaf_of(view);
    if (leaf && leaf->game_byte_count > 0) {
        *out_bytes = ashlari_frozen_at(frozen, leaf->game_bytes);
        *out_size = leaf->game_byte_count;
    }
    return ASHLAR_OK;
}
