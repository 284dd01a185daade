// ray.* and frame.pick: first hits, in one batch call or one call a ray.
#include "baselines/dense_caster.h"
#include "peers/embree_caster.h"
#include "peers/nanovdb_caster.h"
#include "random.h"
#include "ray_sets.h"
#include "rows.h"
#include "world.h"

#include <algorithm>
#include <cstdio>

namespace {

// In cells. The peers work in floats, so they may put a ray this far to either side.
constexpr double tolerance = 2e-3;

using RaySet = std::vector<ashlar_ray> (*)(const Scene &);
using Cast = void (*)(const World &, const std::vector<ashlar_ray> &, ashlar_ray_hit *);

void in_a_batch(const World &world, const std::vector<ashlar_ray> &rays, ashlar_ray_hit *hits) {
    require(
        ashlar_snapshot_cast_ray_batch(world.snapshot(), rays.data(), rays.size(), nullptr, hits));
}

void one_by_one(const World &world, const std::vector<ashlar_ray> &rays, ashlar_ray_hit *hits) {
    const ashlar_snapshot *snapshot = world.snapshot();
    for (const ashlar_ray &ray : rays)
        require(ashlar_snapshot_cast_ray(snapshot, &ray, nullptr, hits++));
}

// Whether rounding may decide a hit at `t`: it is at a cell's edge, at an end of the ray, or on a
// face that the ray all but lies in, so that it is still there at the other side's `later` hit.
bool is_graze(const ashlar_ray &ray, double speed, double t, double later) {
    if (std::min(t, ray.end - t) * speed <= tolerance) return true;
    int planes = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double position = ray.origin[axis] + t * ray.direction[axis];
        if (std::abs(position - std::round(position)) > tolerance) continue;
        if (std::abs((std::min(later, ray.end) - t) * ray.direction[axis]) <= tolerance)
            return true;
        planes++;
    }
    return planes >= 2;
}

std::string describe(const ashlar_ray &ray, double ours, double theirs) {
    char text[320];
    std::snprintf(text, sizeof text,
                  "from %.17g %.17g %.17g along %.17g %.17g %.17g to t = %g hits at t = %g, not %g",
                  ray.origin[0], ray.origin[1], ray.origin[2], ray.direction[0], ray.direction[1],
                  ray.direction[2], ray.end, theirs, ours);
    return text;
}

void compare(Trial &trial, const std::vector<ashlar_ray> &rays,
             const std::vector<ashlar_ray_hit> &hits, const std::string &peer,
             const std::vector<float> &times) {
    size_t grazes = 0;
    size_t conflicts = 0;
    std::string first;
    for (size_t i = 0; i < rays.size(); i++) {
        const ashlar_ray &ray = rays[i];
        const double speed = length({ray.direction[0], ray.direction[1], ray.direction[2]});
        const bool missed = hits[i].outcome == ASHLAR_OUTCOME_MISS;
        const bool answered = missed || hits[i].outcome == ASHLAR_OUTCOME_HIT;
        const double ours = missed ? INFINITY : hits[i].distance / speed;
        const double theirs = times[i];
        if (answered && (ours == theirs || std::abs(ours - theirs) * speed <= tolerance)) continue;
        if (answered && is_graze(ray, speed, std::min(ours, theirs), std::max(ours, theirs))) {
            grazes++;
        } else if (conflicts++ == 0) {
            first = describe(ray, ours, theirs);
        }
    }
    const std::string differs = peer + " differs on ";
    if (grazes > 0) trial.note(differs + std::to_string(grazes) + " grazing rays");
    if (conflicts > 0)
        trial.fail(differs + std::to_string(conflicts) + " clear rays; its ray " + first);
}

template <RaySet make_rays, Cast cast> void first_hits(Trial &trial) {
    Stage &stage = trial.stage;
    const World &world = stage.get<World>();
    const std::vector<ashlar_ray> rays = make_rays(stage.scene);
    std::vector<ashlar_ray_hit> hits(rays.size());
    const auto ours = [&] { cast(world, rays, hits.data()); };

    const std::vector<FloatRay> rounded = to_floats(rays);
    std::vector<float> times(rays.size());
    std::vector<Rival> rivals;
    if (trial.with_peers()) {
        const NanoVdbCaster *nanovdb = &stage.get<NanoVdbCaster>();
        const EmbreeCaster *embree = &stage.get<EmbreeCaster>();
        rivals = {{"NanoVDB", [&, nanovdb] { nanovdb->cast(rounded, times.data()); }},
                  {"Embree", [&, embree] { embree->cast(rounded, times.data()); }}};
        ours();
        for (const Rival &rival : rivals) {
            rival.work();
            compare(trial, rays, hits, rival.name, times);
        }
    }
    trial.report_rate("Mrays/s", rays.size(), Trial::race(ours, rivals));
}

bool agree(const ashlar_ray_hit &ours, const DenseCaster::Hit &theirs) {
    if (theirs.material == 0) return ours.outcome == ASHLAR_OUTCOME_MISS;
    return ours.outcome == ASHLAR_OUTCOME_HIT && ours.material == theirs.material &&
           ours.face == theirs.face && std::abs(ours.t - theirs.t) < 1e-9 &&
           std::equal(theirs.cell.begin(), theirs.cell.end(), ours.cell);
}

// As in a game, each side has one hit, which every cast overwrites.
void pick_each_frame(Trial &trial) {
    const ashlar_snapshot *snapshot = trial.stage.get<World>().snapshot();
    const std::vector<ashlar_ray> rays = gaze_rays(trial.stage.scene);
    ashlar_ray_hit hit;
    const auto cast_ours = [&](const ashlar_ray &ray) {
        require(ashlar_snapshot_cast_ray(snapshot, &ray, nullptr, &hit));
    };
    const auto each_ray = [&rays](auto cast) {
        return [&rays, cast] { std::for_each(rays.begin(), rays.end(), cast); };
    };

    DenseCaster::Hit plain_hit;
    std::vector<Rival> rivals;
    if (trial.with_peers()) {
        const DenseCaster *dense = &trial.stage.get<DenseCaster>();
        const auto cast_theirs = [dense, &plain_hit](const ashlar_ray &ray) {
            dense->cast(ray.origin, ray.direction, ray.end, &plain_hit);
        };
        for (size_t i = 0; i < rays.size() && !trial.failed(); i++) {
            cast_ours(rays[i]);
            cast_theirs(rays[i]);
            if (!agree(hit, plain_hit)) trial.fail("the DDA differs on ray " + std::to_string(i));
        }
        rivals.push_back({"a DDA", each_ray(cast_theirs)});
    }
    trial.report_each({"ns", false, 1}, 1e9 / double(rays.size()),
                      Trial::race(each_ray(cast_ours), rivals));
}

} // namespace

std::vector<Row> ray_rows() {
    return {
        {"ray.pick", Scenes::realistic, first_hits<pick_rays, in_a_batch>},
        {"ray.sight", Scenes::realistic, first_hits<sight_rays, in_a_batch>},
        {"ray.long", Scenes::realistic, first_hits<long_rays, in_a_batch>},
        {"ray.single.pick", Scenes::realistic, first_hits<pick_rays, one_by_one>},
        {"ray.single.sight", Scenes::realistic, first_hits<sight_rays, one_by_one>},
        {"ray.single.long", Scenes::realistic, first_hits<long_rays, one_by_one>},
        {"frame.pick", Scenes::realistic, pick_each_frame},
    };
}
