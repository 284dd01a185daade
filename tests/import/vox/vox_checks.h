/* Reading and importing the files that tests build. Calls that take a file free it. */
#ifndef TESTS_IO_VOX_CHECKS_H
#define TESTS_IO_VOX_CHECKS_H

#include "import/vox/vox_builder.h"
#include "support/support.h"

/* A cell, and the material that it should hold. */
typedef struct vox_cell {
    int32_t at[3];
    ashlar_material_id material;
} vox_cell;

ashlar_vox *vox_accept(vox_file *file);
/* Asserts that the file fails with `status` and a message that contains `cause`, having used no
 * more than a megabyte beyond a few times its own size. */
void vox_assert_refused(vox_file *file, ashlar_status status, const char *cause);

/* A world with a background of air. `allocator` may be NULL. */
ashlar_world *vox_create_world(ashlar_up up, const ashlar_allocator *allocator);
/* Imports in an edit of its own, and returns the status of the commit. */
ashlar_status vox_import(ashlar_world *world, const ashlar_vox *vox,
                         const ashlar_vox_import_options *options, ashlar_error *error);

/* Asserts that the world holds these cells and no others. They must lie close together. */
void vox_assert_cells(const ashlar_world *world, const vox_cell *cells, size_t count);
/* Asserts the same of a fresh world with the file imported, and that its bounds are theirs. */
void vox_assert_shows(vox_file *file, ashlar_up up, const vox_cell *cells, size_t count);

#endif
