/* How a surface looks: its colours, lit from along the ray. */
#ifndef SPR_RENDER_SHADING_H
#define SPR_RENDER_SHADING_H

#include "kernel/vec3.h"

#include <splatray/detail/hit.h>
#include <splatray/detail/texture.h>

#define AMBIENT_SHARE 0.2f

SPR_INLINE float srgb_decode(float display) {
    return display <= 0.04045f ? display / 12.92f : powf((display + 0.055f) / 1.055f, 2.4f);
}

SPR_INLINE float srgb_encode(float linear) {
    return linear <= 0.0031308f ? linear * 12.92f : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
}

/* Display-encoded, as splats are. */
SPR_INLINE vec3 surface_colour(const spr_query_scene *scene, const spr_contact *contact,
                               const spr_surface_hit *hit, vec3 direction) {
    float texel[4] = {1, 1, 1, 1};
    const spr_textured_triangle *triangle = (const spr_textured_triangle *)hit->data;
    if (scene->instances[contact->instance].block->attributes.flags & SPR_TEXTURED &&
        triangle->texture) {
        spr_texture_sample(triangle, hit->u, hit->v, 0, texel);
        for (int i = 0; i < 3; i++) texel[i] = srgb_decode(texel[i]);
    }
    const spr_material *material = spr_material_of(scene, hit->material);
    const vec3 unit = vec3_normalise(vec3_scale(direction, 1 / vec3_largest(direction)));
    const float facing = fabsf(vec3_dot(vec3_load(hit->normal), unit));
    const float light = material->unlit ? 1 : AMBIENT_SHARE + (1 - AMBIENT_SHARE) * facing;
    float colour[3];
    for (int i = 0; i < 3; i++)
        colour[i] = srgb_encode(material->base_color[i] * texel[i] * light + material->emissive[i]);
    return vec3_load(colour);
}

SPR_INLINE vec3 normal_facing(const spr_surface_hit *hit, vec3 direction) {
    const vec3 normal = vec3_load(hit->normal);
    return vec3_dot(normal, direction) > 0 ? vec3_scale(normal, -1) : normal;
}

#endif
