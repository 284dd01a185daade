// Streaming as a game does it without Ashlar: a 3D ring buffer with a slot for each chunk in range,
// which is scanned whenever the player enters another chunk.
#ifndef BENCH_BASELINES_CHUNK_RING_H
#define BENCH_BASELINES_CHUNK_RING_H

#include "scene.h"

class ChunkRing {
  public:
    // It wants the chunks that are nearer than `radius` to the cube of `core` chunks around the
    // player's own.
    ChunkRing(int32_t radius, int32_t core);

    // Lists the chunks to load and to unload. It does nothing unless `centre` is another chunk.
    void follow(const Cell &centre);

    std::vector<Cell> to_load;
    std::vector<Cell> to_unload;

  private:
    int32_t radius_;
    int32_t core_;
    int32_t side_;
    Cell centre_;
    std::vector<Cell> slots_; // The chunk that each holds.
};

#endif
