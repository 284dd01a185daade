"""Drives the shared library that the first argument names, through ctypes."""

import ctypes as c
import sys


class Box(c.Structure):
    _fields_ = [("min", c.c_int32 * 3), ("max", c.c_int32 * 3)]


class Ray(c.Structure):
    _fields_ = [("origin", c.c_double * 3), ("direction", c.c_double * 3), ("end", c.c_double)]


class RayHit(c.Structure):
    _fields_ = [
        ("outcome", c.c_uint32),
        ("flags", c.c_uint32),
        ("t", c.c_double),
        ("distance", c.c_double),
        ("point", c.c_double * 3),
        ("cell", c.c_int32 * 3),
        ("front_cell", c.c_int32 * 3),
        ("version", c.c_uint64),
        ("overlay", c.c_uint64),
        ("material", c.c_uint16),
        ("face", c.c_uint8),
        ("box", c.c_uint8),
        ("reserved", c.c_uint32),
    ]


def must(status: int) -> None:
    if status != 0:
        sys.exit(f"a call failed with status {status}")


def main() -> None:
    ashlar = c.CDLL(sys.argv[1])
    world, edit, snapshot = c.c_void_p(), c.c_void_p(), c.c_void_p()
    must(ashlar.ashlar_world_create(None, c.byref(world), None))
    must(ashlar.ashlar_edit_begin(world, None, c.byref(edit)))
    must(ashlar.ashlar_edit_add_background(edit, None, 0))
    must(ashlar.ashlar_edit_fill_box(edit, c.byref(Box((0, 0, 0), (3, 2, 3))), 9))
    must(ashlar.ashlar_edit_commit(edit, None, None))
    must(ashlar.ashlar_world_take_snapshot(world, c.byref(snapshot)))

    hit = RayHit()
    ray = Ray((1.5, 10, 2.5), (0, -1, 0), 20)
    must(ashlar.ashlar_snapshot_cast_ray(snapshot, c.byref(ray), None, c.byref(hit)))
    ashlar.ashlar_snapshot_release(snapshot)
    ashlar.ashlar_world_destroy(world)
    found = (hit.t, list(hit.cell), list(hit.front_cell), hit.material)
    if found != (7, [1, 2, 2], [1, 3, 2], 9):
        sys.exit(f"the ray found {found}")


main()
