#include "trial.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>

namespace {

// Quick rows repeat until the time is spent, since their best is otherwise at the mercy of noise.
constexpr int min_repeats = 5;
constexpr double seconds_with_rivals = 1;
constexpr double seconds_alone = 4;

double thread_seconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return double(now.tv_sec) + double(now.tv_nsec) * 1e-9;
}

} // namespace

double cpu_seconds_of(const std::function<void()> &work, const std::function<void()> &prepare) {
    if (prepare) prepare();
    const double start = thread_seconds();
    work();
    return thread_seconds() - start;
}

Race Trial::race(const std::function<void()> &ours, const std::vector<Rival> &rivals,
                 const std::function<void()> &prepare_ours) {
    Race best = {INFINITY, nullptr, INFINITY};
    const double end = thread_seconds() + (rivals.empty() ? seconds_alone : seconds_with_rivals);
    for (int repeat = 0; repeat < min_repeats || thread_seconds() < end; repeat++) {
        best.ours = std::min(best.ours, cpu_seconds_of(ours, prepare_ours));
        for (const Rival &rival : rivals) {
            const double seconds = cpu_seconds_of(rival.work, rival.prepare);
            if (seconds < best.theirs) best = {best.ours, rival.name, seconds};
        }
    }
    return best;
}

void Trial::print_heading(const Settings &settings) {
    if (settings.tsv) return;
    std::printf("%-19s %-18s %10s  %-9s %10s  %-9s %7s\n", "row", "scene", "Ashlar", "peer",
                "its value", "unit", "ratio");
}

void Trial::report(const Unit &unit, double ours, const char *peer, double theirs) const {
    if (!peer) {
        peer = "-";
        theirs = NAN;
    }
    const double ratio = unit.more_is_better ? ours / theirs : theirs / ours;
    std::printf(settings_.tsv ? "%s\t%s\t%.*f\t%s\t%.*f\t%s\t%.3f\n"
                              : "%-19s %-18s %10.*f  %-9s %10.*f  %-9s %7.2f\n",
                row_, stage.name.c_str(), unit.decimals, ours, peer, unit.decimals, theirs,
                unit.name, ratio);
    std::fflush(stdout);
}

void Trial::report_each(const Unit &unit, double scale, const Race &race) const {
    report(unit, race.ours * scale, race.peer, race.theirs * scale);
}

void Trial::report_time(const Race &race) const {
    report_each({"ms", false, 3}, 1e3, race);
}

void Trial::report_rate(const char *unit, size_t count, const Race &race) const {
    const double millions = double(count) * 1e-6;
    report({unit, true, 2}, millions / race.ours, race.peer, millions / race.theirs);
}

void Trial::note(const std::string &message) const {
    std::fprintf(stderr, "%s %s: %s\n", row_, stage.name.c_str(), message.c_str());
}

void Trial::fail(const std::string &message) {
    note("FAILED: " + message);
    failed_ = true;
}
