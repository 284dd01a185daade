// A scene's surface as a physics engine is given it: greedy quads that merge across materials.
#ifndef BENCH_PEERS_COLLISION_MESH_H
#define BENCH_PEERS_COLLISION_MESH_H

#include "scene.h"

#include <map>

// Counter-clockwise seen from the air, and counted from the lowest cell of the quad's block.
using CollisionQuad = std::array<Cell, 4>;

// The quads of each block of `block_width` cells, by its lowest cell. The width is whole chunks.
std::map<Cell, std::vector<CollisionQuad>> mesh_for_collision(Scene scene, int32_t block_width);

#endif
