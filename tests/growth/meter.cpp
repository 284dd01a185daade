#include "meter.h"

#include <algorithm>
#include <cstdlib>
#include <ctime>

namespace {

double thread_seconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return double(now.tv_sec) + 1e-9 * double(now.tv_nsec);
}

} // namespace

Meter::Meter() : allocator_{nullptr, nullptr, this} {
    allocator_.allocate = [](void *user, size_t size, size_t) {
        Meter &meter = *static_cast<Meter *>(user);
        meter.live_ += int64_t(size);
        meter.peak_ = std::max(meter.peak_, meter.live_);
        return std::malloc(size);
    };
    allocator_.deallocate = [](void *user, void *memory, size_t size) {
        static_cast<Meter *>(user)->live_ -= int64_t(size);
        std::free(memory);
    };
}

void Meter::measure(const std::string &stage, double work, const std::function<void()> &run) {
    const int64_t before = peak_ = live_;
    const double start = thread_seconds();
    run();
    const Cost cost = {stage, work, thread_seconds() - start, double(peak_ - before)};
    const auto known = std::find_if(costs_.begin(), costs_.end(),
                                    [&](const Cost &other) { return other.stage == stage; });
    if (known == costs_.end()) return costs_.push_back(cost);
    known->seconds = std::min(known->seconds, cost.seconds);
}
