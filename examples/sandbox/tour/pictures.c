/* The tour's screenshots, and its checks of pixels. */
#include "sandbox/tour/tour.h"

#include "sandbox/engine/vertex_input.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_picture(tour *t, picture *out_picture) {
    int width, height;
    SDL_GL_GetDrawableSize(t->app.window.handle, &width, &height);
    if (!picture_create(width, height, out_picture, &t->error)) return false;
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    for (int y = 0; y < height; y++) {
        glReadPixels(0, height - 1 - y, width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     out_picture->pixels + y * out_picture->stride);
    }
    const GLenum failure = glGetError();
    return failure == GL_NO_ERROR || FAIL(&t->error, "OpenGL error 0x%x", failure);
}

static bool save_picture(tour *t, const picture *p, const char *name) {
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%s.png", t->directory, name);
    return picture_save(p, path, &t->error);
}

static void hide_nearest_mesh(renderer *r) {
    memset(r->meshes.items[0].index_starts, 0, sizeof r->meshes.items[0].index_starts);
}

bool tour_draw_meshes(tour *t, picture *out_picture) {
    view *v = &t->app.view;
    v->prop_count = 0;
    v->no_sky = true;
    const bool drawn = app_draw_world(&t->app, &t->error) && read_picture(t, out_picture);
    v->no_sky = false;
    return drawn;
}

bool tour_check_picture(tour *t) {
    if (tour_has_fault(t, FAULT_HOLE)) hide_nearest_mesh(&t->app.renderer);
    if (tour_has_fault(t, FAULT_CRACK) && !t->app.renderer.meshes.flags &&
        !renderer_set_format(&t->app.renderer, t->options.format, ASHLAR_BUFFERS_EXACT, &t->error))
        return false;
    const view *v = &t->app.view;
    picture p = {0};
    bool passed = tour_draw_meshes(t, &p);
    int clear = 0;
    for (int i = 0; passed && i < p.width * p.height; i++) {
        const unsigned char *rgb = p.pixels + 3 * i;
        clear += (rgb[0] << 16 | rgb[1] << 8 | rgb[2]) == CLEAR_COLOR;
    }
    t->checked_frames++;
    if (clear > 0) {
        passed = save_picture(t, &p, "failure") &&
                 FAIL(&t->error, "%d pixels of the clear colour at (%g, %g, %g): see failure.png",
                      clear, v->eye[0], v->eye[1], v->eye[2]);
    }
    free(p.pixels);
    return passed;
}

bool tour_photograph(tour *t, const char *name) {
    if (!app_draw_world(&t->app, &t->error)) return false;
    if (!t->app.hide_metrics) app_draw_hud(&t->app);
    picture p;
    const bool saved = read_picture(t, &p) && save_picture(t, &p, name);
    free(p.pixels);
    return saved;
}

bool tour_photograph_from(tour *t, const char *name, const double eye[3], double yaw,
                          double pitch) {
    view *v = &t->app.view;
    for (int axis = 0; axis < 3; axis++) v->eye[axis] = eye[axis];
    v->yaw = yaw;
    v->pitch = pitch;
    return tour_photograph(t, name);
}

/* Quads must not grow here, since the GLSL grows them by another amount than wide vertices have. */
static bool draw_in_format(tour *t, ashlar_buffer_format format, picture *out_picture) {
    return renderer_set_format(&t->app.renderer, format, ASHLAR_BUFFERS_EXACT, &t->error) &&
           app_draw_world(&t->app, &t->error) && read_picture(t, out_picture) &&
           tour_expect(t, t->app.renderer.triangles_drawn > 0, "the view has meshes");
}

bool tour_compare_formats(tour *t) {
    picture wide = {0};
    bool passed = draw_in_format(t, ASHLAR_BUFFERS_WIDE, &wide);
    for (ashlar_buffer_format format = 1; format < FORMAT_COUNT && passed; format++) {
        const char *name = vertex_input_name(format);
        picture p = {0};
        passed = draw_in_format(t, format, &p);
        if (passed && memcmp(p.pixels, wide.pixels, (size_t)p.height * (size_t)p.stride) != 0) {
            passed = save_picture(t, &wide, "wide") && save_picture(t, &p, name) &&
                     FAIL(&t->error, "two formats draw differently: see wide.png and %s.png", name);
        }
        free(p.pixels);
    }
    free(wide.pixels);
    return passed && renderer_set_format(&t->app.renderer, t->options.format, 0, &t->error);
}
