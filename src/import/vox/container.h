/* Reading a .vox file's header and its list of chunks. */
#ifndef ASHLARI_IMPORT_VOX_CONTAINER_H
#define ASHLARI_IMPORT_VOX_CONTAINER_H

#include "import/vox/reader.h"

ashlar_status ashlari_vox_read_container(ashlari_vox_reader *reader, ashlari_vox_cursor file);

#endif
