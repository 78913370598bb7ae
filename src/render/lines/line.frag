in vec4 vColor;  // Premultiplied, and already as it is displayed.
out vec4 fragColor;

void main() {
    fragColor = vColor;
}
