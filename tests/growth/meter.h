// What each stage of a workload costs, at two sizes.
#ifndef GROWTH_METER_H
#define GROWTH_METER_H

#include <ashlar/ashlar.h>

#include <functional>
#include <string>
#include <vector>

struct Cost {
    std::string stage;
    double work;    // In any unit that is the same at both sizes.
    double seconds; // Of this thread's CPU time.
    double bytes;   // The most that the allocator had out, above what it had before.
};

class Meter {
  public:
    Meter();
    Meter(const Meter &) = delete;

    const ashlar_allocator *allocator() const {
        return &allocator_;
    }

    // Of several measurements of one stage, the quickest counts.
    void measure(const std::string &stage, double work, const std::function<void()> &run);

    const std::vector<Cost> &costs() const {
        return costs_;
    }

  private:
    ashlar_allocator allocator_;
    int64_t live_ = 0;
    int64_t peak_ = 0;
    std::vector<Cost> costs_;
};

template <class Sized> Sized sized() {
    Sized value{};
    value.struct_size = sizeof value;
    return value;
}

// Each runs at the benchmark's size, or at ten times that.
using Workload = std::function<void(Meter &meter, bool large)>;

struct NamedWorkload {
    const char *name;
    Workload run;
};

std::vector<NamedWorkload> scene_workloads();
std::vector<NamedWorkload> crowd_workloads();

#endif
