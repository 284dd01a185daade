target_sources(ashlar PRIVATE collider.c collider_merge.c collider_region.c collider_solids.c)
