// ashlar-paths: the lengths of Ashlar's paths, over the published optima of Moving AI maps.
#include "moving_ai.h"
#include "planner.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>

namespace {

constexpr const char *usage =
    "usage: ashlar-paths MAP...\n"
    "  MAP   a Moving AI map: NAME.map with NAME.map.scen beside it, or NAME.3dmap with\n"
    "        NAME.3dmap.3dscen\n";

constexpr size_t max_problems = 200;
constexpr double max_ratio = 1.15; // The bound that docs/navigation.md gives.
constexpr ashlar_material_id rock = 1;

// The map inside a shell of rock, since the optima never leave its box. Each cell of a 2D map is
// two cells high, to leave room for a walker.
WorldPointer build_world(const GridMap &map) {
    const int32_t extra_height = map.is_3d ? 0 : 1;
    const Cell &size = map.size;
    const ashlar_box shell = {{-1, -1, -1}, {size[0], size[1] + extra_height, size[2]}};
    const ashlar_box inside = {{0, 0, 0}, {size[0] - 1, size[1] + extra_height - 1, size[2] - 1}};

    WorldPointer world = create_nav_world(1);
    ashlar_edit *edit = nullptr;
    require(ashlar_edit_begin(world.get(), nullptr, &edit));
    ashlar_edit_fill_box(edit, &shell, rock);
    ashlar_edit_fill_box(edit, &inside, ASHLAR_AIR);
    for (const auto &[x, y, z] : map.blocked) {
        const ashlar_box cells = {{x, y, z}, {x, y + extra_height, z}};
        ashlar_edit_fill_box(edit, &cells, rock);
    }
    commit(edit);
    return world;
}

// A little narrower than a cell, so that it fits wherever a grid path goes.
ashlar_profile agent_for(const GridMap &map) {
    ashlar_profile agent{};
    agent.struct_size = sizeof agent;
    agent.radius = 0.4;
    if (map.is_3d) {
        agent.gait = ASHLAR_GAIT_FLY;
    } else {
        agent.height = 1.8;
    }
    return agent;
}

// A flier is placed by its centre, and a walker by its feet.
Vector position_in(const GridMap &map, const Cell &cell) {
    return {cell[0] + 0.5, map.is_3d ? cell[1] + 0.5 : 0, cell[2] + 0.5};
}

// Evenly spaced from the first to the last, since a 2D map's problems are sorted by length.
std::vector<GridProblem> sample(const std::vector<GridProblem> &problems) {
    if (problems.size() <= max_problems) return problems;
    std::vector<GridProblem> chosen(max_problems);
    for (size_t i = 0; i < max_problems; i++) {
        chosen[i] = problems[i * (problems.size() - 1) / (max_problems - 1)];
    }
    return chosen;
}

// Prints the map's line of the table. Returns whether every path was found, and short enough.
bool measure(const std::string &path) {
    const GridMap map = read_grid_map(path);
    const std::vector<GridProblem> problems = sample(map.problems);
    Planner planner(build_world(map), agent_for(map));
    size_t found = 0;
    double sum = 0;
    double worst = 0;
    for (const GridProblem &problem : problems) {
        const ashlar_route route =
            planner.find_path(position_in(map, problem.start), position_in(map, problem.goal));
        if (route != ASHLAR_ROUTE_FOUND) continue;
        const double ratio = planner.path_length() / problem.optimum;
        found++;
        sum += ratio;
        worst = std::max(worst, ratio);
    }
    std::printf("%-20s %-6s %8zu %6zu", std::filesystem::path(path).stem().c_str(),
                map.is_3d ? "flier" : "walker", problems.size(), found);
    if (found > 0) std::printf(" %6.3f %6.3f", sum / double(found), worst);
    std::puts("");
    std::fflush(stdout);
    return found == problems.size() && worst <= max_ratio;
}

} // namespace

int main(int argc, char **argv) {
    if (argc < 2 || argv[1][0] == '-') {
        std::fputs(usage, stderr);
        return 2;
    }
    try {
        std::printf("%-20s %-6s %8s %6s %6s %6s\n", "map", "agent", "problems", "found", "mean",
                    "worst");
        int failures = 0;
        for (int i = 1; i < argc; i++) failures += !measure(argv[i]);
        return failures == 0 ? 0 : 1;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "ashlar-paths: %s\n", error.what());
        return 2;
    }
}
