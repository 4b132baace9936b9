#version 330 core

uniform mat4 to_clip;
uniform bool is_blending;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 corner_colour;  // 0 to 255
layout(location = 2) in vec2 corner_uv;
layout(location = 3) in vec4 polygon_material;  // page (-1 for none), CLUT, window, semi-transparent

centroid out vec3 colour;
centroid out vec2 uv;
flat out ivec4 material;

const vec4 OUT_OF_VIEW = vec4(2.0, 2.0, 2.0, 1.0);

void main() {
    colour = corner_colour;
    uv = corner_uv;
    material = ivec4(polygon_material);
    gl_Position = is_blending && material.w == 0 ? OUT_OF_VIEW : to_clip * vec4(position, 1.0);
}
