/* Flattening the scene graph into instances. */
#ifndef ASHLARI_IMPORT_VOX_GRAPH_H
#define ASHLARI_IMPORT_VOX_GRAPH_H

#include "import/vox/reader.h"

/* Validates the graph, and gives the scene its instances, bounds and used colours. */
ashlar_status ashlari_vox_flatten(ashlari_vox_reader *reader);

#endif
