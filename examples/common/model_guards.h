/* Guards against the files that Assimp 5.2 misreads without an error, or hangs on. */
#ifndef EXAMPLES_COMMON_MODEL_GUARDS_H
#define EXAMPLES_COMMON_MODEL_GUARDS_H

#include "common/file.h"
#include "common/output.h"
#include "common/text.h"

struct aiScene;

/* Before the import. */

/* Copies only the positions and faces of an OBJ file to `out`. */
bool model_filter_obj(text_reader *reader, output *out, ashlar_error *error);
bool model_check_binary_stl(const file_bytes *bytes, ashlar_error *error);
bool model_check_stl_end(const char *text, ashlar_error *error);
/* `data` is a PLY file, text or binary, with a zero byte in it or after it. */
bool model_check_ply_header(const char *data, bool is_binary, ashlar_error *error);

/* After the import: whether `scene` holds all of the text. */

bool model_check_text_stl(const char *text, const struct aiScene *scene, ashlar_error *error);
bool model_check_text_ply(text_reader *reader, const struct aiScene *scene, ashlar_error *error);

#endif
