layout(location = 0) in vec4 aClipAndTexel;
layout(location = 1) in vec4 aColor;
layout(location = 2) in float aKind;
layout(location = 3) in vec4 aPart;  // Its middle and half its size, in texels.

out vec2 vTexel;
out vec4 vColor;
out float vKind;
out vec4 vPart;

void main() {
    gl_Position = vec4(aClipAndTexel.xy, 0.0, 1.0);
    vTexel = aClipAndTexel.zw;
    vColor = aColor;
    vKind = aKind;
    vPart = aPart;
}
