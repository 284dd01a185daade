#include "peers/textbook_boxes.h"

namespace {

constexpr int block_size = 16;

// Whether `test` holds for every cell just outside one face of `box`.
template <class Test> bool all_beside(const TextbookBox &box, int axis, bool forwards, Test test) {
    TextbookBox layer = box;
    layer.corner[axis] += forwards ? box.size[axis] : -1;
    layer.size[axis] = 1;
    bool all = true;
    for_each_cell(layer.size, 1,
                  [&](const Cell &cell) { all = all && test(offset(layer.corner, cell)); });
    return all;
}

} // namespace

std::vector<TextbookBox> merge_by_textbook(const Scene &scene, const Cell &block) {
    bool taken[block_size][block_size][block_size] = {};
    const auto is_solid = [&](const Cell &cell) { return scene.at(offset(block, cell)) != 0; };
    const auto is_free = [&](const Cell &c) { return !taken[c[2]][c[1]][c[0]] && is_solid(c); };

    std::vector<TextbookBox> boxes;
    for_each_cell({block_size, block_size, block_size}, 1, [&](const Cell &corner) {
        if (!is_free(corner)) return;
        TextbookBox box = {corner, {1, 1, 1}};
        for (int axis : {0, 2, 1}) {
            while (corner[axis] + box.size[axis] < block_size &&
                   all_beside(box, axis, true, is_free))
                box.size[axis]++;
        }
        for_each_cell(box.size, 1, [&](const Cell &within) {
            const Cell cell = offset(corner, within);
            taken[cell[2]][cell[1]][cell[0]] = true;
        });
        bool buried = true;
        for (int face = 0; face < 6; face++)
            buried = buried && all_beside(box, face / 2, face % 2 == 1, is_solid);
        if (!buried) boxes.push_back(box);
    });
    return boxes;
}
