/* Freezing a snapshot. The same walk runs twice: to measure, and then to write. */
#include "base/error.h"
#include "base/sized.h"
#include "frozen/format.h"
#include "grid/overlay/view.h"
#include "grid/snapshot/root.h"

#include <ashlar/frozen.h>

typedef struct writer {
    uint32_t *words; /* NULL while measuring. */
    uint64_t next;
    uint32_t flags;
    bool open_air;
    ashlari_frozen_header header;
} writer;

/* Allocates the next record, zeroes its padding, and returns its offset. */
static uint32_t reserve(writer *out, size_t size) {
    const uint64_t offset = out->next;
    out->next += ashlari_frozen_words(size);
    if (out->words && size > 0) memset(out->words + out->next - 2, 0, 8);
    return (uint32_t)offset;
}

/* Writes into the record at `offset`, `skip` bytes from its start. */
static void put(const writer *out, uint32_t offset, size_t skip, const void *bytes, size_t size) {
    ASHLARI_ASSERT(!out->words || (uint64_t)offset * 4 + skip + size <= out->next * 4);
    if (out->words) memcpy((char *)(out->words + offset) + skip, bytes, size);
}

static uint32_t append(writer *out, const void *bytes, size_t size) {
    const uint32_t offset = reserve(out, size);
    put(out, offset, 0, bytes, size);
    return offset;
}

static void write_backgrounds(writer *out, const ashlari_backgrounds *backgrounds) {
    out->header.backgrounds = (uint32_t)out->next;
    out->header.background_count = backgrounds->count;
    for (uint32_t i = 0; i < backgrounds->count; i++) {
        const ashlari_background *item = &backgrounds->items[i];
        const ashlari_frozen_background record = {item->chunks, item->material, 0};
        append(out, &record, sizeof record);
    }
}

static uint32_t write_definition(writer *out, const ashlar_material *material) {
    ashlari_frozen_definition record = {.layers = material->layers,
                                        .flags = material->flags,
                                        .cull_group = material->cull_group,
                                        .nav_flags = material->nav_flags,
                                        .nav_cost = material->nav_cost,
                                        .box_count = material->box_count};
    memcpy(record.textures, material->textures, sizeof record.textures);
    memcpy(record.name, material->name, sizeof record.name);
    const uint32_t offset = append(out, &record, sizeof record);
    append(out, material->boxes, material->box_count * sizeof material->boxes[0]);
    return offset;
}

static bool needs_extension(const ashlari_definition *definition) {
    static const uint8_t zeros[ASHLARI_FROZEN_FIELDS_SIZE];
    return definition && memcmp((const char *)&definition->material + ASHLARI_FROZEN_FIELDS_FROM,
                                zeros, sizeof zeros) != 0;
}

static uint32_t write_extension(writer *out, const ashlari_definition *definition) {
    const ashlar_material *material = &definition->material;
    ashlari_frozen_extension record = {.collision = definition->collision};
    memcpy(record.fields, (const char *)material + ASHLARI_FROZEN_FIELDS_FROM,
           sizeof record.fields);
    const uint32_t offset = append(out, &record, sizeof record);
    if (material->model_quad_count)
        append(out, material->model, material->model_quad_count * sizeof *material->model);
    if (ashlari_frozen_has_collision_shape(material))
        out->header.features |= ASHLARI_FROZEN_COLLISION_SHAPES;
    return offset;
}

static void write_extensions(writer *out, const ashlari_material_table *materials) {
    const uint32_t count = out->header.material_count;
    bool any = false;
    for (uint32_t id = 0; id < count; id++)
        any |= needs_extension(ashlari_traits_of(materials, id)->definition);
    if (!any) return;
    out->header.extensions = reserve(out, count * sizeof(uint32_t));
    for (uint32_t id = 0; id < count; id++) {
        const ashlari_definition *definition = ashlari_traits_of(materials, id)->definition;
        const uint32_t offset = needs_extension(definition) ? write_extension(out, definition) : 0;
        put(out, out->header.extensions, id * sizeof offset, &offset, sizeof offset);
    }
}

static void write_materials(writer *out, const ashlari_material_table *materials) {
    uint32_t last_defined = materials->count - 1;
    while (last_defined > 0 && !materials->traits[last_defined].definition) last_defined--;
    const uint32_t count = last_defined + 2;
    out->header.material_count = count;
    out->header.materials = reserve(out, count * sizeof(ashlari_frozen_material));
    for (uint32_t id = 0; id < count; id++) {
        const ashlari_traits *traits = ashlari_traits_of(materials, id);
        ashlari_frozen_material record = {traits->layers, traits->box_count, traits->pass, {0}, 0};
        if (traits->definition) {
            memcpy(record.color, traits->definition->material.color, sizeof record.color);
            record.definition = write_definition(out, &traits->definition->material);
        }
        put(out, out->header.materials, id * sizeof record, &record, sizeof record);
    }
    write_extensions(out, materials);
}

static void write_cells(writer *out, ashlari_view source, ashlari_frozen_leaf *leaf) {
    if (ashlari_view_is_uniform(source)) {
        const ashlar_material_id material = ashlari_view_material(source, 0);
        leaf->palette_size = 1;
        leaf->palette = append(out, &material, sizeof material);
        return;
    }
    const ashlar_chunk *chunk = ashlari_view_chunk(source);
    leaf->bits = chunk->bits;
    leaf->palette_size = chunk->palette_size;
    if (chunk->palette_size)
        leaf->palette = append(out, ashlari_chunk_palette(chunk), (size_t)2 * chunk->palette_size);
    leaf->planes = append(out, ashlari_chunk_slice(chunk, 0),
                          (size_t)ASHLARI_FROZEN_PLANE_BYTES * chunk->bits);
}

static void write_extras(writer *out, ashlari_view source, ashlari_frozen_leaf *leaf) {
    for (uint32_t extra = 0; extra < ASHLARI_EXTRA_COUNT; extra++) {
        const ashlari_blob *blob = ashlari_view_extra(source, extra);
        if (!blob || out->flags >> extra & 1) continue;
        if (extra == ASHLARI_GAME_BYTES) {
            leaf->game_bytes = append(out, blob->bytes, (size_t)blob->size);
            leaf->game_byte_count = (uint32_t)blob->size;
        } else {
            leaf->channels[extra] = blob->size == 1 ? (uint32_t)ashlari_tile(blob->bytes[0])
                                                    : append(out, blob->bytes, ASHLAR_CHUNK_CELLS);
        }
    }
}

static void write_overlay(writer *out, const ashlari_overlay *overlay) {
    ashlari_frozen_overlay record = {.id = overlay->id,
                                     .user = overlay->given.user,
                                     .kind = overlay->given.kind,
                                     .material = overlay->given.material,
                                     .cells = overlay->cells};
    for (int axis = 0; axis < 3; axis++) {
        record.max[axis] = ASHLARI_OBJECT_STEPS;
        if (overlay->given.kind != ASHLAR_OVERLAY_OBJECT) continue;
        record.min[axis] = (uint32_t)(overlay->min[axis] & (ASHLARI_OBJECT_STEPS - 1));
        record.max[axis] = (uint32_t)((overlay->max[axis] - 1) & (ASHLARI_OBJECT_STEPS - 1)) + 1;
    }
    append(out, &record, sizeof record);
}

/* write_leaf() and write_node() write at `out->next`, and return their record's occupancy mask. */
static uint64_t write_leaf(writer *out, ashlari_view view, const int32_t at[3]) {
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    ashlari_frozen_leaf leaf = {.occupied = chunk->branch.solid,
                                .number = out->header.leaf_count++};
    const uint32_t offset = reserve(out, sizeof leaf);
    if (leaf.occupied) append(out, chunk->payload, 64 * sizeof(uint64_t));
    write_cells(out, ashlari_view_source(view), &leaf);
    write_extras(out, ashlari_view_source(view), &leaf);

    const ashlari_overlay_list *list = ashlari_view_overlays(view);
    if (list) leaf.overlays = (uint32_t)out->next;
    ASHLARI_EACH_OVERLAY (overlay, list, ASHLARI_ENABLED_OVERLAYS, NULL) {
        write_overlay(out, overlay);
        leaf.overlay_count++;
    }
    put(out, offset, 0, &leaf, sizeof leaf);
    ashlari_frozen_bound_leaf(&out->header.bounds, at, leaf.occupied);
    return leaf.occupied;
}

static uint64_t write_node(writer *out, const ashlari_node *node, int32_t depth,
                           const int32_t origin[3]) {
    ashlari_frozen_node record = {0};
    const uint32_t offset = reserve(out, sizeof record);
    for (uint32_t index = 0; index < 64; index++) {
        const ashlari_slot slot = node->children[index];
        int32_t at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = origin[axis] + ashlari_child_offset(index, axis);
        bool occupied = slot == ASHLARI_ABSENT ? !out->open_air : slot != ASHLARI_AIR_TILE;
        record.children[index] = (uint32_t)(ashlari_is_branch(slot) ? out->next : slot);
        if (ashlari_is_branch(slot)) {
            const int32_t inner[3] = {at[0] * 4, at[1] * 4, at[2] * 4};
            occupied = (depth > 0 ? write_node(out, ashlari_branch_of(slot), depth - 1, inner)
                                  : write_leaf(out, slot, at)) != 0;
        } else if (occupied && slot != ASHLARI_ABSENT) {
            const ashlar_box chunks = ashlari_block_chunks(at, depth);
            ashlari_frozen_bound_tile(&out->header.bounds, &chunks);
        }
        record.occupied |= (uint64_t)occupied << index;
    }
    put(out, offset, 0, &record, sizeof record);
    return record.occupied;
}

/* Returns the size in words. */
static uint64_t write_image(const ashlar_snapshot *snapshot, const ashlari_grid *grid,
                            uint32_t flags, void *buffer) {
    writer out = {.words = buffer, .flags = flags, .open_air = grid->backgrounds.open_air};
    ashlari_frozen_header *header = &out.header;
    memcpy(header->magic, ASHLARI_FROZEN_MAGIC, sizeof header->magic);
    header->version = ASHLARI_FROZEN_VERSION;
    header->header_words = sizeof *header / 4;
    header->cell_size = snapshot->settings.cell_size;
    header->up = snapshot->settings.up;
    if (ashlari_is_smooth(&snapshot->settings)) header->surface = snapshot->settings.surface;
    header->bounds = ashlari_box_none();
    reserve(&out, sizeof *header);
    write_backgrounds(&out, &grid->backgrounds);
    write_materials(&out, snapshot->materials);
    if (grid->tree.top) {
        header->top = (uint32_t)out.next;
        header->depth = (uint32_t)grid->tree.depth;
        memcpy(header->origin, grid->tree.origin, sizeof header->origin);
        write_node(&out, grid->tree.top, grid->tree.depth, grid->tree.origin);
    }
    if (ashlari_box_is_empty(&header->bounds)) header->bounds = ashlari_box_cube(0, -1);
    header->words = (uint32_t)out.next;
    put(&out, 0, 0, header, sizeof *header);
    if (buffer) {
        const uint64_t checksum = ashlari_frozen_checksum(buffer, (size_t)out.next * 4);
        put(&out, 0, offsetof(ashlari_frozen_header, checksum), &checksum, sizeof checksum);
    }
    return out.next;
}

typedef struct marking {
    ashlari_grid *grid;
    ashlari_heap *heap;
} marking;

static ashlar_status mark_if_covered(void *user, const ashlar_box *chunks, ashlari_slot tile) {
    const marking *job = user;
    if (tile == ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    return ashlari_tree_fill(&job->grid->tree, job->heap, chunks, ASHLARI_UNKNOWN_TILE);
}

static ashlar_status mark_member(void *user, const ashlar_box *chunks, ashlari_slot member) {
    (void)member;
    const marking *job = user;
    return ashlari_backgrounds_visit(&job->grid->backgrounds, chunks, mark_if_covered, user);
}

/* An image has no set of evicted chunks, so those under a background become unknown tiles. Those
 * may take far more memory than the world's budget, so they go in the ledger's heap, which has
 * none. */
static ashlar_status mark_evicted(const ashlar_snapshot *snapshot, ashlari_grid *grid,
                                  const ashlar_box *chunks) {
    return ashlari_chunk_set_visit_members(&snapshot->grid.evicted, chunks, mark_member,
                                           &(marking){grid, ashlari_ledger_heap(snapshot->ledger)});
}

/* Makes everything outside `chunks` unknown. The grid must have its own reference to its tree. */
static ashlar_status crop(ashlari_grid *grid, ashlari_heap *heap, const ashlar_box *chunks) {
    const ashlar_box all = ashlari_all_chunks();
    ashlar_box outside[6];
    const uint32_t count = ashlari_box_subtract(&all, chunks, outside);
    if (count == 0) return ASHLAR_OK;
    for (uint32_t i = 0; i < count; i++)
        ASHLARI_TRY(ashlari_tree_fill(&grid->tree, heap, &outside[i], ASHLARI_ABSENT));

    ashlari_backgrounds *backgrounds = &grid->backgrounds;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < backgrounds->count; i++) {
        ashlari_background item = backgrounds->items[i];
        item.chunks = ashlari_box_intersection(&item.chunks, chunks);
        if (!ashlari_box_is_empty(&item.chunks)) backgrounds->items[kept++] = item;
    }
    backgrounds->count = kept;
    backgrounds->open_air = false;
    return ashlari_tree_trim(&grid->tree, heap);
}

static ashlar_status freeze(const ashlar_snapshot *snapshot, const ashlari_grid *grid,
                            uint32_t flags, void *buffer, size_t capacity, size_t *out_size,
                            ashlar_error *error) {
    const uint64_t words = write_image(snapshot, grid, flags, NULL);
    if (words > UINT32_MAX || words > SIZE_MAX / 4) {
        return ashlari_fail(error, ASHLAR_ERROR_LIMIT,
                            "the image would be too large; freeze a box of chunks at a time");
    }
    *out_size = (size_t)words * 4;
    if (buffer && capacity < *out_size) {
        return ashlari_fail(error, ASHLAR_ERROR_LIMIT,
                            "the image takes %zu bytes, and the buffer has %zu", *out_size,
                            capacity);
    }
    if (buffer) write_image(snapshot, grid, flags, buffer);
    return ashlari_report(error, ASHLAR_OK);
}

ashlar_status ashlar_snapshot_freeze(const ashlar_snapshot *snapshot,
                                     const ashlar_freeze_options *options, void *out_bytes,
                                     size_t capacity, size_t *out_size, ashlar_error *error) {
    if (out_size) *out_size = 0;
    if (!snapshot || !out_size)
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "the snapshot or out_size is NULL");
    if ((uintptr_t)out_bytes % ASHLAR_FROZEN_ALIGNMENT != 0)
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "the buffer is not aligned to 8 bytes");
    ashlar_freeze_options chosen;
    if (!ASHLARI_READ_SIZED(ashlar_freeze_options, &chosen, options) ||
        chosen.flags >> ASHLARI_EXTRA_COUNT != 0 ||
        (chosen.chunks && !ashlari_is_chunk_box(chosen.chunks))) {
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT,
                            "the options have a wrong struct_size, flag or box of chunks");
    }
    ashlari_grid grid = snapshot->grid;
    grid.tree = ashlari_tree_copy(&snapshot->grid.tree);
    const ashlar_box chunks = chosen.chunks ? *chosen.chunks : ashlari_all_chunks();
    ashlar_status status = mark_evicted(snapshot, &grid, &chunks);
    if (status == ASHLAR_OK) status = crop(&grid, snapshot->object.heap, &chunks);
    status = status == ASHLAR_OK
                 ? freeze(snapshot, &grid, chosen.flags, out_bytes, capacity, out_size, error)
                 : ashlari_report(error, status);
    ashlari_tree_clear(&grid.tree);
    return status;
}
