/* A small ray tracer. Samples are traced in batches, because batched raycasts are fastest. Each
 * batch has three stages: primary rays, rays that continue behind glass, and shadow rays. */
#include "demo/render.h"

#include "demo/scene.h"

#include <stdlib.h>

enum { SAMPLES_PER_PIXEL = 4, BATCH_PIXELS = 256, BATCH = SAMPLES_PER_PIXEL * BATCH_PIXELS };

/* Rotated-grid supersampling, which is best for vertical and horizontal edges. */
static const double sample_offsets[SAMPLES_PER_PIXEL][2] = {
    {0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}};

/* Colours are linear. */
static const vec3 TO_SUN = {-0.42, 0.68, 0.60};
static const vec3 SUNLIGHT = {1.05, 0.93, 0.74};
static const vec3 SKYLIGHT = {0.36, 0.43, 0.56};
static const vec3 GROUND_LIGHT = {0.30, 0.27, 0.25};
static const vec3 HIGH_SKY = {0.20, 0.42, 0.80};
static const vec3 LOW_SKY = {0.86, 0.88, 0.90};

typedef struct surface {
    vec3 color;
    double opacity;
    bool glass;
} surface;

typedef struct sample {
    ashlar_ray ray;
    ashlar_ray_hit hit; /* The first thing that is not glass. */
    vec3 glow;          /* The light that glass in front of the hit adds. */
    vec3 filter;        /* The fraction of light that the glass lets through. */
    vec3 shaded;        /* The colour of the hit point in shadow. */
    vec3 sunlit;        /* The colour that direct sunlight adds. */
} sample;

typedef struct renderer {
    const ashlar_snapshot *snapshot;
    double floor_height;
    uint64_t ray_count;
    surface surfaces[MATERIAL_COUNT];
    sample samples[BATCH];
    size_t sample_count;
    /* The rays of one stage, and the sample that each is for. */
    ashlar_ray rays[BATCH];
    ashlar_ray_hit hits[BATCH];
    sample *owners[BATCH];
    size_t queued;
} renderer;

/* A saved world may have more materials than the demo knows. */
static const surface *surface_hit(const renderer *r, const sample *s) {
    return &r->surfaces[s->hit.material < MATERIAL_COUNT ? s->hit.material : MATERIAL_SOOT];
}

static void read_surfaces(renderer *r) {
    for (int id = 1; id < MATERIAL_COUNT; id++) {
        ashlar_material m = {.struct_size = sizeof m};
        ashlar_snapshot_get_material(r->snapshot, (ashlar_material_id)id, &m);
        double color[3];
        for (int c = 0; c < 3; c++) color[c] = pow(m.color[c] / 255.0, 2.2);
        /* Limit the opacity, so that all glass is both visible and see-through. */
        const double opacity = 0.15 + 0.6 * m.color[3] / 255;
        r->surfaces[id] = (surface){vec3_from(color), opacity, m.pass != ASHLAR_PASS_OPAQUE};
    }
}

static void queue_ray(renderer *r, sample *owner, const ashlar_ray *ray) {
    r->owners[r->queued] = owner;
    r->rays[r->queued++] = *ray;
}

/* Casts the queued rays, and returns their number. A ray that is out of range gets
 * ASHLAR_OUTCOME_NONE, and is drawn as sky. */
static size_t cast_queue(renderer *r, ashlar_layers layers) {
    const ashlar_ray_options options = {.struct_size = sizeof options, .layers = layers};
    const size_t count = r->queued;
    ashlar_snapshot_cast_ray_batch(r->snapshot, r->rays, count, &options, r->hits);
    r->ray_count += count;
    r->queued = 0;
    return count;
}

static vec3 normal_of(ashlar_face face) {
    double normal[3] = {0};
    if (face != ASHLAR_FACE_NONE) normal[face / 2] = face % 2 ? 1 : -1;
    return vec3_from(normal);
}

static vec3 ambient_light(vec3 normal) {
    return vec3_mix(GROUND_LIGHT, SKYLIGHT, 0.55 + 0.45 * normal.y);
}

static vec3 direct_light(vec3 normal) {
    return vec3_scale(SUNLIGHT, fmax(0, vec3_dot(normal, TO_SUN)));
}

/* Glass stops ASHLAR_LAYER_RAY but not ASHLAR_LAYER_SIGHT. The nearest pane gives the tint. */
static void find_surfaces(renderer *r) {
    for (size_t i = 0; i < r->sample_count; i++) queue_ray(r, &r->samples[i], &r->samples[i].ray);
    cast_queue(r, ASHLAR_LAYER_RAY);
    for (size_t i = 0; i < r->sample_count; i++) {
        sample *s = &r->samples[i];
        s->hit = r->hits[i];
        s->glow = (vec3){0, 0, 0};
        s->filter = (vec3){1, 1, 1};
        if (s->hit.outcome != ASHLAR_OUTCOME_HIT || !surface_hit(r, s)->glass) continue;
        const surface *pane = surface_hit(r, s);
        const vec3 normal = normal_of(s->hit.face);
        const vec3 light = vec3_add(ambient_light(normal), direct_light(normal));
        s->glow = vec3_scale(vec3_multiply(pane->color, light), pane->opacity);
        s->filter = vec3_scale(vec3_mix(s->filter, pane->color, 0.75), 1 - pane->opacity);
        queue_ray(r, s, &s->ray);
    }
    const size_t count = cast_queue(r, ASHLAR_LAYER_SIGHT);
    for (size_t i = 0; i < count; i++) r->owners[i]->hit = r->hits[i];
}

/* Ambient occlusion: how much of the sky a hit point sees, from 0 to 1. Each of the three cells
 * around the face's nearest corner darkens it, the more the nearer it is. */
static double sky_visibility(const renderer *r, const ashlar_ray_hit *hit) {
    if (hit->face == ASHLAR_FACE_NONE) return 1;
    int32_t cells[3][3];
    double nearness[2];
    for (int i = 0; i < 9; i++) cells[i / 3][i % 3] = hit->front_cell[i % 3];
    for (int side = 0; side < 2; side++) {
        const int axis = (hit->face / 2 + 1 + side) % 3;
        const double off_center = hit->point[axis] - hit->cell[axis] - 0.5;
        cells[side][axis] += off_center < 0 ? -1 : 1;
        cells[2][axis] = cells[side][axis];
        nearness[side] = fabs(off_center);
    }
    ashlar_material_id found[3];
    if (ashlar_snapshot_get_cell_batch(r->snapshot, &cells[0][0], 3, found) != ASHLAR_OK) return 1;
    const double weights[3] = {nearness[0] * (1 - nearness[1]), nearness[1] * (1 - nearness[0]),
                               nearness[0] * nearness[1]};
    double open = 1;
    for (int i = 0; i < 3; i++) {
        const bool solid = found[i] != ASHLAR_AIR && found[i] < MATERIAL_COUNT;
        if (solid && !r->surfaces[found[i]].glass) open -= weights[i];
    }
    return open;
}

static void queue_shadow_ray(renderer *r, sample *s, vec3 from) {
    /* By default a ray's start is open, so a shadow ray needs no bias to leave its face. */
    const ashlar_ray ray = {{from.x, from.y, from.z}, {TO_SUN.x, TO_SUN.y, TO_SUN.z}, INFINITY};
    queue_ray(r, s, &ray);
}

static void light_solid(renderer *r, sample *s) {
    const vec3 color = surface_hit(r, s)->color;
    const vec3 normal = normal_of(s->hit.face);
    const double open = sky_visibility(r, &s->hit);
    vec3 light = vec3_scale(ambient_light(normal), open);
    if (s->hit.material == MATERIAL_EMBER) light = vec3_add(light, (vec3){0.7, 0.7, 0.7});
    s->shaded = vec3_multiply(color, light);
    s->sunlit = vec3_scale(vec3_multiply(color, direct_light(normal)), 0.5 + 0.5 * open);
    if (vec3_dot(normal, TO_SUN) > 0) queue_shadow_ray(r, s, vec3_from(s->hit.point));
}

static void light_backdrop(renderer *r, sample *s, vec3 sky) {
    s->shaded = vec3_multiply(sky, (vec3){0.50, 0.56, 0.68});
    s->sunlit = vec3_subtract(sky, s->shaded);
    const double t = (r->floor_height - s->ray.origin[1]) / s->ray.direction[1];
    vec3 spot = vec3_step(vec3_from(s->ray.origin), vec3_from(s->ray.direction), t);
    spot.y = r->floor_height;
    if (t > 0) queue_shadow_ray(r, s, spot);
}

static void light_samples(renderer *r, vec3 sky) {
    for (sample *s = r->samples; s < r->samples + r->sample_count; s++) {
        if (s->hit.outcome == ASHLAR_OUTCOME_HIT) {
            light_solid(r, s);
        } else {
            light_backdrop(r, s, sky);
        }
    }
    const size_t count = cast_queue(r, ASHLAR_LAYER_SIGHT);
    for (size_t i = 0; i < count; i++) {
        if (r->hits[i].outcome == ASHLAR_OUTCOME_HIT) r->owners[i]->sunlit = (vec3){0, 0, 0};
    }
}

static uint8_t encode(double linear) {
    /* Highlights roll off, so that white in full sun keeps its shading. */
    const double knee = 0.7;
    if (linear > knee) linear = 1 - (1 - knee) * exp((knee - linear) / (1 - knee));
    return (uint8_t)(255 * pow(linear, 1 / 2.2) + 0.5);
}

static void resolve_pixel(const sample *samples, uint8_t out_pixel[3]) {
    vec3 mean = {0, 0, 0};
    for (const sample *s = samples; s < samples + SAMPLES_PER_PIXEL; s++) {
        const vec3 behind = vec3_multiply(s->filter, vec3_add(s->shaded, s->sunlit));
        mean = vec3_step(mean, vec3_add(s->glow, behind), 1.0 / SAMPLES_PER_PIXEL);
    }
    out_pixel[0] = encode(mean.x);
    out_pixel[1] = encode(mean.y);
    out_pixel[2] = encode(mean.z);
}

/* Draws up to BATCH_PIXELS of row `y`, from column `left` on. */
static void draw_run(renderer *r, const camera *view, const picture *target, int left, int y) {
    r->sample_count = 0;
    for (int x = left; x < left + BATCH_PIXELS && x < target->width; x++) {
        for (int i = 0; i < SAMPLES_PER_PIXEL; i++) {
            r->samples[r->sample_count++].ray =
                camera_ray(view, (x + sample_offsets[i][0]) / target->width,
                           (y + sample_offsets[i][1]) / target->height);
        }
    }
    find_surfaces(r);
    light_samples(r, vec3_mix(HIGH_SKY, LOW_SKY, (y + 0.5) / target->height));
    uint8_t *pixel = target->pixels + (size_t)y * (size_t)target->stride + 3 * (size_t)left;
    for (size_t i = 0; i < r->sample_count; i += SAMPLES_PER_PIXEL, pixel += 3) {
        resolve_pixel(&r->samples[i], pixel);
    }
}

bool render(const ashlar_snapshot *snapshot, const camera *view, double floor_height,
            const picture *target, uint64_t *ray_count, ashlar_error *error) {
    renderer *r = calloc(1, sizeof *r);
    if (!r) return FAIL(error, "out of memory");
    r->snapshot = snapshot;
    r->floor_height = floor_height;
    read_surfaces(r);
    for (int y = 0; y < target->height; y++) {
        for (int x = 0; x < target->width; x += BATCH_PIXELS) draw_run(r, view, target, x, y);
    }
    *ray_count += r->ray_count;
    free(r);
    return true;
}
