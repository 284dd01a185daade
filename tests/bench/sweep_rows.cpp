// sweep.*: the first contact of a moving body, in one batch call.
#include "peers/bullet_sweeper.h"
#include "rows.h"
#include "sweep_sets.h"
#include "world.h"

#include <cmath>
#include <cstdio>

namespace {

// In cells. Bullet iterates in floats, so its body may seem this much larger or smaller.
constexpr double tolerance = 0.01;
// Its iteration also goes astray now and then. More often than this, the fault is not its own.
constexpr size_t moves_per_stray = 200;
// Enough to tell which of Bullet's forms is faster. Timing both in full would take too long.
constexpr size_t sample_count = 1000;

using Hits = std::vector<ashlar_sweep_hit>;
using MoveSet = Moves (*)(const Scene &, double half_height);

// A row's body, `growth` cells larger all round.
ashlar_shape make_body(ashlar_shape_kind kind, double growth) {
    ashlar_shape shape = {};
    shape.kind = kind;
    if (kind == ASHLAR_SHAPE_BOX) {
        shape.half_extents[0] = shape.half_extents[2] = 0.3 + growth;
        shape.half_extents[1] = 0.9 + growth;
    } else if (kind == ASHLAR_SHAPE_CAPSULE) {
        shape.half_axis[1] = 0.6;
        shape.radius = 0.3 + growth;
    } else {
        shape.radius = 0.4 + growth;
    }
    return shape;
}

void sweep(const World &world, const ashlar_shape &body, const Moves &moves, Hits &hits) {
    require(ashlar_snapshot_sweep_batch(world.snapshot(), &body, moves.starts.data(),
                                        moves.motions.data(), moves.count(), nullptr, hits.data()));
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
// smaller body are what Bullet's must lie between.
void compare(Trial &trial, ashlar_shape_kind kind, const Moves &moves,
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
        "Bullet differs on " + std::to_string(strays) + " sweeps; its sweep " + first;
    if (strays > moves.count() / moves_per_stray) {
        trial.fail(message);
    } else if (strays > 0) {
        trial.note(message);
    }
}

template <ashlar_shape_kind kind, MoveSet make_moves> void first_contacts(Trial &trial) {
    Stage &stage = trial.stage;
    const World &world = stage.get<World>();
    const ashlar_shape body = make_body(kind, 0);
    const Moves moves =
        make_moves(stage.scene, body.half_extents[1] + body.half_axis[1] + body.radius);
    Hits hits(moves.count());

    const std::vector<float> starts(moves.starts.begin(), moves.starts.end());
    const std::vector<float> motions(moves.motions.begin(), moves.motions.end());
    std::vector<float> times(moves.count());
    const auto work_of = [&](const BulletSweeper *bullet, size_t count) {
        return [&, bullet, count] {
            bullet->sweep(body, starts.data(), motions.data(), count, times.data());
        };
    };
    std::vector<Rival> rivals;
    if (trial.with_peers()) {
        const BulletSweeper *boxes = &stage.get<BulletBoxes>();
        const BulletSweeper *meshes = &stage.get<BulletMeshes>();
        const Race heat =
            Trial::race(work_of(boxes, sample_count), {{"Bullet", work_of(meshes, sample_count)}});
        rivals = {{"Bullet", work_of(heat.ours < heat.theirs ? boxes : meshes, moves.count())}};
        rivals[0].work();
        compare(trial, kind, moves, times);
    }
    const Race race = Trial::race([&] { sweep(world, body, moves, hits); }, rivals);
    const double scale = 1e6 / double(moves.count());
    trial.report({"us", false, 3}, race.ours * scale, race.peer, race.theirs * scale);
}

} // namespace

std::vector<Row> sweep_rows() {
    constexpr Scenes scenes = Scenes::realistic;
    return {
        {"sweep.box.step", scenes, first_contacts<ASHLAR_SHAPE_BOX, step_moves>},
        {"sweep.box.throw", scenes, first_contacts<ASHLAR_SHAPE_BOX, throw_moves>},
        {"sweep.sphere.step", scenes, first_contacts<ASHLAR_SHAPE_SPHERE, step_moves>},
        {"sweep.sphere.throw", scenes, first_contacts<ASHLAR_SHAPE_SPHERE, throw_moves>},
        {"sweep.capsule.step", scenes, first_contacts<ASHLAR_SHAPE_CAPSULE, step_moves>},
        {"sweep.capsule.throw", scenes, first_contacts<ASHLAR_SHAPE_CAPSULE, throw_moves>},
    };
}
