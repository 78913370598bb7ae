// Plates of crust that drift over the material's own emission, which is what a bake lights the room with.
uniform sampler2D noise;
uniform vec2 flow;  // In metres a second.

float crustAt(vec2 place) {
    return texture(noise, 0.25 * (place - flow * time)).r + 0.4 * texture(noise, 0.7 * (place - 0.6 * flow * time)).g;
}

void surface(inout Pixel p) {
    const float STEP = 0.02;
    float crust = crustAt(p.position.xz);
    vec2 slope = vec2(crustAt(p.position.xz + vec2(STEP, 0.0)), crustAt(p.position.xz + vec2(0.0, STEP))) - crust;
    float heat = 1.0 - smoothstep(0.0, 0.16, abs(crust - 0.7));
    p.normal += vec3(-slope.x, 0.0, -slope.y) * 8.0;
    p.emission *= mix(vec3(0.01), vec3(1.2, 3.6, 1.0), pow(heat, 6.0)) + heat * vec3(0.45, 0.15, 0.0);
}
