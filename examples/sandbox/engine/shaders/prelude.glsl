// What all of the renderer's shaders share: the camera, the sky and the lighting. Positions are
// relative to the eye, and colours are linear.

uniform mat3 basis; // Right, up and forward.
uniform vec2 zoom;
uniform vec3 sun; // The direction toward it. Day and night change this, and no mesh.
uniform float fog_distance;
uniform float darkness;  // Around the eye: 0 outdoors, and 1 in a cave.
uniform float submerged; // 1 under water.

// The near plane is at 0.1, and the far one at infinity.
vec4 project(vec3 p) {
    vec3 v = p * basis;
    return vec4(v.xy * zoom, v.z - 0.2, v.z);
}

vec3 to_linear(vec3 color) { return color * color; }
vec3 to_screen(vec3 color) { return sqrt(1.0 - exp(-1.5 * color)); }

float scatter(vec2 p) { return fract(sin(dot(p, vec2(41.7, 289.3))) * 7913.77); }

float daylight() { return smoothstep(-0.25, 0.3, sun.y); }
float twilight() { return 1.0 - smoothstep(0.0, 0.3, abs(sun.y)); }

vec3 sky_color(vec3 toward) {
    float height = smoothstep(0.0, 0.55, toward.y);
    vec3 day = mix(vec3(0.72, 1.0, 1.4), vec3(0.09, 0.26, 0.95), height);
    vec3 night = mix(vec3(0.012, 0.017, 0.045), vec3(0.002, 0.004, 0.016), height);
    float sunward = 0.5 + 0.5 * dot(toward, sun);
    vec3 glow = mix(vec3(0.16, 0.05, 0.12), vec3(1.5, 0.42, 0.08), pow(sunward, 4.0));
    return mix(night, day, pow(daylight(), 3.0)) + vec3(0.012, 0.016, 0.06) * twilight() +
           glow * twilight() * exp(-7.0 * max(toward.y, 0.0));
}

vec3 fog_color(vec3 toward) {
    vec3 air = mix(sky_color(toward), vec3(0.002, 0.003, 0.006), darkness);
    return mix(air, vec3(0.015, 0.09, 0.17) * (0.1 + daylight()), submerged);
}

vec3 through_fog(vec3 color, vec3 p) {
    float far = length(p) / mix(fog_distance, 28.0, submerged);
    float hidden = max(smoothstep(0.6, 1.0, far), min(far * (0.14 + submerged), 1.0));
    return to_screen(mix(color, fog_color(normalize(p)), hidden));
}

// `light` has Ashlar's four channels: sky, red, green and blue.
vec3 lighting(vec3 p, vec3 normal, float ambient, vec4 light) {
    vec3 sunshine = mix(vec3(1.15, 1.0, 0.75), vec3(1.1, 0.45, 0.16), twilight()) *
                    smoothstep(-0.08, 0.1, sun.y) * max(dot(normal, sun), 0.0);
    vec3 skylight = mix(vec3(0.028, 0.042, 0.10), vec3(0.40, 0.46, 0.58), pow(daylight(), 2.0));
    // Only open sky gives the full level, so anything less lies in the shade.
    vec3 outdoors = sunshine * smoothstep(0.84, 1.0, light.x) +
                    skylight * (0.85 + 0.15 * normal.y) * light.x * light.x;
    // Lamps hardly show in daylight.
    vec3 lamps = 2.2 * pow(light.yzw, vec3(3.0)) * (1.0 - 0.85 * daylight() * light.x) *
                 (0.85 + 0.1 * normal.y + 0.08 * abs(normal.x));
    vec3 lantern = darkness * vec3(0.7, 0.5, 0.3) * (0.6 - 0.4 * dot(normal, normalize(p))) /
                   (1.0 + 0.06 * dot(p, p));
    return (outdoors + lamps + lantern + vec3(0.008, 0.011, 0.02)) * (0.35 + 0.65 * ambient);
}
