/* Clusters: one job that builds a kind with ASHLARI_SPREADS for several members of a batch.
 *
 * Light in one chunk depends on all that lies around it, so lighting each chunk by itself would do
 * the same work up to 27 times. A small batch, such as one edit's, is one cluster. A larger one has
 * a cluster for each aligned block of chunks, so that threads can share it. The first member of
 * each is its *leader*, whose job of the first stage builds for all. The others need no job for
 * that kind. */
#ifndef ASHLARI_WORLD_JOBS_CLUSTER_H
#define ASHLARI_WORLD_JOBS_CLUSTER_H

#include "world/state/tasks.h"

/* What a leader's job builds. */
typedef struct ashlari_cluster ashlari_cluster;

/* Groups the members of a batch that has just begun, and counts the jobs that this adds. */
void ashlari_clusters_form(const ashlar_world *world, ashlari_batch *batch);

/* NULL if memory ran out. */
ashlari_cluster *ashlari_cluster_create(const ashlar_world *world, const ashlari_member *leader);
void ashlari_cluster_destroy(ashlari_cluster *cluster);

/* Any thread. */
ashlar_status ashlari_cluster_build(ashlari_cluster *cluster, const ashlari_derive_options *derive,
                                    const ashlar_snapshot *root);

/* Moves the results to their members. */
void ashlari_cluster_hand_in(ashlari_cluster *cluster, const ashlari_derive_options *derive,
                             ashlari_member *leader);

#endif
