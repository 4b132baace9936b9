#version 330 core
// The console's texturing, straight from VRAM. What is opaque is drawn in one pass, and the rest in another.

uniform usampler2D vram;
uniform bool is_blending;

centroid in vec3 colour;
centroid in vec2 uv;
flat in ivec4 material;
out vec4 result;  // premultiplied

const ivec2 VRAM_MASK = ivec2(1023, 511);
const ivec2 PAGE_SIZE = ivec2(64, 256);
const int CLUT_ALIGNMENT = 16;
const int STP_BIT = 0x8000;
const float NEUTRAL = 128.0;
const float BLENDED_BACK = 0.4;  // the console culls these; faintly, they still show a shape from behind

int cell(ivec2 place) {
    return int(texelFetch(vram, place & VRAM_MASK, 0).r);
}

int texel(int page, int clut, int window) {
    ivec2 mask = 8 * (ivec2(window, window >> 5) & 31), offset = 8 * (ivec2(window >> 10, window >> 15) & 31);
    ivec2 place = (clamp(ivec2(uv), 0, 255) & ~mask) | (offset & mask);
    ivec2 origin = ivec2(page & 15, (page >> 4) & 1) * PAGE_SIZE;
    int depth = 4 << min((page >> 7) & 3, 2), per_cell = 16 / depth;
    int value = cell(origin + ivec2(place.x / per_cell, place.y));
    if (depth == 16) return value;
    int index = (value >> (place.x % per_cell * depth)) & ((1 << depth) - 1);
    return cell(ivec2((clut & 63) * CLUT_ALIGNMENT + index, clut >> 6));
}

vec4 blended(vec3 rgb, int mode) {
    if (mode == 0) return vec4(rgb, 1.0) / 2.0;
    if (mode == 2) return vec4(0.0, 0.0, 0.0, (rgb.r + rgb.g + rgb.b) / 3.0);  // darkens, as subtracting does
    return vec4(mode == 1 ? rgb : rgb / 4.0, 0.0);
}

void main() {
    vec3 rgb = colour / 255.0;
    bool blends = material.w != 0;
    int mode = 0;
    if (material.x >= 0) {
        int value = texel(material.x, material.y, material.z);
        if (value == 0) discard;
        rgb = min(vec3(ivec3(value, value >> 5, value >> 10) & 31) / 31.0 * colour / NEUTRAL, 1.0);
        blends = blends && (value & STP_BIT) != 0;
        mode = (material.x >> 5) & 3;
    }
    if (blends != is_blending) discard;
    result = blends ? blended(rgb, mode) * (gl_FrontFacing ? 1.0 : BLENDED_BACK) : vec4(rgb, 1.0);
}
