// Meshes in any vertex format. The read_ functions come from vertex_input.c.

uniform vec3 origin, eye; // Of the mesh and the camera, from the camera's cell.
uniform sampler2D palette;

// Biomes are not Ashlar's business: a mesh knows nothing of them, so its quads still merge. The
// map wraps around, and `biome_offset` is the eye's place in it.
uniform vec2 biome_offset;
uniform float biome_scale;

out vec3 p, facing;
out vec2 at, biome_at;
out float ambient;
out vec4 light, weights;
flat out mat4 colors; // Of the four materials that `weights` blends.
flat out uint texture_of_face;

void main() {
    ashlar_vertex v = read_vertex(eye - origin);
    p = (origin + v.position) - eye;
    facing = v.normal;
    at = v.uv;
    biome_at = biome_offset + p.xz * biome_scale;
    ambient = v.ambient;
    light = v.light;
    texture_of_face = read_texture_id(v);
    uvec4 materials = read_blend(v, weights);
    for (int i = 0; i < 4; i++) {
        vec4 color = texelFetch(palette, ivec2(materials[i], 0), 0);
        colors[i] = vec4(to_linear(color.rgb), color.a);
    }
    gl_Position = project(p);
}
