// Copies the frame to the host. Reading it undoes its sRGB encoding, so that is done again.
uniform sampler2D uFrame;

out vec4 fragColor;

void main() {
    vec3 color = texelFetch(uFrame, ivec2(gl_FragCoord.xy), 0).rgb;
    fragColor = vec4(mix(12.92 * color, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color)), 1.0);
}
