/* Reading models: a SIZE chunk, and the XYZI chunk that follows it. */
#ifndef ASHLARI_IMPORT_VOX_MODEL_H
#define ASHLARI_IMPORT_VOX_MODEL_H

#include "import/vox/reader.h"

ashlar_status ashlari_vox_read_size(ashlari_vox_reader *reader, ashlari_vox_cursor *content);
ashlar_status ashlari_vox_read_voxels(ashlari_vox_reader *reader, ashlari_vox_cursor *content);

#endif
