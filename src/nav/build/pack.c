/* Packing a tile into one allocation: the layout is measured first, and then filled. */
#include "nav/build/pack.h"

#include "base/error.h"

/* Sorts the links by their source. */
static void pack_regions(ashlari_tile_builder *build, ashlar_nav_tile *tile) {
    const uint32_t count = tile->info.region_count;
    ashlari_region *regions = tile->regions;
    tile->area_count = build->area_count;
    if (count > 0) memcpy(regions, build->regions.items, count * sizeof *regions);
    regions[count] = (ashlari_region){0};
    for (uint32_t i = 0; i < count; i++) regions[i].first_link = 0;
    const ashlari_pending_link *pendings = build->links.items;
    for (size_t i = 0; i < build->links.count; i++) regions[pendings[i].source].first_link++;
    for (uint32_t i = 0; i < count; i++) regions[i + 1].first_link += regions[i].first_link;

    ASHLARI_ASSERT(regions[count].first_link == build->links.count);
    for (size_t i = build->links.count; i-- > 0;) {
        const int8_t *offset = pendings[i].link.offset;
        tile->links[--regions[pendings[i].source].first_link] = pendings[i].link;
        if (pendings[i].link.target == ASHLARI_UNRESOLVED)
            tile->targets |= ashlari_offset_bit(offset[0], offset[1], offset[2]);
    }
}

/* Gives out the next part of an allocation, or with a NULL base only counts it. */
static void *carve(char *base, size_t *used, size_t size) {
    *used += (size + 7) / 8 * 8;
    return base ? base + *used - (size + 7) / 8 * 8 : NULL;
}

/* Returns the size of all but the rows, which come last. */
static size_t lay_out_piece(char *base, ashlari_piece *piece) {
    size_t used = 0;
    piece->floors = carve(base, &used, piece->floor_count * sizeof *piece->floors);
    for (int axis = 0; axis < 2; axis++)
        piece->lines[axis] = carve(base, &used, piece->line_counts[axis] * sizeof(int32_t));
    piece->rows = carve(base, &used, 0);
    return used;
}

/* The rows of a floor that are within the piece. */
static ashlari_tile_floor own_part(const ashlari_tile_builder *build,
                                   const ashlari_floor_maps *floor, uint32_t first_word) {
    const ashlari_partition *rows = &build->partitions[1];
    return (ashlari_tile_floor){
        floor->height, floor->first_row > rows->own_first ? floor->first_row : rows->own_first,
        floor->end_row < rows->own_end ? floor->end_row : rows->own_end, first_word};
}

/* With no `floors` in `piece`, it only counts them. Returns the number of words in their rows. */
static uint32_t pack_floors(const ashlari_tile_builder *build, ashlari_piece *piece) {
    const ashlari_floor_maps *floors = build->floors.items;
    uint32_t words = 0;
    piece->floor_count = 0;
    for (const ashlari_floor_maps *floor = floors; floor < floors + build->floors.count; floor++) {
        if (floor->heightfield == ASHLARI_NO_HEIGHTFIELD) continue;
        const ashlari_tile_floor part = own_part(build, floor, words);
        const uint32_t count = (part.end_row - part.first_row) * build->words;
        if (piece->floors) {
            piece->floors[piece->floor_count] = part;
            memcpy(piece->rows + words, ashlari_map_row(build, floor->stands, part.first_row),
                   count * sizeof(uint64_t));
        }
        piece->floor_count++;
        words += count;
    }
    return words;
}

static ashlar_status keep_floors(ashlari_tile_builder *build) {
    ashlari_piece *counted = &build->own.piece;
    counted->words = build->words;
    for (int axis = 0; axis < 2; axis++)
        counted->line_counts[axis] = build->partitions[axis].count + 1;
    size_t words = pack_floors(build, counted);
    words += lay_out_piece(NULL, counted) / sizeof(uint64_t);
    ASHLARI_TRY(ashlari_array_reserve(&build->kept, words));
    ashlari_piece piece = *counted;
    (void)lay_out_piece((char *)build->kept.items + build->kept.count * sizeof(uint64_t), &piece);
    (void)pack_floors(build, &piece);
    for (int axis = 0; axis < 2; axis++)
        memcpy(piece.lines[axis], build->partitions[axis].lines,
               piece.line_counts[axis] * sizeof(int32_t));
    build->kept.count += words;
    return ASHLAR_OK;
}

ashlar_status ashlari_pack_piece(ashlari_tile_builder *build) {
    build->own.end_region = (uint32_t)build->regions.count;
    build->own.first_word = build->kept.count;
    ASHLARI_ASSERT(build->own.first_region < build->own.end_region);
    if (build->profile->walks) ASHLARI_TRY(keep_floors(build));
    return ashlari_array_push(&build->pieces, &build->own);
}

/* Returns the size of the tile. With a `base`, it fills the pieces too. */
static size_t lay_out(const ashlari_tile_builder *build, char *base, ashlar_nav_tile *tile) {
    size_t used = sizeof *tile;
    tile->pieces = carve(base, &used, tile->piece_count * sizeof *tile->pieces);
    char *kept = carve(base, &used, build->kept.count * sizeof(uint64_t));
    if (base && tile->piece_count > 0)
        memcpy(kept, build->kept.items, build->kept.count * sizeof(uint64_t));
    const ashlari_built_piece *built = build->pieces.items;
    for (size_t i = 0; base && i < tile->piece_count; i++) {
        tile->pieces[i] = built[i].piece;
        (void)lay_out_piece(kept + built[i].first_word * sizeof(uint64_t), &tile->pieces[i]);
    }
    tile->regions = carve(base, &used, (build->regions.count + 1) * sizeof *tile->regions);
    tile->links = carve(base, &used, build->links.count * sizeof *tile->links);
    tile->inputs = carve(base, &used, tile->input_count * sizeof *tile->inputs);
    return used;
}

ashlar_nav_tile *ashlari_pack_tile(ashlari_tile_builder *build, const ashlar_halo *halo,
                                   uint32_t index) {
    ashlar_nav_tile head = {
        .branch.solid = UINT64_MAX,
        .info = {.generation = halo->generation,
                 .source_version = ashlari_view_version(ashlari_halo_view(halo, 0, 0, 0)),
                 .rules_version = halo->materials->version,
                 .profile_version = build->profile->version,
                 .profile = index,
                 .region_count = (uint32_t)build->regions.count},
        .up = halo->settings.up,
        .walks = build->profile->walks,
        .piece_count = build->profile->walks ? build->pieces.count : 0,
        .input_count = halo->lease_count};
    for (int axis = 0; axis < 3; axis++)
        head.info.origin[axis] = halo->chunk[axis] * ASHLAR_CHUNK_SIZE;
    ashlar_nav_tile *tile = ashlari_content_create(halo->heap, lay_out(build, NULL, &head), NULL);
    if (!tile) return NULL;
    head.branch.object = tile->branch.object;
    *tile = head;
    (void)lay_out(build, (char *)tile, tile);
    pack_regions(build, tile);
    for (uint32_t i = 0; i < halo->lease_count; i++) tile->inputs[i] = ashlari_halo_lease(halo, i);
    return tile;
}
