// Crust that slides down the furnace's back wall and along its trough, with the glow showing in the cracks.
uniform sampler2D crust;

void surface(inout Pixel p) {
    vec2 place = vec2(p.position.x, p.position.z - p.position.y - 0.2 * time);
    float height = texture(crust, 0.22 * place).r + 0.4 * texture(crust, 0.6 * place + 0.02 * time).g;
    float crack = 1.0 - smoothstep(0.0, 0.15, abs(height - 0.7));
    p.emission *= mix(vec3(0.01), vec3(0.45, 1.1, 0.2), crack * crack * crack) + vec3(0.2, 0.08, 0.0) * crack;
}
