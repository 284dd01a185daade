#include "demo/draw.h"

#include <stdlib.h>

static const uint8_t OUTLINE[3] = {30, 24, 40};
static const uint8_t LINE[3] = {255, 240, 90};
static const uint8_t END_COLORS[2][3] = {{255, 255, 255}, {240, 50, 110}};
static const double HIDDEN_OPACITY = 0.35;

/* A coverage mask for one colour. Discs are collected in it and then blended once, so that
 * overlapping discs do not darken each other. */
typedef struct layer {
    const picture *target;
    const camera *view;
    float *coverage;
} layer;

static void add_disc(const layer *l, vec3 point, double radius, double opacity) {
    const int width = l->target->width;
    const int height = l->target->height;
    double across;
    double down;
    if (!camera_project(l->view, point, &across, &down)) return;
    const double center[2] = {across * width, down * height};
    const int reach = (int)radius + 2;
    for (int y = (int)center[1] - reach; y <= (int)center[1] + reach; y++) {
        for (int x = (int)center[0] - reach; x <= (int)center[0] + reach; x++) {
            if (x < 0 || y < 0 || x >= width || y >= height) continue;
            const double depth = radius + 0.5 - hypot(x + 0.5 - center[0], y + 0.5 - center[1]);
            float *coverage = &l->coverage[(size_t)y * (size_t)width + (size_t)x];
            *coverage = fmaxf(*coverage, (float)(opacity * fmin(depth, 1)));
        }
    }
}

static void blend(const layer *l, const uint8_t color[3]) {
    float *coverage = l->coverage;
    for (int y = 0; y < l->target->height; y++) {
        uint8_t *pixel = l->target->pixels + (size_t)y * (size_t)l->target->stride;
        for (int x = 0; x < l->target->width; x++, pixel += 3, coverage++) {
            for (int c = 0; c < 3 && *coverage > 0; c++) {
                pixel[c] = (uint8_t)lround(pixel[c] + (double)*coverage * (color[c] - pixel[c]));
            }
            *coverage = 0;
        }
    }
}

static void add_line(const layer *l, vec3 from, vec3 to, double radius, double opacity) {
    const vec3 edge = vec3_subtract(to, from);
    const double depth = vec3_dot(vec3_subtract(from, l->view->eye), l->view->forward);
    const double view_height = 2 * depth * sqrt(vec3_dot(l->view->up, l->view->up));
    const double pixels = sqrt(vec3_dot(edge, edge)) / view_height * l->target->height;
    const int discs = 1 + (int)fmin(fmax(2 * pixels, 0), l->target->width);
    for (int i = 1; i <= discs; i++) {
        add_disc(l, vec3_step(from, edge, (double)i / discs), radius, opacity);
    }
}

/* A trail point with its height averaged over its neighbours, so that steps look like a slope. */
static vec3 smoothed(const trail *t, size_t index) {
    size_t reach = 4;
    if (reach > index) reach = index;
    if (reach > t->count - 1 - index) reach = t->count - 1 - index;
    vec3 mean = t->points[index];
    mean.y = 0;
    for (size_t i = index - reach; i <= index + reach; i++) mean.y += t->points[i].y;
    mean.y /= (double)(2 * reach + 1);
    return mean;
}

bool draw_trail(const trail *t, const route *r, const walker *w, const ashlar_snapshot *snapshot,
                const camera *view, const picture *target, ashlar_error *error) {
    const layer l = {target, view,
                     calloc((size_t)target->width * (size_t)target->height, sizeof(float))};
    if (!l.coverage) return FAIL(error, "out of memory");
    const double line_radius = target->width / 500.0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 1; i < t->count; i++) {
            const vec3 head = vec3_add(t->points[i], (vec3){0, w->profile.height, 0});
            add_line(&l, smoothed(t, i - 1), smoothed(t, i), pass ? line_radius : 1.7 * line_radius,
                     camera_sees(view, snapshot, head) ? 1 : HIDDEN_OPACITY);
        }
        blend(&l, pass ? LINE : OUTLINE);
    }
    for (int end = 0; end < 2; end++) {
        add_disc(&l, vec3_from(r->ends[end]), 4 * line_radius, 1);
        blend(&l, OUTLINE);
        add_disc(&l, vec3_from(r->ends[end]), 3.1 * line_radius, 1);
        blend(&l, END_COLORS[end]);
    }
    free(l.coverage);
    return true;
}
