/* Reading a .vox file. Chunks come in any order, so all are read before the graph is walked. */
#ifndef ASHLARI_IMPORT_VOX_READER_H
#define ASHLARI_IMPORT_VOX_READER_H

#include "import/vox/cursor.h"
#include "import/vox/scene.h"

enum { ASHLARI_VOX_NONE = -1 };

/* A transform, group or shape, as it stands at the first frame. */
typedef struct ashlari_vox_node {
    ashlari_vox_transform transform;
    ashlari_vox_cursor children; /* Their ids, still in the file. */
    int32_t id;
    int32_t layer; /* Or ASHLARI_VOX_NONE. */
    int32_t model; /* Or ASHLARI_VOX_NONE. */
    bool hidden;
    bool on_path; /* The walk is below it. */
} ashlari_vox_node;

typedef struct ashlari_vox_reader {
    ashlar_vox *vox;
    ashlar_error *error;
    bool has_size;
    int32_t size[3];             /* From the last SIZE chunk. */
    ashlari_array nodes;         /* ashlari_vox_node, in file order. */
    ashlari_array node_numbers;  /* uint32_t by id: one more than its index in `nodes`, or 0. */
    ashlari_array hidden_layers; /* bool by id. */
    /* By colour: a MATL chunk has described it, and that outranks a MATT chunk. */
    bool has_material[ASHLAR_VOX_COLORS];
} ashlari_vox_reader;

/* Everything here names the cause of a failure in `reader->error`, but for a lack of memory. */

/* Reads every chunk of `file`. */
ashlar_status ashlari_vox_read_container(ashlari_vox_reader *reader, ashlari_vox_cursor file);

/* Each reads the content of one kind of chunk. An overrun is for the caller to report. */
ashlar_status ashlari_vox_read_size(ashlari_vox_reader *reader, ashlari_vox_cursor *content);
ashlar_status ashlari_vox_read_voxels(ashlari_vox_reader *reader, ashlari_vox_cursor *content);
ashlar_status ashlari_vox_read_palette(ashlari_vox_reader *reader, ashlari_vox_cursor *content);
ashlar_status ashlari_vox_read_material(ashlari_vox_reader *reader, ashlari_vox_cursor *content);
ashlar_status ashlari_vox_read_old_material(ashlari_vox_reader *reader,
                                            ashlari_vox_cursor *content);
ashlar_status ashlari_vox_read_transform(ashlari_vox_reader *reader, ashlari_vox_cursor *content);
ashlar_status ashlari_vox_read_group(ashlari_vox_reader *reader, ashlari_vox_cursor *content);
ashlar_status ashlari_vox_read_shape(ashlari_vox_reader *reader, ashlari_vox_cursor *content);
ashlar_status ashlari_vox_read_layer(ashlari_vox_reader *reader, ashlari_vox_cursor *content);

/* NULL if no node has this id. */
ashlari_vox_node *ashlari_vox_find_node(const ashlari_vox_reader *reader, int32_t id);
bool ashlari_vox_is_hidden(const ashlari_vox_reader *reader, const ashlari_vox_node *node);

/* Checks the graph, and gives the scene its instances, bounds and colours. */
ashlar_status ashlari_vox_flatten(ashlari_vox_reader *reader);

#endif
