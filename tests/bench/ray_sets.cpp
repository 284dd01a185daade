#include "ray_sets.h"

#include "random.h"

#include <stdexcept>

namespace {

constexpr size_t ray_count = 200000;
constexpr double eye_height = 1.6;

ashlar_ray make_ray(const Vector &origin, const Vector &direction, double end) {
    return {{origin[0], origin[1], origin[2]}, {direction[0], direction[1], direction[2]}, end};
}

// One point for each column that has a solid cell.
std::vector<Vector> eye_points(const Scene &scene) {
    std::vector<Vector> points;
    for_each_cell({scene.size()[0], 1, scene.size()[2]}, 1, [&](Cell cell) {
        for (cell[1] = scene.size()[1] - 1; cell[1] >= 0; cell[1]--) {
            if (scene.at(cell) == 0) continue;
            points.push_back({cell[0] + 0.5, cell[1] + 1 + eye_height, cell[2] + 0.5});
            break;
        }
    });
    if (points.empty()) throw std::runtime_error("the scene has nothing to stand on");
    return points;
}

// Collects the rays that `propose` adds, and gives up on a scene that has no room for them.
template <class Propose> std::vector<ashlar_ray> collect(Propose propose) {
    std::vector<ashlar_ray> rays;
    for (size_t tries = 0; rays.size() < ray_count; tries++) {
        if (tries == 1000 * ray_count) throw std::runtime_error("the scene has no room for rays");
        propose(rays);
    }
    return rays;
}

} // namespace

std::vector<ashlar_ray> pick_rays(const Scene &scene) {
    const std::vector<Vector> points = eye_points(scene);
    Random random(2);
    return collect([&](std::vector<ashlar_ray> &rays) {
        const Vector &origin = points[random.below(int32_t(points.size()))];
        rays.push_back(make_ray(origin, random.direction(), 8));
    });
}

std::vector<ashlar_ray> gaze_rays(const Scene &scene) {
    constexpr size_t frames_at_each_eye = ray_count / 20;
    const std::vector<Vector> points = eye_points(scene);
    Random random(5);
    Vector eye{};
    return collect([&](std::vector<ashlar_ray> &rays) {
        const size_t frame = rays.size() % frames_at_each_eye;
        if (frame == 0) {
            eye = points[random.below(int32_t(points.size()))];
            for (const int axis : {0, 2}) eye[axis] += 0.8 * (random.fraction() - 0.5);
        }
        // In radians. The eye looks from well below the horizon to a little above it.
        const double yaw = 0.002 * double(frame);
        const double pitch = -0.3 + 0.6 * std::sin(0.0013 * double(frame));
        const double horizontal = std::cos(pitch);
        rays.push_back(make_ray(
            eye, {horizontal * std::cos(yaw), std::sin(pitch), horizontal * std::sin(yaw)}, 8));
    });
}

std::vector<ashlar_ray> sight_rays(const Scene &scene) {
    const std::vector<Vector> points = eye_points(scene);
    Random random(3);
    return collect([&](std::vector<ashlar_ray> &rays) {
        const Vector &from = points[random.below(int32_t(points.size()))];
        const Vector &to = points[random.below(int32_t(points.size()))];
        const Vector span = {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
        if (from != to && length(span) <= 128) rays.push_back(make_ray(from, span, 1));
    });
}

std::vector<ashlar_ray> long_rays(const Scene &scene) {
    Random random(4);
    return collect([&](std::vector<ashlar_ray> &rays) {
        const Cell cell = random.cell(scene.size());
        if (scene.at(cell) != 0) return;
        const Vector origin = {cell[0] + random.fraction(), cell[1] + random.fraction(),
                               cell[2] + random.fraction()};
        rays.push_back(make_ray(origin, random.direction(), 512));
    });
}

std::vector<FloatRay> to_floats(const std::vector<ashlar_ray> &rays) {
    std::vector<FloatRay> rounded(rays.size());
    for (size_t i = 0; i < rays.size(); i++) {
        for (int axis = 0; axis < 3; axis++) {
            rounded[i].origin[axis] = float(rays[i].origin[axis]);
            rounded[i].direction[axis] = float(rays[i].direction[axis]);
        }
        rounded[i].end = float(rays[i].end);
    }
    return rounded;
}
