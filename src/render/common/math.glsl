const float PI = 3.14159265;

float square(float x) {
    return x * x;
}

float saturate(float x) {
    return clamp(x, 0.0, 1.0);
}

float pow5(float x) {
    return square(square(x)) * x;
}

float maxComponent(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

float brightness(vec3 color) {
    return dot(color, vec3(1.0 / 3.0));
}

// Gives zero for zero, where normalize() gives NaN.
vec3 unit(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-36));
}
