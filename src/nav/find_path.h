/* Creating a search. The rest of find_path.c is public. */
#ifndef ASHLARI_NAV_FIND_PATH_H
#define ASHLARI_NAV_FIND_PATH_H

#include "base/heap.h"
#include "nav/search/search.h"

#include <ashlar/path.h>

/* ashlar_search_create(), given the heap. */
ashlar_status ashlari_search_create(ashlari_heap *heap, ashlar_search **out_search);

#endif
