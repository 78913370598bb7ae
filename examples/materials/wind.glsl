// Wind in leaves. The higher a leaf is, the further it leans, and each flutters by itself.
uniform vec3 wind;  // The furthest that a leaf goes, in metres.
uniform float flutter;  // The share of that by which it shakes. A twig has none.

void vertex(inout Vertex v) {
    float gust = 0.6 + 0.4 * sin(1.3 * time - dot(v.position.xz, vec2(0.7, 0.4)));
    float shake = flutter * sin(7.0 * time + dot(v.position, vec3(23.0, 31.0, 17.0)));
    float freedom = smoothstep(0.3, 1.8, v.position.y);
    v.position += (wind * gust + v.normal * (length(wind) * shake)) * freedom;
}
