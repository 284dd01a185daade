// Flood-fill lighting as block games write it: a dense array and a queue for each channel, with a
// second queue that takes light away.
#ifndef BENCH_BASELINES_QUEUE_LIGHT_H
#define BENCH_BASELINES_QUEUE_LIGHT_H

#include "scene.h"

// Sky, red, green and blue.
using Levels = std::array<uint8_t, 4>;

class QueueLight {
  public:
    // What each material emits. All but air are opaque.
    using Emissions = std::array<Levels, 256>;

    QueueLight(const Scene &scene, const Emissions &emissions);

    void darken();
    // Lights a dark scene. A game knows where its lamps are.
    void build(const std::vector<Cell> &lamps);
    // Changes one cell, and the light with it.
    void set(const Cell &cell, uint8_t material);

    Levels at(const Cell &cell) const;

  private:
    struct Removal {
        uint32_t index;
        uint8_t level;
    };

    uint32_t index_of(const Cell &cell) const;
    void seed_sky();
    template <bool is_sky> void increase(uint8_t *light);
    template <bool is_sky> void decrease(uint8_t *light, int channel);
    template <bool is_sky> void update(uint32_t index, int channel);

    Emissions emissions_;
    Cell size_; // With a margin of air, and a wall around that.
    std::array<int32_t, 6> steps_;
    std::vector<uint8_t> materials_; // Columns are contiguous.
    std::array<std::vector<uint8_t>, 4> light_;
    std::vector<int32_t> heights_;
    std::vector<uint32_t> increases_;
    std::vector<Removal> decreases_;
};

#endif
