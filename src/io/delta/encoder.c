/* Visiting the chunks that enter or leave a delta's window. */
#include "io/delta/encoder.h"

#include "base/error.h"

ashlar_status ashlari_delta_visit_window_difference(const ashlari_delta_encoder *encoder, int side,
                                                    const ashlari_tree *tree,
                                                    ashlari_visitor *visitor, void *user) {
    ASHLARI_ASSERT(side == 0 || side == 1);
    if (ashlari_box_is_empty(&encoder->windows[side])) return ASHLAR_OK;
    ashlar_box parts[6];
    const uint32_t count =
        ashlari_box_subtract(&encoder->windows[side], &encoder->windows[!side], parts);
    for (uint32_t i = 0; i < count; i++) {
        ASHLARI_TRY(
            tree ? ashlari_tree_visit(tree, &parts[i], visitor, user)
                 : ashlari_grid_visit(&encoder->roots[side]->source, &parts[i], visitor, user));
    }
    return ASHLAR_OK;
}
