// One row on one scene: timing, and the line that it prints.
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "stage.h"

#include <functional>

struct Settings {
    bool tsv = false;
    bool ours_only = false;
};

struct Unit {
    const char *name;
    bool more_is_better;
    int decimals;
};

// The name of a peer, the work to time, and what must be done before each round without being
// timed.
struct Rival {
    const char *name;
    std::function<void()> work;
    std::function<void()> prepare = {};
};

// The best times in seconds: Ashlar's, and that of the fastest rival if there was one.
struct Race {
    double ours;
    const char *peer;
    double theirs;
};

// The CPU time that `work` takes on this thread, after `prepare`.
double cpu_seconds_of(const std::function<void()> &work, const std::function<void()> &prepare = {});

class Trial {
  public:
    Trial(const char *row, Stage &on, const Settings &settings)
        : stage(on), row_(row), settings_(settings) {}

    static void print_heading(const Settings &settings);

    // If not, the row builds no peer, checks nothing and races alone.
    bool with_peers() const {
        return !settings_.ours_only;
    }

    // Runs all sides in turn, several times over.
    static Race race(const std::function<void()> &ours, const std::vector<Rival> &rivals,
                     const std::function<void()> &prepare_ours = {});

    // Prints the row. `peer` is null if there was none.
    void report(const Unit &unit, double ours, const char *peer, double theirs) const;
    void report_each(const Unit &unit, double scale, const Race &race) const; // seconds * scale
    void report_time(const Race &race) const;
    void report_rate(const char *unit, size_t count,
                     const Race &race) const; // in millions a second

    // Both print to stderr. After fail(), the program ends with an error status.
    void note(const std::string &message) const;
    void fail(const std::string &message);

    bool failed() const {
        return failed_;
    }

    Stage &stage;

  private:
    const char *row_;
    Settings settings_;
    bool failed_ = false;
};

#endif
