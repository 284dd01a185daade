/* The handles of edits, and what the open one has done. world/edit/edit.h explains edits. */
#ifndef ASHLARI_WORLD_STATE_EDITS_H
#define ASHLARI_WORLD_STATE_EDITS_H

#include "base/array.h"
#include "grid/snapshot/root.h"

#include <ashlar/edit.h>

/* The chunks that an edit has written since it last compacted them. See world/edit/draft.h. */
typedef struct ashlari_drafts {
    ashlari_array chunks; /* Of int32_t[3]. Some may have been replaced since. */
    uint64_t bytes;       /* That they were given. */
    uint64_t bytes_kept;  /* That the ones before them still took once they were compacted. */
} ashlari_drafts;

/* A handle is used again only after this many edits, so that a call on one that has ended is not
 * taken for a call on the next. */
enum { ASHLARI_EDIT_HANDLES = 256 };

/* What the open edit has done so far. */
typedef struct ashlari_edit_state {
    uint32_t flags;
    ashlar_error error; /* The first failure. */
    bool unloads;       /* So it may use the part of the budget that is kept for freeing memory. */
    bool by_stream;     /* Streaming made it, so it leaves nothing to save. */
    /* The host pages chunks out with it, so the sky keeps what it needs of them. */
    bool remembers_unloads;
    /* The chunks that it loads or unloads are rebuilt piecemeal, so that its other changes do not
     * wait for them. */
    bool loads_piecemeal;
    /* The snapshot whose covers of the sky it has brought back, or NULL. It holds a reference. */
    const ashlar_snapshot *restored;
    ashlari_drafts drafts;
} ashlari_edit_state;

struct ashlar_edit {
    ashlar_world *world;
    ashlar_snapshot *root; /* NULL once the edit has ended. */
    ashlari_edit_state *state;
};

/* A world's handles, and the one state that they share. */
typedef struct ashlari_edits {
    ashlar_edit *open; /* Or NULL. */
    uint32_t next;
    ashlari_edit_state state;
    ashlar_edit internal; /* The library's own edits do not use up the caller's handles. */
    ashlar_edit handles[ASHLARI_EDIT_HANDLES];
} ashlari_edits;

#endif
