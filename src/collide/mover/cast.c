/* Sweeps the mover's body, recovering first if rounding has left it inside a solid. */
#include "collide/mover/cast.h"

#include "collide/mover/near.h"
#include "collide/mover/recover.h"

static void sweep(ashlari_mover *mover, const double motion[3], ashlar_sweep_hit *out_hit) {
    if (mover->trace) mover->trace->cast_count++;
    double position[3];
    ashlari_mover_position(mover, position);
    if (!ashlari_cast(mover->query, position, motion, out_hit)) mover->query_failed = true;
    if (out_hit->flags & ASHLAR_HIT_PROVISIONAL) mover->provisional = true;
}

bool ashlari_mover_cast(ashlari_mover *mover, const double motion[3], ashlar_sweep_hit *out_hit) {
    if (ashlari_near_is_clear(mover, motion)) {
        ashlari_sweep_hit_clear(out_hit, ASHLAR_OUTCOME_MISS, 1);
        return false;
    }
    sweep(mover, motion, out_hit);
    /* Rounding can take a touch just past its limit. */
    if (out_hit->outcome == ASHLAR_OUTCOME_OVERLAP || out_hit->touch.distance < 0) {
        ashlari_mover_settle(mover);
        sweep(mover, motion, out_hit);
    }
    if (out_hit->outcome != ASHLAR_OUTCOME_MISS) return true;
    out_hit->t = 1;
    return false;
}

static void remember_landing(ashlari_mover *mover, const ashlar_sweep_hit *hit, double gap) {
    if (hit->outcome != ASHLAR_OUTCOME_HIT) return;
    ashlari_landing_memo *memo = &mover->landing;
    memo->is_set = true;
    memcpy(memo->offset, mover->state.offset, sizeof memo->offset);
    memo->gap = gap;
    memo->touch = hit->touch;
}

bool ashlari_mover_look_down(ashlari_mover *mover, double depth, double *out_gap,
                             ashlar_touch *out_touch) {
    const ashlari_landing_memo *memo = &mover->landing;
    const double *offset = mover->state.offset;
    if (!memo->is_set || memo->gap >= depth || memo->offset[0] != offset[0] ||
        memo->offset[1] != offset[1] || memo->offset[2] != offset[2]) {
        *out_gap = 0;
        if (ashlari_near_find_floor(mover, out_touch)) return true;
        const double down[3] = {0, mover->up == 1 ? -depth : 0, mover->up == 2 ? -depth : 0};
        ashlar_sweep_hit hit;
        if (!ashlari_mover_cast(mover, down, &hit) || hit.outcome != ASHLAR_OUTCOME_HIT)
            return false;
        remember_landing(mover, &hit, hit.t * depth);
    }
    *out_gap = memo->gap;
    *out_touch = memo->touch;
    return true;
}

/* It asks by the sweep for the ground that a move begins with anyway. */
bool ashlari_mover_starts_inside(ashlari_mover *mover) {
    if (ashlari_near_is_free(mover)) return false;
    const double depth =
        mover->motion[mover->up] > 0 ? 0 : ASHLARI_MIN_GROUND_SWEEP * mover->cell_size;
    double down[3] = {0};
    down[mover->up] = -depth;
    ashlar_sweep_hit hit;
    sweep(mover, down, &hit);
    remember_landing(mover, &hit, hit.t * depth);
    return hit.flags & ASHLAR_HIT_STARTED_INSIDE;
}

bool ashlari_mover_move_vertically(ashlari_mover *mover, double height, ashlar_sweep_hit *out_hit) {
    const double motion[3] = {0, mover->up == 1 ? height : 0, mover->up == 2 ? height : 0};
    const bool blocked = ashlari_mover_cast(mover, motion, out_hit);
    ashlari_mover_shift(mover, motion, out_hit->t);
    if (height < 0) remember_landing(mover, out_hit, 0);
    return blocked;
}
