target_sources(ashlar PRIVATE collider.c collider_merge.c collider_region.c collider_solids.c)

target_sources(ashlar PRIVATE
  mover.c
  mover_body.c
  mover_ground.c
  mover_leg.c
  mover_planes.c
  mover_recover.c
  mover_step.c
  mover_travel.c
  mover_velocity.c
)
