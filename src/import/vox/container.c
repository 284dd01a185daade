/* The container: "VOX ", a version, and a MAIN chunk whose children are all the other chunks. */
#include "import/vox/container.h"

#include "base/error.h"
#include "import/vox/model.h"
#include "import/vox/node.h"
#include "import/vox/palette.h"

#include <string.h>

typedef struct chunk {
    char id[5]; /* With "?" for unprintable bytes, as it appears in messages. */
    ashlari_vox_cursor content;
    uint32_t children_size;
} chunk;

typedef ashlar_status chunk_reader(ashlari_vox_reader *reader, ashlari_vox_cursor *content);

static ashlar_status refuse_teardown(ashlari_vox_reader *reader, ashlari_vox_cursor *content) {
    (void)content;
    return ashlari_fail(reader->error, ASHLAR_ERROR_UNSUPPORTED,
                        "the models are compressed in Teardown's TDCZ chunks");
}

/* Chunks of any other kind are skipped. */
static const struct {
    char id[5];
    chunk_reader *read;
} chunk_kinds[] = {
    {"SIZE", ashlari_vox_read_size},         {"XYZI", ashlari_vox_read_voxels},
    {"RGBA", ashlari_vox_read_palette},      {"MATL", ashlari_vox_read_material},
    {"MATT", ashlari_vox_read_old_material}, {"nTRN", ashlari_vox_read_transform},
    {"nGRP", ashlari_vox_read_group},        {"nSHP", ashlari_vox_read_shape},
    {"LAYR", ashlari_vox_read_layer},        {"TDCZ", refuse_teardown},
};

/* NULL for a kind that is skipped. */
static chunk_reader *find_reader(const char *id) {
    for (size_t i = 0; i < sizeof chunk_kinds / sizeof *chunk_kinds; i++) {
        if (strcmp(id, chunk_kinds[i].id) == 0) return chunk_kinds[i].read;
    }
    return NULL;
}

/* Reads a chunk's header and content, but not its children. */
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
    chunk_reader *read = find_reader(next.id);
    const ashlar_status status = read ? read(reader, &next.content) : ASHLAR_OK;
    if (!next.content.overrun) return status;
    return ashlari_fail(reader->error, ASHLAR_ERROR_CORRUPT,
                        "the %s chunk at byte %zu is too short for what it says it holds", next.id,
                        offset);
}

static ashlar_status read_header(ashlari_vox_reader *reader, ashlari_vox_cursor *file,
                                 size_t *out_main_size) {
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
    *out_main_size = top.children_size;
    if (top.children_size <= file->left) return ASHLAR_OK;
    return ashlari_fail(error, ASHLAR_ERROR_CORRUPT,
                        "truncated: the MAIN chunk should hold %zu bytes, but %zu follow",
                        (size_t)top.children_size, file->left);
}

/* Whether the rest of the file, `read` bytes into MAIN's children, is padding or other stray bytes.
 * Some exporters give MAIN too small a size, so whole chunks beyond it still count. In such a file,
 * a broken chunk of a known kind means that the file was cut short. */
static bool is_trailer(ashlari_vox_cursor rest, size_t read, size_t main_size) {
    if (read < main_size) return false;
    const chunk next = take_chunk(&rest);
    ashlari_vox_take(&rest, next.children_size);
    const bool size_is_right = read == main_size && main_size > 0;
    return rest.overrun && (size_is_right || !find_reader(next.id));
}

ashlar_status ashlari_vox_read_container(ashlari_vox_reader *reader, ashlari_vox_cursor file) {
    const size_t size = file.left;
    if (size > ASHLAR_MAX_VOX_BYTES) {
        return ashlari_fail(reader->error, ASHLAR_ERROR_LIMIT,
                            "the file has %zu bytes; the limit is %d", size, ASHLAR_MAX_VOX_BYTES);
    }
    size_t main_size = 0;
    ASHLARI_TRY(read_header(reader, &file, &main_size));
    ASHLARI_ASSERT(!file.overrun && main_size <= file.left);
    const size_t after_header = file.left;
    while (file.left && !is_trailer(file, after_header - file.left, main_size)) {
        ASHLARI_TRY(read_chunk(reader, &file, size - file.left));
    }
    return ASHLAR_OK;
}
