// A scene with sky light and glass, for shaded meshes.
#ifndef BENCH_LIT_WORLD_H
#define BENCH_LIT_WORLD_H

#include "world.h"

constexpr uint8_t glass_material = 4;

class LitWorld {
  public:
    explicit LitWorld(const Scene &scene);

    const ashlar_snapshot *snapshot() const {
        return snapshot_.get();
    }

  private:
    WorldPointer world_;
    SnapshotPointer snapshot_{nullptr, ashlar_snapshot_release};
};

#endif
