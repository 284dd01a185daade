/* Building catalogs, and keeping count of the dead bytes in each pack. */
#include "io/store/catalog.h"

#include "base/error.h"

/* A lost pack's bounds are rounded outward to about this many aligned blocks a side at most,
 * which limits the tree nodes needed to mark them. */
enum { MAX_LOST_SIDE = 128 };

static void drop_pack(void *object) {
    ashlari_pack *pack = object;
    if (pack->file != ASHLARI_NO_FILE) pack->folder->calls->close(pack->folder, pack->file);
    ashlari_array_clear(&pack->records);
    ashlari_tree_clear(&pack->regions);
}

static void drop_catalog(void *object) {
    ashlari_catalog *catalog = object;
    for (size_t i = 0; i < catalog->packs.count; i++)
        ashlari_release(ashlari_catalog_pack(catalog, i)->pack);
    ashlari_array_clear(&catalog->packs);
    ashlari_tree_clear(&catalog->entries);
    ashlari_release(catalog->state);
    ashlari_release(catalog->game_bytes);
}

ashlari_catalog *ashlari_catalog_create(ashlari_heap *heap) {
    ashlari_catalog *catalog = ashlari_object_create(heap, sizeof *catalog, drop_catalog);
    if (!catalog) return NULL;
    *catalog = (ashlari_catalog){.object = catalog->object,
                                 .packs = ashlari_array_make(heap, sizeof(ashlari_listed_pack))};
    return catalog;
}

ashlari_catalog *ashlari_catalog_fork(const ashlari_catalog *base) {
    ashlari_catalog *fork = ashlari_catalog_create(base->object.heap);
    if (!fork || ashlari_array_reserve(&fork->packs, base->packs.count + 1) != ASHLAR_OK) {
        ashlari_release(fork);
        return NULL;
    }
    for (size_t i = 0; i < base->packs.count; i++) {
        (void)ashlari_array_push(&fork->packs, ashlari_catalog_pack(base, i));
        ashlari_retain(ashlari_catalog_pack(base, i)->pack);
    }
    fork->entries = ashlari_tree_copy(&base->entries);
    fork->save_count = base->save_count;
    fork->written_bytes = base->written_bytes;
    fork->state = base->state;
    fork->game_bytes = base->game_bytes;
    ashlari_retain(fork->state);
    ashlari_retain(fork->game_bytes);
    return fork;
}

ashlari_listed_pack *ashlari_catalog_find(const ashlari_catalog *catalog, ashlari_slot entry) {
    ASHLARI_ASSERT(entry != ASHLARI_ABSENT && catalog->packs.count > 0);
    const uint32_t serial = ashlari_entry_serial(entry);
    size_t low = 0;
    for (size_t high = catalog->packs.count - 1; low < high;) {
        const size_t middle = (low + high) / 2;
        if (ashlari_catalog_pack(catalog, middle)->pack->serial < serial) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    ASHLARI_ASSERT(ashlari_catalog_pack(catalog, low)->pack->serial == serial);
    return ashlari_catalog_pack(catalog, low);
}

static ashlari_pack *last_pack(const ashlari_catalog *catalog) {
    return ashlari_catalog_pack(catalog, catalog->packs.count - 1)->pack;
}

ashlar_status ashlari_catalog_add_pack(ashlari_catalog *catalog, uint32_t serial, uint64_t number,
                                       ashlari_pack **out_pack) {
    ASHLARI_ASSERT(catalog->packs.count == 0 || (serial > last_pack(catalog)->serial &&
                                                 number > last_pack(catalog)->info.number));
    if (catalog->packs.count == ASHLARI_MAX_PACKS || serial > ASHLARI_MAX_SERIAL)
        return ASHLAR_ERROR_LIMIT;
    ASHLARI_TRY(ashlari_array_reserve(&catalog->packs, 1));
    ashlari_heap *heap = catalog->object.heap;
    ashlari_pack *pack = ashlari_object_create(heap, sizeof *pack, drop_pack);
    if (!pack) return ASHLAR_ERROR_MEMORY;
    *pack = (ashlari_pack){.object = pack->object,
                           .file = ASHLARI_NO_FILE,
                           .info = {.number = number, .chunks = ashlari_box_none()},
                           .serial = serial,
                           .records = ashlari_array_make(heap, sizeof(ashlari_pack_record))};
    *out_pack = pack;
    return ashlari_array_push(&catalog->packs, &(ashlari_listed_pack){pack, 0});
}

static ashlar_status count_as_dead(void *catalog, const ashlar_box *chunks, ashlari_slot entry) {
    (void)chunks;
    if (!ashlari_entry_is_record(entry)) return ASHLAR_OK;
    ashlari_listed_pack *listed = ashlari_catalog_find(catalog, entry);
    listed->dead_bytes += ashlari_pack_record_at(listed->pack, ashlari_entry_value(entry))->size;
    ASHLARI_ASSERT(listed->dead_bytes <= listed->pack->info.record_bytes);
    return ASHLAR_OK;
}

static ashlar_status insert_entry(ashlari_catalog *catalog, const ashlar_box *chunks,
                                  ashlari_slot entry) {
    ASHLARI_ASSERT(!ashlari_box_is_empty(chunks) && !last_pack(catalog)->lost);
    ashlari_tree *tree = &catalog->entries;
    ashlari_pack_info *info = &last_pack(catalog)->info;
    info->chunks = ashlari_box_union(&info->chunks, chunks);
    if (ashlari_box_is_single(chunks)) {
        (void)count_as_dead(catalog, chunks, ashlari_tree_get(tree, chunks->min));
        return ashlari_tree_set(tree, catalog->object.heap, chunks->min, entry);
    }
    (void)ashlari_tree_visit(tree, chunks, count_as_dead, catalog);
    return ashlari_tree_fill(tree, catalog->object.heap, chunks, entry);
}

ashlar_status ashlari_catalog_add_record(ashlari_catalog *catalog, const int32_t chunk[3],
                                         uint32_t size, uint64_t hash) {
    ASHLARI_ASSERT(size > 0 && size <= ASHLARI_MAX_SECTION);
    ashlari_pack *pack = last_pack(catalog);
    const size_t index = pack->records.count;
    if (index == UINT32_MAX) return ASHLAR_ERROR_LIMIT;
    const ashlari_pack_record record = {
        {chunk[0], chunk[1], chunk[2]}, size, pack->info.record_bytes, {(int64_t)hash}};
    ASHLARI_TRY(ashlari_array_push(&pack->records, &record));
    pack->info.record_bytes += size;
    const ashlar_box single = ashlari_box_at(chunk);
    return insert_entry(catalog, &single, ashlari_entry_make(pack->serial, true, (uint32_t)index));
}

ashlar_status ashlari_catalog_add_region(ashlari_catalog *catalog, const ashlar_box *chunks,
                                         uint32_t fill) {
    ASHLARI_ASSERT(fill <= ASHLARI_FILL_NOTHING);
    ashlari_pack *pack = last_pack(catalog);
    ashlari_heap *heap = catalog->object.heap;
    const ashlari_slot entry = ashlari_entry_make(pack->serial, false, fill);
    ASHLARI_TRY(ashlari_box_is_single(chunks)
                    ? ashlari_tree_set(&pack->regions, heap, chunks->min, entry)
                    : ashlari_tree_fill(&pack->regions, heap, chunks, entry));
    return insert_entry(catalog, chunks, entry);
}

static int32_t longest_side(const ashlar_box *box) {
    int32_t longest = 0;
    for (int axis = 0; axis < 3; axis++)
        longest = ashlari_max(longest, box->max[axis] - box->min[axis] + 1);
    return longest;
}

ashlar_status ashlari_catalog_lose_pack(ashlari_catalog *catalog, const ashlari_pack_info *info) {
    ASHLARI_ASSERT(last_pack(catalog)->records.count == 0);
    int32_t shift = 0;
    while (longest_side(&info->chunks) >> shift > MAX_LOST_SIDE) shift += 2;
    const ashlar_box blocks = ashlari_box_coarsen(&info->chunks, shift);
    const ashlar_box chunks = ashlari_box_refine(&blocks, shift);
    ashlari_pack *pack = last_pack(catalog);
    ASHLARI_TRY(
        insert_entry(catalog, &chunks, ashlari_entry_make(pack->serial, false, ASHLARI_FILL_LOST)));
    pack->lost = true;
    pack->info = *info;
    return ASHLAR_OK;
}

void ashlari_catalog_remove_pack(ashlari_catalog *catalog, size_t index) {
    ASHLARI_ASSERT(!ashlari_catalog_pack(catalog, index)->pack->lost);
    ashlari_listed_pack *listed = ashlari_catalog_pack(catalog, index);
    ashlari_release(listed->pack);
    memmove(listed, listed + 1, (--catalog->packs.count - index) * sizeof *listed);
}
