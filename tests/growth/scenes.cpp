// The benchmark's scenes, over ten times the area.
#include "scenes.h"
#include "calls.h"
#include "random.h"

namespace {

constexpr int ray_count = 50000;
constexpr int trip_count = 30;
constexpr int edit_count = 300;

template <uint8_t (*material)(int, int, int)>
[[gnu::flatten]] Scene generate(int32_t width, int32_t height) {
    Scene scene({width, height, width});
    for (int z = 0; z < width; z++) {
        for (int x = 0; x < width; x++) {
            for (int y = 0; y < height; y++) scene.set({x, y, z}, material(x, y, z));
        }
    }
    return scene;
}

double area(const Scene &scene) {
    return double(scene.size()[0]) * scene.size()[2];
}

WorldPointer load(Meter &meter, const Scene &scene, ashlar_artifacts artifacts) {
    WorldPointer world = create_air_world(options_for(meter, artifacts));
    meter.measure("load", area(scene),
                  [&] { edit_world(world, [&](ashlar_edit *edit) { write_scene(edit, scene); }); });
    return world;
}

void measure_edits(Meter &meter, const char *stage, const Scene &scene, const WorldPointer &world) {
    meter.measure(stage, 1, [&] {
        Random random(1);
        for (int i = 0; i < edit_count; i++) {
            const Cell cell = random.cell(scene.size());
            set_cell(world, cell, scene.at(cell) == ASHLAR_AIR);
            update(world);
        }
    });
}

void measure_rays(Meter &meter, const Scene &scene, const ashlar_snapshot *snapshot) {
    Random random(1);
    std::vector<ashlar_ray> rays(ray_count);
    for (ashlar_ray &ray : rays) {
        const Cell cell = random.cell(scene.size());
        const Vector way = random.direction();
        ray = {{cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5}, {way[0], way[1], way[2]}, INFINITY};
    }
    std::vector<ashlar_ray_hit> hits(rays.size());
    meter.measure("rays", 1, [&] {
        require(ashlar_snapshot_cast_ray_batch(snapshot, rays.data(), rays.size(), nullptr,
                                               hits.data()));
    });
}

// Trips within `reach` of each other. To a goal in the sky, all that can be reached is searched.
void measure_trips(Meter &meter, const char *stage, double work, const WorldPointer &world,
                   const Scene &scene, int32_t reach, bool to_the_sky) {
    const SnapshotPointer snapshot = take_snapshot(world.get());
    const auto on_top = [&](Cell cell) {
        for (cell[1] = scene.size()[1]; cell[1] > 0 && !scene.at(offset(cell, {0, -1, 0}));)
            cell[1]--;
        return Vector{cell[0] + 0.5, double(cell[1]), cell[2] + 0.5};
    };
    auto options = sized<ashlar_search_options>();
    options.flags = to_the_sky ? ASHLAR_SEARCH_PARTIAL : 0;
    options.goal_radius = to_the_sky;
    options.max_nodes = UINT32_MAX;
    meter.measure(stage, work, [&] {
        Random random(1);
        ashlar_search *search = nullptr;
        require(ashlar_search_create(world.get(), &search));
        for (int i = 0; i < (to_the_sky ? 1 : trip_count); i++) {
            const Vector start = on_top(to_the_sky ? Cell{} : random.cell({reach, 1, reach}));
            Vector goal = on_top(random.cell({reach, 1, reach}));
            goal[1] += to_the_sky * 200;
            ashlar_route route = ASHLAR_ROUTE_NONE;
            ashlar_path *path = nullptr;
            require(ashlar_search_begin(search, snapshot.get(), 0, start.data(), goal.data(),
                                        &options));
            require(ashlar_search_run(search, 0, &route));
            require(ashlar_path_create(search, &path));
            ashlar_path_destroy(path);
        }
        ashlar_search_destroy(search);
    });
}

void measure_navigation(Meter &meter, const Scene &scene) {
    const WorldPointer world = load(meter, scene, ASHLAR_ARTIFACT_NAVIGATION);
    auto walker = sized<ashlar_profile>();
    walker.radius = 0.3;
    walker.height = 1.8;
    walker.step_height = 1;
    meter.measure("navigation", area(scene), [&] {
        edit_world(world, [&](ashlar_edit *edit) { ashlar_edit_set_profile(edit, 0, &walker); });
        update(world);
    });
    // The ground that a search may have to cover grows with the square of the distance.
    measure_trips(meter, "short paths", 1, world, scene, 64, false);
    measure_trips(meter, "long paths", area(scene), world, scene, scene.size()[0], false);
    measure_trips(meter, "no path", area(scene), world, scene, scene.size()[0], true);
    measure_edits(meter, "edits, navigation", scene, world);
}

void measure_scene(Meter &meter, const Scene &scene, bool walkable) {
    for (const bool meshes : {true, false}) {
        WorldPointer world =
            load(meter, scene, meshes ? ASHLAR_ARTIFACT_MESH : ASHLAR_ARTIFACT_COLLIDER);
        meter.measure(meshes ? "meshes" : "colliders", area(scene), [&] { update(world); });
        measure_edits(meter, meshes ? "edits, meshes" : "edits, colliders", scene, world);
        meter.measure("destroy", area(scene), [&] { world.reset(); });
    }
    if (walkable) measure_navigation(meter, scene);
    const WorldPointer world = load(meter, scene, ASHLAR_ARTIFACT_NONE);
    measure_rays(meter, scene, take_snapshot(world.get()).get());
    measure_copies(meter, area(scene), 1, world);
}

template <uint8_t (*material)(int, int, int)>
Workload workload(int32_t width, int32_t large_width, int32_t height, bool walkable) {
    return [=](Meter &meter, bool large) {
        measure_scene(meter, generate<material>(large ? large_width : width, height), walkable);
    };
}

} // namespace

std::vector<NamedWorkload> scene_workloads() {
    return {{"hills", workload<scene_hills>(512, 1632, 128, true)},
            {"caves", workload<scene_caves>(512, 1632, 128, true)},
            {"town", workload<scene_town>(512, 1632, 64, true)},
            {"static", workload<scene_static>(128, 416, 128, false)}};
}
