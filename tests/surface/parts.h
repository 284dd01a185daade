/* The parts of test_surface. Each runs its tests, and returns how many failed. */
#ifndef TESTS_SURFACE_PARTS_H
#define TESTS_SURFACE_PARTS_H

int run_brushes(void);
int run_cases(void);
int run_rays(void);
int run_shores(void);
int run_state(void);
int run_triangles(void);

#endif
