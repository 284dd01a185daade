/** @file
 *  All of Ashlar. Create a world, edit it, update it, take a snapshot, ask the snapshot. */
#ifndef ASHLAR_ASHLAR_H
#define ASHLAR_ASHLAR_H

#include "base.h"
#include "blocks.h"
#include "buffers.h"
#include "bundle.h"
#include "chunk.h"
#include "codec.h"
#include "collider.h"
#include "detail.h"
#include "diff.h"
#include "edit.h"
#include "halo.h"
#include "job.h"
#include "material.h"
#include "mesh.h"
#include "metrics.h"
#include "mover.h"
#include "navigation.h"
#include "overlay.h"
#include "path.h"
#include "pool.h"
#include "ray.h"
#include "safety.h"
#include "shape.h"
#include "snapshot.h"
#include "space.h"
#include "stream.h"
#include "sweep.h"
#include "terrain.h"
#include "traversal.h"
#include "vox.h"
#include "voxelize.h"
#include "world.h"

#endif
