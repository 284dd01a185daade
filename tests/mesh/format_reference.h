/* Decoders of the compact vertex formats, written from the tables of docs/buffers.md. */
#ifndef TESTS_MESH_FORMAT_REFERENCE_H
#define TESTS_MESH_FORMAT_REFERENCE_H

#include <ashlar/buffers.h>
#include <stdbool.h>

/* The 40-byte vertex that index `vertex` of the shared index buffer stands for, but for its texture
 * id and its growth. Fails the test if a reserved bit is set. */
ashlar_vertex decode_vertex(ashlar_buffer_format format, uint32_t encoding, const void *quads,
                            uint32_t vertex, uint32_t *out_face, uint32_t *out_corner,
                            bool *out_grows);

#endif
