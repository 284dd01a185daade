/* The scene that the demo shows when it is given none: a castle by a lake. */
#ifndef EXAMPLES_DEMO_LANDSCAPE_H
#define EXAMPLES_DEMO_LANDSCAPE_H

#include <ashlar/edit.h>

/* Any failure is reported by the edit's commit. */
void landscape_build(ashlar_edit *edit);

#endif
