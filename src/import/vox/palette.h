/* Colours: the default palette, RGBA chunks, and glass from MATL and the older MATT chunks. */
#ifndef ASHLARI_IMPORT_VOX_PALETTE_H
#define ASHLARI_IMPORT_VOX_PALETTE_H

#include "import/vox/reader.h"

ashlar_status ashlari_vox_read_palette(ashlari_vox_reader *reader, ashlari_vox_cursor *content);
ashlar_status ashlari_vox_read_material(ashlari_vox_reader *reader, ashlari_vox_cursor *content);
ashlar_status ashlari_vox_read_old_material(ashlari_vox_reader *reader,
                                            ashlari_vox_cursor *content);

void ashlari_vox_set_default_palette(ashlar_vox *vox);

/* Describes `color` as a material whose name ends in `number`. */
void ashlari_vox_describe_color(ashlari_vox_color color, uint32_t number,
                                ashlar_material *out_material);

#endif
