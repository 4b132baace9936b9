#version 330 core

uniform sampler2D picture;
in vec2 pixel;
out vec4 result;

void main() {
    vec4 colour = texelFetch(picture, clamp(ivec2(pixel), ivec2(0), textureSize(picture, 0) - 1), 0);
    result = vec4(colour.rgb * colour.a, colour.a);
}
