// Greedy meshing as it is usually taught: widen a quad as far as it goes, then heighten it.
#ifndef BENCH_PEERS_TEXTBOOK_MESHER_H
#define BENCH_PEERS_TEXTBOOK_MESHER_H

#include "scene.h"

// Spans `width` along axis `(axis + 1) % 3` and `height` along `(axis + 2) % 3`.
struct TextbookQuad {
    Cell corner; // The lowest vertex.
    int axis;
    int width;
    int height;
    uint8_t material;
};

// No quad crosses the border of a block of 16^3 cells.
std::vector<TextbookQuad> mesh_by_textbook(const Scene &scene);

#endif
