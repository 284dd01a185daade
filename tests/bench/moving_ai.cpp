#include "moving_ai.h"

#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace {

// A file of words that are separated by any white space, as all four formats are.
class WordReader {
  public:
    explicit WordReader(const std::string &path) : path_(path), file_(path) {
        check(file_.is_open(), "it cannot be opened");
    }

    void check(bool ok, const std::string &problem) const {
        if (!ok) throw std::runtime_error(path_ + ": " + problem);
    }

    template <class T> T read(const std::string &what) {
        T value{};
        check(bool(file_ >> value), "expected " + what);
        return value;
    }

    void expect(const std::string &keyword) {
        const std::string quoted = '"' + keyword + '"';
        check(read<std::string>(quoted) == keyword, "expected " + quoted);
    }

    void skip(const std::string &what) {
        read<std::string>(what);
    }

    bool at_end() {
        return (file_ >> std::ws).eof();
    }

  private:
    std::string path_;
    std::ifstream file_;
};

int32_t read_side(WordReader &words) {
    const auto side = words.read<int32_t>("the map's size");
    words.check(side >= 1 && side <= Scene::max_size, "a side must be from 1 to 4096 cells");
    return side;
}

Cell read_cell(WordReader &words, const GridMap &map) {
    Cell cell = {};
    for (int axis = 0; axis < 3; axis += map.is_3d ? 1 : 2) {
        cell[axis] = words.read<int32_t>("a coordinate");
        words.check(cell[axis] >= 0 && cell[axis] < map.size[axis], "a cell is outside the map");
    }
    return cell;
}

// "type octile height H width W map", then a row of W characters for each z.
void read_2d_cells(WordReader &words, GridMap &map) {
    words.expect("type");
    words.expect("octile");
    words.expect("height");
    const int32_t rows = read_side(words);
    words.expect("width");
    map.size = {read_side(words), 1, rows};
    words.expect("map");
    for (int32_t z = 0; z < rows; z++) {
        const auto row = words.read<std::string>("another row");
        words.check(row.size() == size_t(map.size[0]), "a row is not as wide as the map");
        for (int32_t x = 0; x < map.size[0]; x++) {
            const bool passable = row[x] == '.' || row[x] == 'G' || row[x] == 'S';
            if (!passable) map.blocked.push_back({x, 0, z});
        }
    }
    words.check(words.at_end(), "it has more rows than its height");
}

// "voxel X Y Z", then the coordinates of each blocked cell.
void read_3d_cells(WordReader &words, GridMap &map) {
    words.expect("voxel");
    for (int32_t &side : map.size) side = read_side(words);
    while (!words.at_end()) map.blocked.push_back(read_cell(words, map));
}

GridProblem read_problem(WordReader &words, const GridMap &map) {
    if (!map.is_3d) {
        for (const char *field : {"a bucket", "a map's name", "a width", "a height"}) {
            words.skip(field);
        }
    }
    const GridProblem problem = {read_cell(words, map), read_cell(words, map),
                                 words.read<double>("a length")};
    if (map.is_3d) words.skip("a ratio");
    words.check(problem.optimum > 0 || problem.start == problem.goal, "a length is not positive");
    return problem;
}

void read_problems(WordReader &words, GridMap &map) {
    words.expect("version");
    words.skip("the version");
    if (map.is_3d) words.skip("the map's name");
    while (!words.at_end()) {
        const GridProblem problem = read_problem(words, map);
        // A path of no length has no ratio to its optimum.
        if (problem.start != problem.goal) map.problems.push_back(problem);
    }
    words.check(!map.problems.empty(), "it has no problems");
}

} // namespace

GridMap read_grid_map(const std::string &path) {
    const std::filesystem::path extension = std::filesystem::path(path).extension();
    GridMap map{};
    map.is_3d = extension == ".3dmap";
    WordReader cells(path);
    cells.check(map.is_3d || extension == ".map", "expected a .map or .3dmap file");
    (map.is_3d ? read_3d_cells : read_2d_cells)(cells, map);
    WordReader problems(path + (map.is_3d ? ".3dscen" : ".scen"));
    read_problems(problems, map);
    return map;
}
