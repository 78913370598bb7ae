// For the exposure meter.

float stopsOf(float value) {
    const float BLACK = 1e-12;  // Far below code 0.
    return log2(value + BLACK);
}

// Dithered, so that the mean of many pixels is finer than one code.
vec3 meterCodes(vec3 stops) {
    const float CODE_OF_ONE = 128.0, CODES_PER_STOP = 5.0;  // As in exposure.cpp.
    const vec2 R2_STEPS = vec2(0.7548777, 0.5698403);       // Roberts' R2 sequence, an even dither.
    return (stops * CODES_PER_STOP + (fract(dot(gl_FragCoord.xy, R2_STEPS)) + (CODE_OF_ONE - 0.5))) / 255.0;
}
