// Has one of each thing that a shader may declare.
#define WAVES 6.0
precision highp float;
uniform float height;
uniform mediump vec3 tone;
uniform bool glows;
uniform sampler2D noise;

struct Wave {
    float span, speed;
};
const Wave WAVE = Wave(1.0 / WAVES, 2.0);

/* From -1 to 1. */
float swell(vec3 place) {
    return sin(place.x / WAVE.span - WAVE.speed * time);
}

void vertex(inout Vertex v) {
    v.position += v.normal * height * swell(v.position);
}

void surface(inout Pixel p) {
    p.color *= tone;
    if (glows) p.emission += 0.1 * texture(noise, p.uv).rgb;
}
