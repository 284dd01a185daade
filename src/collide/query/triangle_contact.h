/* Contact generation on the smooth surface: the cases of contact.h for triangles and ground.
 *
 * The narrow phase knows one triangle, so it may find a normal at an edge that lies flat in the
 * surface, or in a valley, or on the triangle's back. Such a normal would snag a sliding body, or
 * pull it under. It is dropped, or replaced by the normal of the face. */
#ifndef ASHLARI_COLLIDE_QUERY_TRIANGLE_CONTACT_H
#define ASHLARI_COLLIDE_QUERY_TRIANGLE_CONTACT_H

#include "collide/query/shape_query.h"

void ashlari_describe_triangle_impact(const ashlari_shape_query *query,
                                      const ashlari_obstacle *triangle, ashlari_vec3 start,
                                      ashlari_vec3 motion, double t, ashlar_touch *out_touch);

/* Turns the `separation` of a triangle alone into that of its contact as part of the surface.
 * Returns false if it makes none, since other triangles are in the way. */
bool ashlari_settle_triangle_separation(const ashlari_shape_query *query,
                                        const ashlari_obstacle *triangle, ashlari_vec3 position,
                                        ashlari_separation *separation);

/* Fills a touch of a triangle or of ground, given that. `out_point` is relative to the body. */
void ashlari_fill_surface_touch(const ashlari_shape_query *query, const ashlari_obstacle *obstacle,
                                ashlari_vec3 position, const ashlari_separation *separation,
                                ashlar_touch *out_touch, ashlari_vec3 *out_point);

#endif
