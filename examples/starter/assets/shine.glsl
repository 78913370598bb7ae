// A bright band that runs up a coin.
uniform vec3 glint;

void surface(inout Pixel p) {
    p.emission += glint * pow(0.5 + 0.5 * sin(9.0 * p.position.y - 4.0 * time), 8.0);
}
