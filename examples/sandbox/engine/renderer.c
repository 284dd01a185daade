#include "sandbox/engine/renderer.h"

#include "sandbox/engine/shaders.h"

#include <stdlib.h>
#include <string.h>

static const float ZOOM = 1.5F; /* The cotangent of half the vertical field of view. */

typedef struct camera {
    const view *view;
    float basis[3][3]; /* Right, up and forward. */
    float zoom[2];
} camera;

bool renderer_open(renderer *r, ashlar_error *error) {
    *r = (renderer){.palette_version = UINT64_MAX};
    glGenVertexArrays(1, &r->no_vertices);
    glGenTextures(1, &r->palette);
    return gl_make_program(PRELUDE, BLOCK_VERTEX, BLOCK_FRAGMENT, &r->block_program, error) &&
           gl_make_program(PRELUDE, PROP_VERTEX, PROP_FRAGMENT, &r->prop_program, error) &&
           gl_make_program(PRELUDE, SKY_VERTEX, SKY_FRAGMENT, &r->sky_program, error);
}

static void upload_palette(const renderer *r, const ashlar_snapshot *snapshot) {
    uint8_t colors[PALETTE_SIZE][4] = {{0}};
    for (int id = 1; id < PALETTE_SIZE; id++) {
        ashlar_material material = {.struct_size = sizeof material};
        ashlar_snapshot_get_material(snapshot, (ashlar_material_id)id, &material);
        memcpy(colors[id], material.color, sizeof material.color);
    }
    glBindTexture(GL_TEXTURE_2D, r->palette);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, PALETTE_SIZE, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, colors);
}

bool renderer_sync(renderer *r, const ashlar_snapshot *snapshot, ashlar_error *error) {
    ashlar_snapshot_info info = {.struct_size = sizeof info};
    ashlar_snapshot_get_info(snapshot, &info);
    if (info.rules_version != r->palette_version) upload_palette(r, snapshot);
    r->palette_version = info.rules_version;
    return meshes_sync(&r->meshes, snapshot, error);
}

static camera aim(const view *v, int width, int height) {
    const double quarter = acos(0);
    double axes[3][3];
    direction_of(v->yaw + quarter, 0, axes[0]);
    direction_of(v->yaw, v->pitch + quarter, axes[1]);
    direction_of(v->yaw, v->pitch, axes[2]);
    camera c = {.view = v, .zoom = {ZOOM * (float)height / (float)width, ZOOM}};
    for (int i = 0; i < 9; i++) c.basis[i / 3][i % 3] = (float)axes[i / 3][i % 3];
    return c;
}

/* The distance from the eye to a mesh's centre, or infinity if the mesh is outside the frustum. */
static double distance_in_view(const camera *c, const gpu_mesh *mesh) {
    double middle[3];
    double half[3];
    for (int axis = 0; axis < 3; axis++) {
        const double low = mesh->layout.bounds_min[axis];
        half[axis] = (mesh->layout.bounds_max[axis] - low) / 2;
        middle[axis] = mesh->origin[axis] + low + half[axis] - c->view->eye[axis];
    }
    for (int side = 0; side < 4; side++) {
        const float slope = side % 2 ? c->zoom[side / 2] : -c->zoom[side / 2];
        double inside = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double normal = c->basis[2][axis] + slope * c->basis[side / 2][axis];
            inside += normal * middle[axis] + fabs(normal) * half[axis];
        }
        if (inside < -0.01) return INFINITY;
    }
    return hypot(hypot(middle[0], middle[1]), middle[2]);
}

static int compare_distances(const void *a, const void *b) {
    const double first = ((const gpu_mesh *)a)->distance;
    const double second = ((const gpu_mesh *)b)->distance;
    return (first > second) - (first < second);
}

/* Puts the meshes that are in view first, from near to far, and counts them. */
static size_t sort_meshes(meshes *m, const camera *c) {
    size_t in_view = 0;
    for (size_t i = 0; i < m->count; i++) {
        m->items[i].distance = distance_in_view(c, &m->items[i]);
        in_view += m->items[i].distance < INFINITY;
    }
    if (m->count > 0) qsort(m->items, m->count, sizeof *m->items, compare_distances);
    return in_view;
}

static void use_program(GLuint program, const camera *c) {
    glUseProgram(program);
    glUniformMatrix3fv(glGetUniformLocation(program, "basis"), 1, GL_FALSE, c->basis[0]);
    glUniform2fv(glGetUniformLocation(program, "zoom"), 1, c->zoom);
    glUniform3f(glGetUniformLocation(program, "fog"), (float)c->view->distance, c->view->darkness,
                c->view->submerged);
}

/* Camera-relative rendering: positions are subtracted as doubles, so the picture does not jitter
 * far from the origin. */
static void set_difference(GLint uniform, const double a[3], const double b[3]) {
    glUniform3f(uniform, (float)(a[0] - b[0]), (float)(a[1] - b[1]), (float)(a[2] - b[2]));
}

/* Draws either the opaque and cut-out passes from near to far, or the two blended passes from far
 * to near. */
static void draw_blocks(renderer *r, const camera *c, size_t in_view, bool blended) {
    static const float tints[3][4] = {{0}, {1, 0.5F, 0, 0.3F}, {0.4F, 0, 1, 0.3F}};
    const double *eye = c->view->eye;
    const double cell[3] = {floor(eye[0]), floor(eye[1]), floor(eye[2])};
    use_program(r->block_program, c);
    set_difference(glGetUniformLocation(r->block_program, "eye"), eye, cell);
    const GLint origin = glGetUniformLocation(r->block_program, "origin");
    const GLint tint = glGetUniformLocation(r->block_program, "tint");
    for (size_t i = 0; i < in_view; i++) {
        const gpu_mesh *mesh = &r->meshes.items[blended ? in_view - 1 - i : i];
        const uint32_t *starts =
            &mesh->layout.index_starts[blended ? ASHLAR_PASS_TRANSLUCENT : ASHLAR_PASS_OPAQUE];
        const uint32_t count = starts[2] - starts[0];
        if (count == 0) continue;
        set_difference(origin, (double[]){mesh->origin[0], mesh->origin[1], mesh->origin[2]}, cell);
        glUniform4fv(tint, 1, tints[c->view->tint_lods ? mesh->lod % 3 : 0]);
        glBindVertexArray(mesh->vertex_array);
        glDrawElements(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_INT,
                       gl_offset(starts[0] * sizeof(uint32_t)));
        r->triangles_drawn += count / 3;
    }
}

static void draw_props(const renderer *r, const camera *c) {
    const GLuint program = r->prop_program;
    use_program(program, c);
    for (const prop *p = c->view->props; p < c->view->props + c->view->prop_count; p++) {
        set_difference(glGetUniformLocation(program, "center"), p->center, c->view->eye);
        glUniform3fv(glGetUniformLocation(program, "half_extents"), 1, p->half_extents);
        glUniform1f(glGetUniformLocation(program, "yaw"), p->yaw);
        glUniform4fv(glGetUniformLocation(program, "color"), 1, p->color);
        glDrawArrays(GL_TRIANGLES, 0, 36);
    }
}

void renderer_draw(renderer *r, const view *v, int width, int height) {
    const camera c = aim(v, width, height);
    const size_t in_view = sort_meshes(&r->meshes, &c);
    r->triangles_drawn = 0;
    glViewport(0, 0, width, height);
    glClearColor((CLEAR_COLOR >> 16) / 255.0F, (CLEAR_COLOR >> 8 & 255) / 255.0F,
                 (CLEAR_COLOR & 255) / 255.0F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glEnable(GL_CULL_FACE);
    glDisable(GL_BLEND);
    draw_blocks(r, &c, in_view, false);

    glBindVertexArray(r->no_vertices);
    use_program(r->sky_program, &c);
    if (!v->no_sky) glDrawArrays(GL_TRIANGLES, 0, 3);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    draw_props(r, &c);

    /* From under water, the surface is seen from behind. */
    if (v->submerged) glDisable(GL_CULL_FACE);
    glDepthMask(GL_FALSE);
    draw_blocks(r, &c, in_view, true);
    glDepthMask(GL_TRUE);
}

void renderer_close(renderer *r) {
    meshes_clear(&r->meshes);
}
