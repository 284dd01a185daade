/* Decoding the text of an OBJ, STL or PLY file for Assimp, which takes only plain ASCII. */
#ifndef EXAMPLES_COMMON_MODEL_TEXT_H
#define EXAMPLES_COMMON_MODEL_TEXT_H

#include "common/file.h"
#include "common/output.h"

/* Whether it is one of those formats, other than binary STL. `extension` begins with its dot. */
bool model_has_text(const file_bytes *bytes, const char *extension);

/* Appends the file's words, in lower case and one space apart, without comments or empty lines.
 * Refuses what Assimp would misread in silence: a short vertex, or a file that is cut off.
 * The data of a binary PLY file is copied as it is. */
bool model_text_decode(const file_bytes *bytes, const char *extension, output *out,
                       ashlar_error *error);

#endif
