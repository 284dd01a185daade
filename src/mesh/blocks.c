#include "mesh/blocks.h"

ashlar_status ashlari_mesh_blocks(const ashlar_halo *halo, const ashlar_mesh_options *options,
                                  ashlar_mesh **out_mesh) {
    if (options->flags) return ASHLAR_ERROR_UNSUPPORTED;
    if (ashlari_view_is_air(ashlari_halo_view(halo, 0, 0, 0))) return ASHLAR_OK;
    return ASHLARI_KERNEL_FOR(halo->settings.simd, ashlari_mesh_cubes)(halo, options, out_mesh);
}
