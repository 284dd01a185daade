// One triangle over the whole screen, at the far plane.

out vec3 toward;

void main() {
    vec2 corner = vec2(gl_VertexID % 2, gl_VertexID / 2) * 4.0 - 1.0;
    toward = basis * vec3(corner / zoom, 1.0);
    gl_Position = vec4(corner, 1.0, 1.0);
}
