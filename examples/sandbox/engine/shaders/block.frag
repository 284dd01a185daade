// Paints the textures of textures.h, and lights them.

uniform vec4 lod_tint;
uniform sampler2D biomes;

in vec3 p, facing;
in vec2 at, biome_at;
in float ambient;
in vec4 light, weights;
flat in mat4 colors;
flat in uint texture_of_face;
out vec4 pixel;

// Value noise that repeats with the biome map.
float noise(vec2 place, float period) {
    vec2 low = floor(place * period), t = smoothstep(0.0, 1.0, fract(place * period));
    vec4 c = mod(vec4(low, low + 1.0), period) * 0.037;
    return mix(mix(scatter(c.xy), scatter(c.zy), t.x), mix(scatter(c.xw), scatter(c.zw), t.x), t.y);
}

// Noise frays the border between two materials, so that it looks grown and not airbrushed.
vec4 paint_ground(vec3 tint, float sharp) {
    float rough = noise(biome_at, 8192.0) - 0.5, patches = noise(biome_at, 768.0) - 0.5;
    vec4 w = weights * (1.0 + vec4(1.0, -1.0, 0.7, -0.7) * (0.8 * rough + patches));
    w *= w;
    vec4 color = colors * (w / dot(w, vec4(1.0)));
    float green = clamp(8.0 * (color.g - max(color.r, color.b)), 0.0, 1.0);
    return vec4(color.rgb * mix(vec3(1.0), tint, green) * (1.0 + 0.3 * (sharp * rough + patches)), 1.0);
}

vec4 paint_flower(vec4 petals) {
    vec2 texel = abs(floor(at * 16.0) - vec2(8.0, 7.0));
    if (texel.x + texel.y < 3.0 && max(texel.x, texel.y) < 3.0)
        return texel.x + texel.y == 0.0 ? vec4(0.9, 0.6, 0.05, 1.0) : petals;
    bool is_stem = at.y > 0.5 && (texel.x == 0.0 || (texel.x < 3.0 && texel.x == 8.0 - texel.y));
    return vec4(0.08, 0.25, 0.04, is_stem);
}

vec4 paint(uint pattern, vec3 tint) {
    vec2 texel = floor(at * 8.0), inner = mod(texel, 8.0);
    // Detail fades where it would be smaller than a pixel.
    float sharp = 1.0 - smoothstep(0.04, 0.2, max(fwidth(at.x), fwidth(at.y)));
    float grain = scatter(texel) - 0.5, gain = 0.22 * grain;
    vec2 brick = vec2(texel.x + 2.0 * floor(texel.y / 2.0), texel.y) / vec2(4.0, 2.0);
    vec4 color = colors[0] * vec4(tint, 1.0);
    switch (pattern) {
    case TEXTURE_PLAIN: return color;
    case TEXTURE_GROUND: return paint_ground(tint, 1.0 - smoothstep(10.0, 60.0, length(p)));
    case TEXTURE_FLOWER: return paint_flower(color);
    case TEXTURE_BLADES:
        float blade = scatter(floor(at.xx * 16.0));
        return vec4(color.rgb * (1.5 - 0.7 * at.y - 0.3 * blade), at.y > 0.25 + 1.1 * blade);
    case TEXTURE_TURF:
        if (inner.y + 2.0 * grain > 3.0) color.rgb = vec3(0.24, 0.14, 0.07);
        break;
    case TEXTURE_BOARDS: gain = 0.3 * gain + 0.4 * scatter(floor(texel / vec2(16, 2))) - 0.2; break;
    case TEXTURE_BRICKS: gain = 0.5 * gain + 0.5 * scatter(floor(brick)) - 0.25; break;
    case TEXTURE_BARK: gain += 0.5 * scatter(texel.xx) - 0.25; break;
    case TEXTURE_FOLIAGE: gain *= 3.5; break;
    case TEXTURE_PANE:
        if (min(inner.x, inner.y) == 0.0) color = vec4(0.2, 0.12, 0.06, 1.0);
        break;
    case TEXTURE_RIPPLES: gain = 0.3 * scatter(floor(texel / vec2(6, 1))) - 0.15; break;
    case TEXTURE_LAMP: gain *= 2.5; break;
    }
    return vec4(color.rgb * (1.0 + sharp * gain + 0.1 * (scatter(floor(at)) - 0.5)), color.a);
}

void main() {
    uint pattern = texture_of_face % TEXTURE_TINTED;
    vec3 tint = texture_of_face < TEXTURE_TINTED ? vec3(1.0) : 2.0 * texture(biomes, biome_at).rgb;
    vec4 color = paint(pattern, tint);
    if (color.a == 0.0) discard;
    color.rgb = mix(color.rgb, lod_tint.rgb, lod_tint.a);
    // Plants are lit like the ground that they stand on, from either side.
    bool is_plant = pattern == TEXTURE_FLOWER || pattern == TEXTURE_BLADES;
    vec3 normal = is_plant ? vec3(0.0, 1.0, 0.0) : normalize(facing);
    color.rgb *= pattern == TEXTURE_LAMP ? vec3(2.6) : lighting(p, normal, ambient, light);
    if (pattern == TEXTURE_RIPPLES) {
        vec3 mirrored = reflect(normalize(p), normal);
        color = mix(color, vec4(fog_color(mirrored) * light.x, 1.0),
                    0.8 * pow(1.0 - abs(dot(mirrored, normal)), 5.0));
    }
    pixel = vec4(through_fog(color.rgb, p), color.a);
}
