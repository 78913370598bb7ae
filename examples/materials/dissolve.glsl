// Burns a surface away. Its material needs the alpha mode "mask".
uniform float gone;  // From 0 to 1.
uniform vec3 ember;

// From 0 to 1, in blots of about a hand's width.
float blots(vec3 place) {
    vec3 waves = sin(13.0 * place + 2.0 * sin(7.0 * place.yzx)) + 0.4 * sin(37.0 * place.zxy + 3.0 * sin(19.0 * place));
    return 0.5 + (waves.x + waves.y + waves.z) / 8.4;
}

void surface(inout Pixel p) {
    const float RIM = 0.06;
    float left = blots(p.position) - mix(-RIM, 1.0, gone);
    p.opacity = step(0.0, left);
    p.color *= smoothstep(0.0, 2.0 * RIM, left + RIM * step(gone, 0.0));
    p.emission += ember * (1.0 - smoothstep(0.0, RIM, left));
}
