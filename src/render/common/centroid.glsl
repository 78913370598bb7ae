// With MSAA a pixel is shaded once, at its centre, which may lie far outside a thin triangle. A CENTROID varying is
// taken inside it instead. Its derivatives are then uneven, so mips are chosen by varyings that are not.
//
// llvmpipe corrects a centroid's perspective with the w of the pixel's centre, which scales the whole value. A position
// therefore brings along the 1 that its attribute has for w, and centroid values are divided by what that has become.
#ifdef MULTISAMPLED
#define CENTROID centroid
#define AT_CENTROID(value) ((value) / vPosition.w)
#else
#define CENTROID
#define AT_CENTROID(value) (value)
#endif
