/* Draws a snapshot's meshes, the props and the sky. */
#ifndef SANDBOX_ENGINE_RENDERER_H
#define SANDBOX_ENGINE_RENDERER_H

#include "sandbox/engine/meshes.h"
#include "sandbox/engine/view.h"

enum {
    CLEAR_COLOR = 0xFF00FF, /* Magenta, which nothing else is, so that holes show. */
    PALETTE_SIZE = 512      /* Material ids lie below this. */
};

/* Its OpenGL objects are freed with the context. */
typedef struct renderer {
    meshes meshes;
    GLuint block_programs[PART_COUNT];
    GLuint prop_program, sky_program;
    GLuint no_vertices;
    GLuint palette;     /* The colour of each material. */
    GLuint texture_ids; /* The id for each material and face. */
    GLuint biomes;
    uint64_t palette_version;
    uint32_t biomes_version;
    size_t triangles_drawn;
} renderer;

bool renderer_open(renderer *r, ashlar_buffer_format format, ashlar_error *error);

/* Uploads all meshes again in another format. `flags` are those of ashlar_buffers. */
bool renderer_set_format(renderer *r, ashlar_buffer_format format, uint32_t flags,
                         ashlar_error *error);

/* Makes `snapshot` the one that is drawn. */
bool renderer_sync(renderer *r, const ashlar_snapshot *snapshot, ashlar_error *error);

bool renderer_draw(renderer *r, const view *v, int width, int height, ashlar_error *error);

void renderer_close(renderer *r);

#endif
