#include "peers/nanovdb_caster.h"

#include <nanovdb/NanoVDB.h>
#include <nanovdb/util/HDDA.h>
#include <nanovdb/util/Ray.h>

#include <algorithm>
#include <cmath>

namespace {

using nanovdb::Coord;
using Root = nanovdb::NanoRoot<nanovdb::ValueMask>;
using Upper = nanovdb::NanoUpper<nanovdb::ValueMask>;
using Lower = nanovdb::NanoLower<nanovdb::ValueMask>;
using Leaf = nanovdb::NanoLeaf<nanovdb::ValueMask>;
using Accessor = nanovdb::DefaultReadAccessor<nanovdb::ValueMask>;
using Ray = nanovdb::Ray<float>;

static_assert(Scene::max_size <= Upper::DIM, "one upper node holds any scene");

Coord to_coord(const Cell &cell) {
    return {cell[0], cell[1], cell[2]};
}

size_t node_count(const Scene &scene, int32_t node_size) {
    size_t count = 1;
    for (int32_t side : scene.size()) count *= (side + node_size - 1) / node_size;
    return count;
}

// Lays the nodes out in zeroed memory. GridBuilder cannot make a mask grid, and converting one
// would take all of OpenVDB.
class TreeWriter {
  public:
    static size_t max_bytes(const Scene &scene) {
        return Root::memUsage(1) + sizeof(Upper) + node_count(scene, Lower::DIM) * sizeof(Lower) +
               node_count(scene, Leaf::DIM) * sizeof(Leaf);
    }

    TreeWriter(const Scene &scene, void *memory)
        : scene_(scene), root_(static_cast<Root *>(memory)),
          upper_(nanovdb::PtrAdd<Upper>(root_, int64_t(Root::memUsage(1)))),
          next_lower_(reinterpret_cast<Lower *>(upper_ + 1)),
          next_leaf_(reinterpret_cast<Leaf *>(next_lower_ + node_count(scene, Lower::DIM))) {
        root_->data()->mTableSize = 1;
        root_->data()->tile(0)->setChild(Coord(0), upper_, root_->data());
        root_->data()->mBBox = nanovdb::CoordBBox();
    }

    void add_leaf(const Cell &corner) {
        nanovdb::Mask<Leaf::LOG2DIM> solid;
        for_each_cell({Leaf::DIM, Leaf::DIM, Leaf::DIM}, 1, [&](const Cell &local) {
            const Cell cell = offset(corner, local);
            if (scene_.at(cell) == 0) return;
            solid.setOn(Leaf::CoordToOffset(to_coord(cell)));
            root_->data()->mBBox.expand(to_coord(cell));
        });
        if (solid.isOff()) return;

        Lower::DataType *lower = lower_at(to_coord(corner))->data();
        const uint32_t slot = Lower::CoordToOffset(to_coord(corner));
        if (solid.isOn()) {
            lower->mValueMask.setOn(slot);
            lower->setValue(slot, true);
        } else {
            next_leaf_->data()->mBBoxMin = to_coord(corner);
            next_leaf_->data()->mValueMask = solid;
            lower->mChildMask.setOn(slot);
            lower->setChild(slot, next_leaf_++);
        }
    }

  private:
    Lower *lower_at(const Coord &cell) {
        Upper::DataType *upper = upper_->data();
        const uint32_t slot = Upper::CoordToOffset(cell);
        if (!upper->mChildMask.isOn(slot)) {
            upper->mChildMask.setOn(slot);
            upper->setChild(slot, next_lower_++);
        }
        return upper->getChild(slot);
    }

    const Scene &scene_;
    Root *root_;
    Upper *upper_;
    Lower *next_lower_;
    Leaf *next_leaf_;
};

// NanoVDB's own firstActive() probes a whole cell past each crossing, and so misses corners.
// HDDA::update() rounds at the crossing itself, and at a tie can skip a leaf. So wherever the size
// of node changes, this starts afresh just far enough on to be clear of rounding.
float first_hit(Ray ray, const nanovdb::CoordBBox &bounds, const Accessor &accessor) {
    if (!ray.clip(bounds)) return INFINITY;
    const nanovdb::Vec3f &inverse = ray.invDir();
    const float nudge =
        2.5e-4f * std::min({std::abs(inverse[0]), std::abs(inverse[1]), std::abs(inverse[2])});

    nanovdb::HDDA<Ray> hdda{};
    float t = ray.t0();
    for (;;) {
        const Coord cell = nanovdb::RoundDown<Coord>(ray(t + nudge));
        const uint32_t node_size = accessor.getDim(cell, ray);
        if (accessor.isActive(cell)) return t;
        hdda.init(ray, t + nudge, ray.t1(), int(node_size));
        for (;;) {
            if (!hdda.step()) return INFINITY;
            if (accessor.getDim(hdda.voxel(), ray) != node_size) break;
            if (accessor.isActive(hdda.voxel())) return hdda.time();
        }
        t = hdda.time();
    }
}

} // namespace

NanoVdbCaster::NanoVdbCaster(const Scene &scene)
    : tree_(TreeWriter::max_bytes(scene) / sizeof(Block)) {
    TreeWriter writer(scene, tree_.data());
    for_each_cell(scene.size(), Leaf::DIM, [&](const Cell &corner) { writer.add_leaf(corner); });
}

void NanoVdbCaster::cast(const std::vector<FloatRay> &rays, float *times) const {
    const Root &root = *reinterpret_cast<const Root *>(tree_.data());
    const Accessor accessor(root);
    for (const FloatRay &ray : rays) {
        const nanovdb::Vec3f origin(ray.origin[0], ray.origin[1], ray.origin[2]);
        const nanovdb::Vec3f direction(ray.direction[0], ray.direction[1], ray.direction[2]);
        *times++ = first_hit(Ray(origin, direction, 0, ray.end), root.bbox(), accessor);
    }
}
