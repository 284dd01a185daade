/* The demo's walker: planning its paths, and following them with the mover. */
#ifndef EXAMPLES_DEMO_WALKER_H
#define EXAMPLES_DEMO_WALKER_H

#include "demo/scene.h"
#include "demo/vec3.h"

enum { WALKER_PROFILE = 0 };

typedef struct walker {
    ashlar_profile profile;
    ashlar_search *search; /* The caller destroys it, even after a failure. */
} walker;

/* Where a walker's feet have been. */
typedef struct trail {
    vec3 *points; /* For the caller to free. */
    size_t count;
    size_t capacity;
    bool arrived;
} trail;

/* Defines an agent profile that suits the scene's size. The next update builds its navmesh. */
bool walker_create(const scene *s, walker *out_walker, ashlar_error *error);

/* The path is for the caller to destroy, and NULL if there is none. */
bool walker_plan(const walker *w, const ashlar_snapshot *snapshot, const double start[3],
                 const double goal[3], ashlar_path **out_path, ashlar_error *error);

/* Follows a path with the mover, one tick at a time, until the walker arrives or is blocked. */
bool walker_follow(const walker *w, const ashlar_snapshot *snapshot, const ashlar_path *path,
                   trail *out_trail, ashlar_error *error);

double path_length(const ashlar_path *path);

/* Whether `path` can no longer be walked in `snapshot`. */
bool path_is_broken(const ashlar_path *path, const ashlar_snapshot *snapshot);

#endif
