// A scene and whatever has been built from it, so that rows share the cost of setting up.
#ifndef BENCH_STAGE_H
#define BENCH_STAGE_H

#include "scene.h"

#include <map>
#include <memory>
#include <typeindex>

struct Stage {
    Stage(std::string scene_name, Scene cells)
        : name(std::move(scene_name)), scene(std::move(cells)) {}

    // Constructs a T from the scene when it is first asked for.
    template <class T> T &get() {
        std::shared_ptr<void> &slot = built_[typeid(T)];
        if (!slot) slot = std::make_shared<T>(scene);
        return *static_cast<T *>(slot.get());
    }

    const std::string name;
    const Scene scene;

  private:
    std::map<std::type_index, std::shared_ptr<void>> built_;
};

#endif
