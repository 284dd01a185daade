#include "peers/textbook_mesher.h"

#include <algorithm>

namespace {

constexpr int block_size = 16;

// One layer of a block: the material of each face that shows, else 0.
class Slice {
  public:
    // Finds the faces that look along `axis`, forwards if `sign` is 1 and backwards if it is -1.
    void find_faces(const Scene &scene, const Cell &corner, int axis, int sign) {
        for (int v = 0; v < block_size; v++) {
            for (int u = 0; u < block_size; u++) {
                Cell cell = along(corner, axis, u, v);
                const uint8_t material = scene.at(cell);
                cell[axis] += sign;
                faces_[v][u] = material != 0 && scene.at(cell) == 0 ? material : 0;
            }
        }
    }

    // Uses the faces up. `corner` is the slice's lowest vertex.
    void merge(const Cell &corner, int axis, std::vector<TextbookQuad> &quads) {
        for (int v = 0; v < block_size; v++) {
            for (int u = 0; u < block_size; u++) {
                const uint8_t material = faces_[v][u];
                if (material == 0) continue;
                const int width = run(u, v, material);
                int height = 1;
                while (v + height < block_size && run(u, v + height, material) >= width) height++;
                for (int i = 0; i < height; i++) std::fill_n(&faces_[v + i][u], width, 0);
                quads.push_back({along(corner, axis, u, v), axis, width, height, material});
            }
        }
    }

  private:
    static Cell along(Cell cell, int axis, int u, int v) {
        cell[(axis + 1) % 3] += u;
        cell[(axis + 2) % 3] += v;
        return cell;
    }

    int run(int u, int v, uint8_t material) const {
        int end = u;
        while (end < block_size && faces_[v][end] == material) end++;
        return end - u;
    }

    uint8_t faces_[block_size][block_size] = {};
};

} // namespace

std::vector<TextbookQuad> mesh_by_textbook(const Scene &scene) {
    std::vector<TextbookQuad> quads;
    Slice slice;
    for_each_cell(scene.size(), block_size, [&](const Cell &block) {
        for (int face = 0; face < 6; face++) {
            const int axis = face / 2;
            const int forwards = face % 2;
            for (int layer = 0; layer < block_size; layer++) {
                Cell corner = block;
                corner[axis] += layer;
                slice.find_faces(scene, corner, axis, 2 * forwards - 1);
                corner[axis] += forwards;
                slice.merge(corner, axis, quads);
            }
        }
    });
    return quads;
}
