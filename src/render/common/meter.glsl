// For the exposure meter: a logarithmic code, dithered so that the mean of many pixels is finer than one code.
float meterCode(float value) {
    const float CODE_OF_ONE = 128.0, CODES_PER_STOP = 5.0;  // As in exposure.cpp.
    const float BLACK = 1e-12;                              // Far below code 0.
    const vec2 R2_STEPS = vec2(0.7548777, 0.5698403);       // Roberts' R2 sequence, an even dither.
    float dither = fract(dot(gl_FragCoord.xy, R2_STEPS)) - 0.5;
    return (CODE_OF_ONE + CODES_PER_STOP * log2(max(value, BLACK)) + dither) / 255.0;
}
