// The sun, the moon, stars and clouds.

in vec3 toward;
out vec4 pixel;

void main() {
    vec3 d = normalize(toward);
    float above = smoothstep(0.04, 0.3, d.y);
    float star = step(0.9975, scatter(0.01 * floor(d.xz / (1.0 + abs(d.y)) * 520.0)));
    float moon = smoothstep(0.9990, 0.9992, -dot(d, sun));
    vec3 lights = vec3(0.5 * star * above + 2.0 * moon) * pow(1.0 - daylight(), 2.0) +
                  vec3(4.0, 2.6, 1.2) * pow(max(dot(d, sun), 0.0), 900.0);

    vec2 tile = floor(d.xz / max(d.y, 0.01) * 5.0);
    float cloud = 0.8 * above * step(1.15, scatter(floor(tile / 3.0)) + 0.4 * scatter(tile));
    vec3 lining = 0.8 * sky_color(normalize(d * vec3(1.0, 0.2, 1.0))) + pow(daylight(), 4.0);

    vec3 fog = fog_color(d);
    float shown = (1.0 - max(darkness, submerged)) * smoothstep(0.0, 0.02, d.y);
    pixel = vec4(to_screen(mix(fog, mix(fog + lights, lining, cloud), shown)), 1.0);
}
