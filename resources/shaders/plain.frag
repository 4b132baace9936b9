#version 330 core

uniform vec4 colour;  // premultiplied
out vec4 result;

void main() {
    result = colour;
}
