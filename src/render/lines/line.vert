#include "output.glsl"

layout(location = 0) in vec4 aFromAndWidth;
layout(location = 1) in vec4 aTo;
layout(location = 2) in vec4 aColor;
uniform vec2 uHalfPixels;  // Half the picture's size.

out vec4 vColor;

// The part of a line that lies behind the near plane has no place in the picture.
vec4 cutAtNearPlane(vec4 end, vec4 other) {
    float height = end.z + end.w, otherHeight = other.z + other.w;
    return height < 0.0 && otherHeight > 0.0 ? mix(end, other, height / (height - otherHeight)) : end;
}

void main() {
    const float PULL = 0.002;  // So that a line which lies on a surface shows.
    vec4 from = clipOfPulled(aFromAndWidth.xyz, PULL), to = clipOfPulled(aTo.xyz, PULL);
    vec4 start = cutAtNearPlane(from, to), end = cutAtNearPlane(to, from);
    vec2 along = unit(vec3((end.xy * start.w - start.xy * end.w) * uHalfPixels, 0.0)).xy;
    gl_Position = gl_VertexID < 2 ? start : end;
    float side = float(gl_VertexID & 1) - 0.5;
    gl_Position.xy += vec2(-along.y, along.x) * (side * aFromAndWidth.w * gl_Position.w) / uHalfPixels;
    vColor = vec4(aColor.rgb / (uDisplayed > 0.0 ? 1.0 : max(uExposure, TINY)), 1.0) * aColor.a;
}
