/* Creating, cloning and destroying codecs. */
#include "io/codec/codec.h"

#include "base/error.h"
#include "base/sized.h"
#include "world/state/world.h"

static ashlar_codec *allocate_codec(ashlari_heap *heap, int32_t compression_level) {
    ashlar_codec *codec = ashlari_allocate(heap, sizeof *codec);
    if (!codec) return NULL;
    *codec = (ashlar_codec){.heap = heap,
                            .compressor = ashlari_compressor_make(heap, compression_level),
                            .record = ashlari_writer_make(heap),
                            .scratch = ashlari_writer_make(heap)};
    return codec;
}

ashlar_status ashlari_codec_create(ashlari_heap *world_heap, const ashlar_codec_options *options,
                                   ashlar_codec **out_codec) {
    ashlar_codec_options chosen;
    if (!ASHLARI_READ_SIZED(ashlar_codec_options, &chosen, options) ||
        chosen.compression_level < 0 || chosen.compression_level > ASHLARI_MAX_COMPRESSION_LEVEL)
        return ASHLAR_ERROR_ARGUMENT;
    ashlari_heap *heap = NULL;
    ASHLARI_TRY(ashlari_heap_create(&world_heap->allocator, 0, &heap));
    ashlar_codec *codec = allocate_codec(heap, chosen.compression_level);
    ashlari_heap_abandon(heap);
    if (!codec) return ASHLAR_ERROR_MEMORY;
    codec->anchor = ashlari_object_create(world_heap, sizeof *codec->anchor, NULL);
    codec->id_map = ashlari_id_map_create(codec->heap);
    if (!codec->anchor || !codec->id_map) {
        ashlar_codec_destroy(codec);
        return ASHLAR_ERROR_MEMORY;
    }
    *out_codec = codec;
    return ASHLAR_OK;
}

ashlar_status ashlar_codec_create(const ashlar_world *world, const ashlar_codec_options *options,
                                  ashlar_codec **out_codec) {
    if (out_codec) *out_codec = NULL;
    if (!world || !out_codec) return ASHLAR_ERROR_ARGUMENT;
    ASHLARI_TRY(ashlari_codec_create(world->heap, options, out_codec));
    ashlari_codec_attach_ledger(*out_codec, world->ledger);
    return ASHLAR_OK;
}

ashlar_status ashlar_codec_clone(const ashlar_codec *codec, ashlar_codec **out_codec) {
    if (out_codec) *out_codec = NULL;
    if (!codec || !out_codec) return ASHLAR_ERROR_ARGUMENT;
    ashlar_codec *clone = allocate_codec(codec->heap, codec->compressor.compression_level);
    if (!clone) return ASHLAR_ERROR_MEMORY;
    clone->anchor = codec->anchor;
    clone->id_map = codec->id_map;
    clone->last_overlay = codec->last_overlay;
    ashlari_codec_attach_ledger(clone, codec->ledger);
    ashlari_retain(clone->anchor);
    ashlari_retain(clone->id_map);
    *out_codec = clone;
    return ASHLAR_OK;
}

void ashlar_codec_destroy(ashlar_codec *codec) {
    if (!codec) return;
    ashlari_release(codec->ledger);
    ashlari_release(codec->anchor);
    ashlari_release(codec->id_map);
    ashlari_compressor_clear(&codec->compressor);
    ashlari_writer_clear(&codec->record);
    ashlari_writer_clear(&codec->scratch);
    ashlari_free(codec->heap, codec, sizeof *codec);
}
