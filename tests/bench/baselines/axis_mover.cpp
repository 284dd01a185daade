#include "baselines/axis_mover.h"

namespace {

// Keeps a box that touches a cell from counting as inside it.
constexpr double skin = 1e-6;

int32_t cell_of(double coordinate) {
    const auto truncated = int32_t(coordinate);
    return truncated - (coordinate < truncated);
}

struct Box {
    const Scene &scene;
    const double *half;
    Vector center;

    bool is_blocked(int axis, int32_t layer) const {
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        const int32_t last_u = cell_of(center[u] + half[u] - skin);
        const int32_t last_v = cell_of(center[v] + half[v] - skin);
        Cell cell;
        cell[axis] = layer;
        for (cell[u] = cell_of(center[u] - half[u] + skin); cell[u] <= last_u; cell[u]++) {
            for (cell[v] = cell_of(center[v] - half[v] + skin); cell[v] <= last_v; cell[v]++) {
                if (scene.at(cell) != 0) return true;
            }
        }
        return false;
    }

    // Returns whether it was stopped.
    template <int axis> bool move(double distance) {
        const int32_t sign = distance > 0 ? 1 : -1;
        const double front = center[axis] + sign * (half[axis] - skin);
        const int32_t last = cell_of(front + distance);
        for (int32_t layer = cell_of(front); layer != last;) {
            layer += sign;
            if (!is_blocked(axis, layer)) continue;
            center[axis] = layer + (sign < 0) - sign * half[axis];
            return true;
        }
        center[axis] += distance;
        return false;
    }

    bool move_horizontally(const Vector &velocity) {
        const bool stopped = move<0>(velocity[0] * Walk::tick);
        return move<2>(velocity[2] * Walk::tick) || stopped;
    }
};

struct Walker {
    Box box;
    double fall_speed = 0;
    bool grounded = false;

    void tick(const Vector &velocity) {
        Box stepping = box;
        if (box.move_horizontally(velocity) && grounded) {
            stepping.move<1>(Walk::step_height);
            const double rise = stepping.center[1] - box.center[1];
            stepping.move_horizontally(velocity);
            stepping.move<1>(-rise);
            const double gain = (stepping.center[0] - box.center[0]) * velocity[0] +
                                (stepping.center[2] - box.center[2]) * velocity[2];
            if (gain > 0) box.center = stepping.center;
        }
        if (Box snapped = box; grounded && snapped.move<1>(-Walk::snap_distance)) {
            box.center = snapped.center;
            return;
        }
        fall_speed += Walk::gravity * Walk::tick;
        grounded = box.move<1>(-fall_speed * Walk::tick);
        if (grounded) fall_speed = 0;
    }
};

} // namespace

void walk_axis_by_axis(const Scene &scene, const Walk &walk, Tracks &tracks) {
    std::vector<Walker> walkers;
    walkers.reserve(walk.starts.size());
    for (const Vector &start : walk.starts)
        walkers.push_back({{scene, walk.shape.half_extents, start}});
    auto next = tracks.begin();
    for (int tick = 0; tick < Walk::tick_count; tick++) {
        for (size_t i = 0; i < walkers.size(); i++) {
            walkers[i].tick(walk.velocity(i, tick));
            *next++ = walkers[i].box.center;
        }
    }
}
