#include "peers/embree_caster.h"

#include "peers/textbook_mesher.h"

#if BENCH_EMBREE_VERSION >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace {

constexpr size_t stream_length = 64;

void attach(RTCScene scene, RTCGeometry geometry) {
    rtcSetGeometryMask(geometry, ~0u);
    rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_HIGH);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
}

void add_quads(RTCDevice device, RTCScene scene, const std::vector<TextbookQuad> &quads) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_QUAD);
    auto *vertices = static_cast<float *>(
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                3 * sizeof(float), 4 * quads.size()));
    auto *indices = static_cast<uint32_t *>(rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4, 4 * sizeof(uint32_t), quads.size()));
    if (vertices && indices) {
        std::iota(indices, indices + 4 * quads.size(), 0u);
        for (const TextbookQuad &quad : quads) {
            for (int corner = 0; corner < 4; corner++) {
                Cell vertex = quad.corner;
                if (corner == 1 || corner == 2) vertex[(quad.axis + 1) % 3] += quad.width;
                if (corner >= 2) vertex[(quad.axis + 2) % 3] += quad.height;
                for (int32_t coordinate : vertex) *vertices++ = float(coordinate);
            }
        }
    }
    attach(scene, geometry);
}

void add_triangles(RTCDevice device, RTCScene scene,
                   const std::vector<std::array<float, 3>> &points,
                   const std::vector<uint32_t> &corners) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    auto *vertices = static_cast<std::array<float, 3> *>(rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof points[0], points.size()));
    auto *indices = static_cast<uint32_t *>(
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                3 * sizeof(uint32_t), corners.size() / 3));
    if (vertices && indices) {
        std::copy(points.begin(), points.end(), vertices);
        std::copy(corners.begin(), corners.end(), indices);
    }
    attach(scene, geometry);
}

void set_query(RTCRayHit &query, const FloatRay &ray) {
    query.ray.org_x = ray.origin[0];
    query.ray.org_y = ray.origin[1];
    query.ray.org_z = ray.origin[2];
    query.ray.tnear = 0;
    query.ray.dir_x = ray.direction[0];
    query.ray.dir_y = ray.direction[1];
    query.ray.dir_z = ray.direction[2];
    query.ray.time = 0;
    query.ray.tfar = ray.end;
    query.ray.mask = ~0u; // Debian builds with ray masks on, and 0 would miss everything.
    query.ray.id = 0;
    query.ray.flags = 0;
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
}

// Streams are slightly faster than single rays, but version 4 has dropped them.
void intersect(RTCScene scene, RTCRayHit *queries, size_t count) {
#if BENCH_EMBREE_VERSION >= 4
    for (size_t i = 0; i < count; i++) rtcIntersect1(scene, &queries[i]);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1M(scene, &context, queries, unsigned(count), sizeof *queries);
#endif
}

} // namespace

EmbreeCaster::EmbreeCaster()
    : device_(rtcNewDevice("threads=1"), rtcReleaseDevice), scene_(nullptr, rtcReleaseScene) {
    if (!device_) throw std::runtime_error("Embree does not start");
    scene_.reset(rtcNewScene(device_.get()));
    rtcSetSceneBuildQuality(scene_.get(), RTC_BUILD_QUALITY_HIGH);
}

EmbreeCaster::EmbreeCaster(const Scene &scene) : EmbreeCaster() {
    add_quads(device_.get(), scene_.get(), mesh_by_textbook(scene));
    build();
}

EmbreeCaster::EmbreeCaster(const std::vector<std::array<float, 3>> &points,
                           const std::vector<uint32_t> &indices)
    : EmbreeCaster() {
    add_triangles(device_.get(), scene_.get(), points, indices);
    build();
}

void EmbreeCaster::build() {
    rtcCommitScene(scene_.get());
    if (rtcGetDeviceError(device_.get()) != RTC_ERROR_NONE) {
        throw std::runtime_error("Embree cannot build the scene");
    }
}

void EmbreeCaster::cast(const std::vector<FloatRay> &rays, float *times) const {
    RTCRayHit queries[stream_length];
    for (size_t first = 0; first < rays.size(); first += stream_length) {
        const size_t count = std::min(stream_length, rays.size() - first);
        for (size_t i = 0; i < count; i++) set_query(queries[i], rays[first + i]);
        intersect(scene_.get(), queries, count);
        for (size_t i = 0; i < count; i++) {
            const bool missed = queries[i].hit.geomID == RTC_INVALID_GEOMETRY_ID;
            *times++ = missed ? INFINITY : queries[i].ray.tfar;
        }
    }
}
