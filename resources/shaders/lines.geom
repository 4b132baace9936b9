#version 330 core
// The core profile has no wide lines, so each line becomes a rectangle.

layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;

uniform vec2 widget_size;
uniform float width;

void emit(vec4 end, vec2 pixels) {
    gl_Position = end + vec4(2.0 * pixels / widget_size * end.w, 0.0, 0.0);
    EmitVertex();
}

void main() {
    vec4 a = gl_in[0].gl_Position, b = gl_in[1].gl_Position;
    // An end behind the eye has no place on the screen, so cut the line at the near plane.
    float a_ahead = a.z + a.w, b_ahead = b.z + b.w;
    if (any(isnan(a + b)) || max(a_ahead, b_ahead) < 0.0) return;
    if (a_ahead < 0.0) a = mix(a, b, a_ahead / (a_ahead - b_ahead));
    else if (b_ahead < 0.0) b = mix(b, a, b_ahead / (b_ahead - a_ahead));

    vec2 run = (b.xy / b.w - a.xy / a.w) * widget_size;
    vec2 along = (length(run) > 0.0 ? normalize(run) : vec2(1.0, 0.0)) * width / 2.0;
    vec2 across = vec2(-along.y, along.x), cap = length(run) > 0.0 ? along / 2.0 : along;  // a dot is square
    emit(a, across - cap);
    emit(a, -across - cap);
    emit(b, across + cap);
    emit(b, -across + cap);
}
