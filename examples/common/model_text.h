/* Decoding the text of an OBJ, STL or PLY file for Assimp, which takes only plain ASCII. */
#ifndef EXAMPLES_COMMON_MODEL_TEXT_H
#define EXAMPLES_COMMON_MODEL_TEXT_H

#include "common/file.h"
#include "common/output.h"

/* Whether the file needs model_text_decode(): OBJ, PLY or text STL. `extension` begins with its
 * dot. */
bool model_has_text(const file_bytes *bytes, const char *extension);

/* Appends the file's words to `out`, in lower case and one space apart, without comments or empty
 * lines. Rejects what Assimp would silently misread: a vertex with too few numbers, or a truncated
 * file. The data of a binary PLY file is copied unchanged. */
bool model_text_decode(const file_bytes *bytes, const char *extension, output *out,
                       ashlar_error *error);

#endif
