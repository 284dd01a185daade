#include "baselines/chunk_table.h"

#include <algorithm>
#include <cmath>

namespace {

constexpr int32_t width = 16;
constexpr int32_t volume = width * width * width;

uint64_t key_of(const Cell &chunk) {
    constexpr uint64_t mask = (1 << 21) - 1;
    return uint64_t(1) << 63 | (chunk[0] & mask) << 42 | (chunk[1] & mask) << 21 |
           (chunk[2] & mask);
}

Cell chunk_of(const int32_t cell[3]) {
    return {cell[0] >> 4, cell[1] >> 4, cell[2] >> 4};
}

int32_t index_of(const int32_t cell[3]) {
    return (cell[2] & 15) << 8 | (cell[1] & 15) << 4 | (cell[0] & 15);
}

// One bit for each of the chunk's six faces that a cell at this coordinate lies against.
unsigned faces_at(int axis, int32_t coordinate) {
    return unsigned(coordinate == 0) << 2 * axis | unsigned(coordinate == 15) << (2 * axis + 1);
}

std::unique_ptr<uint16_t[]> filled_with(uint16_t material) {
    std::unique_ptr<uint16_t[]> cells(new uint16_t[volume]);
    std::fill_n(cells.get(), volume, material);
    return cells;
}

} // namespace

ChunkTable::ChunkTable(const Scene &scene) : entries_(64) {
    for_each_cell(scene.size(), width, [&](const Cell &corner) {
        std::unique_ptr<uint16_t[]> cells = filled_with(0);
        for_each_cell({width, width, width}, 1, [&](const Cell &cell) {
            cells[index_of(cell.data())] = scene.at(offset(corner, cell));
        });
        Entry &entry = insert(chunk_of(corner.data()));
        entry.uniform = cells[0];
        if (!std::equal(&cells[1], &cells[0] + volume, &cells[0])) entry.cells = std::move(cells);
    });
}

ChunkTable::ChunkTable(const ChunkTable &other)
    : entries_(other.entries_.size()), count_(other.count_) {
    for (size_t slot = 0; slot < entries_.size(); slot++) {
        const Entry &from = other.entries_[slot];
        entries_[slot] = {from.key, from.cells ? filled_with(0) : nullptr, from.uniform, false};
        if (from.cells) std::copy_n(from.cells.get(), volume, entries_[slot].cells.get());
    }
}

// The slot that holds `key`, or else the free one where it belongs.
inline size_t ChunkTable::find(uint64_t key) const {
    const size_t mask = entries_.size() - 1;
    size_t slot = (key ^ key >> 29) * 0x9E3779B97F4A7C15u >> 40 & mask;
    while (entries_[slot].key != key && entries_[slot].key != 0) slot = (slot + 1) & mask;
    return slot;
}

ChunkTable::Entry &ChunkTable::insert(const Cell &chunk) {
    const uint64_t key = key_of(chunk);
    if (Entry &entry = entries_[find(key)]; entry.key != 0) return entry;
    if (++count_ * 3 > entries_.size()) {
        std::vector<Entry> old(entries_.size() * 2);
        old.swap(entries_);
        for (Entry &entry : old) {
            if (entry.key != 0) entries_[find(entry.key)] = std::move(entry);
        }
    }
    Entry &entry = entries_[find(key)];
    entry.key = key;
    return entry;
}

uint16_t ChunkTable::get(const int32_t cell[3]) const {
    const Entry &entry = entries_[find(key_of(chunk_of(cell)))];
    return entry.cells ? entry.cells[index_of(cell)] : entry.uniform;
}

// Marks a chunk, and its neighbours across `faces`.
void ChunkTable::mark(const Cell &chunk, unsigned faces) {
    const auto mark_one = [&](const Cell &at) {
        Entry &entry = entries_[find(key_of(at))];
        if (entry.key == 0 || entry.dirty) return;
        entry.dirty = true;
        dirty_.push_back(at);
    };
    mark_one(chunk);
    for (int face = 0; faces >> face != 0; face++) {
        Cell next = chunk;
        next[face / 2] += face % 2 == 1 ? 1 : -1;
        if (faces >> face & 1) mark_one(next);
    }
}

void ChunkTable::clear_dirty() {
    for (const Cell &chunk : dirty_) entries_[find(key_of(chunk))].dirty = false;
    dirty_.clear();
}

void ChunkTable::set(const int32_t cell[3], uint16_t material) {
    const Cell chunk = chunk_of(cell);
    Entry &entry = insert(chunk);
    if ((entry.cells ? entry.cells[index_of(cell)] : entry.uniform) == material) return;
    if (!entry.cells) entry.cells = filled_with(entry.uniform);
    entry.cells[index_of(cell)] = material;
    mark(chunk, faces_at(0, cell[0] & 15) | faces_at(1, cell[1] & 15) | faces_at(2, cell[2] & 15));
}

// `center` is measured from the centre of the chunk's lowest cell.
void ChunkTable::blast_chunk(const Cell &chunk, const double center[3], double radius) {
    Entry &entry = entries_[find(key_of(chunk))];
    if (!entry.cells && entry.uniform == 0) return;
    double farthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double reach = std::max(center[axis], width - 1 - center[axis]);
        farthest += reach * reach;
    }
    if (farthest <= radius * radius) {
        entry.cells.reset();
        entry.uniform = 0;
        return mark(chunk, 63);
    }
    bool changed = false;
    unsigned faces = 0;
    for (int32_t z = 0; z < width; z++) {
        const double left = radius * radius - (z - center[2]) * (z - center[2]);
        for (int32_t y = 0; left >= 0 && y < width; y++) {
            const double squared = left - (y - center[1]) * (y - center[1]);
            if (squared < 0) continue;
            const double half = std::sqrt(squared);
            if (center[0] + half < 0 || center[0] - half > width - 1) continue;
            // Both values are positive, so truncating rounds down with no call to floor().
            const int32_t first = std::max(0, width - int32_t(width - (center[0] - half)));
            const int32_t last = std::min(width - 1, int32_t(center[0] + half));
            if (first > last) continue;
            if (!entry.cells) entry.cells = filled_with(entry.uniform);
            uint16_t *row = &entry.cells[z << 8 | y << 4];
            if (std::all_of(row + first, row + last + 1, [](uint16_t id) { return id == 0; }))
                continue;
            std::fill(row + first, row + last + 1, uint16_t(0));
            changed = true;
            faces |= faces_at(0, first) | faces_at(0, last) | faces_at(1, y) | faces_at(2, z);
        }
    }
    if (changed) mark(chunk, faces);
}

void ChunkTable::blast(const double center[3], double radius) {
    Cell low;
    Cell size;
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = int32_t(std::floor(center[axis] - radius)) >> 4;
        size[axis] = (int32_t(std::floor(center[axis] + radius)) >> 4) - low[axis] + 1;
    }
    for_each_cell(size, 1, [&](const Cell &step) {
        const Cell chunk = offset(low, step);
        double within[3];
        for (int axis = 0; axis < 3; axis++)
            within[axis] = center[axis] - (chunk[axis] * width + 0.5);
        blast_chunk(chunk, within, radius);
    });
}
