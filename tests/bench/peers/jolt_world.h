// Jolt's shape casts and virtual characters, over static bodies.
#ifndef BENCH_PEERS_JOLT_WORLD_H
#define BENCH_PEERS_JOLT_WORLD_H

#include "walk.h"

#include <map>
#include <memory>

class JoltWorld {
  public:
    static constexpr const char *name = "Jolt";
#ifdef BENCH_JOLT
    static constexpr bool available = true;
#else
    static constexpr bool available = false; // Then nothing below is defined.
#endif

    enum class Form { boxes, meshes };

    // Three corners for each triangle, from the lowest cell of its block, by that cell.
    using Surface = std::map<Cell, std::vector<std::array<float, 3>>>;
    static constexpr int32_t mesh_width = 64; // Of a block.

    JoltWorld(const Scene &scene, Form form);
    JoltWorld(const Scene &scene, const Surface &surface);
    ~JoltWorld();

    // As BulletSweeper::sweep().
    void sweep(const ashlar_shape &shape, const float *starts, const float *motions, size_t count,
               float *times) const;

    void walk(const Walk &walk, int tick_count, Tracks &tracks) const;

  private:
    class Bodies;
    std::unique_ptr<Bodies> bodies_;
};

// Each chunk is a compound of merged boxes.
struct JoltBoxes : JoltWorld {
    explicit JoltBoxes(const Scene &scene) : JoltWorld(scene, Form::boxes) {}
};

// Each block of 64^3 cells is a mesh of greedy quads.
struct JoltMeshes : JoltWorld {
    explicit JoltMeshes(const Scene &scene) : JoltWorld(scene, Form::meshes) {}
};

#endif
