// ashlar-bench: Ashlar beside its peers. docs/benchmarks.md describes the method.
#include "rows.h"

#include <cstdio>
#include <stdexcept>

namespace {

constexpr const char *usage =
    "usage: ashlar-bench [--tsv] [--ours-only] [--scene NAME] [ROW-PREFIX...] [scene.vox]\n"
    "  --tsv         print row, scene, ours, peer, its value, unit and ratio, tab-separated\n"
    "  --ours-only   time Ashlar alone, for longer, to profile it\n"
    "  --scene NAME  run one of hills, caves, town, static and checker\n"
    "  scene.vox     run a MagicaVoxel file in place of those\n";

// In the order of the output.
constexpr std::vector<Row> (*families[])() = {
    read_rows,    write_rows,    buffer_rows,  stream_rows, mesh_rows,       smooth_rows,
    shading_rows, light_rows,    storage_rows, ray_rows,    smooth_ray_rows, sweep_rows,
    mover_rows,   collider_rows, nav_rows,     codec_rows,  join_rows,       scale_rows,
};

struct Command {
    Settings settings;
    std::vector<std::string> prefixes;
    std::string scene;
    std::string vox_path;
    bool help = false;
};

bool starts_with(const std::string &text, const std::string &prefix) {
    return text.compare(0, prefix.size(), prefix) == 0;
}

bool is_vox_path(const std::string &word) {
    return word.size() > 4 && word.compare(word.size() - 4, 4, ".vox") == 0;
}

Command parse(int argc, char **argv) {
    Command command;
    for (int i = 1; i < argc; i++) {
        const std::string word = argv[i];
        if (word == "--help" || word == "-h") {
            command.help = true;
        } else if (word == "--tsv") {
            command.settings.tsv = true;
        } else if (word == "--ours-only") {
            command.settings.ours_only = true;
        } else if (word == "--scene") {
            if (++i == argc) throw std::runtime_error("--scene needs a name");
            command.scene = argv[i];
        } else if (starts_with(word, "-")) {
            throw std::runtime_error("unknown option " + word + "; see --help");
        } else if (is_vox_path(word)) {
            if (!command.vox_path.empty()) throw std::runtime_error("more than one .vox file");
            command.vox_path = word;
        } else {
            command.prefixes.push_back(word);
        }
    }
    return command;
}

std::vector<Row> select_rows(const std::vector<std::string> &prefixes) {
    std::vector<Row> selected;
    std::vector<bool> matched(prefixes.size());
    for (auto family : families) {
        for (const Row &row : family()) {
            bool wanted = prefixes.empty();
            for (size_t i = 0; i < prefixes.size(); i++) {
                if (starts_with(row.name, prefixes[i])) wanted = matched[i] = true;
            }
            if (wanted) selected.push_back(row);
        }
    }
    for (size_t i = 0; i < prefixes.size(); i++) {
        if (!matched[i]) throw std::runtime_error("no row begins with " + prefixes[i]);
    }
    return selected;
}

std::vector<SceneRecipe> select_recipes(const Command &command) {
    if (command.scene.empty()) {
        return command.vox_path.empty() ? scene_recipes() : std::vector<SceneRecipe>{};
    }
    for (const SceneRecipe &recipe : scene_recipes()) {
        if (command.scene == recipe.name) return {recipe};
    }
    throw std::runtime_error("no scene is called " + command.scene + "; see --help");
}

// Returns how many rows failed their checks.
int run_rows(const std::vector<Row> &rows, Stage stage, const Settings &settings) {
    int failures = 0;
    for (const Row &row : rows) {
        Trial trial(row.name, stage, settings);
        row.run(trial);
        failures += trial.failed();
    }
    return failures;
}

int run(const Command &command) {
    const std::vector<Row> rows = select_rows(command.prefixes);
    const std::vector<SceneRecipe> recipes = select_recipes(command);
    Trial::print_heading(command.settings);

    int failures = 0;
    for (const SceneRecipe &recipe : recipes) {
        std::vector<Row> fitting;
        for (const Row &row : rows) {
            const bool named = !command.scene.empty();
            if (named || !recipe.worst_case || row.scenes == Scenes::all) fitting.push_back(row);
        }
        if (fitting.empty()) continue;
        failures += run_rows(fitting, {recipe.name, recipe.generate()}, command.settings);
    }
    if (const std::string &path = command.vox_path; !path.empty()) {
        const std::string name = path.substr(path.rfind('/') + 1);
        failures += run_rows(rows, {name, load_vox_scene(path)}, command.settings);
    }
    return failures == 0 ? 0 : 1;
}

} // namespace

int main(int argc, char **argv) {
    try {
        const Command command = parse(argc, argv);
        if (!command.help) return run(command);
        std::fputs(usage, stdout);
        return 0;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "ashlar-bench: %s\n", error.what());
        return 2;
    }
}
