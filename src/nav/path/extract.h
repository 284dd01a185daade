/* Making a path from the state of a search. */
#ifndef ASHLARI_NAV_PATH_EXTRACT_H
#define ASHLARI_NAV_PATH_EXTRACT_H

#include "nav/path/path.h"
#include "nav/search/search.h"

/* Whether the route to the search's last node crosses a tile that is behind. */
bool ashlari_route_crosses_dirty_tile(const ashlar_search *search);

/* Makes the path to the last node. If that crosses a tile that is behind, it is checked, and cut
 * short before the first edge that fails. `*out_failed_edge` is that edge, or UINT32_MAX. The path
 * is NULL if even its start is blocked. */
ashlar_status ashlari_path_create(ashlar_search *search, ashlar_path **out_path,
                                  uint32_t *out_failed_edge);

#endif
