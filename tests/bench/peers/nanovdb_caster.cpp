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
    static size_t most_bytes(const Scene &scene) {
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

// The cell at `t`, held inside a box, since on its border rounding may go either way.
Coord cell_within(const Ray &ray, float t, const Coord &min, const Coord &max) {
    return nanovdb::RoundDown<Coord>(ray(t)).maxComponent(min).minComponent(max);
}

// NanoVDB's own firstActive() probes a whole cell past each crossing, and so misses corners.
float first_hit(Ray ray, const nanovdb::CoordBBox &bounds, const Accessor &accessor) {
    if (!ray.clip(bounds)) return INFINITY;
    Coord cell = cell_within(ray, ray.t0(), bounds.min(), bounds.max());
    if (accessor.isActive(cell)) return ray.t0();

    nanovdb::HDDA<Ray> hdda{};
    hdda.init(ray, int(accessor.getDim(cell, ray)));
    while (hdda.step()) {
        cell = hdda.voxel();
        if (hdda.dim() > 1)
            cell = cell_within(ray, hdda.time(), cell, cell.offsetBy(hdda.dim() - 1));
        if (accessor.isActive(cell)) return hdda.time();
        hdda.update(ray, int(accessor.getDim(cell, ray)));
    }
    return INFINITY;
}

} // namespace

NanoVdbCaster::NanoVdbCaster(const Scene &scene)
    : tree_(TreeWriter::most_bytes(scene) / sizeof(Block)) {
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
