/* Uses the parts that need libm, threads and zstd, so that a link without them fails. */
#include <ashlar/ashlar.h>

int main(void) {
    ashlar_world *world;
    ashlar_edit *edit = NULL;
    if (ashlar_world_create(NULL, &world, NULL) != ASHLAR_OK) return 1;
    ashlar_edit_begin(world, NULL, &edit);
    ashlar_edit_add_background(edit, NULL, ASHLAR_AIR);
    ashlar_edit_fill_box(edit, &(ashlar_box){{0, 0, 0}, {3, 2, 3}}, 1);
    if (ashlar_edit_commit(edit, NULL, NULL) != ASHLAR_OK) return 2;

    ashlar_pool *pool;
    ashlar_codec *codec;
    ashlar_snapshot *snapshot;
    if (ashlar_pool_create(world, NULL, &pool, NULL) != ASHLAR_OK ||
        ashlar_pool_update(pool, NULL, NULL) != ASHLAR_OK ||
        ashlar_codec_create(world, NULL, &codec) != ASHLAR_OK ||
        ashlar_world_take_snapshot(world, &snapshot) != ASHLAR_OK)
        return 3;
    const void *bytes;
    size_t size = 0;
    ashlar_codec_encode_state(codec, snapshot, &bytes, &size);
    const ashlar_ray ray = {.origin = {1.5, 10, 1.5}, .direction = {0, -1, 0}, .end = 20};
    ashlar_ray_hit hit;
    ashlar_snapshot_cast_ray(snapshot, &ray, NULL, &hit);

    ashlar_snapshot_release(snapshot);
    ashlar_codec_destroy(codec);
    ashlar_pool_destroy(pool);
    ashlar_world_destroy(world);
    return size > 0 && hit.outcome == ASHLAR_OUTCOME_HIT && hit.t == 7 ? 0 : 4;
}
