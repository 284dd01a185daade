/* Stands in for model_scene.c where Assimp or ICU was not found. */
#include "demo/model_scene.h"

bool model_scene_build(ashlar_edit *edit, const options *o, ashlar_error *error) {
    (void)edit;
    return FAIL(error,
                "%s: this demo was built without meshes, which need Assimp and ICU "
                "(Debian: libassimp-dev libicu-dev)",
                o->scene_path);
}
