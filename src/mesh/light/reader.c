/* Taking the world's light for a build, and telling when a halo's light has changed. */
#include "mesh/light/reader.h"

#include "base/error.h"
#include "grid/sky/sky.h"
#include "grid/snapshot/neighbors.h"
#include "light/build.h"
#include "light/plain.h"
#include "light/read.h"

void ashlari_light_reader_open(ashlari_light_reader *reader, const ashlar_snapshot *root,
                               const ashlar_box *by_hand, ashlari_slot *slots, size_t count) {
    *reader = (ashlari_light_reader){.root = root, .by_hand = by_hand, .slots = slots};
    memset(slots, 0, count * sizeof *slots);
}

ashlar_status ashlari_light_reader_close(ashlari_light_reader *reader, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (ashlari_is_branch(reader->slots[i])) ashlari_slot_release(reader->slots[i]);
    }
    return reader->status;
}

/* As ashlari_light_take(), but light that is behind is worked out anew. */
static ashlar_status take_current(const ashlar_snapshot *root, const int32_t chunk[3],
                                  ashlari_slot *out_light) {
    if (!ashlari_is_chunk(chunk)) return ashlari_light_take(root, chunk, out_light);
    const ashlari_stored_light stored = ashlari_light_stored(root, chunk);
    if (stored.light != ASHLARI_ABSENT && stored.outdated &&
        ashlari_grid_view(&root->grid, chunk) != ASHLARI_UNKNOWN_TILE) {
        const int32_t chunks[1][3] = {{chunk[0], chunk[1], chunk[2]}};
        return ashlari_light_build(root, chunks, 1, out_light);
    }
    return ashlari_light_take(root, chunk, out_light);
}

static bool has_unknown(const ashlari_grid *grid, const ashlar_box *chunks) {
    enum { ROOM = 8 * 8 * 8 }; /* Enough for the widest mesh. */
    size_t count = 1;
    for (int axis = 0; axis < 3; axis++)
        count *= (size_t)(chunks->max[axis] - chunks->min[axis]) + 1;
    bool found = false;
    if (count <= ROOM && ashlari_has_fast_box(grid, chunks)) {
        ashlari_view views[ROOM];
        ashlari_box_views(grid, chunks, views);
        for (size_t i = 0; i < count; i++) found |= views[i] == ASHLARI_UNKNOWN_TILE;
    } else {
        ASHLARI_EACH_IN_BOX (at, chunks)
            found |= ashlari_grid_view(grid, at) == ASHLARI_UNKNOWN_TILE;
    }
    return found;
}

/* Whether the light of all these chunks can be worked out. */
static ASHLARI_NOINLINE bool is_light_known(const ashlar_snapshot *root, const ashlar_box *chunks) {
    const ashlar_box all = ashlari_all_chunks();
    ashlar_box near = ashlari_box_grow(chunks, 1);
    near = ashlari_box_intersection(&near, &all);
    int32_t missing[3];
    return !has_unknown(&root->grid, &near) && !ashlari_sky_find_missing(root, &near, missing);
}

ashlari_slot ashlari_light_reader_take(const ashlar_halo *halo, int32_t x, int32_t y, int32_t z) {
    ashlari_light_reader *reader = halo->light;
    const int32_t chunk[3] = {halo->chunk[0] + x, halo->chunk[1] + y, halo->chunk[2] + z};
    if (reader->by_hand && !reader->is_checked && !is_light_known(reader->root, reader->by_hand))
        reader->status = ASHLAR_ERROR_UNKNOWN_SPACE;
    reader->is_checked = true;
    ashlari_slot light = ASHLARI_ABSENT;
    if (reader->status == ASHLAR_OK) {
        reader->status = reader->by_hand ? take_current(reader->root, chunk, &light)
                                         : ashlari_light_take(reader->root, chunk, &light);
    }
    return reader->status == ASHLAR_OK ? light : ashlari_light_tile(0);
}

static size_t count_views(const ashlar_halo *halo) {
    return (size_t)((const char *)halo->leases - (const char *)halo->views) / sizeof *halo->views;
}

/* The halo up to the end of its leases. The reader and its slots follow that. */
static size_t size_to_copy(const ashlar_halo *halo) {
    return (size_t)((const char *)(halo->leases + halo->lease_count) - (const char *)halo);
}

static size_t size_with_reader(const ashlar_halo *halo) {
    return size_to_copy(halo) + sizeof(ashlari_light_reader) +
           count_views(halo) * sizeof(ashlari_slot);
}

ashlar_halo *ashlari_lit_halo_create(const ashlar_halo *halo, const ashlar_snapshot *root,
                                     const ashlar_box *by_hand) {
    ASHLARI_ASSERT(root->settings.has_light && size_to_copy(halo) % _Alignof(ashlari_slot) == 0);
    ashlar_halo *lit = ashlari_allocate(halo->heap, size_with_reader(halo));
    if (!lit) return NULL;
    memcpy(lit, halo, size_to_copy(halo));
    lit->leases = (ashlari_leased_view *)(lit->views + count_views(halo));
    lit->light = (ashlari_light_reader *)(lit->leases + lit->lease_count);
    ashlari_light_reader_open(lit->light, root, by_hand, (ashlari_slot *)(lit->light + 1),
                              count_views(lit));
    return lit;
}

ashlar_status ashlari_lit_halo_destroy(ashlar_halo *lit) {
    const ashlar_status status = ashlari_light_reader_close(lit->light, count_views(lit));
    ashlari_free(lit->heap, lit, size_with_reader(lit));
    return status;
}

/* Whether the light of one of a halo's chunks differs in `snapshot`, where the footprint reads. */
static ashlar_status compare_light(const ashlar_halo *halo, const int32_t offset[3],
                                   const ashlar_snapshot *snapshot, bool *out_differs) {
    const int32_t chunk[3] = {halo->chunk[0] + offset[0], halo->chunk[1] + offset[1],
                              halo->chunk[2] + offset[2]};
    ashlari_slot before = ASHLARI_ABSENT;
    ashlari_slot after = ASHLARI_ABSENT;
    ashlar_status status = take_current(halo->root, chunk, &before);
    if (status == ASHLAR_OK) status = take_current(snapshot, chunk, &after);
    if (status == ASHLAR_OK && before != after) {
        const ashlar_box read = ashlari_footprint_part(&halo->footprint, offset);
        ashlar_box changed = ashlari_light_compare(before, after);
        changed = ashlari_box_intersection(&changed, &read);
        *out_differs = !ashlari_box_is_empty(&changed);
    }
    ashlari_slot_release(before);
    ashlari_slot_release(after);
    return status;
}

static ashlar_status check_light(const ashlar_halo *halo, const ashlar_snapshot *snapshot,
                                 bool *out_is_stale) {
    ashlar_box chunks = halo->offsets;
    for (int axis = 0; axis < 3; axis++) {
        chunks.min[axis] += halo->chunk[axis];
        chunks.max[axis] += halo->chunk[axis];
    }
    *out_is_stale = is_light_known(halo->root, &chunks) != is_light_known(snapshot, &chunks);
    ASHLARI_EACH_IN_BOX (offset, &halo->offsets) {
        if (!*out_is_stale) ASHLARI_TRY(compare_light(halo, offset, snapshot, out_is_stale));
    }
    return ASHLAR_OK;
}

ashlar_status ashlar_halo_check_stale(const ashlar_halo *halo, const ashlar_snapshot *snapshot,
                                      uint32_t *out_stale) {
    if (!out_stale) return ASHLAR_ERROR_ARGUMENT;
    *out_stale = 1;
    if (!halo || !snapshot || halo->heap != snapshot->object.heap) return ASHLAR_ERROR_ARGUMENT;
    bool is_stale = ashlari_halo_is_stale(halo, &halo->footprint, snapshot);
    if (!is_stale && halo->root && halo->root != snapshot)
        ASHLARI_TRY(check_light(halo, snapshot, &is_stale));
    *out_stale = is_stale;
    return ASHLAR_OK;
}
