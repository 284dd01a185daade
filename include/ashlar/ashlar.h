/** @file
 *  All of Ashlar. Create a world, edit it, update it, take a snapshot, ask the snapshot. */
#ifndef ASHLAR_ASHLAR_H
#define ASHLAR_ASHLAR_H

#include "base.h"
#include "chunk.h"
#include "collider.h"
#include "diff.h"
#include "edit.h"
#include "halo.h"
#include "material.h"
#include "mesh.h"
#include "ray.h"
#include "shape.h"
#include "snapshot.h"
#include "space.h"
#include "sweep.h"
#include "traversal.h"
#include "vox.h"
#include "world.h"

#endif
