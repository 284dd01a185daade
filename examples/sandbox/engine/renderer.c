#include "sandbox/engine/renderer.h"

#include "sandbox/engine/vertex_input.h"

#include <stdlib.h>
#include <string.h>

static const float ZOOM = 1.5F; /* The cotangent of half the vertical field of view. */

typedef struct camera {
    const view *view;
    float basis[3][3]; /* Right, up and forward. */
    float zoom[2];
} camera;

/* Texture unit 0 has the pulled quads of the mesh that is being drawn. */
enum { PALETTE_UNIT = 1, TEXTURE_IDS_UNIT = 2, BIOMES_UNIT = 3 };

static bool make_block_program(ashlar_buffer_format format, GLuint *program, ashlar_error *error) {
    glDeleteProgram(*program);
    if (!gl_make_program(SHADER(VERTEX_INPUT(format), PRELUDE_GLSL, BLOCK_VERT),
                         SHADER(PRELUDE_GLSL, TEXTURES_GLSL, BLOCK_FRAG), program, error))
        return false;
    glUseProgram(*program);
    glUniform1i(glGetUniformLocation(*program, "palette"), PALETTE_UNIT);
    glUniform1i(glGetUniformLocation(*program, "texture_ids"), TEXTURE_IDS_UNIT);
    glUniform1i(glGetUniformLocation(*program, "biomes"), BIOMES_UNIT);
    return true;
}

bool renderer_open(renderer *r, ashlar_buffer_format format, ashlar_error *error) {
    *r = (renderer){.meshes = {.format = format}, .palette_version = UINT64_MAX};
    glGenVertexArrays(1, &r->no_vertices);
    glGenTextures(1, &r->palette);
    glGenTextures(1, &r->texture_ids);
    glGenTextures(1, &r->biomes);
    return make_block_program(ASHLAR_BUFFERS_WIDE, &r->block_programs[WIDE_PART], error) &&
           make_block_program(format, &r->block_programs[COMPACT_PART], error) &&
           gl_make_program(SHADER(PRELUDE_GLSL, PROP_VERT), SHADER(PRELUDE_GLSL, PROP_FRAG),
                           &r->prop_program, error) &&
           gl_make_program(SHADER(PRELUDE_GLSL, SKY_VERT), SHADER(PRELUDE_GLSL, SKY_FRAG),
                           &r->sky_program, error);
}

bool renderer_set_format(renderer *r, ashlar_buffer_format format, uint32_t flags,
                         ashlar_error *error) {
    meshes old = r->meshes;
    r->meshes = (meshes){.format = format, .flags = flags};
    const bool done = make_block_program(format, &r->block_programs[COMPACT_PART], error) &&
                      meshes_sync(&r->meshes, old.shown, error);
    meshes_clear(&old);
    return done;
}

/* Leaves a table bound to its texture unit, where it stays. */
static void bind_table(GLenum unit, GLuint texture, GLint filter) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
}

static void upload_palette(const renderer *r, const ashlar_snapshot *snapshot) {
    uint8_t colors[PALETTE_SIZE][4] = {{0}};
    uint32_t texture_ids[PALETTE_SIZE][6] = {{0}};
    for (int id = 1; id < PALETTE_SIZE; id++) {
        ashlar_material material = {.struct_size = sizeof material};
        ashlar_snapshot_get_material(snapshot, (ashlar_material_id)id, &material);
        memcpy(colors[id], material.color, sizeof material.color);
        memcpy(texture_ids[id], material.textures, sizeof material.textures);
    }
    bind_table(PALETTE_UNIT, r->palette, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, PALETTE_SIZE, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, colors);
    bind_table(TEXTURE_IDS_UNIT, r->texture_ids, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32UI, 6, PALETTE_SIZE, 0, GL_RED_INTEGER, GL_UNSIGNED_INT,
                 texture_ids);
    glActiveTexture(GL_TEXTURE0);
}

static void upload_biomes(renderer *r, const biome_map *map) {
    bind_table(BIOMES_UNIT, r->biomes, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, BIOME_MAP_SIZE, BIOME_MAP_SIZE, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, map->tints);
    glActiveTexture(GL_TEXTURE0);
    r->biomes_version = map->version;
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
    glUniform3fv(glGetUniformLocation(program, "sun"), 1, c->view->sun);
    glUniform1f(glGetUniformLocation(program, "fog_distance"), (float)c->view->distance);
    glUniform1f(glGetUniformLocation(program, "darkness"), c->view->darkness);
    glUniform1f(glGetUniformLocation(program, "submerged"), c->view->submerged);
}

/* Camera-relative rendering: positions are subtracted as doubles, so the picture does not jitter
 * far from the origin. */
static void set_difference(GLint uniform, const double a[3], const double b[3]) {
    glUniform3f(uniform, (float)(a[0] - b[0]), (float)(a[1] - b[1]), (float)(a[2] - b[2]));
}

/* A block program, and the uniforms that change from one mesh to the next. */
typedef struct block_program {
    GLuint name;
    GLint origin, lod_tint, encoding;
} block_program;

static block_program prepare_blocks(GLuint program, const camera *c) {
    const double *eye = c->view->eye;
    const double cell[3] = {floor(eye[0]), floor(eye[1]), floor(eye[2])};
    use_program(program, c);
    set_difference(glGetUniformLocation(program, "eye"), eye, cell);
    const double scale = 1.0 / (BIOME_MAP_SIZE * BIOME_SPACING);
    glUniform1f(glGetUniformLocation(program, "biome_scale"), (float)scale);
    glUniform2f(glGetUniformLocation(program, "biome_offset"), (float)fmod(eye[0] * scale, 1),
                (float)fmod(eye[2] * scale, 1));
    return (block_program){program, glGetUniformLocation(program, "origin"),
                           glGetUniformLocation(program, "lod_tint"),
                           glGetUniformLocation(program, "encoding")};
}

/* Draws `pass` and the next of one part of a mesh. */
static void draw_part(renderer *r, const view *v, const block_program *program,
                      const gpu_mesh *mesh, mesh_part part, ashlar_pass pass) {
    static const float tints[3][4] = {{0}, {1, 0.5F, 0, 0.3F}, {0.4F, 0, 1, 0.3F}};
    if (mesh->index_starts[part][pass] == mesh->index_starts[part][pass + 2]) return;
    const double cell[3] = {floor(v->eye[0]), floor(v->eye[1]), floor(v->eye[2])};
    glUseProgram(program->name);
    set_difference(program->origin, (double[]){mesh->origin[0], mesh->origin[1], mesh->origin[2]},
                   cell);
    glUniform4fv(program->lod_tint, 1, tints[v->tint_lods ? mesh->lod % 3 : 0]);
    r->triangles_drawn += meshes_draw(&r->meshes, mesh, part, pass, 2, program->encoding);
}

/* The opaque and cut-out passes, from near to far. */
static void draw_solid(renderer *r, const camera *c, size_t in_view) {
    for (int part = PART_COUNT - 1; part >= 0; part--) {
        const block_program program = prepare_blocks(r->block_programs[part], c);
        for (size_t i = 0; i < in_view; i++)
            draw_part(r, c->view, &program, &r->meshes.items[i], (mesh_part)part,
                      ASHLAR_PASS_OPAQUE);
    }
}

/* From far to near, and each mesh whole: a far lake's wide part must not cover a near window. */
static void draw_blended(renderer *r, const camera *c, size_t in_view) {
    const block_program programs[PART_COUNT] = {prepare_blocks(r->block_programs[WIDE_PART], c),
                                                prepare_blocks(r->block_programs[COMPACT_PART], c)};
    for (size_t i = in_view; i-- > 0;) {
        for (int part = 0; part < PART_COUNT; part++)
            draw_part(r, c->view, &programs[part], &r->meshes.items[i], (mesh_part)part,
                      ASHLAR_PASS_TRANSLUCENT);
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
        glUniform4fv(glGetUniformLocation(program, "light"), 1, p->light);
        glDrawArrays(GL_TRIANGLES, 0, 36);
    }
}

bool renderer_draw(renderer *r, const view *v, int width, int height, ashlar_error *error) {
    const camera c = aim(v, width, height);
    const size_t in_view = sort_meshes(&r->meshes, &c);
    for (size_t i = 0; i < in_view; i++) {
        if (!meshes_sort(&r->meshes, &r->meshes.items[i], v->eye, error)) return false;
    }
    if (v->biomes.version != r->biomes_version) upload_biomes(r, &v->biomes);
    r->triangles_drawn = 0;
    glViewport(0, 0, width, height);
    glClearColor((CLEAR_COLOR >> 16) / 255.0F, (CLEAR_COLOR >> 8 & 255) / 255.0F,
                 (CLEAR_COLOR & 255) / 255.0F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glEnable(GL_CULL_FACE);
    glDisable(GL_BLEND);
    draw_solid(r, &c, in_view);

    glBindVertexArray(r->no_vertices);
    use_program(r->sky_program, &c);
    if (!v->no_sky) glDrawArrays(GL_TRIANGLES, 0, 3);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    draw_props(r, &c);

    /* From under water, the surface is seen from behind. */
    if (v->submerged) glDisable(GL_CULL_FACE);
    glDepthMask(GL_FALSE);
    draw_blended(r, &c, in_view);
    glDepthMask(GL_TRUE);
    return true;
}

void renderer_close(renderer *r) {
    meshes_clear(&r->meshes);
}
