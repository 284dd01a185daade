// A box with no vertex buffer: six vertices for each face.

uniform vec3 center, half_extents;
uniform float yaw;
out vec3 p;
flat out vec3 facing;

void main() {
    int axis = gl_VertexID / 12, corner = int[](0, 1, 3, 0, 3, 2)[gl_VertexID % 6];
    float side = float(gl_VertexID / 6 % 2 * 2 - 1);
    mat3 axes = mat3(1.0), turn = mat3(cos(yaw), 0, sin(yaw), 0, 1, 0, -sin(yaw), 0, cos(yaw));
    vec3 unit = side * (axes[axis] + axes[(axis + 1) % 3] * float(corner % 2 * 2 - 1)) +
                axes[(axis + 2) % 3] * float(corner / 2 * 2 - 1);
    facing = turn * axes[axis] * side;
    p = center + turn * (unit * half_extents);
    gl_Position = project(p);
}
