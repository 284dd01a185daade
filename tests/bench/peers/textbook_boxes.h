// Merging cells into boxes as it is usually taught: grow along one axis after another.
#ifndef BENCH_PEERS_TEXTBOOK_BOXES_H
#define BENCH_PEERS_TEXTBOOK_BOXES_H

#include "scene.h"

struct TextbookBox {
    Cell corner; // The lowest cell, counted from the block's.
    Cell size;
};

// Covers the solid cells, of whatever material, in the 16^3 whose lowest is `block`. Boxes that no
// air touches are left out.
std::vector<TextbookBox> merge_by_textbook(const Scene &scene, const Cell &block);

#endif
