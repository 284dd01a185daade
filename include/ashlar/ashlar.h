/** @file
 *  Includes every public header of Ashlar. */

/** @mainpage Reference
 *  Create a world, edit it, update it, take a snapshot, ask the snapshot. base.h states the
 *  conventions that every call follows, and ashlar.h includes all the headers.
 *
 *  | Topic | Headers |
 *  |---|---|
 *  | the first steps | world.h, edit.h, snapshot.h |
 *  | cells | space.h, material.h, chunk.h, overlay.h, diff.h, restore.h |
 *  | drawing | mesh.h, blocks.h, buffers.h, terrain.h, detail.h, light.h |
 *  | rays | ray.h, traversal.h |
 *  | collision | shape.h, sweep.h, mover.h, collider.h, safety.h |
 *  | navigation | navigation.h, path.h |
 *  | threads and streaming | job.h, pool.h, stream.h, metrics.h |
 *  | your own scheduler | halo.h, bundle.h |
 *  | saving and sending | store.h, codec.h, delta.h, frozen.h |
 *  | importing | vox.h, voxelize.h | */
#ifndef ASHLAR_ASHLAR_H
#define ASHLAR_ASHLAR_H

#include "base.h"
#include "blocks.h"
#include "buffers.h"
#include "bundle.h"
#include "chunk.h"
#include "codec.h"
#include "collider.h"
#include "delta.h"
#include "detail.h"
#include "diff.h"
#include "edit.h"
#include "frozen.h"
#include "halo.h"
#include "job.h"
#include "light.h"
#include "material.h"
#include "mesh.h"
#include "metrics.h"
#include "mover.h"
#include "navigation.h"
#include "overlay.h"
#include "path.h"
#include "pool.h"
#include "ray.h"
#include "restore.h"
#include "safety.h"
#include "shape.h"
#include "snapshot.h"
#include "space.h"
#include "store.h"
#include "stream.h"
#include "sweep.h"
#include "terrain.h"
#include "traversal.h"
#include "vox.h"
#include "voxelize.h"
#include "world.h"

#endif
