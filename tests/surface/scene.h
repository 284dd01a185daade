/* Smooth worlds for the tests of this folder, and their meshes as the reference for queries. */
#ifndef TESTS_SURFACE_SCENE_H
#define TESTS_SURFACE_SCENE_H

#include "mesh/triangle_mesh.h"

enum { ROCK = 1, GRASS, WATER, GLASS, SLAB, MIRAGE /* An opaque cube that stops only sight. */ };

/* How many seeds each property is tried with. The program's argument sets it. */
extern int seed_count;

#define EACH_MESHER(mesher)                                                                        \
    for (ashlar_mesher mesher = ASHLAR_MESHER_MARCHING_CUBES;                                      \
         (mesher) <= ASHLAR_MESHER_DUAL_CONTOURING; (mesher)++)

/* An empty world of air with the materials above. */
ashlar_world *new_smooth_world(ashlar_mesher mesher);

/* Bits of `contents`. */
enum { WITH_NOISE = 1, WITH_BLOCKS = 2, WITH_DOOR = 4 };

/* Random spheres and boxes within SCENE_REACH cells of the origin, where eight chunks meet. */
enum { SCENE_REACH = 12 };
ashlar_world *new_scene(ashlar_mesher mesher, test_random *random, uint32_t contents);

/* Updates the world, and reads its smooth triangles. The caller releases both. */
ashlar_snapshot *draw_world(ashlar_world *world, triangle_mesh *out_drawn);

void get_corners(const triangle_mesh *drawn, size_t first, double out_corners[3][3]);

/* The first t in [0, end] at which a ray enters the front of a triangle, or INFINITY. */
double first_entry(const triangle_mesh *drawn, const double origin[3], const double direction[3],
                   double end, double out_normal[3]);

#endif
