// Bullet's convex sweeps, over one static object for each chunk.
#ifndef BENCH_PEERS_BULLET_SWEEPER_H
#define BENCH_PEERS_BULLET_SWEEPER_H

#include "scene.h"

#include <ashlar/shape.h>

#include <memory>

class BulletSweeper {
  public:
    static constexpr const char *name = "Bullet";
    static constexpr bool available = true;

    enum class Form { boxes, meshes };

    BulletSweeper(const Scene &scene, Form form);
    ~BulletSweeper();

    // Writes the t of each first hit, or infinity. `starts` and `motions` hold x, y and z for each.
    // `shape` is a box with no rotation, a sphere or an upright capsule.
    void sweep(const ashlar_shape &shape, const float *starts, const float *motions, size_t count,
               float *times) const;

  private:
    class Chunks;
    std::unique_ptr<Chunks> chunks_;
};

// Each chunk is a compound of merged boxes.
struct BulletBoxes : BulletSweeper {
    explicit BulletBoxes(const Scene &scene) : BulletSweeper(scene, Form::boxes) {}
};

// Each chunk is a tree over the triangles of its greedy quads.
struct BulletMeshes : BulletSweeper {
    explicit BulletMeshes(const Scene &scene) : BulletSweeper(scene, Form::meshes) {}
};

#endif
