// A box of one colour, in the light of the cell that it is in.

uniform vec4 color, light;
in vec3 p;
flat in vec3 facing;
out vec4 pixel;

void main() {
    pixel = vec4(through_fog(to_linear(color.rgb) * lighting(p, facing, 1.0, light), p), color.a);
}
