// frame.stream and frame.flight: the worst frame of a player who flies over an endless world.
#include "baselines/chunk_ring.h"
#include "flight.h"
#include "rows.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace {

constexpr int32_t radius = 512;
constexpr double speed = 0.5; // In cells a frame.
constexpr int frame_count = 320;
constexpr int run_count = 5;
constexpr double budget = 0.002;

// The largest cube that a ball of `radius` holds, in chunks from its centre.
constexpr int32_t inner_cube = 18;

// Every run does the same work in each frame, so the best time of each frame is its cost.
class WorstFrame {
  public:
    void add(int frame, double seconds) {
        best_[frame] = std::min(best_[frame], seconds);
    }

    double milliseconds() const {
        return *std::max_element(best_.begin(), best_.end()) * 1e3;
    }

  private:
    std::vector<double> best_ = std::vector<double>(frame_count, INFINITY);
};

// Each of these two returns the number of chunks that it loaded in flight.
size_t fly_ashlar(Trial &trial, WorstFrame &worst) {
    Flight flight(trial.stage.get<Terrain>(), false, 0);
    flight.viewers = {Flight::viewer_at(0, 0, radius)};
    do flight.run_frame();
    while (!flight.is_idle());
    flight.loads = 0;
    for (int frame = 0; frame < frame_count; frame++) {
        flight.viewers[0].position[0] = frame * speed;
        worst.add(frame, flight.run_frame().stream);
    }
    if (!flight.is_drawn_around(flight.viewers[0], inner_cube)) trial.fail("meshes are missing");
    return flight.loads;
}

size_t fly_ring(WorstFrame &worst) {
    // Ashlar draws one chunk past the radius, and loads the neighbours of what it draws.
    ChunkRing ring(radius / ASHLAR_CHUNK_SIZE, 2);
    ring.follow({0, 0, 0});
    size_t loads = 0;
    for (int frame = 0; frame < frame_count; frame++) {
        const Cell centre = {int32_t(frame * speed) / ASHLAR_CHUNK_SIZE, 0, 0};
        worst.add(frame, cpu_seconds_of([&] { ring.follow(centre); }));
        loads += ring.to_load.size();
    }
    return loads;
}

void stream(Trial &trial) {
    WorstFrame ours;
    WorstFrame theirs;
    for (int run = 0; run < run_count; run++) {
        const size_t loads = fly_ashlar(trial, ours);
        if (trial.with_peers() && loads != fly_ring(theirs))
            trial.fail("the ring loaded another number of chunks");
    }
    trial.report({"ms", false, 3}, ours.milliseconds(), trial.with_peers() ? "a ring" : nullptr,
                 theirs.milliseconds());
}

constexpr std::pair<const char *, double FrameTimes::*> calls[] = {
    {"viewers", &FrameTimes::viewers},   {"stream", &FrameTimes::stream},
    {"requests", &FrameTimes::requests}, {"edit", &FrameTimes::edit},
    {"update", &FrameTimes::update},     {"snapshot", &FrameTimes::snapshot},
    {"metrics", &FrameTimes::metrics}};

// The longest time of each call in a flight that begins with an empty world and ends with one.
FrameTimes fly_on_a_budget(Trial &trial) {
    Flight flight(trial.stage.get<Terrain>(), true, budget);
    FrameTimes worst;
    const auto run_frame = [&](double step) {
        for (ashlar_viewer &viewer : flight.viewers) viewer.position[0] += step;
        const FrameTimes times = flight.run_frame();
        for (const auto &call : calls)
            worst.*call.second = std::max(worst.*call.second, times.*call.second);
    };
    const auto fly = [&](int frames) {
        for (int frame = 0; frame < frames; frame++) run_frame(speed);
    };
    const auto settle = [&] {
        do run_frame(0);
        while (!flight.is_idle());
    };
    flight.viewers = {Flight::viewer_at(0, 0, radius)};
    fly(frame_count);
    settle();
    if (!flight.is_drawn_around(flight.viewers[0], inner_cube)) trial.fail("meshes are missing");
    flight.viewers[0].detail_distance /= 2;
    fly(32);
    flight.viewers[0].mesh_radius /= 2;
    fly(32);
    flight.viewers = {Flight::viewer_at(100000, -70000, radius)};
    fly(64);
    flight.viewers.push_back(Flight::viewer_at(100300, -70000, radius * 0.5));
    flight.viewers.push_back(Flight::viewer_at(-5000, 0, radius * 0.5));
    fly(64);
    flight.viewers.clear();
    settle();
    if (flight.meshes != 0 || flight.metrics.wanted_chunks != 0) trial.fail("something was left");
    return worst;
}

// A budget makes each run split its work over the frames differently, so the best time of each
// frame could hide a stall. This takes the worst of each run, and the best run for each call.
void flight(Trial &trial) {
    FrameTimes best = fly_on_a_budget(trial);
    for (int run = 1; run < run_count; run++) {
        const FrameTimes worst = fly_on_a_budget(trial);
        for (const auto &call : calls)
            best.*call.second = std::min(best.*call.second, worst.*call.second);
    }
    double longest = 0;
    std::string listed;
    for (const auto &call : calls) {
        char text[40];
        std::snprintf(text, sizeof text, " %s %.2f", call.first, best.*call.second * 1e3);
        listed += text;
        longest = std::max(longest, best.*call.second);
    }
    trial.note("the longest calls in ms:" + listed);
    trial.report({"ms", false, 3}, longest * 1e3, nullptr, 0);
}

} // namespace

std::vector<Row> stream_rows() {
    return {{"frame.stream", Scenes::realistic, stream},
            {"frame.flight", Scenes::realistic, flight}};
}
