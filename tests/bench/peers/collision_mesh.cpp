#include "peers/collision_mesh.h"

#include "peers/textbook_mesher.h"

std::map<Cell, std::vector<CollisionQuad>> mesh_for_collision(Scene scene, int32_t block_width) {
    for_each_cell({scene.size()[0], 1, scene.size()[2]}, 1, [&](Cell cell) {
        for (; cell[1] < scene.size()[1]; cell[1]++) scene.set(cell, scene.at(cell) != 0);
    });
    std::map<Cell, std::vector<CollisionQuad>> blocks;
    for (const TextbookQuad &quad : mesh_by_textbook(scene)) {
        const bool faces_forward = scene.at(quad.corner) == 0;
        Cell block = quad.corner;
        block[quad.axis] -= faces_forward; // The cell that owns the quad.
        for (int32_t &coordinate : block) coordinate -= coordinate % block_width;

        Cell first = {};
        Cell second = {};
        first[(quad.axis + 1) % 3] = quad.width;
        second[(quad.axis + 2) % 3] = quad.height;
        if (!faces_forward) std::swap(first, second);
        const Cell low = offset(quad.corner, {-block[0], -block[1], -block[2]});
        blocks[block].push_back(
            {low, offset(low, first), offset(offset(low, first), second), offset(low, second)});
    }
    return blocks;
}
