#include "world/truth.h"

#include <string.h>

const ashlar_box map_chunks = {{-3, -1, -1}, {3, 1, 1}};
const ashlar_box map_cells = {{-48, -16, -16}, {63, 31, 31}};

int chunk_index(const int32_t chunk[3]) {
    int index = 0;
    for (int axis = 2; axis >= 0; axis--) {
        if (chunk[axis] < map_chunks.min[axis] || chunk[axis] > map_chunks.max[axis]) return -1;
        index = index * (axis ? MAP_WIDTH : MAP_LENGTH) + chunk[axis] - map_chunks.min[axis];
    }
    return index;
}

int chunk_index_of_cell(const int32_t cell[3]) {
    return chunk_index(AT(cell[0] >> 4, cell[1] >> 4, cell[2] >> 4));
}

ashlar_box chunk_cells(const int32_t chunk[3]) {
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = 16 * chunk[axis];
        cells.max[axis] = 16 * chunk[axis] + 15;
    }
    return cells;
}

ashlar_box overlay_cells(const ashlar_overlay *overlay) {
    ashlar_box cells = overlay->cells;
    for (int axis = 0; axis < 3 && overlay->kind == ASHLAR_OVERLAY_OBJECT; axis++) {
        cells.min[axis] = (int32_t)overlay->min[axis];
        cells.max[axis] = (int32_t)overlay->max[axis] - 1;
    }
    return cells;
}

uint64_t hash_face(const int32_t local[3], int face, ashlar_material_id material) {
    return random_bits(
        &(test_random){place_in_chunk(local) << 24 | (uint64_t)face << 16 | material});
}

/* False if they do not overlap. */
static bool clip(ashlar_box *box, const ashlar_box *to, int32_t margin) {
    for (int axis = 0; axis < 3; axis++) {
        if (box->min[axis] < to->min[axis] - margin) box->min[axis] = to->min[axis] - margin;
        if (box->max[axis] > to->max[axis] + margin) box->max[axis] = to->max[axis] + margin;
        if (box->min[axis] > box->max[axis]) return false;
    }
    return true;
}

/* Overlays of cells apply in the order of their ids. */
static const ashlar_overlay *overlay_after(const truth *model, ashlar_overlay_id *id) {
    int next = -1;
    for (int i = 0; i < TRUTH_OVERLAYS; i++) {
        if (model->ids[i] > *id && (next < 0 || model->ids[i] < model->ids[next])) next = i;
    }
    if (next < 0) return NULL;
    *id = model->ids[next];
    return &model->overlays[next];
}

static void apply_overlays(const truth *model, true_chunk *chunk) {
    const ashlar_box own = chunk_cells(chunk->at);
    memcpy(chunk->seen, chunk->stored, sizeof chunk->seen);
    memset(&chunk->touchable, 0, sizeof chunk->touchable);
    ashlar_overlay_id id = 0;
    for (const ashlar_overlay *overlay; (overlay = overlay_after(model, &id)) != NULL;) {
        ashlar_box cells = overlay_cells(overlay);
        if (overlay->flags || !clip(&cells, &own, 0)) continue;
        EACH_POINT (cell, &cells) {
            if (overlay->kind == ASHLAR_OVERLAY_OBJECT)
                rows_add(&chunk->touchable, place_in_chunk(cell));
            if (overlay->kind == ASHLAR_OVERLAY_CELLS)
                chunk->seen[place_in_chunk(cell)] = overlay->material;
        }
    }
    chunk->solid = chunk->touchable;
}

static uint64_t find_faces(const truth *model, true_chunk *chunk) {
    uint64_t faces = 0;
    for (int face = 0; face < 6; face++) {
        const int step = (face & 1 ? 1 : -1) * (1 << face / 2 * 4);
        int32_t beside[3] = {chunk->at[0], chunk->at[1], chunk->at[2]};
        beside[face / 2] += face & 1 ? 1 : -1;
        const int neighbor = chunk_index(beside);
        for (int place = 0; place < ASHLAR_CHUNK_CELLS; place++) {
            if (!chunk->seen[place]) continue;
            if (face == 0) rows_add(&chunk->solid, (size_t)place);
            const bool leaves = (place >> face / 2 * 4 & 15) == (face & 1) * 15;
            if (leaves ? neighbor >= 0 && model->chunks[neighbor].seen[place - 15 * step]
                       : chunk->seen[place + step])
                continue;
            rows_add(&chunk->touchable, (size_t)place);
            faces += hash_face(AT(place, place >> 4, place >> 8), face, chunk->seen[place]);
        }
    }
    return faces;
}

static void update_seams(truth *model, int index) {
    true_chunk *chunk = &model->chunks[index];
    for (int axis = 0; axis < 3; axis++) {
        int32_t beside[3] = {chunk->at[0], chunk->at[1], chunk->at[2]};
        beside[axis]++;
        const int neighbor = chunk_index(beside);
        if (neighbor < 0) continue;
        ashlar_box layer = *BOX(0, 0, 0, 15, 15, 15);
        layer.max[axis] = 0;
        uint64_t seam = 0;
        EACH_POINT (cell, &layer) {
            const size_t place = place_in_chunk(cell);
            seam += hash_face(cell, 0, model->chunks[neighbor].seen[place]) +
                    hash_face(cell, 1, chunk->seen[place + ((size_t)15 << 4 * axis)]);
        }
        model->changed_seams[axis] |= (chunk_set)(seam != chunk->seams[axis]) << index;
        chunk->seams[axis] = seam;
    }
}

chunk_set truth_update(truth *model, const ashlar_box *cells, uint64_t version) {
    chunk_set near = 0;
    chunk_set changed = 0;
    memset(model->changed_seams, 0, sizeof model->changed_seams);
    for (int i = 0; i < MAP_CHUNKS; i++) {
        ashlar_box own = chunk_cells(model->chunks[i].at);
        if (!clip(&own, cells, 1)) continue;
        near |= (chunk_set)1 << i;
        apply_overlays(model, &model->chunks[i]);
    }
    for (int i = 0; i < MAP_CHUNKS; i++) {
        true_chunk *chunk = &model->chunks[i];
        if (!(near >> i & 1)) continue;
        update_seams(model, i);
        const uint64_t faces = find_faces(model, chunk);
        if (chunk->era_count > 0 && chunk->eras[chunk->era_count - 1].faces == faces) continue;
        assert_true(chunk->era_count < MAX_EDITS);
        chunk->eras[chunk->era_count].since = version;
        chunk->eras[chunk->era_count++].faces = faces;
        changed |= (chunk_set)1 << i;
    }
    return changed;
}

void truth_init(truth *model) {
    memset(model, 0, sizeof *model);
    EACH_POINT (at, &map_chunks) {
        true_chunk *chunk = &model->chunks[chunk_index(at)];
        memcpy(chunk->at, at, sizeof chunk->at);
        for (int32_t place = 0; place < ASHLAR_CHUNK_CELLS; place++)
            chunk->stored[place] = at[0] < 1 || 16 * at[1] + place / 16 % 16 < 3;
    }
    truth_update(model, &map_cells, 0);
}

uint64_t truth_last_had(const true_chunk *chunk, uint64_t faces) {
    for (size_t era = chunk->era_count; era-- > 0;) {
        if (chunk->eras[era].faces == faces)
            return era + 1 == chunk->era_count ? UINT64_MAX : chunk->eras[era + 1].since - 1;
    }
    return 0;
}

uint64_t truth_faces_at(const true_chunk *chunk, uint64_t version) {
    size_t era = chunk->era_count - 1;
    while (chunk->eras[era].since > version) era--;
    return chunk->eras[era].faces;
}

void truth_load(const true_chunk *chunk, ashlar_edit *edit) {
    ashlar_world *maker = new_world(NULL);
    ashlar_chunk *content;
    assert_ok(
        ashlar_chunk_create(maker, SIZED(ashlar_chunk_content, .cells = chunk->stored), &content));
    ashlar_edit_load_chunk(edit, chunk->at, content);
    ashlar_edit_set_game_bytes(edit, chunk->at, &chunk->game_byte, chunk->game_byte != 0);
    ashlar_chunk_release(content);
    ashlar_world_destroy(maker);
}

void truth_assert_stored(const true_chunk *chunk, const ashlar_snapshot *snapshot) {
    const ashlar_box cells = chunk_cells(chunk->at);
    ashlar_material_id read[ASHLAR_CHUNK_CELLS];
    assert_ok(ashlar_snapshot_read_cells(snapshot, &cells, read, NULL));
    assert_true(memcmp(read, chunk->stored, sizeof read) == 0);
    const void *bytes;
    size_t size;
    assert_ok(ashlar_snapshot_get_game_bytes(snapshot, chunk->at, &bytes, &size));
    assert_int_equal(size ? *(const uint8_t *)bytes : 0, chunk->game_byte);
}
