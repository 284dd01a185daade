/* Reading the scene graph's chunks: transforms (nTRN), groups (nGRP), shapes (nSHP) and layers
 * (LAYR). */
#ifndef ASHLARI_IMPORT_VOX_NODE_H
#define ASHLARI_IMPORT_VOX_NODE_H

#include "import/vox/reader.h"

ashlar_status ashlari_vox_read_transform(ashlari_vox_reader *reader, ashlari_vox_cursor *content);
ashlar_status ashlari_vox_read_group(ashlari_vox_reader *reader, ashlari_vox_cursor *content);
ashlar_status ashlari_vox_read_shape(ashlari_vox_reader *reader, ashlari_vox_cursor *content);
ashlar_status ashlari_vox_read_layer(ashlari_vox_reader *reader, ashlari_vox_cursor *content);

/* NULL if no node has this id. */
ashlari_vox_node *ashlari_vox_find_node(const ashlari_vox_reader *reader, int32_t id);

/* Whether the node itself or its layer is hidden. */
bool ashlari_vox_is_hidden(const ashlari_vox_reader *reader, const ashlari_vox_node *node);

#endif
