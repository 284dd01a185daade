#include "collide/query/contact.h"

#include "collide/narrow/distance.h"

/* Thinner than any piece, and thicker than the slop. */
#define HAIR 0x1p-18

/* An obstacle as the body sees it. */
typedef struct encounter {
    const ashlari_probe *probe;
    const ashlari_obstacle *obstacle;
    ashlari_bounds box;
} encounter;

/* `point` is counted from the corner of `near`, and lies in that cell or the next. */
static bool is_in_a_piece(const ashlari_probe *probe, const int32_t near[3], ashlari_vec3 point) {
    int32_t cell[3];
    int32_t chunk[3];
    for (int axis = 0; axis < 3; axis++) {
        const int32_t step = ashlari_floor(point.at[axis]);
        cell[axis] = near[axis] + step;
        point.at[axis] -= step;
    }
    if (!ashlari_is_cell(cell)) return false;
    ashlari_chunk_of(cell, chunk);
    const ashlari_view view = ashlari_grid_view(&probe->snapshot->grid, chunk);
    if (view == ASHLARI_UNKNOWN_TILE) return !probe->pass_unknown;
    ashlari_cell_obstacles pieces =
        ashlari_cell_obstacles_of(&probe->filter, view, ashlari_cell_index(cell));
    for (ashlari_cell_obstacle piece; ashlari_cell_obstacles_next(&pieces, &piece);) {
        bool inside = true;
        for (int axis = 0; axis < 3; axis++)
            inside &= point.at[axis] >= piece.min[axis] && point.at[axis] <= piece.max[axis];
        if (inside) return true;
    }
    return false;
}

/* Drops the parts of `normal` whose faces are covered at `point`. False if there were any. */
static bool keep_open_parts(const encounter *met, ashlari_vec3 point, ashlari_vec3 *normal) {
    const ashlari_cell_obstacle *piece = &met->obstacle->piece;
    ashlari_vec3 inside;
    for (int axis = 0; axis < 3; axis++) {
        double place = point.at[axis] - met->box.low.at[axis] + piece->min[axis];
        /* In an overlap the point need not lie on the edge or corner that the normal is from. */
        if (normal->at[axis] != 0) place = normal->at[axis] > 0 ? 1 : 0;
        inside.at[axis] =
            ashlari_fmin(ashlari_fmax(place, piece->min[axis] + HAIR), piece->max[axis] - HAIR);
    }
    bool open = true;
    for (int axis = 0; axis < 3; axis++) {
        if (normal->at[axis] == 0) continue;
        ashlari_vec3 outside = inside;
        outside.at[axis] = normal->at[axis] > 0 ? piece->max[axis] + HAIR : piece->min[axis] - HAIR;
        if (!is_in_a_piece(met->probe, met->obstacle->cell, outside)) continue;
        normal->at[axis] = 0;
        open = false;
    }
    if (!open) *normal = vec3_normalize(*normal);
    return open;
}

/* Whether what is left of a normal still parts the body from the box. It does not where the cover
 * ends at the very point, and the body reaches past the face beside it. */
static bool still_parts(const encounter *met, ashlari_vec3 normal, double distance) {
    return vec3_dot(normal, normal) > 0 &&
           ashlari_gap_along(&met->probe->body, &met->box, normal) >= distance - ASHLARI_SLOP;
}

/* Rounding leaves traces on the other axes of a normal that should lie in a plane. */
static ashlari_vec3 clean_normal(ashlari_vec3 direction) {
    const double trace = vec3_length(direction) * 0x1p-40;
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(direction.at[axis]) < trace) direction.at[axis] = 0;
    }
    return vec3_normalize(direction);
}

static void fill_touch(const encounter *met, ashlari_vec3 point, ashlari_vec3 normal,
                       double distance, ashlar_touch *touch) {
    const ashlari_obstacle *obstacle = met->obstacle;
    touch->surface = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double within =
            point.at[axis] >= met->box.high.at[axis]
                ? obstacle->piece.max[axis]
                : point.at[axis] - met->box.low.at[axis] + obstacle->piece.min[axis];
        point.at[axis] = obstacle->cell[axis] + within;
        if (normal.at[axis] == 0) continue;
        touch->surface = ashlari_surface_add(touch->surface, obstacle, axis, normal.at[axis] > 0);
    }
    vec3_store(touch->point, point, met->probe->snapshot->settings.cell_size);
    vec3_store(touch->normal, normal, 1);
    touch->distance = distance;
    ashlari_touch_name(touch, obstacle);
}

/* Takes the side with the highest score whose faces are open; a score of -DBL_MAX is no candidate.
 * With none open it returns false, and gives the best of them all. */
static bool choose_side(const encounter *met, double *scores, uint32_t *out_side,
                        ashlari_vec3 *out_point) {
    const ashlari_body *body = &met->probe->body;
    for (bool first = true;; first = false) {
        uint32_t best = 0;
        for (uint32_t i = 1; i < body->side_count; i++) best = scores[i] > scores[best] ? i : best;
        if (!first && scores[best] == -DBL_MAX) return false;
        scores[best] = -DBL_MAX;
        ashlari_vec3 normal = clean_normal(body->sides[best].normal);
        const ashlari_vec3 point = ashlari_contact_point(body, &met->box, normal);
        const bool open = keep_open_parts(met, point, &normal);
        if (open || first) {
            *out_side = best;
            *out_point = point;
        }
        if (open) return true;
    }
}

/* Any side along which the body is no deeper than a touch may be the one that it came through. The
 * last that it would cross is the best. */
static ashlari_vec3 find_entry_side(const encounter *met, ashlari_vec3 motion,
                                    ashlari_vec3 *out_point) {
    const ashlari_body *body = &met->probe->body;
    double scores[ASHLARI_MAX_SIDES];
    scores[0] = -DBL_MAX;
    for (uint32_t i = 0; i < body->side_count; i++) {
        const double way = ashlari_side_gap(&body->sides[i], &met->box) + 2 * ASHLARI_SLOP;
        const double approach = -vec3_dot(body->sides[i].normal, motion);
        scores[i] = way >= 0 && approach > 0x1p-100
                        ? (way - ASHLARI_SLOP) / ashlari_fmax(approach, 0x1p-100)
                        : -DBL_MAX;
    }
    uint32_t side;
    (void)choose_side(met, scores, &side, out_point);
    return body->sides[side].normal;
}

void ashlari_describe_impact(const ashlari_probe *probe, const ashlari_obstacle *obstacle,
                             ashlari_vec3 start, ashlari_vec3 motion, double t,
                             ashlar_touch *out_touch) {
    const ashlari_bounds at_start = ashlari_obstacle_bounds(obstacle, start);
    const encounter met = {probe, obstacle, ashlari_bounds_move(&at_start, motion, -t)};
    ashlari_gap gap;
    if (probe->body.radius > 0) {
        gap = ashlari_gap_measure(&probe->body, &met.box);
    } else {
        gap.offset = find_entry_side(&met, motion, &gap.point);
    }
    const ashlari_vec3 whole = clean_normal(gap.offset);
    ashlari_vec3 open = whole;
    const bool trimmed = !keep_open_parts(&met, gap.point, &open) && vec3_dot(open, motion) < 0 &&
                         still_parts(&met, open, 0);
    fill_touch(&met, gap.point, trimmed ? open : whole, 0, out_touch);
}

/* For a core that touches or enters the box. */
static bool describe_overlap(const encounter *met, double distance, ashlar_touch *out_touch) {
    const ashlari_body *body = &met->probe->body;
    double scores[ASHLARI_MAX_SIDES];
    scores[0] = -DBL_MAX;
    for (uint32_t i = 0; i < body->side_count; i++) {
        const double gap = ashlari_side_gap(&body->sides[i], &met->box);
        /* Where the shortest way out is buried, any face that cuts through the body will do. */
        const bool cuts = distance < -ASHLARI_SLOP && i < 6 &&
                          -gap <= body->sides[i].reach + body->sides[i ^ 1].reach;
        scores[i] = cuts || gap >= distance - ASHLARI_SLOP ? gap : -DBL_MAX;
    }
    uint32_t side;
    ashlari_vec3 point;
    const bool open = choose_side(met, scores, &side, &point);
    const double gap = ashlari_side_gap(&body->sides[side], &met->box);
    fill_touch(met, point, open ? clean_normal(body->sides[side].normal) : (ashlari_vec3){{0}},
               open && distance < -ASHLARI_SLOP ? gap : distance, out_touch);
    return open;
}

bool ashlari_describe_gap(const ashlari_probe *probe, const ashlari_obstacle *obstacle,
                          ashlari_vec3 position, ashlar_touch *out_touch) {
    const encounter met = {probe, obstacle, ashlari_obstacle_bounds(obstacle, position)};
    const ashlari_gap gap = ashlari_gap_measure(&probe->body, &met.box);
    if (vec3_dot(gap.offset, gap.offset) == 0)
        return describe_overlap(&met, gap.distance, out_touch);
    const ashlari_vec3 whole = clean_normal(gap.offset);
    ashlari_vec3 normal = whole;
    double distance = gap.distance;
    const bool open = keep_open_parts(&met, gap.point, &normal);
    if (!open && distance >= -ASHLARI_SLOP) {
        if (!still_parts(&met, normal, distance)) normal = whole;
    } else if (!open && vec3_dot(normal, normal) > 0) {
        distance = ashlari_gap_along(&probe->body, &met.box, normal);
    }
    fill_touch(&met, gap.point, normal, distance, out_touch);
    return open;
}
