// For the exposure meter: five codes to a stop, dithered so that the mean of many pixels is finer than one code.
float meterCode(float level) {
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;  // Roberts' R2 sequence.
    return (128.0 + 5.0 * log2(max(level, 1e-12)) + dither) / 255.0;
}
