/* Finds the obstacles within a distance of a body at rest, or the nearest of them. */
#ifndef ASHLARI_COLLIDE_QUERY_NEARBY_H
#define ASHLARI_COLLIDE_QUERY_NEARBY_H

#include "collide/query/shape_query.h"

typedef struct ashlari_nearby ashlari_nearby;

/* Gets each obstacle within the search's maximum distance, but never a run. False ends the search.
 */
typedef bool ashlari_nearby_visit(ashlari_nearby *search, const ashlari_obstacle *obstacle,
                                  double distance);

struct ashlari_nearby {
    const ashlari_shape_query *query;
    ashlari_vec3 position;
    /* [0] is for solids, and [1] for unknown space. A negative distance finds only overlaps.
     * `visit` may lower them as it goes. */
    double max_distance[2];
    ashlari_nearby_visit *visit;
    void *user;
    /* Without this, a search may pass over all cells of a run of cubes but the nearest. With it,
     * the depth under smooth ground is not measured. */
    bool wants_every_cell;
    /* `visit` sets this if it has no use for its box because that is buried where the body meets
     * it. The search then offers other cells of the same run. */
    bool was_buried;
    ashlari_separation separation; /* Of the triangle that `visit` is given. */
};

void ashlari_nearby_search(ashlari_nearby *search);
/* Searches only the cell at the body's centre. */
void ashlari_nearby_search_center(ashlari_nearby *search);

typedef struct ashlari_nearest {
    ashlari_obstacle obstacle;
    double distance;
    /* The distance from the body's centre. It breaks ties in favour of the obstacle in front. */
    double off_center;
    bool exists;
} ashlari_nearest;

/* Finds the nearest or deepest obstacle within `max_distance`: [0] of solids, and [1] of unknown
 * space. */
void ashlari_find_nearest(const ashlari_shape_query *query, ashlari_vec3 position,
                          double max_distance, ashlari_nearest out_nearest[2]);

#endif
