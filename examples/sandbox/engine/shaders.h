/* The GLSL of renderer.c. Positions are relative to the eye, and colours are linear. */
#ifndef SANDBOX_ENGINE_SHADERS_H
#define SANDBOX_ENGINE_SHADERS_H

static const char PRELUDE[] =
    "uniform mat3 basis;\n" /* Right, up and forward. */
    "uniform vec2 zoom;\n"
    "uniform vec3 fog;\n" /* Its distance, its darkness, and 1 under water. */
    "const vec3 SUN = vec3(0.50, 0.80, 0.33);\n"
    "vec4 project(vec3 p) {\n"
    "    vec3 v = p * basis;\n"
    "    return vec4(v.xy * zoom, v.z - 0.2, v.z);\n" /* Near at 0.1, and far at infinity. */
    "}\n"
    "vec3 linear(vec3 color) { return color * color; }\n"
    "float scatter(vec2 p) { return fract(sin(dot(p, vec2(41.7, 289.3))) * 7913.77); }\n"
    "vec3 haze(vec3 toward) {\n"
    "    vec3 sky = mix(vec3(0.66, 0.78, 0.90), vec3(0.13, 0.32, 0.78),\n"
    "                   smoothstep(0.02, 0.6, toward.y));\n"
    "    return mix(mix(sky, vec3(0.004, 0.005, 0.009), fog.y), vec3(0.02, 0.12, 0.22), fog.z);\n"
    "}\n"
    "vec3 lit(vec3 color, vec3 p, vec3 normal, float ambient, float light) {\n"
    "    vec3 sun = vec3(1.0, 0.88, 0.66) * max(dot(normal, SUN), 0.0);\n"
    "    vec3 sky = vec3(0.44, 0.47, 0.55) * (0.85 + 0.15 * normal.y);\n"
    "    vec3 lantern = vec3(1.7, 1.15, 0.6) * (0.6 - 0.4 * dot(normal, normalize(p)));\n"
    "    float day = smoothstep(0.0, 0.6, light);\n"
    "    vec3 night = vec3(0.035, 0.055, 0.11) + lantern / (1.0 + 0.035 * dot(p, p));\n"
    "    vec3 total = sun * smoothstep(0.6, 1.0, light) + mix(night, sky, day);\n"
    "    float far = length(p) / mix(fog.x, 28.0, fog.z);\n"
    "    float hidden = max(smoothstep(0.6, 1.0, far), min(far * (0.16 + fog.z), 1.0));\n"
    "    return sqrt(mix(color * total * (0.35 + 0.65 * ambient), haze(normalize(p)), hidden));\n"
    "}\n";

/* It follows a text of vertex_input.h. */
static const char BLOCK_VERTEX[] =
    "uniform vec3 origin, eye;\n" /* The first two count from the eye's cell. */
    "uniform vec4 tint; uniform sampler2D palette;\n"
    "out vec3 p; out vec2 at, shading;\n"
    "flat out vec3 facing; flat out vec4 base; flat out uint pattern;\n"
    "void main() {\n"
    "    ashlar_vertex v = read_vertex(eye - origin);\n"
    "    p = (origin + v.position) - eye;\n"
    "    at = v.uv; shading = vec2(v.ambient, v.light.x); facing = v.normal;\n"
    "    pattern = read_texture_id(v);\n"
    "    base = texelFetch(palette, ivec2(v.material, 0), 0);\n"
    "    base.rgb = mix(linear(base.rgb), tint.rgb, tint.a);\n"
    "    gl_Position = project(p);\n"
    "}\n";

/* The cases are the TEXTURE_ ids. */
static const char BLOCK_FRAGMENT[] =
    "in vec3 p; in vec2 at, shading;\n"
    "flat in vec3 facing; flat in vec4 base; flat in uint pattern;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    vec2 texel = floor(at * 8.0), inner = mod(texel, 8.0);\n"
    "    float sharp = 1.0 - smoothstep(0.04, 0.2, max(fwidth(at.x), fwidth(at.y)));\n"
    "    float grain = scatter(texel) - 0.5, gain = 0.22 * grain;\n"
    "    vec2 brick = vec2(texel.x + 2.0 * floor(texel.y / 2.0), texel.y) / vec2(4.0, 2.0);\n"
    "    vec4 color = base;\n"
    "    switch (pattern) {\n"
    "    case 0u: gain = 0.0; break;\n"
    "    case 2u: if (inner.y + 2.0 * grain > 3.0) color.rgb = vec3(0.24, 0.14, 0.07); break;\n"
    "    case 3u: gain = 0.3 * gain + 0.4 * scatter(floor(texel / vec2(16, 2))) - 0.2; break;\n"
    "    case 4u: gain = 0.5 * gain + 0.5 * scatter(floor(brick)) - 0.25; break;\n"
    "    case 5u: gain += 0.5 * scatter(texel.xx) - 0.25; break;\n"
    "    case 6u: gain *= 3.5; break;\n"
    "    case 7u: if (min(inner.x, inner.y) == 0.0) color = vec4(0.9); break;\n"
    "    case 8u: gain = 0.2 * scatter(floor(texel / vec2(6, 1))) - 0.1;\n"
    "        color = mix(color, vec4(0.45, 0.62, 0.85, 1), pow(1.0 - abs(normalize(p).y), 8.0));\n"
    "        break;\n"
    "    case 9u: if (facing.y == 0.0 && inner.y > 4.0) color.rgb = vec3(0.08, 0.25, 0.04);\n"
    "    }\n"
    "    color.rgb *= 1.0 + sharp * gain + 0.1 * (scatter(floor(at)) - 0.5) * min(pattern, 1u);\n"
    "    pixel = vec4(lit(color.rgb, p, facing, shading.x, shading.y), color.a);\n"
    "}\n";

/* Six vertices for each ::ashlar_face. */
static const char PROP_VERTEX[] =
    "uniform vec3 center, half_extents; uniform float yaw;\n"
    "out vec3 p; flat out vec3 facing;\n"
    "void main() {\n"
    "    int axis = gl_VertexID / 12, corner = int[](0, 1, 3, 0, 3, 2)[gl_VertexID % 6];\n"
    "    float side = float(gl_VertexID / 6 % 2 * 2 - 1);\n"
    "    mat3 axes = mat3(1.0), turn = mat3(cos(yaw), 0, sin(yaw), 0, 1, 0, -sin(yaw), 0, "
    "cos(yaw));\n"
    "    vec3 unit = side * (axes[axis] + axes[(axis + 1) % 3] * float(corner % 2 * 2 - 1)) +\n"
    "                axes[(axis + 2) % 3] * float(corner / 2 * 2 - 1);\n"
    "    facing = turn * axes[axis] * side;\n"
    "    p = center + turn * (unit * half_extents);\n"
    "    gl_Position = project(p);\n"
    "}\n";

static const char PROP_FRAGMENT[] =
    "uniform vec4 color; in vec3 p; flat in vec3 facing; out vec4 pixel;\n"
    "void main() { pixel = vec4(lit(linear(color.rgb), p, facing, 1.0, 1.0 - fog.y), color.a); }\n";

/* One triangle over the whole screen, at the far plane. */
static const char SKY_VERTEX[] =
    "out vec3 toward;\n"
    "void main() {\n"
    "    vec2 corner = vec2(gl_VertexID % 2, gl_VertexID / 2) * 4.0 - 1.0;\n"
    "    toward = basis * vec3(corner / zoom, 1.0);\n"
    "    gl_Position = vec4(corner, 1.0, 1.0);\n"
    "}\n";

static const char SKY_FRAGMENT[] =
    "in vec3 toward; out vec4 pixel;\n"
    "void main() {\n"
    "    vec3 d = normalize(toward);\n"
    "    vec2 tile = floor(d.xz / max(d.y, 0.01) * 5.0);\n"
    "    float cloud = step(1.15, scatter(floor(tile / 3.0)) + 0.4 * scatter(tile));\n"
    "    float white = 0.8 * cloud * smoothstep(0.06, 0.3, d.y) + pow(max(dot(d, SUN), 0.0), "
    "300.0);\n"
    "    pixel = vec4(sqrt(mix(haze(d), vec3(1.0), white * (1.0 - max(fog.y, fog.z)))), 1.0);\n"
    "}\n";

#endif
