/* The obstacles around a body at rest. */
#ifndef ASHLARI_COLLIDE_QUERY_NEARBY_H
#define ASHLARI_COLLIDE_QUERY_NEARBY_H

#include "collide/query/shape_query.h"

typedef struct ashlari_nearby ashlari_nearby;

/* Gets an obstacle that is no further than the search's reach. False ends the search. */
typedef bool ashlari_nearby_visit(ashlari_nearby *search, const ashlari_obstacle *obstacle,
                                  double distance);

struct ashlari_nearby {
    const ashlari_shape_query *query;
    ashlari_vec3 position;
    /* For solids, and for unknown space. They may be negative, and `visit` may lower them. */
    double reach[2];
    ashlari_nearby_visit *visit;
    void *user;
};

void ashlari_nearby_search(ashlari_nearby *search);
/* The same, in the cell at the body's centre alone. */
void ashlari_nearby_search_center(ashlari_nearby *search);

typedef struct ashlari_nearest {
    ashlari_obstacle obstacle;
    double distance;
    double off_center; /* Settles ties in favour of the obstacle that hides the other. */
    bool exists;
} ashlari_nearest;

/* The nearest or deepest solid, and the same of unknown space, within `reach`. */
void ashlari_find_nearest(const ashlari_shape_query *query, ashlari_vec3 position, double reach,
                          ashlari_nearest out_nearest[2]);

#endif
