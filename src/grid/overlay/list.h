/* The overlays that overlap one chunk, in the order of their ids.
 *
 * A list is a persistent binary trie of ids (a Patricia tree), with a few overlays in each leaf. So
 * a change copies one path, and two lists are compared by skipping the nodes that they share. Each
 * node has a mask of the cells that its overlays cover, so a search for those of one cell enters
 * only the nodes that have one. NULL is the empty list. */
#ifndef ASHLARI_GRID_OVERLAY_LIST_H
#define ASHLARI_GRID_OVERLAY_LIST_H

#include "grid/chunk/select.h"
#include "grid/overlay/overlay.h"

/* The sorts of overlay that a search can ask for, as bits. Each is one of the first three. */
enum {
    ASHLARI_CELL_OVERLAYS = 1 << 0,
    ASHLARI_OBJECTS = 1 << 1,
    ASHLARI_DISABLED_OVERLAYS = 1 << 2,
    ASHLARI_DOORS = 1 << 3, /* Those with keys, enabled or not. */
    ASHLARI_ENABLED_OVERLAYS = ASHLARI_CELL_OVERLAYS | ASHLARI_OBJECTS,
    ASHLARI_ALL_OVERLAYS = ASHLARI_ENABLED_OVERLAYS | ASHLARI_DISABLED_OVERLAYS
};

enum { ASHLARI_LEAF_OVERLAYS = 16, ASHLARI_LISTED_MATERIALS = 7 };

/* An overlay, with what a search needs to know of it. */
typedef struct ashlari_list_item {
    const ashlari_overlay *overlay;
    ashlar_overlay_id id;
    uint8_t min[3]; /* Its cells, clipped to the chunk. */
    uint8_t max[3];
    uint8_t sorts;
} ashlari_list_item;

typedef struct ashlari_overlay_list {
    ashlari_branch branch;
    uint64_t version;
    size_t count;               /* A node with ASHLARI_LEAF_OVERLAYS or fewer is a leaf. */
    ashlar_overlay_id first_id; /* The halves part at the highest bit in which these two differ. */
    ashlar_overlay_id last_id;
    const struct ashlari_overlay_list *halves[2]; /* NULL in a leaf. */
    uint8_t sorts;
    /* The materials of the enabled overlays. A count of one too many means that they do not fit. */
    uint8_t material_count;
    ashlar_material_id materials[ASHLARI_LISTED_MATERIALS];
    ashlari_mask covered;      /* The cells that any enabled overlay overlaps. */
    ashlari_list_item items[]; /* In a leaf. */
} ashlari_overlay_list;

/* Makes a list of `chunk` in which `id` is `overlay`, or is left out if that is NULL. `list` stays
 * as it is. The caller releases the new one, which has `version`. */
ashlar_status ashlari_overlay_list_put(const ashlari_overlay_list *list, ashlari_heap *heap,
                                       const int32_t chunk[3], ashlar_overlay_id id,
                                       const ashlari_overlay *overlay, uint64_t version,
                                       const ashlari_overlay_list **out_list);

/* The first overlay with an id above `after` that is of any of `sorts`, and overlaps `local`. That
 * is in the chunk's own coordinates, and NULL means anywhere. NULL if there is none. */
const ashlari_overlay *ashlari_overlay_list_next(const ashlari_overlay_list *list, uint32_t sorts,
                                                 const ashlar_box *local, ashlar_overlay_id after);

/* Runs the statement that follows for each such `overlay`, in the order of their ids. */
// NOLINTBEGIN(bugprone-macro-parentheses): `overlay` is the name of a variable.
#define ASHLARI_EACH_OVERLAY(overlay, list, sorts, local)                                          \
    for (const ashlari_overlay *overlay = ashlari_overlay_list_next(list, sorts, local, 0);        \
         overlay; (overlay) = ashlari_overlay_list_next(list, sorts, local, (overlay)->id))
// NOLINTEND(bugprone-macro-parentheses)

/* Whether the material of any enabled overlay, objects included, passes the test. */
bool ashlari_overlay_list_any(const ashlari_overlay_list *list, ashlari_material_test *test,
                              const void *user);

/* Is given what one id is in each of two lists, or NULL for a list that lacks it. */
typedef void ashlari_overlay_diff_visitor(void *user, const ashlari_overlay *before,
                                          const ashlari_overlay *after);

/* Visits the ids whose overlays differ. It costs what has changed. */
void ashlari_overlay_list_diff(const ashlari_overlay_list *before,
                               const ashlari_overlay_list *after,
                               ashlari_overlay_diff_visitor *visitor, void *user);

#endif
