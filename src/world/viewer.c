/* The public calls that add, move and remove viewers and tickets. */
#include "base/error.h"
#include "base/exact.h"
#include "base/sized.h"
#include "world/dirty/lod.h"
#include "world/jobs/schedule.h"
#include "world/state/tolerances.h"
#include "world/state/world.h"

#include <math.h>

static ashlar_status to_chunks(double length, double cell_size, double *out_chunks) {
    if (ashlari_magnitude(length) > ashlari_magnitude(ASHLARI_MAX_LENGTH) || length < 0)
        return ASHLAR_ERROR_ARGUMENT;
    *out_chunks = length / cell_size / ASHLAR_CHUNK_SIZE;
    return length / cell_size <= ASHLAR_MAX_VIEWER_RADIUS ? ASHLAR_OK : ASHLAR_ERROR_LIMIT;
}

/* Makes a zone of every chunk that is within `length` of any point of the viewer's chunk, and
 * within `height` along the up axis unless that is 0. */
static ashlar_status make_zone(const ashlari_settings *settings, const ashlari_interest *interest,
                               double length, double height, ashlari_zone *out_zone) {
    double radius;
    ASHLARI_TRY(to_chunks(length, settings->cell_size, &radius));
    if (radius == 0) return ASHLAR_OK;
    const ashlar_box own = ashlari_box_at(interest->chunk);
    out_zone->box = ashlari_box_grow(&own, 1);
    out_zone->radius_squared = (int32_t)ceil(radius * radius) - 1;
    out_zone->radius_squared = ashlari_max(out_zone->radius_squared, 0);
    for (int axis = 0; axis < 3; axis++) {
        const bool capped = height > 0 && axis == (settings->up == ASHLAR_UP_Z ? 2 : 1);
        out_zone->reach[axis] = (int32_t)ceil(capped ? ashlari_fmin(radius, height) : radius) - 1;
    }
    return ASHLAR_OK;
}

/* A wide result is wanted at its lowest chunk, wherever a zone touches it. */
static void reach_lowest_chunks(const ashlar_world *world, ashlari_interest *interest) {
    for (uint32_t artifact = 0; artifact < ASHLARI_MAX_ARTIFACTS; artifact++) {
        ashlar_box *box = &interest->zones.of[artifact].box;
        for (int axis = 0; axis < 3 && !ashlari_box_is_empty(box); axis++)
            box->min[axis] -= (1 << world->derive.layouts[artifact].span_shift) - 1;
    }
}

static ashlar_status read_viewer(const ashlar_world *world, const ashlar_viewer *given,
                                 ashlari_interest *interest) {
    const ashlari_settings *settings = &world->root->settings;
    ashlar_viewer viewer;
    if (!given || !ASHLARI_READ_SIZED(ashlar_viewer, &viewer, given) || viewer.reserved != 0)
        return ASHLAR_ERROR_ARGUMENT;
    for (int axis = 0; axis < 3; axis++) {
        if (ashlari_magnitude(viewer.position[axis]) >=
            ashlari_magnitude(ASHLAR_CELL_LIMIT * settings->cell_size))
            return ASHLAR_ERROR_ARGUMENT;
        interest->chunk[axis] = ashlari_floor(viewer.position[axis] / settings->cell_size) >> 4;
    }
    double height;
    double margin;
    ASHLARI_TRY(to_chunks(viewer.vertical_radius, settings->cell_size, &height));
    ASHLARI_TRY(to_chunks(viewer.margin, settings->cell_size, &margin));
    interest->zones = ashlari_no_zones();
    interest->zones.margin = ashlari_max((int32_t)ceil(margin), 1);
    for (uint32_t artifact = 0; artifact < ASHLARI_MAX_ARTIFACTS; artifact++) {
        const ashlari_descriptor *descriptor = world->derive.table->of[artifact];
        if (!descriptor || !descriptor->viewer_radius) continue;
        ASHLARI_TRY(make_zone(settings, interest, descriptor->viewer_radius(&viewer), height,
                              &interest->zones.of[artifact]));
    }
    reach_lowest_chunks(world, interest);
    ASHLARI_TRY(ashlari_lod_read_ranges(world, &viewer, &interest->lod));
    return make_zone(settings, interest, viewer.data_radius, height,
                     &interest->zones.of[ASHLARI_ZONE_DATA]);
}

/* A binary search, since ids rise. NULL if there is no such viewer, or ticket. */
static ashlari_interest *find(const ashlar_world *world, uint64_t id, bool is_viewer) {
    ashlari_interest *items = world->interests.items.items;
    size_t low = 0;
    for (size_t high = world->interests.items.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        ashlari_interest *item = &items[middle];
        if (item->id == id) return item->is_viewer == is_viewer && !item->is_removed ? item : NULL;
        if (item->id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

/* A world that streams ranks its work again once a frame, however many viewers and tickets have
 * changed. */
static void note_move(ashlar_world *world) {
    if (world->stream) {
        world->interests.moved = true;
    } else {
        ashlari_interests_locate_viewers(&world->interests);
        ashlari_schedule_outdate_ranks(&world->schedule);
        ashlari_schedule_rerank(world, UINT32_MAX);
    }
}

/* Replaces an interest. A world that streams chooses its LODs once a frame. Any other does so at
 * once, and undoes the change if that fails. */
static ashlar_status change(ashlar_world *world, ashlari_interest *interest,
                            const ashlari_interest *changed) {
    const ashlari_interest old = *interest;
    *interest = *changed;
    if (changed->is_removed || memcmp(&old.zones, &changed->zones, sizeof old.zones) != 0)
        interest->has_new_zones = world->interests.have_new_zones = true;
    bool same = memcmp(old.chunk, changed->chunk, sizeof old.chunk) == 0 &&
                old.lod.margin == changed->lod.margin;
    for (int n = 0; n < ASHLAR_MAX_LEVEL; n++)
        same &= old.lod.distances[n] == changed->lod.distances[n];
    if (same || old.lod.margin + changed->lod.margin == 0) return ASHLAR_OK;
    world->interests.lods_are_stale = world->stream != NULL;
    const ashlar_status status = world->stream ? ASHLAR_OK : ashlari_lod_update(world);
    if (status != ASHLAR_OK) *interest = old;
    return status;
}

static ashlar_status add(ashlar_world *world, ashlari_interest *interest, uint64_t *out_id) {
    interest->id = world->interests.last_id + 1;
    interest->target = interest->applied = ashlari_no_zones();
    ashlari_array *items = &world->interests.items;
    ASHLARI_TRY(ashlari_interests_append(&world->interests));
    const ashlar_status status =
        change(world, (ashlari_interest *)items->items + items->count - 1, interest);
    if (status != ASHLAR_OK) {
        items->count--;
        return status;
    }
    *out_id = ++world->interests.last_id;
    note_move(world);
    return ASHLAR_OK;
}

static ashlar_status remove_interest(ashlar_world *world, uint64_t id, bool is_viewer) {
    ASHLARI_TRY(ashlari_world_check_writable(world));
    ashlari_interest *interest = find(world, id, is_viewer);
    if (!interest) return ASHLAR_ERROR_ARGUMENT;
    ashlari_interest gone = *interest;
    gone.is_removed = true;
    gone.zones = ashlari_no_zones();
    gone.lod = (ashlari_lod_ranges){0};
    ASHLARI_TRY(change(world, interest, &gone));
    ashlari_array *items = &world->interests.items;
    if (!world->stream) {
        const ashlari_interest *last = (ashlari_interest *)items->items + --items->count;
        memmove(interest, interest + 1, (size_t)(last - interest) * sizeof *interest);
    }
    note_move(world);
    return ASHLAR_OK;
}

ashlar_status ashlar_world_add_viewer(ashlar_world *world, const ashlar_viewer *viewer,
                                      ashlar_viewer_id *out_id) {
    if (!out_id) return ASHLAR_ERROR_ARGUMENT;
    *out_id = 0;
    ASHLARI_TRY(ashlari_world_check_writable(world));
    ashlari_interest interest = {.is_viewer = true};
    ASHLARI_TRY(read_viewer(world, viewer, &interest));
    return add(world, &interest, out_id);
}

ashlar_status ashlar_world_set_viewer(ashlar_world *world, ashlar_viewer_id id,
                                      const ashlar_viewer *viewer) {
    ASHLARI_TRY(ashlari_world_check_writable(world));
    ashlari_interest *interest = find(world, id, true);
    if (!interest) return ASHLAR_ERROR_ARGUMENT;
    ashlari_interest changed = *interest;
    ASHLARI_TRY(read_viewer(world, viewer, &changed));
    const bool moved = memcmp(changed.chunk, interest->chunk, sizeof changed.chunk) != 0;
    ASHLARI_TRY(change(world, interest, &changed));
    if (moved) note_move(world);
    return ASHLAR_OK;
}

ashlar_status ashlar_world_remove_viewer(ashlar_world *world, ashlar_viewer_id id) {
    return remove_interest(world, id, true);
}

ashlar_status ashlar_world_add_ticket(ashlar_world *world, const ashlar_box *chunks,
                                      ashlar_artifacts artifacts, ashlar_ticket_id *out_id) {
    if (out_id) *out_id = 0;
    if (!world || !ashlari_is_chunk_box(chunks) ||
        !ashlari_artifacts_are_valid(world->derive.table, artifacts) || !out_id)
        return ASHLAR_ERROR_ARGUMENT;
    ASHLARI_TRY(ashlari_world_check_streams(world));
    if (ashlari_box_volume(chunks) > ASHLAR_MAX_EDIT_CHUNKS) return ASHLAR_ERROR_LIMIT;
    ashlari_interest interest = {.zones = ashlari_no_zones()};
    interest.zones.of[ASHLARI_ZONE_DATA].box = *chunks;
    ASHLARI_EACH_ARTIFACT (artifact, artifacts) interest.zones.of[artifact].box = *chunks;
    reach_lowest_chunks(world, &interest);
    return add(world, &interest, out_id);
}

ashlar_status ashlar_world_remove_ticket(ashlar_world *world, ashlar_ticket_id id) {
    ASHLARI_TRY(ashlari_world_check_streams(world));
    return remove_interest(world, id, false);
}
