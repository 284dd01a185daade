// Ten times as many of the things that a scene's size does not bring.
#include "calls.h"

namespace {

constexpr ashlar_artifacts everything =
    ASHLAR_ARTIFACT_MESH | ASHLAR_ARTIFACT_COLLIDER | ASHLAR_ARTIFACT_NAVIGATION;

// Each in a chunk of its own, a hundred to a row.
Cell spot(int number, int32_t spacing) {
    return {number % 100 * spacing, 8, number / 100 * spacing};
}

void overlays(Meter &meter, bool large) {
    const int count = large ? 20000 : 2000;
    const WorldPointer world = create_air_world(options_for(meter, everything));
    std::vector<ashlar_overlay_id> ids(count);
    const auto door = [](int number, uint32_t flags) {
        auto overlay = sized<ashlar_overlay>();
        const Cell at = spot(number, 16);
        overlay.kind = ASHLAR_OVERLAY_CELLS;
        overlay.cells = {{at[0], at[1], at[2]}, {at[0], at[1] + 1, at[2]}};
        overlay.material = 1;
        overlay.flags = flags;
        return overlay;
    };
    const auto each = [&](const char *stage, const auto &change) {
        meter.measure(stage, count, [&] {
            for (int i = 0; i < count; i++)
                edit_world(world, [&](ashlar_edit *edit) { change(edit, i); });
            update(world);
        });
    };
    each("add", [&](ashlar_edit *edit, int i) {
        const ashlar_overlay overlay = door(i, 0);
        ashlar_edit_add_overlay(edit, &overlay, &ids[i]);
    });
    measure_copies(meter, count, count, world);
    each("switch", [&](ashlar_edit *edit, int i) {
        const ashlar_overlay overlay = door(i, ASHLAR_OVERLAY_OFF);
        ashlar_edit_set_overlay(edit, ids[i], &overlay);
    });
    each("remove", [&](ashlar_edit *edit, int i) { ashlar_edit_remove_overlay(edit, ids[i]); });
}

void materials(Meter &meter, bool large) {
    const int count = large ? 30000 : 3000;
    const WorldPointer world = create_air_world(options_for(meter, everything));
    const auto name = [](int id) { return "material " + std::to_string(id); };
    meter.measure("define", count, [&] {
        edit_world(world, [&](ashlar_edit *edit) {
            for (int id = 1; id <= count; id++) {
                auto material = sized<ashlar_material>();
                name(id).copy(material.name, sizeof material.name - 1);
                ashlar_edit_set_material(edit, ashlar_material_id(id), &material);
                ashlar_edit_set_cell(edit, spot(id, 2).data(), ashlar_material_id(id));
            }
        });
        update(world);
    });
    meter.measure("find", count, [&] {
        const SnapshotPointer snapshot = take_snapshot(world.get());
        ashlar_material_id found = 0;
        for (int id = 1; id <= count; id++)
            require(ashlar_snapshot_find_material(snapshot.get(), name(id).c_str(), &found));
    });
    measure_copies(meter, count, count, world);
}

// Edits pile up before any update: far apart, and then each at the border of the last.
void backlog(Meter &meter, bool large) {
    const int count = large ? 20000 : 2000;
    for (const bool apart : {true, false}) {
        const std::string how = apart ? " apart" : " in a chain";
        const WorldPointer world = create_air_world(options_for(meter, everything));
        const SnapshotPointer before = take_snapshot(world.get());
        meter.measure("edits" + how, count, [&] {
            for (int i = 0; i < count; i++)
                set_cell(world, apart ? spot(i, 100000) : Cell{16 * i, 8, 8}, 1);
        });
        meter.measure("update" + how, count, [&] { update(world); });
        meter.measure("undo" + how, count, [&] {
            edit_world(world,
                       [&](ashlar_edit *edit) { ashlar_edit_restore_world(edit, before.get()); });
            update(world);
        });
    }
}

void stream_until_idle(const WorldPointer &world) {
    for (bool busy = true; busy;) {
        require(ashlar_world_stream(world.get()));
        busy = false;
        for (ashlar_request request;; busy = true) {
            require(ashlar_world_take_request(world.get(), &request));
            if (request.kind == ASHLAR_REQUEST_NONE) break;
            ashlar_chunk_release(request.content);
            require(ashlar_world_complete_request(world.get(), request.id, nullptr, nullptr));
        }
        update(world);
    }
}

WorldPointer create_streaming_world(const Meter &meter) {
    auto mesh = sized<ashlar_mesh_options>();
    mesh.coarsest_level = 2;
    const auto stream = sized<ashlar_stream_options>();
    ashlar_world_options options = options_for(meter, everything);
    options.stream = &stream;
    options.mesh = &mesh;
    return create_world(options);
}

void tickets(Meter &meter, bool large) {
    const int count = large ? 10000 : 1000;
    const WorldPointer world = create_streaming_world(meter);
    std::vector<ashlar_ticket_id> ids(count);
    meter.measure("add", count, [&] {
        for (int i = 0; i < count; i++) {
            const Cell at = spot(i, 4);
            const ashlar_box chunk = {{at[0], at[1], at[2]}, {at[0], at[1], at[2]}};
            require(
                ashlar_world_add_ticket(world.get(), &chunk, ASHLAR_ARTIFACT_COLLIDER, &ids[i]));
        }
        stream_until_idle(world);
    });
    meter.measure("remove", count, [&] {
        for (const ashlar_ticket_id id : ids) require(ashlar_world_remove_ticket(world.get(), id));
        stream_until_idle(world);
    });
}

// Viewers that are apart walk four chunks, in as many frames.
void measure_viewers(Meter &meter, const std::string &what, int count, double radius) {
    const WorldPointer world = create_streaming_world(meter);
    std::vector<ashlar_viewer_id> ids(count);
    const auto viewer_at = [&](int number, int frame) {
        auto viewer = sized<ashlar_viewer>();
        const Cell at = spot(number, 256);
        viewer.position[0] = at[0] + 16 * frame;
        viewer.position[2] = at[2];
        viewer.mesh_radius = radius;
        viewer.vertical_radius = 32;
        viewer.detail_distance = 24;
        return viewer;
    };
    meter.measure("add" + what, count * radius * radius, [&] {
        for (int i = 0; i < count; i++) {
            const ashlar_viewer viewer = viewer_at(i, 0);
            require(ashlar_world_add_viewer(world.get(), &viewer, &ids[i]));
        }
        stream_until_idle(world);
    });
    meter.measure("move" + what, count * radius, [&] {
        for (int frame = 1; frame <= 4; frame++) {
            for (int i = 0; i < count; i++) {
                const ashlar_viewer viewer = viewer_at(i, frame);
                require(ashlar_world_set_viewer(world.get(), ids[i], &viewer));
            }
            stream_until_idle(world);
        }
    });
}

void viewers(Meter &meter, bool large) {
    measure_viewers(meter, " many", large ? 500 : 50, 32);
    measure_viewers(meter, " a wide one", 1, large ? 816 : 256);
}

} // namespace

std::vector<NamedWorkload> crowd_workloads() {
    return {{"overlays", overlays},
            {"materials", materials},
            {"backlog", backlog},
            {"tickets", tickets},
            {"viewers", viewers}};
}
