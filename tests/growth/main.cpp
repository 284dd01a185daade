// ashlar-growth [WORKLOAD...]: how time and memory grow when a world is ten times as large.
#include "meter.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <exception>

namespace {

// Per unit of work. A larger world misses the caches more, and an array doubles.
constexpr double max_time = 3;
constexpr double max_bytes = 2;
// Costs below these are noise, or a deeper tree.
constexpr double min_seconds = 1e-3;
constexpr double min_bytes = 1 << 16;

bool report(const char *workload, const Cost &small, const Cost &large) {
    const double work = large.work / small.work;
    const double time = large.seconds / small.seconds;
    const double bytes = std::max(large.bytes, 1.0) / std::max(small.bytes, 1.0);
    const bool too_steep = large.seconds > max_time * work * std::max(small.seconds, min_seconds) ||
                           large.bytes > max_bytes * work * std::max(small.bytes, min_bytes);
    std::printf("%-9s %-18s %6.1f %9.2f %9.2f %6.1f %9.0f %9.0f %6.1f%s\n", workload,
                small.stage.c_str(), work, small.seconds * 1e3, large.seconds * 1e3, time,
                small.bytes / 1024, large.bytes / 1024, bytes, too_steep ? "  too steep" : "");
    return !too_steep;
}

bool run(const NamedWorkload &workload) {
    Meter small;
    Meter large;
    for (int repeat = 0; repeat < 2; repeat++) {
        workload.run(small, false);
        workload.run(large, true);
    }
    bool linear = true;
    for (size_t i = 0; i < small.costs().size(); i++)
        linear &= report(workload.name, small.costs()[i], large.costs().at(i));
    std::fflush(stdout);
    return linear;
}

} // namespace

int main(int count, char **names) try {
    std::vector<NamedWorkload> all = scene_workloads();
    for (const NamedWorkload &workload : crowd_workloads()) all.push_back(workload);
    std::vector<NamedWorkload> chosen = count > 1 ? decltype(all)() : all;
    for (int i = 1; i < count; i++) {
        const auto found = std::find_if(all.begin(), all.end(), [&](const NamedWorkload &workload) {
            return std::strcmp(workload.name, names[i]) == 0;
        });
        if (found == all.end()) {
            std::fputs("usage: ashlar-growth [WORKLOAD...]\nworkloads:", stderr);
            for (const NamedWorkload &workload : all) std::fprintf(stderr, " %s", workload.name);
            std::fputs("\n", stderr);
            return 2;
        }
        chosen.push_back(*found);
    }
    std::printf("%-9s %-18s %6s %9s %9s %6s %9s %9s %6s\n", "workload", "stage", "work x", "ms",
                "large", "x", "KiB", "large", "x");
    bool linear = true;
    for (const NamedWorkload &workload : chosen) linear &= run(workload);
    return linear ? 0 : 1;
} catch (const std::exception &failure) {
    std::fprintf(stderr, "ashlar-growth: %s\n", failure.what());
    return 1;
}
