// With MSAA a pixel is shaded once, at its centre, which may lie far outside a thin triangle. A CENTROID varying is
// taken inside it instead. Its derivatives are then uneven, so a map's mip is chosen by a varying that is not.
//
// llvmpipe corrects a centroid's perspective with the w of the pixel's centre, which scales the whole value. So each
// vertex has a `vOne`, of a 1 that no compiler can foresee, and centroid values are divided by what that has become.
#ifdef MULTISAMPLED
#define CENTROID centroid
#define AT_CENTROID(value) ((value) * (1.0 / vOne))
#define IS_NEGATED_AT_CENTROID (vOne < 0.0)
#else
#define CENTROID
#define AT_CENTROID(value) (value)
#define IS_NEGATED_AT_CENTROID false
#endif
