#include "planner.h"

WorldPointer create_nav_world(double cell_size) {
    ashlar_world_options options{};
    options.cell_size = cell_size;
    options.artifacts = ASHLAR_ARTIFACT_NAVIGATION;
    return create_air_world(options);
}

Planner::Planner(WorldPointer world, const ashlar_profile &profile)
    : world_(std::move(world)), profile_(profile) {
    ashlar_search *search = nullptr;
    require(ashlar_search_create(world_.get(), &search));
    search_.reset(search);
    rebuild();
}

void Planner::update() {
    require(ashlar_world_update(world_.get(), nullptr, nullptr));
    ashlar_search_reset(search_.get());
    snapshot_ = take_snapshot(world_.get());
}

void Planner::rebuild() {
    ashlar_edit *edit = nullptr;
    require(ashlar_edit_begin(world_.get(), nullptr, &edit));
    ashlar_edit_set_profile(edit, 0, nullptr);
    commit(edit);
    require(ashlar_edit_begin(world_.get(), nullptr, &edit));
    ashlar_edit_set_profile(edit, 0, &profile_);
    commit(edit);
    update();
}

void Planner::set_cell(const Cell &cell, ashlar_material_id material) {
    ashlar_edit *edit = nullptr;
    require(ashlar_edit_begin(world_.get(), nullptr, &edit));
    ashlar_edit_set_cell(edit, cell.data(), material);
    commit(edit);
    update();
}

ashlar_route Planner::find_path(const Vector &start, const Vector &goal) {
    ashlar_route route = ASHLAR_ROUTE_NONE;
    ashlar_path *path = nullptr;
    require(
        ashlar_search_begin(search_.get(), snapshot_.get(), 0, start.data(), goal.data(), nullptr));
    require(ashlar_search_run(search_.get(), 0, &route));
    require(ashlar_path_create(search_.get(), &path));
    ashlar_path_info info{};
    info.struct_size = sizeof info;
    if (path) ashlar_path_get_info(path, &info);
    length_ = info.length;
    ashlar_path_destroy(path);
    return route;
}

double Planner::distance_to_place(const Vector &point, double reach) const {
    ashlar_place place;
    require(ashlar_snapshot_find_place(snapshot_.get(), 0, point.data(), reach, &place));
    return place.outcome == ASHLAR_OUTCOME_HIT ? place.distance : INFINITY;
}
