#include "light/build.h"

#include "light/flood.h"
#include "light/plain.h"

enum { ALIGNMENT = 64 }; /* Of the planes, so that no slice straddles two cache lines. */

typedef struct builder {
    ashlari_light_region region;
    ashlar_box box; /* The wanted chunks, those around them, and a margin that has no light. */
    ptrdiff_t strides[3];
    size_t site_count;
    ashlari_light_site *sites;
    void *memory; /* For the flooded chunks. */
    size_t size;
} builder;

static size_t index_of(const builder *build, const int32_t chunk[3]) {
    ptrdiff_t index = 0;
    for (int axis = 0; axis < 3; axis++)
        index += (chunk[axis] - build->box.min[axis]) * build->strides[axis];
    return (size_t)index;
}

static size_t sites_size(const builder *build) {
    return build->site_count * sizeof *build->sites;
}

static bool make_sites(builder *build, const int32_t (*chunks)[3], uint32_t count) {
    ashlar_box bounds = ashlari_box_none();
    for (uint32_t i = 0; i < count; i++) {
        const ashlar_box one = ashlari_box_at(chunks[i]);
        bounds = ashlari_box_union(&bounds, &one);
    }
    build->box = ashlari_box_grow(&bounds, 2);
    build->site_count = 1;
    for (int axis = 0; axis < 3; axis++) {
        build->strides[axis] = (ptrdiff_t)build->site_count;
        build->site_count *= (size_t)(build->box.max[axis] - build->box.min[axis] + 1);
    }
    build->sites = ashlari_allocate_zeroed(build->region.root->object.heap, sites_size(build));
    if (!build->sites) return false;
    for (uint32_t i = 0; i < count; i++) {
        ashlari_light_site *own = &build->sites[index_of(build, chunks[i])];
        for (ptrdiff_t row = 0; row < 9; row++) {
            ashlari_light_site *sites =
                own + (row % 3 - 1) * build->strides[1] + (row / 3 - 1) * build->strides[2];
            for (int x = -1; x <= 1; x++) sites[x].is_in_reach = true;
        }
    }
    return true;
}

static void push_chunk(int32_t (*chunks)[3], uint32_t *count, const int32_t chunk[3]) {
    memcpy(chunks[(*count)++], chunk, sizeof *chunks);
}

static void find_stored(const ashlar_snapshot *root, const int32_t chunk[3],
                        ashlari_light_site *site) {
    const ashlari_stored_light stored = ashlari_light_stored(root, chunk);
    site->light = stored.light;
    site->outdated = stored.outdated;
    if (stored.outdated && ashlari_is_branch(stored.light))
        ashlari_prefetch(ashlari_branch_of(stored.light));
}

/* Decides how the light of a chunk beside a flooded one is found. True if by flooding it too. */
static bool visit_site(builder *build, const int32_t chunk[3], size_t index) {
    const ashlar_snapshot *root = build->region.root;
    ashlari_light_site *site = &build->sites[index];
    if (site->view != ASHLARI_ABSENT) return false;
    site->view = ASHLARI_UNKNOWN_TILE;
    if (!site->is_in_reach || !ashlari_is_chunk(chunk)) return false;
    site->view = ashlari_grid_view(&root->grid, chunk);
    if (site->view == ASHLARI_UNKNOWN_TILE) return false;
    find_stored(root, chunk, site);
    if (site->light == ASHLARI_ABSENT) {
        site->light = ashlari_light_of_plain(root, chunk);
        if (site->light != ASHLARI_ABSENT) site->outdated = 0;
    }
    return site->outdated != 0;
}

/* Lists the chunks to flood: the wanted ones, and those near them that are joined to them by chunks
 * whose light is not known either. */
static uint32_t list_flooded(builder *build, const int32_t (*wanted)[3], uint32_t wanted_count,
                             int32_t (*out_chunks)[3]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < wanted_count; i++) {
        ashlari_light_site *site = &build->sites[index_of(build, wanted[i])];
        site->view = ashlari_grid_view(&build->region.root->grid, wanted[i]);
        find_stored(build->region.root, wanted[i], site);
        push_chunk(out_chunks, &count, wanted[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        const size_t own = index_of(build, out_chunks[i]);
        for (int face = 0; face < 6; face++) {
            const int32_t step = face & 1 ? 1 : -1;
            int32_t at[3] = {out_chunks[i][0], out_chunks[i][1], out_chunks[i][2]};
            at[face / 2] += step;
            if (visit_site(build, at, own + (size_t)(step * build->strides[face / 2])))
                push_chunk(out_chunks, &count, at);
        }
    }
    return count;
}

static size_t aligned(size_t size) {
    return (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
}

static void *take(char **memory, size_t size) {
    void *taken = *memory;
    *memory += aligned(size);
    return taken;
}

/* The first `wanted` of the chunks keep all their channels. */
static bool make_flooded(builder *build, const int32_t (*chunks)[3], uint32_t count,
                         uint32_t wanted) {
    ashlari_light_region *region = &build->region;
    const size_t flooded_size = count * sizeof(ashlari_flooded);
    const size_t states_size = (count + 1) * sizeof(ashlari_flood_state);
    build->size = ALIGNMENT + aligned(flooded_size) + aligned(states_size) +
                  count * (sizeof(ashlari_flood_planes) + ALIGNMENT) +
                  (count + (size_t)3 * wanted) * sizeof(ashlari_levels);
    build->memory = ashlari_allocate(region->root->object.heap, build->size);
    if (!build->memory) return false;
    char *memory = (char *)build->memory + (0 - (uintptr_t)build->memory) % ALIGNMENT;
    region->wanted_count = wanted;
    region->flooded = memset(take(&memory, flooded_size), 0, flooded_size);
    region->states = memset(take(&memory, states_size), 0, states_size);
    for (; region->count < count; region->count++) {
        ashlari_flooded *own = &region->flooded[region->count];
        /* The gap keeps the same slice of different chunks in different sets of the cache. */
        own->planes = take(&memory, sizeof(ashlari_flood_planes) + ALIGNMENT);
        own->state = &region->states[region->count];
        for (int channel = 0; channel < ASHLARI_LIGHT_CHANNELS; channel++) {
            own->channels[channel] = channel == 0 || region->count < wanted
                                         ? take(&memory, sizeof(ashlari_levels))
                                         : own->channels[0];
        }
        memcpy(own->chunk, chunks[region->count], sizeof own->chunk);
        build->sites[index_of(build, own->chunk)].flooded = own;
    }
    return true;
}

typedef struct emitter_search {
    const ashlari_material_table *materials;
    uint8_t *channels;
} emitter_search;

static bool note_emission(const void *user, ashlar_material_id material) {
    const emitter_search *search = user;
    const uint8_t *emission = ashlari_emission_of(ashlari_traits_of(search->materials, material));
    *search->channels |=
        (uint8_t)((emission[0] > 0) << 1 | (emission[1] > 0) << 2 | (emission[2] > 0) << 3);
    return false;
}

/* For a leaf that will be read, and has long left the cache. */
ASHLARI_INLINE void prefetch_leaf(ashlari_slot slot) {
    if (!ashlari_is_branch(slot)) return;
    const ashlari_object *leaf = ashlari_branch_of(slot);
    ashlari_prefetch_range(leaf, leaf->size);
}

static bool may_shine(const ashlari_light_site *site) {
    return site->light != ASHLARI_ABSENT && site->light != ashlari_light_tile(0);
}

static bool prepare(const builder *build, ashlari_flooded *own) {
    const ashlar_snapshot *root = build->region.root;
    const ashlari_light_site *site = &build->sites[index_of(build, own->chunk)];
    for (int face = 0; face < 6; face++) {
        const ashlari_light_site *next = site + (face & 1 ? 1 : -1) * build->strides[face / 2];
        own->beside[face] = next;
        own->has_known_light |= may_shine(next);
        own->frontiers_beside[face] = (next->flooded ? next->flooded : own)->planes->frontiers;
        own->states_beside[face] =
            next->flooded ? next->flooded->state : &build->region.states[build->region.count];
    }
    const ashlar_box wanted = ashlari_box_grow(&build->box, -2);
    for (int axis = 0; axis < 3; axis++)
        own->side[axis] =
            (int8_t)((own->chunk[axis] > wanted.max[axis]) - (own->chunk[axis] < wanted.min[axis]));
    own->has_known_light |= may_shine(site);
    own->old = site->light;
    prefetch_leaf(own->old);
    own->outdated = site->outdated;
    own->cells = ashlari_view_cells(site->view);
    if (ashlari_view_patch(own->cells)) {
        own->cells = ashlari_view_flatten(root->object.heap, own->cells);
        if (own->cells == ASHLARI_ABSENT) return false;
        own->owns_cells = true;
    }
    if (own < build->region.flooded + build->region.wanted_count) prefetch_leaf(own->cells);
    (void)ashlari_view_any(own->cells, note_emission,
                           &(emitter_search){root->materials, &own->emits});
    return true;
}

static bool make_region(builder *build, const int32_t (*wanted)[3], uint32_t wanted_count) {
    ashlari_heap *heap = build->region.root->object.heap;
    if (!make_sites(build, wanted, wanted_count)) return false;
    int32_t (*chunks)[3] = ashlari_allocate(heap, build->site_count * sizeof *chunks);
    if (!chunks) return false;
    const uint32_t count = list_flooded(build, wanted, wanted_count, chunks);
    bool is_made = make_flooded(build, (const int32_t (*)[3])chunks, count, wanted_count);
    ashlari_free(heap, chunks, build->site_count * sizeof *chunks);
    for (uint32_t i = 0; is_made && i < count; i++)
        is_made = prepare(build, &build->region.flooded[i]);
    return is_made;
}

static ashlari_slot encode(const ashlar_snapshot *root, const ashlari_flooded *own) {
    const ashlari_mask *planes[ASHLARI_LIGHT_PLANES];
    for (uint32_t channel = 0; channel < ASHLARI_LIGHT_CHANNELS; channel++) {
        const ashlari_slot kept =
            ashlari_outdated_along(own->outdated, channel) ? ashlari_light_tile(0) : own->old;
        for (uint32_t bit = 0; bit < 4; bit++) {
            planes[4 * channel + bit] = own->lit >> channel & 1
                                            ? &own->channels[channel]->bits[bit]
                                            : ashlari_light_mask(kept, channel, bit);
        }
    }
    return ASHLARI_KERNEL_FOR(root->settings.simd, ashlari_light_encode)(root->object.heap, planes,
                                                                         own->old);
}

/* Returns how many results it has made before memory ran out. */
static uint32_t build_together(const ashlar_snapshot *root, const int32_t (*chunks)[3],
                               uint32_t count, ashlari_slot *out_results) {
    builder build = {.region = {.root = root}};
    uint32_t done = 0;
    if (make_region(&build, chunks, count)) {
        ASHLARI_KERNEL_FOR(root->settings.simd, ashlari_light_flood)(&build.region);
        for (; done < count; done++) {
            out_results[done] = encode(root, &build.region.flooded[done]);
            if (out_results[done] == ASHLARI_ABSENT) break;
        }
    }
    for (uint32_t i = 0; i < build.region.count; i++) {
        const ashlari_flooded *own = &build.region.flooded[i];
        if (own->owns_cells) ashlari_slot_release(own->cells);
    }
    ashlari_free(root->object.heap, build.memory, build.size);
    ashlari_free(root->object.heap, build.sites, sites_size(&build));
    return done;
}

ashlar_status ashlari_light_build(const ashlar_snapshot *root, const int32_t (*chunks)[3],
                                  uint32_t count, ashlari_slot *out_results) {
    ASHLARI_ASSERT(root->settings.has_light && count > 0);
    uint32_t done = 0;
    /* Fewer at a time take longer, but less working memory. */
    for (uint32_t most = count; done < count && most > 0;) {
        const uint32_t tried = count - done < most ? count - done : most;
        const uint32_t made = build_together(root, chunks + done, tried, out_results + done);
        done += made;
        if (made < tried) most = tried / 2;
    }
    if (done == count) return ASHLAR_OK;
    for (uint32_t i = 0; i < count; i++) {
        if (i < done) ashlari_slot_release(out_results[i]);
        out_results[i] = ASHLARI_ABSENT;
    }
    return ASHLAR_ERROR_MEMORY;
}
