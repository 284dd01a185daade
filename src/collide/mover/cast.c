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

bool ashlari_mover_move_vertically(ashlari_mover *mover, double height, ashlar_sweep_hit *out_hit) {
    double motion[3] = {0};
    motion[mover->up] = height;
    const bool blocked = ashlari_mover_cast(mover, motion, out_hit);
    ashlari_mover_shift(mover, motion, out_hit->t);
    return blocked;
}
