/* The watertight test of Woop, Benthin and Wald (2013), for any kind of lanes. The including file
 * defines SPR_LANES(name) for their operations, SPR_REAL and SPR_MASK for their types, and
 * SPR_TRIANGLE(name) for what this defines. So there is no include guard.
 *
 * The ray has been moved to the origin, and space sheared so that it runs along z. Every triangle
 * that shares a vertex then sees it at the same point of the plane. Products are compared, never
 * subtracted, so a compiler that fuses multiplies cannot make two neighbours disagree. */

typedef struct {
    SPR_REAL x[3], y[3], z[3];
} SPR_TRIANGLE(corners);

typedef struct {
    SPR_REAL z, u, v;
} SPR_TRIANGLE(point);

/* A ray on an edge is inside both of its triangles. */
SPR_DETAIL_INLINE SPR_MASK SPR_TRIANGLE(covers)(const SPR_TRIANGLE(corners) * c) {
    const SPR_REAL a0 = c->x[2] * c->y[1], b0 = c->y[2] * c->x[1];
    const SPR_REAL a1 = c->x[0] * c->y[2], b1 = c->y[0] * c->x[2];
    const SPR_REAL a2 = c->x[1] * c->y[0], b2 = c->y[1] * c->x[0];
    return (SPR_LANES(at_most)(a0, b0) & SPR_LANES(at_most)(a1, b1) & SPR_LANES(at_most)(a2, b2)) |
           (SPR_LANES(at_most)(b0, a0) & SPR_LANES(at_most)(b1, a1) & SPR_LANES(at_most)(b2, a2));
}

SPR_DETAIL_INLINE SPR_MASK SPR_TRIANGLE(straddles)(const SPR_REAL *p) {
    const SPR_REAL zero = SPR_LANES(set)(0);
    return SPR_LANES(at_most)(SPR_LANES(min)(p[0], SPR_LANES(min)(p[1], p[2])), zero) &
           SPR_LANES(at_most)(zero, SPR_LANES(max)(p[0], SPR_LANES(max)(p[1], p[2])));
}

/* Seen edge on, a triangle's products can all round to ties, far from it. This rules that out. */
SPR_DETAIL_INLINE SPR_MASK SPR_TRIANGLE(is_near)(const SPR_TRIANGLE(corners) * c) {
    return SPR_TRIANGLE(straddles)(c->x) & SPR_TRIANGLE(straddles)(c->y);
}

/* NaN if the triangle covers no area. */
SPR_DETAIL_INLINE SPR_TRIANGLE(point) SPR_TRIANGLE(locate)(const SPR_TRIANGLE(corners) * c) {
    const SPR_REAL w = c->x[2] * c->y[1] - c->y[2] * c->x[1];
    const SPR_REAL u = c->x[0] * c->y[2] - c->y[0] * c->x[2];
    const SPR_REAL v = c->x[1] * c->y[0] - c->y[1] * c->x[0];
    const SPR_REAL scale = 1 / (w + u + v);
    SPR_TRIANGLE(point) p;
    p.u = u * scale;
    p.v = v * scale;
    p.z = SPR_LANES(fma)(p.u, c->z[1], SPR_LANES(fma)(p.v, c->z[2], w * scale * c->z[0]));
    return p;
}

#undef SPR_LANES
#undef SPR_REAL
#undef SPR_MASK
#undef SPR_TRIANGLE
