/* The container: "VOX ", a version, and a MAIN chunk whose children are all the other chunks. */
#include "base/error.h"
#include "io/vox_reader.h"

#include <string.h>

typedef struct chunk {
    char id[5]; /* Printable. */
    ashlari_vox_cursor content;
    uint32_t children_size;
} chunk;

static ashlar_status refuse_teardown(ashlari_vox_reader *reader, ashlari_vox_cursor *content) {
    (void)content;
    return ashlari_fail(reader->error, ASHLAR_ERROR_UNSUPPORTED,
                        "the models are compressed in Teardown's TDCZ chunks");
}

/* Chunks of any other kind are skipped. */
static const struct {
    char id[5];
    ashlar_status (*read)(ashlari_vox_reader *reader, ashlari_vox_cursor *content);
} chunk_kinds[] = {
    {"SIZE", ashlari_vox_read_size},
    {"XYZI", ashlari_vox_read_voxels},
    {"RGBA", ashlari_vox_read_palette},
    {"MATL", ashlari_vox_read_material},
    {"nTRN", ashlari_vox_read_transform},
    {"nGRP", ashlari_vox_read_group},
    {"nSHP", ashlari_vox_read_shape},
    {"LAYR", ashlari_vox_read_layer},
    {"TDCZ", refuse_teardown},
};

/* Stops before the chunk's children. */
static chunk take_chunk(ashlari_vox_cursor *file) {
    chunk next = {.id = "????"};
    const ashlari_vox_cursor id = ashlari_vox_take(file, 4);
    for (size_t i = 0; i < 4 && !id.overrun; i++) {
        if (id.at[i] >= ' ' && id.at[i] <= '~') next.id[i] = (char)id.at[i];
    }
    const uint32_t content_size = (uint32_t)ashlari_vox_take_int(file);
    next.children_size = (uint32_t)ashlari_vox_take_int(file);
    next.content = ashlari_vox_take(file, content_size);
    return next;
}

static ashlar_status read_chunk(ashlari_vox_reader *reader, ashlari_vox_cursor *file,
                                size_t offset) {
    chunk next = take_chunk(file);
    ashlari_vox_take(file, next.children_size);
    if (file->overrun) {
        return ashlari_fail(reader->error, ASHLAR_ERROR_CORRUPT,
                            "truncated: the %s chunk at byte %zu runs past the end of the file",
                            next.id, offset);
    }
    ashlar_status status = ASHLAR_OK;
    for (size_t i = 0; i < sizeof chunk_kinds / sizeof *chunk_kinds; i++) {
        if (strcmp(next.id, chunk_kinds[i].id) == 0) {
            status = chunk_kinds[i].read(reader, &next.content);
        }
    }
    if (!next.content.overrun) return status;
    return ashlari_fail(reader->error, ASHLAR_ERROR_CORRUPT,
                        "the %s chunk at byte %zu is too short for what it says it holds", next.id,
                        offset);
}

static ashlar_status read_header(ashlari_vox_reader *reader, ashlari_vox_cursor *file) {
    ashlar_error *error = reader->error;
    if (file->left == 0) return ashlari_fail(error, ASHLAR_ERROR_CORRUPT, "the file is empty");
    if (memcmp(file->at, "VOX ", file->left < 4 ? file->left : 4) != 0) {
        return ashlari_fail(error, ASHLAR_ERROR_UNSUPPORTED,
                            "not a MagicaVoxel file: it does not begin with \"VOX \"");
    }
    ashlari_vox_take(file, 4);
    reader->vox->version = ashlari_vox_take_int(file);
    const chunk top = take_chunk(file);
    if (file->overrun) {
        return ashlari_fail(error, ASHLAR_ERROR_CORRUPT, "truncated: the file ends in its header");
    }
    if (strcmp(top.id, "MAIN") != 0) {
        return ashlari_fail(error, ASHLAR_ERROR_CORRUPT, "the first chunk is %s, not MAIN", top.id);
    }
    /* A size that is too small loses nothing, since chunks are read to the end of the file. */
    if (top.children_size <= file->left) return ASHLAR_OK;
    return ashlari_fail(error, ASHLAR_ERROR_CORRUPT,
                        "truncated: the MAIN chunk should hold %zu bytes, but %zu follow",
                        (size_t)top.children_size, file->left);
}

ashlar_status ashlari_vox_read_container(ashlari_vox_reader *reader, ashlari_vox_cursor file) {
    const size_t size = file.left;
    if (size > ASHLAR_MAX_VOX_BYTES) {
        return ashlari_fail(reader->error, ASHLAR_ERROR_LIMIT,
                            "the file has %zu bytes; the limit is %d", size, ASHLAR_MAX_VOX_BYTES);
    }
    ASHLARI_TRY(read_header(reader, &file));
    while (file.left) ASHLARI_TRY(read_chunk(reader, &file, size - file.left));
    return ASHLAR_OK;
}
