/* The state of the parser for MagicaVoxel's .vox format.
 *
 * A file is a RIFF-like list of tagged chunks: models, a palette, materials and the nodes of a
 * scene graph. They come in any order, so reading takes two steps. container.c hands each chunk to
 * model.c, palette.c or node.c. Then graph.c flattens the scene graph into a list of instances
 * (scene.h), which import.c writes to a world.
 *
 * A function that takes the reader puts the cause of a failure in `reader->error`, unless it ran
 * out of memory. One that reads a chunk's `content` leaves it to container.c to report an overrun.
 */
#ifndef ASHLARI_IMPORT_VOX_READER_H
#define ASHLARI_IMPORT_VOX_READER_H

#include "import/vox/cursor.h"
#include "import/vox/scene.h"

enum { ASHLARI_VOX_NONE = -1 };

/* A transform, group or shape, as it is in the first frame. */
typedef struct ashlari_vox_node {
    ashlari_vox_transform transform;
    ashlari_vox_cursor children; /* Their ids, still in the file. */
    int32_t id;
    int32_t layer; /* Or ASHLARI_VOX_NONE. */
    int32_t model; /* Or ASHLARI_VOX_NONE. */
    bool hidden;
    bool on_path; /* It is an ancestor of the node being visited. This detects cycles. */
} ashlari_vox_node;

typedef struct ashlari_vox_reader {
    ashlar_vox *vox;
    ashlar_error *error;
    bool has_size;
    int32_t size[3];             /* From the last SIZE chunk. */
    ashlari_array nodes;         /* ashlari_vox_node, in file order. */
    ashlari_array node_numbers;  /* uint32_t by id: one more than its index in `nodes`, or 0. */
    ashlari_array hidden_layers; /* bool by id. */
    /* By colour: a MATL chunk has described it, and that overrides a MATT chunk. */
    bool has_material[ASHLAR_VOX_COLORS];
} ashlari_vox_reader;

#endif
