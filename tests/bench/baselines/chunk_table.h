// A voxel world as games usually write it: a hash table of chunks, each an array of 16-bit ids.
#ifndef BENCH_BASELINES_CHUNK_TABLE_H
#define BENCH_BASELINES_CHUNK_TABLE_H

#include "scene.h"

#include <memory>

class ChunkTable {
  public:
    explicit ChunkTable(const Scene &scene);
    ChunkTable(const ChunkTable &other);

    // A chunk that is not in the table is air.
    uint16_t get(const int32_t cell[3]) const;
    void set(const int32_t cell[3], uint16_t material);

    // Turns the cells whose centres are within `radius` to air.
    void blast(const double center[3], double radius);

    // The chunks whose meshes the writes since clear_dirty() have outdated, once each.
    const std::vector<Cell> &dirty() const {
        return dirty_;
    }
    void clear_dirty();

  private:
    struct Entry {
        uint64_t key = 0;                  // 0 in a free slot.
        std::unique_ptr<uint16_t[]> cells; // Null if every cell is `uniform`.
        uint16_t uniform = 0;
        bool dirty = false;
    };

    size_t find(uint64_t key) const;
    Entry &insert(const Cell &chunk);
    void mark(const Cell &chunk, unsigned faces);
    void blast_chunk(const Cell &chunk, const double center[3], double radius);

    std::vector<Entry> entries_; // Open addressing, with linear probing.
    size_t count_ = 0;
    std::vector<Cell> dirty_;
};

#endif
