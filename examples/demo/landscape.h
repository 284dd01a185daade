/* The scene that the demo shows when it is given none: a castle by a lake. */
#ifndef EXAMPLES_DEMO_LANDSCAPE_H
#define EXAMPLES_DEMO_LANDSCAPE_H

#include <ashlar/edit.h>

/* A failure is left for the commit to report. */
void landscape_build(ashlar_edit *edit);

#endif
