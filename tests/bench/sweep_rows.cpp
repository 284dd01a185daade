// sweep.* and jolt.sweep.*: the first contact of a moving body, with one call for each.
#include "peers/bullet_sweeper.h"
#include "peers/jolt_world.h"
#include "rows.h"
#include "sweep_sets.h"
#include "world.h"

#include <cmath>
#include <cstdio>

namespace {

// In cells. The peers iterate in floats, so their body may seem this much larger or smaller.
constexpr double tolerance = 0.01;
// Their iteration also goes astray now and then. More often than this, the fault is not theirs.
constexpr size_t moves_per_stray = 200;
// Enough to tell which of a peer's forms is faster. Timing both in full would take too long.
constexpr size_t sample_count = 1000;

using Hits = std::vector<ashlar_sweep_hit>;
using MoveSet = Moves (*)(const Scene &, double half_height);

void sweep(const World &world, const ashlar_shape &body, const Moves &moves, Hits &hits) {
    for (size_t i = 0; i < moves.count(); i++) {
        require(ashlar_snapshot_sweep(world.snapshot(), &body, &moves.starts[3 * i],
                                      &moves.motions[3 * i], nullptr, &hits[i]));
    }
}

// The t of each first hit; infinity for a miss, and NaN for anything else.
std::vector<double> our_times(const World &world, const ashlar_shape &body, const Moves &moves) {
    Hits hits(moves.count());
    sweep(world, body, moves, hits);
    std::vector<double> times(hits.size(), NAN);
    for (size_t i = 0; i < hits.size(); i++) {
        if (hits[i].outcome == ASHLAR_OUTCOME_HIT) times[i] = hits[i].t;
        if (hits[i].outcome == ASHLAR_OUTCOME_MISS) times[i] = INFINITY;
    }
    return times;
}

std::string describe(const Moves &moves, size_t index, double ours, double theirs) {
    const double *start = &moves.starts[3 * index];
    const double *motion = &moves.motions[3 * index];
    char text[320];
    std::snprintf(text, sizeof text,
                  "from %.17g %.17g %.17g along %.17g %.17g %.17g hits at t = %g, not %g", start[0],
                  start[1], start[2], motion[0], motion[1], motion[2], theirs, ours);
    return text;
}

// A graze turns a small error in size into any error in time, so the times of a larger and a
// smaller body are what the peer's must lie between.
void compare(Trial &trial, ashlar_shape_kind kind, const Moves &moves, const std::string &peer,
             const std::vector<float> &theirs) {
    const World &world = trial.stage.get<World>();
    const std::vector<double> early = our_times(world, make_body(kind, tolerance), moves);
    const std::vector<double> exact = our_times(world, make_body(kind, 0), moves);
    const std::vector<double> late = our_times(world, make_body(kind, -tolerance), moves);
    size_t strays = 0;
    std::string first;
    for (size_t i = 0; i < moves.count(); i++) {
        const auto fits = [&](double t) { return early[i] <= t && t <= late[i]; };
        if (!fits(exact[i])) {
            trial.fail("Ashlar contradicts itself; a body of another size " +
                       describe(moves, i, exact[i], early[i] <= exact[i] ? late[i] : early[i]));
            return;
        }
        if (!fits(theirs[i]) && strays++ == 0) first = describe(moves, i, exact[i], theirs[i]);
    }
    const std::string message =
        peer + " differs on " + std::to_string(strays) + " sweeps; its sweep " + first;
    if (strays > moves.count() / moves_per_stray) {
        trial.fail(message);
    } else if (strays > 0) {
        trial.note(message);
    }
}

// `Boxes` and `Meshes` are the two forms in which one peer can hold the scene.
template <class Boxes, class Meshes>
void first_contacts(Trial &trial, ashlar_shape_kind kind, MoveSet make_moves) {
    Stage &stage = trial.stage;
    const World &world = stage.get<World>();
    const ashlar_shape body = make_body(kind, 0);
    const Moves moves = make_moves(stage.scene, half_height(body));
    Hits hits(moves.count());

    const std::vector<float> starts(moves.starts.begin(), moves.starts.end());
    const std::vector<float> motions(moves.motions.begin(), moves.motions.end());
    std::vector<float> times(moves.count());
    std::vector<Rival> rivals;
    if constexpr (Boxes::available) {
        const auto work_of = [&](const auto *peer, size_t count) -> std::function<void()> {
            return [&, peer, count] {
                peer->sweep(body, starts.data(), motions.data(), count, times.data());
            };
        };
        if (trial.with_peers()) {
            const Boxes *boxes = &stage.get<Boxes>();
            const Meshes *meshes = &stage.get<Meshes>();
            const Race heat =
                Trial::race(work_of(boxes, sample_count), {{"", work_of(meshes, sample_count)}});
            rivals = {{Boxes::name, heat.ours < heat.theirs ? work_of(boxes, moves.count())
                                                            : work_of(meshes, moves.count())}};
            rivals[0].work();
            compare(trial, kind, moves, Boxes::name, times);
        }
    }
    const Race race = Trial::race([&] { sweep(world, body, moves, hits); }, rivals);
    trial.report_each({"us", false, 3}, 1e6 / double(moves.count()), race);
}

template <ashlar_shape_kind kind, MoveSet make_moves> void beside_bullet(Trial &trial) {
    first_contacts<BulletBoxes, BulletMeshes>(trial, kind, make_moves);
}

template <ashlar_shape_kind kind> void beside_jolt(Trial &trial) {
    first_contacts<JoltBoxes, JoltMeshes>(trial, kind, step_moves);
}

} // namespace

std::vector<Row> sweep_rows() {
    constexpr Scenes scenes = Scenes::realistic;
    return {
        {"sweep.box.step", scenes, beside_bullet<ASHLAR_SHAPE_BOX, step_moves>},
        {"sweep.box.throw", scenes, beside_bullet<ASHLAR_SHAPE_BOX, throw_moves>},
        {"sweep.sphere.step", scenes, beside_bullet<ASHLAR_SHAPE_SPHERE, step_moves>},
        {"sweep.sphere.throw", scenes, beside_bullet<ASHLAR_SHAPE_SPHERE, throw_moves>},
        {"sweep.capsule.step", scenes, beside_bullet<ASHLAR_SHAPE_CAPSULE, step_moves>},
        {"sweep.capsule.throw", scenes, beside_bullet<ASHLAR_SHAPE_CAPSULE, throw_moves>},
        {"jolt.sweep.box", scenes, beside_jolt<ASHLAR_SHAPE_BOX>},
        {"jolt.sweep.sphere", scenes, beside_jolt<ASHLAR_SHAPE_SPHERE>},
        {"jolt.sweep.capsule", scenes, beside_jolt<ASHLAR_SHAPE_CAPSULE>},
    };
}
