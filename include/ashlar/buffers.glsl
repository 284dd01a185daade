// Decodes Ashlar's compact vertex formats in a vertex shader. See buffers.h and docs/buffers.md.
//
// Put this file after your #version line: GLSL 3.30, GLSL ES 3.00 or later, for OpenGL or Vulkan.
// It declares no inputs, outputs or uniforms.
//
//   ASHLAR_BUFFERS_PACKED   Call ashlar_unpack_vertex().
//   ASHLAR_BUFFERS_PULLED   Before this file, define ASHLAR_FETCH(index) to give the uint at that
//                           index of your buffer. Then call ashlar_pull_vertex().
//
// In both, `encoding` is ashlar_buffer_layout::encoding of the mesh that is drawn, and `eye` is
// the camera's position in cells from that mesh's origin.
#ifndef ASHLAR_BUFFERS_GLSL
#define ASHLAR_BUFFERS_GLSL

// A corner of a quad, as the 40-byte ashlar_vertex has it. Only the quad's growth differs.
struct ashlar_vertex {
    vec3 position; // In world cells from the mesh's origin, whatever the LOD.
    vec3 normal;
    vec2 uv;       // In world cells, so that a texture repeats once for each cell.
    uint material;
    uint face;     // An ashlar_face. The texture id is the material's textures[face].
    float ambient; // Ambient occlusion: 1 in the open, down to 0.
    vec4 light;    // Sky, red, green and blue, from 0 to 1. With one channel, it is in x.
};

// The unit vector of an axis, which counts modulo 3.
vec3 ashlari_axis(uint axis) {
    return vec3(equal(uvec3(axis % 3u), uvec3(0u, 1u, 2u)));
}

// The direction from a quad's middle to a corner: -1 or 1 on its two axes, and 0 on its normal's.
// Corner 0 is the lowest, and the others follow counter-clockwise as seen from the front.
vec3 ashlari_outward(uint face, uint corner) {
    uint axis = face >> 1;
    uint is_positive = face & 1u;
    return ashlari_axis(axis + 2u - is_positive) * (corner == 1u || corner == 2u ? 1.0 : -1.0) +
           ashlari_axis(axis + 1u + is_positive) * (corner >= 2u ? 1.0 : -1.0);
}

// Moves a corner outward in its quad's plane, to close the cracks at T-junctions. A crack has the
// same width on the screen wherever it is, so each edge moves by a fixed angle as the eye sees it:
// 1/40 of a pixel at 1080p. That takes more where the quad is far away, or is seen at a slant.
vec3 ashlari_grow(vec3 position, vec3 normal, vec3 outward, vec3 eye) {
    const float ANGLE = 1.0 / 32768.0, MAX_SLANT = 1024.0;
    vec3 ray = position - eye;
    vec3 slope = ray / max(abs(dot(ray, normal)), length(ray) / MAX_SLANT + 1e-9);
    return position + outward * ANGLE * length(ray) * sqrt(1.0 + slope * slope);
}

// Fills in all but the light. `sixteenths` is the position in sixteenths of a LOD cell.
ashlar_vertex ashlari_make_vertex(uint encoding, uvec3 sixteenths, uint face, uint corner,
                                  uint turn, uint occlusion, uint material, bool grows, vec3 eye) {
    ashlar_vertex v;
    v.position = vec3(sixteenths) * (float(1u << (encoding & 31u)) * 0.0625);
    float side = (face & 1u) == 1u ? 1.0 : -1.0;
    v.normal = ashlari_axis(face >> 1) * side;
    vec3 p = v.position;
    v.uv = face < 2u ? vec2(-side * p.z, -p.y) : face < 4u ? vec2(p.x, side * p.z)
                                                           : vec2(side * p.x, -p.y);
    if ((turn & 1u) != 0u) v.uv = vec2(v.uv.y, -v.uv.x);
    if ((turn & 2u) != 0u) v.uv = -v.uv;
    v.material = material;
    v.face = face;
    v.ambient = float(255u - 85u * occlusion) * (1.0 / 255.0);
    v.light = vec4(0.0);
    if (grows) v.position = ashlari_grow(p, v.normal, ashlari_outward(face, corner), eye);
    return v;
}

// `words` is an ashlar_packed_vertex, as an integer attribute.
ashlar_vertex ashlar_unpack_vertex(uint encoding, uvec3 words, vec3 eye) {
    ashlar_vertex v = ashlari_make_vertex(
        encoding, uvec3(words.x, words.x >> 16, words.y) & 2047u, words.x >> 11 & 7u,
        words.x >> 29 & 3u, words.x >> 14 & 3u, words.x >> 27 & 3u, words.y >> 16,
        words.x >> 31 == 0u, eye);
    v.light = vec4(uvec4(words.z) >> uvec4(0u, 8u, 16u, 24u) & 255u) * (1.0 / 255.0);
    return v;
}

#ifdef ASHLAR_FETCH
// `first_word` is where the mesh's quads begin in the buffer. `vertex` is the value from the shared
// index buffer: gl_VertexID, or gl_VertexIndex in Vulkan, with a base vertex of 0.
ashlar_vertex ashlar_pull_vertex(uint encoding, int first_word, int vertex, vec3 eye) {
    int at = first_word + (vertex >> 2) * int(encoding >> 8 & 255u);
    uint place = ASHLAR_FETCH(at);
    uint shape = ASHLAR_FETCH(at + 1);
    at += 2;
    uint insets = 0u;
    if ((encoding >> 19 & 1u) != 0u) {
        insets = ASHLAR_FETCH(at);
        at += 1;
    }

    // Starting from corner 1 makes the shared indices split the quad along its other diagonal.
    uint corner = (uint(vertex) + (place >> 29 & 1u)) & 3u;
    uint face = place >> 24 & 7u;
    uint axis = face >> 1;
    uvec3 cell = uvec3(place) >> uvec3(0u, 8u, 16u) & 63u;
    uvec3 size = uvec3(ashlari_axis(axis)) + uvec3(ashlari_axis(axis + 1u)) * (shape & 127u) +
                 uvec3(ashlari_axis(axis + 2u)) * (shape >> 8 & 127u);
    uvec3 low = 16u * cell + (uvec3(insets) >> uvec3(0u, 4u, 8u) & 15u);
    uvec3 high = 16u * (cell + size) - (uvec3(insets) >> uvec3(12u, 16u, 20u) & 15u);
    uvec3 is_high = uvec3(greaterThan(ashlari_outward(face, corner), vec3(0.0))) +
                    uvec3(ashlari_axis(axis)) * (face & 1u);
    ashlar_vertex v =
        ashlari_make_vertex(encoding, low + is_high * (high - low), face, corner, place >> 27 & 3u,
                            place >> (8u * corner + 6u) & 3u, shape >> 16,
                            (shape & 128u) == 0u, eye);

    uint channels = encoding >> 16 & 7u;
    uvec4 light = uvec4(0xFFFFFFFFu, 0u, 0u, 0u);
    if (channels >= 1u) light.x = ASHLAR_FETCH(at);
    if (channels == 4u)
        light.yzw = uvec3(ASHLAR_FETCH(at + 1), ASHLAR_FETCH(at + 2), ASHLAR_FETCH(at + 3));
    v.light = vec4(light >> (8u * corner) & 255u) * (1.0 / 255.0);
    return v;
}
#endif

#endif
