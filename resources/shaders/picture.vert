#version 330 core

uniform mat4 to_clip;
uniform sampler2D picture;
layout(location = 0) in vec3 corner;  // of the unit square
out vec2 pixel;

void main() {
    pixel = corner.xy * vec2(textureSize(picture, 0));
    gl_Position = to_clip * vec4(pixel, 0.0, 1.0);
}
