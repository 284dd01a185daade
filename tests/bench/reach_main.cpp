// ashlar-reach: whether pairs of points are joined, on a map's cells and on Recast's mesh of it.
#include "peers/recast_solo.h"
#include "planner.h"

extern "C" {
#include "common/file.h"
#include "common/model.h"
#include "common/text.h"
#include "common/word.h"
}

#include <cstdio>
#include <cstdlib>
#include <numeric>

namespace {

constexpr const char *usage =
    "usage: ashlar-reach scene.obj pairs.txt [CELL-SIZE]\n"
    "  pairs.txt   a test case of Recast's demo: lines of \"pf\", a start and a goal\n"
    "  CELL-SIZE   for Ashlar, from 0.1125 to 0.9 (default 0.15)\n";

// That of Recast's demo, whose slope of 45 degrees is a rise of 1 in 1.
constexpr double radius = 0.6;
constexpr double height = 2;
constexpr double step = 0.9;

struct Pair {
    size_t line;
    Vector ends[2];
};

void require_read(bool ok, const std::string &where, const ashlar_error &error) {
    if (!ok) throw std::runtime_error(where + ": " + error.message);
}

// The flags that follow the points are Detour's own, and every polygon here has the same.
bool parse_pair(char *line, Pair &pair, ashlar_error *error) {
    for (int i = 0; i < 6; i++) {
        const char *word = text_take_word(&line);
        if (!word) return FAIL(error, "pf needs six numbers");
        double &number = pair.ends[i / 3][i % 3];
        if (!word_parse_number(word, &number, error)) return false;
        if (std::abs(number) > 1e6) return FAIL(error, "%.40s is too large", word);
    }
    return true;
}

// The other statements name the sample and the mesh, and cast rays.
bool parse_pairs(text_reader &reader, std::vector<Pair> &pairs, ashlar_error *error) {
    for (char *line = text_read_line(&reader); line; line = text_read_line(&reader)) {
        const char *word = text_take_word(&line);
        const auto is = [&](const char *keyword) { return word_is_keyword(word, keyword); };
        if (!word || is("s") || is("f") || is("rc")) continue;
        if (!is("pf")) return FAIL(error, "\"%.40s\" is not s, f, pf or rc", word);
        pairs.push_back({reader.line_number, {}});
        if (!parse_pair(line, pairs.back(), error)) return false;
    }
    return true;
}

std::vector<Pair> read_pairs(const std::string &path) {
    ashlar_error error;
    file_bytes bytes;
    require_read(file_read(path.c_str(), &bytes, &error), path, error);
    const Owned<void> owner(bytes.data, std::free);
    text_reader reader;
    require_read(text_open(bytes.data, bytes.size, &reader, &error), path, error);
    std::vector<Pair> pairs;
    const bool ok = parse_pairs(reader, pairs, &error);
    const std::string where = path + ": line " + std::to_string(reader.line_number);
    text_close(&reader);
    require_read(ok, where, error);
    if (pairs.empty()) throw std::runtime_error(path + ": it has no pf lines");
    return pairs;
}

double parse_cell_size(const char *word) {
    ashlar_error error;
    double size = 0;
    require_read(word_parse_number(word, &size, &error), "CELL-SIZE", error);
    if (size < step / ASHLAR_MAX_AGENT_STEP || size > step) {
        throw std::runtime_error("CELL-SIZE must be from 0.1125 to 0.9");
    }
    return size;
}

Planner build_ours(const model &map, double cell_size) {
    WorldPointer world = create_nav_world(cell_size);
    const ashlar_triangle_soup soup = model_soup(&map);
    ashlar_edit *edit = nullptr;
    require(ashlar_edit_begin(world.get(), nullptr, &edit));
    ashlar_edit_voxelize(edit, &soup, 1, nullptr);
    commit(edit);

    ashlar_profile walker{};
    walker.struct_size = sizeof walker;
    walker.radius = radius;
    walker.height = height;
    walker.step_height = step;
    walker.max_slope = 1;
    return {std::move(world), walker};
}

DetourMesh build_theirs(const model &map) {
    std::vector<int> corners(3 * map.triangle_count);
    std::iota(corners.begin(), corners.end(), 0);
    return build_solo_mesh({map.positions, map.positions + 3 * corners.size()}, corners,
                           {float(radius), float(height), float(step), 45});
}

void print_outcome(bool found, double length, bool placed) {
    if (found) {
        std::printf(" %9.2f", length);
    } else {
        std::printf(" %9s", placed ? "no path" : "no place");
    }
}

// Returns on how many pairs the sides differ.
size_t compare(const std::vector<Pair> &pairs, Planner &ours, DetourMesh &theirs) {
    size_t differences = 0;
    size_t joined = 0;
    double lengths[2] = {};
    std::printf("%5s %9s %9s\n", "line", "Ashlar", "Detour");
    for (const Pair &pair : pairs) {
        const auto &[start, goal] = pair.ends;
        const bool by_us = ours.find_path(start, goal) == ASHLAR_ROUTE_FOUND;
        const bool by_them = theirs.find_path(start, goal);
        std::printf("%5zu", pair.line);
        print_outcome(by_us, ours.path_length(),
                      ours.distance_to_place(start, height) <= height &&
                          ours.distance_to_place(goal, height) <= height);
        print_outcome(by_them, theirs.path_length(),
                      theirs.has_place(start) && theirs.has_place(goal));
        std::puts(by_us == by_them ? "" : "  differs");
        differences += by_us != by_them;
        if (!by_us || !by_them) continue;
        joined++;
        lengths[0] += ours.path_length();
        lengths[1] += theirs.path_length();
    }
    std::printf("%zu of %zu agree; both join %zu", pairs.size() - differences, pairs.size(),
                joined);
    if (joined > 0) {
        std::printf(", with mean lengths %.2f and %.2f", lengths[0] / double(joined),
                    lengths[1] / double(joined));
    }
    std::puts("");
    return differences;
}

int run(const char *map_path, const char *pairs_path, double cell_size) {
    const std::vector<Pair> pairs = read_pairs(pairs_path);
    ashlar_error error;
    model map;
    require_read(model_read(map_path, &map, &error), map_path, error);
    const Owned<void> owner(map.positions, std::free);
    DetourMesh theirs = build_theirs(map);
    Planner ours = build_ours(map, cell_size);
    return compare(pairs, ours, theirs) == 0 ? 0 : 1;
}

} // namespace

int main(int argc, char **argv) {
    if (argc < 3 || argc > 4) {
        std::fputs(usage, stderr);
        return 2;
    }
    try {
        return run(argv[1], argv[2], argc == 4 ? parse_cell_size(argv[3]) : 0.15);
    } catch (const std::exception &error) {
        std::fprintf(stderr, "ashlar-reach: %s\n", error.what());
        return 2;
    }
}
