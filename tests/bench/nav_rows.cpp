// nav.*: building a walker's tiles, keeping them current, and finding paths.
#include "nav_sets.h"
#include "peers/recast_tiles.h"
#include "planner.h"
#include "rows.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <optional>

namespace {

constexpr size_t trip_count = 1000;
// To take the place of those that a side cannot join.
constexpr size_t spare_trip_count = 500;
// Detour searches all that it can reach for each of these.
constexpr size_t hopeless_count = 25;
constexpr size_t edit_count = 100;
constexpr double longest_ratio = 1.03;

WorldPointer create_world(const Scene &scene, const Cell &platform) {
    WorldPointer world = create_nav_world(1);
    constexpr int32_t last = Floors::platform_width - 1;
    const ashlar_box slab = {{platform[0], platform[1], platform[2]},
                             {platform[0] + last, platform[1], platform[2] + last}};
    ashlar_edit *edit = nullptr;
    require(ashlar_edit_begin(world.get(), nullptr, &edit));
    write_scene(edit, scene);
    ashlar_edit_fill_box(edit, &slab, 1);
    commit(edit);
    return world;
}

ashlar_profile make_walker() {
    ashlar_profile walker{};
    walker.struct_size = sizeof walker;
    walker.radius = 0.3;
    walker.height = 1.8;
    walker.step_height = 1;
    return walker;
}

// Each trip's best time on both sides, in microseconds and in rising order.
struct Timings {
    std::vector<double> ours;
    std::vector<double> theirs;
};

// What the rows of one scene share.
struct Course {
    explicit Course(const Scene &scene)
        : floors(scene), sets(floors), ours(create_world(scene, floors.platform()), make_walker()) {
    }

    RecastTiles &theirs() {
        if (!recast) recast.emplace(floors);
        return *recast;
    }

    const Floors floors;
    const NavSets sets;
    Planner ours;
    std::optional<RecastTiles> recast;
    std::optional<Timings> long_timings;
};

std::string describe(const Vector &point) {
    char text[80];
    std::snprintf(text, sizeof text, "%g %g %g", point[0], point[1], point[2]);
    return text;
}

std::string describe(const Trip &trip) {
    return "from " + describe(trip.start) + " to " + describe(trip.goal);
}

// Keeps the trips that both sides join, and compares their lengths.
Trips keep_joined(Trial &trial, Course &course, const Trips &candidates) {
    DetourMesh &detour = course.theirs().mesh;
    Trips kept;
    size_t tried = 0;
    size_t missed[2] = {};
    double lengths[2] = {};
    for (; tried < candidates.size() && kept.size() < trip_count; tried++) {
        const Trip &trip = candidates[tried];
        const bool ours = course.ours.find_path(trip.start, trip.goal) == ASHLAR_ROUTE_FOUND;
        const bool theirs = detour.find_path(trip.start, trip.goal);
        if (!ours && missed[0]++ == 0) trial.fail("Ashlar finds no path " + describe(trip));
        missed[1] += !theirs;
        if (!ours || !theirs) continue;
        kept.push_back(trip);
        lengths[0] += course.ours.path_length();
        lengths[1] += detour.path_length();
    }
    const double count = double(std::max<size_t>(kept.size(), 1));
    char text[200];
    std::snprintf(text, sizeof text,
                  "of %zu pairs Ashlar cannot join %zu and Detour %zu; mean lengths %.2f and %.2f",
                  tried, missed[0], missed[1], lengths[0] / count, lengths[1] / count);
    if (lengths[0] > longest_ratio * lengths[1]) {
        trial.fail(text);
    } else if (tried > 0) {
        trial.note(text);
    }
    return kept;
}

// The thread's CPU clock is a system call, which takes as long as a short query. The best of
// several readings of the wall clock is as free of interruptions.
template <class Side> void time_each(Side &side, const Trips &trips, std::vector<double> &best) {
    using Clock = std::chrono::steady_clock;
    best.resize(trips.size(), INFINITY);
    for (size_t i = 0; i < trips.size(); i++) {
        const Clock::time_point start = Clock::now();
        side.find_path(trips[i].start, trips[i].goal);
        const std::chrono::duration<double, std::micro> taken = Clock::now() - start;
        best[i] = std::min(best[i], taken.count());
    }
}

Timings time_trips(const Trial &trial, Course &course, const Trips &trips) {
    Timings timings;
    if (trips.empty()) return timings;
    std::vector<Rival> rivals;
    if (trial.with_peers()) {
        rivals = {{"Detour", [&] { time_each(course.theirs().mesh, trips, timings.theirs); }}};
    }
    Trial::race([&] { time_each(course.ours, trips, timings.ours); }, rivals);
    std::sort(timings.ours.begin(), timings.ours.end());
    std::sort(timings.theirs.begin(), timings.theirs.end());
    return timings;
}

Timings time_joined_trips(Trial &trial, double nearest, double farthest) {
    Course &course = trial.stage.get<Course>();
    if (!trial.with_peers()) {
        return time_trips(trial, course, course.sets.joined_trips(nearest, farthest, trip_count));
    }
    const Trips trips = course.sets.joined_trips(nearest, farthest, trip_count + spare_trip_count);
    return time_trips(trial, course, keep_joined(trial, course, trips));
}

void report_percentile(const Trial &trial, const Timings &timings, size_t percent) {
    if (timings.ours.empty()) {
        trial.note("the scene has no such pairs");
        return;
    }
    const size_t rank = (timings.ours.size() * percent + 99) / 100 - 1;
    const bool alone = timings.theirs.empty();
    trial.report({"us", false, 2}, timings.ours[rank], alone ? nullptr : "Detour",
                 alone ? NAN : timings.theirs[rank]);
}

void short_paths(Trial &trial) {
    report_percentile(trial, time_joined_trips(trial, 2, 32), 50);
}

template <size_t percent> void long_paths(Trial &trial) {
    std::optional<Timings> &timings = trial.stage.get<Course>().long_timings;
    if (!timings) timings = time_joined_trips(trial, 128, 360);
    report_percentile(trial, *timings, percent);
}

void unreachable_goals(Trial &trial) {
    Course &course = trial.stage.get<Course>();
    const Trips trips = course.sets.hopeless_trips(hopeless_count);
    if (trial.with_peers()) {
        // Else a side would give up without a search.
        DetourMesh &detour = course.theirs().mesh;
        if (course.ours.distance_to_place(trips[0].goal, 1) > 0 ||
            !detour.has_place(trips[0].goal)) {
            trial.fail("a side cannot stand on the platform");
        }
        for (const Trip &trip : trips) {
            if (course.ours.find_path(trip.start, trip.goal) != ASHLAR_ROUTE_NO_PATH ||
                detour.find_path(trip.start, trip.goal)) {
                trial.fail("a side does not rule out a path " + describe(trip));
                break;
            }
        }
    }
    report_percentile(trial, time_trips(trial, course, trips), 50);
}

void build(Trial &trial) {
    Course &course = trial.stage.get<Course>();
    std::vector<Rival> rivals;
    if (trial.with_peers()) rivals = {{"Recast", [&] { course.recast.emplace(course.floors); }}};
    trial.report_time(Trial::race([&] { course.ours.rebuild(); }, rivals));
    if (!trial.with_peers()) return;
    for (const Cell &cell : course.sets.standing_cells(trip_count)) {
        if (course.ours.distance_to_place(feet_in(cell), 1) == 0) continue;
        trial.fail("Ashlar has no place at " + describe(feet_in(cell)));
        break;
    }
}

// Whether a block takes the place where it is put, and gives it back.
bool edits_show(Planner &planner, const Cell &cell) {
    planner.set_cell(cell, 1);
    const bool taken = planner.distance_to_place(feet_in(cell), 2) > 0.5;
    planner.set_cell(cell, ASHLAR_AIR);
    return taken && planner.distance_to_place(feet_in(cell), 2) == 0;
}

template <class Side> void put_and_take(Side &side, const std::vector<Cell> &cells) {
    for (const Cell &cell : cells) {
        side.set_cell(cell, 1);
        side.set_cell(cell, 0);
    }
}

void edit(Trial &trial) {
    Course &course = trial.stage.get<Course>();
    const std::vector<Cell> cells = course.sets.standing_cells(edit_count);
    std::vector<Rival> rivals;
    if (trial.with_peers()) {
        RecastTiles &recast = course.theirs();
        rivals = {{"Recast", [&] { put_and_take(recast, cells); }}};
        const auto shows = [&](const Cell &cell) { return edits_show(course.ours, cell); };
        if (!std::all_of(cells.begin(), cells.end(), shows)) trial.fail("an edit does not show");
    }
    const Race race = Trial::race([&] { put_and_take(course.ours, cells); }, rivals);
    const double scale = 1e6 / double(2 * cells.size());
    trial.report({"us", false, 2}, race.ours * scale, race.peer, race.theirs * scale);
}

} // namespace

std::vector<Row> nav_rows() {
    constexpr Scenes scenes = Scenes::realistic;
    return {
        {"nav.build", scenes, build},        {"nav.edit", scenes, edit},
        {"nav.short", scenes, short_paths},  {"nav.long", scenes, long_paths<50>},
        {"nav.p99", scenes, long_paths<99>}, {"nav.unreachable", scenes, unreachable_goals},
    };
}
